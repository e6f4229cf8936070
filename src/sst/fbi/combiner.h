/*
 * A write combiner (fbi/sst1_fb_write_combine.sv). It gathers pixels in one open line of 16 bytes,
 * and has one slot in which a line waits for memory. There is no timer: the open line moves on
 * when it is full, when a pixel for another line arrives, or at the end of the command.
 */
#pragma once

#include "mem/ddr.h"

enum { BEAT_PIXELS = DDR_BEAT_BYTES / 2, ALL_BEAT_PIXELS = (1 << BEAT_PIXELS) - 1 };

typedef struct PixelLine {
    uint32_t address;
    uint32_t present; /* a bit for each pixel; 0 if the line is not in use */
    uint16_t pixels[BEAT_PIXELS];
} PixelLine;

typedef struct Combiner {
    PixelLine open, slot;
    uint64_t updates, drains, forwards;
} Combiner;

static inline uint32_t beat_address(uint32_t address)
{
    return address & ~(uint32_t)(DDR_BEAT_BYTES - 1);
}

static inline unsigned beat_pixel(uint32_t address)
{
    return address / 2 % BEAT_PIXELS;
}

static inline bool line_has(const PixelLine *line, uint32_t address)
{
    return line->address == beat_address(address) && bit(line->present, beat_pixel(address));
}

/* A line's pixels in one of the host's vectors. */
typedef uint16_t BeatPixels __attribute__((vector_size(DDR_BEAT_BYTES)));
typedef uint64_t BeatWords __attribute__((vector_size(DDR_BEAT_BYTES)));

static inline BeatPixels beat_bits(void)
{
    return (BeatPixels){1, 2, 4, 8, 16, 32, 64, 128};
}

static inline void line_store(const PixelLine *line, uint8_t *memory)
{
    BeatPixels absent = (BeatPixels)((beat_bits() & (uint16_t)line->present) == 0), old, new;
    memcpy(&old, memory + line->address, sizeof old);
    memcpy(&new, line->pixels, sizeof new);
    new = (old & absent) | (new & ~absent);
    memcpy(memory + line->address, &new, sizeof new);
}

/* Without a call, on hosts that cannot be assumed to count bits. */
static inline unsigned line_pixels(const PixelLine *line)
{
    const uint64_t nibbles = UINT64_C(0x4332322132212110);
    return bits(nibbles >> 4 * bits(line->present, 3, 0), 3, 0) +
           bits(nibbles >> 4 * bits(line->present, 7, 4), 3, 0);
}

static inline bool combiner_empty(const Combiner *combiner)
{
    return !combiner->open.present && !combiner->slot.present;
}

static inline void combiner_flush(Combiner *combiner)
{
    if (combiner->open.present && !combiner->slot.present) {
        combiner->slot = combiner->open;
        combiner->open.present = 0;
    }
}

/* Refuses a pixel that needs the slot while it is full. Memory must have had its turn first. */
static ALWAYS_INLINE bool combiner_take(Combiner *combiner, uint32_t address, uint16_t value)
{
    PixelLine *open = &combiner->open;
    uint32_t pixel = 1u << beat_pixel(address);
    bool other_line = open->present && open->address != beat_address(address);
    bool completes = !other_line && (open->present | pixel) == ALL_BEAT_PIXELS;
    if ((other_line | completes) && combiner->slot.present)
        return false;
    if (other_line)
        combiner_flush(combiner);
    open->address = beat_address(address);
    open->present |= pixel;
    open->pixels[beat_pixel(address)] = value;
    if (completes)
        combiner_flush(combiner);
    return true;
}

static ALWAYS_INLINE bool combiner_put(Combiner *combiner, uint32_t address, uint16_t value)
{
    bool taken = combiner_take(combiner, address, value);
    combiner->updates += taken;
    return taken;
}

/* A pixel that has not reached memory yet replaces what was read from there. */
static ALWAYS_INLINE uint16_t combiner_forward(Combiner *combiner, uint32_t address, uint16_t read)
{
    bool in_open = line_has(&combiner->open, address);
    if (LIKELY(!in_open & !line_has(&combiner->slot, address)))
        return read;
    combiner->forwards++;
    return (in_open ? &combiner->open : &combiner->slot)->pixels[beat_pixel(address)];
}
