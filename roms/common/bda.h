/* The interrupt vectors, and the BIOS data area at 40:00, as IBM's PS/2 BIOS reference has it. */
#pragma once

#include "common/far.h"

enum { BDA_SEGMENT = 0x40, VIDEO_PAGES = 8 };

typedef struct CursorPosition {
    uint8_t column, row;
} CursorPosition;

typedef struct PACKED Bda {
    uint16_t serial_ports[4];                  /* 00 */
    uint16_t parallel_ports[3];                /* 08 */
    uint16_t ebda_segment;                     /* 0E: DOS and memory managers move the EBDA */
    uint16_t equipment;                        /* 10 */
    uint8_t post_status;                       /* 12 */
    uint16_t memory_kib;                       /* 13 */
    uint8_t reserved_15[2];                    /* 15 */
    uint8_t shift_flags;                       /* 17 */
    uint8_t held_keys;                         /* 18 */
    uint8_t alt_keypad_code;                   /* 19 */
    uint16_t key_head, key_tail;               /* 1A */
    uint16_t key_buffer[16];                   /* 1E */
    uint8_t floppy_calibration;                /* 3E */
    uint8_t floppy_motors;                     /* 3F */
    uint8_t floppy_motor_ticks;                /* 40 */
    uint8_t floppy_status;                     /* 41 */
    uint8_t floppy_result[7];                  /* 42 */
    uint8_t video_mode;                        /* 49 */
    uint16_t video_columns;                    /* 4A */
    uint16_t video_page_bytes;                 /* 4C */
    uint16_t video_page_start;                 /* 4E */
    CursorPosition cursors[VIDEO_PAGES];       /* 50 */
    uint16_t cursor_shape;                     /* 60: the first line in the high byte */
    uint8_t video_page;                        /* 62 */
    uint16_t crtc_port;                        /* 63 */
    uint8_t cga_mode_control;                  /* 65 */
    uint8_t cga_palette;                       /* 66 */
    FarPointer resume;                         /* 67: where to go on after a reset of the CPU */
    uint8_t stray_irq;                         /* 6B */
    uint32_t ticks;                            /* 6C */
    uint8_t midnight_passed;                   /* 70 */
    uint8_t break_flag;                        /* 71 */
    uint16_t reset_flag;                       /* 72 */
    uint8_t disk_status;                       /* 74 */
    uint8_t disk_count;                        /* 75 */
    uint8_t disk_control;                      /* 76 */
    uint8_t disk_port_offset;                  /* 77 */
    uint8_t parallel_timeouts[4];              /* 78 */
    uint8_t serial_timeouts[4];                /* 7C */
    uint16_t key_buffer_start, key_buffer_end; /* 80 */
    uint8_t video_last_row;                    /* 84 */
    uint16_t character_height;                 /* 85 */
    uint8_t video_control;                     /* 87 */
    uint8_t video_switches;                    /* 88 */
    uint8_t video_options;                     /* 89 */
    uint8_t display_combination;               /* 8A */
    uint8_t floppy_rate;                       /* 8B */
    uint8_t disk_controller_status;            /* 8C */
    uint8_t disk_controller_error;             /* 8D */
    uint8_t disk_interrupted;                  /* 8E */
    uint8_t floppy_capabilities;               /* 8F */
    uint8_t floppy_media[4];                   /* 90 */
    uint8_t floppy_cylinders[2];               /* 94 */
    uint8_t keyboard_mode;                     /* 96 */
    uint8_t keyboard_leds;                     /* 97 */
    FarPointer wait_flag;                      /* 98 */
    uint32_t wait_us;                          /* 9C */
    uint8_t wait_state;                        /* A0 */
    uint8_t network[7];                        /* A1 */
    FarPointer video_save_pointers;            /* A8 */
    uint8_t reserved_ac[0x54];                 /* AC */
    uint8_t print_screen_status;               /* 100 */
} Bda;

_Static_assert(offsetof(Bda, print_screen_status) == 0x100, "a field has the wrong size");

/* sections.ld places them. */
extern volatile __seg_fs FarPointer vectors[256];
extern volatile __seg_fs Bda bda;
