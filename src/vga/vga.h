/* The VGA. The fields of the struct are still to come; the functions are fixed. */
#pragma once

#include "base/line.h"
#include "base/log.h"
#include "base/picture.h"
#include "base/scheduler.h"

enum {
    VGA_PORT_FIRST = 0x3B0,
    VGA_PORT_LAST = 0x3DF,
    VGA_PORT_VBE_INDEX = 0x1CE,
    VGA_PORT_VBE_DATA = 0x1CF,
    VGA_MAX_COLUMNS = 256,
    VGA_TEXT_ROW_BYTES = 3 * VGA_MAX_COLUMNS + 1,
};

/* Tells the machine where the memory window now is. It is closed when `bytes` is 0. */
typedef struct VgaWindow {
    void (*moved)(void *context, uint32_t base, uint32_t bytes, bool packed);
    void *context;
} VgaWindow;

typedef struct Vga {
    Scheduler *scheduler;
} Vga;

/* Starts with the window closed, and does not call `window`. The struct must not move afterwards.
 */
void vga_init(Vga *vga, Scheduler *scheduler, Log *log, Line irq, VgaWindow window);
void vga_free(Vga *vga);
void vga_reset(Vga *vga);
/* Loading calls nobody: the address map and the PIC save their own sides. */
void vga_serialize(Vga *vga, State *state);

/* VGA_PORT_FIRST to VGA_PORT_LAST, at the scheduler's present. */
uint8_t vga_port_read(Vga *vga, uint16_t port);
void vga_port_write(Vga *vga, uint16_t port, uint8_t value);

/* The two VBE ports are 16 bits wide, though they are neighbours: do not split their accesses. */
uint16_t vga_vbe_read(Vga *vga, uint16_t port);
void vga_vbe_write(Vga *vga, uint16_t port, uint16_t value);

/* 1 to 4 bytes within one dword, at an offset into the window. The context is the Vga. */
uint32_t vga_memory_read(void *context, uint32_t offset, unsigned size);
void vga_memory_write(void *context, uint32_t offset, unsigned size, uint32_t value);

/* The last complete frame. It is never empty. */
Frame vga_frame(Vga *vga);

/* The text screen as it is now: no rows in a graphics mode. A row is UTF-8, less trailing blanks.
 */
unsigned vga_text_rows(const Vga *vga);
void vga_text_row(const Vga *vga, unsigned row, char text[VGA_TEXT_ROW_BYTES]);
