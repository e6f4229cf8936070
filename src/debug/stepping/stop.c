/* Every stop says why it stopped, and what the CPU does next. */
#include <inttypes.h>

#include "debug/debugger.h"
#include "debug/views/disassembly.h"

static Phrase name_breakpoint(const ScanHit *hit)
{
    const Breakpoint *breakpoint = hit->breakpoint;
    Phrase text = phrase("breakpoint %u (%s)", breakpoint->number,
                         debug_breakpoint_describe(breakpoint).text);
    switch (breakpoint->kind) {
    case BREAK_READ ... BREAK_PORT:
        phrase_add(&text, ", %s 0x%" PRIX32, hit->data ? "after a write to" : "after a read of",
                   hit->address);
        break;
    case BREAK_INTERRUPT: phrase_add(&text, ", entered from 0x%" PRIX32, hit->address); break;
    case BREAK_REGISTER: phrase_add(&text, ", written with 0x%08" PRIX32, hit->data); break;
    case BREAK_PIXEL: phrase_add(&text, ", written with 0x%04" PRIX32, hit->data); break;
    default: break;
    }
    return text;
}

static Phrase name_unit(Debugger *debugger)
{
    const ScanHit *hit = &debugger->hit;
    const Sst *sst = target_sst(debugger_target(debugger));
    SstProgress progress = sst_progress(sst);
    StepUnit unit = debugger->motion.unit;
    if (unit == UNIT_CLOCK || !debugger->motion.count)
        return phrase("as far as asked");
    if (!hit->counts)
        return phrase("back where the steps began");
    switch (unit) {
    case UNIT_COMMAND:
        return phrase("command %" PRIu64 " begins: %s", progress.commands,
                      sst_name_last_command(sst).text);
    case UNIT_TRIANGLE: return phrase("triangle %" PRIu64 " begins", progress.triangles);
    case UNIT_PIXEL: return sst_name_last_pixel(sst);
    case UNIT_SWAP: return phrase("swap %" PRIu64 " is shown", progress.swaps);
    case UNIT_FRAME:
        return target_shows_vga(debugger_target(debugger))
                   ? phrase("the VGA flips its page")
                   : phrase("swap %" PRIu64 " is shown", progress.swaps);
    case UNIT_STALL:
        return phrase("%s stalls for %s", debug_motion_place_name(hit->place),
                      hit->place == PLACE_CPU ? cpu_reason_name(hit->reason)
                                              : sst_cause_name(hit->reason));
    default: return phrase("between instructions");
    }
}

Phrase debugger_name_arrival(Debugger *debugger)
{
    switch (debugger->arrival) {
    case ARRIVAL_DONE: return name_unit(debugger);
    case ARRIVAL_BREAKPOINT: return name_breakpoint(&debugger->hit);
    case ARRIVAL_START: return phrase("the history begins here");
    case ARRIVAL_END: return phrase("the trace ends here");
    case ARRIVAL_HALTED: return phrase("the CPU has halted with interrupts off");
    case ARRIVAL_INTERRUPTED: return phrase("interrupted");
    default: return phrase("the run is over (%s)", session_stop_name(debugger->session));
    }
}

void debugger_print_stop(Debugger *debugger)
{
    FILE *out = debugger->session->output;
    const Target *target = debugger_target(debugger);
    fprintf(out, "Clock %" PRIu64 ": %s.\n", target_clock(target),
            debugger_name_arrival(debugger).text);
    if (!target->machine)
        return;
    CpuStatus cpu = cpu_status(target_cpu(target));
    if (cpu.asleep || cpu.interrupted)
        fprintf(out, "  next  %s\n", cpu.asleep ? "halted, until an interrupt" : "an interrupt");
    Disassembly next = debug_disassemble_next(target);
    fprintf(out, "  %s  %s\n", cpu.asleep || cpu.interrupted ? "then" : "next", next.line.text);
    if (*next.where.text)
        fprintf(out, "  in    %s\n", next.where.text);
}
