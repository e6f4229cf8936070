/*
 * Retrace, buffer swaps and the picture (video/sst1_video_control.sv). The retrace is that of the
 * board's 1080p output, whatever hSync and vSync say, and is computed from the clock.
 *
 * The board leaves the gamma table unconnected. Here it can be applied to the picture.
 */
#pragma once

#include "sst/pixel/surface.h"
#include "sst/sst.h"

enum { VIDEO_LINES = 1125, VIDEO_VISIBLE_LINES = 1080, GAMMA_ENTRIES = 33 };

typedef struct SstVideo {
    uint32_t lines, per_clocks; /* the line rate */
    unsigned displayed;
    /* The clock in which the pending swap completes. A swap waits for the one before, so there is
     * at most one. */
    Clock swap_due;
    uint64_t swaps;
    uint32_t gamma[GAMMA_ENTRIES];
    uint32_t shown_crc;

    /* Copying a buffer at each swap is much cheaper than a CRC that nobody may ask for. */
    uint8_t *shown;
    size_t shown_bytes; /* 0 once shown_crc is up to date */
    uint32_t *picture;
} SstVideo;

void video_init(SstVideo *video, SstSurroundings surroundings);
void video_free(SstVideo *video);
void video_serialize(SstVideo *video, State *state);

/* Lines are counted from power-on, but video_line() gives the one within the frame. */
uint64_t video_lines_by(const SstVideo *video, Clock now);
Clock video_line_start(const SstVideo *video, uint64_t line);
unsigned video_line(const SstVideo *video, Clock now);

/* swapbufferCMD is accepted in clock `now`. */
void video_request_swap(SstVideo *video, Clock now, uint32_t command);
void video_complete_swap(SstVideo *video, const Registers *registers, const uint8_t *memory);
uint32_t video_shown_crc(SstVideo *video);

void video_write_gamma(SstVideo *video, const Registers *registers, uint32_t data);
bool video_is_on(const Registers *registers);
SstLayout video_layout(const SstVideo *video, const Registers *registers);
Frame video_frame(SstVideo *video, const Registers *registers, const uint8_t *memory, bool gamma);

static inline bool video_swap_pending(const SstVideo *video)
{
    return video->swap_due != CLOCK_NEVER;
}
