/* Control, debug and test registers, and descriptor tables. */
#include "cpu/breakpoints.h"
#include "cpu/exec/exec.h"

#define CR0_STATUS_WORD (CR0_PE | CR0_MP | CR0_EM | CR0_TS)
#define CR0_WRITABLE    (CR0_STATUS_WORD | CR0_NE | CR0_WP | CR0_AM | CR0_NW | CR0_CD | CR0_PG)
#define CR3_WRITABLE    0xFFFFF018u
#define CR4_WRITABLE    (CR4_VME | CR4_PVI | CR4_TSD | CR4_DE | CR4_PSE | CR4_MCE)
#define DR6_WRITABLE    0x0000E00Fu
#define DR7_WRITABLE    0xFFFF23FFu

void cpu_exec_hlt(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require_ring0(cpu);
    cpu->halted = cpu->exit_block = true;
}

static void write_cr0(Cpu *cpu, uint32_t value)
{
    cpu_require(cpu, !(value & CR0_PG) || value & CR0_PE, VECTOR_PROTECTION, 0);
    cpu_require(cpu, !(value & CR0_NW) || value & CR0_CD, VECTOR_PROTECTION, 0);
    if ((cpu->cr0 ^ value) & (CR0_PG | CR0_WP))
        cpu_paging_flush(cpu);
    cpu->cr0 = (value & CR0_WRITABLE) | CR0_ET;
    cpu_mode_changed(cpu);
}

static void write_cr4(Cpu *cpu, uint32_t value)
{
    cpu_require(cpu, !(value & ~CR4_WRITABLE), VECTOR_PROTECTION, 0);
    if (value & (CR4_VME | CR4_PVI))
        log_once(cpu->log, "cpu: CR4 keeps VME and PVI, but there are no virtual interrupts");
    if ((cpu->cr4 ^ value) & CR4_PSE)
        cpu_paging_flush(cpu);
    cpu->cr4 = value;
}

void cpu_exec_clts(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require_ring0(cpu);
    cpu->cr0 &= ~CR0_TS;
}

void cpu_exec_smsw(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst_word(cpu, insn, cpu->cr0);
}

/* It can enter protected mode, but not leave it. */
void cpu_exec_lmsw(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    uint32_t word = cpu_read_src(cpu, insn) & CR0_STATUS_WORD;
    write_cr0(cpu, (cpu->cr0 & (~CR0_STATUS_WORD | CR0_PE)) | word);
}

/* INVD and WBINVD. The caches hold no data here, only the record of what they would hold. */
void cpu_exec_invd(Cpu *cpu, UNUSED const Insn *insn)
{
    cpu_require_ring0(cpu);
}

void cpu_exec_invlpg(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    /* The TLB holds a 4 MiB page as many small ones, and all of them must go. */
    if (cpu->cr4 & CR4_PSE)
        cpu_paging_flush(cpu);
    cpu_paging_flush_page(cpu, cpu->segments[insn->segment].base + effective_address(cpu, insn));
}

void cpu_exec_mov_from_cr(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    cpu_write_dst(cpu, insn,
                  insn->variant == 0   ? cpu->cr0
                  : insn->variant == 2 ? cpu->cr2
                  : insn->variant == 3 ? cpu->cr3
                                       : cpu->cr4);
}

void cpu_exec_mov_to_cr(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    uint32_t value = cpu_read_src(cpu, insn);
    if (insn->variant == 0) {
        write_cr0(cpu, value);
    } else if (insn->variant == 2) {
        cpu->cr2 = value;
    } else if (insn->variant == 4) {
        write_cr4(cpu, value);
    } else {
        cpu->cr3 = value & CR3_WRITABLE;
        cpu_paging_flush(cpu);
    }
}

/* DR4 and DR5 are other names for DR6 and DR7, unless CR4.DE is set. */
static unsigned reach_debug_register(Cpu *cpu, const Insn *insn)
{
    if (cpu->cr4 & CR4_DE && (insn->variant == 4 || insn->variant == 5))
        cpu_raise_fault(cpu, VECTOR_INVALID_OPCODE);
    cpu_require_ring0(cpu);
    if (cpu->dr[7] & DR7_DETECT)
        cpu_raise_debug(cpu, DR6_DETECTED);
    return insn->variant < 4 ? insn->variant : insn->variant | 2u;
}

void cpu_exec_mov_from_dr(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst(cpu, insn, cpu->dr[reach_debug_register(cpu, insn)]);
}

void cpu_exec_mov_to_dr(Cpu *cpu, const Insn *insn)
{
    cpu->dr[reach_debug_register(cpu, insn)] = cpu_read_src(cpu, insn);
    cpu->dr[6] = (cpu->dr[6] & DR6_WRITABLE) | DR6_ALWAYS;
    cpu->dr[7] = (cpu->dr[7] & DR7_WRITABLE) | DR7_ALWAYS;
    cpu_mode_changed(cpu);
}

void cpu_exec_mov_from_tr(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    cpu_write_dst(cpu, insn, cpu->test_registers[insn->variant]);
}

