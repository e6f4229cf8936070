#include "debug/gdb/stub.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/text.h"
#include "debug/debugger.h"
#include "debug/gdb/packet.h"

#define FAILED      "E01"
#define UNSUPPORTED ""
#define TRAPPED     "T05"
#define ONE_INSN    ((Motion){UNIT_INSN, .count = 1})

/* Without this, GDB takes the target for its own host. */
#define DESCRIPTION "<target><architecture>i386</architecture><osabi>none</osabi></target>"

enum {
    MOST_DATA_BYTES = GDB_PACKET_BYTES / 2 - 1,
    NUMBER_OF_ESP = 4,
    NUMBER_OF_EIP = 8,
    NUMBER_OF_EFLAGS = 9
};

/* GDB's i386, up to the SSE registers. */
typedef struct GdbRegisters {
    uint32_t general[CPU_GENERAL_REGISTERS], eip, eflags, cs, ss, ds, es, fs, gs;
    uint8_t st[X87_REGISTERS][10];
    uint32_t fctrl, fstat, ftag, fiseg, fioff, foseg, fooff, fop;
} GdbRegisters;

struct GdbStub {
    Session *session;
    GdbLink link;
    GdbReader reader;
    GdbPacket sent;
    TextStream console;
    bool left;
    unsigned owned[MAX_BREAKPOINTS], owned_count; /* the numbers of those that GDB has set */
};

static void reply(GdbStub *stub, const char *data)
{
    gdb_frame(&stub->sent, data);
    stub->link.send(stub->link.user, stub->sent.bytes, stub->sent.length);
}

static void reply_hex(GdbStub *stub, const char *prefix, const void *data, size_t size)
{
    char text[GDB_PACKET_BYTES];
    gdb_hex_encode(stpcpy(text, prefix), data, size);
    reply(stub, text);
}

static void reply_whether(GdbStub *stub, bool ok)
{
    reply(stub, ok ? "OK" : FAILED);
}

/* What the session prints goes to GDB's console, until the stream that this returns is put back. */
static FILE *borrow_output(GdbStub *stub)
{
    FILE *own = stub->session->output;
    if (text_stream_open(&stub->console))
        stub->session->output = stub->console.file;
    return own;
}

static void return_output(GdbStub *stub, FILE *own)
{
    TextStream *console = &stub->console;
    if (console->file && text_stream_close(console))
        for (size_t at = 0; at < console->size; at += MOST_DATA_BYTES)
            reply_hex(stub, "O", console->text + at, MIN(console->size - at, MOST_DATA_BYTES));
    free(console->text);
    stub->session->output = own;
}

static Cpu *cpu_of(const Session *session)
{
    return machine_cpu(session->machine);
}

static void read_registers(GdbStub *stub, UNUSED const char *rest)
{
    CpuRegisters cpu = cpu_registers(cpu_of(stub->session));
    const X87 *x87 = cpu.x87;
    const uint16_t *selectors = cpu.selectors;
    GdbRegisters all = {
        .eip = cpu.bases[CS] + cpu.eip,
        .eflags = cpu.eflags,
        .cs = selectors[CS],
        .ss = selectors[SS],
        .ds = selectors[DS],
        .es = selectors[ES],
        .fs = selectors[FS],
        .gs = selectors[GS],
        .fctrl = x87->control,
        .fstat = x87_status_word(x87),
        .fiseg = x87->last.cs,
        .fioff = x87->last.ip,
        .foseg = x87->last.ds,
        .fooff = x87->last.dp,
        .fop = x87->last.opcode,
    };
    memcpy(all.general, cpu.general, sizeof all.general);
    all.general[NUMBER_OF_ESP] = cpu.stack_top;
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        Float80 value = x87_register(x87, x87_st(x87, i));
        memcpy(all.st[i], &value, sizeof all.st[i]);
        all.ftag |= (uint32_t)x87->tags[i] << 2 * i;
    }
    reply_hex(stub, "", &all, sizeof all);
}

