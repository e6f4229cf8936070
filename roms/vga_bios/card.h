/* The card's registers: IBM's VGA, the ET4000's additions, and Bochs's VBE registers. */
#pragma once

#include "common/far.h"
#include "common/io.h"

enum {
    PORT_CRTC_MONO = 0x3B4,
    PORT_HERCULES = 0x3BF,
    PORT_ATTR = 0x3C0,
    PORT_ATTR_READ,
    PORT_MISC_WRITE,
    PORT_SEQ = 0x3C4,
    PORT_DAC_MASK = 0x3C6,
    PORT_DAC_READ_INDEX,
    PORT_DAC_STATE = PORT_DAC_READ_INDEX,
    PORT_DAC_WRITE_INDEX,
    PORT_DAC_DATA,
    PORT_FEATURE_READ,
    PORT_BANKS_HIGH,
    PORT_MISC_READ,
    PORT_BANKS_LOW,
    PORT_GC,
    PORT_CRTC_COLOUR = 0x3D4,
    PORT_VBE_INDEX = 0x1CE,
    PORT_VBE_DATA,
    /* From the CRTC's port. */
    CRTC_TO_MODE_CONTROL = 4,
    CRTC_TO_STATUS = 6,
};

enum { STATUS_RETRACE = 0x08 };
enum { MISC_COLOUR = 0x01, MISC_MEMORY_ON = 0x02, MISC_POLARITY = 0xC0, MISC_350_LINES = 0x80 };

enum { SEQ_RESET, SEQ_CLOCKING, SEQ_MAP_MASK, SEQ_FONTS, SEQ_MEMORY_MODE, SEQ_AUXILIARY = 7 };
enum { CLOCKING_8_DOTS = 0x01, CLOCKING_SCREEN_OFF = 0x20, ALL_PLANES = 0x0F };

enum {
    CRTC_MAX_ROW = 0x09,
    CRTC_CURSOR_START,
    CRTC_CURSOR_END,
    CRTC_START_HIGH,
    CRTC_START_LOW,
    CRTC_CURSOR_HIGH,
    CRTC_CURSOR_LOW,
    CRTC_V_SYNC_END = 0x11,
    CRTC_V_DISPLAY_END,
    CRTC_OFFSET,
    CRTC_UNDERLINE,
    CRTC_GENERAL = 0x31, /* ET4000, from here on */
    CRTC_RAS_CAS,
    CRTC_EXTENDED_START,
    CRTC_COMPATIBILITY,
    CRTC_OVERFLOW_HIGH,
    CRTC_SYSTEM_1,
    CRTC_SYSTEM_2,
    CRTC_H_OVERFLOW = 0x3F,
};
enum { MAX_ROW_DOUBLE_SCAN = 0x80, ROW_SCAN_BITS = 0x1F, H_OVERFLOW_OFFSET = 0x80 };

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
};
enum { ROTATE_XOR = 0x18, GC_MODE_WRITE_LATCHES = 0x01, GC_MODE_READ_COMPARE = 0x08 };

enum {
    PALETTE_REGISTERS = 16,
    ATTR_MODE = PALETTE_REGISTERS,
    ATTR_OVERSCAN,
    ATTR_PLANE_ENABLE,
    ATTR_PANNING,
    ATTR_COLOUR_SELECT,
    ATTR_MISC = 0x16,    /* ET4000 */
    ATTR_DISPLAY = 0x20, /* in the index: the display has the palette, not the CPU */
};
enum { ATTR_MODE_BLINK = 0x08, ATTR_MODE_16_PAGES = 0x80, ATTR_MISC_PACKED = 0x80 };

enum {
    VBE_WIDTH = 1,
    VBE_HEIGHT,
    VBE_DEPTH,
    VBE_ENABLE,
    VBE_VIRTUAL_WIDTH = 6,
    VBE_X_OFFSET = 8,
    VBE_Y_OFFSET,
};
enum { VBE_ON = 0x01, VBE_WIDE_DAC = 0x20, VBE_LINEAR = 0x40, VBE_KEEP_MEMORY = 0x80 };

