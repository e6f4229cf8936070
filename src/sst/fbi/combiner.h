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

static inline void line_store(const PixelLine *line, uint8_t *memory)
{
    for (unsigned half = 0; half < 2; half++) {
        /* Spreads four bits over four 16-bit lanes. */
        uint64_t mask = (bits(line->present >> 4 * half, 3, 0) * UINT64_C(0x0000200040008001) &
                         UINT64_C(0x0001000100010001)) *
                        0xFFFF;
        uint8_t *to = memory + line->address + 8 * half;
        store_le64(to, (load_le64(to) & ~mask) | (load_le64(line->pixels + 4 * half) & mask));
    }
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
static ALWAYS_INLINE bool combiner_put(Combiner *combiner, uint32_t address, uint16_t value)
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
    combiner->updates++;
    return true;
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
