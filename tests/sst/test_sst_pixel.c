/* The optimised arithmetic, against the plain formulas, a channel at a time. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sst/pixel/draw.h"
#include "support/test.h"

static Color random_color(Random *random)
{
    static const uint8_t edges[] = {0, 1, 127, 128, 254, 255};
    Color color = color_from_argb((uint32_t)random_next(random));
    unsigned channel = random_below(random, 4);
    color[channel] = edges[random_below(random, COUNT_OF(edges))];
    return color;
}

static Registers random_registers(Random *random)
{
    Registers registers = {0};
    for (unsigned number = REG_FBZ_COLOR_PATH; number <= REG_FOG_TABLE_LAST; number++)
        registers.word[number] = (uint32_t)random_next(random);
    return registers;
}

static int64_t fixed_from(float value, unsigned fraction_bits)
{
    return fixed_from_float(load_le32(&value), fraction_bits);
}

static void floats_truncate_towards_zero_and_wrap(UNUSED void **state)
{
    assert_int_equal(fixed_from(1.99f, 4), 31);
    assert_int_equal(fixed_from(-1.99f, 4), -31);
    assert_int_equal(fixed_from(1e-30f, 30), 0);
    assert_int_equal(fixed_from(100.0f, 30), INT64_C(100) << 30);
    assert_int_equal(fixed_from(INFINITY, 4), UINT32_MAX);
    assert_int_equal(fixed_from(-1e30f, 4), -(INT64_C(1) << 32));

    /* Glide snaps vertices by adding 3 << 18, and leaves that in. */
    Registers registers = {0};
    float snapped = 786743.4375f;
    registers_write(&registers, REG_FVERTEX_AX, load_le32(&snapped), ALL_LANES);
    assert_int_equal(registers.word[REG_VERTEX_AX], 0x1377);
}

static void the_divide_tables_equal_their_definitions(UNUSED void **state)
{
    DivideTables tables;
    divide_tables_init(&tables);
    for (unsigned i = 0; i < 256; i++) {
        assert_int_equal(tables.log2[i], (int)floor(256 * log2(1 + i / 256.0)));
        assert_int_equal(tables.reciprocal[i], lround(16777216.0 / (256 + i)));
    }
    assert_int_equal(tables.reciprocal[256], 32768);
}

static void the_perspective_product_keeps_all_its_81_bits(UNUSED void **state)
{
#ifdef __SIZEOF_INT128__
    Random random = {1};
    for (unsigned i = 0; i < 100000; i++) {
        int64_t value = (int64_t)random_next(&random) >> i % 40;
        uint32_t reciprocal = 32768 + random_below(&random, 32769);
        unsigned shift = random_below(&random, 64);
        __int128 exact = ((__int128)value * reciprocal + ((__int128)1 << shift >> 1)) >> shift;
        assert_int_equal(texture_divide(value, reciprocal, shift),
                         sign_extend((uint64_t)exact, COORDINATE_BITS));
    }
#else
    skip_because("the compiler has no 128-bit integers");
#endif
}

static bool covers(const int *v, bool negative, int x, int y)
{
    for (unsigned from = 0; from < 6; from += 2) {
        unsigned to = (from + 2) % 6;
        int64_t side = (int64_t)(16 * x + 8 - v[from]) * (v[to + 1] - v[from + 1]) -
                       (int64_t)(16 * y + 8 - v[from + 1]) * (v[to] - v[from]);
        if (negative ? side < 0 : side > 0)
            return false;
    }
    return true;
}

static void a_rows_span_is_the_pixels_inside_or_on_all_three_edges(UNUSED void **state)
{
    Random random = {2};
    unsigned covered = 0;
    for (unsigned i = 0; i < 2000; i++) {
        Registers registers = {0};
        int v[6];
        for (unsigned j = 0; j < 6; j++) {
            v[j] = ((int)random_below(&random, 400) - 200) & (i % 3 ? ~0 : ~7);
            registers_write(&registers, REG_VERTEX_AX + j, (uint32_t)v[j], ALL_LANES);
        }
        Triangle triangle;
        triangle_setup(&triangle, &registers, i << 31);
        for (int y = triangle.rows.first; y <= triangle.rows.last; y++) {
            SstSpan span = triangle_row(&triangle, y);
            covered += span_length(span);
            for (int x = triangle.columns.first; x <= triangle.columns.last; x++)
                assert_int_equal(span_has(span, x), covers(v, i % 2, x, y));
        }
    }
    assert_true(covered > 10000);
}

static void a_texel_is_its_two_bytes_entries_together(UNUSED void **state)
{
    Random random = {3};
    TexelTables *tables = alloc_zeroed(sizeof *tables);
    for (unsigned i = 0; i < 400; i++) {
        texel_tables_write(tables, i % 24, (uint32_t)random_next(&random), ALL_LANES);
        for (TexelFormat format = 0; format < TEXEL_FORMATS; format++) {
            const TexelLookup *lookup = texel_lookup(tables, format, i / 200);
            for (unsigned j = 0; j < 50; j++) {
                uint16_t raw = (uint16_t)random_next(&random);
                assert_int_equal(color_to_argb(lookup->low[raw & 255] | lookup->high[raw >> 8]),
                                 color_to_argb(texel_decode(tables, format, i / 200, raw)));
            }
        }
    }
    free(tables);
}

static int plain_combine(uint32_t unit, Color other, Color local, unsigned channel)
{
    const int factors[8] = {0, local[channel], other[ALPHA], local[ALPHA]};
    int factor = factors[bits(unit, 4, 2)];
    int difference = (bit(unit, 0) ? 0 : other[channel]) - (bit(unit, 1) ? local[channel] : 0);
    int added = bit(unit, 6) ? local[channel] : bit(unit, 7) ? local[ALPHA] : 0;
    int sum = clamp8((difference * (bit(unit, 5) ? factor + 1 : 256 - factor) >> 8) + added);
    return bit(unit, 8) ? 255 - sum : sum;
}

