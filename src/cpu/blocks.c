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

static size_t stretch_count(uint32_t ram_bytes)
{
    return ram_bytes / STRETCH_BYTES;
}

/* The arena begins with a block that nothing matches, for links that lead nowhere yet. The loose
 * block comes next. */
static void empty_arena(Blocks *blocks)
{
    ((Block *)blocks->arena)->linkable_at = NOT_LINKABLE;
    blocks->arena_used = ARENA_ALIGNMENT + block_size(1);
    blocks->built++;
}

void blocks_init(Blocks *blocks, uint32_t ram_bytes)
{
    memset(blocks->buckets, 0, sizeof blocks->buckets);
    blocks->stretches = alloc_zeroed(stretch_count(ram_bytes) * sizeof(Block *));
    /* Mostly never written, and so never backed by the host's memory. */
    blocks->marks = alloc_zeroed((size_t)ram_bytes + sizeof(uint64_t));
    blocks->arena = alloc_pages(ARENA_BYTES);
    empty_arena(blocks);
    blocks->loose = (Block *)(blocks->arena + ARENA_ALIGNMENT);
}

void blocks_free(Blocks *blocks)
{
    free(blocks->stretches);
    free(blocks->marks);
    free_pages(blocks->arena, ARENA_BYTES);
}

/* Marks are left: a stale one costs a look at an empty stretch, and is then cleared. */
void blocks_drop_all(Cpu *cpu)
{
    Blocks *blocks = &cpu->blocks;
    memo_clear(&cpu->timing.memo);
    for (unsigned i = 0; i < BLOCK_BUCKETS; i++) {
        for (const Block *block = blocks->buckets[i]; block; block = block->next_in_bucket)
            blocks->stretches[block_physical(block) / STRETCH_BYTES] = NULL;
        blocks->buckets[i] = NULL;
    }
    empty_arena(blocks);
}

/* These need the exact clock, have no useful bound on their time, or change the paging. */
static bool stands_alone(const Insn *insn, unsigned mode)
{
    switch (insn->op) {
    case OP_JMP_FAR:
    case OP_CALL_FAR:
    case OP_RETF: return mode & MODE_DESCRIPTORS;
    case OP_ENTER: return insn->second_immediate != 0;
    case OP_INT:
    case OP_INT3:
    case OP_INTO:
    case OP_ICEBP:
    case OP_IRET:
    case OP_IN:
    case OP_OUT:
    case OP_INS:
    case OP_OUTS:
    case OP_HLT:
    case OP_MOV_TO_CR:
    case OP_INVLPG:
    case OP_INVALID:
    case OP_TOO_LONG: return true;
    default: return insn_is_string(insn) && insn->repeat;
    }
}

static bool never_falls_through(const Insn *insn)
{
    return insn->op == OP_JMP || insn->op == OP_CALL || insn->op == OP_RET ||
           (insn->op >= OP_JMP_INDIRECT && insn->op <= OP_IRET && insn->op != OP_INTO);
}

static void append(Cpu *cpu, Block *block)
{
    Insn *insn = &block->insns[block->count];
    insn->number = block->count++;
    insn->offset = block->bytes;
    block->bytes += insn->length;
    thread_insn(insn, block_mode(block), cpu->config.plain);
}

/* The z486 stops fetching once it has decoded a jump, so timing needs to see that far ahead. */
unsigned blocks_look_ahead(const Cpu *cpu, const Block *block, Shape ahead[LOOK_AHEAD])
{
    uint32_t start = block_physical(block), end = start + block->bytes;
    uint32_t page_end = MIN(page_of(start) + (uint64_t)PAGE_BYTES, cpu->memory->ram_bytes);
    Insn insn = block->insns[block->count - 1];
    memset(ahead, 0, LOOK_AHEAD * sizeof *ahead);
    for (unsigned i = 0; i < LOOK_AHEAD && cpu->config.timing == TIMING_EXACT; i++) {
        if (never_falls_through(&insn) || start >= page_end || end >= page_end ||
            !decode(&insn, cpu->ram + end, page_end - end, block_mode(block)))
            break;
        ahead[i] = shape_of(&insn, cpu->timing.profile);
        end += insn.length;
    }
    return end - start;
}

