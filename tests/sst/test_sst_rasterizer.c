/*
 * Fast timing's spans, decoded textures and threads against its scalar code, which draws whenever
 * stores are observed. Observing events likewise turns off the front end's fast path. Both devices
 * get the same seeded accesses.
 */
#include <stdlib.h>

#include "host.h"
#include "sst/device.h"
#include "sst/fast/textures.h"
#include "sst/fast/workers.h"

enum { WIDTH = 128, HEIGHT = 200, PAGES = WIDTH * HEIGHT * 2 / 4096 + 1 };
enum { TEXTURED = 1 << 27, TEXTURE_SLOTS = 4, SLOT_BYTES = 160 << 10 };

typedef struct Pair {
    Random random;
    Host *scalar, *fast;
    uint64_t stores;
    uint32_t t_lod[TEXTURE_SLOTS], format[TEXTURE_SLOTS];
} Pair;

static uint32_t any(Pair *pair)
{
    return (uint32_t)random_next(&pair->random);
}

static uint32_t below(Pair *pair, uint32_t limit)
{
    return random_below(&pair->random, limit);
}

static bool one_in(Pair *pair, uint32_t count)
{
    return below(pair, count) == 0;
}

static void write_both(Pair *pair, uint32_t offset, uint32_t data)
{
    Host *hosts[] = {pair->scalar, pair->fast};
    Clock pause = one_in(pair, 2) ? 0 : below(pair, one_in(pair, 40) ? 4000 : 8);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i]->now =
            sst_write(hosts[i]->sst, hosts[i]->now + pause, CLOCK_NEVER, offset, data, ALL_LANES) +
            1;
    assert_int_equal(pair->fast->now, pair->scalar->now);
    assert_int_equal(pair->fast->sst->fbi_working, pair->scalar->sst->fbi_working);
}

static void set(Pair *pair, unsigned reg, uint32_t data)
{
    write_both(pair, 4 * reg, data);
}

static void read_both(Pair *pair, uint32_t offset)
{
    Host *hosts[] = {pair->scalar, pair->fast};
    uint32_t data[2];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i]->now = sst_read(hosts[i]->sst, hosts[i]->now, CLOCK_NEVER, offset, &data[i]) + 1;
    assert_int_equal(data[1], data[0]);
}

static void count_store(void *user, UNUSED uint64_t access, UNUSED uint32_t address,
                        UNUSED uint16_t value)
{
    ((Pair *)user)->stores++;
}

static void set_layout(Pair *pair, unsigned row_bytes, unsigned pages, bool triple)
{
    host_wait(pair->scalar);
    host_wait(pair->fast);
    set(pair, REG_FBI_INIT1, row_bytes / 128 << 4);
    set(pair, REG_FBI_INIT2, pages << 11 | triple << 4);
}

static SstConfig fast_under(SstRules rules)
{
    SstConfig config = config_of(TIMING_FAST, SST_ON_BENCH);
    config.rules = rules;
    return config;
}

static Pair pair_create(uint64_t seed, SstConfig config, unsigned threads, Vectors vectors)
{
    Pair pair = {{seed}, .scalar = host_with_screen(config), .fast = host_with_screen(config)};
    Sst *fast = pair.fast->sst;
    rasterizer_destroy(fast->raster);
    config.threads = threads;
    fast->raster = rasterizer_create(&fast->draw, &fast->observers, &config, vectors);

    size_t bytes = (TEXTURE_SLOTS + 1) * SLOT_BYTES;
    uint8_t *texels = malloc(bytes);
    for (size_t i = 0; i < bytes; i += 8)
        store_le64(texels + i, random_next(&pair.random));
    sst_write_memory(pair.scalar->sst, SST_FBI_BYTES, texels, bytes);
    sst_write_memory(fast, SST_FBI_BYTES, texels, bytes);
    free(texels);

    set_layout(&pair, 2 * WIDTH, PAGES, false);
    set(&pair, REG_VIDEO_DIMENSIONS, HEIGHT << 16 | (WIDTH - 1));
    set(&pair, REG_FBI_INIT3, (HEIGHT - 1u) << 22);
    set(&pair, REG_CLIP_LEFT_RIGHT, WIDTH);
    set(&pair, REG_CLIP_LOW_HIGH, HEIGHT);
    for (unsigned i = 0; i < 1000; i++)
        set(&pair, REG_NCC_TABLE + i % (NCC_TABLES * NCC_WORDS), any(&pair));
    return pair;
}

