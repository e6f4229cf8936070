#include "voodoo/lfb.h"

#include "pc/io.h"
#include "voodoo/registers.h"
#include "voodoo/voodoo.h"

/* On the SST-1 "back" is the hidden buffer. On zSST it is always buffer 1, and "front" buffer 0. */
static bool follows_swaps;

static volatile uint16_t *row_at(int y)
{
    return (volatile uint16_t *)((volatile uint8_t *)sst + LFB_WINDOW + y * LFB_ROW_BYTES);
}

void lfb_open(void)
{
    /* The two differ while buffer 1 is on show. Make that black and the other not, and look. */
    while (!(sst->status & STATUS_SHOWS_BUFFER_1)) {
        voodoo_clear((Colour){0, 0, 0});
        voodoo_swap();
        voodoo_wait();
    }
    voodoo_clear((Colour){255, 255, 255});
    voodoo_wait();
    sst->lfbMode = LFB_READ_BACK;
    follows_swaps = *row_at(0) != 0;

    sst->fbzMode = FBZ_WRITE_RGB; /* the SST-1 would dither what is written, and zSST would not */
}

void lfb_write(const uint16_t *pixels)
{
    bool back_is_hidden = follows_swaps || !(sst->status & STATUS_SHOWS_BUFFER_1);
    sst->lfbMode = back_is_hidden ? LFB_WRITE_BACK : LFB_FRONT;
    for (int y = 0; y < SCREEN_HEIGHT; y++)
        copy_dwords(row_at(y), &pixels[y * SCREEN_WIDTH], SCREEN_WIDTH / 2);
}
