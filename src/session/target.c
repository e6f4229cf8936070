#include "session/target.h"

bool target_run(Target *target, Clock until)
{
    if (target->machine)
        return input_log_run(target->inputs, target->machine, until, target->stops_on_halt);
    target->failed = target->failed || !replay_run(target->replay, until, &target->failure);
    return !target->failed && replay_clock(target->replay) >= until;
}

bool target_has_halted(const Target *target)
{
    CpuStatus cpu = target->machine ? cpu_status(target_cpu(target)) : (CpuStatus){0};
    return cpu.waits == REASON_HALTED && cpu.interrupts_off;
}

FrameEnds target_frame_ends(const Target *target)
{
    return (FrameEnds){MAX(target->restored_ends.swap, sst_progress(target_sst(target)).last_swap),
                       MAX(target->restored_ends.flip, target_flips(target).last)};
}

void target_serialize(Target *target, State *state)
{
    if (target->machine)
        machine_serialize(target->machine, state);
    else
        replay_serialize(target->replay, state);
}

void target_snapshot(Target *target, State *state)
{
    if (target->machine)
        machine_snapshot(target->machine, state);
    else
        replay_serialize(target->replay, state);
}

void target_restore(Target *target, Bytes fields)
{
    State *state = state_create_loader(fields.data, fields.size);
    if (target->machine) {
        machine_restore(target->machine, state, &target->failure);
    } else {
        replay_renew_sst(target->replay);
        replay_serialize(target->replay, state);
    }
    target->failed = !state_ok(state, &target->failure);
    state_destroy(state);
}

uint32_t target_crc_state(Target *target)
{
    State *hasher = state_create_hasher();
    target_serialize(target, hasher);
    uint32_t crc = state_crc(hasher);
    state_destroy(hasher);
    return crc;
}

void target_counters(Target *target, const Counters *counters)
{
    if (target->machine)
        z486xl_machine_counters(target->machine, counters->sink, counters->user);
    else
        replay_counters(target->replay, counters);
}

bool target_require_cpu(const Target *target, Error *error)
{
    return target->machine || error_set(error, "a trace plays on the Voodoo alone, with no PC");
}

bool target_require_exact(const Target *target, const char *what, Error *error)
{
    return sst_timing(target_sst(target)) == TIMING_EXACT ||
           error_set(error, "%s needs exact timing; %s", what,
                     target->machine ? "`timing exact` switches to it"
                                     : "start without --timing fast");
}

bool target_require_insns(const Target *target, Error *error)
{
    return target_require_cpu(target, error) &&
           (machine_config(target->machine)->cpu_mhz <= BOARD_MHZ ||
            error_set(error,
                      "above %d MHz, a run cannot stop at every instruction; `timing exact` can",
                      BOARD_MHZ));
}

void target_list_files(const Target *target, FileSet *files)
{
    if (target->machine) {
        machine_list_files(target->machine, files);
    } else {
        file_set_add(files, replay_trace_path(target->replay));
        file_set_add(files, replay_state_path(target->replay));
    }
}