static bool set_registers(Session *session, const void *registers, UNUSED Error *error)
{
    cpu_set_registers(cpu_of(session), registers);
    return true;
}

static void write_register(GdbStub *stub, const char *rest)
{
    CpuRegisters cpu = cpu_registers(cpu_of(stub->session));
    uint32_t number, value;
    Error error;
    if (!gdb_hex_take(&rest, &number, '=') || number > NUMBER_OF_EFLAGS ||
        !gdb_hex_decode(&value, rest, sizeof value)) {
        reply(stub, FAILED);
        return;
    }
    if (number == NUMBER_OF_EIP)
        cpu.eip = value - cpu.bases[CS];
    else if (number == NUMBER_OF_ESP)
        cpu.general[number] += value - cpu.stack_top;
    else
        *(number == NUMBER_OF_EFLAGS ? &cpu.eflags : &cpu.general[number]) = value;
    reply_whether(stub, session_change(stub->session, set_registers, &cpu,
                                       "GDB's change of a register", &error));
}

static void read_memory(GdbStub *stub, const char *rest)
{
    uint8_t data[MOST_DATA_BYTES];
    uint32_t address, size;
    size_t got = gdb_hex_take(&rest, &address, ',') && gdb_hex_take(&rest, &size, 0)
                     ? cpu_peek(cpu_of(stub->session), address, data, MIN(size, sizeof data))
                     : 0;
    if (got)
        reply_hex(stub, "", data, got);
    else
        reply(stub, FAILED);
}

typedef struct Poke {
    uint32_t address, size;
    uint8_t data[MOST_DATA_BYTES];
} Poke;

static bool poke_memory(Session *session, const void *how, UNUSED Error *error)
{
    const Poke *poke = how;
    return cpu_poke(cpu_of(session), poke->address, poke->data, poke->size);
}

static void write_memory(GdbStub *stub, const char *rest)
{
    Poke poke;
    Error error;
    reply_whether(stub, gdb_hex_take(&rest, &poke.address, ',') &&
                            gdb_hex_take(&rest, &poke.size, ':') && poke.size <= sizeof poke.data &&
                            gdb_hex_decode(poke.data, rest, poke.size) &&
                            session_change(stub->session, poke_memory, &poke,
                                           "GDB's change of memory", &error));
}

static bool parse_breakpoint(const char *rest, Breakpoint *breakpoint)
{
    static const BreakKind kinds[] = {BREAK_CODE, BREAK_CODE, BREAK_WRITE, BREAK_READ,
                                      BREAK_ACCESS};
    uint32_t type;
    *breakpoint = (Breakpoint){0};
    if (!gdb_hex_take(&rest, &type, ',') || type >= COUNT_OF(kinds) ||
        !gdb_hex_take(&rest, &breakpoint->first, ',') ||
        !gdb_hex_take(&rest, &breakpoint->count, 0))
        return false;
    breakpoint->kind = kinds[type];
    if (breakpoint->kind == BREAK_CODE)
        breakpoint->count = 1;
    return breakpoint->count;
}

/* Its place in `owned`, or -1. */
static int find_owned(const GdbStub *stub, const Breakpoint *breakpoint)
{
    for (unsigned i = 0; breakpoint && i < stub->owned_count; i++)
        if (stub->owned[i] == breakpoint->number)
            return (int)i;
    return -1;
}

static void insert_breakpoint(GdbStub *stub, const char *rest)
{
    Breakpoint breakpoint;
    Error error;
    bool ok = parse_breakpoint(rest, &breakpoint) && stub->owned_count < MAX_BREAKPOINTS &&
              debugger_add_breakpoint(stub->session->debugger, &breakpoint, &error);
    if (ok)
        stub->owned[stub->owned_count++] = breakpoint.number;
    reply_whether(stub, ok);
}

