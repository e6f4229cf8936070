/* The SST-1's memory FIFO and video timing, under --rules sst1. */
#include <stdlib.h>

#include "scene.h"

enum { HOST_FIFO = 64, GLIDES_DEPTH = 57343, LONG_SWAP = 255 << 1 | 1 };

static SstConfig sst1(Timing timing, SstSurroundings surroundings)
{
    SstConfig config = config_of(timing, surroundings);
    config.rules = SST_RULES_SST1;
    return config;
}

/* The card then takes nothing from its FIFO for 256 retraces. */
static Host *behind_a_swap(SstConfig config, uint32_t init0)
{
    Host *host = host_with_screen(config);
    host_write(host, REG_FBI_INIT0, init0);
    host_write(host, REG_SWAPBUFFER_CMD, LONG_SWAP);
    host_write(host, REG_FBZ_MODE, 0);
    return host;
}

/* Returns how many of the writes are accepted without a wait. */
static uint32_t write_until_stalled(Host *host, unsigned reg, uint32_t most)
{
    uint32_t count = 0;
    while (count < most &&
           sst_write(host->sst, host->now, host->now + 1, 4 * reg, 0, ALL_LANES) != CLOCK_NEVER) {
        host->now++;
        count++;
    }
    return count;
}

static void assert_room(Host *host, uint32_t in_memory_fifo, uint32_t in_host_fifo)
{
    uint32_t status = host_read(host, REG_STATUS);
    assert_int_equal(field_of(status, STATUS_MEMORY_FIFO_FREE), in_memory_fifo);
    assert_int_equal(field_of(status, STATUS_FIFO_FREE), in_host_fifo);
}

static void the_memory_fifo_fills_to_its_mark_and_then_the_host_fifo_fills(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = behind_a_swap(sst1(timing, SST_ON_BOARD), GLIDES_INIT0);
        assert_int_equal(write_until_stalled(host, REG_START, GLIDES_DEPTH - 1), GLIDES_DEPTH - 1);
        assert_room(host, 0x2000, 63);
        assert_int_equal(write_until_stalled(host, REG_START, UINT32_MAX), HOST_FIFO);
        assert_room(host, 0x2000, 0);
        host_wait(host);
        assert_room(host, 0xFFFF, 63);
        host_destroy(host);
    }
}

static void lfb_and_texture_writes_enter_it_only_if_fbi_init0_says_so(UNUSED void **state)
{
    for (unsigned allowed = 0; allowed < 4; allowed++) {
        for (unsigned texture = 0; texture < 2; texture++) {
            Host *host = behind_a_swap(sst1(TIMING_FAST, SST_ON_BOARD), 1 << 13 | allowed << 11);
            unsigned reg = (texture ? TEXTURE_WINDOW : LFB_WINDOW) / 4;
            assert_int_equal(write_until_stalled(host, reg, 200),
                             bit(allowed, texture) ? 200 : HOST_FIFO - 1);
            host_destroy(host);
        }
    }
}

/* The writes overwrite each other at random, and must leave what they leave through a small FIFO.
 */
static void a_fifo_that_is_full_for_long_keeps_its_order(UNUSED void **state)
{
    enum { WRITES = 200000, PAIRS = SCREEN_WIDTH / 2, PLACES = PAIRS * SCREEN_HEIGHT };
    Host *hosts[2];
    for (unsigned deep = 0; deep < 2; deep++) {
        Host *host = hosts[deep] = behind_a_swap(sst1(TIMING_FAST, SST_ON_BENCH), deep * 7 << 11);
        Random random = {1};
        host_write(host, REG_FBZ_MODE, WRITE_COLOR);
        for (uint32_t i = 0; i < WRITES; i++) {
            uint32_t place = random_below(&random, PLACES);
            host_write(host, LFB_WINDOW / 4 + place / PAIRS * 512 + place % PAIRS, i);
        }
    }
    assert_true(hosts[1]->now < hosts[0]->now);
    host_wait(hosts[0]);
    host_wait(hosts[1]);
    assert_int_equal(hosts[1]->now, hosts[0]->now);
    assert_same_pictures(hosts[0], hosts[1]);
    host_destroy(hosts[0]);
    host_destroy(hosts[1]);
}

