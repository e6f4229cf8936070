#include "debug/views/why.h"

#include <inttypes.h>

#include "debug/views/cpu_stages.h"

typedef struct WhyContext {
    Debugger *debugger;
    const Cpu *cpu;
    const Paragraphs *out;
    PastSteps steps;
} WhyContext;

Phrase view_step_reasons(const CpuStep *step)
{
    Phrase text = {""};
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        if (step->counts[reason])
            phrase_add(&text, "%s%s %" PRIu32, *text.text ? ", " : "", cpu_reason_name(reason),
                       step->counts[reason]);
    return text;
}

Phrase view_step_name(const Target *target, const CpuStep *step)
{
    Disassembly code = debug_disassemble(target, step_place(step));
    return step->kind == CPU_STEP_HANDLER
               ? phrase("%s interrupt 0x%02X", code.address.text, step->vector)
               : phrase("%s %s", code.address.text, code.text.text);
}

static Phrase name_with_routine(const WhyContext *why, const CpuStep *step)
{
    const Target *target = debugger_target(why->debugger);
    Phrase name = view_step_name(target, step),
           where = debug_disassemble(target, step_place(step)).where;
    return *where.text ? phrase("%s in %s", name.text, where.text) : name;
}

static void explain_miss(const WhyContext *why, CpuCacheName name, uint32_t line, Clock missed)
{
    static const char *const invalidators[CPU_CACHES] = {[CPU_L1_CODE] = "A store or DMA",
                                                         [CPU_L1_DATA] = "DMA",
                                                         [CPU_L2] = "A reset",
                                                         [CPU_TLB] = "A flush"};
    CpuCache cache = cpu_cache(why->cpu, name);
    PastMiss past = history_miss(why->debugger, name, line, missed);
    Phrase kind = miss_describe(past.miss, past.searched_clk);
    bool evicted = past.miss.successor != MISS_NO_LINE;
    if (!past.miss.departed || (evicted && past.miss.kind == MISS_COLD)) {
        prose(why->out, "cause", "%s", kind.text);
        return;
    }
    Phrase when = phrase_count(missed - past.departure.clock, "clock");
    Phrase where = name_with_routine(why, &past.departure);
    if (!evicted) {
        prose(why->out, "cause", "%s %s invalidated it %s earlier, at %s.", kind.text,
              invalidators[name], when.text, where.text);
        return;
    }
    Phrase shape = past.miss.kind == MISS_CAPACITY
                       ? phrase("The %s (%s) covers %" PRIu32 " KiB.", cache.title, cache.param,
                                cache.slots * cache.line_bytes / 1024)
                       : phrase("Addresses a multiple of %" PRIu32
                                " bytes apart share a set of the %s (%s), which has %s.",
                                cache.slots / cache.ways * cache.line_bytes, cache.title,
                                cache.param, phrase_count(cache.ways, "way").text);
    prose(why->out, "cause", "%s It was evicted %s earlier by 0x%" PRIX32 ", at %s. %s", kind.text,
          when.text, past.miss.successor, where.text, shape.text);
}

static bool explain_fill_by(const WhyContext *why, const PastStep *past, CpuReason reason,
                            CpuCacheName name)
{
    if (past->filled[name] == CPU_NO_LINE)
        return false;
    prose(why->out, cpu_reason_name(reason), "%s 0x%" PRIX32 " missed the %s%s%s.",
          name == CPU_TLB ? "Page" : "Line", past->filled[name], cpu_cache(why->cpu, name).title,
          past == why->steps.list ? "" : ", at ",
          past == why->steps.list ? "" : name_with_routine(why, &past->step).text);
    explain_miss(why, name, past->filled[name], past->step.clock);
    return true;
}

/*
 * The instruction that waits need not be the one that missed, since loads, stores and fetches
 * finish in the background. Its own load, if still outstanding, has not delayed it.
 */
static bool explain_fill(const WhyContext *why, CpuReason reason, CpuCacheName first,
                         CpuCacheName last)
{
    const PastStep *latest = why->steps.list, *end = latest + why->steps.count;
    bool waits_for_load = reason != REASON_TLB && latest + 1 < end && latest[1].left_load;
    if (waits_for_load && explain_fill_by(why, latest + 1, reason, last)) {
        if (!latest->left_load)
            explain_fill_by(why, latest, reason, last);
        return true;
    }
    for (const PastStep *past = latest; past < end; past++)
        for (int name = (int)last; name >= (int)first; name--) {
            bool is_left = past == latest && past->left_load && name == CPU_L1_DATA;
            if (!is_left && explain_fill_by(why, past, reason, name))
                return true;
        }
    return false;
}

