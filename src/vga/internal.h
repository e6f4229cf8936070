/* What the VGA's files ask of each other. */
#pragma once

#include "vga/vga.h"

/* access.c */
void vga_decode_access(Vga *vga);
void vga_decode_map_mask(Vga *vga);
void vga_announce_window(Vga *vga);

/* beam.c */
/* Frames for which the cursor, and a blinking character, stay on or off (vga.v). */
enum { VGA_CURSOR_BLINK_FRAMES = 16, VGA_TEXT_BLINK_FRAMES = 32 };
void vga_beam_advance(Vga *vga);
void vga_beam_wake(void *context);
/* Follows a change to the display's registers. The beam must be at the present. */
void vga_beam_retime(Vga *vga);
bool vga_beam_displaying(const Vga *vga);
/* The first clock at which that, or the retrace, can change. */
Clock vga_beam_next_edge(const Vga *vga);

/* picture.c */
void vga_picture_show_line(Vga *vga, unsigned line);
void vga_picture_finish(Vga *vga);
/* Makes the pictures anew from the registers and the memory. */
void vga_picture_rebuild(Vga *vga);

/* row.c */
enum { VGA_MAX_ROW_PIXELS = 9 * VGA_MAX_COLUMNS };
/* Draws `picture.columns` columns at the picture's counters. */
void vga_draw_row(Vga *vga, unsigned line, uint32_t *pixels);
/* The cell that the CRTC fetches for an address. */
uint32_t vga_fetch(const Vga *vga, uint32_t address, unsigned row_scan);

/* vbe.c */
void vga_vbe_reset(VgaRegisters *registers);
bool vga_vbe_valid(const VgaRegisters *registers);

/* The frame in progress is partly old, and then each of the two canvases needs a whole one. */
static inline void vga_picture_touch(Vga *vga)
{
    vga->picture.stale_frames = 3;
}

static inline void vga_picture_recolour(Vga *vga)
{
    vga->picture.colours_valid = false;
    vga_picture_touch(vga);
}
