/* The fast paths against the plain path, which SstConfig.plain or an observer selects. */
#include <stdlib.h>

#include "scene.h"
#include "sst/device.h"

typedef struct Pair {
    Host *plain, *quick;
    SstConfig config;
    Scene *scene;
    Random random;
} Pair;

/* How a comparison goes. Each "one in" is of the stops, and 0 is never. */
typedef struct Trial {
    uint32_t longest_slice;
    uint32_t look_one_in, state_one_in, reload_one_in, pc_one_in;
} Trial;

/* Of the stops, those at which the quick device was in a schedule. */
typedef struct Reach {
    unsigned stops, in_table, states;
} Reach;

static void ignore_event(UNUSED void *user, UNUSED const SstEvent *event)
{
}

static const SstObserver onlooker = {.event = ignore_event};

static bool one_in(Random *random, uint32_t count)
{
    return count && random_below(random, count) == 0;
}

static bool is_write_to(const Step *step, unsigned first, unsigned last)
{
    return step->lanes && step->offset >= 4 * first && step->offset <= 4 * last;
}

/* Makes a scene's triangles larger, thinner or smaller, in place. */
static void reshape(Step *vertices, Random *random, int scale)
{
    int squeeze[] = {scale * 16, scale * 16};
    if (one_in(random, 2))
        squeeze[one_in(random, 4)] = 1 + (int)random_below(random, 4);
    for (unsigned i = 0; i < 6; i++)
        vertices[i].data = (uint32_t)((int32_t)vertices[i].data * squeeze[i % 2] / 16);
}

/*
 * Gives the scene a screen that is `scale` times as large, and what scenes lack: textures that hit
 * the cache, slivers that evict their own lines, fills of any part, pixels off the screen, and
 * polls of the status amid the writes.
 */
static void vary(Scene *scene, Random *random, int scale)
{
    int gentleness = 0;
    for (Step *step = scene->steps; step < scene->steps + scene->count; step++) {
        if (is_write_to(step, REG_VERTEX_AX, REG_VERTEX_AX)) {
            reshape(step, random, scale);
            gentleness = (int)random_below(random, 6);
        } else if (is_write_to(step, REG_DX, REG_TRIANGLE_CMD - 1)) {
            step->data = (uint32_t)((int32_t)step->data >> gentleness);
        } else if (is_write_to(step, REG_FBZ_MODE, REG_FBZ_MODE) && one_in(random, 4)) {
            step->data &= ~CLIP_ON;
        } else if (is_write_to(step, REG_FOG_COLOR, REG_FOG_COLOR)) {
            uint32_t left = one_in(random, 2) ? 0 : random_below(random, 20);
            step->offset = 4 * REG_CLIP_LEFT_RIGHT;
            step->data = left << 16 | (scale * SCREEN_WIDTH - random_below(random, left + 1));
        } else if (is_write_to(step, REG_SWAPBUFFER_CMD, REG_SWAPBUFFER_CMD)) {
            step->data &= one_in(random, 4);
        } else if (is_write_to(step, REG_START, REG_DX - 1) && one_in(random, 8)) {
            *step = (Step){.offset = 4 * REG_STATUS};
        } else if (is_write_to(step, REG_T_DETAIL, REG_T_DETAIL) && one_in(random, 2)) {
            *step = (Step){4 * REG_FBI_INIT0, !one_in(random, 4), ALL_LANES, false};
        }
    }
}

static Host *host_at(SstConfig config, int scale, uint32_t buffer_pages)
{
    Host *host = host_with_screen(config);
    host_write(host, REG_FBI_INIT0, GLIDES_INIT0);
    host_write(host, REG_FBI_INIT1, scale * ROW_BYTES / 128 << 4);
    host_write(host, REG_FBI_INIT2, buffer_pages << 11);
    host_write(host, REG_VIDEO_DIMENSIONS,
               scale * SCREEN_HEIGHT << 16 | (scale * SCREEN_WIDTH - 1));
    host_write(host, REG_CLIP_LOW_HIGH, scale * SCREEN_HEIGHT);
    if (config.surroundings == SST_ON_BOARD)
        host->now = CLOCK_HZ / 60 - 80000; /* just before scan-out decides, and starts */
    return host;
}

static Pair pair_create(uint64_t seed, SstConfig config, unsigned actions)
{
    Pair pair = {.config = config, .scene = scene_create(seed, actions), .random = {seed}};
    int scale = 1 + (int)random_below(&pair.random, 3);
    uint32_t pages = scale * scale * BUFFER_BYTES / 4096;
    if (one_in(&pair.random, 6))
        pages = random_below(&pair.random, 2 * scale); /* the buffers overlap */
    pair.config.rules = seed % 3 ? config.rules : SST_RULES_SST1;
    vary(pair.scene, &pair.random, scale);
    SstConfig plain = pair.config;
    plain.plain = seed % 5;
    pair.plain = host_at(plain, scale, pages);
    pair.quick = host_at(pair.config, scale, pages);
    if (!plain.plain)
        sst_observe(pair.plain->sst, onlooker);
    if (seed / 2 % 2)
        pair.quick->sst->schedule.vectors = VECTORS_BASELINE;
    return pair;
}