static void ignore_event(UNUSED void *user, UNUSED const SstEvent *event)
{
}

static void observe_scalar(Pair *pair)
{
    sst_observe(pair->scalar->sst, (SstObserver){pair, ignore_event, count_store});
}

static void assert_same_and_destroy(Pair *pair)
{
    host_wait(pair->scalar);
    host_wait(pair->fast);
    assert_int_equal(crc_of_state(host_serialize, pair->fast),
                     crc_of_state(host_serialize, pair->scalar));
    host_destroy(pair->scalar);
    host_destroy(pair->fast);
}

/* A few textures keep coming back, as they do in games, so that they are decoded and reused. */
static void choose_texture(Pair *pair)
{
    enum { FORMAT = 0xF20, COMBINE = 0x3FFFF000, PASS_THROUGH = 0x8241000, LIMITS = 0xFFF };
    const uint32_t reserved = 0xF0000000;
    unsigned slot = below(pair, TEXTURE_SLOTS);
    if (!pair->t_lod[slot] || one_in(pair, 16)) {
        uint32_t least = below(pair, 24), most = one_in(pair, 3) ? least : below(pair, 40);
        uint32_t layout = any(pair) & ~LIMITS;
        pair->t_lod[slot] = (one_in(pair, 2) ? layout : layout & ~reserved) | most << 6 | least;
        pair->format[slot] = any(pair) & FORMAT;
    }
    uint32_t mode = (any(pair) & ~FORMAT) | pair->format[slot];
    set(pair, REG_TEXTURE_MODE, one_in(pair, 2) ? mode : (mode & ~COMBINE) | PASS_THROUGH);
    set(pair, REG_T_LOD, pair->t_lod[slot]);
    set(pair, REG_TEX_BASE, slot * SLOT_BYTES / 8);
    set(pair, REG_TEX_BASE + 1 + below(pair, 3), one_in(pair, 8) ? any(pair) : 0);
}

static void choose_modes(Pair *pair)
{
    enum { DEPTH_TEST = 0x10, STIPPLE = 4, ALPHA_MASK = 1 << 13, TESTS_ALPHA = 1, BLEND = 0x10 };
    enum { SHOWS_TEXTURE = TEXTURED | 5, MODULATES = SHOWS_TEXTURE | 0x2400 };
    uint32_t fbz = any(pair) | CLIP_ON * !one_in(pair, 4) | WRITE_COLOR * !one_in(pair, 4);
    if (one_in(pair, 2))
        fbz &= ~(STIPPLE | ALPHA_MASK | one_in(pair, 2) * DEPTH_TEST);
    set(pair, REG_FBZ_MODE, fbz);
    set(pair, REG_FBZ_COLOR_PATH,
        one_in(pair, 2)   ? any(pair)
        : one_in(pair, 2) ? SHOWS_TEXTURE
                          : MODULATES);
    set(pair, REG_ALPHA_MODE, any(pair) & ~(one_in(pair, 2) * (TESTS_ALPHA | BLEND)));
    static const unsigned others[] = {REG_FOG_MODE, REG_LFB_MODE, REG_FOG_COLOR, REG_ZA_COLOR,
                                      REG_STIPPLE,  REG_COLOR0,   REG_COLOR1,    REG_T_DETAIL};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        set(pair, others[i], any(pair));
    set(pair, REG_FOG_TABLE + below(pair, 32), any(pair));
}

static void draw_at(Pair *pair, const int v[6])
{
    static const uint8_t start_bits[PARAMETER_COUNT] = {20, 20, 20, 28, 20, 26, 26, 30};
    for (unsigned i = 0; i < 6; i++)
        set(pair, REG_VERTEX_AX + i, (uint32_t)v[i]);
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        unsigned step_bits = one_in(pair, 100) ? 32 : start_bits[i] - 6;
        set(pair, REG_START + i, any(pair) >> (32 - start_bits[i]));
        set(pair, REG_DX + i, (uint32_t)sign_extend(any(pair), step_bits));
        set(pair, REG_DY + i, (uint32_t)sign_extend(any(pair), step_bits));
    }
    int64_t area = (int64_t)(v[0] - v[2]) * (v[3] - v[5]) - (int64_t)(v[2] - v[4]) * (v[1] - v[3]);
    set(pair, REG_TRIANGLE_CMD, area < 0 ? 1u << 31 : 0);
}

