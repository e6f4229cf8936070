/*
 * A test bench that offers the same accesses to an RTL and to z486xl's Voodoo. It compares their
 * host ports in every clock, and their pixels and a counter whenever a batch of fills has drained.
 * The exit status is 0 if they agree, 1 at the first difference, and 2 if it could not start.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "registers.h"
#include "rtl.h"

enum { BATCHES = 8, FILLS_IN_A_BATCH = 25 };

typedef struct Bench {
    Z486xlVoodoo *model;
    Rtl *rtl;
    uint32_t random;
} Bench;

static void compare(uint64_t clock, const char *what, uint32_t rtl, uint32_t model)
{
    if (rtl == model)
        return;
    printf("clock %" PRIu64 ": %s is %#" PRIx32 " in the RTL and %#" PRIx32 " in the model\n",
           clock, what, rtl, model);
    exit(1);
}

static bool busy(const Bench *bench)
{
    bool expected = z486xl_voodoo_busy(bench->model);
    compare(z486xl_voodoo_clock(bench->model), "busy", rtl_busy(bench->rtl), expected);
    return expected;
}

static Z486xlVoodooReply tick(Bench *bench, const Z486xlVoodooAccess *access)
{
    busy(bench);
    uint64_t clock = z486xl_voodoo_clock(bench->model);
    Z486xlVoodooReply expected = z486xl_voodoo_tick(bench->model, access);
    Z486xlVoodooReply actual = rtl_tick(bench->rtl, access);
    compare(clock, "accepted", actual.accepted, expected.accepted);
    compare(clock, "answered", actual.answered, expected.answered);
    if (expected.answered)
        compare(clock, "the answer", actual.data, expected.data);
    return expected;
}

static void write_register(Bench *bench, uint32_t offset, uint32_t data)
{
    Z486xlVoodooAccess access = {.write = true, .lanes = 0xF, .offset = offset, .data = data};
    while (!tick(bench, &access).accepted)
        continue;
}

static void read_register(Bench *bench, uint32_t offset)
{
    Z486xlVoodooAccess access = {.offset = offset};
    while (!tick(bench, &access).accepted)
        continue;
    while (!tick(bench, NULL).answered)
        continue;
}

static void drain(Bench *bench)
{
    while (busy(bench))
        tick(bench, NULL);
}

static void keep_pixels_out(void *user, const char *name, uint64_t value)
{
    if (strcmp(name, "pixelsOut") == 0)
        *(uint32_t *)user = (uint32_t)value;
}

static void compare_results(Bench *bench)
{
    uint64_t clock = z486xl_voodoo_clock(bench->model);
    Z486xlPixels buffer = z486xl_voodoo_buffer(bench->model, Z486XL_BUFFER_DISPLAYED);
    for (unsigned y = 0; y < buffer.height; y++)
        for (unsigned x = 0; x < buffer.width; x++) {
            char what[32];
            snprintf(what, sizeof what, "pixel %u,%u", x, y);
            compare(clock, what, rtl_pixel(bench->rtl, x, y), buffer.pixels[y * buffer.stride + x]);
        }

    uint32_t pixels_out = 0;
    z486xl_voodoo_counters(bench->model, keep_pixels_out, &pixels_out);
    compare(clock, "pixelsOut", rtl_pixels_out(bench->rtl), pixels_out);
}

static uint32_t random_below(Bench *bench, uint32_t limit)
{
    bench->random = bench->random * 1664525 + 1013904223;
    return (bench->random >> 8) % limit;
}

/* A clip register: a span within `size`, in whole steps. */
static uint32_t random_span(Bench *bench, uint32_t size, uint32_t step)
{
    uint32_t first = random_below(bench, size / step);
    uint32_t end = first + 1 + random_below(bench, size / step - first);
    return first * step << 16 | end * step;
}

/* Put your own stimulus here. This one overruns the FIFO, and reads while the card is busy. */
static void stimulate(Bench *bench)
{
    drain(bench);
    write_register(bench, VIDEO_DIMENSIONS, HEIGHT << 16 | (WIDTH - 1));
    write_register(bench, FBI_INIT1, WIDTH / 64 << 4);
    write_register(bench, FBI_INIT2, WIDTH * HEIGHT * 2 / 4096 << 11);
    write_register(bench, FBZ_MODE, FBZ_WRITE_RGB);
    for (int batch = 0; batch < BATCHES; batch++) {
        for (int fill = 0; fill < FILLS_IN_A_BATCH; fill++) {
            write_register(bench, CLIP_LEFT_RIGHT, random_span(bench, WIDTH, 8));
            write_register(bench, CLIP_LOW_Y_HIGH_Y, random_span(bench, HEIGHT, 1));
            write_register(bench, COLOR1, random_below(bench, 1 << 24));
            write_register(bench, FASTFILL_CMD, 0);
            if (batch % 2)
                read_register(bench, STATUS);
        }
        read_register(bench, COLOR1);
        drain(bench);
        compare_results(bench);
    }
}

static Z486xlVoodoo *create_model(void)
{
    Z486xlError error;
    Z486xlVoodoo *model = NULL;
    Z486xlConfig *config = z486xl_config_create();
    /* Match the model to your design here: `z486xl params` lists what can be set. */
    if (z486xl_config_set(config, "set", "sst.fifo=64", &error))
        model = z486xl_voodoo_create(config, &error);
    z486xl_config_destroy(config);
    if (!model)
        fprintf(stderr, "%s\n", error.message);
    return model;
}

int main(int argc, char **argv)
{
    Bench bench = {create_model(), rtl_create(argc > 1 ? argv[1] : NULL), 1};
    bool started = bench.model && bench.rtl;
    if (started) {
        stimulate(&bench);
        printf("The RTL agrees with z486xl %s for %" PRIu64 " clocks\n", z486xl_version(),
               z486xl_voodoo_clock(bench.model));
    }
    rtl_destroy(bench.rtl);
    z486xl_voodoo_destroy(bench.model);
    return started ? 0 : 2;
}
