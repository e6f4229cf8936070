/*
 * What the caches and the TLB hold: everything in the timing model that depends on addresses.
 *
 * The pipeline sees none of it. It asks questions, and its course follows from its state and the
 * answers alone, which is what lets memo.c remember that course.
 */
#pragma once

#include "cpu/report.h"
#include "cpu/timing/tags.h"
#include "mem/l2.h"

enum { LINE_BITS = 4, LINE_BYTES = 1 << LINE_BITS };

/* The first four are answered with an outcome, and so are ASK_AGAIN to ASK_WRITE_BACK. */
typedef enum {
    ASK_LOAD,  /* the instruction's next load; see access_argument() */
    ASK_STORE, /* and its next store */
    ASK_FETCH, /* the line at a linear address, with ARGUMENT_PAGED */
    ASK_WALK,  /* one access of a page walk, by WalkStep, with the page if it is for a fetch */
    ASK_AGAIN, /* the last access, after its walk */
    ASK_SECOND_HALF,
    ASK_WRITE_BACK, /* a store to the address of the last access */
    ASK_FACTS,      /* of the instruction with this number */
    ASK_STORED_LINE,
    ASK_DDR_READ, /* the latency of a request at this offset, times 8, plus its beats */
    ASK_DDR_WRITE,
} Question;

enum {
    ARGUMENT_INSN = 0xFF,
    ARGUMENT_PAGED = 1 << 3,
    ARGUMENT_ACCESS_PAGED = 1 << 8,
    ARGUMENT_STORE = 1 << 9
};
enum { ARGUMENT_WALK_STEP = 3, ARGUMENT_FOR_FETCH = 1 << 2, ARGUMENT_WALK_INSN_SHIFT = 3 };

typedef enum {
    WALK_READ_DIRECTORY,
    WALK_READ_TABLE,
    WALK_MARK_DIRECTORY,
    WALK_MARK_TABLE
} WalkStep;

/* What serves an access that goes out on the CPU bus. The first three are L2Outcome's. */
typedef enum {
    JOB_L2_HIT,
    JOB_L2_MISS,
    JOB_L2_MISS_DIRTY,
    JOB_ROM, /* from DDR, past the L2 */
    /* From here on they go past the L1 and the store queue too. */
    JOB_UNCACHED,
    JOB_VGA_PACKED,
    JOB_VGA_PLANES,
    JOB_WINDOW,
    JOB_PORT,
    JOB_COUNT,
} Job;

/* An outcome. A plain hit is 0. */
enum {
    OUTCOME_TLB_MISS = 1 << 0,
    OUTCOME_CROSSES = 1 << 1,
    OUTCOME_L1_MISS = 1 << 2,
    OUTCOME_SAME_DWORD = 1 << 3, /* as the store before */
    OUTCOME_CODE_PAGE = 1 << 4,
    OUTCOME_HIT_CODE = 1 << 5,
    OUTCOME_ABSENT = 1 << 6,  /* the walk ends here */
    OUTCOME_DROPPED = 1 << 7, /* a store that goes nowhere */
    OUTCOME_JOB_SHIFT = 8,
    OUTCOME_DETAIL_SHIFT = 12, /* the beat that brings a miss's dword, or a device's clocks */
};

typedef struct Caches {
    uint64_t stamp; /* counts questions */
    Tags code, data, tlb;
    uint32_t tlb_frames[MAX_SLOTS];
    L2 l2;
    bool has_l2;
    uint8_t fill_beats;
    Access current; /* the last that was asked for */
    uint32_t last_stored_dword;
} Caches;

void caches_init(Caches *caches, const CpuParams *params, const Profile *profile);
void caches_free(Caches *caches);
void caches_serialize(Caches *caches, State *state);
void caches_dma_wrote(Caches *caches, uint32_t address, uint32_t size);

uint32_t caches_answer(Cpu *cpu, Question question, uint32_t argument);

static inline uint32_t access_argument(unsigned insn, uint32_t code_address, bool paged)
{
    return (code_address & -(uint32_t)PAGE_BYTES) | (paged ? ARGUMENT_ACCESS_PAGED : 0) | insn;
}

static inline uint32_t outcome_of_job(Job job, unsigned detail)
{
    return (uint32_t)job << OUTCOME_JOB_SHIFT | detail << OUTCOME_DETAIL_SHIFT;
}

static inline Job outcome_job(uint32_t outcome)
{
    return bits(outcome, OUTCOME_DETAIL_SHIFT - 1, OUTCOME_JOB_SHIFT);
}

static inline unsigned outcome_detail(uint32_t outcome)
{
    return outcome >> OUTCOME_DETAIL_SHIFT;
}

static inline bool caches_is_rom(uint32_t physical)
{
    return physical - MEMORY_ROM_START < MEMORY_ROM_BYTES || physical >= 0u - MEMORY_ROM_BYTES;
}

/* For bytes within one dword. */
static inline uint32_t outcome_of_vga_store(bool packed, unsigned size)
{
    return packed ? outcome_of_job(JOB_VGA_PACKED, 0) : outcome_of_job(JOB_VGA_PLANES, 2 * size);
}

/* The L2 is asked now, though the store reaches it later and a load may pass it. */
static ALWAYS_INLINE uint32_t caches_write_through(Caches *caches, uint32_t physical)
{
    uint32_t outcome = caches->last_stored_dword == physical / 4 ? OUTCOME_SAME_DWORD : 0;
    caches->last_stored_dword = physical / 4;
    return caches->has_l2 ? outcome | outcome_of_job((Job)l2_access(&caches->l2, physical, true), 0)
                          : outcome;
}