static void draw_triangle(Pair *pair)
{
    int size = one_in(pair, 16) ? 200 : one_in(pair, 2) ? 60 : 12, v[6];
    int centre[] = {(int)below(pair, WIDTH), (int)below(pair, HEIGHT)};
    int grid = one_in(pair, 4) ? 8 : 1; /* so that edges are level, and pass through centres */
    for (unsigned i = 0; i < 6; i++)
        v[i] = 16 * centre[i % 2] + ((int)below(pair, 16 * size) - 8 * size) / grid * grid;
    draw_at(pair, v);
}

static void fill(Pair *pair)
{
    unsigned left = below(pair, WIDTH), low = below(pair, HEIGHT);
    set(pair, REG_CLIP_LEFT_RIGHT, left << 16 | below(pair, WIDTH + 8));
    set(pair, REG_CLIP_LOW_HIGH, low << 16 | below(pair, HEIGHT + 16));
    set(pair, REG_FASTFILL_CMD, 0);
    set(pair, REG_CLIP_LEFT_RIGHT, WIDTH);
    set(pair, REG_CLIP_LOW_HIGH, HEIGHT);
}

static uint32_t lfb_offset(Pair *pair)
{
    uint32_t row = below(pair, HEIGHT);
    return LFB_WINDOW + row * 2048 + 4 * below(pair, WIDTH / 2);
}

static void upload(Pair *pair)
{
    for (unsigned level = 0; level < MIP_LEVELS; level++)
        for (unsigned i = 0; i < 4; i++)
            write_both(pair, TEXTURE_WINDOW + (level << 17 | below(pair, 256 >> level) << 9),
                       any(pair));
}

/* Each of these must wait for the workers, or make decoded textures stale. */
static void interrupt(Pair *pair)
{
    switch (below(pair, 10)) {
    case 0: upload(pair); break;
    case 1: set(pair, REG_NCC_TABLE + below(pair, NCC_TABLES * NCC_WORDS), any(pair)); break;
    case 2: write_both(pair, lfb_offset(pair), any(pair)); break;
    case 3: read_both(pair, lfb_offset(pair)); break;
    case 4: read_both(pair, 4 * (REG_PIXELS_IN + below(pair, PIXEL_COUNTS))); break;
    case 5: set(pair, REG_NOP_CMD, one_in(pair, 4)); break;
    case 6: /* The last swap's picture must have outlasted the drawing since. */
        if (one_in(pair, 2))
            assert_int_equal(sst_crc_display(pair->fast->sst), sst_crc_display(pair->scalar->sst));
        set(pair, REG_SWAPBUFFER_CMD, 0);
        read_both(pair, 4 * REG_STIPPLE);
        break;
    case 7: assert_int_equal(host_memory_crc(pair->fast), host_memory_crc(pair->scalar)); break;
    default:
        if (one_in(pair, 3))
            set_layout(pair, 128 * below(pair, 4), below(pair, 2 * PAGES), one_in(pair, 2));
        else
            set_layout(pair, 2 * WIDTH, PAGES, one_in(pair, 2));
    }
}

static void play(uint64_t seed, SstRules rules, unsigned threads, Vectors vectors)
{
    Pair pair = pair_create(seed, fast_under(rules), threads, vectors);
    observe_scalar(&pair);
    for (unsigned n = 0; n < 2500; n++) {
        if (one_in(&pair, 8))
            choose_modes(&pair);
        if (one_in(&pair, 4))
            choose_texture(&pair);
        if (one_in(&pair, 60))
            fill(&pair);
        if (one_in(&pair, n % 1000 < 500 ? 5 : 200))
            interrupt(&pair);
        draw_triangle(&pair);
        /* Later triangles would cover up a wrong pixel. */
        if (n % 1000 < 200)
            assert_true(memcmp(sst_fbi_memory(pair.fast->sst), sst_fbi_memory(pair.scalar->sst),
                               3 * PAGES * 4096) == 0);
    }
    assert_true(pair.stores > 100000);
    assert_same_and_destroy(&pair);
}

