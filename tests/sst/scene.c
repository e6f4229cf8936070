#include "scene.h"

#include <zlib.h>

#include "base/alloc.h"

static void add(Scene *scene, uint32_t offset, uint32_t data, unsigned lanes)
{
    assert_true(scene->count < MAX_STEPS);
    const Step *last = &scene->steps[scene->count - (scene->count > 0)];
    bool after_command =
        last->offset < LFB_WINDOW && register_traits[bits(last->offset, 9, 2)] & REG_IS_COMMAND;
    scene->steps[scene->count++] =
        (Step){offset, data, (uint8_t)lanes, after_command || offset >= LFB_WINDOW};
}

static void set(Scene *scene, unsigned reg, uint32_t data)
{
    add(scene, 4 * reg, data, ALL_LANES);
}

static uint32_t any(Random *random)
{
    return (uint32_t)random_next(random);
}

/* Each bit is set one time in four. */
static uint32_t sparse(Random *random)
{
    uint32_t first = any(random);
    return first & any(random);
}

static void add_modes(Scene *scene, Random *random)
{
    enum { TEXTURED = 1 << 27, SOME_DEPTHS_PASS = 3 << 5 };
    uint32_t masks = random_below(random, 8) ? any(random) | WRITE_COLOR : any(random) & 1 << 10;
    set(scene, REG_FBZ_MODE,
        (sparse(random) & ~(WRITE_COLOR | WRITE_AUX)) | CLIP_ON | SOME_DEPTHS_PASS |
            (masks & (WRITE_COLOR | WRITE_AUX | 1 << 4)));
    set(scene, REG_FBZ_COLOR_PATH, any(random) | (random_below(random, 2) ? TEXTURED : 0));
    set(scene, REG_ALPHA_MODE, any(random) & ~random_below(random, 2));
    static const unsigned others[] = {REG_FOG_MODE, REG_LFB_MODE, REG_FOG_COLOR,
                                      REG_ZA_COLOR, REG_STIPPLE,  REG_COLOR0,
                                      REG_COLOR1,   REG_T_DETAIL, REG_TEXTURE_MODE};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        set(scene, others[i], any(random));
    set(scene, REG_T_LOD, (any(random) & ~0xFFFu) | 32 << 6 | random_below(random, 24));
    set(scene, REG_TEX_BASE, random_below(random, 64));
    set(scene, REG_FOG_TABLE + random_below(random, 32), any(random));
    set(scene, REG_NCC_TABLE + random_below(random, 24), any(random));
}

static void add_triangle(Scene *scene, Random *random)
{
    int v[6];
    for (unsigned i = 0; i < 6; i++) {
        v[i] = (int)random_below(random, 16 * (i % 2 ? SCREEN_HEIGHT : SCREEN_WIDTH) + 64) - 32;
        set(scene, REG_VERTEX_AX + i, (uint32_t)v[i]);
    }
    static const uint8_t start_bits[PARAMETER_COUNT] = {20, 20, 20, 28, 20, 26, 26, 30};
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        set(scene, REG_START + i, any(random) >> (32 - start_bits[i]));
        set(scene, REG_DX + i, (uint32_t)sign_extend(any(random), start_bits[i] - 6));
        set(scene, REG_DY + i, (uint32_t)sign_extend(any(random), start_bits[i] - 6));
    }
    int area = (v[0] - v[2]) * (v[3] - v[5]) - (v[2] - v[4]) * (v[1] - v[3]);
    set(scene, REG_TRIANGLE_CMD, (uint32_t)area);
}

static uint32_t lfb_offset(Random *random)
{
    uint32_t row = random_below(random, SCREEN_HEIGHT);
    return LFB_WINDOW + row * 2048 + 4 * random_below(random, SCREEN_WIDTH / 2);
}

static void add_traffic(Scene *scene, Random *random, bool texture)
{
    static const uint8_t lanes[] = {ALL_LANES, ALL_LANES, 0x3, 0xC};
    for (unsigned i = 0; i < 40; i++) {
        uint32_t offset =
            texture ? TEXTURE_WINDOW + (sparse(random) & 0x0FFFFC) : lfb_offset(random);
        uint32_t data = any(random);
        add(scene, offset, data, lanes[random_below(random, COUNT_OF(lanes))]);
    }
}

Scene *scene_create(uint64_t seed, unsigned actions)
{
    Scene *scene = alloc_zeroed(sizeof *scene);
    Random random = {seed};
    add_modes(scene, &random);
    while (actions--) {
        switch (random_below(&random, 16)) {
        case 0 ... 3: add_modes(scene, &random); break;
        case 4: add_traffic(scene, &random, false); break;
        case 5: add_traffic(scene, &random, true); break;
        case 6: set(scene, REG_FASTFILL_CMD, 0); break;
        case 7: set(scene, REG_SWAPBUFFER_CMD, random_below(&random, 2)); break;
        case 8:
            add(scene, 4 * REG_STATUS, 0, 0);
            add(scene, lfb_offset(&random), 0, 0);
            add(scene, 4 * REG_STIPPLE, 0, 0);
            break;
        default: add_triangle(scene, &random);
        }
    }
    return scene;
}

static bool wait_until(Host *host, Clock until)
{
    Clock idle = sst_run_until_idle(host->sst, host->now, until);
    host->now = MIN(idle, until);
    return idle != CLOCK_NEVER;
}

bool scene_play(const Scene *scene, Host *host, Manner manner, Clock until)
{
    for (; host->next < scene->count; host->next++) {
        const Step *step = &scene->steps[host->next];
        if (manner == PATIENT && step->may_race && !host->offering && !wait_until(host, until))
            return false;
        uint32_t data = 0;
        Clock done = step->lanes ? sst_write(host->sst, host->now, until, step->offset, step->data,
                                             step->lanes)
                                 : sst_read(host->sst, host->now, until, step->offset, &data);
        host->offering = done == CLOCK_NEVER;
        host->now = host->offering ? until : done + 1;
        if (host->offering)
            return false;
        uint32_t *crc = step->offset == 4 * REG_STATUS ? &host->status_crc : &host->reads_crc;
        if (!step->lanes)
            *crc = (uint32_t)crc32_z(*crc, (const Bytef *)&data, sizeof data);
    }
    return wait_until(host, until);
}

Host *scene_played(const Scene *scene, SstConfig config, Manner manner)
{
    Host *host = host_with_screen(config);
    assert_true(scene_play(scene, host, manner, CLOCK_NEVER));
    return host;
}

void assert_same_pictures(Host *a, Host *b)
{
    static const char *const counts[] = {"pixelsIn",  "chromaFail", "zfuncFail", "afuncFail",
                                         "pixelsOut", "triangles",  "swaps"};
    assert_int_equal(host_memory_crc(a), host_memory_crc(b));
    assert_int_equal(a->reads_crc, b->reads_crc);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(host_counter(a, counts[i]), host_counter(b, counts[i]));
}
