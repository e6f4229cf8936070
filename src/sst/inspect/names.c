#include "sst/inspect/names.h"

#include <inttypes.h>

#define PARAMETERS(before, after)                                                                  \
    before "R" after, before "G" after, before "B" after, before "Z" after, before "A" after,      \
        before "S" after, before "T" after, before "W" after
#define SETUP(f)                                                                                   \
    f "vertexAx", f "vertexAy", f "vertexBx", f "vertexBy", f "vertexCx", f "vertexCy",            \
        PARAMETERS(f "start", ""), PARAMETERS(f "d", "dX"), PARAMETERS(f "d", "dY"),               \
        f "triangleCMD"

// clang-format off
static const char *const register_names[REG_COUNT] = {
    [REG_STATUS] = "status",
    [REG_VERTEX_AX] = SETUP(""),
    [REG_FVERTEX_AX] = SETUP("f"),
    [REG_FBZ_COLOR_PATH] = "fbzColorPath", "fogMode", "alphaMode", "fbzMode", "lfbMode",
        "clipLeftRight", "clipLowYHighY", "nopCMD", "fastfillCMD", "swapbufferCMD", "fogColor",
        "zaColor", "chromaKey",
    [REG_STIPPLE] = "stipple", "color0", "color1", "fbiPixelsIn", "fbiChromaFail", "fbiZfuncFail",
        "fbiAfuncFail", "fbiPixelsOut", "fogTable",
    [REG_FBI_INIT4] = "fbiInit4", "vRetrace", "backPorch", "videoDimensions", "fbiInit0",
        "fbiInit1", "fbiInit2", "fbiInit3", "hSync", "vSync", "clutData", "dacData", "maxRgbDelta",
    [REG_TEXTURE_MODE] = "textureMode", "tLOD", "tDetail", "texBaseAddr", "texBaseAddr_1",
        "texBaseAddr_2", "texBaseAddr_3_8", "trexInit0", "trexInit1", "nccTable0",
    [REG_NCC_TABLE + NCC_WORDS] = "nccTable1",
};
// clang-format on

const char *sst_register_name(uint32_t address)
{
    return address % 4 == 0 && address / 4 < REG_COUNT ? register_names[address / 4] : NULL;
}

SstProgress sst_progress(const Sst *sst)
{
    const Frontend *frontend = &sst->frontend;
    return (SstProgress){
        .clock = sst->now,
        .commands = frontend->commands,
        .triangles = frontend->triangles,
        .pixels = sst->fbi.credits.out,
        .swaps = sst->video.swaps,
        .last_swap = sst->video.last_swap,
        .at_rest = !frontend_fifo_level(&sst->frontend) && !frontend->has_command &&
                   pipeline_idle(sst) && !video_swap_pending(&sst->video),
    };
}

Timing sst_timing(const Sst *sst)
{
    return sst->config.timing;
}

const FbiPixel *inspect_slot_pixel(const Sst *sst, unsigned slot)
{
    if (!fbi_streaming(&sst->fbi))
        return &sst->fbi.serial.pixel;
    return pixel_numbered(sst, sst->fbi.shaded + (slot - sst->tmu.rob.out) % QUEUE_SLOTS);
}

uint32_t inspect_missing_line(const Sst *sst, const RobSlot *slot)
{
    for (size_t texel = 0; texel < COUNT_OF(slot->fetch.address); texel++) {
        uint32_t line = slot->fetch.address[texel] / LINE_BYTES;
        if (sst->tmu.cache.presence[line] != LINE_HELD)
            return line;
    }
    return NO_LINE;
}

const DdrRead *inspect_ddr_read(const Sst *sst, uint32_t address)
{
    const Ddr *ddr = sst->ddr;
    for (unsigned i = 0; i < ddr->waiting_count; i++)
        if (ddr->waiting[i].address == address)
            return &ddr->waiting[i];
    return ddr->burst.beats && ddr->burst.address == address ? &ddr->burst : NULL;
}

bool inspect_has_triangle(const Sst *sst)
{
    return access_is_triangle(&sst->fbi.access);
}

Phrase name_pixel(const FbiPixel *pixel)
{
    return phrase("pixel (%d,%d)", pixel->x, pixel->y);
}

Phrase name_access(const SstAccess *access)
{
    if (access->offset >= TEXTURE_WINDOW)
        return phrase("texture write to 0x%X", access->offset - TEXTURE_WINDOW);
    if (access->offset >= LFB_WINDOW)
        return phrase("LFB access at 0x%X", access->offset - LFB_WINDOW);
    const char *name = register_names[access->reg];
    return name ? phrase("%s", name) : phrase("register 0x%X", access->reg * 4u);
}

Phrase name_work(const Sst *sst)
{
    const SstAccess *access = &sst->fbi.access;
    if (access_is_triangle(access))
        return phrase("triangle %" PRIu64, sst->frontend.triangles);
    return access_is_register(access) ? phrase("a fastfill")
                                      : phrase("an %s", name_access(access).text);
}

Phrase name_triangle(const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    const ShadeMode *mode = &fbi->draw.shade;
    Phrase text = {""};
    for (unsigned vertex = 0; vertex < 3; vertex++) {
        const uint32_t *at = &fbi->registers.word[REG_VERTEX_AX + 2 * vertex];
        phrase_add(&text, "%s(%d,%d)", vertex ? " " : "", (int16_t)at[0] >> 4, (int16_t)at[1] >> 4);
    }
    if (mode->textured)
        phrase_add(&text, ", textured from 0x%X", fbi->draw.texture.mips[0].base % TEXTURE_BYTES);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (mode->reads[kind])
            phrase_add(&text, ", reading %s", buffer_name(kind));
    return text;
}

Phrase sst_name_last_command(const Sst *sst)
{
    /* The command register may hold the next one already, so this asks who has taken the last. */
    if (video_swap_pending(&sst->video) && sst->fbi.phase == FBI_IDLE)
        return phrase("a swap");
    if (sst->config.timing == TIMING_FAST)
        return phrase("in fast timing");
    return sst->fbi.phase == FBI_IDLE ? phrase("a nop") : name_work(sst);
}

Phrase sst_name_last_pixel(const Sst *sst)
{
    static const char *const verdicts[] = {"is written", "fails the chroma key",
                                           "fails the depth test", "fails the alpha test",
                                           "is stippled out"};
    const FbiPixel *pixel = pixel_numbered(sst, sst->fbi.credits.out - 1);
    return phrase("%s of %s %s", name_pixel(pixel).text, name_work(sst).text,
                  verdicts[pixel->shaded.verdict]);
}
