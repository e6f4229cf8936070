/* Gives assembly the fields that it uses as symbols, such as bda_ticks: offsets in segment 40. */
#include "bios/bios.h"

#define SYMBOL(name, value) __asm__(".globl " name "; .set " name ", %c0" : : "i"(value))
#define BDA_FIELD(field)    SYMBOL("bda_" #field, offsetof(Bda, field))
#define OWN_FIELD(field)    SYMBOL("own_" #field, OWN_DATA_OFFSET + offsetof(OwnData, field))

ENTRY static void define_symbols(void)
{
    SYMBOL("own", (BDA_SEGMENT << 4) + OWN_DATA_OFFSET);
    BDA_FIELD(equipment);
    BDA_FIELD(memory_kib);
    BDA_FIELD(shift_flags);
    BDA_FIELD(held_keys);
    BDA_FIELD(floppy_calibration);
    BDA_FIELD(floppy_motors);
    BDA_FIELD(floppy_motor_ticks);
    BDA_FIELD(resume);
    BDA_FIELD(stray_irq);
    BDA_FIELD(ticks);
    BDA_FIELD(midnight_passed);
    BDA_FIELD(reset_flag);
    BDA_FIELD(video_last_row);
    BDA_FIELD(disk_interrupted);
    BDA_FIELD(keyboard_mode);
    BDA_FIELD(wait_flag);
    BDA_FIELD(wait_us);
    BDA_FIELD(wait_state);
    BDA_FIELD(print_screen_status);
    OWN_FIELD(mouse_handler);
    OWN_FIELD(mouse_packet_bytes);
    OWN_FIELD(mouse_received);
    OWN_FIELD(mouse_packet);
}
