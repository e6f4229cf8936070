/*
 * The cache of decoded code. A block is a run of instructions within one page, found by its
 * physical address and mode. It goes on past conditional branches and ends at any other transfer.
 * A direct way out of a block is linked to the block that it leads to, if that is in the same page.
 *
 * This is a host cache: what it holds, and where its blocks begin and end, never changes a result.
 */
#pragma once

#include "cpu/decode.h"
#include "cpu/stale_code.h"
#include "cpu/timing/decode_entry.h"

enum { BLOCK_MAX_INSNS = 32, BLOCK_MAX_BYTES = 96, BLOCK_BUCKETS = 1 << 16 };

/* A block and the instructions after it are no longer than a granule, so they span at most two. */
enum { GRANULE_BYTES = BLOCK_MAX_BYTES + FETCH_QUEUE_BYTES };

#define NOT_LINKABLE UINT64_MAX

typedef struct Block {
    uint64_t key;
    uint64_t linkable_at;  /* its physical address, or NOT_LINKABLE once it has been dropped */
    uint32_t worst_cycles; /* it cannot take longer; UINT32_MAX if it must be stepped */
    uint8_t bytes, count;
    uint8_t watched_bytes;         /* its own, and those of `ahead` and of the fetch queue */
    DecodeEntry ahead[LOOK_AHEAD]; /* what follows it, for exact timing; length 0 ends them */
    struct Block *next_in_bucket, *next_in_granule;
    Insn insns[]; /* and one more, whose handler ends the block */
} Block;

enum { PATCH_SITES = 512, PATCH_MAX_COPIES = 60 };

/* A dword of code that the guest has rewritten, and that is a constant in each block that holds it.
 */
typedef struct PatchSite {
    uint32_t address, count;
    bool known;
    uint32_t copies[PATCH_MAX_COPIES]; /* where the decoded constant is, as offsets in the arena */
} PatchSite;

enum { DROPPED_SETS = 1021, DROPPED_WAYS = 8 };

typedef struct Blocks {
    Block *buckets[BLOCK_BUCKETS];
    Block **granules;  /* the blocks that begin in each GRANULE_BYTES of RAM */
    uint8_t *code_map; /* one for each byte of RAM: not 0 if a block may hold that byte */
    size_t code_map_bytes;
    uint8_t *arena;
    size_t arena_used;
    Block *dropped[DROPPED_SETS][DROPPED_WAYS]; /* the latest first, or NULL */
    PatchSite sites[PATCH_SITES];
    Block *uncached; /* holds one instruction that cannot be cached */
} Blocks;

void cpu_blocks_init(Blocks *blocks, uint32_t ram_bytes);
void cpu_blocks_free(Blocks *blocks);

/* The block at CS:EIP, decoded if need be. Raises the faults of fetching its first instruction. */
Block *cpu_blocks_find(Cpu *cpu);

/* Only between blocks. */
void cpu_blocks_drop_all(Cpu *cpu);

/* Stops a block from being found, unless its code returns. Only cpu_blocks_drop_all() frees it. */
void cpu_blocks_drop(Blocks *blocks, Block *block);

/* What the decoder sees after a block. Returns the bytes of the block and of those together. */
unsigned cpu_blocks_look_ahead(const Cpu *cpu, const Block *block, DecodeEntry ahead[LOOK_AHEAD]);

/* Bytes that are set in the code map have just been written. See patches.c. */
void cpu_blocks_code_written(Cpu *cpu, uint32_t address, uint32_t size);

/* For a new block, which may hold one more copy of a site. */
void cpu_blocks_forget_sites(Blocks *blocks, const Block *block);

static inline uint64_t block_key(uint32_t physical, unsigned mode)
{
    return (uint64_t)mode << 32 | physical;
}

static inline unsigned block_bucket(uint32_t physical)
{
    return (physical ^ physical >> 16) % BLOCK_BUCKETS;
}

static inline uint32_t block_physical(const Block *block)
{
    return (uint32_t)block->key;
}

static inline unsigned block_mode(const Block *block)
{
    return (unsigned)(block->key >> 32);
}
