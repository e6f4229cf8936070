/* What a driver sees of the card, and the recorded traces do not show. */
#include <stdlib.h>

#include "base/host/text.h"
#include "host.h"
#include "sst/inspect.h"

enum { RETRACE_BIT = 6, BUSY_BIT = 9, FIRST_RETRACE_CLK = 1600000 };

static SstConfig on_board(Timing timing)
{
    return config_of(timing, SST_ON_BOARD);
}

static void init_registers_change_only_when_init_enable_allows(UNUSED void **state)
{
    Host *host = host_create(on_board(TIMING_EXACT));
    host_write(host, REG_FBI_INIT2, 0x1234);
    assert_int_equal(host_read(host, REG_FBI_INIT2), 0);
    sst_set_init_enable(host->sst, host->now, 1);
    host_write(host, REG_FBI_INIT2, 0x1234);
    assert_int_equal(host_read(host, REG_FBI_INIT2), 0x1234);
    host_destroy(host);
}

static uint32_t read_pll(Host *host, unsigned index)
{
    host_write(host, REG_DAC_DATA, 7 << 8 | index);
    host_write(host, REG_DAC_DATA, 1 << 11 | 5 << 8);
    return host_read(host, REG_FBI_INIT2);
}

static void the_dac_answers_as_an_ics5342(UNUSED void **state)
{
    Host *host = host_with_screen(on_board(TIMING_EXACT));
    sst_set_init_enable(host->sst, host->now, 1 | 4);
    assert_int_equal(read_pll(host, 0xB), 0x79);
    assert_int_equal(read_pll(host, 0x1), 0x55);
    assert_int_equal(read_pll(host, 0x7), 0x71);
    host_write(host, REG_DAC_DATA, 4 << 8 | 0xE);
    host_write(host, REG_DAC_DATA, 5 << 8 | 0x2A);
    assert_int_equal(read_pll(host, 0xE), 0x2A);
    sst_set_init_enable(host->sst, host->now, 1);
    assert_int_equal(host_read(host, REG_FBI_INIT2), BUFFER_BYTES / 4096 << 11);
    host_destroy(host);
}