/* Queues a scene's writes, with swaps among them, until the memory FIFO is half full. */
static Host *half_full(SstConfig config)
{
    Scene *scene = scene_create(5, 60);
    Host *host = behind_a_swap(config, GLIDES_INIT0);
    write_until_stalled(host, REG_START, GLIDES_DEPTH / 2);
    for (const Step *step = scene->steps; step < scene->steps + scene->count; step++)
        if (step->lanes)
            host_write(host, step->offset / 4, step->data);
    host_write(host, REG_SWAPBUFFER_CMD, 1 << 1 | 1);
    free(scene);
    return host;
}

static Host *copy_of(Host *host, SstConfig config)
{
    Host *copy = host_create(config);
    copy_through_state(host_serialize, host, copy);
    return copy;
}

/* It polls while the scene begins to drain, and leaves the rest to a run. */
static void finish(Host *host)
{
    enum { POLLING_ENDS_CLK = 1200000, AFTER_THE_SCENE_CLK = 3000000 };
    host->status_crc = host_read(host, REG_STATUS);
    while (host->now < POLLING_ENDS_CLK)
        host_read(host, REG_STATUS);
    sst_run(host->sst, AFTER_THE_SCENE_CLK);
    assert_false(sst_busy(host->sst));
}

static void a_state_with_the_fifo_half_full_resumes_exactly(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        SstConfig config = sst1(timing, SST_ON_BENCH), plain = config;
        plain.plain = true;
        Host *whole = half_full(config);
        Host *others[] = {copy_of(whole, config), half_full(plain)};
        finish(whole);
        assert_in_range(field_of(whole->status_crc, STATUS_SWAPS_PENDING), 2, 7);
        assert_in_range(field_of(whole->status_crc, STATUS_MEMORY_FIFO_FREE), 0x8000, 0x9000);
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            finish(others[i]);
            assert_int_equal(crc_of_state(host_serialize, others[i]),
                             crc_of_state(host_serialize, whole));
            host_destroy(others[i]);
        }
        host_destroy(whole);
    }
}

static void a_card_without_a_memory_fifo_takes_over_its_contents(UNUSED void **state)
{
    SstConfig config = sst1(TIMING_FAST, SST_ON_BENCH);
    Host *whole = half_full(config);
    set_param(&config, "sst1.memory_fifo", "0");
    Host *first = copy_of(whole, config), *second = copy_of(first, config);
    finish(whole);
    finish(second);
    assert_same_pictures(whole, second);
    host_destroy(whole);
    host_destroy(first);
    host_destroy(second);
}

static void set_video_clock(Host *host, uint32_t m, uint32_t p, uint32_t n)
{
    const uint32_t commands[] = {4 << 8, 5 << 8 | m, 5 << 8 | p << 5 | n, 4 << 8 | 0xE,
                                 5 << 8 | 0x20};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        host_write(host, REG_DAC_DATA, commands[i]);
}

static void assert_refresh(Host *host, double hz)
{
    enum { FRAMES = 10 };
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    host_wait(host);
    Clock from = host->now;
    host_write(host, REG_SWAPBUFFER_CMD, (FRAMES - 1) << 1 | 1);
    host_wait(host);
    assert_float_equal((float)(FRAMES * CLOCK_HZ / (double)(host->now - from)), (float)hz, 0.005f);
}

static Host *with_640x480(SstConfig config)
{
    Host *host = host_with_screen(config);
    host_write(host, REG_H_SYNC, 704 << 16 | 96);
    host_write(host, REG_V_SYNC, 523 << 16 | 2);
    return host;
}

