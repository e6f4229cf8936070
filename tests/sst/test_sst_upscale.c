/* The larger picture: that the guest sees nothing of it, and that it has no seams. */
#include <stdlib.h>
#include <zlib.h>

#include "scene.h"

enum { PIXEL = 16, WIDTH = SCREEN_WIDTH, HEIGHT = 96 /* in two bands */, AUX = 2 };
enum { BLACK = 0, RED_565 = 0xF800, GREEN_565 = 0x07E0, BLUE_565 = 0x001F, ONE_LAYER = 0x0841 };

/* Register values. ADDS is for alphaMode, and the three after it are for fbzColorPath. */
enum { CHROMA_KEY = 2, STIPPLE = 0x1004, DEPTH_LESS = 0x30, DITHER = 0x100, FLIPPED = 1 << 17 };
enum { ADDS = 0x4410, SHOWS_COLOR1 = 2, SHOWS_TEXTURE = 1 << 27 | 5, CORRECTS = 1 << 26 };
enum { RGB565_TEXTURE = 0x8241A00, PERSPECTIVE = 1, BILINEAR = 6, THROUGH_PIPELINE = 0x100 };

typedef struct Corner {
    int x, y;    /* in sixteenths */
    double s, t; /* in texels */
} Corner;

static Corner at(int x, int y)
{
    return (Corner){.x = x, .y = y};
}

static Host *host_at(unsigned scale, SstRules rules, unsigned threads, bool plain)
{
    SstConfig config = config_of(TIMING_FAST, SST_ON_BENCH);
    config.upscale = scale;
    config.rules = rules;
    config.threads = threads;
    config.plain = plain;
    Host *host = host_with_screen(config);
    host_write(host, REG_VIDEO_DIMENSIONS, HEIGHT << 16 | (WIDTH - 1));
    host_write(host, REG_FBI_INIT3, (HEIGHT - 1u) << 22);
    host_write(host, REG_CLIP_LOW_HIGH, HEIGHT);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_FBZ_COLOR_PATH, SHOWS_COLOR1);
    return host;
}

/* Runs a test at each scale under both rules. */
static void at_every_scale(void (*test)(Host *host, int scale))
{
    for (unsigned scale = 2; scale <= SST_MAX_UPSCALE; scale++) {
        for (SstRules rules = SST_RULES_ZSST; rules <= SST_RULES_SST1; rules++) {
            Host *host = host_at(scale, rules, 1 + scale % 2, false);
            test(host, (int)scale);
            host_destroy(host);
        }
    }
}

