/* INT 15h function 84h: the game port. */
#include "bios/bios.h"

enum { GAME_PORT = 0x201, BUTTON_BITS = 0xF0, MAX_READS = 2048 };

/* How many reads an axis's pulse lasts, or 0 if nothing is plugged in to end it. */
static NOINLINE uint16_t measure_axis(uint8_t axis_bit)
{
    out8(GAME_PORT, 0);
    for (unsigned reads = 1; reads < MAX_READS; reads++)
        if (!(in8(GAME_PORT) & axis_bit))
            return reads;
    return 0;
}

bool joystick_is_present(void)
{
    return measure_axis(1);
}

NOINLINE void joystick_service(Registers *regs)
{
    enum { BUTTONS, POSITIONS };
    if (regs->dx == BUTTONS) {
        set_status(regs, 0);
        regs->al = in8(GAME_PORT) & BUTTON_BITS;
    } else if (regs->dx == POSITIONS) {
        set_status(regs, 0);
        regs->ax = measure_axis(1);
        regs->bx = measure_axis(2);
        regs->cx = measure_axis(4);
        regs->dx = measure_axis(8);
    } else {
        set_status(regs, UNSUPPORTED);
    }
}
