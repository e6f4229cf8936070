#include "cpu/inspect.h"

#include <inttypes.h>
#include <math.h>

#include "cpu/segments.h"

const char *const cpu_general_names[] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"};
const char *const cpu_segment_names[] = {"es", "cs", "ss", "ds", "fs", "gs"};

CpuRegisters cpu_registers(const Cpu *cpu)
{
    CpuRegisters registers = {.eip = cpu->eip,
                              .eflags = cpu_eflags(cpu),
                              .stack_top = cpu->segments[SS].base + (cpu->esp & cpu->stack_mask),
                              .code32 = cpu->code_mode & MODE_CODE32,
                              .x87 = &cpu->x87};
    memcpy(registers.general, cpu->registers, sizeof registers.general);
    for (unsigned name = 0; name < SEGMENT_COUNT; name++) {
        registers.selectors[name] = cpu->segments[name].selector;
        registers.bases[name] = cpu->segments[name].base;
    }
    return registers;
}

void cpu_set_registers(Cpu *cpu, const CpuRegisters *registers)
{
    memcpy(cpu->registers, registers->general, sizeof registers->general);
    cpu_set_eflags(cpu, registers->eflags, FLAGS_ARITHMETIC | FLAG_DF);
    if (cpu->eip == registers->eip)
        return;
    cpu->eip = registers->eip;
    cpu->halted = cpu->repeating = false;
    cpu_timing_reset(cpu);
}

CpuStatus cpu_status(const Cpu *cpu)
{
    const Devices *devices = &cpu->devices;
    bool reading = devices->queued && devices->queue[0].kind == DEVICE_WINDOW_READ;
    bool enabled = cpu->eflags & FLAG_IF;
    bool pending =
        enabled && cpu->interrupt_line && (cpu->halted || cpu_timing_takes_interrupt(cpu));
    CpuStatus status = {
        .busy_until = cpu_clock(cpu),
        .linear = cpu->segments[CS].base + cpu->eip,
        .uses_device = devices->queued,
        .unfinished = cpu->repeating || reading || devices->answered,
        .asleep = cpu->halted && !pending && !cpu->debug_causes && !cpu->interrupts_inhibited,
        .interrupted = pending && !cpu->interrupts_inhibited && !devices->answered,
        .interrupts_off = !enabled,
    };
    if (devices->queued && status.busy_until < cpu->scheduler->now)
        status.waits = reading ? REASON_VOODOO_READ : REASON_VOODOO_FIFO;
    else if (cpu->halted && status.busy_until <= cpu->scheduler->now)
        status.waits = REASON_HALTED;
    return status;
}

bool cpu_queued_voodoo_write(const Cpu *cpu, unsigned index, uint32_t *offset)
{
    const Devices *devices = &cpu->devices;
    for (const DeviceAccess *access = devices->queue; access < devices->queue + devices->queued;
         access++)
        if (access->kind == DEVICE_WINDOW_WRITE && !index--) {
            *offset = access->address;
            return true;
        }
    return false;
}

/* False where the address leads to no byte of Memory.ram. */
static bool locate(const Cpu *cpu, uint32_t linear, Physical *place)
{
    place->address = linear;
    if (cpu->cr0 & CR0_PG) {
        uint32_t entry = cpu_paging_peek(cpu, linear).table_entry;
        if (!(entry & PAGE_PRESENT))
            return false;
        place->address = page_of(entry) | (linear & PAGE_OFFSET);
    }
    place->address &= cpu->memory->a20_mask;
    place->region = memory_region(cpu->memory, &place->address);
    return region_in_ram(place->region);
}

size_t cpu_peek(const Cpu *cpu, uint32_t linear, uint8_t *to, size_t size)
{
    size_t done = 0;
    for (Physical place; done < size && locate(cpu, linear + (uint32_t)done, &place);) {
        size_t part = MIN(size - done, PAGE_BYTES - (place.address & PAGE_OFFSET));
        memcpy(to + done, cpu->ram + place.address, part);
        done += part;
    }
    return done;
}

