#include "sst/pixel/lfb.h"

#include "sst/pixel/shade.h"
#include "sst/sst.h"

typedef enum { NO_COLOR, RGB565, RGB555, RGB888 } ColorLayout;

typedef struct LfbFormat {
    ColorLayout color;
    bool alpha, depth;
    unsigned pixels; /* in a dword; 0 for a reserved format */
} LfbFormat;

static const LfbFormat formats[16] = {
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

static Color unpack(ColorLayout layout, const Registers *registers, uint32_t value)
{
    bool blue_first = reg_field(registers, LFB_BLUE_FIRST),
         alpha_last = reg_field(registers, LFB_ALPHA_LAST);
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
    return by_fbz_mode && reg_field(registers, LFB_PIPELINE) ? reg_field(registers, FBZ_Y_ORIGIN)
                                                             : reg_field(registers, LFB_Y_ORIGIN);
}

/* Rows are 2048 bytes apart in the window. */
static unsigned row_of(const Registers *registers, uint32_t offset, bool flipped)
{
    unsigned row = bits(offset, 20, 11);
    return flipped ? bits(surface_decode(registers).height - 1 - row, 10, 0) : row;
}

static uint32_t address_of(const Registers *registers, unsigned displayed, unsigned select,
                           unsigned x, unsigned row)
{
    unsigned front = has_fix(registers, SST_FIX_LFB_BUFFERS) ? displayed : 0;
    Surface surface = surface_decode(registers);
    return surface_buffer(&surface, select, front) * surface.buffer_bytes +
           row * surface.row_bytes + 2 * x;
}

static void place(LfbPixel *pixel, const Registers *registers, unsigned displayed, unsigned x,
                  unsigned row)
{
    bool back = reg_field(registers, LFB_WRITE_BUFFER) == SELECT_BACK;
    pixel->address[BUFFER_COLOR] =
        address_of(registers, displayed, back ? SELECT_BACK : SELECT_FRONT, x, row);
    pixel->address[BUFFER_AUX] = address_of(registers, displayed, SELECT_AUX, x, row);
    pixel->x = (int)bits(x, 9, 0);
    pixel->y = (int)bits(row, 9, 0);
    pixel->clipped = reg_field(registers, FBZ_CLIP) &&
                     !(span_has(span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]), pixel->x) &&
                       span_has(span_from_clip(registers->word[REG_CLIP_LOW_HIGH]), pixel->y));
}

/* `value` and `lanes` are the pixel's own part of the dword. */
static void convert(LfbPixel *pixel, const Registers *registers, const LfbFormat *format,
                    uint32_t value, unsigned lanes)
{
    uint16_t za = reg_field(registers, ZA_DEPTH);
    bool paired = format->depth && format->color != NO_COLOR; /* depth is then the upper half */
    bool stores_alpha = format->alpha && reg_field(registers, FBZ_ALPHA_PLANES);

    pixel->present = lanes != 0;
    pixel->color = format->color == NO_COLOR ? color_from_argb(registers->word[REG_COLOR1])
                                             : unpack(format->color, registers, value);
    if (!format->alpha)
        pixel->color[ALPHA] = reg_field(registers, ZA_ALPHA);
    pixel->depth = (uint16_t)(paired ? value >> 16 : format->depth ? value : za);
    pixel->w_depth = reg_field(registers, LFB_W_FROM_ZA) ? za : pixel->depth;

    pixel->writes[BUFFER_COLOR] = format->color != NO_COLOR && (paired ? bits(lanes, 1, 0) : lanes);
    pixel->writes[BUFFER_AUX] =
        (format->depth || stores_alpha) && (paired ? bits(lanes, 3, 2) : lanes);
    pixel->value[BUFFER_COLOR] =
        shade_pack_raw(registers, SST_FIX_LFB_DITHER, pixel->color, pixel->x, pixel->y);
    pixel->value[BUFFER_AUX] = (uint16_t)(stores_alpha ? pixel->color[ALPHA] : pixel->depth);
}

LfbWrite lfb_decode_write(const Registers *registers, unsigned displayed, uint32_t offset,
                          uint32_t data, unsigned lanes)
{
    const LfbFormat *format = &formats[reg_field(registers, LFB_FORMAT)];
    /* The lanes are not swapped along with the data. */
    if (reg_field(registers, LFB_WRITE_SWAP_BYTES))
        data = __builtin_bswap32(data);
    if (reg_field(registers, LFB_WRITE_SWAP_WORDS) && format->color != RGB888)
        data = swap_halves(data);
    if (format->pixels == 1)
        offset = bits(offset, 21, 1);

    LfbWrite write = {.through_pipeline = reg_field(registers, LFB_PIPELINE)};
    unsigned row =
        row_of(registers, offset, is_flipped(registers, has_fix(registers, SST_FIX_LFB_ORIGIN)));
    for (unsigned i = 0; i < format->pixels; i++) {
        place(&write.pixels[i], registers, displayed, bits(offset, 10, 1) + i, row);
        convert(&write.pixels[i], registers, format, data >> 16 * i,
                format->pixels == 1 ? lanes : bits(lanes >> 2 * i, 1, 0));
    }
    return write;
}

unsigned lfb_raw_pixels_counted(const Registers *registers, unsigned lanes)
{
    if (!has_fix(registers, SST_FIX_LFB_COUNT) || reg_field(registers, LFB_PIPELINE))
        return 0;
    unsigned halves = (bits(lanes, 1, 0) != 0) + (bits(lanes, 3, 2) != 0);
    return MIN(halves, formats[reg_field(registers, LFB_FORMAT)].pixels);
}

uint32_t lfb_read_address(const Registers *registers, unsigned displayed, uint32_t offset)
{
    bool flipped = is_flipped(registers, !has_fix(registers, SST_FIX_LFB_ORIGIN));
    return address_of(registers, displayed, reg_field(registers, LFB_READ_BUFFER) % 3,
                      bits(offset, 10, 1), row_of(registers, offset, flipped));
}

/* In two RGB565 pixels. */
static uint32_t swap_red_and_blue(uint32_t data)
{
    const uint32_t blues = 0x001F001F, greens = 0x07E007E0;
    return (data & blues) << 11 | (data & greens) | (data >> 11 & blues);
}

uint32_t lfb_read_data(const Registers *registers, uint32_t address, const uint8_t *beat)
{
    /* Glide sizes the memory by where it stops reading back. */
    if (address >= SST_FBI_BYTES - registers->straps.fbi_missing_bytes)
        return UINT32_MAX;
    unsigned byte = address % 16;
    uint32_t data = byte <= 12 ? load_le32(beat + byte) : load_le16(beat + byte);
    if (has_fix(registers, SST_FIX_LFB_LANES) && reg_field(registers, LFB_BLUE_FIRST) &&
        reg_field(registers, LFB_READ_BUFFER) != SELECT_AUX)
        data = swap_red_and_blue(data);
    if (reg_field(registers, LFB_READ_SWAP_WORDS))
        data = swap_halves(data);
    return reg_field(registers, LFB_READ_SWAP_BYTES) ? __builtin_bswap32(data) : data;
}
