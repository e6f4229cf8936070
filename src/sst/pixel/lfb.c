#include "sst/pixel/lfb.h"

#include "sst/pixel/shade.h"
#include "sst/sst.h"

enum { SELECT_FRONT, SELECT_BACK, SELECT_AUX };

typedef enum { NO_COLOR, RGB565, RGB555, RGB888 } ColorLayout;

typedef struct Format {
    ColorLayout color;
    bool alpha, depth;
    unsigned pixels; /* in a dword; 0 for a reserved format */
} Format;

static const Format formats[16] = {
    [0] = {RGB565, .pixels = 2},
    [1] = {RGB555, .pixels = 2},
    [2] = {RGB555, .alpha = true, .pixels = 2},
    [4] = {RGB888, .pixels = 1},
    [5] = {RGB888, .alpha = true, .pixels = 1},
    [12] = {RGB565, .depth = true, .pixels = 1},
    [13] = {RGB555, .depth = true, .pixels = 1},
    [14] = {RGB555, .alpha = true, .depth = true, .pixels = 1},
    [15] = {NO_COLOR, .depth = true, .pixels = 2},
};

static uint32_t swap_halves(uint32_t data)
{
    return data << 16 | data >> 16;
}

static Color unpack(ColorLayout layout, uint32_t lfb_mode, uint32_t value)
{
    bool blue_first = bit(lfb_mode, 9), alpha_last = bit(lfb_mode, 10);
    Color color;
    if (layout == RGB888) {
        color = color_from_argb(alpha_last ? value >> 8 | value << 24 : value);
    } else if (layout == RGB555) {
        uint32_t rgb = alpha_last ? bits(value, 15, 1) : bits(value, 14, 0);
        color = color_from_argb(
            rgb888_from_565(bits(rgb, 14, 5) << 6 | bit(rgb, 9) << 5 | bits(rgb, 4, 0)));
        color[ALPHA] = bit(value, alpha_last ? 0 : 15) ? 255 : 0;
    } else {
        color = color_from_argb(rgb888_from_565((uint16_t)value));
    }
    return blue_first ? color_of(color[BLUE], color[GREEN], color[RED], color[ALPHA]) : color;
}

/* `by_fbz_mode` if that register decides while the pixel pipeline is on. */
static bool is_flipped(const Registers *registers, bool by_fbz_mode)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE];
    return by_fbz_mode && bit(lfb_mode, 8) ? bit(registers->word[REG_FBZ_MODE], 17)
                                           : bit(lfb_mode, 13);
}

/* Rows are 2048 bytes apart in the window. */
static unsigned row_of(const Registers *registers, uint32_t offset, bool flipped)
{
    unsigned row = bits(offset, 20, 11);
    return flipped ? bits(registers_flip_height(registers) - 1 - row, 10, 0) : row;
}

static uint32_t address_of(const Registers *registers, unsigned displayed, unsigned select,
                           unsigned x, unsigned row)
{
    unsigned front = mended(registers, MEND_LFB_BUFFERS) ? displayed : 0;
    unsigned color_buffers = registers_color_buffers(registers);
    unsigned buffer = select == SELECT_AUX    ? color_buffers
                      : select == SELECT_BACK ? buffer_after(front, color_buffers)
                                              : front;
    return buffer * registers_buffer_bytes(registers) + row * registers_row_bytes(registers) +
           2 * x;
}

static void place(LfbPixel *pixel, const Registers *registers, unsigned displayed, unsigned x,
                  unsigned row)
{
    bool back = bits(registers->word[REG_LFB_MODE], 5, 4) == SELECT_BACK;
    pixel->address[BUFFER_COLOR] =
        address_of(registers, displayed, back ? SELECT_BACK : SELECT_FRONT, x, row);
    pixel->address[BUFFER_AUX] = address_of(registers, displayed, SELECT_AUX, x, row);
    pixel->x = (int)bits(x, 9, 0);
    pixel->y = (int)bits(row, 9, 0);
    pixel->clipped = bit(registers->word[REG_FBZ_MODE], 0) &&
                     !(span_has(span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]), pixel->x) &&
                       span_has(span_from_clip(registers->word[REG_CLIP_LOW_HIGH]), pixel->y));
}

