#include "chipset/keyboard.h"

enum {
    SET_LEDS = 0xED,
    ECHO = 0xEE,
    SELECT_SCAN_SET = 0xF0,
    FIRST_SET3_COMMAND = 0xF7,
    FIRST_SET3_KEY_COMMAND = 0xFB,
    FIRST_COMMAND = SET_LEDS,

    DEFAULT_TYPEMATIC = 0x2B, /* 10.9 a second, after half a second */
    ROOM_FOR_BREAKS = 48,     /* kept free of presses, so that no key is left down */

    USAGE_PRINT_SCREEN = 0x46,
    USAGE_PAUSE = 0x48,
    USAGE_LEFT_CTRL = 0xE0,
    USAGE_LEFT_SHIFT = 0xE1,
    USAGE_LEFT_ALT = 0xE2,
    LEFT_TO_RIGHT = 4,

    CODE_FALSE_SHIFT = 0xE012,
    CODE_SYSRQ = 0x84,
    CODE_BREAK = 0xE07E,
    CODE_PAUSE_FIRST = 0xE114,
    CODE_PAUSE_SECOND = 0x77,
};

/* Set 2 by USB usage, with any prefix in the high byte. */
/* clang-format off */
static const uint16_t set2_codes[KEYBOARD_USAGES] = {
    /* A to Z */
    [0x04] = 0x1C, 0x32, 0x21, 0x23, 0x24, 0x2B, 0x34, 0x33, 0x43, 0x3B, 0x42, 0x4B, 0x3A,
             0x31, 0x44, 0x4D, 0x15, 0x2D, 0x1B, 0x2C, 0x3C, 0x2A, 0x1D, 0x22, 0x35, 0x1A,
    /* 1 to 9, 0 */
    [0x1E] = 0x16, 0x1E, 0x26, 0x25, 0x2E, 0x36, 0x3D, 0x3E, 0x46, 0x45,
    /* Enter, Esc, Backspace, Tab, Space */
    [0x28] = 0x5A, 0x76, 0x66, 0x0D, 0x29,
    /* - = [ ] \ # ; ' ` , . / and Caps Lock */
    [0x2D] = 0x4E, 0x55, 0x54, 0x5B, 0x5D, 0x5D, 0x4C, 0x52, 0x0E, 0x41, 0x49, 0x4A, 0x58,
    /* F1 to F12 */
    [0x3A] = 0x05, 0x06, 0x04, 0x0C, 0x03, 0x0B, 0x83, 0x0A, 0x01, 0x09, 0x78, 0x07,
    /* Print Screen, Scroll Lock, Pause, Insert, Home, Page Up, Delete, End, Page Down */
    [0x46] = 0xE07C, 0x7E, CODE_PAUSE_FIRST, 0xE070, 0xE06C, 0xE07D, 0xE071, 0xE069, 0xE07A,
    /* Right, left, down, up */
    [0x4F] = 0xE074, 0xE06B, 0xE072, 0xE075,
    /* The keypad: Num Lock, divide, times, minus, plus, Enter, 1 to 9, 0, point */
    [0x53] = 0x77, 0xE04A, 0x7C, 0x7B, 0x79, 0xE05A,
             0x69, 0x72, 0x7A, 0x6B, 0x73, 0x74, 0x6C, 0x75, 0x7D, 0x70, 0x71,
    /* The 102nd key, Menu */
    [0x64] = 0x61, 0xE02F,
    /* Brazil's keypad comma; Ro, Kana, Yen, Henkan, Muhenkan */
    [0x85] = 0x6D,
    [0x87] = 0x51, 0x13, 0x6A, 0x64, 0x67,
    /* Ctrl, Shift, Alt and Windows: left, then right */
    [0xE0] = 0x14, 0x12, 0x11, 0xE01F, 0xE014, 0x59, 0xE011, 0xE027,
};