static void assert_start_up(Host *host, const char *steps)
{
    char verdicts[4][8];
    TextStream out;
    assert_true(text_stream_open(&out));
    host_wait(host);
    sst_show_start_up(host->sst, out.file);
    assert_true(text_stream_close(&out));
    static const char *const labels[] = {"PCI", "\nDAC", "\nmemory", "\nvideo"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_int_equal(sscanf(strstr(out.text, labels[i]), "%*s %7[a-z]", verdicts[i]), 1);
    free(out.text);
    assert_string_equal(
        phrase("%s %s %s %s", verdicts[0], verdicts[1], verdicts[2], verdicts[3]).text, steps);
}

static void each_step_of_a_drivers_start_is_shown(UNUSED void **state)
{
    Host *host = host_create(on_board(TIMING_FAST));
    assert_start_up(host, "no no no no");
    sst_set_init_enable(host->sst, host->now, 1 | 4);
    assert_start_up(host, "yes no no no");
    read_pll(host, 0xB);
    assert_start_up(host, "yes begun no no");
    host_write(host, REG_DAC_DATA, 4 << 8 | 0xA);
    assert_start_up(host, "yes yes no no");
    sst_set_init_enable(host->sst, host->now, 1 | 2);
    host_write(host, REG_TRIANGLE_CMD, 0);
    assert_start_up(host, "yes yes yes no");
    host_write(host, REG_VIDEO_DIMENSIONS, 480 << 16 | 639);
    assert_start_up(host, "yes yes yes begun");
    host_write(host, REG_FBI_INIT0, 1);
    assert_start_up(host, "yes yes yes yes");
    host_destroy(host);
}

static void the_alternate_order_needs_fbi_init3_and_address_bit_21(UNUSED void **state)
{
    Registers registers = {0};
    assert_int_equal(registers_decode(&registers, 1 << 21 | 0x024), REG_START + PARAMETER_G);
    registers.word[REG_FBI_INIT3] = 1;
    assert_int_equal(registers_decode(&registers, 0x024), REG_START + PARAMETER_G);
    static const unsigned pairs[][2] = {{0x01C, 0x01C}, {0x024, 0x040}, {0x028, 0x060},
                                        {0x044, 0x02C}, {0x078, 0x05C}, {0x080, 0x080},
                                        {0x0A4, 0x0C0}, {0x0F4, 0x0BC}, {0x124, 0x124}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_int_equal(4 * registers_decode(&registers, 1 << 21 | pairs[i][0]), pairs[i][1]);
}

static void the_board_retraces_sixty_times_a_second(UNUSED void **state)
{
    Host *host = host_create(on_board(TIMING_EXACT));
    host->now = FIRST_RETRACE_CLK - 1;
    assert_false(bit(host_read(host, REG_STATUS), RETRACE_BIT));
    assert_true(bit(host_read(host, REG_STATUS), RETRACE_BIT));
    host->now = 3600 * CLOCK_HZ + FIRST_RETRACE_CLK;
    assert_int_equal(host_read(host, REG_V_RETRACE), 1080);
    host_destroy(host);
}

static void a_swap_waits_its_retraces_and_fills_the_fifo_behind_it(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = host_with_screen(on_board(timing));
        host_write(host, REG_SWAPBUFFER_CMD, 1 | 3 << 1);
        for (unsigned i = 0; i < 64; i++)
            host_write(host, REG_COLOR0, i);
        uint32_t status = host_read(host, REG_STATUS);
        assert_int_equal(bits(status, 5, 0), 0);
        assert_int_equal(bits(status, 30, 28), 1);
        assert_int_equal(bits(status, 11, 10), 0);
        assert_true(bit(status, BUSY_BIT));

        Clock shown = FIRST_RETRACE_CLK + 3 * CLOCK_HZ / 60 + 1;
        assert_true(sst_write(host->sst, host->now, shown, 4 * REG_COLOR0, 64, ALL_LANES) ==
                    CLOCK_NEVER);
        assert_int_equal(sst_write(host->sst, shown, shown + 1, 4 * REG_COLOR0, 64, ALL_LANES),
                         shown);
        assert_int_equal(host_read(host, REG_COLOR0), 64);
        assert_int_equal(host_read(host, REG_STATUS), 0x0FFFF000 | 1 << 10 | 1 << 6 | 63);
        host_destroy(host);
    }
}

static void clear(Host *host, uint32_t rgb)
{
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_COLOR1, rgb);
    host_write(host, REG_FASTFILL_CMD, 0);
    host_wait(host);
}

static void a_frame_buffer_read_behind_a_swap_is_answered_after_the_retrace(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = host_with_screen(on_board(timing));
        clear(host, 0xFFFFFF);
        host_write(host, REG_SWAPBUFFER_CMD, 1);
        assert_int_equal(host_read(host, LFB_WINDOW / 4), UINT32_MAX);
        assert_in_range(host->now, FIRST_RETRACE_CLK, FIRST_RETRACE_CLK + 200);
        assert_int_equal(host->lines_logged, 0);
        host_destroy(host);
    }
}

static void the_retrace_line_runs_on_while_the_host_waits(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = host_with_screen(on_board(timing));
        host_write(host, REG_SWAPBUFFER_CMD, 1);
        uint32_t line = host_read(host, REG_V_RETRACE);
        assert_int_equal(line, 1080);
        for (unsigned changes = 0; changes < 1125; host->now += 1000) {
            uint32_t next = host_read(host, REG_V_RETRACE);
            assert_true(next == line || next == (line + 1) % 1125);
            assert_true(host->now < FIRST_RETRACE_CLK + CLOCK_HZ / 59);
            changes += next != line;
            line = next;
        }
        host_destroy(host);
    }
}

static void a_long_wait_is_logged_once_with_its_cause(UNUSED void **state)
{
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        Host *host = host_with_screen(on_board(timing));
        host_write(host, REG_SWAPBUFFER_CMD, 1 | 100 << 1);
        for (unsigned i = 0; i < 64; i++)
            host_write(host, REG_COLOR0, i);
        while (sst_write(host->sst, host->now, host->now + CLOCK_HZ / 100, 4 * REG_COLOR0, 0,
                         ALL_LANES) == CLOCK_NEVER)
            host->now += CLOCK_HZ / 100;
        assert_int_equal(host->lines_logged, 1);
        assert_non_null(strstr(host->last_line, "room in the FIFO, behind a swap"));
        host_destroy(host);
    }
}

