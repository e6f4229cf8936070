/* What is being debugged: a machine with its input, or a trace on the Voodoo alone. */
#pragma once

#include "cpu/inspect.h"
#include "session/input_log.h"
#include "sst/inspect.h"
#include "trace/replay.h"

typedef struct Symbols Symbols; /* debug/symbols/symbols.h */

/* The clocks of the Voodoo's latest swap and the VGA's latest flip; 0 for none. */
typedef struct FrameEnds {
    Clock swap, flip;
} FrameEnds;

typedef struct Target {
    Machine *machine; /* or else a replay */
    Replay *replay;
    InputLog *inputs;
    Symbols *symbols; /* may be NULL */
    bool stops_on_halt;
    bool failed; /* the trace turned out damaged, and `failure` says how */
    Error failure;
    FrameEnds restored_ends; /* a state does not hold these, so whoever restores one sets them */
} Target;

/* Going back, and the reset button, put new blocks in the place of these. A trace has no CPU. */
static inline Sst *target_sst(const Target *target)
{
    return target->machine ? machine_sst(target->machine) : replay_sst(target->replay);
}

static inline Cpu *target_cpu(const Target *target)
{
    return target->machine ? machine_cpu(target->machine) : NULL;
}

/* A trace has none. */
FrameEnds target_frame_ends(const Target *target);

static inline VgaFlips target_flips(const Target *target)
{
    return target->machine ? machine_vga_flips(target->machine) : (VgaFlips){0};
}

static inline bool target_shows_vga(const Target *target)
{
    return target->machine && !machine_shows_voodoo(target->machine);
}

static inline Clock target_clock(const Target *target)
{
    return target->machine ? z486xl_machine_clock(target->machine) : replay_clock(target->replay);
}

/* False if it ended first: the trace is over or damaged, or the CPU has halted and that stops it.
 */
bool target_run(Target *target, Clock until);

/* With interrupts off. */
bool target_has_halted(const Target *target);

void target_serialize(Target *target, State *state);
/* As machine_snapshot() and machine_restore(). */
void target_snapshot(Target *target, State *state);
void target_restore(Target *target, Bytes fields);

uint32_t target_crc_state(Target *target);
void target_counters(Target *target, const Counters *counters);

/* Fails, saying so, for a trace. */
bool target_require_cpu(const Target *target, Error *error);
/* `what` is the subject of the message. */
bool target_require_exact(const Target *target, const char *what, Error *error);
/* Fails for a trace, and for a CPU so fast that several instructions begin in one clock. */
bool target_require_insns(const Target *target, Error *error);

/* Adds the files that it reads. */
void target_list_files(const Target *target, FileSet *files);
