#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "trace/bitmap.h"
#include "trace/input.h"

enum { MAX_FILE_BYTES = 64 << 20, PNG_SIGNATURE_BYTES = 8 };

/* BITMAPFILEHEADER and BITMAPINFOHEADER. */
typedef struct __attribute__((packed)) BmpHeader {
    char magic[2];
    uint32_t file_bytes, reserved, pixels_offset;
    uint32_t info_bytes;
    int32_t width, height; /* a negative height puts the top row first */
    uint16_t planes, bits_per_pixel;
    uint32_t compression, pixel_bytes;
    uint32_t x_density, y_density, colors, important_colors;
} BmpHeader;

enum { BMP_INFO_BYTES = 40, BMP_UNCOMPRESSED = 0, BMP_BIT_FIELDS = 3 };

/* From a file's 8-bit channel back to 5 and to 6 bits. */
typedef struct Narrowing {
    uint8_t five[256], six[256];
} Narrowing;

static int srgb_from_linear(unsigned level)
{
    double linear = level / 255.0;
    double curved = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (int)lround(255 * curved);
}

/* The curve keeps all 64 levels apart, so the nearest one is the one that was encoded. */
static void invert_srgb(uint8_t table[256], unsigned width)
{
    int curve[64];
    unsigned last = (1u << width) - 1, nearest = 0;
    for (unsigned level = 0; level <= last; level++)
        curve[level] = srgb_from_linear(level << (8 - width) | level >> (2 * width - 8));
    for (int value = 0; value < 256; value++) {
        while (nearest < last && abs(curve[nearest + 1] - value) < abs(curve[nearest] - value))
            nearest++;
        table[value] = (uint8_t)nearest;
    }
}

static Narrowing narrowing_for(BitmapEncoding encoding)
{
    Narrowing narrowing;
    if (encoding == ENCODING_SRGB) {
        invert_srgb(narrowing.five, 5);
        invert_srgb(narrowing.six, 6);
        return narrowing;
    }
    for (unsigned value = 0; value < 256; value++) {
        narrowing.five[value] = (uint8_t)(value >> 3);
        narrowing.six[value] = (uint8_t)(value >> 2);
    }
    return narrowing;
}

/* Rows of blue, green and red bytes. */
typedef struct Rows {
    unsigned width, height, pixel_bytes;
    const uint8_t *top;
    ptrdiff_t stride;
} Rows;

static Bitmap narrow(const Rows *rows, BitmapEncoding encoding)
{
    Narrowing table = narrowing_for(encoding);
    uint16_t *to = alloc_zeroed(sizeof *to * rows->width * rows->height);
    Bitmap image = {rows->width, rows->height, to};
    for (ptrdiff_t y = 0; y < (ptrdiff_t)rows->height; y++) {
        const uint8_t *from = rows->top + y * rows->stride;
        for (unsigned x = 0; x < rows->width; x++, from += rows->pixel_bytes)
            *to++ = (uint16_t)(table.five[from[2]] << 11 | table.six[from[1]] << 5 |
                               table.five[from[0]]);
    }
    return image;
}

static bool check_size(int64_t width, int64_t height, Error *error)
{
    return (width > 0 && height > 0 && width <= BITMAP_MAX_SIDE && height <= BITMAP_MAX_SIDE) ||
           error_set(error, "its sides must be from 1 to %d pixels", BITMAP_MAX_SIDE);
}

static bool decode_png(const Bytes *file, BitmapEncoding encoding, Bitmap *image, Error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, file->data, file->size))
        return error_set(error, "damaged PNG: %s", png.message);
    if (!check_size(png.width, png.height, error)) {
        png_image_free(&png);
        return false;
    }
    /* Either of the other choices would have libpng change the values. */
    png.format = PNG_FORMAT_BGRA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *data = alloc_zeroed(PNG_IMAGE_SIZE(png));
    bool ok = png_image_finish_read(&png, NULL, data, 0, NULL) ||
              error_set(error, "damaged PNG: %s", png.message);
    if (ok)
        *image = narrow(&(Rows){png.width, png.height, 4, data, 4 * png.width}, encoding);
    free(data);
    return ok;
}

static size_t bmp_row_bytes(size_t width, size_t pixel_bytes)
{
    return (width * pixel_bytes + 3) / 4 * 4;
}

