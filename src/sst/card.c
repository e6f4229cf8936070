#include "sst/card.h"

enum { BOARD_FBI_MIB = 8, BOARD_TMU_MIB = 4, MIB = 1 << 20 };

#define CHOICES " (0 no, 1 yes, 2 as --rules)"
#define MEND(name, mend, help)                                                                     \
    {                                                                                              \
        "sst1." name, offsetof(SstCard, mends[MEND_##mend]), MEND_AS_RULES, MEND_OFF,              \
            MEND_AS_RULES, false, help CHOICES                                                     \
    }

const Param sst_card_params[] = {
    {"sst.fbi_mib", offsetof(SstCard, fbi_mib), BOARD_FBI_MIB, 1, BOARD_FBI_MIB, true,
     "Frame buffer memory that can be read back; Glide looks for 4 at most"},
    {"sst.tmu_mib", offsetof(SstCard, tmu_mib), BOARD_TMU_MIB, 1, BOARD_TMU_MIB, true,
     "Texture memory"},
    MEND("coverage", COVERAGE, "A shared edge is drawn once"),
    MEND("subpixel", SUBPIXEL, "Sub-pixel correction only on request"),
    MEND("separate_w", SEPARATE_W, "Each chip has its own W"),
    MEND("w_bias", W_BIAS, "Depth bias applies to W too"),
    MEND("alpha_mask", ALPHA_MASK, "The alpha mask tests the combiner's input"),
    MEND("dither_subtract", DITHER_SUBTRACT, "Dither subtraction works without dithering"),
    MEND("leftovers", LEFTOVERS, "No pixel uses an earlier one's values"),
    MEND("y_origin", Y_ORIGIN, "The Y origin comes from fbiInit3"),
    MEND("clip_origin", CLIP_ORIGIN, "Clipping counts rows from the top"),
    MEND("dither_origin", DITHER_ORIGIN, "Dithering counts rows from the top"),
    MEND("triple_buffer", TRIPLE_BUFFER, "There can be three colour buffers"),
    /* Only on request: it would set every cleared pixel apart from 86Box's reference pictures. */
    {"sst1.fill_dither", offsetof(SstCard, mends[MEND_FILL_DITHER]), MEND_OFF, MEND_OFF,
     MEND_AS_RULES, false, "Fastfills are dithered" CHOICES},
    MEND("fill_empty", FILL_EMPTY, "An empty fastfill writes nothing"),
    MEND("lfb_buffers", LFB_BUFFERS, "The LFB's front and back follow swaps"),
    MEND("lfb_origin", LFB_ORIGIN, "The LFB takes its Y origin from the right bit"),
    MEND("lfb_dither", LFB_DITHER, "Raw LFB writes are dithered"),
    MEND("lfb_lanes", LFB_LANES, "LFB reads obey the colour order"),
    MEND("lfb_count", LFB_COUNT, "Raw LFB writes count as pixels out"),
    MEND("lod_gradient", LOD_GRADIENT, "Twice the texel step is one mip level"),
    MEND("lod_perspective", LOD_PERSPECTIVE, "Perspective adds log2(W) to the LOD"),
    MEND("lod_flat", LOD_FLAT, "No texel step means the largest mip"),
    MEND("small_mips", SMALL_MIPS, "A mip takes the room of at least 2 x 2"),
    MEND("multibase", MULTIBASE, "tLOD bit 24 alone selects multibase"),
    MEND("direct_write", DIRECT_WRITE, "tLOD bit 27 makes texture writes raw"),
    MEND("texture_race", TEXTURE_RACE, "Texture writes wait for earlier commands"),
    MEND("lfb_race", LFB_RACE, "LFB writes wait for earlier commands"),
    MEND("swap_race", SWAP_RACE, "Drawing waits for a pending swap"),
    MEND("init_race", INIT_RACE, "An init write cancels no queued write"),
    {0},
};

Straps card_straps(const SstCard *card, SstRules rules)
{
    Straps straps = {.fbi_missing_bytes = (BOARD_FBI_MIB - card->fbi_mib) * MIB,
                     .tmu_missing_bytes = (BOARD_TMU_MIB - card->tmu_mib) * MIB};
    for (Mend mend = 0; mend < MENDS; mend++)
        if (card->mends[mend] == MEND_AS_RULES ? rules == SST_RULES_SST1 : card->mends[mend])
            straps.mends |= 1u << mend;
    return straps;
}

void straps_serialize(Straps *straps, State *state)
{
    STATE_FIELD(state, straps, mends);
    STATE_FIELD(state, straps, fbi_missing_bytes);
    STATE_FIELD(state, straps, tmu_missing_bytes);
    state_require(state, straps->tmu_missing_bytes < BOARD_TMU_MIB * MIB, "tmu_missing_bytes");
}