static void the_refresh_rate_follows_the_dac_once_it_is_programmed(UNUSED void **state)
{
    const double dots = 802 * 525, crystal_hz = 14318180;
    SstConfig config = sst1(TIMING_FAST, SST_ON_BOARD);
    Host *host = with_640x480(config);
    assert_refresh(host, 60);
    set_video_clock(host, 86, 3, 3);
    assert_refresh(host, crystal_hz * 88 / 5 / 8 / dots);

    /* Glide's 24-bit output takes two clocks a dot. */
    host_write(host, REG_FBI_INIT1, 1 << 20);
    set_video_clock(host, 125, 2, 7);
    Host *copy = copy_of(host, config);
    assert_refresh(copy, crystal_hz * 127 / 9 / 4 / 2 / dots);

    host_write(host, REG_H_SYNC, 0);
    assert_refresh(host, 60);
    host_destroy(host);
    host_destroy(copy);
}

static void a_replay_keeps_its_protocols_retrace(UNUSED void **state)
{
    Host *host = with_640x480(sst1(TIMING_FAST, SST_ON_BENCH));
    set_video_clock(host, 86, 3, 3);
    host->now = 4 * (1125 + 1100);
    assert_int_equal(host_read(host, REG_V_RETRACE), 1100);
    host_destroy(host);
}

static void the_retrace_is_the_sync_pulse_and_serves_one_late_swap(UNUSED void **state)
{
    enum { LINE_HZ = 60 * 525 };
    Host *host = with_640x480(sst1(TIMING_FAST, SST_ON_BOARD));
    for (unsigned line = 0; line < 525; line++) {
        host->now = scale_up(525 + line, CLOCK_HZ, LINE_HZ);
        assert_int_equal(host_read(host, REG_V_RETRACE), line < 523 ? line : 0);
        assert_int_equal(field_of(host_read(host, REG_STATUS), STATUS_RETRACE), line < 523);
    }
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    host_write(host, REG_SWAPBUFFER_CMD, 1);
    sst_run(host->sst, host->now + 100);
    assert_int_equal(host_counter(host, "swaps"), 1);
    host_wait(host);
    assert_int_equal(scale_down(host->now, LINE_HZ, CLOCK_HZ), 2 * 525 + 523);
    host_destroy(host);
}

static void count_if_new(void *count, const StateField *field)
{
    static const char *const names[] = {"fixes_high", "last_swap", "multiplier", "second_byte",
                                        "poll_delay"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        *(unsigned *)count += strstr(field->name, names[i]) != NULL;
}

static void the_boards_state_has_none_of_these_fields(UNUSED void **state)
{
    for (SstRules rules = SST_RULES_ZSST; rules <= SST_RULES_SST1; rules++) {
        SstConfig config = config_of(TIMING_EXACT, SST_ON_BOARD);
        config.rules = rules;
        Host *host = with_640x480(config);
        unsigned count = 0;
        State *visitor = state_create_visitor(count_if_new, &count);
        sst_serialize(host->sst, visitor);
        assert_int_equal(count, rules == SST_RULES_SST1 ? 5 : 0);
        state_destroy(visitor);
        host_destroy(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_fifo_fills_to_its_mark_and_then_the_host_fifo_fills),
        cmocka_unit_test(lfb_and_texture_writes_enter_it_only_if_fbi_init0_says_so),
        cmocka_unit_test(a_fifo_that_is_full_for_long_keeps_its_order),
        cmocka_unit_test(a_state_with_the_fifo_half_full_resumes_exactly),
        cmocka_unit_test(a_card_without_a_memory_fifo_takes_over_its_contents),
        cmocka_unit_test(the_refresh_rate_follows_the_dac_once_it_is_programmed),
        cmocka_unit_test(a_replay_keeps_its_protocols_retrace),
        cmocka_unit_test(the_retrace_is_the_sync_pulse_and_serves_one_late_swap),
        cmocka_unit_test(the_boards_state_has_none_of_these_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
