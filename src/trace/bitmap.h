/* Pictures as the Voodoo holds them, in RGB565, and the files in which others keep them. */
#pragma once

#include "sst/sst.h"

enum { BITMAP_MAX_SIDE = 2048, BITMAP_DEFAULT_WIDTH = 640, BITMAP_DEFAULT_HEIGHT = 480 };

typedef struct Bitmap {
    unsigned width, height;
    uint16_t *pixels; /* top row first; free() it */
} Bitmap;

typedef enum { BUFFER_DISPLAYED, BUFFER_BACK } ColorBuffer;

/* Where a pixel lies in the FBI's memory. With sides up to BITMAP_MAX_SIDE it is always inside. */
size_t bitmap_pixel_address(const Sst *sst, ColorBuffer buffer, unsigned x, unsigned y);

/* The size that videoDimensions gives, or 640 x 480 if it was never written. It has no pixels. */
Bitmap bitmap_size(const Sst *sst);

Bitmap bitmap_of_buffer(Sst *sst, ColorBuffer buffer);
Bitmap bitmap_of_buffer_sized(Sst *sst, ColorBuffer buffer, unsigned width, unsigned height);

/* As the display shows it, which --upscale makes larger. */
Bitmap bitmap_of_buffer_upscaled(Sst *sst, ColorBuffer buffer);

/* How a file's 8-bit channels were made: by widening alone, or then put through the sRGB curve. */
typedef enum { ENCODING_PLAIN, ENCODING_SRGB } BitmapEncoding;

/* A PNG, or an uncompressed BMP of 24 or 32 bits. */
bool bitmap_read(const char *path, BitmapEncoding encoding, Bitmap *image, Error *error);

bool bitmap_encode_png(const Bitmap *image, Bytes *png, Error *error);
bool bitmap_write_png(const Bitmap *image, const char *path, Error *error);

/* In the form of SpinalVoodoo's frame.bmp. */
bool bitmap_write_bmp(const Bitmap *image, const char *path, Error *error);

uint32_t bitmap_crc(const Bitmap *image);
bool bitmap_equal(const Bitmap *a, const Bitmap *b);

/* The largest difference in any channel, in its own 5- or 6-bit steps. */
unsigned bitmap_steps_apart(uint16_t a, uint16_t b);

typedef struct BitmapComparison {
    uint32_t mismatches;
    unsigned first_x, first_y; /* of the first mismatch */
    unsigned largest_step;     /* in any channel, in its own 5- or 6-bit steps */
    Bitmap difference;         /* mismatches in colour over the dimmed picture; free its pixels */
} BitmapComparison;

/*
 * A pixel mismatches if a channel differs by more than `tolerance` steps, or if only one of the
 * pictures has it.
 */
BitmapComparison bitmap_compare(const Bitmap *expected, const Bitmap *actual, unsigned tolerance);
