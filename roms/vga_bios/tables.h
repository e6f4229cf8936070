/*
 * The tables that programs find through the save pointer at 40:A8, and may replace with their own.
 * The layouts are those of IBM's PS/2 BIOS reference.
 */
#pragma once

#include "vga_bios/card.h"

typedef struct PACKED VideoParameters {
    uint8_t columns, last_row, character_height;
    uint16_t page_bytes;
    VgaRegisters registers;
} VideoParameters;

/* Places in the video parameter table. Tseng's modes take those that IBM reserves, and more. */
enum {
    PARAMETERS_200_LINES = 0x00, /* modes 0 to 6 */
    PARAMETERS_07_350_LINES = 0x07,
    PARAMETERS_21,
    PARAMETERS_22,
    PARAMETERS_23,
    PARAMETERS_24,
    PARAMETERS_26,
    PARAMETERS_0D,
    PARAMETERS_0E,
    PARAMETERS_29,
    PARAMETERS_2A,
    PARAMETERS_0F,
    PARAMETERS_10,
    PARAMETERS_350_LINES,                            /* modes 0 to 3 */
    PARAMETERS_400_LINES = PARAMETERS_350_LINES + 4, /* modes 0 and 1, then 2 and 3 */
    PARAMETERS_07 = PARAMETERS_400_LINES + 2,
    PARAMETERS_11,
    PARAMETERS_12,
    PARAMETERS_13,
    PARAMETERS_25,
    PARAMETERS_2D,
    PARAMETERS_2E,
    PARAMETERS_2F,
    PARAMETERS_30,
    PARAMETERS_COUNT,
};

extern ROM VideoParameters video_parameters[PARAMETERS_COUNT];

typedef struct SavePointers {
    FarPointer parameters;
    FarPointer palette_copy; /* gets the palette registers, and then the overscan register */
    FarPointer text_font, graphics_font, secondary, reserved[2];
} SavePointers;

typedef struct PACKED SecondarySavePointers {
    uint16_t bytes;
    FarPointer display_combinations, second_text_font, palette_profile, reserved[3];
} SecondarySavePointers;

/* Each of the next four is followed by a list of the modes that it applies to, ended by FFh. */
typedef struct PACKED TextFontOverride {
    uint8_t height, block;
    uint16_t count, first;
    FarPointer glyphs;
    uint8_t rows; /* FFh for as many as fit */
} TextFontOverride;

typedef struct PACKED SecondTextFontOverride {
    uint8_t height, block, reserved;
    FarPointer glyphs;
} SecondTextFontOverride;

typedef struct PACKED GraphicsFontOverride {
    uint8_t rows;
    uint16_t height;
    FarPointer glyphs;
} GraphicsFontOverride;

typedef struct PACKED PaletteProfile {
    int8_t underline; /* 1 for on, -1 for off, 0 for the mode's own */
    uint8_t reserved[3];
    uint16_t register_count, first_register;
    FarPointer registers;
    uint16_t colour_count, first_colour;
    FarPointer colours;
} PaletteProfile;

typedef struct DisplayCombinations {
    uint8_t count, version, highest_code, reserved;
    uint8_t pairs[16][2];
} DisplayCombinations;

extern ROM DisplayCombinations display_combinations;
/* In our table, a colour VGA alone. */
enum { COLOUR_VGA_COMBINATION = 11 };

/* Points 40:A8 at our tables. */
void install_tables(void);

/* A pointer from the tables in force. Its segment and offset are 0 if there is no such table. */
#define SAVE_POINTER(field)           save_pointer(offsetof(SavePointers, field))
#define SECONDARY_SAVE_POINTER(field) secondary_save_pointer(offsetof(SecondarySavePointers, field))
FarPointer save_pointer(unsigned offset);
FarPointer secondary_save_pointer(unsigned offset);

INLINE bool is_null(FarPointer pointer)
{
    return !(pointer.segment | pointer.offset);
}

/* Copies the override at `table`, if there is one and it applies to the present mode. */
bool load_override(void *override, FarPointer table, unsigned bytes);