static void the_pass_through_needs_video_on_and_unblanked(UNUSED void **state)
{
    Host *host = host_create(on_board(TIMING_FAST));
    assert_false(sst_drives_display(host->sst));
    host_destroy(host);
    host = host_with_screen(on_board(TIMING_FAST));
    assert_true(sst_drives_display(host->sst));
    host_write(host, REG_FBI_INIT1, 1 << 12);
    assert_false(sst_drives_display(host->sst));
    host_write(host, REG_FBI_INIT1, 0);
    host_write(host, REG_FBI_INIT0, 0);
    assert_false(sst_drives_display(host->sst));
    host_destroy(host);
}

static void gamma_is_interpolated_at_the_display_only(UNUSED void **state)
{
    Host *host = host_with_screen(on_board(TIMING_FAST));
    clear(host, 0x848284);
    host_write(host, REG_CLUT_DATA, 16 << 24 | 0x102030);
    host_write(host, REG_CLUT_DATA, 17 << 24 | 0x506070);
    Frame frame = sst_frame(host->sst, true);
    assert_int_equal(frame.width, SCREEN_WIDTH);
    assert_int_equal(frame.height, SCREEN_HEIGHT);
    assert_int_equal(frame.pixels[SCREEN_WIDTH * SCREEN_HEIGHT - 1], 0x303050);
    assert_int_equal(sst_frame(host->sst, false).pixels[0], 0x848284);
    host_destroy(host);
}

static void the_display_crc_is_of_the_buffer_as_it_was_at_the_swap(UNUSED void **state)
{
    Host *hosts[2];
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        hosts[i] = host_with_screen(on_board(TIMING_EXACT));
        host_write(hosts[i], REG_SWAPBUFFER_CMD, 0);
        host_wait(hosts[i]);
    }
    clear(hosts[1], 0xFFFFFF);
    assert_int_equal(sst_frame(hosts[1]->sst, false).pixels[0], 0xFFFFFF);
    assert_int_not_equal(sst_crc_display(hosts[0]->sst), 0);
    assert_int_equal(sst_crc_display(hosts[0]->sst), sst_crc_display(hosts[1]->sst));
    host_destroy(hosts[0]);
    host_destroy(hosts[1]);
}

static Clock clocks_to_clear(Timing timing, uint32_t mhz)
{
    SstConfig config = on_board(timing);
    config.mhz = mhz;
    Host *host = host_with_screen(config);
    Clock start = host->now;
    clear(host, 0);
    Clock clocks = host->now - start;
    host_destroy(host);
    return clocks;
}

static void fast_timing_is_near_exact_on_a_fill_and_scales_with_the_rate(UNUSED void **state)
{
    Clock exact = clocks_to_clear(TIMING_EXACT, 100);
    assert_in_range(clocks_to_clear(TIMING_FAST, 100), exact - 4, exact + 4);
    assert_in_range(clocks_to_clear(TIMING_FAST, 400), exact / 4 - 4, exact / 4 + 4);
    assert_in_range(clocks_to_clear(TIMING_FAST, 50), 2 * exact - 12, 2 * exact + 12);
}

static void scan_out_reads_the_picture_once_a_frame_while_it_is_shown(UNUSED void **state)
{
    Host *host = host_with_screen(on_board(TIMING_EXACT));
    sst_run(host->sst, host->now = CLOCK_HZ + FIRST_RETRACE_CLK);
    assert_int_equal(host_counter(host, "ddr.scanout.bytes"), 60 * SCREEN_HEIGHT * ROW_BYTES);
    host_write(host, REG_FBI_INIT0, 0);
    sst_run(host->sst, 2 * CLOCK_HZ);
    assert_int_equal(host_counter(host, "ddr.scanout.bytes"), 60 * SCREEN_HEIGHT * ROW_BYTES);
    host_destroy(host);
}