static void finish(Cpu *cpu, Block *block, bool stepped)
{
    block->insns[block->count] = (Insn){.run = end_block, .offset = block->bytes};
    block->watched_bytes = (uint8_t)blocks_look_ahead(cpu, block, block->ahead);
    timing_prepare(cpu, block);
    if (stepped)
        block->worst_cycles = UINT32_MAX;
}

/* Returns NULL if even the first instruction runs out of the page. */
static Block *build(Cpu *cpu, uint32_t physical)
{
    Blocks *blocks = &cpu->blocks;
    if (blocks->arena_used + block_size(BLOCK_MAX_INSNS) > ARENA_BYTES)
        blocks_drop_all(cpu);
    Block *block = (Block *)(blocks->arena + blocks->arena_used);
    *block = (Block){.key = block_key(physical, cpu->code_mode), .linkable_at = physical};

    unsigned room = MIN(PAGE_BYTES - physical % PAGE_BYTES, BLOCK_MAX_BYTES);
    bool alone = false;
    while (block->count < BLOCK_MAX_INSNS) {
        Insn *insn = &block->insns[block->count];
        if (!decode(insn, cpu->ram + physical + block->bytes, room - block->bytes, cpu->code_mode))
            break;
        if (stands_alone(insn, cpu->code_mode)) {
            if (block->count)
                break;
            alone = true;
        }
        append(cpu, block);
        if (alone || never_falls_through(insn))
            break;
    }
    if (!block->count)
        return NULL;
    finish(cpu, block, alone);
    if (!cpu->config.plain)
        thread_together(block->insns, block->count);
    blocks->built++;

    blocks->arena_used += block_size(block->count);
    block->next_in_stretch = blocks->stretches[physical / STRETCH_BYTES];
    blocks->stretches[physical / STRETCH_BYTES] = block;
    memset(blocks->marks + physical, 1, block->watched_bytes);
    return block;
}

static uint8_t fetch_byte(Cpu *cpu, uint64_t eip)
{
    if (eip > cpu->segments[CS].limit)
        raise_fault_code(cpu, VECTOR_PROTECTION, 0);
    Physical physical = translate_code(cpu, cpu->segments[CS].base + (uint32_t)eip);
    if (physical.region == REGION_VGA)
        return (uint8_t)read_vga(cpu, physical.address, 1);
    return region_in_ram(physical.region) ? cpu->ram[physical.address] : 0xFF;
}

/* A byte at a time, so that only bytes that belong to the instruction can fault. */
static Block *decode_loose(Cpu *cpu, uint32_t physical)
{
    Block *block = cpu->blocks.loose;
    *block = (Block){.key = block_key(physical, cpu->code_mode)};
    uint8_t bytes[MAX_INSN_BYTES];
    unsigned count = 0;
    do {
        bytes[count] = fetch_byte(cpu, (uint64_t)cpu->eip + count);
    } while (!decode(block->insns, bytes, ++count, cpu->code_mode));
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

Block *blocks_find(Cpu *cpu)
{
    const Segment *cs = &cpu->segments[CS];
    if (cpu->eip > cs->limit)
        raise_fault_code(cpu, VECTOR_PROTECTION, 0);
    Physical physical = translate_code(cpu, cs->base + cpu->eip);
    if (physical.region != REGION_RAM && physical.region != REGION_ROM)
        return decode_loose(cpu, physical.address);

    Block *block = take_from_bucket(&cpu->blocks, block_key(physical.address, cpu->code_mode));
    if (!block)
        block = build(cpu, physical.address);
    if (block) {
        /* The run loop looks only at the front of a bucket. */
        Block **bucket = &cpu->blocks.buckets[block_bucket(physical.address)];
        block->next_in_bucket = *bucket;
        *bucket = block;
    }
    return block && block->bytes - 1u <= cs->limit - cpu->eip ? block
                                                              : decode_loose(cpu, physical.address);
}

void blocks_drop(Blocks *blocks, Block *block)
{
    take_from_bucket(blocks, block->key);
    block->linkable_at = NOT_LINKABLE;
}