static const uint8_t set1_of_set2[] = {
    0xFF, 0x43, 0x41, 0x3F, 0x3D, 0x3B, 0x3C, 0x58, 0x64, 0x44, 0x42, 0x40, 0x3E, 0x0F, 0x29, 0x59,
    0x65, 0x38, 0x2A, 0x70, 0x1D, 0x10, 0x02, 0x5A, 0x66, 0x71, 0x2C, 0x1F, 0x1E, 0x11, 0x03, 0x5B,
    0x67, 0x2E, 0x2D, 0x20, 0x12, 0x05, 0x04, 0x5C, 0x68, 0x39, 0x2F, 0x21, 0x14, 0x13, 0x06, 0x5D,
    0x69, 0x31, 0x30, 0x23, 0x22, 0x15, 0x07, 0x5E, 0x6A, 0x72, 0x32, 0x24, 0x16, 0x08, 0x09, 0x5F,
    0x6B, 0x33, 0x25, 0x17, 0x18, 0x0B, 0x0A, 0x60, 0x6C, 0x34, 0x35, 0x26, 0x27, 0x19, 0x0C, 0x61,
    0x6D, 0x73, 0x28, 0x74, 0x1A, 0x0D, 0x62, 0x6E, 0x3A, 0x36, 0x1C, 0x1B, 0x75, 0x2B, 0x63, 0x76,
    0x55, 0x56, 0x77, 0x78, 0x79, 0x7A, 0x0E, 0x7B, 0x7C, 0x4F, 0x7D, 0x4B, 0x47, 0x7E, 0x7F, 0x6F,
    0x52, 0x53, 0x50, 0x4C, 0x4D, 0x48, 0x01, 0x45, 0x57, 0x4E, 0x51, 0x4A, 0x37, 0x49, 0x46, 0x54,
    0x80, 0x81, 0x82, 0x41, 0x54,
};
/* clang-format on */

uint8_t keyboard_translate(uint8_t code)
{
    return code < sizeof set1_of_set2 ? set1_of_set2[code] : code;
}

static void send_code(Keyboard *keyboard, uint16_t code, bool down)
{
    uint8_t prefix = code >> 8, last = code;
    if (prefix)
        PS2_SEND(&keyboard->queue, prefix);
    if (keyboard->scan_set == 1)
        PS2_SEND(&keyboard->queue, keyboard_translate(last) | (down ? 0 : SET1_BREAK_BIT));
    else if (down)
        PS2_SEND(&keyboard->queue, last);
    else
        PS2_SEND(&keyboard->queue, SET2_BREAK_PREFIX, last);
}

static bool either_down(const Keyboard *keyboard, unsigned left_usage)
{
    return keyboard->down[left_usage] || keyboard->down[left_usage + LEFT_TO_RIGHT];
}

/* Pause sends its press and its release together. */
static void send_pause(Keyboard *keyboard, bool down)
{
    if (either_down(keyboard, USAGE_LEFT_CTRL)) {
        send_code(keyboard, CODE_BREAK, down);
    } else {
        send_code(keyboard, CODE_PAUSE_FIRST, down);
        send_code(keyboard, CODE_PAUSE_SECOND, down);
    }
}

/* On its own, Print Screen poses as the shifted keypad star that it once was. */
static void send_print_screen(Keyboard *keyboard, bool down)
{
    if (either_down(keyboard, USAGE_LEFT_ALT)) {
        send_code(keyboard, CODE_SYSRQ, down);
        return;
    }
    bool alone =
        !either_down(keyboard, USAGE_LEFT_CTRL) && !either_down(keyboard, USAGE_LEFT_SHIFT);
    if (alone && down)
        send_code(keyboard, CODE_FALSE_SHIFT, true);
    send_code(keyboard, set2_codes[USAGE_PRINT_SCREEN], down);
    if (alone && !down)
        send_code(keyboard, CODE_FALSE_SHIFT, false);
}

static void send_key(Keyboard *keyboard, uint8_t usage, bool down)
{
    if (usage == USAGE_PRINT_SCREEN) {
        send_print_screen(keyboard, down);
    } else if (usage != USAGE_PAUSE) {
        send_code(keyboard, set2_codes[usage], down);
    } else if (down) {
        send_pause(keyboard, true);
        send_pause(keyboard, false);
    }
}

static Clock repeat_delay(const Keyboard *keyboard)
{
    return (bits(keyboard->typematic, 6, 5) + 1) * CLOCK_HZ / 4;
}

static Clock repeat_period(const Keyboard *keyboard)
{
    unsigned mantissa = 8 + bits(keyboard->typematic, 2, 0);
    return (mantissa << bits(keyboard->typematic, 4, 3)) * CLOCK_HZ / 240;
}