#define AT_EVERY_SCALE(name)                                                                       \
    static void name##_at(Host *host, int scale);                                                  \
    static void name(UNUSED void **state)                                                          \
    {                                                                                              \
        at_every_scale(name##_at);                                                                 \
    }                                                                                              \
    static void name##_at(Host *host, int scale)

typedef struct Large {
    uint16_t at[HEIGHT * SST_MAX_UPSCALE][WIDTH * SST_MAX_UPSCALE];
} Large;

/* It lasts until the next call. */
static const Large *large(Host *host, unsigned buffer)
{
    static Large picture;
    host_wait(host);
    for (unsigned y = 0; y < HEIGHT * sst_upscale(host->sst); y++)
        sst_upscaled_row(host->sst, buffer, y, WIDTH, picture.at[y]);
    return &picture;
}

static int count_of(Host *host, int scale, uint16_t color)
{
    const Large *picture = large(host, 0);
    int count = 0;
    for (int y = 0; y < HEIGHT * scale; y++)
        for (int x = 0; x < WIDTH * scale; x++)
            count += picture->at[y][x] == color;
    return count;
}

static bool is_plain_enlarged(Host *host, int scale, unsigned buffer)
{
    const Large *picture = large(host, buffer);
    SstLayout layout = sst_layout(host->sst);
    const uint8_t *plain = sst_fbi_memory(host->sst) + buffer * layout.buffer_bytes;
    bool same = true;
    for (int y = 0; y < HEIGHT * scale; y++)
        for (int x = 0; x < WIDTH * scale; x++)
            same &= picture->at[y][x] ==
                    load_le16(plain + y / scale * layout.row_bytes + x / scale * 2);
    return same;
}

static void write_at(Host *host, uint32_t offset, uint32_t data)
{
    host->now = sst_write(host->sst, host->now, CLOCK_NEVER, offset, data, ALL_LANES) + 1;
}

static void set_plane(Host *host, Parameter parameter, const Corner v[3], double a, double b,
                      double c)
{
    double area = (v[1].x - v[0].x) * (v[2].y - v[0].y) - (v[2].x - v[0].x) * (v[1].y - v[0].y);
    double per_x = ((b - a) * (v[2].y - v[0].y) - (c - a) * (v[1].y - v[0].y)) / area * PIXEL;
    double per_y = ((c - a) * (v[1].x - v[0].x) - (b - a) * (v[2].x - v[0].x)) / area * PIXEL;
    host_write(host, REG_START + parameter, (uint32_t)(int32_t)(a * 0x1p18));
    host_write(host, REG_DX + parameter, (uint32_t)(int32_t)(per_x * 0x1p18));
    host_write(host, REG_DY + parameter, (uint32_t)(int32_t)(per_y * 0x1p18));
}

static void triangle(Host *host, Corner a, Corner b, Corner c)
{
    const Corner v[] = {a, b, c};
    int area = (a.x - b.x) * (b.y - c.y) - (b.x - c.x) * (a.y - b.y);
    for (unsigned i = 0; i < 3; i++) {
        host_write(host, REG_VERTEX_AX + 2 * i, (uint32_t)v[i].x);
        host_write(host, REG_VERTEX_AX + 2 * i + 1, (uint32_t)v[i].y);
    }
    if (area) {
        set_plane(host, PARAMETER_S, v, a.s, b.s, c.s);
        set_plane(host, PARAMETER_T, v, a.t, b.t, c.t);
    }
    host_write(host, REG_TRIANGLE_CMD, (uint32_t)area);
}

static void rectangle(Host *host, Corner from, Corner to)
{
    triangle(host, from, (Corner){to.x, from.y, to.s, from.t}, to);
    triangle(host, from, (Corner){from.x, to.y, from.s, to.t}, to);
}

/* Fills black, and then draws in a mode. */
static void start_picture(Host *host, uint32_t fbz_mode, uint32_t color)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | WRITE_AUX);
    host_write(host, REG_COLOR1, 0);
    host_write(host, REG_ZA_COLOR, 0xFFFF);
    host_write(host, REG_FASTFILL_CMD, 0);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | fbz_mode);
    host_write(host, REG_COLOR1, color);
}

/* Everything above the screen's diagonal. */
static void wedge(Host *host)
{
    triangle(host, at(0, 0), at(WIDTH * PIXEL, 0), at(WIDTH * PIXEL, HEIGHT * PIXEL));
}

static uint32_t large_crc(Host *host)
{
    uLong crc = 0;
    for (unsigned buffer = 0; buffer <= AUX; buffer++) {
        const Large *picture = large(host, buffer);
        for (unsigned y = 0; y < HEIGHT * sst_upscale(host->sst); y++)
            crc = crc32_z(crc, (const Bytef *)picture->at[y], 2 * WIDTH * sst_upscale(host->sst));
    }
    return (uint32_t)crc;
}

static void the_guest_sees_nothing_and_threads_change_nothing(UNUSED void **state)
{
    for (unsigned seed = 0; seed < 6; seed++) {
        Scene *scene = scene_create(seed, 200);
        unsigned scale = 2 + seed % 3;
        SstRules rules = seed % 2 ? SST_RULES_SST1 : SST_RULES_ZSST;
        Host *without = host_at(1, rules, 1, false);
        Host *hosts[] = {host_at(scale, rules, 1, false), host_at(scale, rules, 3, false),
                         host_at(scale, rules, 1, true)};
        assert_true(scene_play(scene, without, EAGER, CLOCK_NEVER));
        for (size_t i = 0; i < COUNT_OF(hosts); i++) {
            assert_true(scene_play(scene, hosts[i], EAGER, CLOCK_NEVER));
            assert_same_pictures(hosts[i], without);
            assert_int_equal(sst_crc_display(hosts[i]->sst), sst_crc_display(without->sst));
            assert_int_equal(crc_of_state(host_serialize, hosts[i]),
                             crc_of_state(host_serialize, without));
            assert_int_equal(large_crc(hosts[i]), large_crc(hosts[0]));
        }
        assert_false(is_plain_enlarged(hosts[0], (int)scale, 0) &&
                     is_plain_enlarged(hosts[0], (int)scale, 1));
        for (size_t i = 0; i < COUNT_OF(hosts); i++)
            host_destroy(hosts[i]);
        host_destroy(without);
        free(scene);
    }
}

