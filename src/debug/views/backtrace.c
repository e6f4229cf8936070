#include "debug/views/backtrace.h"

#include "debug/history/past.h"

/* Calls made in about this much of the past are followed exactly. */
enum { FOLLOWED_CLK = 10 * CLOCKS_PER_MS };

typedef struct CallSearch {
    CallStack calls;
    const Cpu *cpu;
    Clock start, now;
} CallSearch;

static void begin_search(void *user, Target *twin, UNUSED bool first)
{
    CallSearch *search = user;
    search->calls = (CallStack){0};
    search->cpu = target_cpu(twin);
    search->start = target_clock(twin);
}

static void on_step(void *user, const CpuStep *step)
{
    CallSearch *search = user;
    if (step->kind == CPU_STEP_WAIT)
        return;
    call_stack_arrive(&search->calls, step->linear);
    call_stack_follow(&search->calls, search->cpu, step);
}

static bool is_far_enough(void *user)
{
    const CallSearch *search = user;
    return search->now - search->start >= FOLLOWED_CLK;
}

CallStack view_call_stack(Debugger *debugger)
{
    const Target *target = debugger_target(debugger);
    const Cpu *cpu = target_cpu(target);
    CallSearch search = {.now = target_clock(target)};
    history_query(debugger,
                  &(HistoryQuery){&search, begin_search, .step = on_step, .found = is_far_enough});
    CallStack *calls = &search.calls;
    call_stack_arrive(calls, cpu_status(cpu).linear);
    for (unsigned i = 0; i < calls->depth; i++)
        symbols_update(target->symbols, cpu, calls->frames[i].site.linear);
    symbols_update(target->symbols, cpu, cpu_status(cpu).linear);
    call_stack_recover(calls, cpu, target->symbols);
    return *calls;
}

static void print_frame(const Target *target, unsigned number, const CallFrame *frame, FILE *out)
{
    Disassembly code = debug_disassemble(target, frame->site);
    fprintf(out, "#%-2u%c %s  %s%s\n", number, frame->is_recovered ? '?' : ' ', code.address.text,
            *code.where.text ? code.where.text : code.text.text,
            frame->is_interrupt ? ", interrupted" : "");
}

void view_backtrace(Debugger *debugger, FILE *out)
{
    const Target *target = debugger_target(debugger);
    CallStack calls = view_call_stack(debugger);
    print_frame(target, 0, &(CallFrame){.site = debug_next_place(target_cpu(target))}, out);
    for (unsigned i = 1; i <= calls.depth; i++)
        print_frame(target, i, &calls.frames[calls.depth - i], out);
    if (calls.depth && calls.frames[0].is_recovered)
        fputs("(? marks older calls, which are inferred from the stack)\n", out);
}