static bool bmp_is_plain(const BmpHeader *header, const Bytes *file)
{
    static const uint32_t usual_masks[] = {0xFF0000, 0x00FF00, 0x0000FF};
    if (header->compression == BMP_BIT_FIELDS)
        return header->bits_per_pixel == 32 && file->size >= sizeof *header + sizeof usual_masks &&
               memcmp(file->data + sizeof *header, usual_masks, sizeof usual_masks) == 0;
    return header->compression == BMP_UNCOMPRESSED &&
           (header->bits_per_pixel == 24 || header->bits_per_pixel == 32);
}

static bool decode_bmp(const Bytes *file, BitmapEncoding encoding, Bitmap *image, Error *error)
{
    BmpHeader header;
    if (file->size < sizeof header)
        return error_set(error, "truncated: it ends inside the header");
    memcpy(&header, file->data, sizeof header);
    if (header.info_bytes < BMP_INFO_BYTES || !bmp_is_plain(&header, file))
        return error_set(error, "a BMP must be uncompressed, of 24 or 32 bits");
    int64_t height = llabs(header.height);
    if (!check_size(header.width, height, error))
        return false;

    Rows rows = {(unsigned)header.width, (unsigned)height, header.bits_per_pixel / 8u, NULL, 0};
    rows.stride = (ptrdiff_t)bmp_row_bytes(rows.width, rows.pixel_bytes);
    if (header.pixels_offset + height * rows.stride > (int64_t)file->size)
        return error_set(error, "truncated: it ends inside the pixels");
    rows.top = file->data + header.pixels_offset;
    if (header.height > 0) {
        rows.top += (height - 1) * rows.stride;
        rows.stride = -rows.stride;
    }
    *image = narrow(&rows, encoding);
    return true;
}

bool bitmap_read(const char *path, BitmapEncoding encoding, Bitmap *image, Error *error)
{
    Bytes file;
    if (!trace_input_read_file(path, MAX_FILE_BYTES, &file, error))
        return false;
    bool ok;
    if (png_sig_cmp(file.data, 0, MIN(file.size, PNG_SIGNATURE_BYTES)) == 0)
        ok = decode_png(&file, encoding, image, error);
    else if (memcmp(file.data, "BM", 2) == 0)
        ok = decode_bmp(&file, encoding, image, error);
    else
        ok = error_set(error, "neither a PNG nor a BMP");
    free(file.data);
    return ok || error_set(error, "%s: %s", path, error->message);
}

bool bitmap_encode_png(const Bitmap *image, Bytes *png, Error *error)
{
    size_t count = (size_t)image->width * image->height;
    uint32_t *wide = alloc_zeroed(count * sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = rgb888_from_565(image->pixels[i]);
    bool ok = picture_encode_png(&(Frame){image->width, image->height, wide}, png, error);
    free(wide);
    return ok;
}

bool bitmap_write_png(const Bitmap *image, const char *path, Error *error)
{
    Bytes png;
    bool ok =
        bitmap_encode_png(image, &png, error) && file_replace(path, png.data, png.size, error);
    free(png.data);
    return ok;
}

bool bitmap_write_bmp(const Bitmap *image, const char *path, Error *error)
{
    size_t stride = bmp_row_bytes(image->width, 3), pixel_bytes = stride * image->height;
    BmpHeader header = {.magic = {'B', 'M'},
                        .file_bytes = (uint32_t)(sizeof header + pixel_bytes),
                        .pixels_offset = sizeof header,
                        .info_bytes = BMP_INFO_BYTES,
                        .width = (int32_t)image->width,
                        .height = (int32_t)image->height,
                        .planes = 1,
                        .bits_per_pixel = 24,
                        .pixel_bytes = (uint32_t)pixel_bytes};
    uint8_t *file = alloc_zeroed(header.file_bytes);
    memcpy(file, &header, sizeof header);
    const uint16_t *from = image->pixels;
    for (size_t y = image->height; y-- > 0;) {
        uint8_t *to = file + sizeof header + y * stride;
        for (unsigned x = 0; x < image->width; x++, from++) {
            *to++ = (uint8_t)(bits(*from, 4, 0) * 255 / 31);
            *to++ = (uint8_t)(bits(*from, 10, 5) * 255 / 63);
            *to++ = (uint8_t)(bits(*from, 15, 11) * 255 / 31);
        }
    }
    bool ok = file_replace(path, file, header.file_bytes, error);
    free(file);
    return ok;
}
