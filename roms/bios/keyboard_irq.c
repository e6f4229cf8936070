/* INT 9: turns scan codes into keystrokes and shift states. */
#include "bios/keyboard.h"

enum {
    SCAN_CTRL = 0x1D,
    SCAN_LEFT_SHIFT = 0x2A,
    SCAN_RIGHT_SHIFT = 0x36,
    SCAN_PRINT_SCREEN = 0x37,
    SCAN_ALT = 0x38,
    SCAN_CAPS_LOCK = 0x3A,
    SCAN_NUM_LOCK = 0x45,
    SCAN_SCROLL_LOCK = 0x46, /* after E0, Break */
    SCAN_INSERT = 0x52,
    SCAN_DELETE = 0x53,
    SCAN_SYSRQ = 0x54,
    RELEASED = 0x80,
    PREFIX_E0 = 0xE0,
    PREFIX_E1 = 0xE1,

    LEDS_ACKNOWLEDGED = 0x10,
    BREAK_PRESSED = 0x80,
};

/* What is left to do after the end of the interrupt, since it may take long or never return. */
typedef enum {
    NOTHING,
    ANNOUNCE_KEYSTROKE,
    ANNOUNCE_SYSRQ_DOWN,
    ANNOUNCE_SYSRQ_UP,
    PRINT_SCREEN,
    BREAK,
    PAUSE,
    REBOOT,
} Action;

#define SET_BITS(field, bits, on) ((field) = (on) ? (field) | (bits) : (field) & ~(bits))

INLINE Action store(uint16_t keystroke)
{
    return keystroke && store_keystroke(keystroke) ? ANNOUNCE_KEYSTROKE : NOTHING;
}

/* Ctrl or Alt is down while either of its two keys is. */
INLINE void track_pair(uint8_t flag, uint8_t left_bit, bool right, bool down)
{
    uint8_t right_bit = flag;
    if (right)
        SET_BITS(bda.keyboard_mode, right_bit, down);
    else
        SET_BITS(bda.held_keys, left_bit, down);
    SET_BITS(bda.shift_flags, flag, bda.keyboard_mode & right_bit || bda.held_keys & left_bit);
}

/* A key that repeats toggles only once. Returns whether it did. */
INLINE bool track_lock(uint8_t flag, bool down)
{
    bool toggles = down && !(bda.held_keys & flag);
    SET_BITS(bda.held_keys, flag, down);
    if (toggles)
        bda.shift_flags ^= flag;
    return toggles;
}

INLINE Action end_alt_keypad_code(void)
{
    uint8_t character = bda.alt_keypad_code;
    bda.alt_keypad_code = 0;
    return store(character);
}

INLINE Action press_break(void)
{
    bda.key_head = bda.key_tail = bda.key_buffer_start;
    bda.break_flag |= BREAK_PRESSED;
    return BREAK;
}

static NOINLINE Action press_ordinary_key(uint8_t scan, bool grey)
{
    uint8_t flags = bda.shift_flags;
    if (scan == SCAN_DELETE && flags & CTRL && flags & ALT)
        return REBOOT;
    if (bda.held_keys & PAUSED) {
        bda.held_keys &= ~PAUSED;
        return NOTHING;
    }
    if (scan == SCAN_PRINT_SCREEN && grey && !(flags & (CTRL | ALT)))
        return PRINT_SCREEN;
    if (flags & ALT) {
        uint8_t digit = grey ? UINT8_MAX : keymap_keypad_digit(scan);
        bda.alt_keypad_code = digit <= 9 ? bda.alt_keypad_code * 10 + digit : 0;
    }
    uint16_t keystroke = keymap_translate(scan, grey, flags);
    bool is_insert = keystroke == SCAN_INSERT << 8 || keystroke == (SCAN_INSERT << 8 | GREY_KEY);
    return is_insert && !track_lock(INSERT, true) ? NOTHING : store(keystroke);
}