static void combining_in_lanes_equals_the_signed_formula(UNUSED void **state)
{
    Random random = {4};
    for (uint32_t i = 0; i < 100000; i++) {
        uint32_t rgb = i % 512, alpha = random_below(&random, 512);
        CombineUnit unit = combine_unit_decode(rgb, alpha);
        Color other = random_color(&random), local = random_color(&random);
        Color result = combine(&unit, other, local, color_gray(0));
        for (unsigned channel = BLUE; channel <= ALPHA; channel++)
            assert_int_equal(result[channel],
                             plain_combine(channel == ALPHA ? alpha : rgb, other, local, channel));
    }
}

static void fog_in_lanes_equals_the_signed_formula(UNUSED void **state)
{
    Random random = {5};
    for (unsigned i = 0; i < 20000; i++) {
        Registers registers = random_registers(&random);
        uint32_t fog_mode = registers.word[REG_FOG_MODE] |= 1;
        ShadeMode mode;
        shade_mode_decode(&mode, &registers);
        int factor = 1 + (int)random_below(&random, 319);
        Color pixel = random_color(&random), fog = color_from_argb(registers.word[REG_FOG_COLOR]);
        Color result = shade_fog(&mode, pixel, factor);
        for (unsigned channel = BLUE; channel < ALPHA; channel++) {
            int from = bit(fog_mode, 2) ? 0 : pixel[channel];
            int to = bit(fog_mode, 1) ? 0 : fog[channel];
            assert_int_equal(result[channel],
                             clamp8(bit(fog_mode, 5) ? pixel[channel] + fog[channel]
                                                     : from + ((to - from) * factor >> 8)));
        }
        assert_int_equal(result[ALPHA], pixel[ALPHA]);
    }
}

static int plain_factor(unsigned code, int alpha, int stored_alpha, int opposite, int special,
                        int reserved)
{
    const int factors[] = {0,   alpha,       opposite,       stored_alpha,
                           255, 255 - alpha, 255 - opposite, 255 - stored_alpha};
    return code < 8 ? factors[code] : code == 15 ? special : reserved;
}

static void blending_in_lanes_equals_the_plain_formula(UNUSED void **state)
{
    Random random = {6};
    for (unsigned i = 0; i < 20000; i++) {
        Registers registers = random_registers(&random);
        ShadeMode mode;
        shade_mode_decode(&mode, &registers);
        Color source = random_color(&random), stored = random_color(&random);
        Color clear = random_color(&random), result = shade_blend(&mode, source, clear, stored);
        int a = source[ALPHA], stored_a = stored[ALPHA];
        for (unsigned channel = BLUE; channel <= ALPHA; channel++) {
            uint32_t codes = registers.word[REG_ALPHA_MODE] >> (channel == ALPHA ? 16 : 8);
            int own = plain_factor(bits(codes, 3, 0), a, stored_a, stored[channel],
                                   MIN(a, 255 - stored_a), 255);
            int old =
                plain_factor(bits(codes, 7, 4), a, stored_a, source[channel], clear[channel], 0);
            assert_int_equal(result[channel],
                             clamp8(source[channel] * own / 255 + stored[channel] * old / 255));
        }
    }
}

static void dither_keeps_black_and_white_and_averages_to_the_level(UNUSED void **state)
{
    Registers registers = {.word[REG_FBZ_MODE] = 1 << 8};
    ShadeMode mode;
    shade_mode_decode(&mode, &registers);
    for (int level = 0; level < 256; level++) {
        int red = 0, green = 0;
        for (int i = 0; i < 16; i++) {
            uint16_t pixel =
                shade_pack(&mode, color_gray(level), shade_dither_level(&mode, i % 4, i / 4));
            assert_int_equal(bits(pixel, 15, 11), bits(pixel, 4, 0));
            red += (int)bits(pixel, 15, 11);
            green += (int)bits(pixel, 10, 5);
        }
        int slack = level % 255 ? 255 : 0;
        assert_true(abs(255 * red - 16 * 31 * level) <= slack);
        assert_true(abs(255 * green - 16 * 63 * level) <= slack);
    }
}

static void an_empty_fill_still_has_a_pixel(UNUSED void **state)
{
    Registers registers = {.word[REG_CLIP_LEFT_RIGHT] = 9 << 16 | 3,
                           .word[REG_CLIP_LOW_HIGH] = 5 << 16 | 5};
    Fill fill = fill_decode(&registers);
    assert_int_equal(fill.columns.first, 9);
    assert_int_equal(span_length(fill.columns), 1);
    assert_int_equal(fill.first_row, 5);
    assert_int_equal(fill.rows, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_truncate_towards_zero_and_wrap),
        cmocka_unit_test(the_divide_tables_equal_their_definitions),
        cmocka_unit_test(the_perspective_product_keeps_all_its_81_bits),
        cmocka_unit_test(a_rows_span_is_the_pixels_inside_or_on_all_three_edges),
        cmocka_unit_test(a_texel_is_its_two_bytes_entries_together),
        cmocka_unit_test(combining_in_lanes_equals_the_signed_formula),
        cmocka_unit_test(fog_in_lanes_equals_the_signed_formula),
        cmocka_unit_test(blending_in_lanes_equals_the_plain_formula),
        cmocka_unit_test(dither_keeps_black_and_white_and_averages_to_the_level),
        cmocka_unit_test(an_empty_fill_still_has_a_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
