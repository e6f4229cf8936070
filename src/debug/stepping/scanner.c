#include "debug/stepping/scanner.h"

#include "debug/stepping/expression.h"
#include "debug/symbols/call_stack.h"

#define FOR_EACH_BREAKPOINT(scanner, breakpoint)                                                   \
    for (const Breakpoint *(breakpoint) = (scanner)->breakpoints->list;                            \
         (breakpoint) < (scanner)->breakpoints->list + (scanner)->breakpoints->count;              \
         (breakpoint)++)

static bool condition_holds(const Scanner *scanner, const Breakpoint *breakpoint)
{
    return !*breakpoint->condition.text ||
           debug_expression_holds(breakpoint->condition.text, scanner->target);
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
    scanner->in_step = true;
    if (unit_follows_calls(motion->unit))
        scanner->depth += depth_change(step);
    for (CpuReason reason = 0; motion->stalls.cpu_reasons >> reason; reason++)
        if (bit(motion->stalls.cpu_reasons, reason) &&
            step->counts[reason] >= motion->stalls.least_clk)
            count_stall(&scanner->seen, PLACE_CPU, reason);
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    check_step(scanner, breakpoint, step);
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

static void listen(Scanner *scanner, bool on)
{
    if (scanner->follows_cpu)
        cpu_observe(target_cpu(scanner->target), (CpuObserver){scanner, on ? on_step : NULL});
    if (scanner->observes_voodoo)
        sst_observe(target_sst(scanner->target),
                    on ? (SstObserver){scanner, on_event, .store = on_store} : (SstObserver){0});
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
    if (scanner->watches_symbols)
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

/* At most one triangle begins in a clock, so a distant one needs no look at each clock. */
static Clock clocks_to_triangle(const Scanner *scanner)
{
    Clock clocks = CLOCK_HZ;
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    if (breakpoint->kind == BREAK_TRIANGLE && breakpoint->first > scanner->progress.triangles)
        clocks = MIN(clocks, breakpoint->first - scanner->progress.triangles);
    return clocks;
}

static Clock next_of_interest(const Scanner *scanner, const CpuStatus *cpu, Clock now)
{
    const Target *target = scanner->target;
    if (scanner->only_counts_triangles)
        return MAX(MIN(now + clocks_to_triangle(scanner), input_log_next(target->inputs)), now + 1);
    if (!target->machine || (scanner->follows_voodoo && !scanner->progress.at_rest))
        return now + 1;
    Clock next = cpu->busy_until;
    if (next <= now && cpu->asleep && cpu->waits == scanner->runs[PLACE_CPU].reason)
        next = MIN(machine_next_event(target->machine), scanner->runs[PLACE_CPU].due);
    return MAX(MIN(next, input_log_next(target->inputs)), now + 1);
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
    listen(scanner, true);
    while (going && hit->clock < until && !hit->counts && !hit->breakpoint) {
        size_t given = target->inputs->given;
        scanner->seen = (ScanHit){0};
        going = target_run(target, MIN(next_of_interest(scanner, &cpu, hit->clock), until));
        if (given != target->inputs->given)
            listen(scanner, true); /* the reset button puts in a new Voodoo */
        *hit = scanner->seen;
        hit->clock = target_clock(target);
        cpu = status_of(target);
        if (scanner->follows_voodoo)
            poll_voodoo(scanner, hit);
        if (target->machine)
            poll_cpu(scanner, &cpu, hit);
        else
            poll_conditions(scanner, hit);
    }
    listen(scanner, false);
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
        .only_counts_triangles = motion->unit == UNIT_CLOCK,
        .in_step = cpu.busy_until > target_clock(target),
    };
    FOR_EACH_BREAKPOINT(scanner, breakpoint)
    {
        bool on_event = breakpoint->kind == BREAK_REGISTER || breakpoint->kind == BREAK_PIXEL;
        bool on_voodoo = on_event || breakpoint->kind == BREAK_TRIANGLE;
        scanner->observes_voodoo |= on_event;
        scanner->only_counts_triangles &= breakpoint->kind == BREAK_TRIANGLE;
        scanner->watches_symbols |=
            target->symbols && (*breakpoint->name.text || *breakpoint->condition.text);
        scanner->follows_voodoo |= on_voodoo || !target->machine;
        scanner->follows_cpu |= !on_voodoo && target->machine;
    }
    /* A twin starts earlier than the live machine, perhaps before a program was loaded. */
    if (scanner->watches_symbols)
        symbols_update(target->symbols, target_cpu(target), cpu.linear);
    for (unsigned place = 0; place <= PLACE_CPU; place++)
        scanner->runs[place] =
            (StallRun){place == PLACE_CPU ? cpu.waits : sst_stage_cause(sst, place), CLOCK_NEVER};
    poll_conditions(scanner, &(ScanHit){0});
}
