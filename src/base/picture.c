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
