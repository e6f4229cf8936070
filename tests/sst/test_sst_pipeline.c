#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

static SstConfig exact(void)
{
    return config_of(TIMING_EXACT, SST_ON_BENCH);
}

static void assert_same_state(Host *a, Host *b)
{
    assert_int_equal(a->now, b->now);
    assert_int_equal(crc_of_state(host_serialize, a), crc_of_state(host_serialize, b));
}

static void fast_timing_draws_what_the_pipeline_draws_in_order(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        Scene *scene = scene_create(seed, 120);
        Host *clocked = scene_played(scene, exact(), PATIENT);
        Host *fast = scene_played(scene, config_of(TIMING_FAST, SST_ON_BENCH), EAGER);
        assert_true(host_counter(clocked, "p11_passed") > 500);
        assert_same_pictures(clocked, fast);
        host_destroy(clocked);
        host_destroy(fast);
        free(scene);
    }
}

static void note_clock(void *clocks, const SstEvent *event)
{
    ((Clock *)clocks)[event->kind] = event->clock;
}

static void one_pixel_takes_the_clocks_that_the_manual_works_out(UNUSED void **state)
{
    enum { DEPTH_ALWAYS = 1 << 4 | 7 << 5, TEXTURED = 1 << 27, PIXEL_CENTRE = 8 };
    SstConfig config = exact();
    set_param(&config, "ddr.jitter", "0");
    set_param(&config, "ddr.slow_delay", "0");
    Host *host = host_with_screen(config);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | DEPTH_ALWAYS);
    host_write(host, REG_FBZ_COLOR_PATH, TEXTURED);
    for (unsigned i = 0; i < 6; i++)
        host_write(host, REG_VERTEX_AX + i, PIXEL_CENTRE);
    Clock at[SST_EVENT_KINDS] = {0};
    sst_observe(host->sst, (SstObserver){at, .event = note_clock});
    for (unsigned i = 0; i < 2; i++) { /* the first brings the texel into the cache */
        host_write(host, REG_TRIANGLE_CMD, 0);
        host_wait(host);
    }

    static const Clock expected[SST_EVENT_KINDS] = {
        [SST_EVENT_ISSUE] = 2,       [SST_EVENT_AUX_MISS] = 3, [SST_EVENT_READ] = 4,
        [SST_EVENT_TEXTURE_HIT] = 9, [SST_EVENT_BEAT] = 34,    [SST_EVENT_AUX_REPLAY] = 35,
        [SST_EVENT_JOIN] = 36,       [SST_EVENT_RETIRE] = 43,  [SST_EVENT_WRITE] = 46,
        [SST_EVENT_END] = 48};
    for (SstEventKind kind = 0; kind < SST_EVENT_KINDS; kind++)
        if (expected[kind])
            assert_int_equal(at[kind] - at[SST_EVENT_COMMAND], expected[kind]);
    host_destroy(host);
}

static void parameters_change_clocks_but_no_pixel(UNUSED void **state)
{
    Random random = {1};
    Scene *scene = scene_create(20, 60);
    Host *board = scene_played(scene, exact(), PATIENT);
    for (unsigned i = 0; i < 12; i++) {
        Host *other = scene_played(scene, random_params(&random), PATIENT);
        assert_same_pictures(board, other);
        assert_int_not_equal(host_counter(board, "crc_cmd_clocks"),
                             host_counter(other, "crc_cmd_clocks"));
        host_destroy(other);
    }
    host_destroy(board);
    free(scene);
}

static void each_parameter_limits_what_it_names(UNUSED void **state)
{
    static const char *const limits[][2] = {{"sst.credits", "p71_credits_max"},
                                            {"sst.rob", "p65_rob_max"},
                                            {"sst.replay_queue", "p67_tex_queue_max"},
                                            {"sst.texture_fills", "p69_tex_slots_max"},
                                            {"sst.read_fills", "p75_color_slots_max"}};
    Scene *scene = scene_create(21, 60);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        SstConfig config = exact();
        set_param(&config, limits[i][0], "3");
        Host *host = scene_played(scene, config, EAGER);
        assert_int_equal(host_counter(host, limits[i][1]), 3);
        host_destroy(host);
    }
    free(scene);
}

typedef struct Sums {
    uint64_t stages[SST_STAGES], reasons[SST_REASONS];
} Sums;

