/* Each fix of --rules sst1: a few accesses, and what comes of them with and without it. */
#include "host.h"

enum {
    W_BUFFER_ON = 1 << 3,
    DITHER_ON = 1 << 8,
    ALPHA_MASK_ON = 1 << 13,
    BACK_ON = 1 << 14,
    BIAS_ON = 1 << 16,
    FLIP_ON = 1 << 17,
    DITHER_SUBTRACT_ON = 1 << 19,
    PATH_TEXTURE = 1,
    PATH_COLOR1 = 2,
    PATH_CORRECT = 1 << 26,
    TEXTURE_ON = 1 << 27 | PATH_TEXTURE,
    ALPHA_ADD = 1 << 4 | 4 << 8 | 4 << 12,
    LFB_PIPELINE_ON = 1 << 8,
    TEXTURE_PERSPECTIVE = 1,
    TEXTURE_565 = 10 << 8 | 1 << 12 | 1 << 18, /* and the combine unit passes it on */
    ALL_LODS = 32 << 6,
    TMU_ONLY = (1 << 11) / 4,
    LFB = LFB_WINDOW / 4,
    TEXTURE = TEXTURE_WINDOW / 4,
    WHITE = 0xFFFF,
    W_ONE = 1 << 30,
    TEXEL = 1 << 18,
    MIB = 1 << 20,
};

static uint32_t pixel(Host *host, unsigned buffer, unsigned x, unsigned y)
{
    host_wait(host);
    return load_le16(sst_fbi_memory(host->sst) + buffer * BUFFER_BYTES + y * ROW_BYTES + 2 * x);
}

static uint32_t corner(Host *host)
{
    return pixel(host, 0, 0, 0);
}

static uint32_t row_drawn_in(Host *host)
{
    unsigned y = 0;
    while (y < SCREEN_HEIGHT && !pixel(host, 0, 0, y))
        y++;
    return y;
}

/* x and y of each vertex, in sixteenths. */
static void triangle(Host *host, const int v[6])
{
    for (unsigned i = 0; i < 6; i++)
        host_write(host, REG_VERTEX_AX + i, (uint32_t)v[i]);
    int area = (v[2] - v[0]) * (v[5] - v[1]) - (v[4] - v[0]) * (v[3] - v[1]);
    host_write(host, REG_TRIANGLE_CMD, area < 0 ? 1u << 31 : 0);
}

static void draw_corner(Host *host, uint32_t fbz, uint32_t path)
{
    host_write(host, REG_FBZ_MODE, fbz);
    host_write(host, REG_FBZ_COLOR_PATH, path);
    triangle(host, (int[]){0, 0, 24, 0, 0, 24});
}

static void paint_corner(Host *host, uint32_t fbz, uint32_t argb)
{
    host_write(host, REG_COLOR1, argb);
    draw_corner(host, WRITE_COLOR | fbz, PATH_COLOR1);
}

static void fill(Host *host, uint32_t fbz, uint32_t rgb)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | fbz);
    host_write(host, REG_COLOR1, rgb);
    host_write(host, REG_FASTFILL_CMD, 0);
}

/* The first texel of each level is the level's number plus one. */
static void load_mips(Host *host, uint32_t mode, uint32_t t_lod)
{
    host_write(host, REG_TEXTURE_MODE, TEXTURE_565 | mode);
    host_write(host, REG_T_LOD, t_lod);
    for (unsigned level = 0; level < 9; level++)
        host_write(host, TEXTURE + (level << 15), (level + 1) * 0x10001);
}

static uint32_t level_drawn(Host *host, uint32_t texels_a_pixel)
{
    host_write(host, REG_DX + PARAMETER_S, texels_a_pixel * TEXEL);
    host_write(host, REG_START + PARAMETER_S, 0 - texels_a_pixel * TEXEL / 2);
    draw_corner(host, WRITE_COLOR, TEXTURE_ON | PATH_CORRECT);
    return corner(host) - 1;
}

static uint32_t texture_word(Host *host, uint32_t address)
{
    host_wait(host);
    return load_le16(sst_tmu_memory(host->sst) + address);
}

