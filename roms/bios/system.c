/* INT 15h, apart from the functions that entries.S answers. */
#include "bios/bios.h"

ENTRY void system_service(Registers *regs)
{
    switch (regs->ah) {
    case 0x24: a20_service(regs); break;
    case 0x83: event_wait_service(regs); break;
    case 0x84: joystick_service(regs); break;
    case 0x86: wait_service(regs); break;
    case 0x88: extended_memory_service(regs); break;
    case 0xC2: mouse_service(regs); break;
    case 0xE8: memory_map_service(regs); break;
    default: set_status(regs, UNSUPPORTED); break;
    }
}
