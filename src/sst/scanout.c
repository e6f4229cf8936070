#include "sst/scanout.h"

/* In that line of the retrace it decides what the next frame shows. */
enum { DECISION_LINE = 1082, BURST_BEATS = 16, MAX_ROWS = 1023, MAX_ROW_BEATS = 128 };

static void await_decision(Scanout *scanout, const Video *video, Clock now)
{
    scanout->row = scanout->rows = 0;
    scanout->next = MAX(video_line_start(video, scanout->first_line + DECISION_LINE), now);
}

void scanout_start(Scanout *scanout, const Video *video, Clock now)
{
    *scanout = (Scanout){.first_line = video_lines_by(video, now) / VIDEO_LINES * VIDEO_LINES};
    await_decision(scanout, video, now);
}

void scanout_stop(Scanout *scanout)
{
    *scanout = (Scanout){.next = CLOCK_NEVER};
}

static void await_row(Scanout *scanout, const Video *video, Clock now)
{
    if (scanout->row >= scanout->rows) {
        await_decision(scanout, video, now);
        return;
    }
    uint64_t line = scanout->first_line + scanout->row * VIDEO_VISIBLE_LINES / scanout->rows;
    scanout->next = MAX(video_line_start(video, line), now);
    scanout->beats_left = scanout->row_beats;
}

static void decide(Scanout *scanout, const Video *video, const Registers *registers)
{
    SstLayout layout = video_layout(video, registers);
    scanout->first_line += VIDEO_LINES;
    scanout->rows = video_is_on(registers) ? layout.height : 0;
    scanout->row_beats = (2 * layout.width + DDR_BEAT_BYTES - 1) / DDR_BEAT_BYTES;
    await_row(scanout, video, scanout->next + 1);
}

static void fetch(Scanout *scanout, Ddr *ddr, const Video *video)
{
    uint32_t beats = MIN(scanout->beats_left, BURST_BEATS);
    scanout->next = ddr_scanout_read(ddr, scanout->next, beats);
    scanout->beats_left -= beats;
    if (scanout->beats_left == 0) {
        scanout->row++;
        await_row(scanout, video, scanout->next);
    }
}

void scanout_run(Scanout *scanout, Ddr *ddr, const Video *video, const Registers *registers,
                 Clock until)
{
    while (scanout->next < until) {
        if (scanout->rows)
            fetch(scanout, ddr, video);
        else
            decide(scanout, video, registers);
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
