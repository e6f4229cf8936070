/* The instructions that a Pentium adds, by Intel's Pentium Processor Family Developer's Manual. */
#include "cpu/exec/exec.h"

enum { MSR_TIME_STAMP = 0x10 };

/* The feature flags of CPUID. A real Pentium also has VME, DE and MCE. */
enum {
    FEATURE_FPU = 1 << 0,
    FEATURE_PSE = 1 << 3,
    FEATURE_TSC = 1 << 4,
    FEATURE_MSR = 1 << 5,
    FEATURE_CX8 = 1 << 8,
};

void cpu_exec_cpuid(Cpu *cpu, UNUSED const Insn *insn)
{
    static const uint8_t vendor[] = "GenuineIntel";
    uint32_t leaf = cpu->eax;
    cpu->eax = cpu->ebx = cpu->ecx = cpu->edx = 0;
    if (leaf == 0) {
        cpu->eax = 1;
        cpu->ebx = load_le32(vendor);
        cpu->edx = load_le32(vendor + 4);
        cpu->ecx = load_le32(vendor + 8);
    } else if (leaf == 1) {
        cpu->eax = SIGNATURE_PENTIUM;
        cpu->edx = FEATURE_FPU | FEATURE_PSE | FEATURE_TSC | FEATURE_MSR | FEATURE_CX8;
    }
}

static uint64_t edx_eax(const Cpu *cpu)
{
    return (uint64_t)cpu->edx << 32 | cpu->eax;
}

static void set_edx_eax(Cpu *cpu, uint64_t value)
{
    cpu->eax = (uint32_t)value;
    cpu->edx = (uint32_t)(value >> 32);
}

/* A loop that reads the counter waits for it to change, so it must not be skipped as idle. */
static uint64_t read_time_stamp(Cpu *cpu)
{
    cpu->idle.watching = false;
    return cpu->cycles - cpu->time_stamp_origin;
}

void cpu_exec_rdtsc(Cpu *cpu, UNUSED const Insn *insn)
{
    if (cpu->cr4 & CR4_TSD)
        cpu_require_ring0(cpu);
    set_edx_eax(cpu, read_time_stamp(cpu));
}

/* No other register faults, since drivers try those of later processors without asking. */
void cpu_exec_rdmsr(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require_ring0(cpu);
    set_edx_eax(cpu, cpu->ecx == MSR_TIME_STAMP ? read_time_stamp(cpu) : 0);
}

void cpu_exec_wrmsr(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require_ring0(cpu);
    if (cpu->ecx == MSR_TIME_STAMP)
        cpu->time_stamp_origin = cpu->cycles - edx_eax(cpu);
}

/* Memory is written even when the comparison fails, so a read-only operand always faults. */
void cpu_exec_cmpxchg8b(Cpu *cpu, const Insn *insn)
{
    uint32_t offset = effective_address(cpu, insn);
    uint64_t found;
    cpu_probe_write(cpu, insn->segment, offset, sizeof found);
    cpu_read_bytes(cpu, insn->segment, offset, (uint8_t *)&found, sizeof found);
    bool equal = found == edx_eax(cpu);
    uint64_t stored = equal ? (uint64_t)cpu->ecx << 32 | cpu->ebx : found;
    cpu_write_bytes(cpu, insn->segment, offset, (const uint8_t *)&stored, sizeof stored);
    set_edx_eax(cpu, found);
    flags_change(&cpu->flags, FLAG_ZF, equal ? FLAG_ZF : 0);
}
