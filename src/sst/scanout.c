#include "sst/scanout.h"

/* In DECISION_LINE, within the retrace, scan-out latches the layout of the next frame. */
enum { DECISION_LINE = 1082, BURST_BEATS = 16, MAX_ROWS = 1023, MAX_ROW_BEATS = 128 };

static void await_decision(Scanout *scanout, Clock now)
{
    scanout->row = scanout->rows = 0;
    scanout->next =
        MAX(retrace_line_start(&scanout->ports.video->output, scanout->first_line + DECISION_LINE),
            now);
}

void scanout_start(Scanout *scanout, Clock now)
{
    scanout_stop(scanout);
    scanout->first_line =
        retrace_lines_by(&scanout->ports.video->output, now) / VIDEO_LINES * VIDEO_LINES;
    await_decision(scanout, now);
}

void scanout_stop(Scanout *scanout)
{
    *scanout = (Scanout){scanout->ports, .next = CLOCK_NEVER};
}

static void await_row(Scanout *scanout, Clock now)
{
    if (scanout->row >= scanout->rows) {
        await_decision(scanout, now);
        return;
    }
    uint64_t line = scanout->first_line + scanout->row * VIDEO_VISIBLE_LINES / scanout->rows;
    scanout->next = MAX(retrace_line_start(&scanout->ports.video->output, line), now);
    scanout->beats_left = scanout->row_beats;
}

static NEVER_INLINE void decide(Scanout *scanout)
{
    SstLayout layout = video_layout(scanout->ports.video, scanout->ports.registers);
    scanout->first_line += VIDEO_LINES;
    scanout->rows = video_is_on(scanout->ports.registers) ? layout.height : 0;
    scanout->row_beats = (2 * layout.width + DDR_BEAT_BYTES - 1) / DDR_BEAT_BYTES;
    await_row(scanout, scanout->next + 1);
}

static NEVER_INLINE void fetch_burst(Scanout *scanout)
{
    uint32_t beats = MIN(scanout->beats_left, BURST_BEATS);
    scanout->next = ddr_scanout_read(scanout->ports.ddr, scanout->next, beats);
    scanout->beats_left -= beats;
    if (scanout->beats_left == 0) {
        scanout->row++;
        await_row(scanout, scanout->next);
    }
}

void scanout_run(Scanout *scanout, Clock until)
{
    while (UNLIKELY(scanout->next < until)) {
        if (scanout->rows)
            fetch_burst(scanout);
        else
            decide(scanout);
    }
}

void scanout_serialize(Scanout *scanout, State *state)
{
    state_enter(state, "scanout");
    STATE_FIELD(state, scanout, next);
    STATE_FIELD(state, scanout, first_line);
    STATE_FIELD(state, scanout, rows);
    STATE_FIELD(state, scanout, row_beats);
    STATE_FIELD(state, scanout, row);
    STATE_FIELD(state, scanout, beats_left);
    state_require(state, scanout->rows <= MAX_ROWS && scanout->row <= scanout->rows, "rows");
    state_require(state, MAX(scanout->row_beats, scanout->beats_left) <= MAX_ROW_BEATS,
                  "row_beats");
    state_leave(state);
}
