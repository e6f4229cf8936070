/*
 * Buffer swaps and the picture (video/sst1_video_control.sv).
 *
 * The board leaves the gamma table unconnected. Here it can be applied to the picture.
 */
#pragma once

#include "sst/pixel/surface.h"
#include "sst/retrace.h"

enum { GAMMA_ENTRIES = 33, MAX_PICTURE_SIDE = 1024 };

typedef struct SstVideo {
    SstSurroundings surroundings;
    Retrace output;  /* of the board, which always shows 1080p, or of the bench */
    Retrace retrace; /* that the guest sees; the same but for SST_FIX_VIDEO_TIMING */
    unsigned displayed;
    /* The clock in which the pending swap completes. A swap waits for the one before, so there is
     * at most one. */
    Clock swap_due;
    Clock last_swap;
    uint64_t swaps;
    uint32_t gamma[GAMMA_ENTRIES];
    uint32_t shown_crc;

    /* Keeping a buffer at each swap is much cheaper than a CRC that nobody may ask for. */
    uint8_t *shown;
    size_t shown_bytes; /* 0 once shown_crc is up to date */
    uint32_t *picture;
} SstVideo;

/* What each value of a pixel's three fields adds to the picture's colour. */
typedef struct VideoColors {
    uint32_t red[32], green[64], blue[32];
} VideoColors;

void video_init(SstVideo *video, SstSurroundings surroundings);
void video_free(SstVideo *video);
void video_serialize(SstVideo *video, const Registers *registers, State *state);

/* Must follow every change to an init register or to the DAC, whose video clock is `clock_hz`. */
void video_set_timing(SstVideo *video, const Registers *registers, uint32_t clock_hz);

/* swapbufferCMD is accepted in clock `now`. */
void video_request_swap(SstVideo *video, const Registers *registers, Clock now, uint32_t command);
/* The caller then copies the displayed buffer to `shown`. */
void video_complete_swap(SstVideo *video, const Registers *registers);
uint32_t video_shown_crc(SstVideo *video);

void video_write_gamma(SstVideo *video, const Registers *registers, uint32_t data);
bool video_is_on(const Registers *registers);
SstLayout video_layout(const SstVideo *video, const Registers *registers);
VideoColors video_colors(const SstVideo *video, bool gamma);
Frame video_frame(SstVideo *video, const Registers *registers, const uint8_t *memory, bool gamma);

static inline uint32_t video_color(const VideoColors *colors, uint16_t pixel)
{
    return colors->red[bits(pixel, 15, 11)] | colors->green[bits(pixel, 10, 5)] |
           colors->blue[bits(pixel, 4, 0)];
}

static inline bool video_swap_pending(const SstVideo *video)
{
    return video->swap_due != CLOCK_NEVER;
}