static const char *meaning_of(CpuReason reason)
{
    switch (reason) {
    case REASON_FETCH: return "Its bytes were not in the prefetch queue yet.";
    case REASON_DECODE:
        return "The decoder was not ready with it: prefixes, an index byte and long constants each "
               "take a clock.";
    case REASON_INTERLOCK:
        return "It could not start in the last clock of the instruction before, whose result it "
               "needs or whose access holds the L1.";
    case REASON_BRANCH:
        return "A jump emptied the prefetch queue, and the target had to be fetched and decoded.";
    case REASON_L1_MISS:
        return "An L1 was being filled from the L2. The line, and so the kind of miss, is unknown.";
    case REASON_L2_MISS:
        return "It waited for the DDR, and the kind of miss is unknown: the L2 gained no line "
               "lately. It never keeps ROM.";
    case REASON_TLB:
        return "The page tables were walked, though the TLB gained no page lately. That happens "
               "when a page is first written, or is not present.";
    case REASON_X87: return "It waited for the x87 to take an instruction, or to finish one.";
    case REASON_IO:
        return "A port is served over the board's slow bus, once the store queue is empty.";
    case REASON_VGA: return "The video memory is not cached, and each access waits for the bus.";
    case REASON_VOODOO_FIFO:
        return "A write to the Voodoo is not queued: the CPU waits until the card has taken it.";
    case REASON_VOODOO_READ: return "The CPU waits for the Voodoo's answer.";
    case REASON_HALTED: return "HLT waits for an interrupt.";
    default: return "";
    }
}

static void explain_reason(const WhyContext *why, CpuReason reason)
{
    if (reason == REASON_STORE_QUEUE) {
        prose(why->out, cpu_reason_name(reason),
              "The L1 writes through, and the queue had no room or had to empty first. It now "
              "holds %s.",
              cpu_describe_store_queue(why->cpu).text);
        if (cpu_stores_missing_l2(why->cpu))
            explain_fill(why, REASON_L2_MISS, CPU_L2, CPU_L2);
        return;
    }
    bool told = (reason == REASON_L1_MISS && explain_fill(why, reason, CPU_L1_CODE, CPU_L1_DATA)) ||
                (reason == REASON_L2_MISS && explain_fill(why, reason, CPU_L2, CPU_L2)) ||
                (reason == REASON_TLB && explain_fill(why, reason, CPU_TLB, CPU_TLB));
    if (!told)
        prose(why->out, cpu_reason_name(reason), "%s", meaning_of(reason));
}

static CpuReason worst_reason(const CpuStep *step)
{
    CpuReason worst = REASON_EXECUTING;
    for (CpuReason reason = REASON_EXECUTING + 1; reason < REASON_COUNT; reason++)
        if (step->counts[reason] > (worst == REASON_EXECUTING ? 0 : step->counts[worst]))
            worst = reason;
    return worst;
}

static WhyContext begin_why(Debugger *debugger, const Paragraphs *out)
{
    return (WhyContext){debugger, target_cpu(debugger_target(debugger)), out,
                        history_steps(debugger)};
}

static CpuActivity activity_of(const WhyContext *why)
{
    const CpuStep *step = &why->steps.list[0].step;
    CpuActivity activity = {cpu_status(why->cpu).waits, {""}};
    if (activity.reason == REASON_VOODOO_READ) {
        Disassembly next = debug_disassemble_next(debugger_target(why->debugger));
        activity.name = phrase("%s %s", next.address.text, next.text.text);
    } else if (why->steps.count) {
        activity.name = view_step_name(debugger_target(why->debugger), step);
    }
    if (activity.reason == REASON_EXECUTING && why->steps.count)
        activity.reason = debugger_stall_place(why->debugger) == PLACE_CPU
                              ? why->debugger->hit.reason
                              : worst_reason(step);
    return activity;
}

CpuActivity view_cpu_activity(Debugger *debugger)
{
    WhyContext why = begin_why(debugger, NULL);
    return activity_of(&why);
}

/* Returns the reason that it explained. */
static CpuReason explain_cpu(Debugger *debugger, const Paragraphs *out)
{
    WhyContext why = begin_why(debugger, out);
    CpuStatus status = cpu_status(why.cpu);
    CpuActivity activity = activity_of(&why);
    const CpuStep *step = &why.steps.list[0].step;
    if (status.waits == REASON_VOODOO_FIFO || status.waits == REASON_VOODOO_READ)
        prose(why.out, "cpu", "%s has waited for %s.",
              *activity.name.text ? activity.name.text : "It",
              phrase_count(target_clock(debugger_target(debugger)) - status.busy_until, "clock")
                  .text);
    else if (why.steps.count)
        prose(why.out, "cpu", "%s takes %s from clock %" PRIu64 ": %s.",
              name_with_routine(&why, step).text, phrase_count(step->clocks, "clock").text,
              step->clock, view_step_reasons(step).text);
    else
        prose(why.out, "cpu", "It has begun no instruction lately.");
    if (activity.reason != REASON_EXECUTING)
        explain_reason(&why, activity.reason);
    if (activity.reason == REASON_INTERLOCK)
        view_interlock(debugger, step->clock, why.out);
    return activity.reason;
}

void view_why(Debugger *debugger, unsigned place, const Paragraphs *out)
{
    const Target *target = debugger_target(debugger);
    const Sst *sst = target_sst(target);
    if (place == PLACE_ANY)
        place = debugger_stall_place(debugger);
    if (target->machine && place >= PLACE_CPU && place != PLACE_VOODOO) {
        CpuReason reason = explain_cpu(debugger, out);
        bool waits = reason == REASON_VOODOO_FIFO || reason == REASON_VOODOO_READ;
        if (sst_progress(sst).at_rest || (place == PLACE_CPU && !waits))
            return;
    }
    SstPast past = history_of_voodoo(debugger);
    sst_explain(sst, MIN(place, SST_STAGES), &past, out);
}
