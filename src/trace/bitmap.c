#include "trace/bitmap.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"
#include "sst/inspect/history.h"

/* The colours of a difference picture. */
enum { ONE_STEP_YELLOW = 0xFFE0, MORE_STEPS_RED = 0xF800, QUARTER_MASK = 0x39E7 };

static unsigned number_of(const Sst *sst, ColorBuffer buffer)
{
    return buffer == BUFFER_BACK ? sst_layout(sst).back : sst_layout(sst).displayed;
}

size_t bitmap_pixel_address(const Sst *sst, ColorBuffer buffer, unsigned x, unsigned y)
{
    return sst_pixel_address(sst, number_of(sst, buffer), x, y);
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

Bitmap bitmap_size(const Sst *sst)
{
    SstLayout layout = sst_layout(sst);
    return layout.height ? (Bitmap){layout.width, layout.height, NULL}
                         : (Bitmap){BITMAP_DEFAULT_WIDTH, BITMAP_DEFAULT_HEIGHT, NULL};
}

Bitmap bitmap_of_buffer(Sst *sst, ColorBuffer buffer)
{
    Bitmap size = bitmap_size(sst);
    return bitmap_of_buffer_sized(sst, buffer, size.width, size.height);
}

Bitmap bitmap_of_buffer_upscaled(Sst *sst, ColorBuffer buffer)
{
    Bitmap size = bitmap_size(sst);
    Bitmap image = {size.width * sst_upscale(sst), size.height * sst_upscale(sst), NULL};
    image.pixels = alloc_zeroed(sizeof *image.pixels * image.width * image.height);
    for (unsigned y = 0; y < image.height; y++)
        sst_upscaled_row(sst, number_of(sst, buffer), y, size.width,
                         image.pixels + (size_t)y * image.width);
    return image;
}

uint32_t bitmap_crc(const Bitmap *image)
{
    return gzip_crc(0, image->pixels, sizeof *image->pixels * image->width * image->height);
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

unsigned bitmap_steps_apart(uint16_t a, uint16_t b)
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
            unsigned step = a && b ? bitmap_steps_apart(*a, *b) : 0;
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
