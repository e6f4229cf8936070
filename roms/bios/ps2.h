/* Commands for the keyboard and the mouse, through the 8042. */
#pragma once

#include "bios/bios.h"

/* Each is the value of the status port's KBC_FROM_MOUSE for a byte from that device. */
typedef enum { PS2_KEYBOARD = 0, PS2_MOUSE = KBC_FROM_MOUSE } Ps2Device;

enum { PS2_SET_RATE = 0xF3, PS2_ACK = 0xFA, PS2_RESEND = 0xFE, PS2_SILENT = -1 };

INLINE void kbc_write(uint16_t port, uint8_t value)
{
    while (in8(KBC_STATUS) & KBC_INPUT_FULL)
        ;
    out8(port, value);
}

/* Both devices and their interrupts, scan codes of set 1, and the system flag. */
INLINE void kbc_enable_devices(void)
{
    enum { WRITE_MODE = 0x60, MODE = 0x47 };
    kbc_write(KBC_COMMAND, WRITE_MODE);
    kbc_write(KBC_DATA, MODE);
}

/* The device's next byte, or PS2_SILENT. Interrupts stay off, so its handler cannot take it. */
INLINE int ps2_receive(Ps2Device device)
{
    enum { MAX_POLLS = 0x40000 }; /* at least 20 ms */
    for (uint32_t polls = MAX_POLLS; polls; polls--) {
        uint8_t status = in8(KBC_STATUS);
        if (!(status & KBC_OUTPUT_FULL))
            continue;
        if ((status & KBC_FROM_MOUSE) == device)
            return in8(KBC_DATA);
        /* The other device's byte is in the way. It is dropped if its handler does not come. */
        __asm__ volatile("sti; nop; cli; movzwl %%sp, %%esp" : : : "memory");
        if (in8(KBC_STATUS) == status)
            in8(KBC_DATA);
    }
    return PS2_SILENT;
}

/* Returns the answer: PS2_ACK, PS2_RESEND or PS2_SILENT. What was sent before it is dropped. */
INLINE int ps2_send(Ps2Device device, uint8_t value)
{
    enum { KBC_WRITE_TO_MOUSE = 0xD4 };
    if (device == PS2_MOUSE)
        kbc_write(KBC_COMMAND, KBC_WRITE_TO_MOUSE);
    kbc_write(KBC_DATA, value);
    for (;;) {
        int answer = ps2_receive(device);
        if (answer == PS2_ACK || answer == PS2_RESEND || answer == PS2_SILENT)
            return answer;
    }
}
