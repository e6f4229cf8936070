/*
 * Which card this is: zSST as the board has it, or one with less memory, or with some of its
 * departures from 3dfx's SST-1 specification fixed. docs/rules.md describes each fix.
 */
#pragma once

#include "base/param.h"

typedef enum { SST_RULES_ZSST, SST_RULES_SST1 } SstRules;

/* Saved states hold these numbers. */
typedef enum {
    SST_FIX_COVERAGE,
    SST_FIX_SUBPIXEL,
    SST_FIX_SEPARATE_W,
    SST_FIX_W_BIAS,
    SST_FIX_ALPHA_MASK,
    SST_FIX_DITHER_SUBTRACT,
    SST_FIX_LEFTOVERS,
    SST_FIX_Y_ORIGIN,
    SST_FIX_CLIP_ORIGIN,
    SST_FIX_DITHER_ORIGIN,
    SST_FIX_TRIPLE_BUFFER,
    SST_FIX_FILL_DITHER,
    SST_FIX_FILL_EMPTY,
    SST_FIX_LFB_BUFFERS,
    SST_FIX_LFB_ORIGIN,
    SST_FIX_LFB_DITHER,
    SST_FIX_LFB_LANES,
    SST_FIX_LFB_COUNT,
    SST_FIX_LOD_GRADIENT,
    SST_FIX_LOD_PERSPECTIVE,
    SST_FIX_LOD_FLAT,
    SST_FIX_SMALL_MIPS,
    SST_FIX_MULTIBASE,
    SST_FIX_DIRECT_WRITE,
    SST_FIX_TEXTURE_RACE,
    SST_FIX_LFB_RACE,
    SST_FIX_SWAP_RACE,
    SST_FIX_INIT_RACE,
    SST_FIX_MEMORY_FIFO,
    SST_FIX_SWAP_INTERVAL,
    SST_FIX_SWAPS_PENDING,
    SST_FIX_RETRACE_BIT,
    SST_FIX_VIDEO_TIMING,
    SST_FIX_DIRECT_READ,
    SST_FIX_TMU_CONFIG,
    SST_FIX_FILL_ALPHA,
    SST_FIX_SLOW_POLLING,
    SST_FIXES
} SstFix;

enum { SST_FIX_OFF, SST_FIX_ON, SST_FIX_AS_RULES };

/* Unlike SstParams, these change pixels, or what the guest reads. */
typedef struct SstCard {
    uint32_t fbi_mib, tmu_mib;
    uint32_t clip_walk, skip_empty; /* what-if walkers, which change only clocks */
    uint32_t fixes[SST_FIXES];
} SstCard;

/* "sst.fbi_mib", "sst.tmu_mib", the walker's two, and "sst1.*". */
extern const Param sst_card_params[];

/* An SstCard in the form that the units decode, like strap pins. All zero is the board. */
typedef struct SstStraps {
    uint64_t fixes; /* a bit for each */
    uint32_t fbi_missing_bytes, tmu_missing_bytes;
    bool clip_walk, skip_empty;
} SstStraps;

SstStraps sst_straps_of(const SstCard *card, SstRules rules);
void sst_straps_serialize(SstStraps *straps, State *state);
