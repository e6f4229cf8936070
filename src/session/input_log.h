/* A machine's input with its clocks: what a recording holds, and what a re-run must repeat. */
#pragma once

#include "machine/machine.h"

typedef struct TimedInput {
    Clock clock;
    Input input;
} TimedInput;

/* Zeroed, it is empty. A copy with a `given` of its own can feed another machine. */
typedef struct InputLog {
    TimedInput *entries; /* in order of time */
    size_t count, room;
    size_t given; /* those that the machine has had */
} InputLog;

void input_log_append(InputLog *log, Clock clock, Input input);
/* Leaves it empty. */
void input_log_free(InputLog *log);

/* As z486xl_machine_run(), with each input given at its clock, those at `until` too. */
bool input_log_run(InputLog *log, Machine *machine, Clock until, bool stop_on_halt);

/* When the reset button is last pressed, up to a clock; 0 if never. */
Clock input_log_last_reset(const InputLog *log, Clock until);

/* CLOCK_NEVER if all have been given. */
static inline Clock input_log_next(const InputLog *log)
{
    return log->given < log->count ? log->entries[log->given].clock : CLOCK_NEVER;
}
