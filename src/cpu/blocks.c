#include "cpu/blocks.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/access.h"
#include "cpu/interrupt.h"
#include "cpu/threaded/threaded.h"

enum { ARENA_BYTES = 16 << 20, ARENA_ALIGNMENT = 64 };

static size_t block_size(unsigned count)
{
    size_t size = sizeof(Block) + (count + 1) * sizeof(Insn);
    return (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

static size_t granule_count(uint32_t ram_bytes)
{
    return ram_bytes / GRANULE_BYTES;
}

/* The arena begins with a block that matches nothing, for unset links. The uncached block follows.
 */
static void empty_arena(Blocks *blocks)
{
    ((Block *)blocks->arena)->linkable_at = NOT_LINKABLE;
    blocks->arena_used = ARENA_ALIGNMENT + block_size(1);
    memset(blocks->dropped, 0, sizeof blocks->dropped);
    for (PatchSite *site = blocks->sites; site < blocks->sites + PATCH_SITES; site++)
        site->known = false;
}

void cpu_blocks_init(Blocks *blocks, uint32_t ram_bytes)
{
    memset(blocks->buckets, 0, sizeof blocks->buckets);
    blocks->granules = alloc_zeroed(granule_count(ram_bytes) * sizeof(Block *));
    blocks->code_map_bytes = ram_bytes + (1u << 20); /* it is read a word at a time */
    /* Mostly never written, and so never backed by the host's memory. */
    blocks->code_map = alloc_pages(blocks->code_map_bytes);
    blocks->arena = alloc_pages(ARENA_BYTES);
    empty_arena(blocks);
    blocks->uncached = (Block *)(blocks->arena + ARENA_ALIGNMENT);
}

void cpu_blocks_free(Blocks *blocks)
{
    free(blocks->granules);
    free_pages(blocks->code_map, blocks->code_map_bytes);
    free_pages(blocks->arena, ARENA_BYTES);
}

/* The code map is left as it is: a store to a stale byte finds no block, and clears the byte. */
void cpu_blocks_drop_all(Cpu *cpu)
{
    Blocks *blocks = &cpu->blocks;
    cpu_memo_clear(&cpu->timing.memo);
    for (unsigned i = 0; i < BLOCK_BUCKETS; i++) {
        for (const Block *block = blocks->buckets[i]; block; block = block->next_in_bucket)
            blocks->granules[block_physical(block) / GRANULE_BYTES] = NULL;
        blocks->buckets[i] = NULL;
    }
    empty_arena(blocks);
}

static bool needs_own_block(const Insn *insn, unsigned mode)
{
    return insn_is(insn, OP_RUNS_ALONE) ||
           (insn_is(insn, OP_CHECKS_RING) && mode & MODE_DESCRIPTORS) ||
           (insn_is(insn, OP_IS_STRING) && insn->repeat) ||
           (insn->op == OP_ENTER && insn->second_immediate);
}

static void append(const Cpu *cpu, Block *block)
{
    Insn *insn = &block->insns[block->count];
    insn->number = block->count++;
    insn->offset = block->bytes;
    block->bytes += insn->length;
    cpu_thread_insn(insn, block_mode(block), cpu->config.timing);
}

/* The z486 stops fetching once it has decoded a jump, so timing needs to see that far ahead. */
unsigned cpu_blocks_look_ahead(const Cpu *cpu, const Block *block, DecodeEntry ahead[LOOK_AHEAD])
{
    uint32_t start = block_physical(block), end = start + block->bytes;
    uint32_t page_end = MIN(page_of(start) + (uint64_t)PAGE_BYTES, cpu->memory->ram_bytes);
    Insn insn = block->insns[block->count - 1];
    bool stops_fetch = false;
    memset(ahead, 0, LOOK_AHEAD * sizeof *ahead);
    for (unsigned i = 0; i < LOOK_AHEAD && cpu->config.timing == TIMING_EXACT; i++) {

        if (start >= page_end || end >= page_end ||
            !cpu_decode(&insn, cpu->ram + end, page_end - end, block_mode(block)))
            break;
        ahead[i] = cpu_decode_entry(&insn, cpu->timing.rules);
        stops_fetch |= ahead[i].stops_fetch;
        end += insn.length;
    }
    /* What follows a jump is often data. Ignoring it where it cannot matter keeps the block alive.
     */
    if (insn_is(&block->insns[block->count - 1], OP_ALWAYS_JUMPS) && !stops_fetch)
        memset(ahead, 0, LOOK_AHEAD * sizeof *ahead);
    return end - start;
}

static void finish(Cpu *cpu, Block *block, bool stepped)
{
    block->insns[block->count] = (Insn){.run = cpu_end_block, .offset = block->bytes};
    block->watched_bytes = (uint8_t)cpu_blocks_look_ahead(cpu, block, block->ahead);
    if (cpu->config.timing == TIMING_EXACT &&
        !insn_is(&block->insns[block->count - 1], OP_ALWAYS_JUMPS))
        block->watched_bytes = (uint8_t)MIN(block->bytes + (unsigned)FETCH_QUEUE_BYTES,
                                            PAGE_BYTES - block_physical(block) % PAGE_BYTES);
    cpu_timing_prepare(cpu, block, stepped);
}

static Block **dropped_set(Blocks *blocks, const Block *block)
{
    return blocks->dropped[block_physical(block) % DROPPED_SETS];
}

/* A link is only a hint, and a MOV may have changed its handler. */
static bool same_insn(Insn a, Insn b)
{
    a.run = a.op == OP_MOV ? b.run : a.run;
    a.link = insn_is(&a, OP_JUMPS) ? b.link : a.link;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): cpu_decode() clears the padding
    return memcmp(&a, &b, sizeof a) == 0;
}

static bool same_code(const Block *a, const Block *b)
{
    bool same = a->key == b->key && a->count == b->count && a->watched_bytes == b->watched_bytes &&
                memcmp(a->ahead, b->ahead, sizeof a->ahead) == 0;
    for (unsigned i = 0; same && i < a->count; i++)
        same = same_insn(a->insns[i], b->insns[i]);
    return same;
}

/* Code often changes back to what it was. Its old block is then better, since the memo knows it. */
static Block *take_dropped(Blocks *blocks, const Block *like)
{
    Block **set = dropped_set(blocks, like);
    for (unsigned way = 0; way < DROPPED_WAYS; way++) {
        Block *block = set[way];
        if (block && same_code(block, like)) {
            memmove(set + way, set + way + 1, (DROPPED_WAYS - 1 - way) * sizeof(Block *));
            set[DROPPED_WAYS - 1] = NULL;
            return block;
        }
    }
    return NULL;
}

/* Returns NULL if even the first instruction runs out of the page. */
static Block *build(Cpu *cpu, uint32_t physical)
{
    Blocks *blocks = &cpu->blocks;
    if (blocks->arena_used + block_size(BLOCK_MAX_INSNS) > ARENA_BYTES)
        cpu_blocks_drop_all(cpu);
    Block *block = (Block *)(blocks->arena + blocks->arena_used);
    *block = (Block){.key = block_key(physical, cpu->code_mode)};

    unsigned room = MIN(PAGE_BYTES - physical % PAGE_BYTES, BLOCK_MAX_BYTES);
    bool alone = false;
    while (block->count < BLOCK_MAX_INSNS) {
        Insn *insn = &block->insns[block->count];
        if (!cpu_decode(insn, cpu->ram + physical + block->bytes, room - block->bytes,
                        cpu->code_mode))
            break;
        if (needs_own_block(insn, cpu->code_mode)) {
            if (block->count)
                break;
            alone = true;
        }
        append(cpu, block);
        if (alone || insn_is(insn, OP_ALWAYS_JUMPS))
            break;
    }
    if (!block->count)
        return NULL;
    finish(cpu, block, alone);
    cpu_thread_together(block->insns, block->count);

    Block *same = take_dropped(blocks, block);
    if (same)
        block = same;
    else
        blocks->arena_used += block_size(block->count);
    block->linkable_at = physical;
    cpu_blocks_forget_sites(blocks, block);
    block->next_in_granule = blocks->granules[physical / GRANULE_BYTES];
    blocks->granules[physical / GRANULE_BYTES] = block;
    memset(blocks->code_map + physical, 1, block->watched_bytes);
    return block;
}

static uint8_t fetch_byte(Cpu *cpu, uint64_t eip)
{
    if (eip > cpu->segments[CS].limit)
        cpu_raise_fault_code(cpu, VECTOR_PROTECTION, 0);
    Physical physical = cpu_translate_code(cpu, cpu->segments[CS].base + (uint32_t)eip);
    const StaleCode *stale = &cpu->timing.stale_code;
    uint32_t in_stale = cpu->segments[CS].base + (uint32_t)eip - stale->linear;
    if (in_stale < stale->size)
        return stale->bytes[in_stale];
    if (physical.region == REGION_VGA)
        return (uint8_t)read_vga(cpu, physical.address, 1);
    return region_in_ram(physical.region) ? cpu->ram[physical.address] : 0xFF;
}

/* A byte at a time, so that only bytes that belong to the instruction can fault. */
static Block *decode_uncached(Cpu *cpu, uint32_t physical)
{
    Block *block = cpu->blocks.uncached;
    *block = (Block){.key = block_key(physical, cpu->code_mode)};
    uint8_t bytes[MAX_INSN_BYTES];
    unsigned count = 0;
    do {
        bytes[count] = fetch_byte(cpu, (uint64_t)cpu->eip + count);
    } while (!cpu_decode(block->insns, bytes, ++count, cpu->code_mode));
    append(cpu, block);
    finish(cpu, block, true);
    return block;
}

static Block *take_from_bucket(Blocks *blocks, uint64_t key)
{
    Block **link = &blocks->buckets[block_bucket((uint32_t)key)];
    while (*link && (*link)->key != key)
        link = &(*link)->next_in_bucket;
    Block *block = *link;
    if (block)
        *link = block->next_in_bucket;
    return block;
}

Block *cpu_blocks_find(Cpu *cpu)
{
    const Segment *cs = &cpu->segments[CS];
    if (cpu->eip > cs->limit)
        cpu_raise_fault_code(cpu, VECTOR_PROTECTION, 0);
    Physical physical = cpu_translate_code(cpu, cs->base + cpu->eip);
    if (cpu->config.plain || cpu->timing.stale_code.size ||
        (physical.region != REGION_RAM && physical.region != REGION_ROM))
        return decode_uncached(cpu, physical.address);

    Block *block = take_from_bucket(&cpu->blocks, block_key(physical.address, cpu->code_mode));
    if (!block)
        block = build(cpu, physical.address);
    if (block) {
        /* The run loop looks only at the front of a bucket. */
        Block **bucket = &cpu->blocks.buckets[block_bucket(physical.address)];
        block->next_in_bucket = *bucket;
        *bucket = block;
    }
    return block && block->bytes - 1u <= cs->limit - cpu->eip
               ? block
               : decode_uncached(cpu, physical.address);
}

void cpu_blocks_drop(Blocks *blocks, Block *block)
{
    take_from_bucket(blocks, block->key);
    block->linkable_at = NOT_LINKABLE;
    Block **set = dropped_set(blocks, block);
    memmove(set + 1, set, (DROPPED_WAYS - 1) * sizeof(Block *));
    set[0] = block;
}
