#include "sst/retrace.h"

enum { BOARD_LINE_HZ = 148500000 / 2200, BENCH_LINE_CLK = 4 };

/* No monitor shows a rate outside these, so a driver that has one has not finished setting it. */
enum { LOWEST_HZ = 30, USUAL_HZ = 60, HIGHEST_HZ = 200 };

enum { CLOCK_SOURCE_HALVED = 1 };

Retrace retrace_of_output(SstSurroundings surroundings)
{
    bool bench = surroundings == SST_ON_BENCH;
    return (Retrace){.lines = bench ? 1 : BOARD_LINE_HZ,
                     .per_clocks = bench ? BENCH_LINE_CLK : CLOCK_HZ,
                     .frame_lines = VIDEO_LINES,
                     .first_line = VIDEO_VISIBLE_LINES};
}

bool retrace_from_registers(Retrace *retrace, const Registers *registers, uint32_t clock_hz)
{
    uint32_t sync_on = reg_field(registers, V_SYNC_ON), sync_off = reg_field(registers, V_SYNC_OFF);
    if (!sync_on || !sync_off)
        return false;
    uint32_t frame_lines = sync_on + sync_off;
    uint32_t dots = reg_field(registers, H_SYNC_ON) + 1 + reg_field(registers, H_SYNC_OFF) + 1;
    uint32_t clocks_a_dot = reg_field(registers, INIT1_CLOCK_SOURCE) == CLOCK_SOURCE_HALVED ? 2 : 1;
    uint32_t line_hz = clock_hz / (clocks_a_dot * dots);
    if (line_hz < LOWEST_HZ * frame_lines || line_hz > HIGHEST_HZ * frame_lines)
        line_hz = USUAL_HZ * frame_lines;
    *retrace = (Retrace){line_hz, CLOCK_HZ, frame_lines, sync_off, .programmed = true};
    return true;
}

uint64_t retrace_lines_by(const Retrace *retrace, Clock now)
{
    return scale_down(now, retrace->lines, retrace->per_clocks);
}

Clock retrace_line_start(const Retrace *retrace, uint64_t line)
{
    return scale_up(line, retrace->per_clocks, retrace->lines);
}

uint64_t retraces_begun_by(const Retrace *retrace, Clock now)
{
    return (retrace_lines_by(retrace, now) + retrace->frame_lines - retrace->first_line) /
           retrace->frame_lines;
}

Clock retrace_start(const Retrace *retrace, uint64_t number)
{
    return retrace_line_start(retrace, number * retrace->frame_lines + retrace->first_line);
}

static unsigned line_in_frame(const Retrace *retrace, Clock now)
{
    return retrace_lines_by(retrace, now) % retrace->frame_lines;
}

bool retrace_is_active(const Retrace *retrace, Clock now)
{
    return line_in_frame(retrace, now) >= retrace->first_line;
}

/* The SST-1 counts only the lines in which the sync pulse is off. */
unsigned retrace_counter(const Retrace *retrace, Clock now)
{
    return retrace->programmed && retrace_is_active(retrace, now) ? 0 : line_in_frame(retrace, now);
}