AT_EVERY_SCALE(an_edge_is_as_fine_as_the_larger_picture)
{
    for (uint32_t flipped = 0; flipped <= FLIPPED; flipped += FLIPPED) {
        start_picture(host, flipped, 0xFF0000);
        wedge(host);
        const Large *picture = large(host, 0);
        for (int y = 0; y < HEIGHT * scale; y++)
            for (int x = 0; x < WIDTH * scale; x++) {
                int down = flipped ? HEIGHT * scale - 1 - y : y;
                bool inside = (2 * x + 1) * HEIGHT > (2 * down + 1) * WIDTH;
                assert_int_equal(picture->at[y][x], inside ? RED_565 : BLACK);
            }
        Frame frame = sst_frame(host->sst, false);
        assert_int_equal(frame.width, WIDTH * scale);
        assert_int_equal(frame.height, HEIGHT * scale);
        for (int y = 0; y < HEIGHT * scale; y++)
            for (int x = 0; x < WIDTH * scale; x++)
                assert_int_equal(frame.pixels[y * frame.width + x],
                                 rgb888_from_565(picture->at[y][x]));
    }
}

/* It reaches past the screen. A coarse `grid` puts vertices and edges right on the samples. */
static void draw_mesh(Host *host, Random *random, int grid)
{
    enum { CELL = 8 * PIXEL, COLUMNS = WIDTH / 8 + 3, ROWS = HEIGHT / 8 + 3, JITTER = CELL / 4 };
    Corner mesh[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            int x = (int)random_below(random, JITTER), y = (int)random_below(random, JITTER);
            mesh[row][column] =
                at((column - 1) * CELL + x / grid * grid, (row - 1) * CELL + y / grid * grid);
        }
    }
    for (int row = 1; row < ROWS; row++) {
        for (int column = 1; column < COLUMNS; column++) {
            triangle(host, mesh[row - 1][column - 1], mesh[row - 1][column], mesh[row][column]);
            triangle(host, mesh[row - 1][column - 1], mesh[row][column - 1], mesh[row][column]);
        }
    }
}

AT_EVERY_SCALE(a_mesh_covers_each_sample_once)
{
    Random random = {(uint64_t)scale};
    for (unsigned n = 0; n < 32; n++) {
        bool blends = bit(n, 4);
        start_picture(host, bit(n, 2) * FLIPPED | bit(n, 3) * DEPTH_LESS, 0x080808);
        host_write(host, REG_ALPHA_MODE, blends * ADDS);
        draw_mesh(host, &random, 1 << n % 4);
        assert_int_equal(count_of(host, scale, ONE_LAYER), WIDTH * HEIGHT * scale * scale);
    }
}

enum { CELL_SIDE = 16 };

/* Level 0's first cell has two colours in a chequer, and the texels around it have a third. */
static void load_atlas(Host *host, uint16_t even, uint16_t odd, uint16_t foreign)
{
    static uint16_t texels[256][256];
    for (unsigned t = 0; t < 256; t++)
        for (unsigned s = 0; s < 256; s++)
            texels[t][s] = MAX(s, t) >= CELL_SIDE ? foreign : (s + t) % 2 ? odd : even;
    host_wait(host);
    sst_write_memory(host->sst, SST_FBI_BYTES, (const uint8_t *)texels, sizeof texels);
    host_write(host, REG_START + PARAMETER_W, 1 << 30);
    host_write(host, REG_FBZ_COLOR_PATH, SHOWS_TEXTURE | CORRECTS);
}

