/* Building, resetting and saving the CPU. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/breakpoints.h"
#include "cpu/inspect.h"
#include "cpu/segments.h"

#define RESET_CS_BASE 0xFFFF0000u

enum { RESET_CS = 0xF000, RESET_EIP = 0xFFF0 };
enum { MAX_MHZ = 100000 };

void cpu_mode_changed(Cpu *cpu)
{
    bool user = cpu->cpl == 3;
    cpu->code_mode = (cpu->segments[CS].rights & RIGHTS_BIG ? MODE_CODE32 : 0) |
                     (uses_descriptors(cpu) ? MODE_DESCRIPTORS : 0) |
                     (in_protected_mode(cpu) ? MODE_PROTECTED : 0) |
                     (cpu->cr0 & CR0_PG ? MODE_PAGED : 0) | (is_pentium(cpu) ? MODE_PENTIUM : 0);
    cpu->stack_mask = segment_mask(&cpu->segments[SS]);
    cpu->host_data_tlb = cpu->paging.host_data_tlb[user];
    cpu->host_code_tlb = cpu->paging.host_code_tlb[user];
    cpu->debug_checks = cpu->eflags & (FLAG_TF | FLAG_RF) || cpu->dr[7] & DR7_ENABLES ||
                        (user && cpu->cr0 & CR0_AM && cpu->eflags & FLAG_AC);
    cpu->exit_block = true;
}

void cpu_set_eflags(Cpu *cpu, uint32_t value, uint32_t mask)
{
    if (mask & FLAGS_ARITHMETIC)
        flags_change(&cpu->flags, mask, value);
    mask &= ~(FLAGS_ARITHMETIC | (is_pentium(cpu) ? 0 : FLAG_ID));
    cpu->eflags = (cpu->eflags & ~mask) | (value & mask) | FLAG_ALWAYS;
    cpu_mode_changed(cpu);
}

void cpu_reset(Cpu *cpu)
{
    memset(cpu->registers, 0, sizeof cpu->registers);
    cpu->edx = is_pentium(cpu) ? SIGNATURE_PENTIUM : SIGNATURE_486;
    cpu->eip = RESET_EIP;
    cpu->cpl = 0;
    for (unsigned name = 0; name < SEGMENT_COUNT; name++) {
        cpu->segments[name] = (Segment){.limit = UINT16_MAX, .rights = RIGHTS_PLAIN_DATA};
        cpu_segment_derive(&cpu->segments[name]);
    }
    cpu->segments[CS].selector = RESET_CS;
    cpu->segments[CS].base = RESET_CS_BASE;
    cpu->ldtr = (Segment){.limit = UINT16_MAX, .rights = RIGHTS_PRESENT | TYPE_LDT};
    cpu->tr = (Segment){.limit = UINT16_MAX, .rights = RIGHTS_PRESENT | TYPE_386 | TYPE_BUSY_TSS};
    cpu->tables[TABLE_GDT] = cpu->tables[TABLE_IDT] = (DescriptorTable){.limit = UINT16_MAX};
    cpu->cr0 = CR0_CD | CR0_NW | CR0_ET;
    cpu->cr2 = cpu->cr3 = cpu->cr4 = 0;
    cpu->time_stamp_origin = cpu->cycles;
    memset(cpu->dr, 0, sizeof cpu->dr);
    cpu->dr[6] = DR6_ALWAYS;
    cpu->dr[7] = DR7_ALWAYS;
    x87_reset(&cpu->x87);

    cpu->halted = cpu->interrupts_inhibited = cpu->repeating = cpu->ignores_x87_error = false;
    cpu->debug_causes = 0;
    cpu_paging_flush(cpu);
    cpu_caches_flush_tlb(cpu);
    cpu_set_eflags(cpu, 0, FLAGS_ALL);
    cpu_timing_reset(cpu);
}

static void on_remapped(void *cpu)
{
    cpu_paging_drop_host_tlb(cpu);
}

static void on_dma_wrote(void *context, uint32_t address, uint32_t size)
{
    Cpu *cpu = context;
    if (memchr(cpu->blocks.code_map + address, 1, size))
        cpu_blocks_code_written(cpu, address, size);
    if (cpu->config.timing == TIMING_EXACT)
        cpu_caches_dma_wrote(&cpu->timing.caches, address, size);
}

Cpu *cpu_create(const CpuConfig *config, const CpuPins *pins, Memory *memory, Scheduler *scheduler,
                Log *log)
{
    Cpu *cpu = alloc_pages(sizeof *cpu);
    cpu->config = *config;
    cpu->pins = *pins;
    cpu->memory = memory;
    cpu->ram = memory->ram;
    cpu->scheduler = scheduler;
    cpu->log = log;
    cpu->rate.mhz = config->mhz;
    memory->listener = (MemoryListener){cpu, on_remapped, on_dma_wrote};
    cpu_blocks_init(&cpu->blocks, memory->ram_bytes);
    cpu_timing_init(cpu);
    cpu_reset(cpu);
    return cpu;
}

void cpu_destroy(Cpu *cpu)
{
    cpu_timing_free(cpu);
    cpu_blocks_free(&cpu->blocks);
    free_pages(cpu, sizeof *cpu);
}

void cpu_set_interrupt(Cpu *cpu, bool level)
{
    if (level != cpu->interrupt_line)
        cpu->timing.interrupt_cycle =
            level ? cycle_of_clock(cpu, cpu->scheduler->now) + INTERRUPT_CLK : 0;
    cpu->interrupt_line = level;
}

void cpu_ignore_x87_error(Cpu *cpu)
{
    cpu->ignores_x87_error = is_pentium(cpu) && x87_exception_pending(&cpu->x87);
}

void cpu_throttle(Cpu *cpu, uint32_t mhz)
{
    uint32_t wanted = mhz ? mhz : cpu->config.mhz;
    if (wanted != cpu->rate.mhz)
        cpu->rate =
            (CpuRate){.mhz = wanted, .origin_cycle = cpu->cycles, .origin_clock = cpu_clock(cpu)};
    cpu->rate.throttle_mhz = mhz;
}

void cpu_counters(Cpu *cpu, const Counters *counters)
{
    counters_put(counters, cpu->instructions, "instructions");
    cpu_timing_counters(cpu, counters);
}

static void serialize_segment(Segment *segment, const char *name, State *state)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, segment, selector);
    STATE_FIELD(state, segment, base);
    STATE_FIELD(state, segment, limit);
    STATE_FIELD(state, segment, rights);
    cpu_segment_derive(segment);
    state_leave(state);
}

static void serialize_registers(Cpu *cpu, State *state)
{
    STATE_BUFFER(state, "registers", cpu->registers, NO_OPERAND / 4);
    STATE_FIELD(state, cpu, eip);
    uint32_t eflags = cpu_eflags(cpu);
    STATE_VALUE(state, "eflags", eflags);
    STATE_FIELD(state, cpu, cpl);
    state_require(state, cpu->cpl <= 3, "cpl");
    for (unsigned name = 0; name < SEGMENT_COUNT; name++)
        serialize_segment(&cpu->segments[name], cpu_segment_names[name], state);
    serialize_segment(&cpu->ldtr, "ldtr", state);
    serialize_segment(&cpu->tr, "tr", state);
    state_enter(state, "tables");
    STATE_COLUMN(state, cpu->tables, COUNT_OF(cpu->tables), base);
    STATE_COLUMN(state, cpu->tables, COUNT_OF(cpu->tables), limit);
    state_leave(state);
    STATE_FIELD(state, cpu, cr0);
    STATE_FIELD(state, cpu, cr2);
    STATE_FIELD(state, cpu, cr3);
    if (is_pentium(cpu)) {
        STATE_FIELD(state, cpu, cr4);
        STATE_FIELD(state, cpu, time_stamp_origin);
        STATE_FIELD(state, cpu, ignores_x87_error);
    }
    STATE_ARRAY(state, cpu, dr);
    STATE_ARRAY(state, cpu, test_registers);
    cpu_set_eflags(cpu, eflags, FLAGS_ALL);
}

static void serialize_rate(Cpu *cpu, State *state)
{
    CpuRate *rate = &cpu->rate;
    STATE_FIELD(state, cpu, cycles);
    STATE_FIELD(state, rate, mhz);
    STATE_FIELD(state, rate, throttle_mhz);
    STATE_FIELD(state, rate, origin_cycle);
    STATE_FIELD(state, rate, origin_clock);
    bool valid = rate->mhz >= 1 && rate->mhz <= MAX_MHZ && rate->throttle_mhz <= MAX_MHZ &&
                 rate->origin_cycle <= cpu->cycles;
    state_require(state, valid, "mhz");
    if (!valid)
        return;
    cpu_throttle(cpu, rate->throttle_mhz); /* the configured rate may be another */
    /* Only a wait for the window leaves the CPU behind the clock. It would take ages to catch up.
     */
    bool waits = cpu->devices.queued && cpu->devices.queue[0].kind != DEVICE_PORT_WRITE;
    state_require(state, waits || cpu_clock(cpu) >= cpu->scheduler->now, "cycles");
}

void cpu_serialize(Cpu *cpu, State *state)
{
    serialize_registers(cpu, state);
    state_enter(state, "x87");
    x87_serialize(&cpu->x87, state);
    state_leave(state);
    cpu_paging_serialize(&cpu->paging, state);
    cpu_devices_serialize(&cpu->devices, state);
    STATE_FIELD(state, cpu, interrupt_line);
    STATE_FIELD(state, cpu, halted);
    STATE_VALUE(state, "shadowed", cpu->interrupts_inhibited);
    STATE_FIELD(state, cpu, repeating);
    STATE_FIELD(state, cpu, debug_causes);
    STATE_FIELD(state, cpu, instructions);
    serialize_rate(cpu, state);
    state_enter(state, "timing");
    cpu_timing_serialize(cpu, state);
    state_leave(state);
}
