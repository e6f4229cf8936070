/* The US keyboard's keystrokes, from the tables in IBM's PS/2 BIOS reference. */
#include "bios/keyboard.h"

enum { ENTER = 0x1C, SLASH = 0x35, PRINT_SCREEN = 0x37, KEYPAD_FIRST = 0x47, KEYPAD_LAST = 0x53 };

typedef struct Key {
    uint16_t plain, shifted, with_ctrl, with_alt;
} Key;

/* The first two are characters, and the others whole keystrokes. */
#define KEY(scan, plain, shifted, with_ctrl, with_alt)                                             \
    [scan] = {(scan) << 8 | (plain), (scan) << 8 | (shifted), with_ctrl, with_alt}
#define LETTER(scan, c) KEY(scan, c, (c) - 'a' + 'A', (scan) << 8 | ((c) - 'a' + 1), (scan) << 8)
#define FUNCTION_KEY(n)                                                                            \
    [0x3A + (n)] = {(0x3A + (n)) << 8, (0x53 + (n)) << 8, (0x5D + (n)) << 8, (0x67 + (n)) << 8}

static ROM_DATA Key keys[] = {
    KEY(0x01, 0x1B, 0x1B, 0x011B, 0x01F0),
    KEY(0x02, '1', '!', 0, 0x7800),
    KEY(0x03, '2', '@', 0x0300, 0x7900),
    KEY(0x04, '3', '#', 0, 0x7A00),
    KEY(0x05, '4', '$', 0, 0x7B00),
    KEY(0x06, '5', '%', 0, 0x7C00),
    KEY(0x07, '6', '^', 0x071E, 0x7D00),
    KEY(0x08, '7', '&', 0, 0x7E00),
    KEY(0x09, '8', '*', 0, 0x7F00),
    KEY(0x0A, '9', '(', 0, 0x8000),
    KEY(0x0B, '0', ')', 0, 0x8100),
    KEY(0x0C, '-', '_', 0x0C1F, 0x8200),
    KEY(0x0D, '=', '+', 0, 0x8300),
    KEY(0x0E, '\b', '\b', 0x0E7F, 0x0EF0),
    KEY(0x0F, '\t', 0, 0x9400, 0xA500),
    LETTER(0x10, 'q'),
    LETTER(0x11, 'w'),
    LETTER(0x12, 'e'),
    LETTER(0x13, 'r'),
    LETTER(0x14, 't'),
    LETTER(0x15, 'y'),
    LETTER(0x16, 'u'),
    LETTER(0x17, 'i'),
    LETTER(0x18, 'o'),
    LETTER(0x19, 'p'),
    KEY(0x1A, '[', '{', 0x1A1B, 0x1AF0),
    KEY(0x1B, ']', '}', 0x1B1D, 0x1BF0),
    KEY(0x1C, '\r', '\r', 0x1C0A, 0x1CF0),
    LETTER(0x1E, 'a'),
    LETTER(0x1F, 's'),
    LETTER(0x20, 'd'),
    LETTER(0x21, 'f'),
    LETTER(0x22, 'g'),
    LETTER(0x23, 'h'),
    LETTER(0x24, 'j'),
    LETTER(0x25, 'k'),
    LETTER(0x26, 'l'),
    KEY(0x27, ';', ':', 0, 0x27F0),
    KEY(0x28, '\'', '"', 0, 0x28F0),
    KEY(0x29, '`', '~', 0, 0x29F0),
    KEY(0x2B, '\\', '|', 0x2B1C, 0x2BF0),
    LETTER(0x2C, 'z'),
    LETTER(0x2D, 'x'),
    LETTER(0x2E, 'c'),
    LETTER(0x2F, 'v'),
    LETTER(0x30, 'b'),
    LETTER(0x31, 'n'),
    LETTER(0x32, 'm'),
    KEY(0x33, ',', '<', 0, 0x33F0),
    KEY(0x34, '.', '>', 0, 0x34F0),
    KEY(0x35, '/', '?', 0, 0x35F0),
    KEY(0x37, '*', '*', 0x9600, 0x37F0),
    KEY(0x39, ' ', ' ', 0x3920, 0x3920),
    FUNCTION_KEY(1),
    FUNCTION_KEY(2),
    FUNCTION_KEY(3),
    FUNCTION_KEY(4),
    FUNCTION_KEY(5),
    FUNCTION_KEY(6),
    FUNCTION_KEY(7),
    FUNCTION_KEY(8),
    FUNCTION_KEY(9),
    FUNCTION_KEY(10),
    KEY(0x47, 0, '7', 0x7700, 0),
    KEY(0x48, 0, '8', 0x8D00, 0),
    KEY(0x49, 0, '9', 0x8400, 0),
    KEY(0x4A, '-', '-', 0x8E00, 0x4AF0),
    KEY(0x4B, 0, '4', 0x7300, 0),
    KEY(0x4C, NEW_COMBINATION, '5', 0x8F00, 0),
    KEY(0x4D, 0, '6', 0x7400, 0),
    KEY(0x4E, '+', '+', 0x9000, 0x4EF0),
    KEY(0x4F, 0, '1', 0x7500, 0),
    KEY(0x50, 0, '2', 0x9100, 0),
    KEY(0x51, 0, '3', 0x7600, 0),
    KEY(0x52, 0, '0', 0x9200, 0),
    KEY(0x53, 0, '.', 0x9300, 0),
    KEY(0x56, '\\', '|', 0, 0),
    [0x57] = {0x8500, 0x8700, 0x8900, 0x8B00},
    [0x58] = {0x8600, 0x8800, 0x8A00, 0x8C00},
};

INLINE bool is_on_keypad(uint8_t scan)
{
    return scan >= KEYPAD_FIRST && scan <= KEYPAD_LAST;
}

uint8_t keymap_keypad_digit(uint8_t scan)
{
    return is_on_keypad(scan) ? keys[scan].shifted - '0' : UINT8_MAX;
}

/* No lock or Shift changes a grey key. */
INLINE uint16_t translate_grey(uint8_t scan, uint8_t shift_flags)
{
    enum { ALT_CURSOR_KEYS = 0x50 };
    bool alt = shift_flags & ALT, ctrl = shift_flags & CTRL;
    if (scan == ENTER)
        return alt ? 0xA600 : ctrl ? 0xE00A : 0xE00D;
    if (scan == SLASH)
        return alt ? 0xA400 : ctrl ? 0x9500 : 0xE02F;
    if (scan == PRINT_SCREEN)
        return ctrl && !alt ? 0x7200 : 0;
    if (!is_on_keypad(scan))
        return 0;
    if (alt)
        return (scan + ALT_CURSOR_KEYS) << 8;
    return (ctrl ? keys[scan].with_ctrl : scan << 8) | GREY_KEY;
}

NOINLINE uint16_t keymap_translate(uint8_t scan, bool grey, uint8_t shift_flags)
{
    if (grey)
        return translate_grey(scan, shift_flags);
    if (scan >= COUNT_OF(keys))
        return 0;
    ROM Key *key = &keys[scan];
    if (shift_flags & ALT)
        return key->with_alt;
    if (shift_flags & CTRL)
        return key->with_ctrl;
    uint8_t character = key->plain;
    uint8_t lock = character >= 'a' && character <= 'z' ? CAPS_LOCK
                   : is_on_keypad(scan)                 ? NUM_LOCK
                                                        : 0;
    bool shifted = shift_flags & (LEFT_SHIFT | RIGHT_SHIFT), locked = shift_flags & lock;
    return shifted != locked ? key->shifted : key->plain;
}
