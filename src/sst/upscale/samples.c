#include "sst/upscale/samples.h"

#include "base/alloc.h"

enum { MAX_CREDIT = 16 << 20 }; /* about 18 refreshes at 640 x 480, and 4 of the largest */

/* Four of the largest buffers fit the FBI's memory, with room for the gap. */
static size_t reserved_bytes(const SampleBuffers *samples)
{
    return (size_t)samples_count(samples) * SST_FBI_BYTES;
}

void samples_free(SampleBuffers *samples)
{
    free_pages(samples->memory, reserved_bytes(samples));
}

void samples_set_scale(SampleBuffers *samples, unsigned scale)
{
    if (scale == samples->scale)
        return;
    samples_free(samples);
    *samples = (SampleBuffers){.scale = scale, .credit = MAX_CREDIT};
}

void samples_forget(SampleBuffers *samples)
{
    samples->is_current = false;
    samples->credit = MAX_CREDIT;
}

static bool are_current_for(const SampleBuffers *samples, const Surface *surface)
{
    const Surface *layout = &samples->layout;
    return samples->is_current && surface->row_bytes == layout->row_bytes &&
           surface->buffer_bytes == layout->buffer_bytes &&
           surface->color_buffers == layout->color_buffers;
}

bool samples_follow(SampleBuffers *samples, const Surface *surface)
{
    return samples->is_current = are_current_for(samples, surface);
}

void samples_earn(SampleBuffers *samples, uint32_t pixels)
{
    samples->credit = MIN(samples->credit + pixels, MAX_CREDIT);
}

bool samples_may_refresh(const SampleBuffers *samples)
{
    return samples->credit > 0;
}

void samples_refresh(SampleBuffers *samples, const Surface *surface, const uint8_t *memory)
{
    if (!samples->memory)
        samples->memory = alloc_pages(reserved_bytes(samples));
    samples->is_current = true;
    samples->layout = *surface;
    samples->bytes = (surface->color_buffers + 1) * surface->buffer_bytes;
    samples->credit -= samples->bytes / 2;
    for (unsigned sample = 0; sample < samples_count(samples); sample++)
        memcpy(samples_memory(samples, sample), memory, samples->bytes);
}

static void store(const SampleBuffers *samples, unsigned sample, const LfbPixel *pixel,
                  const bool *writes, const uint16_t *values)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (writes[kind] && pixel->address[kind] < samples->bytes)
            store_le16(samples_memory(samples, sample) + pixel->address[kind], values[kind]);
}

void samples_store_lfb(const SampleBuffers *samples, const LfbWrite *write)
{
    for (unsigned sample = 0; sample < samples_count(samples); sample++)
        for (const LfbPixel *pixel = write->pixels; pixel < write->pixels + 2; pixel++)
            store(samples, sample, pixel, pixel->writes, pixel->value);
}

void samples_shade_lfb(const SampleBuffers *samples, const ShadeMode *mode, const LfbPixel *pixel,
                       const Leftovers *leftovers)
{
    for (unsigned sample = 0; sample < samples_count(samples); sample++) {
        uint16_t stored[BUFFER_KINDS] = {0};
        for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
            if (pixel->address[kind] < samples->bytes)
                stored[kind] = load_le16(samples_memory(samples, sample) + pixel->address[kind]);
        Shaded shaded = draw_lfb_pixel(mode, pixel, leftovers, stored);
        if (shaded.verdict == SST_PIXEL_PASSED)
            store(samples, sample, pixel, mode->writes, shaded.value);
    }
}

static ALWAYS_INLINE void interleave(uint16_t *restrict pixels, const uint8_t *first, size_t stride,
                                     unsigned scale, size_t width)
{
    for (size_t x = 0; x < width; x++)
#pragma GCC unroll 4
        for (unsigned i = 0; i < scale; i++)
            pixels[x * scale + i] = load_le16(first + i * stride + 2 * x);
}

void samples_read_row(const SampleBuffers *samples, const Surface *surface, const uint8_t *memory,
                      unsigned buffer, unsigned y, unsigned width, uint16_t *pixels)
{
    unsigned scale = samples->scale, row = y / scale;
    /* Triangles are drawn again only inside their buffer's rows. */
    bool was_drawn = are_current_for(samples, surface) && buffer <= surface->color_buffers &&
                     2 * width <= surface->row_bytes &&
                     (row + 1) * surface->row_bytes <= surface->buffer_bytes;
    const uint8_t *first = (was_drawn ? samples_memory(samples, y % scale * scale) : memory) +
                           buffer * surface->buffer_bytes + row * surface->row_bytes;
    size_t stride = was_drawn ? samples->bytes + SAMPLE_GAP_BYTES : 0;
    if (scale == 1)
        memcpy(pixels, first, width * sizeof *pixels);
    else if (scale == 2) /* a constant lets the compiler use vectors */
        interleave(pixels, first, stride, 2, width);
    else if (scale == 4)
        interleave(pixels, first, stride, 4, width);
    else
        interleave(pixels, first, stride, scale, width);
}