static uint32_t coverage(Host *host)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    triangle(host, (int[]){0, 0, 64, 0, 64, 64});
    triangle(host, (int[]){0, 0, 64, 64, 0, 64});
    return host_read(host, REG_PIXELS_OUT);
}

static uint32_t subpixel(Host *host)
{
    host_write(host, REG_DX + PARAMETER_Z, 2 << 12);
    draw_corner(host, WRITE_AUX, 0);
    uint32_t uncorrected = pixel(host, 2, 0, 0);
    draw_corner(host, WRITE_AUX, PATH_CORRECT);
    draw_corner(host, WRITE_AUX, PATH_CORRECT);
    return uncorrected << 4 | pixel(host, 2, 0, 0);
}

static uint32_t separate_w(Host *host)
{
    load_mips(host, TEXTURE_PERSPECTIVE, ALL_LODS);
    host_write(host, REG_START + PARAMETER_W, W_ONE / 2);
    host_write(host, TMU_ONLY + REG_START + PARAMETER_W, W_ONE / 8);
    bool tmu_is_far = level_drawn(host, 1) >= 2;
    draw_corner(host, WRITE_AUX | W_BUFFER_ON, 0);
    return pixel(host, 2, 0, 0) | tmu_is_far;
}

static uint32_t w_bias(Host *host)
{
    host_write(host, REG_START + PARAMETER_W, W_ONE / 2);
    host_write(host, REG_ZA_COLOR, 5);
    draw_corner(host, WRITE_AUX | W_BUFFER_ON | BIAS_ON, 0);
    return pixel(host, 2, 0, 0);
}

static uint32_t alpha_mask(Host *host)
{
    enum { ALPHA_FROM_COLOR1 = 2 << 2, INVERT_ALPHA = 1 << 25 };
    host_write(host, REG_COLOR1, 0x01FFFFFF);
    draw_corner(host, WRITE_COLOR | ALPHA_MASK_ON, PATH_COLOR1 | ALPHA_FROM_COLOR1 | INVERT_ALPHA);
    return corner(host);
}

static uint32_t dither_subtract(Host *host)
{
    host_write(host, REG_ALPHA_MODE, ALPHA_ADD);
    paint_corner(host, DITHER_SUBTRACT_ON, 4);
    return corner(host);
}

static uint32_t leftovers(Host *host)
{
    enum { ALPHA_FOG_ON = 1 | 1 << 3 };
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_FOG_MODE, ALPHA_FOG_ON);
    host_write(host, REG_FOG_COLOR, 0xFFFFFF);
    host_write(host, REG_ZA_COLOR, 0xFF000000);
    host_write(host, REG_LFB_MODE, LFB_PIPELINE_ON);
    host_write(host, LFB, 0);
    return corner(host);
}

static uint32_t y_origin(Host *host)
{
    host_write(host, REG_FBI_INIT3, 20 << 22);
    paint_corner(host, FLIP_ON, 0xFFFFFF);
    return row_drawn_in(host);
}

static uint32_t clip_origin(Host *host)
{
    host_write(host, REG_CLIP_LOW_HIGH, (SCREEN_HEIGHT - 1) << 16 | SCREEN_HEIGHT);
    paint_corner(host, FLIP_ON | CLIP_ON, 0xFFFFFF);
    return pixel(host, 0, 0, SCREEN_HEIGHT - 1);
}

static uint32_t dither_origin(Host *host)
{
    paint_corner(host, FLIP_ON | DITHER_ON, 4);
    return pixel(host, 0, 0, SCREEN_HEIGHT - 1);
}

static uint32_t triple_buffer(Host *host)
{
    host_write(host, REG_FBI_INIT2, BUFFER_BYTES / 4096 << 11 | 1 << 4);
    host_write(host, REG_SWAPBUFFER_CMD, 0);
    paint_corner(host, BACK_ON, 8);
    host_write(host, REG_SWAPBUFFER_CMD, 0);
    uint32_t third = pixel(host, 2, 0, 0);
    return bits(host_read(host, REG_STATUS), 11, 10) << 4 | third;
}

