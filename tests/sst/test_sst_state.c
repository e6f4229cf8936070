#include <stdlib.h>

#include "scene.h"

/* Runs on to a clock in which the stage does that. Returns false if the scene ends first. */
static bool play_until(const Scene *scene, Host *host, Manner manner, SstStage stage,
                       SstReason reason)
{
    do {
        if (scene_play(scene, host, manner, host->now + 1))
            return false;
    } while (sst_reason(host->sst, stage) != reason);
    return true;
}

static Host *reloaded(Host *host, SstConfig config)
{
    Host *fresh = host_create(config);
    copy_through_state(host_serialize, host, fresh);
    host_destroy(host);
    return fresh;
}

static void saving_in_the_middle_of_anything_equals_never_stopping(UNUSED void **state)
{
    static const struct {
        SstStage stage;
        SstReason reason;
    } moments[] = {
        {SST_STAGE_JOIN, SST_TEXTURE_MISS},   {SST_STAGE_RETIRE, SST_WORKING},
        {SST_STAGE_JOIN, SST_AUX_MISS},       {SST_STAGE_WALKER, SST_LATENCY},
        {SST_STAGE_HOST, SST_LATENCY},        {SST_STAGE_WALKER, SST_COLOR_MISS},
        {SST_STAGE_FIFO, SST_SWAP_PENDING},   {SST_STAGE_WALKER, SST_WRITE_DRAIN},
        {SST_STAGE_COLOR_CACHE, SST_WORKING}, {SST_STAGE_MEMORY, SST_WORKING},
    };
    SstConfig config = config_of(TIMING_EXACT, SST_ON_BENCH);
    Scene *scene = scene_create(1, 400);
    Host *whole = scene_played(scene, config, EAGER), *host = host_with_screen(config);
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        assert_true(play_until(scene, host, EAGER, moments[i].stage, moments[i].reason));
        host = reloaded(host, config);
        scene_play(scene, host, EAGER, host->now + 2000);
        host = reloaded(host, config);
        assert_int_equal(host->lines_logged, 0);
    }
    scene_play(scene, host, EAGER, CLOCK_NEVER);
    assert_int_equal(crc_of_state(host_serialize, whole), crc_of_state(host_serialize, host));
    host_destroy(whole);
    host_destroy(host);
    free(scene);
}

static void a_state_loads_under_another_timing_or_parameters(UNUSED void **state)
{
    SstConfig exact = config_of(TIMING_EXACT, SST_ON_BENCH), small = exact;
    SstConfig fast = config_of(TIMING_FAST, SST_ON_BENCH);
    set_param(&small, "sst.fifo", "4");
    set_param(&small, "sst.credits", "8");
    set_param(&small, "sst.texture_cache_kib", "2");
    set_param(&small, "sst.read_cache_kib", "1");
    set_param(&small, "ddr.reads", "2");
    const SstConfig route[] = {small, exact, fast, small, fast, exact};

    Scene *scene = scene_create(2, 300);
    Host *whole = scene_played(scene, exact, PATIENT), *host = host_with_screen(exact);
    for (size_t i = 0; i < COUNT_OF(route); i++) {
        scene_play(scene, host, PATIENT, host->now + 3000);
        if (i == 0 || route[i - 1].timing == TIMING_EXACT)
            assert_true(play_until(scene, host, PATIENT, SST_STAGE_JOIN, SST_TEXTURE_MISS));
        host = reloaded(host, route[i]);
        assert_int_equal(host->lines_logged, 1);
    }
    assert_true(scene_play(scene, host, PATIENT, CLOCK_NEVER));
    assert_same_pictures(whole, host);
    host_destroy(whole);
    host_destroy(host);
    free(scene);
}

static void a_read_under_way_is_answered_after_a_change_of_timing(UNUSED void **state)
{
    Host *host = host_with_screen(config_of(TIMING_EXACT, SST_ON_BENCH));
    uint32_t data = 0;
    host->now = sst_write(host->sst, host->now, CLOCK_NEVER, LFB_WINDOW, 0x12345678, ALL_LANES) + 1;
    host_wait(host);
    Clock limit = host->now + 10;
    assert_true(sst_read(host->sst, host->now, limit, LFB_WINDOW, &data) == CLOCK_NEVER);
    host = reloaded(host, config_of(TIMING_FAST, SST_ON_BENCH));
    assert_in_range(sst_read(host->sst, limit, CLOCK_NEVER, LFB_WINDOW, &data), limit + 15,
                    limit + 80);
    assert_int_equal(data, 0x12345678);
    host_destroy(host);
}

/* A shaded and textured one, of 1024 by 1024 pixels. */
static Host *drawing_a_huge_triangle(Timing timing, uint32_t mode)
{
    static const uint32_t vertices[] = {0, 0, 16 << 10, 0, 0, 16 << 10};
    Host *host = host_with_screen(config_of(timing, SST_ON_BENCH));
    host_write(host, REG_FBZ_MODE, mode);
    host_write(host, REG_FBZ_COLOR_PATH, 1 << 27);
    host_write(host, REG_DX + PARAMETER_R, 1 << 10);
    for (unsigned i = 0; i < COUNT_OF(vertices); i++)
        host_write(host, REG_VERTEX_AX + i, vertices[i]);
    host_write(host, REG_TRIANGLE_CMD, 0);
    return host;
}

