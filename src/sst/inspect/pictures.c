/* Buffers and textures as pictures. */
#include "base/alloc.h"
#include "sst/inspect/names.h"

static Frame blank_frame(unsigned width, unsigned height, uint32_t **pixels)
{
    *pixels = alloc_zeroed(sizeof **pixels * width * height);
    return (Frame){width, height, *pixels};
}

static Frame buffer_picture(Sst *sst, unsigned buffer, bool gray, uint32_t **pixels)
{
    SstLayout layout = sst_layout(sst);
    Frame frame = blank_frame(layout.width, MAX(layout.height, 1), pixels);
    const uint8_t *memory = sst_fbi_memory(sst) + (size_t)buffer * layout.buffer_bytes;
    uint32_t *to = *pixels;
    for (size_t y = 0; y < frame.height; y++)
        for (size_t x = 0; x < frame.width; x++) {
            uint16_t value = load_le16(memory + y * layout.row_bytes + 2 * x);
            *to++ = gray ? bits(value, 15, 8) * 0x010101 : rgb888_from_565(value);
        }
    return frame;
}

static Frame texture_picture(Sst *sst, uint32_t **pixels)
{
    const Registers *registers = inspect_has_triangle(sst) && sst->config.timing == TIMING_EXACT
                                     ? &sst->fbi.registers
                                     : &sst->frontend.registers;
    TextureMode mode;
    texture_mode_decode(&mode, registers, &sst->draw.divide, &sst->draw.tables,
                        sst_tmu_memory(sst));
    const Mip *last = &mode.mips[mode.lod_max >> 8];
    const Mip *first = &mode.mips[MIN(mode.lod_min, mode.lod_max) >> 8];
    unsigned width = 0, height = 0;
    for (const Mip *mip = first; mip <= last; mip++) {
        width += (unsigned)mip->last_column + 1;
        height = MAX(height, (unsigned)mip->last_row + 1);
    }

    Frame frame = blank_frame(width, height, pixels);
    uint32_t *corner = *pixels;
    for (const Mip *mip = first; mip <= last; corner += mip++->last_column + 1)
        for (uint32_t t = 0; t <= (uint32_t)mip->last_row; t++)
            for (uint32_t s = 0; s <= (uint32_t)mip->last_column; s++) {
                uint32_t address = mip->base + (t << mip->row_shift) + (s << mode.texel_shift);
                Color texel = (Color)texture_texel(&mode, address % TEXTURE_BYTES);
                corner[t * width + s] = bits(color_to_argb(texel), 23, 0);
            }
    return frame;
}

const char *sst_picture_name(size_t which)
{
    static const char *const names[SST_PICTURES] = {"front", "back", "drawn", "depth", "texture"};
    return which < SST_PICTURES ? names[which] : NULL;
}

unsigned sst_picture_buffer(const Sst *sst, SstPicture which)
{
    bool back = which >= SST_PICTURE_DRAWN ? surface_decode(&sst->frontend.registers).draws_back
                                           : which == SST_PICTURE_BACK;
    return back ? sst_layout(sst).back : sst_layout(sst).displayed;
}

Frame sst_picture(Sst *sst, SstPicture which, uint32_t **pixels)
{
    SstLayout layout = sst_layout(sst);
    if (which == SST_PICTURE_TEXTURE)
        return texture_picture(sst, pixels);
    if (which == SST_PICTURE_DEPTH)
        return buffer_picture(sst, layout.aux, true, pixels);
    return buffer_picture(sst, sst_picture_buffer(sst, which), false, pixels);
}