static uint32_t fill_dither(Host *host)
{
    host_write(host, REG_CLIP_LEFT_RIGHT, 1 << 16 | SCREEN_WIDTH);
    fill(host, DITHER_ON, 4);
    return pixel(host, 0, 1, 0) << 8 | pixel(host, 0, 2, 0) << 4 | pixel(host, 0, 62, 1);
}

static uint32_t fill_empty(Host *host)
{
    host_write(host, REG_CLIP_LEFT_RIGHT, 0);
    fill(host, 0, 0xFFFFFF);
    return corner(host);
}

static uint32_t lfb_buffers(Host *host)
{
    host_write(host, REG_SWAPBUFFER_CMD, 0);
    host_wait(host);
    host_write(host, LFB, 7);
    return host_read(host, LFB) << 4 | pixel(host, 1, 0, 0);
}

static uint32_t lfb_origin(Host *host)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | FLIP_ON);
    host_write(host, REG_LFB_MODE, LFB_PIPELINE_ON);
    host_write(host, LFB, WHITE);
    return row_drawn_in(host);
}

static uint32_t lfb_dither(Host *host)
{
    enum { RGB888 = 4 };
    host_write(host, REG_FBZ_MODE, DITHER_ON);
    host_write(host, REG_LFB_MODE, RGB888);
    host_write(host, LFB + 1, 4);
    return pixel(host, 0, 1, 0);
}

static uint32_t lfb_lanes(Host *host)
{
    enum { BLUE_FIRST = 1 << 9 };
    host_write(host, REG_LFB_MODE, BLUE_FIRST);
    host_write(host, LFB, 0x0021);
    return host_read(host, LFB);
}

static uint32_t lfb_count(Host *host)
{
    host_write(host, LFB, 0);
    return host_read(host, REG_PIXELS_OUT);
}

static uint32_t lod_gradient(Host *host)
{
    load_mips(host, 0, ALL_LODS);
    return level_drawn(host, 16);
}

static uint32_t lod_perspective(Host *host)
{
    load_mips(host, TEXTURE_PERSPECTIVE, ALL_LODS);
    host_write(host, REG_START + PARAMETER_W, W_ONE / 8);
    return level_drawn(host, 1);
}

static uint32_t lod_flat(Host *host)
{
    enum { BIAS_OF_TWO = 8 << 12 };
    load_mips(host, 0, ALL_LODS | BIAS_OF_TWO);
    return level_drawn(host, 0);
}

static uint32_t small_mips(Host *host)
{
    enum { EIGHT_TO_ONE = 3 << 21 | 1 << 20, TO_LEVEL_5 = 2 * (8192 + 2048 + 512 + 128 + 32) };
    load_mips(host, 0, EIGHT_TO_ONE);
    uint32_t bytes = 0;
    while (bytes < 64 && texture_word(host, TO_LEVEL_5 + bytes) != 6 + 1)
        bytes += 2;
    return bytes;
}

static uint32_t multibase(Host *host)
{
    host_write(host, REG_TEX_BASE + 1, 1);
    load_mips(host, 0, 1 << 24 | 1 << 28);
    return texture_word(host, 2 * 256 * 256 + 8);
}

static uint32_t direct_write(Host *host)
{
    host_write(host, REG_TEX_BASE, 1);
    host_write(host, REG_T_LOD, 1 << 27);
    host_write(host, TEXTURE + 3, 9);
    return texture_word(host, 8 + 12);
}

static void keep_busy(Host *host)
{
    triangle(host, (int[]){160, 160, 640, 160, 160, 640});
}

static uint32_t texture_race(Host *host)
{
    load_mips(host, 0, 0);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_FBZ_COLOR_PATH, TEXTURE_ON);
    keep_busy(host);
    triangle(host, (int[]){0, 0, 24, 0, 0, 24});
    host_write(host, TEXTURE, 9);
    return corner(host);
}