static void add_up(void *user, const char *name, uint64_t clocks)
{
    Sums *sums = user;
    char stage_name[32], reason_name[32];
    if (sscanf(name, "stages.%31[^.].%31s", stage_name, reason_name) != 2)
        return;
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        sums->stages[stage] += strcmp(stage_name, sst_stage_name(stage)) ? 0 : clocks;
    for (SstReason reason = 0; reason < SST_REASONS; reason++)
        sums->reasons[reason] += strcmp(reason_name, sst_reason_name(reason)) ? 0 : clocks;
}

static void each_stages_reasons_add_up_to_the_clocks(UNUSED void **state)
{
    Random random = {2};
    Sums sums = {0};
    for (uint64_t seed = 0; seed < 10; seed++) {
        Scene *scene = scene_create(seed, 80);
        Host *host = host_with_screen(seed ? random_params(&random) : exact());
        for (bool over = false; !over;) {
            over = scene_play(scene, host, EAGER, host->now + random_below(&random, 50000));
            memset(sums.stages, 0, sizeof sums.stages);
            sst_counters(host->sst, &(Counters){add_up, &sums});
            for (SstStage stage = 0; stage < SST_STAGES; stage++)
                assert_int_equal(sums.stages[stage], host->now);
        }
        host_destroy(host);
        free(scene);
    }
    for (SstReason reason = 0; reason < SST_REASONS; reason++)
        if (sums.reasons[reason] == 0)
            fail_msg("no stage was ever %s", sst_reason_name(reason));
}

static void the_reason_of_each_clock_is_the_one_that_is_counted(UNUSED void **state)
{
    Scene *scene = scene_create(3, 40);
    Host *host = host_with_screen(exact());
    uint64_t misses = 0, full = 0;
    while (!scene_play(scene, host, EAGER, host->now + 1)) {
        misses += sst_reason(host->sst, SST_STAGE_JOIN) == SST_TEXTURE_MISS;
        full += sst_reason(host->sst, SST_STAGE_HOST) == SST_FIFO_FULL;
    }
    assert_true(misses > 0 && full > 0);
    assert_int_equal(misses, host_counter(host, "stages.join.texture_miss"));
    assert_int_equal(full, host_counter(host, "stages.host.fifo_full"));
    host_destroy(host);
    free(scene);
}

static void slicing_never_changes_the_state(UNUSED void **state)
{
    static const uint32_t longest_slice[] = {1, 7, 100, 5000};
    Random random = {3};
    for (uint64_t seed = 0; seed < 8; seed++) {
        SstConfig config = seed < 2   ? config_of(TIMING_FAST, SST_ON_BENCH)
                           : seed < 6 ? exact()
                                      : random_params(&random);
        Scene *scene = scene_create(seed, 50);
        Host *whole = scene_played(scene, config, EAGER), *sliced = host_with_screen(config);
        while (!scene_play(scene, sliced, EAGER,
                           sliced->now + 1 + random_below(&random, longest_slice[seed % 4])))
            continue;
        assert_same_state(whole, sliced);
        host_destroy(whole);
        host_destroy(sliced);
        free(scene);
    }
}

typedef struct Witness {
    SstEvent last;
    uint64_t events[SST_EVENT_KINDS];
    uint8_t memory[3 * BUFFER_BYTES];
} Witness;

static void see_event(void *user, const SstEvent *event)
{
    Witness *witness = user;
    assert_true(event->clock > witness->last.clock ||
                (event->clock == witness->last.clock && event->kind > witness->last.kind));
    witness->last = *event;
    witness->events[event->kind]++;
}

static void see_store(void *user, UNUSED uint64_t access, uint32_t address, uint16_t value)
{
    assert_true(address < 3 * BUFFER_BYTES);
    store_le16(((Witness *)user)->memory + address, value);
}

/* An observed pipeline skips no clock, so this also tests the skipping against the plain path. */
static void an_observer_sees_everything_in_order_and_changes_nothing(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        SstConfig config = config_of(seed ? TIMING_EXACT : TIMING_FAST, SST_ON_BENCH);
        Scene *scene = scene_create(seed, 80);
        Host *alone = scene_played(scene, config, EAGER), *watched = host_with_screen(config);
        Witness witness = {0};
        sst_observe(watched->sst, (SstObserver){&witness, see_event, see_store});
        scene_play(scene, watched, EAGER, CLOCK_NEVER);

        assert_same_state(alone, watched);
        assert_memory_equal(witness.memory, sst_fbi_memory(alone->sst), sizeof witness.memory);
        assert_int_equal(witness.events[SST_EVENT_HOST], scene->count);
        assert_int_equal(witness.events[SST_EVENT_COMMAND], host_counter(alone, "commands"));
        assert_int_equal(witness.events[SST_EVENT_BEAT],
                         seed ? host_counter(alone, "p51_mem_beats") : 0);
        host_destroy(alone);
        host_destroy(watched);
        free(scene);
    }
}

