#include "cpu/timing/x87_timing.h"

static X87Form form_of(const Insn *insn)
{
    return insn->op == OP_X87 ? x87_decode(insn_x87_opcode(insn), insn->size == 4, false)
                              : (X87Form){0};
}

void x87_timing_run(Run *run, const Insn *insn)
{
    X87Form form = form_of(insn);
    for (unsigned done = 0; done < form.load_bytes; done += 4)
        run_steps(run, "Rd");
    run_steps(run, "18.");
    for (unsigned done = 0; done < form.store_bytes && !form.to_ax; done += 4)
        run_steps(run, "Wd");
    run_steps(run, "|.");
}

X87Cost x87_timing_cost(const Insn *insn)
{
    X87Form form = form_of(insn);
    unsigned accesses = (form.load_bytes + form.store_bytes + 3u) / 4;
    return (X87Cost){20, 20 + 3 * accesses, accesses};
}
