#include "cpu/paging.h"

#include "cpu/access.h"
#include "cpu/interrupt.h"

enum { FAULT_PROTECTION = 1 << 0, FAULT_WRITE = 1 << 1, FAULT_USER = 1 << 2 };

/* Tables outside RAM read as all ones, as they would from an empty bus. */
static uint32_t read_entry(const Cpu *cpu, uint32_t address)
{
    return address < cpu->memory->ram_bytes ? load_le32(cpu->ram + address) : UINT32_MAX;
}

static void mark_entry(Cpu *cpu, uint32_t address, uint32_t marks)
{
    uint32_t entry = read_entry(cpu, address);
    if ((entry & marks) != marks && memory_region(cpu->memory, &address) == REGION_RAM)
        cpu_write_ram(cpu, address, entry | marks, 1);
}

static uint32_t undo_store(uint32_t entry, uint32_t address, const CpuAccess *store)
{
    uint8_t bytes[sizeof entry];
    store_le32(bytes, entry);
    for (unsigned i = 0; i < size_in_page(store->physical, store->size); i++)
        if (store->physical + i - address < sizeof bytes && region_in_ram(store->region))
            bytes[store->physical + i - address] = (uint8_t)(store->overwritten >> 8 * i);
    return load_le32(bytes);
}

/* Takes back the stores of the block's later instructions, the newest first. */
static uint32_t entry_after(const Cpu *cpu, uint32_t address, unsigned insn)
{
    const ExecTrace *trace = &cpu->trace;
    uint32_t entry = read_entry(cpu, address);
    if (trace->spill.insn > insn)
        entry = undo_store(entry, address, &trace->spill);
    for (const CpuAccess *end = trace->stores.end;
         end && end > trace->stores.entries && end[-1].insn > insn; end--)
        entry = undo_store(entry, address, end - 1);
    return entry;
}

Walk cpu_paging_peek(const Cpu *cpu, uint32_t linear)
{
    return cpu_paging_peek_after(cpu, linear, BLOCK_MAX_INSNS);
}

Walk cpu_paging_peek_after(const Cpu *cpu, uint32_t linear, unsigned insn)
{
    uint32_t a20_mask = cpu->memory->a20_mask;
    Walk walk = {.directory_entry_at =
                     (page_of(cpu->cr3) + 4 * bits(linear, LINEAR_DIRECTORY)) & a20_mask};
    walk.directory_entry = entry_after(cpu, walk.directory_entry_at, insn);
    if (cpu->cr4 & CR4_PSE && walk.directory_entry & PAGE_LARGE) {
        uint32_t within = bits(UINT32_MAX, LINEAR_TABLE) << PAGE_BITS;
        walk.table_entry_at = walk.directory_entry_at;
        walk.table_entry = (walk.directory_entry & ~within) | (linear & within);
    } else if (walk.directory_entry & PAGE_PRESENT) {
        walk.table_entry_at =
            (page_of(walk.directory_entry) + 4 * bits(linear, LINEAR_TABLE)) & a20_mask;
        walk.table_entry = entry_after(cpu, walk.table_entry_at, insn);
    }
    return walk;
}

static bool permits(const Cpu *cpu, uint32_t frame, bool write, bool user)
{
    if (!(frame & PAGE_PRESENT) || (user && !(frame & PAGE_USER)))
        return false;
    return !write || frame & PAGE_WRITABLE || (!user && !(cpu->cr0 & CR0_WP));
}

static bool serves(const Cpu *cpu, uint32_t frame, bool write, bool user)
{
    return permits(cpu, frame, write, user) && (!write || frame & PAGE_DIRTY);
}

static uint32_t walk_tables(Cpu *cpu, uint32_t linear, bool write, bool user)
{
    Walk walk = cpu_paging_peek(cpu, linear);
    uint32_t frame = walk.table_entry & (walk.directory_entry | ~(PAGE_WRITABLE | PAGE_USER));
    if (!permits(cpu, frame, write, user)) {
        cpu->cr2 = linear;
        cpu_raise_fault_code(cpu, VECTOR_PAGE_FAULT,
                             (frame & PAGE_PRESENT ? FAULT_PROTECTION : 0) |
                                 (write ? FAULT_WRITE : 0) | (user ? FAULT_USER : 0));
    }
    if (write && !(frame & PAGE_DIRTY))
        cpu->trace.dirtied_page = true;
    uint32_t marks = write ? PAGE_ACCESSED | PAGE_DIRTY : PAGE_ACCESSED;
    mark_entry(cpu, walk.directory_entry_at, PAGE_ACCESSED);
    mark_entry(cpu, walk.table_entry_at, marks);
    return frame | marks;
}

