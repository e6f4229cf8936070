#include "debug/stepping/scanner.h"

#include "debug/stepping/horizon.h"
#include "debug/symbols/call_stack.h"

static bool condition_holds(const Scanner *scanner, const Breakpoint *breakpoint)
{
    return debug_condition_holds(&breakpoint->condition, scanner->target);
}

static void trigger(const Scanner *scanner, ScanHit *hit, const Breakpoint *breakpoint,
                    uint32_t address, uint32_t data)
{
    if (hit->breakpoint || !condition_holds(scanner, breakpoint))
        return;
    hit->breakpoint = breakpoint;
    hit->address = address;
    hit->data = data;
}

static bool overlaps(const Scanner *scanner, const Breakpoint *breakpoint, uint32_t first,
                     uint32_t count)
{
    uint32_t address;
    return debug_breakpoint_address(breakpoint, scanner->target, &address) &&
           (first - address < breakpoint->count || address - first < count);
}

static void check_accesses(Scanner *scanner, const Breakpoint *breakpoint,
                           const CpuAccess *accesses, unsigned count, bool written)
{
    for (unsigned i = 0; i < count; i++)
        if (overlaps(scanner, breakpoint, accesses[i].linear, accesses[i].size))
            trigger(scanner, &scanner->at_end, breakpoint, accesses[i].linear, written);
}

static void check_step(Scanner *scanner, const Breakpoint *breakpoint, const CpuStep *step)
{
    BreakKind kind = breakpoint->kind;
    if (kind == BREAK_WRITE || kind == BREAK_ACCESS)
        check_accesses(scanner, breakpoint, step->stores, step->store_count, true);
    if (kind == BREAK_READ || kind == BREAK_ACCESS)
        check_accesses(scanner, breakpoint, step->loads, step->load_count, false);
    if (kind == BREAK_PORT && step->port != CPU_NO_PORT &&
        overlaps(scanner, breakpoint, (uint32_t)step->port, step->port_bytes))
        trigger(scanner, &scanner->at_end, breakpoint, (uint32_t)step->port, step->port_written);
    if (kind == BREAK_INTERRUPT && step->vector == (int)breakpoint->first)
        trigger(scanner, &scanner->at_end, breakpoint, step->linear, 0);
}

static int depth_change(const CpuStep *step)
{
    ControlTransfer transfer = call_stack_transfer(step);
    return transfer == TRANSFER_RETURN ? -1 : transfer != TRANSFER_NONE;
}

static void count_stall(ScanHit *hit, unsigned place, unsigned reason)
{
    if (hit->counts)
        return;
    hit->counts = true;
    hit->place = (uint8_t)place;
    hit->reason = (uint8_t)reason;
}

static void on_step(void *user, const CpuStep *step)
{
    Scanner *scanner = user;
    const Motion *motion = &scanner->motion;
    if (step->kind == CPU_STEP_WAIT)
        return;
    if (unit_follows_calls(motion->unit))
        scanner->depth += depth_change(step);
    for (CpuReason reason = 0; motion->stalls.cpu_reasons >> reason; reason++)
        if (bit(motion->stalls.cpu_reasons, reason) &&
            step->counts[reason] >= motion->stalls.least_clk)
            count_stall(&scanner->seen, PLACE_CPU, reason);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    check_step(scanner, breakpoint, step);
    if (scanner->skips && !debug_horizon_needs_look(scanner, step))
        return;
    scanner->in_step = true;
    scanner->run_end = MIN(scanner->run_end, step->clock + 1);
    cpu_end_run_at(target_cpu(scanner->target), scanner->run_end);
}

static void on_event(void *user, const SstEvent *event)
{
    Scanner *scanner = user;
    if (event->kind != SST_EVENT_HOST || !event->writes_register)
        return;
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    if (breakpoint->kind == BREAK_REGISTER && breakpoint->first == event->address)
        trigger(scanner, &scanner->seen, breakpoint, event->address, event->value);
}

static void on_store(void *user, UNUSED uint64_t access, uint32_t address, uint16_t value)
{
    Scanner *scanner = user;
    const Sst *sst = target_sst(scanner->target);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    for (ColorBuffer buffer = 0; breakpoint->kind == BREAK_PIXEL && buffer <= BUFFER_BACK; buffer++)
        if (address == bitmap_pixel_address(sst, buffer, breakpoint->x, breakpoint->y))
            trigger(scanner, &scanner->seen, breakpoint, address, value);
}