/* The PC asks for a line every 50 clocks, over the end of one frame and the start of the next. */
static Host *share_with_pc(const Scene *scene, Clock slice, uint64_t *pc_clocks)
{
    SstConfig config = config_of(TIMING_EXACT, SST_ON_BOARD);
    Host *host = host_with_screen(config);
    host->now = CLOCK_HZ / 60 - 20000;
    for (Clock at = host->now + 50; at < CLOCK_HZ / 60 + 80000; at += 50) {
        while (host->now < at) {
            Clock until = MIN(host->now + slice, at);
            scene_play(scene, host, EAGER, until);
            sst_run(host->sst, host->now = until);
        }
        uint32_t latency = host_use_ddr(host, at, false);
        assert_in_range(latency, 28, ddr_pc_worst_clk(&config.ddr));
        *pc_clocks += latency;
    }
    return host;
}

static void the_three_ports_contend_alike_however_often_they_catch_up(UNUSED void **state)
{
    Scene *scene = scene_create(4, 200);
    for (Step *step = scene->steps; step < scene->steps + scene->count; step++)
        if (step->offset == 4 * REG_SWAPBUFFER_CMD)
            step->data = 0;
    uint64_t lazy_clocks = 0, eager_clocks = 0;
    Host *lazy = share_with_pc(scene, 50, &lazy_clocks);
    Host *eager = share_with_pc(scene, 1, &eager_clocks);
    assert_same_state(lazy, eager);
    assert_int_equal(lazy_clocks, eager_clocks);
    assert_true(host_counter(lazy, "ddr.scanout.reads") > 0);
    assert_true(host_counter(lazy, "ddr.pc.clocks.contention") > 0);
    assert_true(host_counter(lazy, "ddr.renderer.clocks.contention") > 0);
    host_destroy(lazy);
    host_destroy(eager);
    free(scene);
}

static void any_access_at_all_leaves_a_device_that_comes_to_rest(UNUSED void **state)
{
    Random random = {5};
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = host_with_screen(config_of(timing, SST_ON_BENCH));
        for (unsigned i = 0; i < 20000; i++) {
            uint32_t offset = (uint32_t)random_next(&random), data = (uint32_t)random_next(&random);
            unsigned lanes = random_below(&random, 16), reg = bits(offset, 9, 2);
            if (i % 4)
                offset = 4 * reg;
            /* Small shapes, for time's sake, but about the origin, where addresses wrap. */
            if (reg % REG_FLOAT_ALIAS < REG_START && reg < REG_FTRIANGLE_CMD) {
                data = (uint32_t)sign_extend(data, 10) * (reg < REG_START);
                lanes = ALL_LANES;
            }
            if (reg == REG_CLIP_LEFT_RIGHT)
                data &= 0x003F003F;
            Clock done = lanes ? sst_write(host->sst, host->now, CLOCK_NEVER, offset, data, lanes)
                               : sst_read(host->sst, host->now, CLOCK_NEVER, offset, &data);
            assert_true(done != CLOCK_NEVER);
            host->now = done + 1;
        }
        host_wait(host);
        assert_non_null(sst_frame(host->sst, true).pixels);
        host_destroy(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_timing_draws_what_the_pipeline_draws_in_order),
        cmocka_unit_test(one_pixel_takes_the_clocks_that_the_manual_works_out),
        cmocka_unit_test(parameters_change_clocks_but_no_pixel),
        cmocka_unit_test(each_parameter_limits_what_it_names),
        cmocka_unit_test(each_stages_reasons_add_up_to_the_clocks),
        cmocka_unit_test(the_reason_of_each_clock_is_the_one_that_is_counted),
        cmocka_unit_test(slicing_never_changes_the_state),
        cmocka_unit_test(an_observer_sees_everything_in_order_and_changes_nothing),
        cmocka_unit_test(the_three_ports_contend_alike_however_often_they_catch_up),
        cmocka_unit_test(any_access_at_all_leaves_a_device_that_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
