/*
 * The colour or aux write combiner (fbi/sst1_fb_write_combine.sv):
 *
 *   pixel -> open line -> slot -> arbiter
 *
 * A line is one beat of the DDR, eight pixels. There is no timer: the open line closes, and moves
 * to the slot, when it is full, when a pixel for another line arrives, or at the end of the
 * command.
 */
#pragma once

#include "mem/ddr.h"

enum { BEAT_PIXELS = DDR_BEAT_BYTES / 2, ALL_BEAT_PIXELS = (1 << BEAT_PIXELS) - 1 };

/* A line's pixels in one of the host's vectors, and each pixel's bit of `present`. */
typedef uint16_t BeatPixels __attribute__((vector_size(DDR_BEAT_BYTES)));
#define BEAT_PIXEL_BITS ((BeatPixels){1, 2, 4, 8, 16, 32, 64, 128})

typedef struct PixelLine {
    uint32_t address;
    uint32_t present; /* a bit for each pixel; 0 if the line is not in use */
    uint16_t pixels[BEAT_PIXELS];
} PixelLine;

typedef struct WriteCombiner {
    PixelLine open, slot;
    uint64_t updates, drains, forwards;
} WriteCombiner;

void combiner_serialize(WriteCombiner *combiner, State *state);

/* Returns false if the pixel needs the slot while it is full. The arbiter has its turn first. */
bool combiner_put(WriteCombiner *combiner, uint32_t address, uint16_t value);

/*
 * Moves a line to the slot and empties it, or returns false if the slot is full. `line` is the open
 * line, or one that a fast path has gathered in its place.
 */
bool combiner_close(WriteCombiner *combiner, PixelLine *line);

/* Memory accepts the slot's line. Returns the number of bytes written. */
unsigned combiner_drain(WriteCombiner *combiner, uint8_t *memory);

/* Returns the pixel at `address` if the combiner still holds it, and otherwise `read`. */
uint16_t combiner_forward(WriteCombiner *combiner, uint32_t address, uint16_t read);

/* Whether a line with these pixels closes at once, without waiting for another line's pixel. */
static inline bool combiner_closes_at_once(uint32_t present)
{
    return present == ALL_BEAT_PIXELS;
}

static inline bool combiner_empty(const WriteCombiner *combiner)
{
    return !combiner->open.present && !combiner->slot.present;
}

static inline uint32_t beat_address(uint32_t address)
{
    return address & ~(uint32_t)(DDR_BEAT_BYTES - 1);
}

static inline unsigned beat_pixel(uint32_t address)
{
    return address / 2 % BEAT_PIXELS;
}