void keyboard_key(Keyboard *keyboard, Clock now, uint8_t usage, bool down)
{
    if (!set2_codes[usage] || keyboard->down[usage] == down)
        return;
    if (down && keyboard->queue.count > PS2_QUEUE_BYTES - ROOM_FOR_BREAKS)
        return;
    keyboard->down[usage] = down;
    if (!keyboard->scanning)
        return;
    send_key(keyboard, usage, down);
    if (down)
        keyboard->repeating = usage;
    if (usage == keyboard->repeating)
        keyboard->next_repeat =
            down && usage != USAGE_PAUSE ? now + repeat_delay(keyboard) : CLOCK_NEVER;
}

/* Repeats are not buffered: they are lost while the guest does not read. */
void keyboard_repeat(Keyboard *keyboard, Clock now)
{
    if (keyboard->queue.count == 0)
        send_key(keyboard, keyboard->repeating, true);
    keyboard->next_repeat = now + repeat_period(keyboard);
}

static void start_afresh(Keyboard *keyboard, bool scanning)
{
    keyboard->queue.count = 0;
    keyboard->next_repeat = CLOCK_NEVER;
    keyboard->scanning = scanning;
}

static void set_defaults(Keyboard *keyboard, bool scanning)
{
    start_afresh(keyboard, scanning);
    keyboard->typematic = DEFAULT_TYPEMATIC;
    keyboard->scan_set = 2;
}

static void take_argument(Keyboard *keyboard, uint8_t command, uint8_t value)
{
    if (command == SET_LEDS)
        keyboard->leds = value;
    else if (command == PS2_SET_RATE)
        keyboard->typematic = value;
    else if (command == SELECT_SCAN_SET && value == 0)
        PS2_ANSWER(&keyboard->queue, keyboard->scan_set);
    else if (command == SELECT_SCAN_SET && value <= 3)
        keyboard->scan_set = value;
    PS2_ANSWER(&keyboard->queue, PS2_ACK);
}

static void take_command(Keyboard *keyboard, uint8_t command)
{
    Ps2Queue *queue = &keyboard->queue;
    switch (command) {
    case ECHO: PS2_ANSWER(queue, ECHO); return;
    case PS2_RESEND: PS2_ANSWER(queue, queue->last_sent); return;
    case PS2_IDENTIFY: PS2_ANSWER(queue, 0xAB, 0x83); break;
    case SET_LEDS:
    case SELECT_SCAN_SET:
    case PS2_SET_RATE: keyboard->command = command; break;
    case PS2_ENABLE: start_afresh(keyboard, true); break;
    case PS2_DISABLE: set_defaults(keyboard, false); break;
    case PS2_SET_DEFAULTS: set_defaults(keyboard, true); break;
    case PS2_RESET:
        set_defaults(keyboard, true);
        keyboard->leds = 0;
        PS2_ANSWER(queue, PS2_SELF_TEST_PASSED);
        break;
    default:
        if (command < FIRST_SET3_COMMAND) {
            PS2_ANSWER(queue, PS2_RESEND);
            return;
        }
        if (command >= FIRST_SET3_KEY_COMMAND)
            keyboard->command = command;
    }
    PS2_ANSWER(queue, PS2_ACK);
}

void keyboard_receive(Keyboard *keyboard, uint8_t byte)
{
    uint8_t waiting = keyboard->command;
    keyboard->command = 0;
    if (waiting && byte < FIRST_COMMAND)
        take_argument(keyboard, waiting, byte);
    else
        take_command(keyboard, byte);
}

void keyboard_init(Keyboard *keyboard)
{
    *keyboard = (Keyboard){0};
    set_defaults(keyboard, true);
}

void keyboard_serialize(Keyboard *keyboard, State *state)
{
    ps2_queue_serialize(&keyboard->queue, state);
    STATE_ARRAY(state, keyboard, down);
    STATE_FIELD(state, keyboard, command);
    STATE_FIELD(state, keyboard, scan_set);
    STATE_FIELD(state, keyboard, leds);
    STATE_FIELD(state, keyboard, typematic);
    STATE_FIELD(state, keyboard, scanning);
    STATE_FIELD(state, keyboard, repeating);
    STATE_FIELD(state, keyboard, next_repeat);
}
