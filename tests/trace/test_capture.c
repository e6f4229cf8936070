/* A small guest fills each frame with its own colour while a capture watches. */
#include <stdlib.h>
#include <unistd.h>

#include "files.h"
#include "trace/capture.h"
#include "trace/format.h"

enum { FBI_INIT1 = 0x214, FBI_INIT2 = 0x218, CLIP_X = 0x118, CLIP_Y = 0x11C, COLOR1 = 0x148 };
enum { DRAW_RGB_TO_BACK = 1 << 9 | 1 << 14, SIDE = 64, SWAP_AT_RETRACE = 1 };

typedef struct Guest {
    Log log;
    Ddr ddr;
    Sst *sst;
    Capture *capture;
    Clock now;
    uint32_t init_enable;
} Guest;

static void put_lanes(Guest *guest, uint32_t offset, uint32_t data, unsigned lanes)
{
    Clock clock = sst_write(guest->sst, guest->now, CLOCK_NEVER, offset, data, lanes);
    guest->now = clock + 1;
    if (guest->capture)
        capture_access(guest->capture,
                       &(CapturedAccess){clock, offset, data, lanes, false, guest->init_enable});
}

static void put(Guest *guest, uint32_t offset, uint32_t data)
{
    put_lanes(guest, offset, data, LANES_ALL);
}

static void enable_init(Guest *guest, uint32_t value)
{
    guest->init_enable = value;
    sst_set_init_enable(guest->sst, guest->now, value);
}

static void start(Guest *guest, const char *folder, CaptureConfig config)
{
    config.sst = bench(TIMING_EXACT, HOST_EAGER).sst;
    config.max_bytes = config.max_bytes ? config.max_bytes : CAPTURE_MAX_BYTES;
    *guest = (Guest){0};
    ddr_init(&guest->ddr, &config.sst.ddr);
    guest->sst = sst_create(&config.sst, &guest->ddr, &guest->log);
    Error error;
    if (folder) {
        guest->capture =
            capture_open(scratch_path(folder).text, &config, guest->sst, 0, &guest->log, &error);
        assert_ok(guest->capture, error);
    }
    enable_init(guest, 1);
    put(guest, HOST_VIDEO_DIMENSIONS, SIDE << 16 | (SIDE - 1));
    put(guest, FBI_INIT1, 1 << 4);
    put(guest, FBI_INIT2, 2 << 11);
    enable_init(guest, 0);
    put(guest, FBI_INIT1, 3 << 4); /* dropped, so it must not reach the trace */
    put(guest, HOST_FBZ_MODE, DRAW_RGB_TO_BACK);
    put(guest, CLIP_X, SIDE);
}

/* Each frame covers less than the one before, so that the last shows earlier ones too. */
static void draw_frames(Guest *guest, unsigned count)
{
    for (unsigned frame = 1; frame <= count; frame++) {
        put(guest, CLIP_Y, SIDE - 4 * frame);
        put(guest, COLOR1, 0x101010 * frame);
        put(guest, HOST_FASTFILL_CMD, 0);
        put(guest, HOST_SWAPBUFFER_CMD, SWAP_AT_RETRACE);
    }
}

static void drain(Guest *guest)
{
    guest->now = sst_run_until_idle(guest->sst, guest->now, CLOCK_NEVER);
}

/* Returns the CRC of the last frame shown. */
static uint32_t finish(Guest *guest)
{
    Error error;
    sst_run(guest->sst, guest->now);
    if (guest->capture) {
        capture_stop(guest->capture, guest->now);
        assert_ok(capture_close(guest->capture, &error), error);
    }
    uint32_t crc = sst_crc_display(guest->sst);
    sst_destroy(guest->sst);
    return crc;
}

static uint32_t crc_of_frame(unsigned number)
{
    Guest guest;
    start(&guest, NULL, (CaptureConfig){0});
    draw_frames(&guest, number);
    drain(&guest);
    return finish(&guest);
}