static void pair_destroy(Pair *pair)
{
    host_destroy(pair->plain);
    host_destroy(pair->quick);
    free(pair->scene);
}

enum { MAX_COUNTERS = 256 };

typedef struct Tape {
    size_t count;
    uint64_t values[MAX_COUNTERS];
    const struct Tape *expected;
} Tape;

static void record(void *user, const char *name, uint64_t value)
{
    Tape *tape = user;
    assert_true(tape->count < MAX_COUNTERS);
    if (tape->expected && tape->expected->values[tape->count] != value)
        fail_msg("%s is %llu, but %llu on the plain path", name, (unsigned long long)value,
                 (unsigned long long)tape->expected->values[tape->count]);
    tape->values[tape->count++] = value;
}

static void assert_same_counters(const Pair *pair)
{
    Tape plain = {0}, quick = {.expected = &plain};
    sst_counters(pair->plain->sst, &(Counters){record, &plain});
    ddr_counters(&pair->plain->ddr, &(Counters){record, &plain});
    sst_counters(pair->quick->sst, &(Counters){record, &quick});
    ddr_counters(&pair->quick->ddr, &(Counters){record, &quick});
    for (SstStage stage = 0; stage < SST_STAGES; stage++) {
        SstReason reason = sst_reason(pair->quick->sst, stage);
        SstReason expected = sst_reason(pair->plain->sst, stage);
        if (reason != expected)
            fail_msg("%s is %s, but %s on the plain path", sst_stage_name(stage),
                     sst_reason_name(reason), sst_reason_name(expected));
    }
}

static void assert_same_state(const Pair *pair)
{
    assert_same_counters(pair);
    assert_int_equal(crc_of_state(host_serialize, pair->quick),
                     crc_of_state(host_serialize, pair->plain));
}

static void reload(Pair *pair)
{
    Host *fresh = host_create(pair->config);
    copy_through_state(host_serialize, pair->quick, fresh);
    host_destroy(pair->quick);
    pair->quick = fresh;
}

/* Returns whether the scene is over. */
static bool play_both(Pair *pair, Clock until)
{
    bool over = scene_play(pair->scene, pair->plain, EAGER, until);
    assert_int_equal(scene_play(pair->scene, pair->quick, EAGER, until), over);
    assert_int_equal(pair->quick->now, pair->plain->now);
    return over;
}

/* The PC uses the DDR a few times, and meanwhile the host offers nothing. */
static void interrupt(Pair *pair)
{
    Clock at = pair->plain->now;
    for (unsigned i = random_below(&pair->random, 8); i > 0; i--) {
        at += random_below(&pair->random, 40);
        assert_int_equal(host_use_ddr(pair->quick, at, i % 2),
                         host_use_ddr(pair->plain, at, i % 2));
    }
    pair->plain->now = pair->quick->now = at;
}

static void compare(Pair *pair, Trial trial, Reach *reach)
{
    Random *random = &pair->random;
    while (!play_both(pair, pair->plain->now + 1 + random_below(random, trial.longest_slice))) {
        bool in_table = pair->quick->sst->schedule.in_use;
        assert_false(pair->plain->sst->schedule.in_use);
        assert_int_equal(pair->plain->sst->frontend.quiet.until, 0);
        reach->stops++;
        reach->in_table += in_table;
        if (one_in(random, trial.pc_one_in))
            interrupt(pair);
        if (one_in(random, trial.look_one_in))
            assert_same_counters(pair);
        if (one_in(random, trial.state_one_in)) {
            assert_same_state(pair);
            reach->states += in_table;
        }
        if (one_in(random, trial.reload_one_in))
            reload(pair);
    }
    assert_same_state(pair);
}

/* Z486XL_SEEDS multiplies the seeds, for a longer search. */
static uint64_t seeds(uint64_t usual)
{
    const char *factor = getenv("Z486XL_SEEDS");
    return usual * (factor ? strtoull(factor, NULL, 10) : 1);
}

static SstConfig params_for(uint64_t seed)
{
    Random random = {seed};
    SstConfig config = random_params(&random);
    if (seed % 4) /* or textured triangles would seldom qualify */
        config.params.rob = config.params.replay_queue = config.params.credits;
    return config;
}

static Reach compare_seeds(uint64_t first, uint64_t count, SstConfig (*config)(uint64_t),
                           Trial trial)
{
    Reach reach = {0};
    for (uint64_t seed = first; seed < first + seeds(count); seed++) {
        Pair pair = pair_create(seed, config(seed), 60);
        compare(&pair, trial, &reach);
        pair_destroy(&pair);
    }
    return reach;
}

static SstConfig on_bench(UNUSED uint64_t seed)
{
    return config_of(TIMING_EXACT, SST_ON_BENCH);
}

static SstConfig on_board(uint64_t seed)
{
    SstConfig config = seed % 4 == 1 ? params_for(seed) : on_bench(seed);
    config.surroundings = SST_ON_BOARD;
    return config;
}