INLINE Action handle_key(uint8_t scan, bool grey, bool down)
{
    switch (scan) {
    case SCAN_LEFT_SHIFT:
    case SCAN_RIGHT_SHIFT:
        /* The keyboard wraps some grey keys in a false Shift. */
        if (!grey)
            SET_BITS(bda.shift_flags, scan == SCAN_LEFT_SHIFT ? LEFT_SHIFT : RIGHT_SHIFT, down);
        return NOTHING;
    case SCAN_CTRL: track_pair(CTRL, LEFT_CTRL, grey, down); return NOTHING;
    case SCAN_ALT:
        track_pair(ALT, LEFT_ALT, grey, down);
        return bda.shift_flags & ALT ? NOTHING : end_alt_keypad_code();
    case SCAN_CAPS_LOCK: track_lock(CAPS_LOCK, down); return NOTHING;
    case SCAN_NUM_LOCK: track_lock(NUM_LOCK, down); return NOTHING;
    case SCAN_SCROLL_LOCK:
        if (down && (grey || bda.shift_flags & CTRL))
            return press_break();
        track_lock(SCROLL_LOCK, down);
        return NOTHING;
    case SCAN_SYSRQ:
        if (down == ((bda.held_keys & SYSRQ) != 0))
            return NOTHING;
        bda.held_keys ^= SYSRQ;
        return down ? ANNOUNCE_SYSRQ_DOWN : ANNOUNCE_SYSRQ_UP;
    default:
        if (scan == SCAN_INSERT && !down)
            track_lock(INSERT, false);
        return down ? press_ordinary_key(scan, grey) : NOTHING;
    }
}

static NOINLINE Action handle_code(uint8_t code)
{
    if (code == PS2_ACK) {
        uint8_t leds = bda.keyboard_leds;
        bda.keyboard_leds = leds & SETTING_LEDS ? leds & ~SETTING_LEDS : leds | LEDS_ACKNOWLEDGED;
        if (leds & SETTING_LEDS)
            kbc_write(KBC_DATA, leds & LED_BITS);
        return NOTHING;
    }
    if (code == PREFIX_E0 || code == PREFIX_E1) {
        bda.keyboard_mode |= code == PREFIX_E0 ? AFTER_E0 : AFTER_E1;
        return NOTHING;
    }

    /* Pause sends E1 1D 45 and at once E1 9D C5. */
    uint8_t mode = bda.keyboard_mode, scan = code & ~RELEASED;
    if (mode & AFTER_E1 && scan == SCAN_CTRL)
        return NOTHING;
    bda.keyboard_mode = mode & ~(AFTER_E0 | AFTER_E1);
    if (!(mode & AFTER_E1))
        return handle_key(scan, mode & AFTER_E0, !(code & RELEASED));
    return code == SCAN_NUM_LOCK && !(bda.held_keys & PAUSED) ? PAUSE : NOTHING;
}

static NOINLINE void carry_out(Action action)
{
    switch (action) {
    case NOTHING: break;
    case ANNOUNCE_KEYSTROKE: run_foreign("movw $0x9102, %%ax; int $0x15"); break;
    case ANNOUNCE_SYSRQ_DOWN: run_foreign("movw $0x8500, %%ax; int $0x15"); break;
    case ANNOUNCE_SYSRQ_UP: run_foreign("movw $0x8501, %%ax; int $0x15"); break;
    case PRINT_SCREEN: run_foreign("int $0x05"); break;
    case BREAK:
        run_foreign("int $0x1B");
        store_keystroke(0);
        break;
    case PAUSE:
        for (bda.held_keys |= PAUSED; bda.held_keys & PAUSED;)
            wait_for_interrupt();
        break;
    case REBOOT: bda.reset_flag = WARM_BOOT; __asm__ volatile("ljmp $0xFFFF, $0");
    }
}

/* A program that hooks the interrupt may have turned the keyboard off, as IBM's handler does. */
ENTRY void keyboard_interrupt(Registers *regs)
{
    kbc_write(KBC_COMMAND, KBC_ENABLE_KEYBOARD);
    Action action = handle_code(regs->al);
    update_leds();
    out8(PIC1_COMMAND, PIC_EOI);
    carry_out(action);
}