static void every_mode_is_drawn_as_by_the_scalar_code(UNUSED void **state)
{
    play(1, SST_RULES_ZSST, 1, VECTORS_BASELINE);
    play(2, SST_RULES_SST1, 1, VECTORS_BASELINE);
    play(3, SST_RULES_ZSST, 1, batch_best_vectors());
    play(4, SST_RULES_SST1, 1, batch_best_vectors());
}

static void threads_change_nothing(UNUSED void **state)
{
    play(5, SST_RULES_ZSST, 2, batch_best_vectors());
    play(6, SST_RULES_SST1, 3, VECTORS_BASELINE);
    play(7, SST_RULES_SST1, 64, batch_best_vectors());
}

static void show_texture(Pair *pair, unsigned level)
{
    enum { BILINEAR_RGB565 = 0x8241A06 };
    set(pair, REG_FBZ_MODE, CLIP_ON | WRITE_COLOR);
    set(pair, REG_FBZ_COLOR_PATH, TEXTURED | 5);
    set(pair, REG_TEXTURE_MODE, BILINEAR_RGB565);
    set(pair, REG_T_LOD, 4 * level << 6 | 4 * level);
}

static const int half_screen[] = {0, 0, 16 * WIDTH, 0, 0, 16 * HEIGHT};

static void more_jobs_and_textures_than_there_is_room_for(UNUSED void **state)
{
    Pair pair = pair_create(8, fast_under(SST_RULES_ZSST), 2, batch_best_vectors());
    observe_scalar(&pair);
    show_texture(&pair, 6);
    for (unsigned n = 0; n < MAX(CACHED_TEXTURES, 2 * WORKER_SLOTS) + 100; n++) {
        set(&pair, REG_TEX_BASE, n);
        int x = 16 * (int)(n * 3 % WIDTH), y = 16 * (int)(n * 3 / WIDTH * 3);
        draw_at(&pair, (int[]){x, y, x + 64, y, x, y + 64});
    }
    assert_int_equal(host_memory_crc(pair.fast), host_memory_crc(pair.scalar));
    show_texture(&pair, 0);
    for (unsigned n = 0; n < CACHED_TEXELS / (256 * 256) + 4; n++) {
        set(&pair, REG_TEX_BASE, n);
        draw_at(&pair, half_screen);
    }
    assert_same_and_destroy(&pair);
}

/* With the largest buffers and three for colour, the aux buffer's rows run on into the textures. */
static void drawing_over_a_texture_changes_it(UNUSED void **state)
{
    enum { ROW = 1920, LARGEST = 511, FIRST_ROW = (SST_FBI_BYTES - 3 * LARGEST * 4096) / ROW };
    Pair pair = pair_create(9, fast_under(SST_RULES_SST1), 2, batch_best_vectors());
    observe_scalar(&pair);
    set_layout(&pair, ROW, LARGEST, true);
    show_texture(&pair, 0);
    draw_at(&pair, half_screen);
    uint32_t before = load_le32(sst_tmu_memory(pair.fast->sst) + 4 * ROW);

    set(&pair, REG_FBZ_MODE, WRITE_COLOR | WRITE_AUX);
    int top = 16 * FIRST_ROW;
    draw_at(&pair, (int[]){0, top, 16 * ROW, top, 0, top + 16 * 40});
    show_texture(&pair, 0);
    draw_at(&pair, half_screen);
    host_wait(pair.fast);
    host_wait(pair.scalar);
    assert_int_not_equal(load_le32(sst_tmu_memory(pair.fast->sst) + 4 * ROW), before);
    assert_same_and_destroy(&pair);
}

static void fill_rows(Pair *pair, unsigned first, unsigned count)
{
    set(pair, REG_COLOR1, any(pair));
    set(pair, REG_CLIP_LOW_HIGH, first << 16 | (first + count));
    set(pair, REG_FASTFILL_CMD, 0);
}

/* In this and the next test, the jobs are too small to be handed out before a join. */
static void longer_rows_do_not_overtake_shorter_ones(UNUSED void **state)
{
    Pair pair = pair_create(14, fast_under(SST_RULES_ZSST), 2, batch_best_vectors());
    observe_scalar(&pair);
    set(&pair, REG_FBZ_MODE, WRITE_COLOR);
    fill_rows(&pair, 0, 1);
    fill_rows(&pair, BAND_ROWS, 1);
    set_layout(&pair, 4 * WIDTH, PAGES, false);
    fill_rows(&pair, BAND_ROWS / 2, 1);
    assert_same_and_destroy(&pair);
}