static void a_run_without_a_stop_ends_alike(UNUSED void **state)
{
    compare_seeds(0, 6, on_bench, (Trial){.longest_slice = UINT32_MAX});
    compare_seeds(0, 6, params_for, (Trial){.longest_slice = UINT32_MAX});
    compare_seeds(0, 6, on_board, (Trial){.longest_slice = UINT32_MAX});
}

static SstConfig fast(uint64_t seed)
{
    SstConfig config = params_for(seed);
    config.timing = TIMING_FAST;
    return config;
}

static void the_fast_paths_agree_under_fast_timing(UNUSED void **state)
{
    compare_seeds(500, 4, fast, (Trial){UINT32_MAX, .look_one_in = 1});
    compare_seeds(600, 4, fast, (Trial){200, .look_one_in = 4, .pc_one_in = 2});
}

static void counters_and_reasons_agree_at_any_clock(UNUSED void **state)
{
    Reach reach = compare_seeds(1000, 10, on_bench, (Trial){300, .look_one_in = 1});
    assert_true(reach.in_table > reach.stops / 8);
}

static void they_agree_under_other_parameters(UNUSED void **state)
{
    Reach reach = compare_seeds(2000, 16, params_for, (Trial){1000, .look_one_in = 1});
    assert_true(reach.in_table > reach.stops / 16);
}

static void they_agree_when_stepping_ends_the_schedule(UNUSED void **state)
{
    compare_seeds(3000, 3, on_bench, (Trial){12, .look_one_in = 16});
}

static void they_agree_beside_scanout_and_the_pc(UNUSED void **state)
{
    Reach reach = compare_seeds(4000, 8, on_board, (Trial){2000, .look_one_in = 4, .pc_one_in = 2});
    assert_true(reach.in_table > 100);
}

static void a_state_from_the_middle_of_a_triangle_is_the_plain_paths(UNUSED void **state)
{
    Trial trial = {2000, .state_one_in = 20, .reload_one_in = 80};
    assert_true(compare_seeds(5000, 8, on_bench, trial).states >= 5);
    trial.longest_slice *= 3;
    assert_true(compare_seeds(6000, 4, params_for, trial).states >= 2);
}

static void an_observer_can_come_and_go_in_the_middle_of_a_triangle(UNUSED void **state)
{
    Pair pair = pair_create(7000, on_bench(0), 100);
    unsigned arrivals = 0;
    for (bool watching = false; !play_both(&pair, pair.plain->now + 700); watching = !watching) {
        arrivals += watching && pair.quick->sst->schedule.in_use;
        sst_observe(pair.quick->sst, watching ? onlooker : (SstObserver){0});
        assert_same_counters(&pair);
    }
    assert_same_state(&pair);
    assert_true(arrivals >= 5);
    pair_destroy(&pair);
}

/* Of half a 960 x 512 box, so slowly that it outlasts a schedule's times. */
static void start_huge_triangle(Host *host)
{
    host_write(host, REG_FBI_INIT1, 15 << 4);
    host_write(host, REG_FBI_INIT2, 256 << 11);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR | 1 << 4 | 7 << 5);
    host_write(host, REG_VERTEX_AX + 2, 16 * 960);
    host_write(host, REG_VERTEX_AX + 5, 16 * 512);
    host_write(host, REG_TRIANGLE_CMD, 0);
}

static void a_huge_triangle_costs_only_the_clocks_that_are_asked_for(UNUSED void **state)
{
    SstConfig config = on_bench(0);
    set_param(&config, "ddr.latency", "1000");
    set_param(&config, "sst.read_fills", "1");
    set_param(&config, "ddr.slow_period", "4");
    set_param(&config, "ddr.slow_delay", "1000");
    Pair pair = {host_with_screen(config), host_with_screen(config), .config = config};
    sst_observe(pair.plain->sst, onlooker);
    start_huge_triangle(pair.plain);
    start_huge_triangle(pair.quick);

    const Schedule *table = &pair.quick->sst->schedule;
    sst_run(pair.quick->sst, pair.quick->now + 100);
    assert_true(table->in_use && table->ahead.y < 2);

    host_wait(pair.plain);
    host_wait(pair.quick);
    assert_true(table->now == LAST_REL_CLK && pair.quick->now > LAST_REL_CLK + 1000);
    assert_same_state(&pair);
    pair_destroy(&pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_without_a_stop_ends_alike),
        cmocka_unit_test(the_fast_paths_agree_under_fast_timing),
        cmocka_unit_test(counters_and_reasons_agree_at_any_clock),
        cmocka_unit_test(they_agree_under_other_parameters),
        cmocka_unit_test(they_agree_when_stepping_ends_the_schedule),
        cmocka_unit_test(they_agree_beside_scanout_and_the_pc),
        cmocka_unit_test(a_state_from_the_middle_of_a_triangle_is_the_plain_paths),
        cmocka_unit_test(an_observer_can_come_and_go_in_the_middle_of_a_triangle),
        cmocka_unit_test(a_huge_triangle_costs_only_the_clocks_that_are_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