/* `value` and `lanes` are the pixel's own part of the dword. */
static void convert(LfbPixel *pixel, const Registers *registers, const Format *format,
                    uint32_t value, unsigned lanes)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE], za = registers->word[REG_ZA_COLOR];
    bool paired = format->depth && format->color != NO_COLOR; /* depth is then the upper half */
    bool stores_alpha = format->alpha && bit(registers->word[REG_FBZ_MODE], 18);

    pixel->present = lanes != 0;
    pixel->color = format->color == NO_COLOR ? color_from_argb(registers->word[REG_COLOR1])
                                             : unpack(format->color, lfb_mode, value);
    if (!format->alpha)
        pixel->color[ALPHA] = (uint16_t)bits(za, 31, 24);
    pixel->depth = (uint16_t)(paired ? value >> 16 : format->depth ? value : za);
    pixel->w_depth = bit(lfb_mode, 14) ? (uint16_t)za : pixel->depth;

    pixel->writes[BUFFER_COLOR] = format->color != NO_COLOR && (paired ? bits(lanes, 1, 0) : lanes);
    pixel->writes[BUFFER_AUX] =
        (format->depth || stores_alpha) && (paired ? bits(lanes, 3, 2) : lanes);
    pixel->value[BUFFER_COLOR] =
        shade_pack_raw(registers, MEND_LFB_DITHER, pixel->color, pixel->x, pixel->y);
    pixel->value[BUFFER_AUX] = (uint16_t)(stores_alpha ? pixel->color[ALPHA] : pixel->depth);
}

LfbWrite lfb_decode_write(const Registers *registers, unsigned displayed, uint32_t offset,
                          uint32_t data, unsigned lanes)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE];
    const Format *format = &formats[bits(lfb_mode, 3, 0)];
    /* The lanes are not swapped along with the data. */
    if (bit(lfb_mode, 12))
        data = __builtin_bswap32(data);
    if (bit(lfb_mode, 11) && format->color != RGB888)
        data = swap_halves(data);
    if (format->pixels == 1)
        offset = bits(offset, 21, 1);

    LfbWrite write = {.through_pipeline = bit(lfb_mode, 8)};
    unsigned row =
        row_of(registers, offset, is_flipped(registers, mended(registers, MEND_LFB_ORIGIN)));
    for (unsigned i = 0; i < format->pixels; i++) {
        place(&write.pixels[i], registers, displayed, bits(offset, 10, 1) + i, row);
        convert(&write.pixels[i], registers, format, data >> 16 * i,
                format->pixels == 1 ? lanes : bits(lanes >> 2 * i, 1, 0));
    }
    return write;
}

unsigned lfb_raw_pixels_counted(const Registers *registers, unsigned lanes)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE];
    if (!mended(registers, MEND_LFB_COUNT) || bit(lfb_mode, 8))
        return 0;
    unsigned halves = (bits(lanes, 1, 0) != 0) + (bits(lanes, 3, 2) != 0);
    return MIN(halves, formats[bits(lfb_mode, 3, 0)].pixels);
}

uint32_t lfb_read_address(const Registers *registers, unsigned displayed, uint32_t offset)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE];
    bool flipped = is_flipped(registers, !mended(registers, MEND_LFB_ORIGIN));
    return address_of(registers, displayed, bits(lfb_mode, 7, 6) % 3, bits(offset, 10, 1),
                      row_of(registers, offset, flipped));
}

/* In two RGB565 pixels. */
static uint32_t swap_red_and_blue(uint32_t data)
{
    const uint32_t blues = 0x001F001F, greens = 0x07E007E0;
    return (data & blues) << 11 | (data & greens) | (data >> 11 & blues);
}

uint32_t lfb_read_data(const Registers *registers, uint32_t address, const uint8_t *beat)
{
    uint32_t lfb_mode = registers->word[REG_LFB_MODE];
    /* Glide sizes the memory by where it stops reading back. */
    if (address >= SST_FBI_BYTES - registers->straps.fbi_missing_bytes)
        return UINT32_MAX;
    unsigned byte = address % 16;
    uint32_t data = byte <= 12 ? load_le32(beat + byte) : load_le16(beat + byte);
    if (mended(registers, MEND_LFB_LANES) && bit(lfb_mode, 9) && bits(lfb_mode, 7, 6) != SELECT_AUX)
        data = swap_red_and_blue(data);
    if (bit(lfb_mode, 15))
        data = swap_halves(data);
    return bit(lfb_mode, 16) ? __builtin_bswap32(data) : data;
}