bool cpu_poke(Cpu *cpu, uint32_t linear, const uint8_t *from, size_t size)
{
    Physical place;
    for (uint32_t i = 0; i < size; i++)
        if (!locate(cpu, linear + i, &place) || place.region == REGION_ROM)
            return false;
    for (uint32_t i = 0; i < size && locate(cpu, linear + i, &place); i++)
        memory_dma_write(cpu->memory, place.address, from + i, 1);
    return true;
}

bool cpu_segment_base(const Cpu *cpu, uint16_t selector, uint32_t *base)
{
    *base = (uint32_t)selector << 4;
    if (!uses_descriptors(cpu))
        return true;
    bool local = selector & SELECTOR_LOCAL;
    uint32_t table = local ? cpu->ldtr.base : cpu->tables[TABLE_GDT].base;
    uint32_t limit = local ? cpu->ldtr.limit : cpu->tables[TABLE_GDT].limit;
    uint32_t offset = selector & ~(uint32_t)(SELECTOR_LOCAL | SELECTOR_RPL);
    uint8_t raw[8];
    if (is_null(selector) || offset + sizeof raw - 1 > limit ||
        cpu_peek(cpu, table + offset, raw, sizeof raw) < sizeof raw)
        return false;
    *base = cpu_segment_of(load_le64(raw)).base;
    return true;
}

static CpuCache of_tags(CpuCache cache, const char *title, const char *param, const Tags *tags)
{
    cache.title = title;
    cache.param = param;
    cache.tags = tags->keys;
    cache.stamps = tags->stamps;
    cache.slots = tags_slots(tags);
    cache.ways = TAG_WAYS;
    cache.line_bytes = cache.name == CPU_TLB ? PAGE_BYTES : L1_LINE_BYTES;
    return cache;
}

CpuCache cpu_cache(const Cpu *cpu, CpuCacheName name)
{
    const Caches *caches = &cpu->timing.caches;
    CpuCache cache = {"L2", "l2.kib", caches->l2.lines, caches->l2.line_count, 1, L2_LINE_BYTES,
                      name, NULL,     &caches->stamp};
    switch (name) {
    case CPU_L1_CODE: return of_tags(cache, "code L1", "cpu.l1_code_kib", &caches->code);
    case CPU_L1_DATA: return of_tags(cache, "data L1", "cpu.l1_data_kib", &caches->data);
    case CPU_TLB: return of_tags(cache, "TLB", "cpu.tlb_entries", &caches->tlb);
    default: return cache;
    }
}

uint32_t cpu_cache_line(const CpuCache *cache, uint32_t tag)
{
    if (cache->name == CPU_L2)
        return tag & L2_VALID ? tag & -cache->line_bytes : CPU_NO_LINE;
    return tag == NO_KEY ? CPU_NO_LINE : tag * cache->line_bytes;
}

void cpu_show_registers(const Cpu *cpu, FILE *out)
{
    static const char *const flag_names[] = {"CF", NULL, "PF", NULL, "AF", NULL, "ZF",
                                             "SF", "TF", "IF", "DF", "OF", NULL, NULL,
                                             "NT", NULL, "RF", "VM", "AC"};
    for (unsigned i = 0; i < CPU_GENERAL_REGISTERS; i++)
        fprintf(out, "%s %08X%s", cpu_general_names[i], cpu->registers[i],
                i % 4 == 3 ? "\n" : "   ");
    fprintf(out, "eip %08X   eflags %08X ", cpu->eip, cpu_eflags(cpu));
    for (unsigned i = 0; i < COUNT_OF(flag_names); i++)
        if (flag_names[i] && bit(cpu_eflags(cpu), i))
            fprintf(out, " %s", flag_names[i]);
    fputc('\n', out);
    for (unsigned name = 0; name < SEGMENT_COUNT; name++) {
        const Segment *segment = &cpu->segments[name];
        fprintf(out, "%s  %04X base %08X limit %08X%s", cpu_segment_names[name], segment->selector,
                segment->base, segment->limit, name % 2 ? "\n" : "   ");
    }
    fprintf(out, "cr0 %08X   cr2 %08X   cr3 %08X   gdt %08X   idt %08X\n", cpu->cr0, cpu->cr2,
            cpu->cr3, cpu->tables[TABLE_GDT].base, cpu->tables[TABLE_IDT].base);
    fprintf(out, "%s mode, ring %u, %d-bit code%s%s; %" PRIu64 " instructions\n",
            in_v86_mode(cpu)         ? "V86"
            : in_protected_mode(cpu) ? "Protected"
                                     : "Real",
            cpu->cpl, cpu->code_mode & MODE_CODE32 ? 32 : 16, cpu->cr0 & CR0_PG ? ", paged" : "",
            cpu->halted ? ", halted" : "", cpu->instructions);
}

