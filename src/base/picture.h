/* Pictures on their way to the screen or a file. */
#pragma once

#include "base/file.h"

typedef Z486xlFrame Frame;

/* Widens each channel by repeating its top bits. */
static inline uint32_t rgb888_from_565(uint16_t pixel)
{
    uint32_t r = bits(pixel, 15, 11), g = bits(pixel, 10, 5), b = bits(pixel, 4, 0);
    return (r << 3 | r >> 2) << 16 | (g << 2 | g >> 4) << 8 | (b << 3 | b >> 2);
}

bool picture_encode_png(const Frame *frame, Bytes *png, Error *error);
bool picture_write_png(const Frame *frame, const char *path, Error *error);

/* Both return a frame whose pixels the caller frees. */
bool picture_read_png(const char *path, Frame *frame, Error *error);
/* Each new pixel is the mean of the old pixels that it covers. */
Frame picture_resize(const Frame *frame, uint32_t width, uint32_t height);