static void a_new_palette_does_not_reach_earlier_triangles(UNUSED void **state)
{
    Pair pair = pair_create(15, fast_under(SST_RULES_ZSST), 2, batch_best_vectors());
    observe_scalar(&pair);
    show_texture(&pair, 0);
    set(&pair, REG_TEXTURE_MODE, 0x8241000 | TEXEL_P8 << 8);
    for (int left = 0; left < 16 * WIDTH; left += 256) {
        for (unsigned i = 0; i < PALETTE_ENTRIES; i++)
            set(&pair, REG_NCC_TABLE + NCC_I + i % 2, 1u << 31 | i / 2 << 24 | any(&pair) >> 8);
        draw_at(&pair, (int[]){left, 0, left + 200, 0, left, 200});
    }
    assert_same_and_destroy(&pair);
}

static void a_loaded_state_brings_its_own_textures(UNUSED void **state)
{
    Pair pair = pair_create(10, fast_under(SST_RULES_ZSST), 2, batch_best_vectors());
    Pair other = pair_create(11, fast_under(SST_RULES_ZSST), 1, batch_best_vectors());
    observe_scalar(&pair);
    show_texture(&pair, 0);
    show_texture(&other, 0);
    for (unsigned n = 0; n < 4; n++)
        draw_at(&pair, half_screen);
    copy_through_state(host_serialize, other.scalar, pair.scalar);
    copy_through_state(host_serialize, other.fast, pair.fast);
    draw_at(&pair, half_screen);
    assert_same_and_destroy(&pair);
    assert_same_and_destroy(&other);
}

static void the_front_ends_fast_path_holds_under_exact_timing(UNUSED void **state)
{
    Pair pair = pair_create(13, config_of(TIMING_EXACT, SST_ON_BOARD), 1, VECTORS_BASELINE);
    observe_scalar(&pair);
    for (unsigned n = 0; n < 300; n++) {
        if (one_in(&pair, 4))
            choose_modes(&pair);
        if (one_in(&pair, 4))
            interrupt(&pair);
        draw_triangle(&pair);
    }
    assert_same_and_destroy(&pair);
}

static void stepped_rows_are_the_divided_ones(UNUSED void **state)
{
    Random random = {12};
    Registers registers = {0};
    SstSpan *spans = malloc(TRIANGLE_MAX_ROWS * sizeof *spans);
    unsigned covered = 0;
    for (unsigned n = 0; n < 3000; n++) {
        for (unsigned i = 0; i < 6; i++)
            registers.word[REG_VERTEX_AX + i] =
                (uint32_t)sign_extend(random_next(&random), 5 + n % 12) & (n % 5 ? ~0u : ~7u);
        registers.word[REG_FBZ_MODE] = n % 7 == 0;
        registers.word[REG_CLIP_LEFT_RIGHT] = (uint32_t)random_next(&random) & 0x3F03FF;
        registers.word[REG_CLIP_LOW_HIGH] = (uint32_t)random_next(&random) & 0x3F03FF;
        registers.straps.fixes = (uint32_t)random_next(&random);
        Triangle triangle;
        triangle_setup(&triangle, &registers, (uint32_t)random_next(&random));
        triangle_rows(&triangle, triangle.rows, spans);
        for (int y = triangle.rows.first; y <= triangle.rows.last; y++) {
            SstSpan wanted = triangle_row(&triangle, y), got = spans[y - triangle.rows.first];
            assert_int_equal(span_length(got), span_length(wanted));
            assert_true(span_length(got) == 0 || got.first == wanted.first);
            covered += span_length(got) > 0;
        }
    }
    assert_true(covered > 100000);
    free(spans);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_is_drawn_as_by_the_scalar_code),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(more_jobs_and_textures_than_there_is_room_for),
        cmocka_unit_test(drawing_over_a_texture_changes_it),
        cmocka_unit_test(longer_rows_do_not_overtake_shorter_ones),
        cmocka_unit_test(a_new_palette_does_not_reach_earlier_triangles),
        cmocka_unit_test(a_loaded_state_brings_its_own_textures),
        cmocka_unit_test(the_front_ends_fast_path_holds_under_exact_timing),
        cmocka_unit_test(stepped_rows_are_the_divided_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