static void assert_replays_to(const char *folder, uint32_t crc, unsigned swaps)
{
    Replay *replay = played(scratch_path(folder).text, bench(TIMING_EXACT, HOST_PATIENT));
    assert_int_equal(column_of(replay, "crc_display"), crc);
    assert_int_equal(column_of(replay, "swaps"), swaps);
    replay_close(replay);
    assert_outcome(run_program("regress %s", folder), 0, "1 trace: 1 pass");
}

static void a_capture_from_boot_replays_to_the_same_frame(UNUSED void **state)
{
    Guest guest;
    start(&guest, "boot", (CaptureConfig){.first_frame = 1});
    put_lanes(&guest, WINDOW_LFB + 63 * 2048, 0xBEEF0000, LANES_HIGH);
    draw_frames(&guest, 4);
    drain(&guest);
    uint32_t crc = finish(&guest);
    assert_int_not_equal(crc, crc_of_frame(4));
    assert_replays_to("boot", crc, 4);
    assert_int_not_equal(access(scratch_path("boot/state.bin").text, F_OK), 0);
}

static void a_later_start_gets_a_state_and_leaves_the_run_as_it_was(UNUSED void **state)
{
    Guest watched, alone;
    start(&watched, "later", (CaptureConfig){.first_frame = 4, .last_frame = 5});
    start(&alone, NULL, (CaptureConfig){0});
    draw_frames(&watched, 7);
    draw_frames(&alone, 7);
    assert_int_equal(watched.now, alone.now);
    assert_int_equal(finish(&watched), finish(&alone));
    assert_replays_to("later", crc_of_frame(5), 2);
}

static void a_capture_ends_with_the_last_frame_that_was_shown(UNUSED void **state)
{
    Guest guest;
    start(&guest, "pending", (CaptureConfig){.first_frame = 1});
    draw_frames(&guest, 2);
    drain(&guest);
    put(&guest, HOST_FASTFILL_CMD, 0);
    put(&guest, HOST_SWAPBUFFER_CMD, SWAP_AT_RETRACE);
    assert_replays_to("pending", finish(&guest), 2);
}

static void a_full_capture_ends_on_a_whole_frame(UNUSED void **state)
{
    enum { SET_UP_RECORDS = 5, FRAME_RECORDS = 5 };
    size_t two_frames =
        sizeof(TraceHeader) + sizeof(TraceRecord) * (SET_UP_RECORDS + 2 * FRAME_RECORDS);
    Guest guest;
    start(&guest, "full",
          (CaptureConfig){.first_frame = 1, .max_bytes = two_frames + 3 * sizeof(TraceRecord)});
    draw_frames(&guest, 2);
    drain(&guest);
    draw_frames(&guest, 2);
    finish(&guest);
    Bytes trace = unzipped(scratch_path("full/trace.bin").text);
    assert_int_equal(trace.size, two_frames);
    free(trace.data);
    assert_replays_to("full", crc_of_frame(2), 2);
}

static void a_capture_overwrites_nothing_and_leaves_no_empty_trace(UNUSED void **state)
{
    Guest guest;
    Error error;
    start(&guest, "never", (CaptureConfig){.first_frame = 9});
    put_text("taken/trace.bin", "precious");
    assert_null(capture_open(scratch_path("taken").text, &(CaptureConfig){0}, guest.sst, 0,
                             &guest.log, &error));
    assert_contains(error.message, "needs a new folder");

    draw_frames(&guest, 2);
    capture_stop(guest.capture, guest.now);
    assert_false(capture_close(guest.capture, &error));
    assert_contains(error.message, "did not begin frame 9");
    assert_int_not_equal(access(scratch_path("never").text, F_OK), 0);
    sst_destroy(guest.sst);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_from_boot_replays_to_the_same_frame),
        cmocka_unit_test(a_later_start_gets_a_state_and_leaves_the_run_as_it_was),
        cmocka_unit_test(a_capture_ends_with_the_last_frame_that_was_shown),
        cmocka_unit_test(a_full_capture_ends_on_a_whole_frame),
        cmocka_unit_test(a_capture_overwrites_nothing_and_leaves_no_empty_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
