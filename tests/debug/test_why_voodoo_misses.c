/* Misses of each kind, planted in the texture cache and in the read caches. */
#include "debug/rig.h"
#include "trace/writer.h"

enum {
    VERTICES = 0x008,
    DS_DX = 0x054,
    DT_DX = 0x058,
    DT_DY = 0x078,
    COLOR_PATH = 0x104,
    ALPHA_MODE = 0x10C,
    FBI_INIT1 = 0x214,
    FBI_INIT2 = 0x218,
    TEXTURE_MODE = 0x300,

    TEXTURED = 1 << 27 | 1,
    RGB565_TEXELS = 10 << 8,
    WRITE_COLOR = 1 << 9,
    TEST_DEPTH = 7 << 5 | 1 << 4,
    BLEND_ONE_ONE = 4 << 12 | 4 << 8 | 1 << 4,
    TEXEL = 1 << 18,
};

typedef struct Scene {
    uint32_t row_pixels, width, height;
    uint32_t color_path, fbz_mode, alpha_mode;
    uint32_t ds_dx, dt_dx, dt_dy;
} Scene;

/* A right-angled triangle at the origin, twice. */
static void write_scene(const Scene *scene)
{
    const uint32_t writes[][2] = {
        {FBI_INIT1, scene->row_pixels / 64 << 4},
        {FBI_INIT2, 150 << 11},
        {HOST_FBZ_MODE, WRITE_COLOR | scene->fbz_mode},
        {COLOR_PATH, scene->color_path},
        {ALPHA_MODE, scene->alpha_mode},
        {TEXTURE_MODE, RGB565_TEXELS},
        {DS_DX, scene->ds_dx},
        {DT_DX, scene->dt_dx},
        {DT_DY, scene->dt_dy},
        {VERTICES + 8, scene->width * 16},
        {VERTICES + 20, scene->height * 16},
        {HOST_TRIANGLE_CMD, 0},
        {HOST_TRIANGLE_CMD, 0},
    };
    TraceWriter writer;
    Error error;
    remove(scratch_path("scene.bin").text);
    assert_true(trace_writer_open(&writer, scratch_path("scene.bin").text, &error));
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, writes[i][0], writes[i][1]);
    assert_true(trace_writer_close(&writer, writer.record_count, &error));
}

/* Goes `before`, and explains the next stall. With `forget`, the history begins at it. */
static void assert_next_miss(const Scene *scene, const char *options, const char *before,
                             bool forget, const char *reason, const char *kind)
{
    write_scene(scene);
    Rig *rig = rig_on_trace(scratch_path("scene.bin").text, options);
    say(rig, "%s\nstep stall join %s", before, reason);
    Error error;
    if (forget)
        debugger_detach(&rig->session);
    assert_true(debugger_attach(&rig->session, &error));
    assert_miss_kind(say(rig, "why join"), kind);
    rig_close(rig);
}

static void the_texture_cache(UNUSED void **state)
{
    /* Every fourth pixel needs a new line: some 400 in all, where the cache holds 128. */
    static const Scene large = {64, 64, 64, TEXTURED, .ds_dx = 8 * TEXEL, .dt_dy = TEXEL};
    assert_next_miss(&large, "", "step 200 pixels", false, "texture_miss", "cold");
    assert_next_miss(&large, "", "step 2 triangles\nstep 200 pixels", false, "texture_miss",
                     "capacity");
    assert_next_miss(&large, "", "step 2 triangles\nstep 200 pixels", true, "texture_miss",
                     "unknown");

    /* Every row reads the same 32 lines, which lie 4 KiB apart and so share a set. */
    static const Scene strided = {64, 64, 64, TEXTURED, .dt_dx = 8 * TEXEL};
    assert_next_miss(&strided, "", "step 200 pixels", false, "texture_miss", "conflict");
}

static void check_read_cache(uint32_t fbz_mode, uint32_t alpha_mode, const char *reason)
{
    static const char small[] = "set=sst.read_cache_kib=1";
    /* Rows of 32 lines that overlap in memory, where the cache holds 16. */
    Scene wide = {64, 1000, 400, 0, fbz_mode, alpha_mode, 0, 0, 0};
    assert_next_miss(&wide, small, "step 200 pixels", false, reason, "cold");
    assert_next_miss(&wide, small, "step 1200 pixels", false, reason, "capacity");
    assert_next_miss(&wide, small, "step 1200 pixels", true, reason, "unknown");

    /* Rows of 1 KiB all want the same few places, and take them from pixels that still wait. */
    Scene narrow = {512, 16, 400, 0, fbz_mode, alpha_mode, 0, 0, 0};
    write_scene(&narrow);
    Rig *rig = rig_on_trace(scratch_path("scene.bin").text, small);
    unsigned conflicts = 0;
    for (unsigned stall = 0; stall < 20; stall++) {
        const char *why = say(rig, "step stall join %s\nwhy", reason);
        bool evicted = strstr(why, "was evicted");
        assert_miss_kind(why, evicted ? "conflict" : "cold");
        conflicts += evicted;
    }
    assert_true(conflicts > 0);
    rig_close(rig);
}

static void the_aux_cache(UNUSED void **state)
{
    check_read_cache(TEST_DEPTH, 0, "aux_miss");
}

static void the_colour_cache(UNUSED void **state)
{
    check_read_cache(0, BLEND_ONE_ONE, "color_miss");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_texture_cache),
        cmocka_unit_test(the_aux_cache),
        cmocka_unit_test(the_colour_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
