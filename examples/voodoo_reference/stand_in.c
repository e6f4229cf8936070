/*
 * What stands where your RTL would: the host port, the FIFO and fastfill of a Voodoo, written
 * without z486xl's model. It knows only what bench.c asks for: colour fills of whole 16-byte lines.
 * Its variants each have one bug, for the bench to find.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "registers.h"
#include "rtl.h"

enum { FIFO_ENTRIES = 64, RESET_CLK = 64, READ_CLK = 2, FILL_OVERHEAD_CLK = 4 };
enum { LINE_CLK = 4, LINES = 1125, VISIBLE_LINES = 1080 };

typedef enum {
    NO_BUG,
    SHORT_FIFO,
    LATE_ANSWER,
    WRONG_STATUS,
    SLOW_FILL,
    WRONG_GREEN,
    WRONG_COUNT,
    VARIANTS
} Variant;

static const char *const variant_names[VARIANTS] = {
    "correct",   "short-fifo",  "late-answer", "wrong-status",
    "slow-fill", "wrong-green", "wrong-count",
};

struct Rtl {
    Variant variant;
    uint64_t clock, idle_from;
    Z486xlVoodooAccess fifo[FIFO_ENTRIES];
    unsigned fifo_head, fifo_level;
    unsigned read_clocks_left;
    uint32_t answer, pixels_out;
    uint32_t registers[256];
    uint16_t pixels[HEIGHT][WIDTH];
};

Rtl *rtl_create(const char *variant)
{
    Variant chosen = NO_BUG;
    while (variant && chosen < VARIANTS && strcmp(variant, variant_names[chosen]) != 0)
        chosen++;
    if (chosen == VARIANTS) {
        fprintf(stderr, "There is no variant %s. There are:\n", variant);
        for (Variant other = NO_BUG; other < VARIANTS; other++)
            fprintf(stderr, "  %s\n", variant_names[other]);
        return NULL;
    }
    Rtl *rtl = calloc(1, sizeof *rtl);
    if (!rtl) {
        perror("calloc");
        return NULL;
    }
    rtl->variant = chosen;
    rtl->idle_from = RESET_CLK;
    return rtl;
}

void rtl_destroy(Rtl *rtl)
{
    free(rtl);
}

bool rtl_busy(const Rtl *rtl)
{
    return rtl->fifo_level > 0 || rtl->clock < rtl->idle_from;
}

static void fastfill(Rtl *rtl)
{
    uint32_t columns = rtl->registers[CLIP_LEFT_RIGHT / 4];
    uint32_t rows = rtl->registers[CLIP_LOW_Y_HIGH_Y / 4], rgb = rtl->registers[COLOR1 / 4];
    uint32_t green_mask = rtl->variant == WRONG_GREEN ? 0x07C0 : 0x07E0;
    uint16_t color = (uint16_t)((rgb >> 8 & 0xF800) | (rgb >> 5 & green_mask) | (rgb >> 3 & 0x1F));
    unsigned count = 0;
    for (unsigned y = rows >> 16; y < (rows & 0xFFFF) && y < HEIGHT; y++)
        for (unsigned x = columns >> 16; x < (columns & 0xFFFF) && x < WIDTH; x++, count++)
            rtl->pixels[y][x] = color;
    rtl->pixels_out += rtl->variant == WRONG_COUNT ? 0 : count;
    rtl->idle_from = rtl->clock + FILL_OVERHEAD_CLK + count + (rtl->variant == SLOW_FILL);
}

static uint32_t status(const Rtl *rtl)
{
    unsigned room = FIFO_ENTRIES - rtl->fifo_level;
    bool retrace = rtl->clock / LINE_CLK % LINES >= VISIBLE_LINES;
    if (rtl->variant == WRONG_STATUS)
        retrace = !retrace;
    return 0xFFFFu << 12 | (rtl_busy(rtl) ? 7 << 7 : 0) | retrace << 6 | (room < 63 ? room : 63);
}

static bool can_accept(const Rtl *rtl, const Z486xlVoodooAccess *access, bool head_leaves)
{
    unsigned entries = FIFO_ENTRIES - (rtl->variant == SHORT_FIFO);
    if (rtl->read_clocks_left)
        return false;
    if (!access->write)
        return access->offset == STATUS || !rtl_busy(rtl);
    return access->offset >= FIRST_INIT_REGISTER || rtl->fifo_level < entries || head_leaves;
}

Z486xlVoodooReply rtl_tick(Rtl *rtl, const Z486xlVoodooAccess *access)
{
    /* Every queued register that the bench writes waits for the pipeline to be idle. */
    bool head_leaves = rtl->fifo_level > 0 && rtl->clock >= rtl->idle_from;
    Z486xlVoodooReply reply = {.accepted = access && can_accept(rtl, access, head_leaves)};

    if (rtl->read_clocks_left && --rtl->read_clocks_left == 0) {
        reply.answered = true;
        reply.data = rtl->answer;
    }
    if (reply.accepted && !access->write) {
        rtl->answer =
            access->offset == STATUS ? status(rtl) : rtl->registers[access->offset / 4 % 256];
        rtl->read_clocks_left = READ_CLK + (rtl->variant == LATE_ANSWER);
    }
    if (head_leaves) {
        const Z486xlVoodooAccess *head = &rtl->fifo[rtl->fifo_head++ % FIFO_ENTRIES];
        rtl->fifo_level--;
        rtl->registers[head->offset / 4] = head->data;
        if (head->offset == FASTFILL_CMD)
            fastfill(rtl);
    }
    if (reply.accepted && access->write && access->offset < FIRST_INIT_REGISTER)
        rtl->fifo[(rtl->fifo_head + rtl->fifo_level++) % FIFO_ENTRIES] = *access;
    rtl->clock++;
    return reply;
}

uint16_t rtl_pixel(const Rtl *rtl, unsigned x, unsigned y)
{
    return rtl->pixels[y][x];
}

uint32_t rtl_pixels_out(const Rtl *rtl)
{
    return rtl->pixels_out;
}