void cpu_exec_mov_to_tr(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    log_once(cpu->log, "cpu: the test registers keep their values, but test no cache or TLB");
    cpu->test_registers[insn->variant] = cpu_read_src(cpu, insn);
}

/* With a 16-bit operand size a table's base has 24 bits. */
static uint32_t table_base(const Insn *insn, uint32_t base)
{
    return insn->size == 4 ? base : bits(base, 23, 0);
}

void cpu_exec_store_table(Cpu *cpu, const Insn *insn)
{
    const DescriptorTable *table = &cpu->tables[insn->variant];
    uint32_t offset = effective_address(cpu, insn), base_at = (offset + 2) & insn->address_mask;
    cpu_probe_write(cpu, insn->segment, base_at, 4);
    cpu_write_memory(cpu, insn->segment, offset, table->limit, 2);
    cpu_write_memory(cpu, insn->segment, base_at, table_base(insn, table->base), 4);
}

void cpu_exec_load_table(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    uint16_t limit = (uint16_t)cpu_read_further(cpu, insn, 0, 2);
    uint32_t base = cpu_read_further(cpu, insn, 2, 4);
    cpu->tables[insn->variant] = (DescriptorTable){table_base(insn, base), limit};
}

void cpu_exec_sldt(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst_word(cpu, insn, cpu->ldtr.selector);
}

void cpu_exec_str(Cpu *cpu, const Insn *insn)
{
    cpu_write_dst_word(cpu, insn, cpu->tr.selector);
}

void cpu_exec_lldt(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    cpu_load_ldtr(cpu, (uint16_t)cpu_read_src(cpu, insn), VECTOR_PROTECTION, VECTOR_NOT_PRESENT);
}

void cpu_exec_ltr(Cpu *cpu, const Insn *insn)
{
    cpu_require_ring0(cpu);
    uint16_t selector = (uint16_t)cpu_read_src(cpu, insn);
    cpu_require(cpu, !(selector & SELECTOR_LOCAL), VECTOR_PROTECTION, selector);
    Descriptor descriptor = cpu_fetch_descriptor(cpu, selector, VECTOR_PROTECTION);
    cpu_require(cpu, has_type(&descriptor.segment, TYPE_TSS), VECTOR_PROTECTION, selector);
    cpu_require(cpu, is_present(&descriptor.segment), VECTOR_NOT_PRESENT, selector);
    cpu_set_descriptor_rights(cpu, &descriptor, descriptor.segment.rights | TYPE_BUSY);
    cpu->tr = descriptor.segment;
}

static bool set_zf(Cpu *cpu, bool value)
{
    flags_change(&cpu->flags, FLAG_ZF, value ? FLAG_ZF : 0);
    return value;
}

static bool find_reachable(Cpu *cpu, const Insn *insn, Descriptor *descriptor)
{
    return cpu_find_descriptor(cpu, (uint16_t)cpu_read_sized(cpu, insn, insn->src, 2),
                               descriptor) &&
           is_reachable(cpu, &descriptor->segment);
}

static bool has_limit(const Segment *segment)
{
    return segment->rights & RIGHTS_SEGMENT || type_of(segment) == TYPE_LDT ||
           has_type(segment, TYPE_TSS) || has_type(segment, TYPE_BUSY_TSS);
}

void cpu_exec_lar(Cpu *cpu, const Insn *insn)
{
    Descriptor descriptor = {0};
    const Segment *segment = &descriptor.segment;
    if (set_zf(cpu, find_reachable(cpu, insn, &descriptor) &&
                        (has_limit(segment) || has_type(segment, TYPE_CALL_GATE) ||
                         type_of(segment) == TYPE_TASK_GATE)))
        cpu_write_dst(cpu, insn, bits(descriptor.raw, DESCRIPTOR_RIGHTS) << 8);
}

void cpu_exec_lsl(Cpu *cpu, const Insn *insn)
{
    Descriptor descriptor = {0};
    if (set_zf(cpu, find_reachable(cpu, insn, &descriptor) && has_limit(&descriptor.segment)))
        cpu_write_dst(cpu, insn, descriptor.segment.limit);
}

void cpu_exec_verify(Cpu *cpu, const Insn *insn)
{
    Descriptor descriptor;
    set_zf(cpu, find_reachable(cpu, insn, &descriptor) &&
                    (insn->variant == VERIFY_WRITE ? is_writable(&descriptor.segment)
                                                   : is_readable(&descriptor.segment)));
}

/* Memory is written, and so can fault, only when the selector changes. */
void cpu_exec_arpl(Cpu *cpu, const Insn *insn)
{
    uint16_t selector = (uint16_t)cpu_read_dst(cpu, insn, false);
    unsigned least = rpl_of((uint16_t)cpu_read_src(cpu, insn));
    if (rpl_of(selector) < least)
        cpu_write_dst(cpu, insn, (selector & ~SELECTOR_RPL) | least);
    trace_dynamic(cpu, set_zf(cpu, rpl_of(selector) < least));
}