enum {
    DAC_ENTRIES = 256,
    BANK_BYTES = 0x10000,
    BANKS = 64,
    PACKED_BYTES = BANKS * BANK_BYTES,
    PLANE_BYTES = 0x10000,
    TEXT_BYTES = 0x8000,
    GRAPHICS_SEGMENT = 0xA000,
    MONO_SEGMENT = 0xB000,
    COLOUR_SEGMENT = 0xB800,
    ROM_SEGMENT = 0xC000,
};
#define LINEAR_BUFFER_ADDRESS UINT32_C(0xD0000000)

/* In the order of both the video parameter table and a saved state. */
typedef struct VgaRegisters {
    uint8_t seq[4]; /* from SEQ_CLOCKING on */
    uint8_t misc, crtc[25], attr[20], gc[9];
} VgaRegisters;

/* The ET4000's and the VBE's, so far as modes differ in them. */
typedef struct PACKED SuperVgaRegisters {
    uint8_t crtc[CRTC_SYSTEM_2 - CRTC_GENERAL + 1], h_overflow, attr_misc;
    uint16_t banks;
    uint16_t vbe[7]; /* all that can be written, from VBE_WIDTH on, but for the bank */
} SuperVgaRegisters;

typedef struct Colour {
    uint8_t red, green, blue;
} Colour;

/* gcc would load these constants as doublewords, for which the ROM has no room. */
#define INDEXED_WRITE(port, index, value)                                                          \
    __asm__ volatile("movw %0, %%dx; movb %1, %%ah; movb %2, %%al; outw %%ax, %%dx"                \
                     :                                                                             \
                     : "i"(port), "qmi"((uint8_t)(value)), "i"(index)                              \
                     : "eax", "edx")
#define seq_write(index, value) INDEXED_WRITE(PORT_SEQ, index, value)
#define gc_write(index, value)  INDEXED_WRITE(PORT_GC, index, value)

uint8_t seq_read(uint8_t index);
uint8_t gc_read(uint8_t index);
uint16_t crtc_port(void);
uint8_t crtc_read(uint8_t index);
void crtc_write(uint8_t index, uint8_t value);
/* A pair of registers, the high byte's first. */
void crtc_write_word(uint8_t index, uint16_t value);
void crtc_change(uint8_t index, uint8_t mask, uint8_t value);
/* Makes the next write to PORT_ATTR an index. */
void attr_expect_index(void);
uint8_t attr_read(uint8_t index);
void attr_write(uint8_t index, uint8_t value);
uint16_t vbe_read(uint16_t index);
void vbe_write(uint16_t index, uint16_t value);
Colour dac_read(uint8_t index);
void dac_write(uint8_t index, Colour colour);

/* The write bank is the low byte, and the read bank the high one. */
uint16_t banks_read(void);
void banks_write(uint16_t banks);

void read_vga_registers(VgaRegisters *registers);
void write_vga_registers(const VgaRegisters *registers);
void read_super_vga_registers(SuperVgaRegisters *registers);
void write_super_vga_registers(const SuperVgaRegisters *registers);

/* Lays the planes out plainly at GRAPHICS_SEGMENT, whatever the mode, until close_planes(). */
typedef struct PlaneAccess {
    uint8_t map_mask, memory_mode, gc[GC_BIT_MASK + 1];
} PlaneAccess;
void open_planes(PlaneAccess *previous);
void close_planes(const PlaneAccess *previous);

/* In entry.S. Both let interrupts in, which a long service does every few milliseconds. */
void allow_interrupts(void);
void wait_for_retrace(void);

/* Between a local variable and any memory. */
void far_load(void *to, FarPointer from, uint16_t bytes);
void far_store(FarPointer to, const void *from, uint16_t bytes);
