/*
 * Stores to code. Doom and Quake write new constants into their inner loops many times a frame. If
 * nothing else about an instruction has changed, it takes the new constants and its block lives on.
 */
#include "cpu/access.h"
#include "cpu/threaded/threaded.h"

typedef struct Store {
    uint32_t address, size;
    PatchSite *site; /* being found; NULL once the store has proved to be more than a constant */
} Store;

static bool overlaps(uint32_t address, uint32_t size, const Store *store)
{
    return address < store->address + store->size && store->address < address + size;
}

/* The store is the whole of one 32-bit constant of the instruction at `address`, or NULL. */
static uint32_t *constant_stored(Insn *insn, uint32_t address, const Store *store)
{
    uint32_t immediate = address + insn->length - insn->immediate_bytes;
    if (insn->immediate_bytes == store->size && store->address == immediate)
        return &insn->immediate;
    if (insn->displacement_bytes == store->size && store->address + store->size == immediate)
        return &insn->displacement;
    return NULL;
}

static void note_copy(const Blocks *blocks, Store *store, const uint32_t *constant)
{
    if (store->site && constant && store->site->count < PATCH_MAX_COPIES)
        store->site->copies[store->site->count++] =
            (uint32_t)((const uint8_t *)constant - blocks->arena);
    else
        store->site = NULL;
}

static bool patch(Cpu *cpu, const Block *block, Insn *insn, Store *store)
{
    Insn fresh, patched;
    uint32_t address = block_physical(block) + insn->offset;
    /* The instruction that is writing may still need its old constants. */
    if (insn == cpu->insn || !decode(&fresh, cpu->ram + address, insn->length, block_mode(block)) ||
        fresh.op == OP_X87 || (fresh.op >= OP_JCC && fresh.op <= OP_IRET))
        return false;
    fresh.run = insn->run;
    fresh.number = insn->number;
    fresh.offset = insn->offset;
    fresh.segment_at = insn->segment_at;
    fresh.fixed_cycles = insn->fixed_cycles;

    memcpy(&patched, insn, sizeof patched);
    patched.displacement = fresh.displacement;
    patched.immediate = fresh.immediate;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): decode() clears the padding
    if (memcmp(&patched, &fresh, sizeof fresh) != 0 || !threads_alike(insn, &fresh))
        return false;
    insn->displacement = fresh.displacement;
    insn->immediate = fresh.immediate;
    note_copy(&cpu->blocks, store, constant_stored(insn, address, store));
    return true;
}

/* Timing looks at the instructions after a block, but not at their constants. */
static bool is_constant_ahead(const Block *block, const Store *store)
{
    uint32_t address = block_physical(block) + block->bytes;
    for (const Shape *shape = block->ahead; shape < block->ahead + LOOK_AHEAD; shape++) {
        if (store->address >= address + shape->structure_bytes + shape->has_sib &&
            store->address + store->size <= address + shape->length &&
            shape->length < MAX_INSN_BYTES)
            return true;
        address += shape->length;
    }
    return false;
}

static bool patch_block(Cpu *cpu, Block *block, Store *store)
{
    uint32_t start = block_physical(block);
    for (Insn *insn = block->insns; insn < block->insns + block->count; insn++)
        if (overlaps(start + insn->offset, insn->length, store) && !patch(cpu, block, insn, store))
            return false;
    if (store->address + store->size <= start + block->bytes || is_constant_ahead(block, store))
        return true;
    store->site = NULL;
    Shape ahead[LOOK_AHEAD];
    return blocks_look_ahead(cpu, block, ahead) == block->watched_bytes &&
           memcmp(ahead, block->ahead, sizeof ahead) == 0;
}

/* Returns whether any block still holds the bytes. */
static bool patch_or_drop_blocks(Cpu *cpu, Store *store)
{
    Blocks *blocks = &cpu->blocks;
    bool still_code = false;
    uint32_t last = (store->address + store->size - 1) / STRETCH_BYTES;
    for (uint32_t stretch = MAX(store->address / STRETCH_BYTES, 1) - 1; stretch <= last;
         stretch++) {
        for (Block **link = &blocks->stretches[stretch], *block; (block = *link);) {
            bool hit = overlaps(block_physical(block), block->watched_bytes, store);
            if (hit && !patch_block(cpu, block, store)) {
                blocks_drop(blocks, block);
                *link = block->next_in_stretch;
                cpu->leave = true;
            } else {
                still_code |= hit;
                link = &block->next_in_stretch;
            }
        }
    }
    return still_code;
}

static bool patch_known_site(Cpu *cpu, const PatchSite *site, uint32_t address)
{
    Blocks *blocks = &cpu->blocks;
    if (site->address != address || site->blocks_built != blocks->built)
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

void blocks_code_written(Cpu *cpu, uint32_t address, uint32_t size)
{
    Blocks *blocks = &cpu->blocks;
    Store store = {address, size, NULL};
    if (size == sizeof(uint32_t)) {
        store.site = &blocks->sites[address / size % PATCH_SITES];
        if (patch_known_site(cpu, store.site, address))
            return;
        store.site->blocks_built = store.site->count = 0;
    }
    if (!patch_or_drop_blocks(cpu, &store)) {
        memset(blocks->marks + address, 0, size);
    } else if (store.site) {
        store.site->address = address;
        store.site->blocks_built = blocks->built;
    }
}
