#include "debug/stepping/horizon.h"

#include "debug/views/disassembly.h"

_Static_assert((int)MAX_BREAKPOINTS <= SST_WATCHED_PIXELS, "each breakpoint may be on a pixel");

void debug_horizon_begin(Scanner *scanner)
{
    const Target *target = scanner->target;
    StepUnit unit = scanner->motion.unit;
    scanner->skips = !unit_is_code(unit) && unit != UNIT_PIXEL && unit != UNIT_STALL &&
                     (!target->machine || !machine_config(target->machine)->no_fast_paths);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        /* The clock and the Voodoo lag behind a CPU that runs on. Only a look has them right. */
        if (breakpoint->condition.reads_counts && breakpoint->kind != BREAK_CODE &&
            !breakpoint_is_on_voodoo(breakpoint))
            scanner->skips = false;
        scanner->has_conditions |= breakpoint->kind == BREAK_CONDITION;
        scanner->tests_step_ends |=
            breakpoint->kind == BREAK_CONDITION || breakpoint->kind == BREAK_CODE;
    }
    if (!target->machine && scanner->has_conditions)
        scanner->skips = false;
}

size_t debug_horizon_watch_cpu(Scanner *scanner)
{
    static const unsigned kinds[] = {[BREAK_CODE] = WATCH_CODE,
                                     [BREAK_READ] = WATCH_READS,
                                     [BREAK_WRITE] = WATCH_WRITES,
                                     [BREAK_ACCESS] = WATCH_READS | WATCH_WRITES};
    size_t count = 0;
    uint32_t first;
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    if (breakpoint->kind < COUNT_OF(kinds) &&
        debug_breakpoint_address(breakpoint, scanner->target, &first))
        scanner->watchpoints[count++] =
            (CpuWatchpoint){kinds[breakpoint->kind], first, breakpoint->count};
    return count;
}

void debug_horizon_watch_voodoo(Scanner *scanner)
{
    StepUnit unit = scanner->motion.unit;
    SstWatch *watch = &scanner->voodoo;
    *watch = (SstWatch){.commands = unit == UNIT_COMMAND || unit == UNIT_TRIANGLE,
                        .swaps = unit == UNIT_SWAP || unit == UNIT_FRAME};
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        if (breakpoint->kind == BREAK_REGISTER) {
            watch->has_registers = watch->registers[breakpoint->first / 4] = true;
        } else if (breakpoint->kind == BREAK_PIXEL) {
            watch->pixels[watch->pixel_count].x = breakpoint->x;
            watch->pixels[watch->pixel_count++].y = breakpoint->y;
        } else if (breakpoint->kind == BREAK_TRIANGLE &&
                   breakpoint->first > scanner->progress.triangles &&
                   (!watch->triangle || breakpoint->first < watch->triangle)) {
            watch->triangle = breakpoint->first;
        }
    }
}

static bool writes_to_watched(const Scanner *scanner)
{
    const Target *target = scanner->target;
    uint32_t offset;
    for (unsigned i = 0; cpu_queued_voodoo_write(target_cpu(target), i, &offset); i++)
        if (sst_watch_concerns(target_sst(target), &scanner->voodoo, offset, i))
            return true;
    return false;
}

/* Unless a device acts before the step is over, what it has left is what poll_cpu() would see. */
static bool may_stop_after(const Scanner *scanner, const CpuStep *step)
{
    const Target *target = scanner->target;
    if (step->clock + step->clocks >= machine_next_event(target->machine))
        return true;
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        const BreakCondition *condition = &breakpoint->condition;
        uint32_t address;
        if (breakpoint->kind == BREAK_CONDITION &&
            debug_condition_holds(condition, target) !=
                bit(scanner->true_conditions, breakpoint - scanner->breakpoints->list))
            return true;
        if (breakpoint->kind == BREAK_CODE && !step->unfinished &&
            debug_breakpoint_address(breakpoint, target, &address) &&
            address == step->next_linear &&
            (condition->reads_counts || debug_condition_holds(condition, target)))
            return true;
    }
    return false;
}

bool debug_horizon_needs_look(Scanner *scanner, const CpuStep *step)
{
    const Target *target = scanner->target;
    bool writes_port = step->port != CPU_NO_PORT && step->port_written;
    if (scanner->watches_symbols && step->next_cs != scanner->cs) {
        scanner->cs = step->next_cs;
        const Cpu *cpu = target_cpu(target);
        scanner->has_moved |= symbols_watch(target->symbols, cpu, debug_next_place(cpu));
    }
    /* A step that passes the run's end can take the Voodoo with it. */
    return scanner->at_end.breakpoint || scanner->has_moved ||
           step->clock + step->clocks >= scanner->run_end ||
           (writes_port && (scanner->tests_step_ends || scanner->motion.unit == UNIT_FRAME)) ||
           (scanner->tests_step_ends && may_stop_after(scanner, step)) ||
           (scanner->follows_voodoo && writes_to_watched(scanner));
}

/* Each clock while the Voodoo works, and otherwise each step of the CPU. */
static Clock without_skipping(const Scanner *scanner, const CpuStatus *cpu, Clock now)
{
    const Machine *machine = scanner->target->machine;
    if (!machine || (scanner->follows_voodoo && !scanner->progress.at_rest))
        return now;
    if (cpu->busy_until <= now && cpu->asleep && cpu->waits == scanner->runs[PLACE_CPU].reason)
        return MIN(machine_next_event(machine), scanner->runs[PLACE_CPU].due);
    return cpu->busy_until;
}

static Clock with_skipping(const Scanner *scanner, const CpuStatus *cpu, Clock now)
{
    const Target *target = scanner->target;
    Clock next = scanner->in_step ? cpu->busy_until : CLOCK_NEVER;
    if (!scanner->follows_voodoo)
        return next;
    if (target->machine && writes_to_watched(scanner))
        next = MIN(next, MAX(cpu->busy_until, now));
    return MIN(next, sst_watch_earliest(target_sst(target), &scanner->voodoo, !target->machine));
}

Clock debug_horizon(const Scanner *scanner, const CpuStatus *cpu, Clock now)
{
    Clock next =
        scanner->skips ? with_skipping(scanner, cpu, now) : without_skipping(scanner, cpu, now);
    return MAX(MIN(next, input_log_next(scanner->target->inputs)), now + 1);
}
