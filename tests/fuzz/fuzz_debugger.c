/*
 * Lines for the debugger's prompt, on a machine or a trace, and GDB's packets. Commands that name
 * a file are only parsed. Whatever they did, going back and forth must not change the state.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/debugger.h"
#include "debug/debugger_commands.h"
#include "debug/gdb/packet.h"
#include "debug/gdb/stub.h"
#include "guest.h"

enum { ON_MACHINE, ON_TRACE, PACKETS, RAW_PACKETS, WAYS_IN, FAST = 4 };
enum { RUN_CLK = 6000, MOST_LINES = 24 };

static void prepare(Seeds *seeds)
{
    guest_prepare();
    seed_add_text(seeds, ON_MACHINE,
                  "step 40 insns\nstep call\nstep return\nwhy cpu\nshow insns\nback 2 insn\n"
                  "step stall l2_miss 9clk\nwhy\nshow pipeline\nshow bus\nshow pic\n");
    seed_add_text(seeds, ON_MACHINE,
                  "break write 0x9000 8 if eax != 1\nb port 0x80\nb int 0x20\nb 0008:10005\n"
                  "break if word[ds:0x9000] > 3 && !(cl & 1)\nc\nrc\ndelete 2\ngoto 20us\n");
    seed_add_text(seeds, ON_MACHINE | FAST,
                  "x pc - 4 20\nu 0x10000 3\np (eflags << 2) % 7\nkey-down a\nstep 90\nreset\n"
                  "back 50\ntiming exact\nhelp step\nshow x87\npicture depth a.png\ndetach\n");
    seed_add_text(seeds, ON_TRACE,
                  "break register fbzMode\nbreak pixel 5,5\ncontinue\nstep 2 commands\n"
                  "step triangle\nstep 3 pixels\nstep stall voodoo\nwhy\nshow rob\nshow triangle\n"
                  "show fills\nshow ddr\nback pixel\nstep swap\n");
    seed_add_text(seeds, PACKETS,
                  "qSupported:swbreak+\nqXfer:features:read:target.xml:0,fff\n?\ng\nZ0,10005,1\nc\n"
                  "z0,10005,1\nZ2,9000,4\nc\nbc\ns\nbs\nm9000,10\nM9000,2:abcd\nP0=01000000\n"
                  "qRcmd,776879\nD\n");
    seed_add_text(seeds, RAW_PACKETS | FAST, "+$g#67-\003$s#73$m0,4#fd$bs#d5$k#6b");
}

static bool names_file(const ScriptCommand *command)
{
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS; i++)
        if (command->rules[i].kind == ARGUMENT_INPUT || command->rules[i].kind == ARGUMENT_OUTPUT)
            return true;
    return false;
}

static Outcome handle_packet(const char *line, Session *session, Error *error)
{
    Statement statement;
    statement_completion(&all_commands, line);
    Outcome outcome = outcome_of(statement_parse(&all_commands, line, &statement, error));
    if (outcome == OUTCOME_DONE && statement.command && !names_file(statement.command))
        outcome = statement_run(&statement, session, error);
    statement_free(&statement);
    return outcome;
}

static void drop_bytes(UNUSED void *user, UNUSED const char *bytes, UNUSED size_t count)
{
}

static bool feed(GdbStub *stub, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!gdb_stub_feed(stub, (uint8_t)bytes[i]))
            return false;
    return true;
}

/* Returns whether every command was carried out. */
static bool take_lines(Session *session, GdbStub *stub, char *text)
{
    bool ok = true, going = true;
    for (unsigned count = 0; text && going && count < MOST_LINES; count++) {
        const char *line = strsep(&text, "\n");
        GdbPacket packet;
        Error error;
        if (stub) {
            gdb_frame(&packet, line);
            going = feed(stub, packet.bytes, packet.length);
        } else {
            ok &= handle_packet(line, session, &error) == OUTCOME_DONE;
            going = session->debugger && !session->closing;
        }
    }
    return ok;
}

static void go_back_and_return(Debugger *debugger)
{
    Target *target = debugger_target(debugger);
    Clock now = target_clock(target);
    uint32_t crc = target_crc_state(target);
    debugger_go_to(debugger, now / 2);
    debugger_go_to(debugger, now);
    must(target_crc_state(target) == crc, &(Error){"running the past again gave another state"});
}

static Machine *create_busy_machine(const Config *config)
{
    Machine *machine = guest_create(config);
    uint8_t *ram = machine->board->memory.ram;
    ram[GUEST_MODE] = MODE_RING_0;
    memcpy(ram + GUEST_CODE, ram + GUEST_SEEDS + GUEST_SEEDS_EACH * GUEST_SEED_BYTES,
           GUEST_SEED_BYTES);
    return machine;
}

static Clock grant_all(UNUSED void *context)
{
    return RUN_CLK;
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1), way = choice % WAYS_IN;
    Config config = guest_config(choice & FAST ? TIMING_FAST : TIMING_EXACT, false);
    Session session = {.host.grant = grant_all, .limit = RUN_CLK};
    session.output = fopen("/dev/null", "w");
    Log log = {0};
    Error error;
    if (way == ON_TRACE)
        session.replay = replay_open(SOURCE_DIR "/traces/d05_gouraud.bin.gz",
                                     &(ReplayConfig){.sst = config_for_sst(&config, SST_ON_BENCH)},
                                     &log, &error);
    else
        session.machine = create_busy_machine(&config);
    must((session.replay || session.machine) && debugger_attach(&session, &error), &error);

    GdbStub *stub = way >= PACKETS
                        ? gdb_stub_create(&session, (GdbLink){NULL, drop_bytes, handle_packet})
                        : NULL;
    char *text = memcpy(alloc_zeroed(input.size + 1), input.data, input.size);
    bool ok = true;
    if (way == RAW_PACKETS)
        feed(stub, text, input.size);
    else
        ok = take_lines(&session, stub, text);
    if (session.debugger && !session.closing)
        go_back_and_return(session.debugger);

    free(text);
    gdb_stub_destroy(stub);
    debugger_detach(&session);
    fclose(session.output);
    session_close(&session);
    return ok;
}

const FuzzTarget fuzz_debugger = {prepare, run, .max_bytes = 400, .quick_runs = 6};
