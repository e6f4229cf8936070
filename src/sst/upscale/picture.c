/* The card's calls for the larger picture. */
#include "sst/upscale/picture.h"

#include "base/alloc.h"

void sst_set_upscale(Sst *sst, unsigned scale)
{
    sst->config.upscale = scale;
    rasterizer_set_upscale(sst->raster, &sst->config);
}

unsigned sst_upscale(const Sst *sst)
{
    return rasterizer_samples(sst->raster)->scale;
}

void sst_upscaled_row(Sst *sst, unsigned buffer, unsigned y, unsigned width, uint16_t *pixels)
{
    device_sync(sst);
    Surface surface = surface_decode(&sst->frontend.registers);
    samples_read_row(rasterizer_samples(sst->raster), &surface, sst->draw.memory, buffer, y, width,
                     pixels);
}

Frame upscaled_frame(Sst *sst, bool gamma)
{
    enum { COLORS = 1 << 16, MAX_SIDE = SST_MAX_UPSCALE * MAX_PICTURE_SIDE };
    SstLayout layout = sst_layout(sst);
    unsigned scale = sst_upscale(sst);
    unsigned width = layout.width * scale, height = MAX(layout.height, 1) * scale;
    sst->upscaled_picture =
        alloc_resize(sst->upscaled_picture, sizeof(uint32_t) * (COLORS + (size_t)width * height));

    /* With so many pixels, a table of every colour repays its making. */
    uint32_t *colors = sst->upscaled_picture, *out = colors + COLORS;
    VideoColors fields = video_colors(&sst->video, gamma);
    for (unsigned pixel = 0; pixel < COLORS; pixel++)
        colors[pixel] = video_color(&fields, (uint16_t)pixel);

    for (unsigned y = 0; y < height; y++) {
        uint16_t row[MAX_SIDE];
        sst_upscaled_row(sst, layout.displayed, y, layout.width, row);
#pragma GCC unroll 4
        for (unsigned x = 0; x < width; x++)
            *out++ = colors[row[x]];
    }
    return (Frame){width, height, colors + COLORS};
}
