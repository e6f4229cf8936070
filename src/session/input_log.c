#include "session/input_log.h"

#include <stdlib.h>

#include "base/alloc.h"

void input_log_append(InputLog *log, Clock clock, Input input)
{
    if (log->count == log->room) {
        log->room = 2 * log->room + 64;
        log->entries = alloc_resize(log->entries, log->room * sizeof *log->entries);
    }
    log->entries[log->count++] = (TimedInput){clock, input};
}

void input_log_free(InputLog *log)
{
    free(log->entries);
    *log = (InputLog){0};
}

Clock input_log_last_reset(const InputLog *log, Clock until)
{
    Clock last = 0;
    for (size_t i = 0; i < log->count && log->entries[i].clock <= until; i++)
        if (log->entries[i].input.kind == INPUT_RESET)
            last = log->entries[i].clock;
    return last;
}

bool input_log_run(InputLog *log, Machine *machine, Clock until, bool stop_on_halt)
{
    for (; log->given < log->count && input_log_next(log) <= until; log->given++) {
        if (!z486xl_machine_run(machine, input_log_next(log), stop_on_halt))
            return false;
        machine_input(machine, &log->entries[log->given].input);
    }
    return z486xl_machine_run(machine, until, stop_on_halt);
}