static void a_change_of_timing_draws_a_huge_triangle_whole_but_not_by_the_clock(UNUSED void **state)
{
    static const uint32_t modes[] = {WRITE_COLOR, 0}; /* streamed, and serial */
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Host *whole = drawing_a_huge_triangle(TIMING_FAST, modes[i]);
        Host *host = drawing_a_huge_triangle(TIMING_EXACT, modes[i]);
        sst_run(host->sst, host->now += 5000);
        host = reloaded(host, config_of(TIMING_FAST, SST_ON_BENCH));
        host_wait(whole);
        host_wait(host);
        assert_in_range(host_read(whole, REG_PIXELS_IN), 1 << 19, 1 << 20);
        assert_int_equal(host_read(host, REG_PIXELS_IN), host_read(whole, REG_PIXELS_IN));
        assert_int_equal(host_memory_crc(host), host_memory_crc(whole));
        assert_true(host->now > 1 << 19);

        host = reloaded(host, config_of(TIMING_EXACT, SST_ON_BENCH));
        assert_in_range(host_counter(host, "p07_tmu_samples"), 1, 10000);
        host_destroy(whole);
        host_destroy(host);
    }
}

/* Drops the memory's record, so that the rest loads quickly. Returns the others' values. */
static size_t list_fields(Bytes *saved, Bytes *fields, size_t room)
{
    size_t count = 0, kept = 0;
    for (size_t at = 0, length; at < saved->size; at += length) {
        size_t head = 2 + load_le16(saved->data + at) + 5;
        size_t bytes = saved->data[at + head - 5] * (size_t)load_le32(saved->data + at + head - 4);
        length = head + bytes;
        if (bytes >= SST_FBI_BYTES)
            continue;
        assert_true(count < room);
        memmove(saved->data + kept, saved->data + at, length);
        fields[count++] = (Bytes){saved->data + kept + head, bytes};
        kept += length;
    }
    saved->size = kept;
    return count;
}

static void a_damaged_state_is_refused_or_harmless(UNUSED void **state)
{
    SstConfig config = config_of(TIMING_EXACT, SST_ON_BOARD);
    Scene *scene = scene_create(3, 40);
    Host *host = host_with_screen(config);
    assert_true(play_until(scene, host, EAGER, SST_STAGE_JOIN, SST_TEXTURE_MISS));
    State *saver = state_create_saver();
    sst_serialize(host->sst, saver);
    Bytes saved = state_bytes(saver), fields[1024];
    size_t count = list_fields(&saved, fields, COUNT_OF(fields)), refused = 0;

    Random random = {4};
    for (const Bytes *field = fields; field < fields + count; field++) {
        uint8_t *byte = field->data + random_below(&random, (uint32_t)MIN(field->size, 16));
        uint8_t damage = (uint8_t)(1 + random_below(&random, 255));
        *byte ^= damage;
        Host *victim = host_create(config_of(random_below(&random, 2), SST_ON_BOARD));
        State *loader = state_create_loader(saved.data, saved.size);
        sst_serialize(victim->sst, loader);
        Error error;
        if (state_ok(loader, &error))
            sst_run(victim->sst, host->now + 3000);
        else
            refused++;
        state_destroy(loader);
        host_destroy(victim);
        *byte ^= damage;
    }
    assert_in_range(refused, 20, count / 2);
    state_destroy(saver);
    host_destroy(host);
    free(scene);
}

static void listed_registers_and_memory_preload_a_twin(UNUSED void **state)
{
    SstConfig config = config_of(TIMING_FAST, SST_ON_BENCH);
    Scene *before = scene_create(5, 100), *after = scene_create(6, 20);
    Host *host = scene_played(before, config, EAGER), *twin = host_create(config);
    host_write(host, REG_START + PARAMETER_W + REG_FLOAT_ALIAS, 0x42C80000); /* 100 needs 37 bits */
    host_write(host, REG_CLUT_DATA, 0x00102030);
    host_write(host, REG_NOP_CMD, 1);
    host_wait(host);

    SstRegisterWrite writes[SST_MAX_REGISTER_WRITES], again[SST_MAX_REGISTER_WRITES];
    size_t count = sst_list_registers(host->sst, writes);
    for (size_t i = 0; i < count; i++)
        sst_preload_register(twin->sst, writes[i]);
    sst_preload_register(twin->sst, (SstRegisterWrite){4 * REG_FASTFILL_CMD, 0});
    sst_write_memory(twin->sst, 0, sst_fbi_memory(host->sst), 3 * BUFFER_BYTES);
    sst_write_memory(twin->sst, SST_FBI_BYTES, sst_tmu_memory(host->sst), 4 << 20);
    sst_preload_displayed(twin->sst, sst_layout(host->sst).displayed);
    assert_int_equal(sst_list_registers(twin->sst, again), count);
    assert_memory_equal(writes, again, count * sizeof *writes);
    assert_int_equal(host_counter(twin, "commands"), 0);

    Host *both[] = {host, twin};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        both[i]->next = 0;
        host_write(both[i], REG_TRIANGLE_CMD, 0);
        host_write(both[i], REG_TRIANGLE_CMD, 1u << 31);
        scene_play(after, both[i], EAGER, CLOCK_NEVER);
    }
    assert_int_equal(host_memory_crc(host), host_memory_crc(twin));
    host_destroy(host);
    host_destroy(twin);
    free(before);
    free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_in_the_middle_of_anything_equals_never_stopping),
        cmocka_unit_test(a_state_loads_under_another_timing_or_parameters),
        cmocka_unit_test(a_read_under_way_is_answered_after_a_change_of_timing),
        cmocka_unit_test(a_change_of_timing_draws_a_huge_triangle_whole_but_not_by_the_clock),
        cmocka_unit_test(a_damaged_state_is_refused_or_harmless),
        cmocka_unit_test(listed_registers_and_memory_preload_a_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