static void a_read_that_would_hang_the_rtl_is_logged_and_gives_zero(UNUSED void **state)
{
    enum { DEPTH_EQUAL = 1 << 4 | 2 << 5 };
    Host *host = host_with_screen(on_board(TIMING_EXACT));
    host_write(host, REG_FBI_INIT2, 0);
    host_write(host, REG_FBZ_MODE, DEPTH_EQUAL);
    static const int vertices[] = {0, -160, 64, -160, 0, -96};
    for (unsigned i = 0; i < COUNT_OF(vertices); i++)
        host_write(host, REG_VERTEX_AX + i, (uint32_t)vertices[i]);
    host_write(host, REG_TRIANGLE_CMD, 0);
    assert_int_equal(host_read(host, REG_PIXELS_OUT), 10);
    assert_int_equal(host->lines_logged, 1);
    host_destroy(host);
}

/* With a pitch of 0, every row of a tall triangle adds to the same pixels. */
static void a_combiner_forwards_pixels_that_have_not_reached_memory(UNUSED void **state)
{
    enum { ADD = 1 << 4 | 4 << 8 | 4 << 12, FROM_COLOR1 = 2 };
    Host *host = host_with_screen(on_board(TIMING_EXACT));
    host_write(host, REG_FBI_INIT1, 0);
    host_write(host, REG_FBZ_MODE, WRITE_COLOR);
    host_write(host, REG_FBZ_COLOR_PATH, FROM_COLOR1);
    host_write(host, REG_COLOR1, 8);
    host_write(host, REG_ALPHA_MODE, ADD);
    static const unsigned vertices[] = {0, 0, 64, 0, 0, 640};
    for (unsigned i = 0; i < COUNT_OF(vertices); i++)
        host_write(host, REG_VERTEX_AX + i, vertices[i]);
    host_write(host, REG_TRIANGLE_CMD, 0);
    host_wait(host);
    assert_true(host_counter(host, "p21_color_forwards") > 0);
    assert_in_range(load_le16(sst_fbi_memory(host->sst)), 2, 31);
    host_destroy(host);
}

static void a_direct_write_takes_the_register_port_from_a_queued_one(UNUSED void **state)
{
    for (Clock gap = 0; gap < 2; gap++) {
        Host *host = host_with_screen(on_board(TIMING_EXACT));
        host_write(host, REG_FOG_MODE, 5);
        host->now += gap;
        host_write(host, REG_FBI_INIT4, 7);
        assert_int_equal(host_read(host, REG_FBI_INIT4), 7);
        assert_int_equal(host_read(host, REG_FOG_MODE), gap ? 5 : 0);
        host_destroy(host);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(init_registers_change_only_when_init_enable_allows),
        cmocka_unit_test(the_dac_answers_as_an_ics5342),
        cmocka_unit_test(each_step_of_a_drivers_start_is_shown),
        cmocka_unit_test(the_alternate_order_needs_fbi_init3_and_address_bit_21),
        cmocka_unit_test(the_board_retraces_sixty_times_a_second),
        cmocka_unit_test(a_swap_waits_its_retraces_and_fills_the_fifo_behind_it),
        cmocka_unit_test(a_frame_buffer_read_behind_a_swap_is_answered_after_the_retrace),
        cmocka_unit_test(the_retrace_line_runs_on_while_the_host_waits),
        cmocka_unit_test(a_long_wait_is_logged_once_with_its_cause),
        cmocka_unit_test(the_pass_through_needs_video_on_and_unblanked),
        cmocka_unit_test(gamma_is_interpolated_at_the_display_only),
        cmocka_unit_test(the_display_crc_is_of_the_buffer_as_it_was_at_the_swap),
        cmocka_unit_test(fast_timing_is_near_exact_on_a_fill_and_scales_with_the_rate),
        cmocka_unit_test(scan_out_reads_the_picture_once_a_frame_while_it_is_shown),
        cmocka_unit_test(a_read_that_would_hang_the_rtl_is_logged_and_gives_zero),
        cmocka_unit_test(a_combiner_forwards_pixels_that_have_not_reached_memory),
        cmocka_unit_test(a_direct_write_takes_the_register_port_from_a_queued_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