/* `host_tlb` points to the entry's two host TLB entries, the supervisor's and the user's. */
static Physical translate(Cpu *cpu, TlbEntry *entry, HostTlbEntry *const host_tlb[2],
                          uint32_t linear, bool write, bool user)
{
    uint32_t frame = page_of(linear) | PAGE_PRESENT | PAGE_WRITABLE | PAGE_USER | PAGE_DIRTY;
    if (cpu->cr0 & CR0_PG) {
        if (entry->page != page_of(linear) || !serves(cpu, entry->frame, write, user)) {
            *entry = (TlbEntry){page_of(linear), walk_tables(cpu, linear, write, user)};
            *host_tlb[0] = *host_tlb[1] = (HostTlbEntry){0};
        }
        frame = entry->frame;
    }

    Physical physical = {.address =
                             (page_of(frame) | (linear & PAGE_OFFSET)) & cpu->memory->a20_mask};
    physical.region = memory_region(cpu->memory, &physical.address);
    if (cpu->config.plain)
        return physical;
    if (physical.region == REGION_RAM || physical.region == REGION_ROM) {
        /* The video BIOS's RAM shares its page with ROM. */
        bool writable = !memory_in_rom_area(physical.address) && serves(cpu, frame, true, user);
        *host_tlb[user] = (HostTlbEntry){.read_tag = linear | PAGE_OFFSET,
                                         .write_tag = writable ? linear | PAGE_OFFSET : 0,
                                         .to_physical = physical.address - linear};
    } else if ((physical.region == REGION_VGA || physical.region == REGION_WINDOW) &&
               serves(cpu, frame, true, user)) {
        *host_tlb[user] = (HostTlbEntry){.device_tag = linear | PAGE_OFFSET,
                                         .to_physical = physical.address - linear};
    }
    return physical;
}

static void hide_watched_page(const StepFilter *filter, HostTlbEntry *host, uint32_t page)
{
    if (cpu_filter_matches(filter, WATCH_READS, page, PAGE_BYTES))
        host->read_tag = 0;
    if (cpu_filter_matches(filter, WATCH_WRITES, page, PAGE_BYTES))
        host->write_tag = host->device_tag = 0;
}

Physical cpu_translate_data(Cpu *cpu, uint32_t linear, bool write, bool user)
{
    Paging *paging = &cpu->paging;
    unsigned i = (linear >> PAGE_BITS) % TLB_ENTRIES;
    HostTlbEntry *host_tlb[2] = {&paging->host_data_tlb[0][i], &paging->host_data_tlb[1][i]};
    Physical physical = translate(cpu, &paging->data[i], host_tlb, linear, write, user);
    if (is_filtered(cpu))
        hide_watched_page(&cpu->observation.filter, host_tlb[user], page_of(linear));
    return physical;
}

Physical cpu_translate_code(Cpu *cpu, uint32_t linear)
{
    Paging *paging = &cpu->paging;
    unsigned i = (linear >> PAGE_BITS) % CODE_TLB_ENTRIES;
    HostTlbEntry *host_tlb[2] = {&paging->host_code_tlb[0][i], &paging->host_code_tlb[1][i]};
    return translate(cpu, &paging->code[i], host_tlb, linear, false, cpu->cpl == 3);
}

void cpu_paging_flush(Cpu *cpu)
{
    memset(&cpu->paging, 0, sizeof cpu->paging);
    cpu->trace.flushed_page = FLUSHED_ALL;
    cpu->exit_block = true;
}

void cpu_paging_flush_page(Cpu *cpu, uint32_t linear)
{
    Paging *paging = &cpu->paging;
    unsigned data = (linear >> PAGE_BITS) % TLB_ENTRIES, code = data % CODE_TLB_ENTRIES;
    paging->data[data] = paging->code[code] = (TlbEntry){0};
    for (unsigned user = 0; user < 2; user++)
        paging->host_data_tlb[user][data] = paging->host_code_tlb[user][code] = (HostTlbEntry){0};
    cpu->trace.flushed_page = linear >> PAGE_BITS;
    cpu->exit_block = true;
}

void cpu_paging_drop_host_tlb(Cpu *cpu)
{
    memset(cpu->paging.host_data_tlb, 0, sizeof cpu->paging.host_data_tlb);
    memset(cpu->paging.host_code_tlb, 0, sizeof cpu->paging.host_code_tlb);
}

static void serialize_tlb(State *state, const char *name, TlbEntry *entries, size_t count)
{
    state_enter(state, "%s", name);
    STATE_COLUMN(state, entries, count, page);
    STATE_COLUMN(state, entries, count, frame);
    state_leave(state);
}

void cpu_paging_serialize(Paging *paging, State *state)
{
    serialize_tlb(state, "data_tlb", paging->data, TLB_ENTRIES);
    serialize_tlb(state, "code_tlb", paging->code, CODE_TLB_ENTRIES);
}