static void listen_to_cpu(Scanner *scanner)
{
    Cpu *cpu = target_cpu(scanner->target);
    scanner->has_moved = false;
    if (cpu && scanner->skips && !scanner->has_conditions)
        cpu_observe_filtered(cpu, (CpuObserver){scanner, on_step}, scanner->watchpoints,
                             debug_horizon_watch_cpu(scanner));
    else if (scanner->follows_cpu)
        cpu_observe(cpu, (CpuObserver){scanner, on_step});
}

static void listen(Scanner *scanner)
{
    SstWatch *watch = &scanner->voodoo;
    listen_to_cpu(scanner);
    scanner->progress = sst_progress(target_sst(scanner->target));
    debug_horizon_watch_voodoo(scanner);
    if (watch->has_registers || watch->pixel_count)
        sst_observe_watched(
            target_sst(scanner->target),
            (SstObserver){scanner, watch->has_registers ? on_event : NULL, on_store}, watch);
}

static void stop_listening(Scanner *scanner)
{
    Cpu *cpu = target_cpu(scanner->target);
    if (cpu && (scanner->follows_cpu || scanner->skips))
        cpu_observe(cpu, (CpuObserver){0});
    if (scanner->voodoo.has_registers || scanner->voodoo.pixel_count)
        sst_observe(target_sst(scanner->target), (SstObserver){0});
}

static void follow_stall(Scanner *scanner, unsigned place, unsigned reason, uint32_t wanted,
                         ScanHit *hit)
{
    StallRun *run = &scanner->runs[place];
    if (reason != run->reason)
        *run = (StallRun){reason, bit(wanted, reason)
                                      ? hit->clock + scanner->motion.stalls.least_clk - 1
                                      : CLOCK_NEVER};
    if (hit->clock >= run->due) {
        run->due = CLOCK_NEVER;
        count_stall(hit, place, reason);
    }
}

static void poll_voodoo(Scanner *scanner, ScanHit *hit)
{
    const Sst *sst = target_sst(scanner->target);
    const Motion *motion = &scanner->motion;
    uint64_t before = units_in(&scanner->progress, motion->unit);
    uint64_t triangles = scanner->progress.triangles;
    scanner->progress = sst_progress(sst);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    if (breakpoint->kind == BREAK_TRIANGLE && triangles < breakpoint->first &&
        breakpoint->first <= scanner->progress.triangles)
        trigger(scanner, hit, breakpoint, 0, 0);
    if (scanner->voodoo.triangle && scanner->voodoo.triangle <= scanner->progress.triangles)
        debug_horizon_watch_voodoo(scanner);
    if (motion->unit == UNIT_FRAME) {
        uint64_t flips = target_flips(scanner->target).count;
        hit->counts |= flips > scanner->flips && target_shows_vga(scanner->target);
        scanner->flips = flips;
    }
    hit->counts |= units_in(&scanner->progress, motion->unit) > before;
    for (SstStage stage = 0; motion->stalls.stages >> stage; stage++)
        if (bit(motion->stalls.stages, stage))
            follow_stall(scanner, stage, sst_stage_cause(sst, stage), motion->stalls.sst_reasons,
                         hit);
}

static void poll_conditions(Scanner *scanner, ScanHit *hit)
{
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        uint64_t mine = UINT64_C(1) << (breakpoint - scanner->breakpoints->list);
        if (breakpoint->kind != BREAK_CONDITION)
            continue;
        if (!condition_holds(scanner, breakpoint)) {
            scanner->true_conditions &= ~mine;
        } else if (!(scanner->true_conditions & mine)) {
            scanner->true_conditions |= mine;
            trigger(scanner, hit, breakpoint, 0, 0);
        }
    }
}