void cpu_show_x87(const Cpu *cpu, FILE *out)
{
    enum { BIAS = 16383, LARGEST_EXPONENT = 0x7FFF };
    const X87 *x87 = &cpu->x87;
    fprintf(out, "control %04X   status %04X\n", x87->control, x87_status_word(x87));
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        Float80 value = x87_register(x87, x87_st(x87, i));
        int exponent = (int)bits(value.sign_exponent, 14, 0);
        double size = exponent < LARGEST_EXPONENT
                          ? ldexp((double)value.significand, exponent - BIAS - 63)
                      : value.significand << 1 ? NAN
                                               : INFINITY;
        if (x87->tags[x87_st(x87, i)] == X87_TAG_EMPTY)
            fprintf(out, "st%u empty\n", i);
        else
            fprintf(out, "st%u %04X %016" PRIX64 "  %.15g\n", i, value.sign_exponent,
                    value.significand, bit(value.sign_exponent, 15) ? -size : size);
    }
}

bool cpu_load_is_missing(const Cpu *cpu)
{
    const CpuPipeline *pipeline = cpu_memo_state(&cpu->timing.memo);
    return cpu->config.timing == TIMING_EXACT &&
           (pipeline->load.stage == LOAD_MISSES ||
            (pipeline->port.stage != PORT_IDLE && pipeline->port.outcome & OUTCOME_L1_MISS));
}

unsigned cpu_stores_missing_l2(const Cpu *cpu)
{
    const CpuBus *bus = &cpu_memo_state(&cpu->timing.memo)->bus;
    unsigned misses = 0;
    for (unsigned i = 0; i < bus->store_count; i++)
        misses += bus->stores[i] != BUS_L2_HIT;
    return misses;
}

Phrase cpu_describe_store_queue(const Cpu *cpu)
{
    return phrase("%u of %u dwords (cpu.store_queue), of which %u miss the L2",
                  cpu_memo_state(&cpu->timing.memo)->bus.store_count,
                  cpu->config.params.store_queue, cpu_stores_missing_l2(cpu));
}

void cpu_show_memory_path(const Cpu *cpu, FILE *out)
{
    static const char *const fetch_stages[] = {"idle after",      "requesting",
                                               "walking for",     "wanting the bus for",
                                               "on the bus with", "receiving"};
    static const char *const clients[] = {"free", "an uncached access", "a store", "a data fill",
                                          "a code fill"};
    const CpuPipeline *pipeline = cpu_memo_state(&cpu->timing.memo);
    prose(out, "fetcher", "%s line %08X",
          fetch_stages[pipeline->fetcher.stage % COUNT_OF(fetch_stages)], pipeline->fetcher.line);
    prose(out, "store queue", "%s", cpu_describe_store_queue(cpu).text);
    prose(out, "bus", "%s", clients[pipeline->bus.holder % COUNT_OF(clients)]);
    for (CpuCacheName name = 0; name < CPU_CACHES; name++) {
        CpuCache cache = cpu_cache(cpu, name);
        uint32_t used = 0;
        for (uint32_t slot = 0; slot < cache.slots; slot++)
            used += cpu_cache_line(&cache, cache.tags[slot]) != CPU_NO_LINE;
        prose(out, cache.title, "%u of %u entries of %u bytes, %s (%s)", used, cache.slots,
              cache.line_bytes, phrase_count(cache.ways, "way").text, cache.param);
    }
}
