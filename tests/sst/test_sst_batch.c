/* The vector arithmetic against the scalar reference, on random rules, modes, planes and memory. */
#include <stdlib.h>

#include "base/alloc.h"
#include "sst/pixel/batch.h"
#include "support/test.h"

enum { TRIANGLES = 6000, FILLED_TEXTURE_BYTES = 1 << 20 };

typedef struct Bench {
    Random random;
    DrawState state;
    Registers registers;
    PixelBatch batch;
    uint32_t decoded[2 * 257 * 257];
} Bench;

static uint32_t any(Bench *bench)
{
    return (uint32_t)random_next(&bench->random);
}

static bool one_in(Bench *bench, uint32_t count)
{
    return random_below(&bench->random, count) == 0;
}

/* Of any size up to `width` bits, often with zeros below, which makes ties and equalities. */
static int64_t any_signed(Bench *bench, unsigned width)
{
    unsigned kept = one_in(bench, 4) ? 1 + random_below(&bench->random, width) : width;
    int64_t value = sign_extend(random_next(&bench->random), kept);
    return one_in(bench, 4) ? value & -(INT64_C(1) << random_below(&bench->random, kept)) : value;
}

static int set_up(void **state)
{
    Bench *bench = *state = alloc_zeroed(sizeof *bench);
    draw_state_init(&bench->state);
    for (unsigned i = 0; i < FILLED_TEXTURE_BYTES; i += 4)
        store_le32(bench->state.memory + SST_FBI_BYTES + i, any(bench));
    for (unsigned i = 0; i < 4000; i++)
        texel_tables_write(&bench->state.tables, i % (NCC_TABLES * NCC_WORDS), any(bench),
                           ALL_LANES);
    return 0;
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    draw_state_free(&bench->state);
    free(bench);
    return 0;
}

static void choose_modes(Bench *bench)
{
    enum {
        TEXTURED = 1 << 27,
        COLOR_UNIT = 0x1FF << 8,
        MODULATE = 0x24 << 8,
        ALPHA_USES = 0x42000
    };
    enum { TEXTURE_UNITS = 0x3FFFF000, PASS_THROUGH = 0x8241000 };
    enum { CHROMA_KEY = 2, DEPTH_TEST = 0x10, TESTS_ALPHA = 1 };
    uint32_t *word = bench->registers.word;
    for (unsigned i = 0; i < REG_COUNT; i++)
        word[i] = any(bench);
    for (unsigned i = 0; i < 4; i++)
        word[REG_TEX_BASE + i] %= FILLED_TEXTURE_BYTES / 16;
    bench->registers.straps =
        (SstStraps){.fixes = one_in(bench, 2)   ? any(bench)
                             : one_in(bench, 2) ? ~0u
                                                : 0,
                    .tmu_missing_bytes = one_in(bench, 2) * TEXTURE_BYTES / 4 * 3};
    word[REG_FBZ_COLOR_PATH] |= one_in(bench, 2) * TEXTURED;
    word[REG_FBZ_MODE] &= ~(one_in(bench, 2) * DEPTH_TEST);
    word[REG_ALPHA_MODE] &= ~(one_in(bench, 2) * TESTS_ALPHA);
    if (one_in(bench, 4)) {
        word[REG_FBZ_COLOR_PATH] &= ~COLOR_UNIT | one_in(bench, 2)
                                                      << random_below(&bench->random, 18);
        word[REG_FBZ_COLOR_PATH] |= MODULATE & any(bench);
        word[REG_FBZ_MODE] &= ~ALPHA_USES;
        word[REG_ALPHA_MODE] = 0;
    }
    if (word[REG_FBZ_MODE] & CHROMA_KEY && one_in(bench, 2))
        word[REG_CHROMA_KEY] = one_in(bench, 2) ? 0 : 0xFF00FF;
    if (one_in(bench, 2))
        word[REG_TEXTURE_MODE] = (word[REG_TEXTURE_MODE] & ~TEXTURE_UNITS) | PASS_THROUGH;
    if (one_in(bench, 2)) /* the LOD's limits */
        word[REG_T_LOD] = (word[REG_T_LOD] & ~0xFFFu) | (one_in(bench, 2) ? 32 << 6 : 0);
}