static uint32_t lfb_race(Host *host)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_START + PARAMETER_B, 8 << 12);
    keep_busy(host);
    triangle(host, (int[]){0, 0, 24, 0, 0, 24});
    host_write(host, LFB + 4, 9);
    return corner(host);
}

static uint32_t swap_race(Host *host)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | BACK_ON);
    host_write(host, REG_START + PARAMETER_B, 8 << 12);
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    triangle(host, (int[]){0, 0, 24, 0, 0, 24});
    return corner(host);
}

static uint32_t init_race(Host *host)
{
    host_write(host, REG_FOG_MODE, 5);
    host_write(host, REG_FBI_INIT4, 7);
    return host_read(host, REG_FOG_MODE);
}

static uint32_t status_field(Host *host, RegisterField field)
{
    return field_of(host_read(host, REG_STATUS), field);
}

static uint32_t memory_fifo(Host *host)
{
    host_write(host, REG_FBI_INIT0, GLIDES_INIT0);
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    for (unsigned i = 0; i < 100; i++)
        host_write(host, REG_FBZ_MODE, 0);
    return status_field(host, STATUS_MEMORY_FIFO_FREE);
}

/* The refreshes that a frame of 20 ms is shown for, if it asks for two. */
static uint32_t swap_interval(Host *host)
{
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    host_wait(host);
    Clock shown = host->now;
    host->now += 20 * CLOCKS_PER_MS;
    host_write(host, REG_SWAPBUFFER_CMD, 1 << 1 | 1);
    host_wait(host);
    return (uint32_t)((host->now - shown + CLOCKS_PER_MS) * 60 / CLOCK_HZ);
}

static uint32_t swaps_pending(Host *host)
{
    for (unsigned i = 0; i < 3; i++)
        host_write(host, REG_SWAPBUFFER_CMD, 1);
    host_write(host, TMU_ONLY + REG_SWAPBUFFER_CMD, 1);
    return status_field(host, STATUS_SWAPS_PENDING);
}

static uint32_t retrace_bit(Host *host)
{
    return status_field(host, STATUS_RETRACE);
}

static uint32_t video_timing(Host *host)
{
    host_write(host, REG_V_SYNC, 523 << 16 | 2);
    host->now = 10 * CLOCKS_PER_MS;
    return host_read(host, REG_V_RETRACE);
}

static uint32_t direct_read(Host *host)
{
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    host_read(host, REG_V_RETRACE);
    host_read(host, REG_FBI_INIT1);
    return status_field(host, STATUS_SWAPS_PENDING);
}

/* Glide adds up a dithered square to get all eight bits of the blue. */
static uint32_t tmu_config(Host *host)
{
    host_write(host, REG_TREX_INIT1, 1 << 18);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | DITHER_ON);
    host_write(host, REG_FBZ_COLOR_PATH, TEXTURE_ON);
    triangle(host, (int[]){0, 0, 36 * 16, 0, 0, 36 * 16});
    uint32_t sum = 0;
    for (unsigned i = 0; i < 16; i++)
        sum += pixel(host, 0, i % 4, i / 4);
    return sum;
}

static uint32_t fill_alpha(Host *host)
{
    enum { ALPHA_PLANES_ON = 1 << 18 };
    host_write(host, REG_ZA_COLOR, 0x77001234);
    fill(host, WRITE_AUX | ALPHA_PLANES_ON, 0);
    return pixel(host, 2, 0, 0);
}

/* The clocks that the last of many polls takes while a swap waits, and then a poll of an idle card.
 */
static uint32_t slow_polling(Host *host)
{
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    Clock before = 0;
    for (unsigned i = 0; i < 600; i++) {
        before = host->now;
        host_read(host, REG_STATUS);
    }
    Clock while_busy = host->now - before;
    host_wait(host);
    before = host->now;
    host_read(host, REG_STATUS);
    return (uint32_t)(while_busy << 4 | (host->now - before));
}

typedef struct Case {
    const char *flag;
    uint32_t (*probe)(Host *host);
    uint32_t zsst, sst1;
} Case;

#define CASE(name, zsst, sst1)                                                                     \
    {                                                                                              \
        "sst1." #name, name, zsst, sst1                                                            \
    }