/* On the card, tiles need only reach the centres of their outer pixels. */
AT_EVERY_SCALE(tiles_leave_no_gap_that_the_card_hides)
{
    enum { TILE = 8 * PIXEL };
    static const int insets[][2] = {{0, 0}, {8, -8}, {-7, 7}, {0, 1}, {7, 7}, {8, 0}};
    load_atlas(host, ONE_LAYER, ONE_LAYER, ONE_LAYER);
    host_write(host, REG_TEXTURE_MODE, RGB565_TEXTURE);
    for (unsigned n = 0; n < 4 * COUNT_OF(insets); n++) {
        int before = insets[n / 4][0], after = insets[n / 4][1];
        start_picture(host, bit(n, 0) * FLIPPED, 0x080808);
        host_write(host, REG_ALPHA_MODE, bit(n, 1) * ADDS);
        for (int y = 0; y < HEIGHT * PIXEL; y += TILE)
            for (int x = 0; x < WIDTH * PIXEL; x += TILE)
                rectangle(host, at(x + before, y + before), at(x + TILE - after, y + TILE - after));
        assert_int_equal(count_of(host, scale, ONE_LAYER), WIDTH * HEIGHT * scale * scale);
    }
}

AT_EVERY_SCALE(a_fade_reaches_the_screens_edges)
{
    start_picture(host, CLIP_ON, 0x080808);
    host_write(host, REG_ALPHA_MODE, ADDS);
    rectangle(host, at(8, 8), at(WIDTH * PIXEL - 7, HEIGHT * PIXEL - 7));
    assert_int_equal(count_of(host, scale, ONE_LAYER), WIDTH * HEIGHT * scale * scale);
}

AT_EVERY_SCALE(lines_and_points_keep_their_size)
{
    start_picture(host, 0, 0xFF0000);
    rectangle(host, at(2 * PIXEL, 8), at(12 * PIXEL, 24));
    assert_int_equal(count_of(host, scale, RED_565), 10 * scale * scale);
    start_picture(host, 0, 0xFF0000);
    triangle(host, at(40, 40), at(56, 40), at(56, 56));
    assert_int_equal(count_of(host, scale, RED_565), scale * scale);
}

static void assert_no_red(Host *host, int scale)
{
    const Large *picture = large(host, 0);
    for (int y = 0; y < HEIGHT * scale; y++)
        for (int x = 0; x < WIDTH * scale; x++)
            assert_int_equal(picture->at[y][x] & RED_565, 0);
}

AT_EVERY_SCALE(a_panel_shows_no_foreign_texel)
{
    static const struct {
        int side, shift; /* in pixels; in sixteenths */
        double first, last;
        uint32_t filter;
    } panels[] = {
        {16, 0, 0, 16, 0},
        {16, 0, 0, 16, BILINEAR},
        {16, 0, 0.45, 16.45, 0},
        {16, 0, -0.5, 15.5, 0},
        {16, -7, -0.4375, 15.5625, BILINEAR},
        {32, 0, -0.25, 15.75, 0},
        {32, 5, 0, 16, 0},
        {48, 0, 0.35, 15.65, BILINEAR},
        {8, 0, 0, 16, BILINEAR},
        {16, 0, 16, 0, BILINEAR},
    };
    load_atlas(host, GREEN_565, BLUE_565, RED_565);
    for (unsigned n = 0; n < 4 * COUNT_OF(panels); n++) {
        int side = panels[n / 4].side, from = 3 * PIXEL + panels[n / 4].shift;
        double first = panels[n / 4].first, last = panels[n / 4].last;
        start_picture(host, bit(n, 0) * FLIPPED, 0);
        host_write(host, REG_TEXTURE_MODE, RGB565_TEXTURE | panels[n / 4].filter | bit(n, 1));
        rectangle(host, (Corner){from, from, first, first},
                  (Corner){from + side * PIXEL, from + side * PIXEL, last, last});
        assert_no_red(host, scale);
        assert_true(count_of(host, scale, BLACK) <= (WIDTH * HEIGHT - side * side) * scale * scale);
    }
}

