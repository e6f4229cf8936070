/* The CRTC's timing: where the beam is, and what happens as it gets there. */
#include "vga/internal.h"

/* Memory writes carry no clock, so rows are drawn at least this often to follow them. */
enum { BAND_LINES = 128 };

static uint64_t phase_of(unsigned dots)
{
    return dots * CLOCK_HZ;
}

static void set_interrupt(Vga *vga, bool level)
{
    if (vga->beam.interrupt != level) {
        vga->beam.interrupt = level;
        line_set(&vga->irq, level);
    }
}

static void begin_retrace(Vga *vga)
{
    vga->beam.retrace = true;
    if (vga->beam.start_address != vga->mode.start_address)
        vga_picture_touch(vga);
    vga->beam.start_address = vga->mode.start_address;
}

static void end_retrace(Vga *vga)
{
    vga->beam.retrace = false;
    bool may_blink = vga->mode.blinking || vga->mode.format == VGA_TEXT;
    if (++vga->beam.frames % VGA_CURSOR_BLINK_FRAMES == 0 && may_blink)
        vga_picture_recolour(vga);
}

static void end_line(Vga *vga)
{
    VgaBeam *beam = &vga->beam;
    const VgaTiming *timing = &vga->mode.timing;
    unsigned line = beam->line;
    bool last = line + 1 >= timing->lines;

    if (line == timing->retrace_start)
        begin_retrace(vga);
    else if (beam->retrace && bits(line, 3, 0) == timing->retrace_end)
        end_retrace(vga);

    if (line == timing->blank_start) {
        beam->blank = !last;
        set_interrupt(vga, vga->mode.interrupt_armed);
    } else if (last || bits(line, 7, 0) == timing->blank_end) {
        beam->blank = false;
    }

    if (line + 1 >= timing->display_lines)
        vga_picture_finish(vga);
    beam->line = last ? 0 : line + 1;
    beam->line_shown = false;
}

static void show_line(Vga *vga)
{
    VgaBeam *beam = &vga->beam;
    beam->line_shown = true;
    if (beam->line == 0)
        beam->panning = (uint8_t)vga->mode.panning;
    vga_picture_show_line(vga, beam->line);
}

void vga_beam_advance(Vga *vga)
{
    VgaBeam *beam = &vga->beam;
    const VgaTiming *timing = &vga->mode.timing;
    /* Our event comes far sooner than this limit, unless a saved state was damaged. */
    Clock elapsed = MIN(vga->scheduler->now - beam->at, CLOCK_HZ);
    beam->at = vga->scheduler->now;
    beam->phase += elapsed * timing->dot_hz;
    for (;;) {
        if (!beam->line_shown && beam->phase >= phase_of(timing->display_start_dot))
            show_line(vga);
        if (beam->phase < phase_of(timing->line_dots))
            return;
        beam->phase -= phase_of(timing->line_dots);
        end_line(vga);
    }
}

/* How many lines must end, the present one included, until `line` has. */
static unsigned lines_through(const Vga *vga, unsigned line)
{
    unsigned lines = vga->mode.timing.lines, present = MIN(vga->beam.line, lines - 1);
    return (MIN(line, lines - 1) + lines - present) % lines + 1;
}

static void post_wake(Vga *vga)
{
    const VgaTiming *timing = &vga->mode.timing;
    unsigned band_end = vga->beam.line | (BAND_LINES - 1);
    if (band_end >= timing->display_lines)
        band_end = BAND_LINES - 1;
    unsigned lines =
        MIN(lines_through(vga, band_end), lines_through(vga, timing->display_lines - 1));
    if (vga->mode.interrupt_armed)
        lines = MIN(lines, lines_through(vga, timing->blank_start));

    uint64_t phase = phase_of(lines * timing->line_dots) - vga->beam.phase;
    Clock wait = (phase + timing->dot_hz - 1) / timing->dot_hz;
    /* Frames that no monitor could show must not flood the scheduler. */
    if (timing->lines * timing->line_dots < timing->dot_hz / 1000)
        wait = CLOCKS_PER_MS;
    scheduler_post(vga->scheduler, &vga->wake, vga->beam.at + wait);
}

void vga_beam_wake(void *context)
{
    vga_beam_advance(context);
    post_wake(context);
}

static void note_flip(Vga *vga)
{
    vga->flips.last = vga->scheduler->now;
    if (!vga->flips.count++)
        vga->flips.first = vga->flips.last;
}

void vga_beam_retime(Vga *vga)
{
    /* The address is written in parts, so only its first change after a retrace is a flip. */
    bool was_shown = vga->mode.start_address == vga->beam.start_address;
    vga->mode = vga_decode_mode(&vga->registers);
    if (was_shown && vga->mode.start_address != vga->beam.start_address &&
        vga->mode.format != VGA_TEXT)
        note_flip(vga);
    vga_picture_recolour(vga);
    if (!vga->mode.interrupt_armed)
        set_interrupt(vga, false);
    /* The line may now be shorter than the way that the beam has come. */
    vga_beam_wake(vga);
}

bool vga_beam_displaying(const Vga *vga)
{
    const VgaBeam *beam = &vga->beam;
    const VgaTiming *timing = &vga->mode.timing;
    return !beam->blank && beam->line < timing->display_lines &&
           beam->phase >= phase_of(timing->display_start_dot) &&
           beam->phase < phase_of(timing->display_end_dot);
}

Clock vga_beam_next_edge(const Vga *vga)
{
    const VgaBeam *beam = &vga->beam;
    const VgaTiming *timing = &vga->mode.timing;
    uint64_t edge = phase_of(timing->line_dots);
    if (!beam->blank && beam->line < timing->display_lines) {
        if (beam->phase < phase_of(timing->display_start_dot))
            edge = MIN(edge, phase_of(timing->display_start_dot));
        else if (beam->phase < phase_of(timing->display_end_dot))
            edge = MIN(edge, phase_of(timing->display_end_dot));
    }
    return beam->at + (edge - beam->phase + timing->dot_hz - 1) / timing->dot_hz;
}
