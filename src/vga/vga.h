/*
 * The VGA: an ET4000 as the board has it (vga.v and main_memory.sv of z486_MiSTer), and Bochs's VBE
 * registers and a linear frame buffer over the same packed memory, for the VESA modes.
 *
 * The beam is worked out from the clock when a port is touched or one of a few events fires, and
 * the rows that it has passed are drawn then. Pictures are a host cache: they are never saved and
 * never reach the guest.
 *
 * Not modelled: the border, changes within a row, the CRTC's count-by-2 and count-by-4 modes and
 * the ET4000's key (the board has none of the last three). docs/vga.md lists the departures.
 */
#pragma once

#include "base/line.h"
#include "base/log.h"
#include "base/picture.h"
#include "base/scheduler.h"
#include "vga/registers.h"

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

typedef struct VgaBeam {
    Clock at;       /* when the rest held */
    uint64_t phase; /* dots since the line's horizontal sync began, times CLOCK_HZ */
    uint16_t line;
    bool line_shown; /* the line's visible part has begun */
    bool retrace, blank, interrupt;
    uint8_t frames;         /* counts for blinking */
    uint32_t start_address; /* latched as retrace begins */
    uint8_t panning;        /* latched as the frame begins */
} VgaBeam;

typedef struct VgaCanvas {
    unsigned width, height;
    uint32_t *pixels;
} VgaCanvas;

typedef struct VgaPicture {
    VgaCanvas front, back;
    /* Frames to draw before both canvases show what the VGA holds. At 0, drawing is skipped. */
    uint32_t stale_frames;
    bool open; /* the back canvas is being filled */
    unsigned columns, lines_per_row, rows_done;
    /* The CRTC's counters, for the line last shown. */
    uint32_t address;
    unsigned row_scan;
    bool repeating, split;
    bool colours_valid;
    uint32_t colours[VGA_DAC_ENTRIES]; /* by pixel value, through both palettes */
} VgaPicture;

/* When a program has chosen another page of graphics to show. For the profiler, and not saved. */
typedef struct VgaFlips {
    uint64_t count;
    Clock first, last;
} VgaFlips;

typedef struct Vga {
    VgaAccess access; /* decoded from the registers, as `mode` is */
    uint32_t latches;
    /* A cell holds one byte of each plane, plane 0 lowest. */
    uint32_t *planes, *packed;
    VgaRegisters registers;
    VgaMode mode;
    VgaBeam beam;
    VgaPicture picture;
    VgaFlips flips;

    Scheduler *scheduler;
    Event wake;
    Log *log;
    Line irq;
    VgaWindow window;
} Vga;

/* Starts with the window closed, and does not call `window`. The struct must not move later. */
void vga_init(Vga *vga, Scheduler *scheduler, Log *log, Line irq, VgaWindow window);
void vga_free(Vga *vga);
void vga_reset(Vga *vga);
/* Loading calls nobody: the address map and the PIC save their own sides. */
void vga_serialize(Vga *vga, State *state);

/* VGA_PORT_FIRST to VGA_PORT_LAST, at the scheduler's present. */
uint8_t vga_port_read(Vga *vga, uint16_t port);
void vga_port_write(Vga *vga, uint16_t port, uint8_t value);
/* Before which clock the port that was just read gives the same again; 0 but for the status. */
Clock vga_port_steady(const Vga *vga, uint16_t port);

/* The two VBE ports are 16 bits wide, though they are neighbours: do not split their accesses. */
uint16_t vga_vbe_read(Vga *vga, uint16_t port);
void vga_vbe_write(Vga *vga, uint16_t port, uint16_t value);

/* The two functions of a VgaPort (mem/memory.h). The context is the Vga. */
uint32_t vga_memory_read(void *context, uint32_t offset, unsigned size);
void vga_memory_write(void *context, uint32_t offset, unsigned size, uint32_t value);

/* The last complete frame. It is never empty. */
Frame vga_frame(const Vga *vga);

/* The text screen as it is now: no rows in a graphics mode. A row is UTF-8, less final blanks. */
unsigned vga_text_rows(const Vga *vga);
void vga_text_row(const Vga *vga, unsigned row, char text[VGA_TEXT_ROW_BYTES]);