/* Without sub-pixel correction, the iterators overshoot by up to half a pixel. */
AT_EVERY_SCALE(a_slanting_sprite_shows_no_foreign_texel)
{
    load_atlas(host, GREEN_565, BLUE_565, RED_565);
    Random random = {3};
    for (unsigned n = 0; n < 40; n++) {
        start_picture(host, 0, 0);
        host_write(host, REG_FBZ_COLOR_PATH, SHOWS_TEXTURE | bit(n, 0) * CORRECTS);
        host_write(host, REG_TEXTURE_MODE, RGB565_TEXTURE | bit(n, 1) * PERSPECTIVE);
        int x = 200 + (int)random_below(&random, 16), lean = 1 + (int)random_below(&random, 150);
        Corner a = {x, x, 0, 0}, b = {x + 300, x + lean, CELL_SIDE, 0};
        Corner c = {b.x - lean, b.y + 300, CELL_SIDE, CELL_SIDE};
        triangle(host, a, b, c);
        triangle(host, a, (Corner){x - lean, x + 300, 0, CELL_SIDE}, c);
        assert_no_red(host, scale);
        assert_true(count_of(host, scale, GREEN_565) > 100);
    }
}

AT_EVERY_SCALE(keyed_text_has_no_fringe_and_other_textures_are_filtered)
{
    load_atlas(host, GREEN_565, RED_565, RED_565);
    host_write(host, REG_TEXTURE_MODE, RGB565_TEXTURE | BILINEAR);
    host_write(host, REG_CHROMA_KEY, 0xFF0000);
    const Corner to = {CELL_SIDE * PIXEL, CELL_SIDE * PIXEL, CELL_SIDE, CELL_SIDE};
    start_picture(host, CHROMA_KEY, 0);
    rectangle(host, (Corner){0}, to);
    assert_no_red(host, scale);
    assert_int_equal(count_of(host, scale, GREEN_565), CELL_SIDE * CELL_SIDE / 2 * scale * scale);

    start_picture(host, 0, 0);
    rectangle(host, (Corner){0}, to);
    uint16_t between = large(host, 0)->at[4 * scale][4 * scale];
    assert_true(between & RED_565 && between & GREEN_565);
}

/* Each mip level has its own number for a colour. */
AT_EVERY_SCALE(the_lod_follows_the_smaller_pixel)
{
    static uint16_t texels[2 * 256 * 256];
    for (unsigned level = 0, at = 0; level < MIP_LEVELS; level++)
        for (unsigned i = 0; i < 256u * 256 >> 2 * level; i++)
            texels[at++] = (uint16_t)level;
    sst_write_memory(host->sst, SST_FBI_BYTES, (const uint8_t *)texels, sizeof texels);
    host_write(host, REG_FBZ_COLOR_PATH, SHOWS_TEXTURE);
    host_write(host, REG_TEXTURE_MODE, RGB565_TEXTURE);
    host_write(host, REG_T_LOD, 32 << 6);
    for (int lean = 0; lean < 2; lean++) {
        triangle(host, (Corner){0}, (Corner){8 * PIXEL, lean, 8 * 17, 0},
                 (Corner){0, 8 * PIXEL, 0, 8 * 17});
        unsigned level = large(host, 0)->at[scale][scale];
        unsigned plain = load_le16(sst_fbi_memory(host->sst) + ROW_BYTES + 2);
        assert_true(plain >= 2);
        assert_int_equal(level, plain - (scale == 2 ? 1 : 2));
    }
}

AT_EVERY_SCALE(clipping_and_stipple_go_by_the_cards_pixels)
{
    for (uint32_t flipped = 0; flipped <= FLIPPED; flipped += FLIPPED) {
        host_write(host, REG_CLIP_LEFT_RIGHT, WIDTH);
        host_write(host, REG_CLIP_LOW_HIGH, HEIGHT);
        start_picture(host, CLIP_ON | STIPPLE | flipped, 0xFF0000);
        host_write(host, REG_STIPPLE, 0xCC33A55A);
        host_write(host, REG_CLIP_LEFT_RIGHT, 8 << 16 | 24);
        host_write(host, REG_CLIP_LOW_HIGH, 5 << 16 | 70);
        triangle(host, at(-999, -900), at(9000, -999), at(-900, 9000));
        assert_int_equal(count_of(host, scale, RED_565), 16 * 65 / 2 * scale * scale);
        assert_true(is_plain_enlarged(host, scale, 0));
    }
}

