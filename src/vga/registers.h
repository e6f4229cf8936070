/* The VGA's registers as the guest wrote them, and what they mean. */
#pragma once

#include "base/bits.h"

enum {
    VGA_PLANE_CELLS = 1 << 16,
    VGA_PACKED_CELLS = 1 << 20, /* what 64 banks of 64 KiB reach */
    VGA_PACKED_BYTES = 4 * VGA_PACKED_CELLS,
    VGA_BANK_BYTES = 1 << 16,
    VGA_DAC_ENTRIES = 256,
    VGA_PALETTE_ENTRIES = 16,
};

enum {
    SEQ_RESET,
    SEQ_CLOCKING,
    SEQ_MAP_MASK,
    SEQ_FONTS,
    SEQ_MEMORY_MODE,
    SEQ_STATE_CONTROL = 6, /* ET4000 */
    SEQ_AUXILIARY,
    SEQ_COUNT = 32,
};

enum {
    CRTC_H_TOTAL,
    CRTC_H_DISPLAY_END,
    CRTC_H_BLANK_START,
    CRTC_H_BLANK_END,
    CRTC_H_SYNC_START,
    CRTC_H_SYNC_END,
    CRTC_V_TOTAL,
    CRTC_OVERFLOW,
    CRTC_PRESET_ROW,
    CRTC_MAX_ROW,
    CRTC_CURSOR_START,
    CRTC_CURSOR_END,
    CRTC_START_HIGH,
    CRTC_START_LOW,
    CRTC_CURSOR_HIGH,
    CRTC_CURSOR_LOW,
    CRTC_V_SYNC_START,
    CRTC_V_SYNC_END,
    CRTC_V_DISPLAY_END,
    CRTC_OFFSET,
    CRTC_UNDERLINE,
    CRTC_V_BLANK_START,
    CRTC_V_BLANK_END,
    CRTC_MODE,
    CRTC_LINE_COMPARE,
    CRTC_GENERAL = 0x31, /* ET4000, from here on */
    CRTC_RAS_CAS,
    CRTC_EXTENDED_START,
    CRTC_COMPATIBILITY,
    CRTC_OVERFLOW_HIGH,
    CRTC_SYSTEM_1,
    CRTC_SYSTEM_2,
    CRTC_H_OVERFLOW = 0x3F,
    CRTC_COUNT,
};

enum {
    GC_SET_RESET,
    GC_ENABLE_SET_RESET,
    GC_COLOUR_COMPARE,
    GC_ROTATE,
    GC_READ_MAP,
    GC_MODE,
    GC_MISC,
    GC_COLOUR_CARE,
    GC_BIT_MASK,
    GC_COUNT = 16,
};

enum {
    ATTR_MODE = VGA_PALETTE_ENTRIES,
    ATTR_OVERSCAN,
    ATTR_PLANE_ENABLE,
    ATTR_PANNING,
    ATTR_COLOUR_SELECT,
    ATTR_MISC = 0x16, /* ET4000 */
    ATTR_MISC_1,
    ATTR_COUNT = 32,
    ATTR_INDEX_DISPLAY = 1 << 5, /* in the index: the display has the palette, not the CPU */
};

enum {
    VBE_ID,
    VBE_WIDTH,
    VBE_HEIGHT,
    VBE_DEPTH,
    VBE_ENABLE,
    VBE_BANK,
    VBE_VIRTUAL_WIDTH,
    VBE_VIRTUAL_HEIGHT,
    VBE_X_OFFSET,
    VBE_Y_OFFSET,
    VBE_MEMORY_BANKS,
    VBE_COUNT,
};

/* The bits of VBE_ENABLE. */
enum { VBE_ON = 0x01, VBE_SHOW_LIMITS = 0x02, VBE_WIDE_DAC = 0x20, VBE_KEEP_MEMORY = 0x80 };

typedef struct VgaDac {
    uint8_t levels[3 * VGA_DAC_ENTRIES]; /* red, green, blue */
    uint8_t pending[3];
    uint8_t mask, read_index, write_index, channel;
    bool reading;
} VgaDac;

