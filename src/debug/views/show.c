#include "debug/views/show.h"

#include <inttypes.h>

#include "debug/symbols/symbols.h"
#include "debug/views/cpu_stages.h"
#include "debug/views/devices.h"
#include "debug/views/disassembly.h"
#include "debug/views/pixel.h"
#include "debug/views/why.h"

enum { COLUMNS = 80 };

static void show_cpu_stage(Debugger *debugger, FILE *out)
{
    const Target *target = debugger_target(debugger);
    CpuActivity activity = view_cpu_activity(debugger);
    bool stalled = activity.reason != REASON_EXECUTING && activity.reason != REASON_HALTED;
    fprintf(out, "%c %-13s %-18s %s\n", stalled ? '!' : ' ', "cpu",
            cpu_reason_name(activity.reason),
            *activity.name.text ? activity.name.text : debug_disassemble_next(target).address.text);
}

static void show_pipeline(Debugger *debugger, FILE *out)
{
    const Target *target = debugger_target(debugger);
    fprintf(out, "Clock %" PRIu64 "\n  %-13s %-18s %s\n", target_clock(target), "STAGE", "STATE",
            "HOLDS");
    if (target->machine)
        show_cpu_stage(debugger, out);
    if (target->machine && machine_config(target->machine)->timing == TIMING_EXACT)
        view_cpu_stages(debugger, out);
    sst_show_pipeline(target_sst(target), out);
}

static void show_triangles(Debugger *debugger, FILE *out)
{
    SstPast past = history_of_voodoo(debugger);
    sst_show_triangles(target_sst(debugger_target(debugger)), &past, out);
}

static void show_insns(Debugger *debugger, FILE *out)
{
    const Target *target = debugger_target(debugger);
    PastSteps steps = history_steps(debugger);
    for (unsigned i = steps.count; i--;) {
        const CpuStep *step = &steps.list[i].step;
        Phrase reasons = view_step_reasons(step);
        int room = COLUMNS - 1 - (int)strlen(reasons.text);
        if (fprintf(out, "%11" PRIu64 "  %-42s", step->clock, view_step_name(target, step).text) >
            room)
            fprintf(out, "\n%*s", MAX(room, 0), "");
        fprintf(out, " %s\n", reasons.text);
    }
    Disassembly next = debug_disassemble_next(target);
    fprintf(out, "%11s  %s %s\n", "next", next.address.text, next.text.text);
}

static void print_counter(void *out, const char *name, uint64_t value)
{
    if (strstr(name, "crc_"))
        fprintf(out, "%-48s %08" PRIx64 "\n", name, value);
    else if (value)
        fprintf(out, "%-48s %" PRIu64 "\n", name, value);
}

static void show_counters(Debugger *debugger, FILE *out)
{
    target_counters(debugger_target(debugger), &(Counters){print_counter, out});
}

static void show_breakpoints(Debugger *debugger, FILE *out)
{
    const Breakpoints *all = &debugger->breakpoints;
    for (const Breakpoint *one = all->list; one < all->list + all->count; one++)
        fprintf(out, "%3u  %s\n", one->number, debug_breakpoint_describe(one).text);
    if (!all->count)
        fputs("There are no breakpoints.\n", out);
}

static void show_symbols(Debugger *debugger, FILE *out)
{
    const Target *target = debugger_target(debugger);
    SymbolFileStatus file;
    symbols_search(target->symbols, target_cpu(target));
    for (size_t i = 0; symbols_file_status(target->symbols, i, &file); i++)
        fprintf(out, "%s: %s, %s, %s\n", file.path, phrase_count(file.symbols, "symbol").text,
                phrase_count(file.lines, "line").text,
                file.is_placed ? phrase("at base 0x%" PRIX32, file.base).text : "not in memory");
    if (!target->symbols)
        fputs("There are no symbols; start with --symbols FILE.\n", out);
}

static void show_state(Debugger *debugger, FILE *out)
{
    Target *target = debugger_target(debugger);
    fprintf(out, "Clock %" PRIu64 ", crc_state %08" PRIx32 "\n", target_clock(target),
            target_crc_state(target));
}

static void show_history(Debugger *debugger, FILE *out)
{
    const Timeline *timeline = &debugger->timeline;
    fprintf(out, "From clock %" PRIu64 ": %s in %zu of %zu MiB\n", timeline_start(timeline),
            phrase_count(timeline->count, "snapshot").text, (timeline->stored_bytes >> 20) + 1,
            timeline->budget_bytes >> 20);
}

/* With none of the functions it is a device, by its section of the state. */
typedef struct DebugView {
    const char *name, *help;
    void (*of_voodoo)(const Sst *sst, FILE *out);
    void (*of_cpu)(const Cpu *cpu, FILE *out);
    void (*of_all)(Debugger *debugger, FILE *out);
    bool (*of_pixel)(Debugger *debugger, const char *position, Error *error);
    bool needs_cpu, needs_exact;
} DebugView;

