#include "sst/video.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

enum { MAX_BUFFER_BYTES = 512 * 4096 };

void video_init(SstVideo *video, SstSurroundings surroundings)
{
    *video = (SstVideo){
        .surroundings = surroundings,
        .output = retrace_of_output(surroundings),
        .swap_due = CLOCK_NEVER,
        .shown = alloc_zeroed(MAX_BUFFER_BYTES),
        .picture = alloc_zeroed(sizeof(uint32_t) * MAX_PICTURE_SIDE * MAX_PICTURE_SIDE),
    };
    for (unsigned i = 0; i < GAMMA_ENTRIES; i++)
        video->gamma[i] = MIN(i * 8, 255) * 0x010101;
}

void video_free(SstVideo *video)
{
    free(video->shown);
    free(video->picture);
}

void video_serialize(SstVideo *video, const Registers *registers, State *state)
{
    state_enter(state, "video");
    video_shown_crc(video);
    STATE_FIELD(state, video, displayed);
    STATE_FIELD(state, video, swap_due);
    if (state_includes(state, has_fix(registers, SST_FIX_SWAP_INTERVAL)))
        STATE_FIELD(state, video, last_swap);
    STATE_FIELD(state, video, swaps);
    STATE_ARRAY(state, video, gamma);
    STATE_FIELD(state, video, shown_crc);
    state_require(state, video->displayed <= 2, "displayed");
    state_leave(state);
}

/* A replay keeps the retrace that its protocol prescribes. */
void video_set_timing(SstVideo *video, const Registers *registers, uint32_t clock_hz)
{
    bool programmable =
        video->surroundings == SST_ON_BOARD && has_fix(registers, SST_FIX_VIDEO_TIMING);
    if (!programmable || !retrace_from_registers(&video->retrace, registers, clock_hz))
        video->retrace = video->output;
}

/*
 * zSST counts the retraces to skip from the command. The SST-1 counts them from the last swap, and
 * if enough have passed, the retrace that is under way will do.
 */
static Clock synchronised_swap(const SstVideo *video, const Registers *registers, Clock now,
                               uint32_t retraces_to_skip)
{
    const Retrace *retrace = &video->retrace;
    Clock from = has_fix(registers, SST_FIX_SWAP_INTERVAL) ? MIN(video->last_swap, now) : now;
    uint64_t earliest = retraces_begun_by(retrace, from) + retraces_to_skip;
    uint64_t next = retraces_begun_by(retrace, now);
    if (earliest < next && retrace_is_active(retrace, now))
        return now + 1;
    return retrace_start(retrace, MAX(earliest, next));
}

void video_request_swap(SstVideo *video, const Registers *registers, Clock now, uint32_t command)
{
    video->swap_due =
        field_of(command, SWAP_ON_RETRACE)
            ? synchronised_swap(video, registers, now, field_of(command, SWAP_INTERVAL))
            : now + 1;
}

void video_complete_swap(SstVideo *video, const Registers *registers)
{
    video->last_swap = video->swap_due;
    video->swap_due = CLOCK_NEVER;
    SstLayout layout = video_layout(video, registers);
    video->displayed = layout.back;
    video->swaps++;
    video->shown_crc = 0;
    video->shown_bytes = layout.buffer_bytes;
}

uint32_t video_shown_crc(SstVideo *video)
{
    if (video->shown_bytes)
        video->shown_crc = gzip_crc(0, video->shown, video->shown_bytes);
    video->shown_bytes = 0;
    return video->shown_crc;
}

void video_write_gamma(SstVideo *video, const Registers *registers, uint32_t data)
{
    unsigned index = field_of(data, CLUT_INDEX);
    if (index < GAMMA_ENTRIES && !reg_field(registers, INIT1_VIDEO_RESET))
        video->gamma[index] = field_of(data, CLUT_COLOR);
}

bool video_is_on(const Registers *registers)
{
    return reg_field(registers, INIT0_SHOWS_VOODOO) && !reg_field(registers, INIT1_VIDEO_RESET) &&
           !reg_field(registers, INIT1_BLANK) &&
           bits(registers->word[REG_VIDEO_DIMENSIONS], 21, 0) != 0;
}

SstLayout video_layout(const SstVideo *video, const Registers *registers)
{
    Surface surface = surface_decode(registers);
    return (SstLayout){
        .width = reg_field(registers, VIDEO_LAST_COLUMN) + 1,
        .height = reg_field(registers, VIDEO_HEIGHT),
        .row_bytes = surface.row_bytes,
        .buffer_bytes = surface.buffer_bytes,
        .displayed = video->displayed,
        .back = surface_buffer(&surface, SELECT_BACK, video->displayed),
        .aux = surface_buffer(&surface, SELECT_AUX, video->displayed),
    };
}

/* The table has every eighth level, and those between are interpolated. */
static uint32_t apply_gamma(const SstVideo *video, uint32_t rgb, unsigned low_bit)
{
    unsigned level = bits(rgb, low_bit + 7, low_bit), step = level % 8;
    uint32_t below = bits(video->gamma[level / 8], low_bit + 7, low_bit);
    uint32_t above = bits(video->gamma[level / 8 + 1], low_bit + 7, low_bit);
    return (below * (8 - step) + above * step) / 8 << low_bit;
}

static void tabulate(uint32_t *table, unsigned count, unsigned field_bit, unsigned channel_bit,
                     const SstVideo *with_gamma)
{
    for (unsigned i = 0; i < count; i++) {
        uint32_t rgb = rgb888_from_565((uint16_t)(i << field_bit));
        table[i] = with_gamma ? apply_gamma(with_gamma, rgb, channel_bit) : rgb;
    }
}

VideoColors video_colors(const SstVideo *video, bool gamma)
{
    VideoColors colors;
    tabulate(colors.red, COUNT_OF(colors.red), 11, 16, gamma ? video : NULL);
    tabulate(colors.green, COUNT_OF(colors.green), 5, 8, gamma ? video : NULL);
    tabulate(colors.blue, COUNT_OF(colors.blue), 0, 0, gamma ? video : NULL);
    return colors;
}

Frame video_frame(SstVideo *video, const Registers *registers, const uint8_t *memory, bool gamma)
{
    const VideoColors colors = video_colors(video, gamma);
    SstLayout layout = video_layout(video, registers);
    Frame frame = {layout.width, MAX(layout.height, 1), video->picture};
    uint32_t *out = video->picture;
    for (unsigned y = 0; y < frame.height; y++) {
        const uint8_t *row = memory + layout.displayed * layout.buffer_bytes + y * layout.row_bytes;
        for (unsigned x = 0; x < frame.width; x++)
            *out++ = video_color(&colors, load_le16(row + 2 * x));
    }
    return frame;
}