/* A step of the CPU is over when it is no longer busy with it, and the next has yet to begin. */
static void poll_cpu(Scanner *scanner, const CpuStatus *cpu, ScanHit *hit)
{
    follow_stall(scanner, PLACE_CPU, cpu->waits, scanner->motion.stalls.cpu_reasons, hit);
    if (!scanner->in_step || cpu->busy_until > hit->clock)
        return;
    scanner->in_step = false;
    if (scanner->at_end.breakpoint && !hit->breakpoint) {
        hit->breakpoint = scanner->at_end.breakpoint;
        hit->address = scanner->at_end.address;
        hit->data = scanner->at_end.data;
    }
    scanner->at_end.breakpoint = NULL;
    if (scanner->watches_symbols && !scanner->skips)
        symbols_watch(scanner->target->symbols, target_cpu(scanner->target),
                      debug_next_place(target_cpu(scanner->target)));
    poll_conditions(scanner, hit);
    if (cpu->unfinished)
        return;
    /* Where an interrupt comes first, the CPU will be back for the same instruction. */
    bool begins = !cpu->asleep && !cpu->interrupted;
    hit->counts |=
        scanner->motion.unit == UNIT_INSN || (unit_is_code(scanner->motion.unit) && begins);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    if (breakpoint->kind == BREAK_CODE && begins && overlaps(scanner, breakpoint, cpu->linear, 1))
        trigger(scanner, hit, breakpoint, cpu->linear, 0);
}

static CpuStatus status_of(const Target *target)
{
    return target->machine ? cpu_status(target_cpu(target)) : (CpuStatus){0};
}

bool debug_scanner_run(Scanner *scanner, Clock until, ScanHit *hit)
{
    Target *target = scanner->target;
    CpuStatus cpu = status_of(target);
    bool going = true;
    *hit = (ScanHit){.clock = target_clock(target)};
    listen(scanner);
    while (going && hit->clock < until && !hit->counts && !hit->breakpoint) {
        size_t given = target->inputs->given;
        scanner->seen = (ScanHit){0};
        scanner->run_end = MIN(debug_horizon(scanner, &cpu, hit->clock), until);
        Clock planned = scanner->run_end;
        going = target_run(target, planned) || scanner->run_end < planned;
        *hit = scanner->seen;
        hit->clock = target_clock(target);
        cpu = status_of(target);
        if (scanner->follows_voodoo)
            poll_voodoo(scanner, hit);
        if (target->machine)
            poll_cpu(scanner, &cpu, hit);
        else
            poll_conditions(scanner, hit);
        /* The reset button puts in a new Voodoo. */
        if (given != target->inputs->given || scanner->has_moved)
            listen(scanner);
    }
    stop_listening(scanner);
    hit->depth = scanner->depth;
    return going;
}

bool debug_scanner_completes_unit(Scanner *scanner, const ScanHit *hit)
{
    if (!hit->counts || hit->depth > (scanner->motion.unit == UNIT_RETURN ? -1 : 0))
        return false;
    scanner->depth = 0;
    return true;
}

void debug_scanner_begin(Scanner *scanner, Target *target, const Motion *motion,
                         const Breakpoints *breakpoints)
{
    const Sst *sst = target_sst(target);
    CpuStatus cpu = status_of(target);
    *scanner = (Scanner){
        .target = target,
        .motion = *motion,
        .breakpoints = breakpoints,
        .follows_cpu =
            target->machine && (unit_is_code(motion->unit) || motion->stalls.cpu_reasons),
        .follows_voodoo =
            motion->unit == UNIT_STALL ? motion->stalls.stages : motion->unit >= UNIT_COMMAND,
        .progress = sst_progress(sst),
        .flips = target_flips(target).count,
        .cs = -1,
        .in_step = cpu.busy_until > target_clock(target),
    };
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        bool on_voodoo = breakpoint_is_on_voodoo(breakpoint);
        scanner->watches_symbols |=
            target->symbols && (*breakpoint->name.text || breakpoint->condition.count);
        scanner->follows_voodoo |= on_voodoo || !target->machine;
        scanner->follows_cpu |= !on_voodoo && target->machine;
    }
    debug_horizon_begin(scanner);
    /* A twin starts earlier than the live machine, perhaps before a program was loaded. */
    if (scanner->watches_symbols)
        symbols_update(target->symbols, target_cpu(target), cpu.linear);
    for (unsigned place = 0; place <= PLACE_CPU; place++)
        scanner->runs[place] =
            (StallRun){place == PLACE_CPU ? cpu.waits : sst_stage_cause(sst, place), CLOCK_NEVER};
    poll_conditions(scanner, &(ScanHit){0});
}
