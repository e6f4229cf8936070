#include "sst/observer.h"

#include <inttypes.h>
#include <stdio.h>

#include "sst/frontend/registers.h"

void observers_deliver(Observers *observers)
{
    for (; observers->held_kinds; observers->held_kinds &= observers->held_kinds - 1)
        observers->observer.event(observers->observer.user,
                                  &observers->held[__builtin_ctz(observers->held_kinds)]);
}

void observers_hold(Observers *observers, const SstEvent *event)
{
    if (observers->held_kinds &&
        observers->held[__builtin_ctz(observers->held_kinds)].clock != event->clock)
        observers_deliver(observers);
    observers->held[event->kind] = *event;
    observers->held_kinds |= 1u << event->kind;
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

static void retire_text(const SstEvent *event, char *text, size_t room)
{
    static const char *const verdicts[] = {"pass", "chroma", "depth", "alpha", "other"};
    size_t length = (size_t)snprintf(text, room, "\t%s", verdicts[event->verdict]);
    if (event->verdict != SST_PIXEL_PASSED)
        return;
    const int values[] = {event->color, event->aux};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        length += (size_t)(values[i] < 0 ? snprintf(text + length, room - length, "\t-")
                                         : snprintf(text + length, room - length, "\t%04x",
                                                    (uint16_t)values[i]));
}

const char *sst_event_name(SstEventKind kind)
{
    static const char *const names[SST_EVENT_KINDS] = {
        "end",     "show",  "answer",  "host",  "pop",   "cmd",     "lfb",  "issue",
        "thit",    "tmiss", "treplay", "chit",  "cmiss", "creplay", "ahit", "amiss",
        "areplay", "join",  "retire",  "write", "read",  "beat"};
    return names[kind];
}

void sst_event_text(const SstEvent *event, char text[SST_EVENT_TEXT_BYTES])
{
    int length = snprintf(text, SST_EVENT_TEXT_BYTES, "%" PRIu64 "\t%s", event->clock,
                          sst_event_name(event->kind));
    char *rest = text + length;
    size_t room = SST_EVENT_TEXT_BYTES - (size_t)length;
    switch (event->kind) {
    case SST_EVENT_SHOW: snprintf(rest, room, "\t%u", event->value); break;
    case SST_EVENT_ANSWER:
        snprintf(rest, room, "\t%" PRIu64 "\t%08x", event->access, event->value);
        break;
    case SST_EVENT_HOST:
    case SST_EVENT_POP:
    case SST_EVENT_LFB: snprintf(rest, room, "\t%" PRIu64, event->access); break;
    case SST_EVENT_COMMAND:
        snprintf(rest, room, "\t%" PRIu64 "\t%s", event->access, command_name(event->value));
        break;
    case SST_EVENT_ISSUE: snprintf(rest, room, "\t%d\t%d", event->x, event->y); break;
    case SST_EVENT_RETIRE: retire_text(event, rest, room); break;
    case SST_EVENT_WRITE:
        snprintf(rest, room, "\t%02x\t%06x\t%04x", event->tag, event->address, event->value);
        break;
    case SST_EVENT_READ:
        snprintf(rest, room, "\t%02x\t%06x\t%u", event->tag, event->address, event->value);
        break;
    case SST_EVENT_BEAT: snprintf(rest, room, "\t%02x\t%06x", event->tag, event->address); break;
    default: break;
    }
}