/* One that is gone already, by `monitor delete`, is no failure. */
static void remove_breakpoint(GdbStub *stub, const char *rest)
{
    Debugger *debugger = stub->session->debugger;
    const Breakpoints *all = &debugger->breakpoints;
    Breakpoint wanted;
    Error error;
    bool ok = parse_breakpoint(rest, &wanted);
    for (const Breakpoint *one = all->list; ok && one < all->list + all->count; one++) {
        int place = find_owned(stub, one);
        if (place >= 0 && one->kind == wanted.kind && one->first == wanted.first &&
            one->count == wanted.count) {
            stub->owned[place] = stub->owned[--stub->owned_count];
            debugger_delete_breakpoint(debugger, one->number, &error);
            break;
        }
    }
    reply_whether(stub, ok);
}

/* A stop that GDB's protocol cannot express is also printed on its console. */
static void report_stop(GdbStub *stub)
{
    static const char *const causes[] = {[BREAK_CODE] = "swbreak",
                                         [BREAK_READ] = "rwatch",
                                         [BREAK_WRITE] = "watch",
                                         [BREAK_ACCESS] = "awatch"};
    Debugger *debugger = stub->session->debugger;
    const Breakpoint *hit = debugger->hit.breakpoint;
    if (stub->session->closing) {
        reply(stub, "W00");
    } else if (debugger->arrival == ARRIVAL_BREAKPOINT && find_owned(stub, hit) >= 0) {
        reply(stub, phrase(TRAPPED "%s:%s;", causes[hit->kind],
                           hit->kind == BREAK_CODE ? "" : phrase("%" PRIx32, hit->first).text)
                        .text);
    } else if (debugger->arrival == ARRIVAL_START) {
        reply(stub, TRAPPED "replaylog:begin;");
    } else if (debugger->arrival == ARRIVAL_INTERRUPTED) {
        reply(stub, "T02");
    } else {
        FILE *own = borrow_output(stub);
        if (debugger->arrival != ARRIVAL_DONE)
            debugger_print_stop(debugger);
        return_output(stub, own);
        reply(stub, TRAPPED);
    }
}

/* An instruction that is under way has had its effect, so to GDB it is over already. */
static void step(GdbStub *stub, UNUSED const char *rest)
{
    Debugger *debugger = stub->session->debugger;
    Clock over = cpu_status(cpu_of(stub->session)).busy_until;
    if (over > target_clock(debugger_target(debugger)))
        debugger_go_to(debugger, over);
    debugger_step(debugger, &ONE_INSN);
    report_stop(stub);
}

static void resume(GdbStub *stub, UNUSED const char *rest)
{
    debugger_step(stub->session->debugger, &MOTION_ENDLESS);
    report_stop(stub);
}

static bool watches_memory(const Breakpoint *breakpoint)
{
    return breakpoint && breakpoint->kind >= BREAK_READ && breakpoint->kind <= BREAK_ACCESS;
}

/*
 * Our watchpoints stop after their instruction, both ways. Backwards, GDB wants that instruction
 * undone, and wants to hear of one that has only just run.
 */
static void go_back(GdbStub *stub, const Motion *motion)
{
    Debugger *debugger = stub->session->debugger;
    const Breakpoint *watch = debugger_breakpoint_here(debugger);
    if (!watches_memory(watch)) {
        debugger_back(debugger, motion);
        watch = motion->unit == UNIT_CLOCK ? debugger->hit.breakpoint : NULL;
    }
    if (watches_memory(watch)) {
        debugger_back(debugger, &ONE_INSN);
        debugger->hit.breakpoint = watch;
        debugger->arrival = ARRIVAL_BREAKPOINT;
    } else if (watches_memory(debugger->hit.breakpoint)) {
        debugger->arrival = ARRIVAL_DONE;
    }
    report_stop(stub);
}

static void step_back(GdbStub *stub, UNUSED const char *rest)
{
    go_back(stub, &ONE_INSN);
}

static void resume_backwards(GdbStub *stub, UNUSED const char *rest)
{
    go_back(stub, &MOTION_ENDLESS);
}

