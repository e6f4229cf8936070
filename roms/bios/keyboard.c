/* INT 16h, apart from the shift states, which are in entries.S. */
#include "bios/keyboard.h"

enum {
    ENHANCED_FUNCTION = 0x10,
    LAST_OLD_SCAN = 0x84,
    DEFAULT_TYPEMATIC = 0x2B, /* half a second, and then 10.9 a second */
    MAX_DELAY = 3,
    MAX_RATE = 0x1F,
    NOT_OFFERED = -1,
};

void keyboard_init(void)
{
    enum { SET_DEFAULTS = 0xF6, MOUSE_PACKET_BYTES = 3 };
    kbc_enable_devices();
    ps2_send(PS2_MOUSE, SET_DEFAULTS);
    ps2_send(PS2_KEYBOARD, SET_DEFAULTS);
    own.mouse_packet_bytes = MOUSE_PACKET_BYTES;
    own.typematic = DEFAULT_TYPEMATIC;

    bda.key_head = bda.key_tail = bda.key_buffer_start = offsetof(Bda, key_buffer);
    bda.key_buffer_end = offsetof(Bda, key_buffer) + sizeof bda.key_buffer;
    bda.keyboard_mode = ENHANCED;
}

/* Functions 0 and 1 give only what the AT's first keyboard could type. */
INLINE int32_t present(uint16_t keystroke, bool enhanced)
{
    uint8_t scan = keystroke >> 8, character = keystroke;
    if (scan == 0)
        return keystroke;
    if (enhanced)
        return character == NEW_COMBINATION ? scan << 8 : keystroke;
    if (scan == GREY_KEY)
        return (character == '/' ? 0x3500 : 0x1C00) | character;
    if (scan > LAST_OLD_SCAN || character == NEW_COMBINATION)
        return NOT_OFFERED;
    return character == GREY_KEY ? scan << 8 : keystroke;
}

/* Puts the next keystroke in AX, if there is one, and leaves it in the buffer. */
static NOINLINE bool peek(Registers *regs)
{
    update_leds();
    for (; bda.key_head != bda.key_tail; bda.key_head = next_key_slot(bda.key_head)) {
        int32_t keystroke =
            present(far_read16(BDA_SEGMENT, bda.key_head), regs->ah & ENHANCED_FUNCTION);
        if (keystroke != NOT_OFFERED) {
            regs->ax = keystroke;
            return true;
        }
    }
    return false;
}

static NOINLINE void read_key(Registers *regs)
{
    if (!peek(regs)) {
        run_foreign("movw $0x9002, %%ax; clc; int $0x15"); /* device busy */
        while (!peek(regs))
            wait_for_interrupt();
    }
    bda.key_head = next_key_slot(bda.key_head);
}

/* Programs poll with interrupts off, and count on this call to turn them on. */
static NOINLINE void check_for_key(Registers *regs)
{
    regs->flags |= FLAG_INTERRUPT;
    set_flag(regs, FLAG_ZERO, !peek(regs));
}

static NOINLINE void send(uint8_t value)
{
    ps2_send(PS2_KEYBOARD, value);
}

static NOINLINE void typematic_service(Registers *regs)
{
    enum { RESTORE = 0, SET = 5, GET = 6 };
    if (regs->al == GET) {
        regs->bh = own.typematic >> 5;
        regs->bl = own.typematic & MAX_RATE;
    } else if (regs->al == RESTORE ||
               (regs->al == SET && regs->bh <= MAX_DELAY && regs->bl <= MAX_RATE)) {
        own.typematic = regs->al == SET ? regs->bh << 5 | regs->bl : DEFAULT_TYPEMATIC;
        send(PS2_SET_RATE);
        send(own.typematic);
    }
}

ENTRY void keyboard_service(Registers *regs)
{
    /* Functions 0300h, 0305h, 0306h, 0Ah, and 10h to 12h. */
    enum { CAPABILITIES = 0x3D, ENHANCED_KEYBOARD_ID = 0x41AB };
    switch (regs->ah) {
    case 0x00:
    case 0x10: read_key(regs); break;
    case 0x01:
    case 0x11: check_for_key(regs); break;
    case 0x03: typematic_service(regs); break;
    case 0x05: regs->al = !store_keystroke(regs->cx); break;
    case 0x09: regs->al = CAPABILITIES; break;
    case 0x0A: regs->bx = ENHANCED_KEYBOARD_ID; break;
    /* IBM's dispatcher subtracts its last function from AH, and KEYB tests for 12h in this way. */
    case 0x92: regs->ah = 0x80; break;
    default: break;
    }
}
