#include "sst/observer.h"

#include "base/digits.h"
#include "sst/frontend/registers.h"

void observers_deliver(Observers *observers)
{
    for (; observers->held_kinds; observers->held_kinds &= observers->held_kinds - 1)
        observers->observer.event(observers->observer.user,
                                  &observers->held[__builtin_ctz(observers->held_kinds)]);
}

static const char *command_name(uint32_t address)
{
    switch (address / 4) {
    case REG_TRIANGLE_CMD: return "triangle";
    case REG_FTRIANGLE_CMD: return "ftriangle";
    case REG_NOP_CMD: return "nop";
    case REG_FASTFILL_CMD: return "fastfill";
    default: return "swap";
    }
}

static void put_stored(char *to, int value)
{
    if (value < 0)
        memcpy(to, "-", sizeof "-");
    else
        put_hex(to, (uint16_t)value, 4);
}

const char *sst_event_name(SstEventKind kind)
{
    static const char *const names[SST_EVENT_KINDS] = {
        "end",     "show",  "answer",  "host",  "pop",   "cmd",     "lfb",  "issue",
        "thit",    "tmiss", "treplay", "chit",  "cmiss", "creplay", "ahit", "amiss",
        "areplay", "join",  "retire",  "write", "read",  "beat"};
    return names[kind];
}

void sst_event_values(const SstEvent *event, char values[SST_EVENT_VALUES][SST_EVENT_VALUE_BYTES])
{
    static const char verdicts[][8] = {"pass", "chroma", "depth", "alpha", "other"};
    char *a = values[0], *b = values[1], *c = values[2];
    *a = *b = *c = 0;
    switch (event->kind) {
    case SST_EVENT_SHOW: put_decimal(a, event->value); break;
    case SST_EVENT_ANSWER ... SST_EVENT_LFB:
        put_decimal(a, event->access);
        if (event->kind == SST_EVENT_ANSWER)
            put_hex(b, event->value, 8);
        if (event->kind == SST_EVENT_COMMAND)
            stpcpy(b, command_name(event->value));
        break;
    case SST_EVENT_ISSUE:
        put_signed(a, event->x);
        put_signed(b, event->y);
        break;
    case SST_EVENT_RETIRE:
        memcpy(a, verdicts[event->verdict], sizeof *verdicts);
        if (event->verdict == SST_PIXEL_PASSED) {
            put_stored(b, event->color);
            put_stored(c, event->aux);
        }
        break;
    case SST_EVENT_WRITE ... SST_EVENT_BEAT:
        put_hex(a, event->tag, 2);
        put_hex(b, event->address, 6);
        if (event->kind == SST_EVENT_WRITE)
            put_hex(c, event->value, 4);
        if (event->kind == SST_EVENT_READ)
            put_decimal(c, event->value);
        break;
    default: break;
    }
}