static const Case cases[] = {
    CASE(coverage, 20, 16),
    CASE(subpixel, 0x11, 0x02),
    CASE(separate_w, 0x3000 | 1, 0x1000 | 1),
    CASE(w_bias, 0x1000, 0x1005),
    CASE(alpha_mask, 0, WHITE),
    CASE(dither_subtract, 0, 1),
    CASE(leftovers, 0, WHITE),
    CASE(y_origin, SCREEN_HEIGHT - 1, 20),
    CASE(clip_origin, 0, WHITE),
    CASE(dither_origin, 0, 1),
    CASE(triple_buffer, 0x00, 0x21),
    CASE(fill_dither, 0x000, 0x101),
    CASE(fill_empty, WHITE, 0),
    CASE(lfb_buffers, 0x70, 0x77),
    CASE(lfb_origin, 0, SCREEN_HEIGHT - 1),
    CASE(lfb_dither, 0, 1),
    CASE(lfb_lanes, 0x0820, 0x0021),
    CASE(lfb_count, 0, 2),
    CASE(lod_gradient, 2, 4),
    CASE(lod_perspective, 2, 3),
    CASE(lod_flat, 2, 0),
    CASE(small_mips, 16, 32),
    CASE(multibase, 0, 2),
    CASE(direct_write, 0, 9),
    CASE(texture_race, 9, 1),
    CASE(lfb_race, 0, 1),
    CASE(swap_race, 0, 1),
    CASE(init_race, 0, 5),
    CASE(memory_fifo, 0xFFFF, 0xFFFF - 100),
    CASE(swap_interval, 3, 2),
    CASE(swaps_pending, 1, 3),
    CASE(retrace_bit, 0, 1),
    CASE(video_timing, 675, 315),
    CASE(direct_read, 0, 1),
    CASE(tmu_config, 0, 2 * 0x11 - 1),
    CASE(fill_alpha, 0x1234, 0x77),
    CASE(slow_polling, 3 << 4 | 3, 503 << 4 | 3),
};

static void check(const Case *test, SstConfig config, uint32_t expected)
{
    Host *host = host_with_screen(config);
    host_write(host, REG_FBI_INIT3, (SCREEN_HEIGHT - 1) << 22);
    uint32_t got = test->probe(host);
    host_destroy(host);
    if (got != expected)
        fail_msg("%s gives %#x, not %#x, with timing %d", test->flag, got, expected, config.timing);
}

static void each_flag_fixes_its_departure_and_no_other_flag_does(UNUSED void **state)
{
    assert_int_equal(COUNT_OF(cases), SST_FIXES);
    for (const Case *test = cases; test < cases + COUNT_OF(cases); test++) {
        for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
            bool never_races = timing == TIMING_FAST && strstr(test->flag, "_race");
            SstConfig config = config_of(timing, SST_ON_BOARD);
            check(test, config, never_races ? test->sst1 : test->zsst);
            set_param(&config, test->flag, "1");
            check(test, config, test->sst1);
            config.rules = SST_RULES_SST1;
            set_param(&config, test->flag, "0");
            check(test, config, never_races ? test->sst1 : test->zsst);
        }
    }
}

static void sst1_rules_turn_on_every_fix_but_the_dithered_fill(UNUSED void **state)
{
    SstCard card = config_of(TIMING_EXACT, SST_ON_BENCH).card;
    assert_int_equal(sst_straps_of(&card, SST_RULES_ZSST).fixes, 0);
    assert_int_equal(sst_straps_of(&card, SST_RULES_SST1).fixes,
                     (UINT64_C(1) << SST_FIXES) - 1 - (1u << SST_FIX_FILL_DITHER));
}

