#include "sst/fbi/write_combiner.h"

#include "sst/pixel/surface.h"

bool combiner_close(WriteCombiner *combiner, PixelLine *line)
{
    if (combiner->slot.present)
        return false;
    /* By members, since the host stalls on a wide load of a line that was just put together. */
    combiner->slot.address = line->address;
    combiner->slot.present = line->present;
    memcpy(combiner->slot.pixels, line->pixels, sizeof line->pixels);
    line->present = 0;
    return true;
}

bool combiner_put(WriteCombiner *combiner, uint32_t address, uint16_t value)
{
    PixelLine *open = &combiner->open;
    uint32_t pixel = 1u << beat_pixel(address);
    bool other_line = open->present && open->address != beat_address(address);
    bool closes = !other_line && combiner_closes_at_once(open->present | pixel);
    if ((other_line | closes) && combiner->slot.present)
        return false;
    if (other_line)
        combiner_close(combiner, open);
    open->address = beat_address(address);
    open->present |= pixel;
    open->pixels[beat_pixel(address)] = value;
    if (closes)
        combiner_close(combiner, open);
    combiner->updates++;
    return true;
}

unsigned combiner_drain(WriteCombiner *combiner, uint8_t *memory)
{
    /* The bits set in each nibble: baseline x86-64 would call a library to count them. */
    const uint64_t bit_counts = UINT64_C(0x4332322132212110);
    PixelLine *line = &combiner->slot;
    uint32_t present = line->present;
    BeatPixels absent = (BeatPixels)((BEAT_PIXEL_BITS & (uint16_t)present) == 0), old, new;
    memcpy(&old, memory + line->address, sizeof old);
    memcpy(&new, line->pixels, sizeof new);
    new = (old & absent) | (new & ~absent);
    memcpy(memory + line->address, &new, sizeof new);
    line->present = 0;
    combiner->drains++;
    return 2 * (bits(bit_counts >> 4 * bits(present, 3, 0), 3, 0) +
                bits(bit_counts >> 4 * bits(present, 7, 4), 3, 0));
}

static bool line_has(const PixelLine *line, uint32_t address)
{
    return line->address == beat_address(address) && bit(line->present, beat_pixel(address));
}

uint16_t combiner_forward(WriteCombiner *combiner, uint32_t address, uint16_t read)
{
    bool in_open = line_has(&combiner->open, address);
    if (LIKELY(!in_open & !line_has(&combiner->slot, address)))
        return read;
    combiner->forwards++;
    return (in_open ? &combiner->open : &combiner->slot)->pixels[beat_pixel(address)];
}

/* Absent pixels differ between the clocked path and the fast paths, so they are saved as 0. */
static void serialize_line(PixelLine *line, State *state, const char *name)
{
    line->address *= line->present != 0;
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        line->pixels[pixel] *= bit(line->present, pixel);
    state_enter(state, "%s", name);
    STATE_FIELD(state, line, address);
    STATE_FIELD(state, line, present);
    STATE_ARRAY(state, line, pixels);
    state_require(state, line->address == beat_address(line->address % FBI_ADDRESSES), "address");
    state_leave(state);
}

void combiner_serialize(WriteCombiner *combiner, State *state)
{
    serialize_line(&combiner->open, state, "open");
    serialize_line(&combiner->slot, state, "slot");
    STATE_FIELD(state, combiner, updates);
    STATE_FIELD(state, combiner, drains);
    STATE_FIELD(state, combiner, forwards);
}