AT_EVERY_SCALE(the_dither_has_the_larger_pictures_grain)
{
    start_picture(host, DITHER, 0x434547);
    rectangle(host, (Corner){0}, at(WIDTH * PIXEL, HEIGHT * PIXEL));
    const Large *picture = large(host, 0);
    const uint8_t *plain = sst_fbi_memory(host->sst);
    assert_int_not_equal(picture->at[0][0], picture->at[1][0]);
    for (int y = 0; y < HEIGHT * scale; y++)
        for (int x = 0; x < WIDTH * scale; x++)
            assert_int_equal(picture->at[y][x], load_le16(plain + y % 4 * ROW_BYTES + x % 4 * 2));
}

AT_EVERY_SCALE(fills_and_lfb_writes_are_enlarged_with_their_depth)
{
    enum { COLOR_AND_DEPTH = 12 };
    wedge(host);
    start_picture(host, WRITE_AUX, 0x00FF00);
    host_write(host, REG_ZA_COLOR, 0x1234);
    host_write(host, REG_CLIP_LEFT_RIGHT, 8 << 16 | (WIDTH + 5)); /* into the next row */
    host_write(host, REG_CLIP_LOW_HIGH, 60 << 16 | 70);
    host_write(host, REG_FASTFILL_CMD, 0);
    host_write(host, REG_LFB_MODE, COLOR_AND_DEPTH);
    write_at(host, LFB_WINDOW + 7 * 4096 + 9 * 4, 0x5678u << 16 | BLUE_565);
    assert_int_equal(count_of(host, scale, GREEN_565), (WIDTH - 3) * 10 * scale * scale);
    assert_int_equal(count_of(host, scale, BLUE_565), scale * scale);
    assert_int_equal(large(host, AUX)->at[7 * scale][9 * scale + 1], 0x5678);
    assert_true(is_plain_enlarged(host, scale, 0) && is_plain_enlarged(host, scale, AUX));
}

AT_EVERY_SCALE(a_pipelined_lfb_write_is_tested_at_each_sample)
{
    start_picture(host, WRITE_AUX, 0xFF0000);
    wedge(host);
    int in_front = count_of(host, scale, RED_565);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | DEPTH_LESS);
    host_write(host, REG_ZA_COLOR, 0x8000);
    host_write(host, REG_LFB_MODE, THROUGH_PIPELINE);
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x += 2)
            write_at(host, LFB_WINDOW + y * 2048 + 2 * x, BLUE_565 << 16 | BLUE_565);
    assert_int_equal(count_of(host, scale, RED_565), in_front);
    assert_int_equal(count_of(host, scale, BLUE_565), WIDTH * HEIGHT * scale * scale - in_front);
    assert_false(is_plain_enlarged(host, scale, 0));
}

static void set_buffer_pages(Host *host, uint32_t pages)
{
    host_wait(host);
    host_write(host, REG_FBI_INIT2, pages << 11);
}

AT_EVERY_SCALE(a_state_a_layout_or_a_scale_starts_from_the_plain_picture)
{
    Host *other = host_at(1, SST_RULES_ZSST, 1, false);
    for (unsigned change = 0; change < 3; change++) {
        start_picture(host, WRITE_AUX, 0xFF0000);
        wedge(host);
        assert_false(is_plain_enlarged(host, scale, 0));
        if (change == 0) {
            copy_through_state(host_serialize, host, other);
            copy_through_state(host_serialize, other, host);
        } else if (change == 1) {
            set_buffer_pages(host, 5);
        } else {
            sst_set_upscale(host->sst, 1);
            assert_int_equal(sst_frame(host->sst, false).width, WIDTH);
            sst_set_upscale(host->sst, (unsigned)scale);
        }
        assert_true(is_plain_enlarged(host, scale, 0));
        rectangle(host, at(0, 800), at(64, 864));
        assert_true(is_plain_enlarged(host, scale, 0) && is_plain_enlarged(host, scale, AUX));
    }
    host_destroy(other);
}

static void a_guest_cannot_have_the_buffers_copied_for_each_triangle(UNUSED void **state)
{
    Host *host = host_at(2, SST_RULES_SST1, 1, false);
    start_picture(host, 0, 0xFF0000);
    for (unsigned n = 0; n < 20; n++) {
        set_buffer_pages(host, 510 + n % 2);
        wedge(host);
    }
    assert_true(is_plain_enlarged(host, 2, 0));
    for (unsigned n = 0; n < 1100; n++)
        wedge(host);
    assert_false(is_plain_enlarged(host, 2, 0));
    host_destroy(host);
}