/* Vertices lie on a half-pixel grid, so that many edges run through pixels' centres. */
static void draw_mesh(Host *host, Random *random)
{
    enum { CELL = 8 * 16, COLUMNS = SCREEN_WIDTH / 8, ROWS = SCREEN_HEIGHT / 8 };
    int x[ROWS + 1][COLUMNS + 1], y[ROWS + 1][COLUMNS + 1];
    for (int j = 0; j <= ROWS; j++) {
        for (int i = 0; i <= COLUMNS; i++) {
            x[j][i] = i * CELL + (i % COLUMNS ? 8 * (int)random_below(random, 5) - 16 : 0);
            y[j][i] = j * CELL + (j % ROWS ? 8 * (int)random_below(random, 5) - 16 : 0);
        }
    }
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++)
            for (int k = 0; k < 2; k++)
                triangle(host, (int[]){x[j][i], y[j][i], x[j + k][i + 1 - k], y[j + k][i + 1 - k],
                                       x[j + 1][i + 1], y[j + 1][i + 1]});
}

static void a_mesh_covers_each_pixel_once(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        SstConfig config = config_of(seed % 2 ? TIMING_FAST : TIMING_EXACT, SST_ON_BENCH);
        config.rules = SST_RULES_SST1;
        Host *host = host_with_screen(config);
        host_write(host, REG_FBZ_MODE, WRITE_COLOR);
        host_write(host, REG_ALPHA_MODE, ALPHA_ADD);
        host_write(host, REG_START + PARAMETER_B, 8 << 12);
        draw_mesh(host, &(Random){seed});
        for (unsigned i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++)
            assert_int_equal(pixel(host, 0, i % SCREEN_WIDTH, i / SCREEN_WIDTH), 1);
        host_destroy(host);
    }
}

/*
 * Multiplying S/W, T/W and 1/W alike changes no texel's place, so it must not change the level.
 * Programs scale W as they please.
 */
static void the_mip_level_gives_one_texel_a_pixel_at_any_scale_of_w(UNUSED void **state)
{
    SstConfig config = config_of(TIMING_FAST, SST_ON_BENCH);
    config.rules = SST_RULES_SST1;
    Host *host = host_with_screen(config);
    load_mips(host, TEXTURE_PERSPECTIVE, ALL_LODS);
    for (unsigned level = 0; level < 7; level++) {
        for (unsigned w_log2 = 0; w_log2 <= level; w_log2++) {
            host_write(host, REG_START + PARAMETER_W, W_ONE >> w_log2);
            assert_int_equal(level_drawn(host, 1 << level >> w_log2), level);
        }
    }
    host_destroy(host);
}

/* Glide looks for an aux buffer past 2 MiB, and for texture memory that does not wrap there. */
static void glides_probes_can_find_a_card_of_two_and_two_mib(UNUSED void **state)
{
    enum { DEPTH_PAIRS = 15 | 2 << 6 };
    for (unsigned run = 0; run < 4; run++) {
        bool small = run / 2;
        SstConfig config = config_of(run % 2 ? TIMING_FAST : TIMING_EXACT, SST_ON_BENCH);
        if (small) {
            set_param(&config, "sst.fbi_mib", "2");
            set_param(&config, "sst.tmu_mib", "2");
        }
        Host *host = host_with_screen(config);
        load_mips(host, 0, 0);
        host_write(host, REG_TEX_BASE, 2 * MIB / 8);
        assert_int_equal(level_drawn(host, 0) + 1, small);
        host_write(host, TEXTURE, 9);
        assert_int_equal(texture_word(host, 0), small ? 9 : 1);

        host_write(host, REG_FBI_INIT2, MIB / 4096 << 11);
        host_write(host, REG_LFB_MODE, DEPTH_PAIRS);
        host_write(host, LFB, 0xDEAD);
        assert_int_equal(host_read(host, LFB), small ? UINT32_MAX : 0xDEAD);
        host_destroy(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_flag_fixes_its_departure_and_no_other_flag_does),
        cmocka_unit_test(sst1_rules_turn_on_every_fix_but_the_dithered_fill),
        cmocka_unit_test(a_mesh_covers_each_pixel_once),
        cmocka_unit_test(the_mip_level_gives_one_texel_a_pixel_at_any_scale_of_w),
        cmocka_unit_test(glides_probes_can_find_a_card_of_two_and_two_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
