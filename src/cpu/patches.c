/*
 * Stores to code. Doom and Quake write new constants into their inner loops many times a frame. If
 * nothing else about an instruction has changed, it takes the new constants and its block lives on.
 */
#include "cpu/access.h"
#include "cpu/threaded/threaded.h"

typedef struct CodeStore {
    uint32_t address, size;
    PatchSite *site; /* being found; NULL once the store has proved to be more than a constant */
} CodeStore;

static bool overlaps(uint32_t address, uint32_t size, const CodeStore *store)
{
    return address < store->address + store->size && store->address < address + size;
}

/* The store is the whole of one 32-bit constant of the instruction at `address`, or NULL. */
static uint32_t *constant_stored(Insn *insn, uint32_t address, const CodeStore *store)
{
    uint32_t immediate = address + insn->length - insn->immediate_bytes;
    if (insn->immediate_bytes == store->size && store->address == immediate)
        return &insn->immediate;
    if (insn->displacement_bytes == store->size && store->address + store->size == immediate)
        return &insn->displacement;
    return NULL;
}

static void note_copy(const Blocks *blocks, CodeStore *store, const uint32_t *constant)
{
    if (store->site && constant && store->site->count < PATCH_MAX_COPIES)
        store->site->copies[store->site->count++] =
            (uint32_t)((const uint8_t *)constant - blocks->arena);
    else
        store->site = NULL;
}

static bool patch(Cpu *cpu, const Block *block, Insn *insn, CodeStore *store)
{
    Insn fresh, patched;
    uint32_t address = block_physical(block) + insn->offset;
    /* The instruction that is writing may still need its old constants. */
    if (insn == cpu->insn ||
        !cpu_decode(&fresh, cpu->ram + address, insn->length, block_mode(block)) ||
        fresh.op == OP_X87 || insn_is(&fresh, OP_JUMPS))
        return false;
    fresh.run = insn->run;
    fresh.number = insn->number;
    fresh.offset = insn->offset;
    fresh.segment_at = insn->segment_at;
    fresh.fixed_cycles = insn->fixed_cycles;

    memcpy(&patched, insn, sizeof patched);
    patched.displacement = fresh.displacement;
    patched.immediate = fresh.immediate;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): cpu_decode() clears the padding
    if (memcmp(&patched, &fresh, sizeof fresh) != 0 || !cpu_threads_alike(insn, &fresh))
        return false;
    insn->displacement = fresh.displacement;
    insn->immediate = fresh.immediate;
    note_copy(&cpu->blocks, store, constant_stored(insn, address, store));
    return true;
}

/* Timing looks at two instructions after a block, but not at their constants, nor further. */
static bool is_ignored_ahead(const Block *block, const CodeStore *store)
{
    uint32_t address = block_physical(block) + block->bytes;
    for (const DecodeEntry *entry = block->ahead; entry < block->ahead + LOOK_AHEAD; entry++) {
        if (!entry->length || entry->length >= MAX_INSN_BYTES)
            return false;
        if (store->address >= address + entry->structure_bytes + entry->has_sib &&
            store->address + store->size <= address + entry->length)
            return true;
        address += entry->length;
    }
    return store->address >= address;
}

static bool patch_block(Cpu *cpu, Block *block, CodeStore *store)
{
    uint32_t start = block_physical(block);
    for (Insn *insn = block->insns; insn < block->insns + block->count; insn++)
        if (overlaps(start + insn->offset, insn->length, store) && !patch(cpu, block, insn, store))
            return false;
    if (store->address + store->size <= start + block->bytes || is_ignored_ahead(block, store))
        return true;
    store->site = NULL;
    DecodeEntry ahead[LOOK_AHEAD];
    return cpu_blocks_look_ahead(cpu, block, ahead) <= block->watched_bytes &&
           memcmp(ahead, block->ahead, sizeof ahead) == 0;
}

/* Returns whether any block still holds the bytes. */
static bool patch_or_drop_blocks(Cpu *cpu, CodeStore *store)
{
    Blocks *blocks = &cpu->blocks;
    bool still_code = false;
    uint32_t last = (store->address + store->size - 1) / GRANULE_BYTES;
    for (uint32_t granule = MAX(store->address / GRANULE_BYTES, 1) - 1; granule <= last;
         granule++) {
        for (Block **link = &blocks->granules[granule], *block; (block = *link);) {
            bool hit = overlaps(block_physical(block), block->watched_bytes, store);
            if (hit && !patch_block(cpu, block, store)) {
                cpu_blocks_drop(blocks, block);
                *link = block->next_in_granule;
                cpu->exit_block = true;
            } else {
                still_code |= hit;
                link = &block->next_in_granule;
            }
        }
    }
    return still_code;
}

static bool patch_known_site(Cpu *cpu, const PatchSite *site, uint32_t address)
{
    Blocks *blocks = &cpu->blocks;
    if (site->address != address || !site->known)
        return false;
    uint32_t value = load_le32(cpu->ram + address);
    for (unsigned i = 0; i < site->count; i++) {
        uint8_t *copy = blocks->arena + site->copies[i];
        if ((uintptr_t)copy - (uintptr_t)cpu->insn < sizeof(Insn))
            return false;
        store_le32(copy, value);
    }
    return true;
}

static PatchSite *site_of(Blocks *blocks, uint32_t address)
{
    return &blocks->sites[address / sizeof(uint32_t) % PATCH_SITES];
}

void cpu_blocks_forget_sites(Blocks *blocks, const Block *block)
{
    enum { DWORD = sizeof(uint32_t) };
    uint32_t start = block_physical(block);
    for (int offset = -DWORD; offset < block->watched_bytes + DWORD; offset += DWORD) {
        PatchSite *site = site_of(blocks, start + (uint32_t)offset);
        site->known &=
            !overlaps(start, block->watched_bytes, &(CodeStore){site->address, DWORD, NULL});
    }
}

void cpu_blocks_code_written(Cpu *cpu, uint32_t address, uint32_t size)
{
    Blocks *blocks = &cpu->blocks;
    CodeStore store = {address, size, NULL};
    if (size == sizeof(uint32_t)) {
        store.site = site_of(blocks, address);
        if (patch_known_site(cpu, store.site, address))
            return;
        store.site->known = false;
        store.site->count = 0;
    }
    if (!patch_or_drop_blocks(cpu, &store)) {
        memset(blocks->code_map + address, 0, size);
    } else if (store.site) {
        store.site->address = address;
        store.site->known = true;
    }
}
