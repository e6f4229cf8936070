#include "sst/fragment.h"

#include "sst/device.h"

void sst_observe_fragments(Sst *sst, SstFragmentObserver observer)
{
    device_sync(sst);
    sst->observers.fragments = observer;
}

void report_fill_pixel(const Observers *observers, SstFragment fragment, const Fill *fill,
                       unsigned displayed, int column, unsigned row)
{
    Surface surface = surface_decode(fragment.registers);
    fragment.x = fill->columns.first + column;
    fragment.y = (int)surface_row(&surface, (int)((fill->first_row + row) % FILL_ROWS));
    fragment.write_mask = fill->writes;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        fragment.address[kind] = fill_address(fill, &surface, kind, displayed, row) + 2 * column;
        fragment.shaded.value[kind] = fill_pattern(fill, kind, row)[column % DITHER_SIDE];
    }
    observers->fragments.fragment(observers->fragments.user, &fragment);
}

void report_raw_lfb_pixel(const Observers *observers, SstFragment fragment, const LfbPixel *pixel)
{
    fragment.lfb = pixel;
    fragment.x = pixel->x;
    fragment.y = pixel->y;
    fragment.write_mask = pixel->writes;
    memcpy(fragment.address, pixel->address, sizeof fragment.address);
    memcpy(fragment.shaded.value, pixel->value, sizeof fragment.shaded.value);
    if (pixel->present)
        observers->fragments.fragment(observers->fragments.user, &fragment);
}

void report_shaded_pixel(const Observers *observers, SstFragment fragment,
                         const uint32_t address[BUFFER_KINDS], const uint16_t stored[BUFFER_KINDS])
{
    if (fragment.lfb) {
        fragment.x = fragment.lfb->x;
        fragment.y = fragment.lfb->y;
    }
    fragment.write_mask = fragment.mode->writes;
    memcpy(fragment.address, address, sizeof fragment.address);
    memcpy(fragment.stored, stored, sizeof fragment.stored);
    observers->fragments.fragment(observers->fragments.user, &fragment);
}