static void choose_planes(Bench *bench)
{
    static const uint8_t widths[PARAMETER_COUNT] = {22, 22, 22, 30, 22, 31, 31, 32};
    bool huge = one_in(bench, 8);
    for (unsigned i = 0; i < 3 * PARAMETER_COUNT; i++) {
        Parameter parameter = i % PARAMETER_COUNT;
        unsigned width = widths[parameter] - (i < PARAMETER_COUNT ? 0 : 8);
        if (huge && one_in(bench, 4))
            width = parameter < PARAMETER_S ? 32 : 30 + random_below(&bench->random, 20);
        bench->registers.wide[i] = any_signed(bench, width);
        bench->registers.word[REG_START + i] = (uint32_t)bench->registers.wide[i];
    }
    for (unsigned i = 0; i < COUNT_OF(bench->registers.tmu_w); i++)
        bench->registers.tmu_w[i] = any_signed(bench, widths[PARAMETER_W] + (huge ? 12
                                                                             : i  ? -8
                                                                                  : 0));
}

static void assert_as_scalar(const BatchPlan *plan, const PixelBatch *batch, unsigned i)
{
    const Draw *draw = plan->draw;
    TexelFetch fetch;
    if (draw->shade.textured) {
        draw_locate_texels(&fetch, draw, batch->x[i], batch->y[i]);
        for (unsigned corner = 0; corner < COUNT_OF(fetch.address) && !plan->decoded.texels;
             corner++)
            assert_int_equal(batch->texel_address[corner][i], fetch.address[corner]);
    }
    Shaded shaded;
    draw_pixel(&shaded, draw, batch->x[i], batch->y[i], &fetch,
               (uint16_t[]){batch->stored[BUFFER_COLOR][i], batch->stored[BUFFER_AUX][i]});
    assert_int_equal(batch->verdict[i], shaded.verdict);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (shaded.verdict == SST_PIXEL_PASSED && draw->shade.writes[kind])
            assert_int_equal(batch->value[kind][i], shaded.value[kind]);
}

static void choose_pixels(Bench *bench, SstSpan columns, SstSpan rows)
{
    PixelBatch *batch = &bench->batch;
    batch->count = 1 + random_below(&bench->random, BATCH_PIXELS);
    for (unsigned i = 0; i < batch->count; i++) {
        batch->x[i] = (int16_t)(columns.first + random_below(&bench->random, span_length(columns)));
        batch->y[i] = (int16_t)(rows.first + random_below(&bench->random, span_length(rows)));
        batch->stored[BUFFER_COLOR][i] = (uint16_t)any(bench);
        batch->stored[BUFFER_AUX][i] = (uint16_t)any_signed(bench, 16);
    }
}

static void compare_with_scalar(Bench *bench, Vectors vectors)
{
    unsigned fitted = 0, alike = 0, verdicts[SST_PIXEL_MASKED] = {0};
    for (unsigned n = 0; n < TRIANGLES; n++) {
        choose_modes(bench);
        choose_planes(bench);
        bench->state.leftovers.texel = any(bench);
        Draw draw;
        draw_decode_modes(&draw, &bench->state, &bench->registers);
        draw_set_triangle(&draw, &bench->state, &bench->registers, 0);
        draw.shade.stippled = false; /* draw_pixel() leaves that test to its caller */
        int x = draw.triangle.ax >> 4, y = draw.triangle.ay >> 4;
        int side = one_in(bench, 2) ? 100 : 10;
        SstSpan columns = {x - side / 5, x + side}, rows = {y - side / 5, y + side};
        BatchPlan plan;
        batch_plan(&plan, &draw, columns, rows, vectors);
        if (draw.shade.textured && one_in(bench, 3)) {
            assert_true(batch_decoded_size(&plan) <= COUNT_OF(bench->decoded));
            plan.decoded = batch_decode_texture(&plan, bench->decoded);
        }
        alike += draw.shade.textured && plan.fits && plan.samples_alike;
        choose_pixels(bench, columns, rows);
        batch_shade(&plan, &bench->batch, &bench->state.stipple);
        fitted += plan.fits;
        for (unsigned i = 0; i < bench->batch.count; i++) {
            assert_as_scalar(&plan, &bench->batch, i);
            verdicts[bench->batch.verdict[i]] += plan.fits;
        }
    }
    assert_in_range(fitted, TRIANGLES * 3 / 4, TRIANGLES - 100);
    assert_in_range(alike, TRIANGLES / 20, TRIANGLES / 2);
    for (SstVerdict verdict = 0; verdict < SST_PIXEL_MASKED; verdict++)
        assert_true(verdicts[verdict] > 1000);
}

static void baseline_vectors_shade_as_the_scalar_code_does(void **state)
{
    compare_with_scalar(*state, VECTORS_BASELINE);
}

static void avx2_shades_as_the_scalar_code_does(void **state)
{
    if (batch_best_vectors() != VECTORS_AVX2)
        skip_because("this host has no AVX2");
    compare_with_scalar(*state, VECTORS_AVX2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baseline_vectors_shade_as_the_scalar_code_does),
        cmocka_unit_test(avx2_shades_as_the_scalar_code_does),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
