/* The VGA's life: power-on, reset and saved state. */
#include "vga/vga.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "vga/internal.h"

/* The board's reset leaves the CRTC alone. We start it with mode 3's timing, and a dark screen. */
static const VgaRegisters reset_registers = {
    .misc = 0x04,
    .crtc = {0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0x00, 0x4F, 0x20, 0x00, 0x00,
             0x00, 0x00, 0x00, 0x9C, 0x0E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF},
    .dac.mask = 0xFF,
};

static void decode_all(Vga *vga)
{
    vga->mode = vga_decode_mode(&vga->registers);
    vga_decode_access(vga);
    vga_picture_rebuild(vga);
}

static void start(Vga *vga)
{
    vga->registers = reset_registers;
    vga_vbe_reset(&vga->registers);
    vga->latches = 0;
    vga->beam = (VgaBeam){.at = vga->scheduler->now};
    decode_all(vga);
    vga_beam_wake(vga);
}

void vga_init(Vga *vga, Scheduler *scheduler, Log *log, Line irq, VgaWindow window)
{
    *vga = (Vga){
        .planes = alloc_zeroed(VGA_PLANE_CELLS * sizeof *vga->planes),
        .packed = alloc_zeroed(VGA_PACKED_CELLS * sizeof *vga->packed),
        .scheduler = scheduler,
        .log = log,
        .irq = irq,
        .window = window,
    };
    scheduler_add(scheduler, &vga->wake, "vga", vga_beam_wake, vga);
    start(vga);
}

void vga_free(Vga *vga)
{
    free(vga->planes);
    free(vga->packed);
    free(vga->picture.front.pixels);
    free(vga->picture.back.pixels);
}

void vga_reset(Vga *vga)
{
    start(vga);
    line_set(&vga->irq, false);
    vga_announce_window(vga);
}

static void serialize_dac(VgaDac *dac, State *state)
{
    state_enter(state, "dac");
    STATE_ARRAY(state, dac, levels);
    STATE_ARRAY(state, dac, pending);
    STATE_FIELD(state, dac, mask);
    STATE_FIELD(state, dac, read_index);
    STATE_FIELD(state, dac, write_index);
    STATE_FIELD(state, dac, channel);
    STATE_FIELD(state, dac, reading);
    state_require(state, dac->channel < COUNT_OF(dac->pending), "channel");
    state_leave(state);
}

static void serialize_registers(VgaRegisters *r, State *state)
{
    STATE_FIELD(state, r, misc);
    STATE_FIELD(state, r, hercules);
    STATE_FIELD(state, r, mode_control);
    STATE_FIELD(state, r, read_bank);
    STATE_FIELD(state, r, write_bank);
    STATE_FIELD(state, r, seq_index);
    STATE_FIELD(state, r, crtc_index);
    STATE_FIELD(state, r, gc_index);
    STATE_FIELD(state, r, attr_index);
    STATE_FIELD(state, r, attr_wants_data);
    STATE_ARRAY(state, r, seq);
    STATE_ARRAY(state, r, crtc);
    STATE_ARRAY(state, r, gc);
    STATE_ARRAY(state, r, attr);
    STATE_FIELD(state, r, vbe_index);
    STATE_ARRAY(state, r, vbe);
    state_require(state, r->seq_index < SEQ_COUNT, "seq_index");
    state_require(state, r->crtc_index < CRTC_COUNT, "crtc_index");
    state_require(state, r->gc_index < GC_COUNT, "gc_index");
    state_require(state, vga_vbe_valid(r), "vbe");
    serialize_dac(&r->dac, state);
}

static void serialize_beam(VgaBeam *beam, const VgaRegisters *registers, State *state)
{
    state_enter(state, "beam");
    STATE_FIELD(state, beam, at);
    STATE_FIELD(state, beam, phase);
    STATE_FIELD(state, beam, line);
    STATE_FIELD(state, beam, line_shown);
    STATE_FIELD(state, beam, retrace);
    STATE_FIELD(state, beam, blank);
    STATE_FIELD(state, beam, interrupt);
    STATE_FIELD(state, beam, frames);
    STATE_FIELD(state, beam, start_address);
    STATE_FIELD(state, beam, panning);
    state_require(state, beam->phase / CLOCK_HZ < vga_decode_mode(registers).timing.line_dots,
                  "phase");
    state_leave(state);
}

void vga_serialize(Vga *vga, State *state)
{
    serialize_registers(&vga->registers, state);
    STATE_FIELD(state, vga, latches);
    STATE_BUFFER(state, "planes", vga->planes, VGA_PLANE_CELLS);
    STATE_BUFFER(state, "packed", vga->packed, VGA_PACKED_CELLS);
    serialize_beam(&vga->beam, &vga->registers, state);

    Error ignored;
    if (state_loading(state) && state_ok(state, &ignored))
        decode_all(vga);
}
