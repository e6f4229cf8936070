/* INT 15h function C2h: the PS/2 mouse. Its packets arrive in irq.S. */
#include "bios/ps2.h"

enum { OK, INVALID_FUNCTION, INVALID_INPUT, INTERFACE_ERROR, RESEND, NO_HANDLER };

enum {
    SCALE_1_TO_1 = 0xE6,
    SCALE_2_TO_1 = 0xE7,
    SET_RESOLUTION = 0xE8,
    REQUEST_STATUS = 0xE9,
    IDENTIFY = 0xF2,
    ENABLE = 0xF4,
    DISABLE = 0xF5,
    RESET = 0xFF,

    MOUSE_IRQ_BIT = 0x10,
    MAX_RESOLUTION = 3,
    MAX_PACKET_BYTES = 8,
};

/* A command ends the packet that was on its way. */
static NOINLINE uint8_t send(uint8_t value)
{
    own.mouse_received = 0;
    int answer = ps2_send(PS2_MOUSE, value);
    return answer == PS2_ACK ? OK : answer == PS2_RESEND ? RESEND : INTERFACE_ERROR;
}

static NOINLINE uint8_t receive(void)
{
    return ps2_receive(PS2_MOUSE);
}

INLINE uint8_t send_with_argument(uint8_t command, uint8_t argument)
{
    uint8_t status = send(command);
    return status ? status : send(argument);
}

/* A program that drove the mouse by itself may have left its interrupt off. */
INLINE uint8_t enable(void)
{
    if (!own.mouse_handler.segment && !own.mouse_handler.offset)
        return NO_HANDLER;
    kbc_enable_devices();
    out8(PIC2_DATA, in8(PIC2_DATA) & ~MOUSE_IRQ_BIT);
    return send(ENABLE);
}

INLINE uint8_t reset(Registers *regs)
{
    uint8_t status = send(RESET);
    if (status == OK) {
        regs->bl = receive();
        regs->bh = receive();
    }
    return status;
}

INLINE uint8_t identify(Registers *regs)
{
    uint8_t status = send(IDENTIFY);
    if (status == OK)
        regs->bh = receive();
    return status;
}

INLINE uint8_t report_status(Registers *regs)
{
    uint8_t status = send(REQUEST_STATUS);
    if (status == OK) {
        regs->bl = receive();
        regs->cl = receive();
        regs->dl = receive();
    }
    return status;
}

INLINE uint8_t run(Registers *regs)
{
    static ROM_DATA uint8_t rates[] = {10, 20, 40, 60, 80, 100, 200};
    uint8_t argument = regs->bh;
    switch (regs->al) {
    case 0x00: return argument == 0 ? send(DISABLE) : argument == 1 ? enable() : INVALID_FUNCTION;
    case 0x01: return reset(regs);
    case 0x02:
        return argument < COUNT_OF(rates) ? send_with_argument(PS2_SET_RATE, rates[argument])
                                          : INVALID_INPUT;
    case 0x03:
        return argument <= MAX_RESOLUTION ? send_with_argument(SET_RESOLUTION, argument)
                                          : INVALID_INPUT;
    case 0x04: return identify(regs);
    case 0x05:
        if (argument < 1 || argument > MAX_PACKET_BYTES)
            return INVALID_INPUT;
        own.mouse_packet_bytes = argument;
        return reset(regs);
    case 0x06:
        return argument == 0   ? report_status(regs)
               : argument == 1 ? send(SCALE_1_TO_1)
               : argument == 2 ? send(SCALE_2_TO_1)
                               : INVALID_FUNCTION;
    case 0x07: own.mouse_handler = far_pointer(regs->es, regs->bx); return OK;
    default: return INVALID_FUNCTION;
    }
}

NOINLINE void mouse_service(Registers *regs)
{
    set_status(regs, run(regs));
}
