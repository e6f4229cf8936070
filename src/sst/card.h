/*
 * Which card this is: zSST as the board has it, or one with less memory, or with some of its
 * departures from 3dfx's SST-1 specification mended. docs/rules.md describes each mend.
 */
#pragma once

#include "base/param.h"

typedef enum { SST_RULES_ZSST, SST_RULES_SST1 } SstRules;

typedef enum {
    MEND_COVERAGE,
    MEND_SUBPIXEL,
    MEND_SEPARATE_W,
    MEND_W_BIAS,
    MEND_ALPHA_MASK,
    MEND_DITHER_SUBTRACT,
    MEND_LEFTOVERS,
    MEND_Y_ORIGIN,
    MEND_CLIP_ORIGIN,
    MEND_DITHER_ORIGIN,
    MEND_TRIPLE_BUFFER,
    MEND_FILL_DITHER,
    MEND_FILL_EMPTY,
    MEND_LFB_BUFFERS,
    MEND_LFB_ORIGIN,
    MEND_LFB_DITHER,
    MEND_LFB_LANES,
    MEND_LFB_COUNT,
    MEND_LOD_GRADIENT,
    MEND_LOD_PERSPECTIVE,
    MEND_LOD_FLAT,
    MEND_SMALL_MIPS,
    MEND_MULTIBASE,
    MEND_DIRECT_WRITE,
    MEND_TEXTURE_RACE,
    MEND_LFB_RACE,
    MEND_SWAP_RACE,
    MEND_INIT_RACE,
    MENDS
} Mend;

enum { MEND_OFF, MEND_ON, MEND_AS_RULES };

/* Unlike SstParams, these change pixels. */
typedef struct SstCard {
    uint32_t fbi_mib, tmu_mib;
    uint32_t mends[MENDS];
} SstCard;

/* "sst.fbi_mib", "sst.tmu_mib" and "sst1.*". */
extern const Param sst_card_params[];

/* The same, as the units see it. All zero is the board. */
typedef struct Straps {
    uint32_t mends; /* a bit for each */
    uint32_t fbi_missing_bytes, tmu_missing_bytes;
} Straps;

Straps card_straps(const SstCard *card, SstRules rules);
void straps_serialize(Straps *straps, State *state);