static void exact_timing_shows_the_plain_picture(UNUSED void **state)
{
    SstConfig config = config_of(TIMING_EXACT, SST_ON_BENCH);
    config.upscale = 3;
    Host *host = host_with_screen(config);
    assert_int_equal(sst_frame(host->sst, false).width, SCREEN_WIDTH);
    host_destroy(host);
}

/* Makes the next triangle a panel, wherever it lies. */
static void square_up(Host *host, uint32_t x, uint32_t y)
{
    static const unsigned depths[] = {REG_DX + PARAMETER_W, REG_DY + PARAMETER_W,
                                      REG_DX + PARAMETER_Z, REG_DY + PARAMETER_Z};
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        host_write(host, depths[i], 0);
    host_write(host, REG_VERTEX_AX + 1, y);
    host_write(host, REG_VERTEX_AX + 2, x);
    host_write(host, REG_VERTEX_AX + 3, y);
    host_write(host, REG_VERTEX_AX + 4, x);
}

/* Any layout, vertices and gradients. The sanitizers and the guard pages judge this too. */
static void wild_commands_leave_the_guest_as_it_would_be(UNUSED void **state)
{
    Random random = {9};
    Host *hosts[] = {host_at(1, SST_RULES_SST1, 1, false), host_at(3, SST_RULES_SST1, 2, false)};
    for (unsigned n = 0; n < 40000; n++) {
        unsigned reg = REG_VERTEX_AX + random_below(&random, REG_NCC_TABLE - REG_VERTEX_AX);
        uint32_t data = (uint32_t)sign_extend(random_next(&random), 1 + random_below(&random, 32));
        uint32_t offset = n % 16 ? 4 * reg : LFB_WINDOW + data % LFB_WINDOW / 4 * 4;
        if (n % 64 == 1)
            offset = 4 * REG_TRIANGLE_CMD;
        else if (reg == REG_FBZ_MODE)
            data |= CLIP_ON | WRITE_COLOR;
        else if (reg == REG_CLIP_LOW_HIGH)
            data &= 0x3F007F; /* for speed */
        else if (reg == REG_SWAPBUFFER_CMD)
            data = 0;
        for (size_t i = 0; i < COUNT_OF(hosts); i++) {
            host_wait(hosts[i]);
            if (n % 128 == 1)
                square_up(hosts[i], data % 1024, data >> 10);
            write_at(hosts[i], offset, data);
        }
        if (n % 4000 == 0)
            assert_int_equal(sst_frame(hosts[1]->sst, true).width,
                             3 * sst_frame(hosts[0]->sst, true).width);
    }
    assert_int_equal(crc_of_state(host_serialize, hosts[1]),
                     crc_of_state(host_serialize, hosts[0]));
    host_destroy(hosts[0]);
    host_destroy(hosts[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guest_sees_nothing_and_threads_change_nothing),
        cmocka_unit_test(an_edge_is_as_fine_as_the_larger_picture),
        cmocka_unit_test(a_mesh_covers_each_sample_once),
        cmocka_unit_test(tiles_leave_no_gap_that_the_card_hides),
        cmocka_unit_test(a_fade_reaches_the_screens_edges),
        cmocka_unit_test(lines_and_points_keep_their_size),
        cmocka_unit_test(a_panel_shows_no_foreign_texel),
        cmocka_unit_test(a_slanting_sprite_shows_no_foreign_texel),
        cmocka_unit_test(keyed_text_has_no_fringe_and_other_textures_are_filtered),
        cmocka_unit_test(the_lod_follows_the_smaller_pixel),
        cmocka_unit_test(clipping_and_stipple_go_by_the_cards_pixels),
        cmocka_unit_test(the_dither_has_the_larger_pictures_grain),
        cmocka_unit_test(fills_and_lfb_writes_are_enlarged_with_their_depth),
        cmocka_unit_test(a_pipelined_lfb_write_is_tested_at_each_sample),
        cmocka_unit_test(a_state_a_layout_or_a_scale_starts_from_the_plain_picture),
        cmocka_unit_test(a_guest_cannot_have_the_buffers_copied_for_each_triangle),
        cmocka_unit_test(exact_timing_shows_the_plain_picture),
        cmocka_unit_test(wild_commands_leave_the_guest_as_it_would_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