static void monitor(GdbStub *stub, const char *rest)
{
    char line[GDB_PACKET_BYTES / 2] = "";
    if (!gdb_hex_decode(line, rest, strlen(rest) / 2)) {
        reply(stub, FAILED);
        return;
    }
    Session *session = stub->session;
    FILE *own = borrow_output(stub);
    Error error;
    if (stub->link.monitor(line, session, &error) != OUTCOME_DONE)
        fprintf(session->output, "%s\n", error.message);
    return_output(stub, own);
    stub->left = !session->debugger;
    reply(stub, "OK");
}

static void describe_target(GdbStub *stub, const char *rest)
{
    uint32_t offset, size;
    if (!gdb_hex_take(&rest, &offset, ',') || !gdb_hex_take(&rest, &size, 0) ||
        offset >= sizeof DESCRIPTION) {
        reply(stub, FAILED);
        return;
    }
    const char *part = &DESCRIPTION[offset];
    reply(
        stub,
        phrase("%c%.*s", size < strlen(part) ? 'm' : 'l', (int)MIN(size, strlen(part)), part).text);
}

static void detach(GdbStub *stub, UNUSED const char *rest)
{
    stub->left = true;
    reply(stub, "OK");
}

static void kill_machine(GdbStub *stub, UNUSED const char *rest)
{
    session_stop(stub->session, STOP_QUIT);
}

/* Each has a function, or else always the same answer. The first that fits is taken. */
static const struct {
    const char *start;
    void (*run)(GdbStub *stub, const char *rest);
    const char *answer;
} packets[] = {
    {"?", .answer = TRAPPED},
    {"qSupported",
     .answer = "PacketSize=8000;qXfer:features:read+;swbreak+;ReverseStep+;ReverseContinue+"},
    {"qAttached", .answer = "1"},
    {"H", .answer = "OK"},
    {"qXfer:features:read:target.xml:", .run = describe_target},
    {"qRcmd,", .run = monitor},
    {"g", .run = read_registers},
    {"P", .run = write_register},
    {"m", .run = read_memory},
    {"M", .run = write_memory},
    {"Z", .run = insert_breakpoint},
    {"z", .run = remove_breakpoint},
    {"s", .run = step},
    {"S", .run = step},
    {"c", .run = resume},
    {"C", .run = resume},
    {"bs", .run = step_back},
    {"bc", .run = resume_backwards},
    {"D", .run = detach},
    {"k", .run = kill_machine},
    {"", .answer = UNSUPPORTED},
};

_Static_assert(GDB_PACKET_BYTES == 0x8000, "qSupported says so");

static void handle_packet(GdbStub *stub, const char *data)
{
    size_t i = 0;
    while (strncmp(data, packets[i].start, strlen(packets[i].start)) != 0)
        i++;
    stub->session->interrupted = false;
    if (packets[i].run)
        packets[i].run(stub, data + strlen(packets[i].start));
    else
        reply(stub, packets[i].answer);
    stub->session->interrupted = false;
}

bool gdb_stub_feed(GdbStub *stub, uint8_t byte)
{
    const GdbLink *link = &stub->link;
    switch (gdb_read_byte(&stub->reader, byte)) {
    case GDB_GOT_PACKET:
        link->send(link->user, "+", 1);
        handle_packet(stub, stub->reader.data);
        break;
    case GDB_GOT_DAMAGED: link->send(link->user, "-", 1); break;
    case GDB_GOT_REFUSAL: link->send(link->user, stub->sent.bytes, stub->sent.length); break;
    case GDB_GOT_NOTHING: break;
    }
    return !stub->left && !stub->session->closing;
}

GdbStub *gdb_stub_create(Session *session, GdbLink link)
{
    GdbStub *stub = alloc_zeroed(sizeof *stub);
    stub->session = session;
    stub->link = link;
    return stub;
}

void gdb_stub_destroy(GdbStub *stub)
{
    free(stub);
}
