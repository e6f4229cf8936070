#include "base/picture.h"

#include <png.h>
#include <stdlib.h>

#include "base/alloc.h"

bool picture_encode_png(const Frame *frame, Bytes *png, Error *error)
{
    size_t count = (size_t)frame->width * frame->height;
    uint8_t *rgb = alloc_zeroed(3 * count);
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i + 0] = (uint8_t)(frame->pixels[i] >> 16);
        rgb[3 * i + 1] = (uint8_t)(frame->pixels[i] >> 8);
        rgb[3 * i + 2] = (uint8_t)frame->pixels[i];
    }

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = frame->width,
                       .height = frame->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *data = alloc_zeroed(size);
    bool ok = png_image_write_to_memory(&image, data, &size, 0, rgb, 0, NULL);
    free(rgb);
    if (!ok) {
        free(data);
        *png = (Bytes){0};
        return error_set(error, "cannot make a PNG: %s", image.message);
    }
    *png = (Bytes){data, size};
    return true;
}

bool picture_write_png(const Frame *frame, const char *path, Error *error)
{
    Bytes png;
    if (!picture_encode_png(frame, &png, error))
        return error_set(error, "%s: %s", path, error->message);
    bool ok = file_replace(path, png.data, png.size, error);
    free(png.data);
    return ok;
}

bool picture_read_png(const char *path, Frame *frame, Error *error)
{
    enum { MAX_SIDE = 4096, MAX_FILE_BYTES = 64 << 20 };
    Bytes file;
    if (!file_read(path, MAX_FILE_BYTES, &file, error))
        return false;
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = png_image_begin_read_from_memory(&image, file.data, file.size) &&
              image.width <= MAX_SIDE && image.height <= MAX_SIDE;
    image.format = PNG_FORMAT_BGRA;
    uint32_t *pixels = ok ? alloc_zeroed(PNG_IMAGE_SIZE(image)) : NULL;
    ok = ok && png_image_finish_read(&image, NULL, pixels, 0, NULL);
    png_image_free(&image);
    free(file.data);
    if (!ok) {
        free(pixels);
        return error_set(error, "%s: not a PNG of up to %d pixels a side", path, MAX_SIDE);
    }
    *frame = (Frame){.width = image.width, .height = image.height, .pixels = pixels};
    return true;
}

static uint32_t mean_of(const Frame *frame, size_t left, size_t top, size_t right, size_t bottom)
{
    uint64_t red = 0, green = 0, blue = 0, count = (right - left) * (bottom - top);
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < right; x++) {
            uint32_t pixel = frame->pixels[y * frame->width + x];
            red += bits(pixel, 23, 16);
            green += bits(pixel, 15, 8);
            blue += bits(pixel, 7, 0);
        }
    }
    return (uint32_t)(red / count << 16 | green / count << 8 | blue / count);
}

Frame picture_resize(const Frame *frame, uint32_t width, uint32_t height)
{
    uint32_t *pixels = alloc_zeroed(sizeof *pixels * width * height);
    for (size_t y = 0; frame->width && frame->height && y < height; y++) {
        size_t top = y * frame->height / height, bottom = (y + 1) * frame->height / height;
        for (size_t x = 0; x < width; x++) {
            size_t left = x * frame->width / width, right = (x + 1) * frame->width / width;
            pixels[y * width + x] =
                mean_of(frame, left, top, MAX(right, left + 1), MAX(bottom, top + 1));
        }
    }
    return (Frame){.width = width, .height = height, .pixels = pixels};
}