static const DebugView views[] = {
    {"pipeline", "Every stage: what it holds, and whether it is stalled (!)",
     .of_all = show_pipeline},
    {"stalls", "Each stage's clocks so far, by reason", .of_voodoo = sst_show_stalls},
    {"triangle", "The last two triangles, and where their clocks went", .of_all = show_triangles,
     .needs_exact = true},
    {"fifo", "The host's writes that wait", .of_voodoo = sst_show_fifo},
    {"rob", "The TMU's reorder buffer", .of_voodoo = sst_show_rob, .needs_exact = true},
    {"replay", "Texture look-ups that have missed", .of_voodoo = sst_show_replay,
     .needs_exact = true},
    {"fills", "The three caches' fill slots", .of_voodoo = sst_show_fills, .needs_exact = true},
    {"caches", "The lines in the texture, colour and aux caches", .of_voodoo = sst_show_caches,
     .needs_exact = true},
    {"combiners", "The two write combiners", .of_voodoo = sst_show_combiners, .needs_exact = true},
    {"ddr", "The DDR's ports and queues", .of_voodoo = sst_show_ddr, .needs_exact = true},
    {"pixel", "X,Y: each fragment that reached that pixel, stage by stage", .of_pixel = view_pixel},
    {"voodoo", "The Voodoo's registers by field, and whose they are",
     .of_voodoo = sst_show_registers},
    {"glide", "How far a driver has come in starting the Voodoo: PCI, DAC, memory, video",
     .of_voodoo = sst_show_start_up},
    {"cpu", "The CPU's registers", .of_cpu = cpu_show_registers, .needs_cpu = true},
    {"x87", "The x87's registers", .of_cpu = cpu_show_x87, .needs_cpu = true},
    {"insns", "The last instructions, with their clocks by reason", .of_all = show_insns,
     .needs_cpu = true},
    {"bus", "The CPU's fetcher, store queue, L1s, TLB and L2", .of_cpu = cpu_show_memory_path,
     .needs_cpu = true, .needs_exact = true},
    {"counters", "The report's counters that are not zero", .of_all = show_counters},
    {"breakpoints", "The breakpoints, with their numbers", .of_all = show_breakpoints},
    {"symbols", "The symbol files, and where their programs are loaded", .of_all = show_symbols,
     .needs_cpu = true},
    {"state", "The clock and crc_state", .of_all = show_state},
    {"history", "How far back it reaches, and in how much memory", .of_all = show_history},
    {"pic", "The interrupt controllers", .needs_cpu = true},
    {"pit", "The timer", .needs_cpu = true},
    {"dma", "The DMA controllers", .needs_cpu = true},
    {"rtc", "The real-time clock and the CMOS", .needs_cpu = true},
    {"kbc", "The 8042, the keyboard and the mouse", .needs_cpu = true},
    {"ide", "The hard disk and the CD drive", .needs_cpu = true},
    {"floppy", "The floppy controller", .needs_cpu = true},
    {"gameport", "The joystick", .needs_cpu = true},
    {"pci", "The Voodoo's configuration space", .needs_cpu = true},
    {"vga", "The ET4000", .needs_cpu = true},
    {"sound", "The Sound Blaster, the OPL3 and the mixer", .needs_cpu = true},
    {"scheduler", "The devices' next events", .needs_cpu = true},
};

const char *view_names(size_t index)
{
    return index < COUNT_OF(views) ? views[index].name : NULL;
}

void view_list(FILE *out)
{
    for (const DebugView *view = views; view < views + COUNT_OF(views); view++)
        prose(out, view->name, "%s", view->help);
}

bool view_check_position(const char *position, Error *error)
{
    return !*position || view_pixel(NULL, position, error);
}

bool view_show(Debugger *debugger, size_t index, const char *position, Error *error)
{
    const DebugView *view = &views[index];
    Target *target = debugger_target(debugger);
    FILE *out = debugger->session->output;
    if ((view->needs_cpu && !target_require_cpu(target, error)) ||
        (view->needs_exact &&
         !target_require_exact(target, phrase("`show %s`", view->name).text, error)))
        return false;
    if (view->of_pixel)
        return view->of_pixel(debugger, position, error);
    if (*position)
        return error_set(error, "`show %s` takes no X,Y", view->name);
    if (view->of_voodoo)
        view->of_voodoo(target_sst(target), out);
    else if (view->of_cpu)
        view->of_cpu(target_cpu(target), out);
    else if (view->of_all)
        view->of_all(debugger, out);
    else
        view_device(target, view->name, out);
    return true;
}