typedef struct VgaRegisters {
    uint8_t misc, hercules, mode_control;
    uint8_t read_bank, write_bank;
    uint8_t seq_index, crtc_index, gc_index, attr_index;
    bool attr_wants_data;
    uint8_t seq[SEQ_COUNT], crtc[CRTC_COUNT], gc[GC_COUNT], attr[ATTR_COUNT];
    uint16_t vbe_index, vbe[VBE_COUNT];
    VgaDac dac;
} VgaRegisters;

typedef enum { VGA_PLANAR, VGA_ODD_EVEN, VGA_CHAIN_4 } VgaAddressing;
typedef enum { VGA_WRITE_GENERAL, VGA_WRITE_PLAIN_PLANAR, VGA_WRITE_PLAIN_CHAINED } VgaWritePath;
typedef enum { VGA_REPLACE, VGA_AND, VGA_OR, VGA_XOR } VgaFunction;

/* How the CPU reaches the memory. A 32-bit mask has a byte for each plane. */
typedef struct VgaAccess {
    /* An offset's cell is (base + ((offset & offset_mask) >> offset_shift)) & cell_mask. */
    uint32_t *cells;
    uint32_t read_base, write_base, offset_mask, offset_shift, cell_mask;
    VgaAddressing addressing;
    VgaWritePath path;
    uint32_t map_mask;

    unsigned write_mode, rotate;
    VgaFunction function;
    uint32_t set_reset, enable_set_reset, bit_mask;

    bool compare_reads;
    unsigned read_plane;
    uint32_t colour_compare, colour_care;
} VgaAccess;

/* Lines count from the first one shown; dots from the start of horizontal sync. */
typedef struct VgaTiming {
    uint32_t dot_hz;
    unsigned line_dots, display_start_dot, display_end_dot;
    unsigned lines, display_lines;
    /* The CRTC compares as a line ends, and only the low bits of the two ends. */
    unsigned retrace_start, retrace_end, blank_start, blank_end;
} VgaTiming;

typedef enum {
    VGA_TEXT,
    VGA_SHIFT_PLANAR,
    VGA_SHIFT_INTERLEAVED, /* as the CGA */
    VGA_SHIFT_NIBBLES,     /* for 256 colours */
    VGA_PACKED,
} VgaFormat;

/* What is on the screen. */
typedef struct VgaMode {
    VgaTiming timing;
    VgaFormat format;
    bool screen_off, interrupt_armed;
    unsigned columns, column_pixels;

    uint32_t start_address, pitch; /* in the CRTC's addresses; in bytes if packed */
    unsigned address_shift;        /* 0, 1 or 2 for byte, word or doubleword addressing */
    unsigned address_wrap_bit;     /* the lowest of the bits that the shift brings round */
    uint32_t row_scan_address_bits;
    unsigned preset_row, last_row_scan, split_line;
    bool double_scan, halve_lines;
    unsigned panning;
    bool split_stops_panning;

    bool pair_dots; /* two dots make one 8-bit pixel */
    bool blinking, extend_line_graphics;
    uint32_t fonts[2]; /* by bit 3 of the attribute */
    uint32_t cursor_address;
    unsigned cursor_first, cursor_last, underline_row;
    bool cursor_off;

    unsigned packed_depth; /* in bits: 4 (planar), 8, 15, 16, 24 or 32 */
} VgaMode;

static inline bool vga_vbe_on(const VgaRegisters *registers)
{
    return registers->vbe[VBE_ENABLE] & VBE_ON;
}

/* Depth 4 has four planes of one bit, so that its pixels take one bit of each address. */
static inline unsigned vga_address_bits_per_pixel(unsigned depth)
{
    return depth == 4 ? 1 : (depth + 7) / 8 * 8;
}

/* Whether the window and the display use the packed memory rather than the planes. */
bool vga_uses_packed(const VgaRegisters *registers);
VgaMode vga_decode_mode(const VgaRegisters *registers);
