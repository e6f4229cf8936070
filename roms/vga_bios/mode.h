/* The video modes that function 00h knows, and the BIOS's flags about them. */
#pragma once

#include "common/bda.h"
#include "common/registers.h"
#include "vga_bios/card.h"

/* bda.video_control */
enum {
    CONTROL_NO_CURSOR_EMULATION = 0x01,
    CONTROL_MONO = 0x02,
    CONTROL_256_KIB = 0x60,
    CONTROL_MEMORY_KEPT = 0x80,
};

/* bda.video_options. With neither number of lines, text modes have 350. */
enum {
    OPTION_VGA_ACTIVE = 0x01,
    OPTION_GREY = 0x02,
    OPTION_MONO_MONITOR = 0x04,
    OPTION_KEEP_PALETTE = 0x08,
    OPTION_400_LINES = 0x10,
    OPTION_200_LINES = 0x80,
};

/* bda.cga_mode_control and bda.equipment */
enum { CGA_BLINK = 0x20 };
enum { EQUIPMENT_DISPLAY = 0x30, EQUIPMENT_COLOUR = 0x20, EQUIPMENT_MONO = 0x30 };

enum { VECTOR_UPPER_FONT = 0x1F, VECTOR_GRAPHICS_FONT = 0x43 };

enum {
    COLOUR_TEXT_MODE = 0x03,
    MONO_TEXT_MODE = 0x07,
    LAST_IBM_MODE = 0x13,
    /* What function 0Fh reports for a VBE mode that has no number of Tseng's. */
    UNNUMBERED_MODE = 0x7F,
    MODE_NUMBER_KEEP_MEMORY = 0x80,
};

typedef enum { MODEL_TEXT, MODEL_CGA, MODEL_PLANAR, MODEL_PACKED } MemoryModel;

enum {
    MODE_FAST_CLOCK = 1 << 0,    /* takes its dot clock from the ET4000's second set */
    MODE_BANKED = 1 << 1,        /* lies in the packed memory */
    MODE_VBE_REGISTERS = 1 << 2, /* they give its size and depth, not the CRTC */
};

typedef struct Mode {
    uint8_t number, model, depth, pages, parameters, flags;
    uint16_t lines;
} Mode;

/* NULL if there is none. */
ROM Mode *find_mode(uint8_t number);
/* Taken as text if a program has put a number of its own into the BIOS's data. */
ROM Mode *current_mode(void);
/* The lines of the picture: 200, 350 or 400 in IBM's text modes, as the card is set now. */
unsigned current_lines(void);

/* Leaves the VBE registers off. */
void set_mode(ROM Mode *mode, bool keep_memory);
