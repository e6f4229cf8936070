#include "trace/bitmap.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "sst/inspect/history.h"

/* The colours of a difference picture. */
enum { ONE_STEP_YELLOW = 0xFFE0, MORE_STEPS_RED = 0xF800, QUARTER_MASK = 0x39E7 };

size_t bitmap_pixel_address(const Sst *sst, ColorBuffer buffer, unsigned x, unsigned y)
{
    SstLayout layout = sst_layout(sst);
    return sst_pixel_address(sst, buffer == BUFFER_BACK ? layout.back : layout.displayed, x, y);
}

Bitmap bitmap_of_buffer_sized(Sst *sst, ColorBuffer buffer, unsigned width, unsigned height)
{
    const uint8_t *memory = sst_fbi_memory(sst);
    size_t row_size = width * sizeof(uint16_t);
    Bitmap image = {width, height, alloc_zeroed(row_size * height)};
    for (unsigned y = 0; y < height; y++)
        memcpy(image.pixels + (size_t)y * width, memory + bitmap_pixel_address(sst, buffer, 0, y),
               row_size);
    return image;
}

Bitmap bitmap_of_buffer(Sst *sst, ColorBuffer buffer)
{
    SstLayout layout = sst_layout(sst);
    return layout.height
               ? bitmap_of_buffer_sized(sst, buffer, layout.width, layout.height)
               : bitmap_of_buffer_sized(sst, buffer, BITMAP_DEFAULT_WIDTH, BITMAP_DEFAULT_HEIGHT);
}

uint32_t bitmap_crc(const Bitmap *image)
{
    return (uint32_t)crc32_z(0, (const Bytef *)image->pixels,
                             sizeof *image->pixels * image->width * image->height);
}

bool bitmap_equal(const Bitmap *a, const Bitmap *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, sizeof *a->pixels * a->width * a->height) == 0;
}

static unsigned channel_step(uint16_t a, uint16_t b, unsigned high, unsigned low)
{
    return (unsigned)abs((int)bits(a, high, low) - (int)bits(b, high, low));
}

static unsigned largest_step(uint16_t a, uint16_t b)
{
    unsigned red = channel_step(a, b, 15, 11), green = channel_step(a, b, 10, 5);
    return MAX(MAX(red, green), channel_step(a, b, 4, 0));
}

static const uint16_t *pixel_at(const Bitmap *image, unsigned x, unsigned y)
{
    return x < image->width && y < image->height ? &image->pixels[y * image->width + x] : NULL;
}

BitmapComparison bitmap_compare(const Bitmap *expected, const Bitmap *actual, unsigned tolerance)
{
    unsigned width = MAX(expected->width, actual->width);
    unsigned height = MAX(expected->height, actual->height);
    uint16_t *mark = alloc_zeroed(sizeof *mark * width * height);
    BitmapComparison found = {.difference = {width, height, mark}};
    for (unsigned y = 0; y < height; y++)
        for (unsigned x = 0; x < width; x++, mark++) {
            const uint16_t *a = pixel_at(expected, x, y), *b = pixel_at(actual, x, y);
            unsigned step = a && b ? largest_step(*a, *b) : 0;
            if (a && b ? step <= tolerance : a == b) {
                *mark = a ? *a >> 2 & QUARTER_MASK : 0;
                continue;
            }
            *mark = step == 1 ? ONE_STEP_YELLOW : MORE_STEPS_RED;
            found.largest_step = MAX(found.largest_step, step);
            if (found.mismatches++ == 0) {
                found.first_x = x;
                found.first_y = y;
            }
        }
    return found;
}
