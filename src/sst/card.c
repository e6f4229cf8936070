#include "sst/card.h"

enum { BOARD_FBI_MIB = 8, BOARD_TMU_MIB = 4, MIB = 1 << 20 };

#define CHOICES " (0 no, 1 yes, 2 as --rules)"
#define FIX(name, fix, help)                                                                       \
    {                                                                                              \
        "sst1." name, offsetof(SstCard, fixes[SST_FIX_##fix]), SST_FIX_AS_RULES, SST_FIX_OFF,      \
            SST_FIX_AS_RULES, false, help CHOICES                                                  \
    }

const Param sst_card_params[] = {
    {"sst.fbi_mib", offsetof(SstCard, fbi_mib), BOARD_FBI_MIB, 1, BOARD_FBI_MIB, true,
     "Frame buffer memory that can be read back; Glide looks for 4 at most"},
    {"sst.tmu_mib", offsetof(SstCard, tmu_mib), BOARD_TMU_MIB, 1, BOARD_TMU_MIB, true,
     "Texture memory"},
    {"sst.clip_walk", offsetof(SstCard, clip_walk), 0, 0, 1, false,
     "The walker clips a triangle's bounding box first (0 no, 1 yes)"},
    {"sst.skip_empty", offsetof(SstCard, skip_empty), 0, 0, 1, false,
     "The walker visits only a row's covered pixels (0 no, 1 yes)"},
    FIX("coverage", COVERAGE, "A shared edge is drawn once"),
    FIX("subpixel", SUBPIXEL, "Sub-pixel correction only on request"),
    FIX("separate_w", SEPARATE_W, "Each chip has its own W"),
    FIX("w_bias", W_BIAS, "Depth bias applies to W too"),
    FIX("alpha_mask", ALPHA_MASK, "The alpha mask tests the combiner's input"),
    FIX("dither_subtract", DITHER_SUBTRACT, "Dither subtraction works without dithering"),
    FIX("leftovers", LEFTOVERS, "No pixel uses an earlier one's values"),
    FIX("y_origin", Y_ORIGIN, "The Y origin comes from fbiInit3"),
    FIX("clip_origin", CLIP_ORIGIN, "Clipping counts rows from the top"),
    FIX("dither_origin", DITHER_ORIGIN, "Dithering counts rows from the top"),
    FIX("triple_buffer", TRIPLE_BUFFER, "There can be three colour buffers"),
    /* Only on request: it would set every cleared pixel apart from 86Box's reference pictures. */
    {"sst1.fill_dither", offsetof(SstCard, fixes[SST_FIX_FILL_DITHER]), SST_FIX_OFF, SST_FIX_OFF,
     SST_FIX_AS_RULES, false, "Fastfills are dithered" CHOICES},
    FIX("fill_empty", FILL_EMPTY, "An empty fastfill writes nothing"),
    FIX("lfb_buffers", LFB_BUFFERS, "The LFB's front and back follow swaps"),
    FIX("lfb_origin", LFB_ORIGIN, "The LFB takes its Y origin from the right bit"),
    FIX("lfb_dither", LFB_DITHER, "Raw LFB writes are dithered"),
    FIX("lfb_lanes", LFB_LANES, "LFB reads obey the colour order"),
    FIX("lfb_count", LFB_COUNT, "Raw LFB writes count as pixels out"),
    FIX("lod_gradient", LOD_GRADIENT, "Twice the texel step is one mip level"),
    FIX("lod_perspective", LOD_PERSPECTIVE, "Perspective adds log2(W) to the LOD"),
    FIX("lod_flat", LOD_FLAT, "No texel step means the largest mip"),
    FIX("small_mips", SMALL_MIPS, "A mip takes the room of at least 2 x 2"),
    FIX("multibase", MULTIBASE, "tLOD bit 24 alone selects multibase"),
    FIX("direct_write", DIRECT_WRITE, "tLOD bit 27 makes texture writes raw"),
    FIX("texture_race", TEXTURE_RACE, "Texture writes wait for earlier commands"),
    FIX("lfb_race", LFB_RACE, "LFB writes wait for earlier commands"),
    FIX("swap_race", SWAP_RACE, "Drawing waits for a pending swap"),
    FIX("init_race", INIT_RACE, "An init write cancels no queued write"),
    FIX("memory_fifo", MEMORY_FIFO, "fbiInit0 can enable the memory FIFO"),
    FIX("swap_interval", SWAP_INTERVAL, "The swap interval counts from the last swap"),
    FIX("swaps_pending", SWAPS_PENDING, "The status counts swaps in the FIFO too"),
    FIX("retrace_bit", RETRACE_BIT, "Status bit 6 is clear in the retrace"),
    FIX("video_timing", VIDEO_TIMING, "The retrace follows hSync, vSync and the DAC"),
    FIX("direct_read", DIRECT_READ, "vRetrace and the init registers are read at once"),
    FIX("tmu_config", TMU_CONFIG, "The TMU can send its configuration word"),
    FIX("fill_alpha", FILL_ALPHA, "A fastfill gives alpha planes zaColor's alpha"),
    FIX("slow_polling", SLOW_POLLING, "Polls of a busy card slow down, to spare the host"),
    {0},
};

SstStraps sst_straps_of(const SstCard *card, SstRules rules)
{
    SstStraps straps = {.fbi_missing_bytes = (BOARD_FBI_MIB - card->fbi_mib) * MIB,
                        .tmu_missing_bytes = (BOARD_TMU_MIB - card->tmu_mib) * MIB,
                        .clip_walk = card->clip_walk,
                        .skip_empty = card->skip_empty};
    for (SstFix fix = 0; fix < SST_FIXES; fix++)
        if (card->fixes[fix] == SST_FIX_AS_RULES ? rules == SST_RULES_SST1 : card->fixes[fix])
            straps.fixes |= UINT64_C(1) << fix;
    return straps;
}

void sst_straps_serialize(SstStraps *straps, State *state)
{
    uint32_t low = (uint32_t)straps->fixes, high = state_loading(state) ? 0 : straps->fixes >> 32;
    STATE_VALUE(state, "mends", low);
    if (state_includes(state, high))
        STATE_VALUE(state, "fixes_high", high);
    straps->fixes = (uint64_t)high << 32 | low;
    STATE_FIELD(state, straps, fbi_missing_bytes);
    STATE_FIELD(state, straps, tmu_missing_bytes);
    if (state_loading(state))
        straps->clip_walk = straps->skip_empty = false;
    if (state_includes(state, straps->clip_walk || straps->skip_empty)) {
        STATE_FIELD(state, straps, clip_walk);
        STATE_FIELD(state, straps, skip_empty);
    }
    state_require(state, straps->tmu_missing_bytes < BOARD_TMU_MIB * MIB, "tmu_missing_bytes");
}
