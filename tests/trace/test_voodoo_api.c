/* z486xl/voodoo.h, ticked through the ladder by a host of the test's own, against a replay. */
#include <glob.h>
#include <stdlib.h>
#include <zlib.h>

#include "trace/files.h"
#include "trace/format.h"
#include "z486xl/voodoo.h"

typedef struct Host {
    Z486xlVoodoo *voodoo;
    uint32_t crc_reads, crc_status;
} Host;

static Z486xlVoodoo *created(const char *option, const char *value, Error *error)
{
    Z486xlConfig *config = z486xl_config_create();
    assert_ok(z486xl_config_set(config, option, value, error), *error);
    Z486xlVoodoo *voodoo = z486xl_voodoo_create(config, error);
    z486xl_config_destroy(config);
    return voodoo;
}

static void drain(Z486xlVoodoo *voodoo)
{
    while (z486xl_voodoo_busy(voodoo))
        z486xl_voodoo_tick(voodoo, NULL);
}

static uint32_t carry_out(Z486xlVoodoo *voodoo, Z486xlVoodooAccess access)
{
    Z486xlVoodooReply reply;
    do
        reply = z486xl_voodoo_tick(voodoo, &access);
    while (!reply.accepted);
    assert_false(reply.answered);

    /* What is offered while a read is open must leave no trace. */
    const Z486xlVoodooAccess stray = {true, LANES_ALL, HOST_NOP_CMD, 0};
    while (!access.write && !reply.answered) {
        reply = z486xl_voodoo_tick(voodoo, &stray);
        assert_false(reply.accepted);
    }
    return reply.data;
}

static void play_record(Host *host, const TraceRecord *record)
{
    unsigned type = record->type;
    bool write = type <= RECORD_TEXTURE_WRITE;
    if (!write && (type < RECORD_REGISTER_READ_32 || type > RECORD_LFB_READ_16))
        return;
    bool half = type % 2, high = half && bit(record->address, 1);
    bool lfb = (write ? type : type - RECORD_REGISTER_READ_32) >= RECORD_LFB_WRITE_32;
    uint32_t offset = type == RECORD_TEXTURE_WRITE
                          ? WINDOW_TEXTURE + record->address % WINDOW_TEXTURE
                          : (lfb ? WINDOW_LFB : 0) + record->address % WINDOW_LFB;
    unsigned shift = high ? 16 : 0, mask = half ? 0xFFFF : UINT32_MAX;
    uint8_t lanes = half ? LANES_LOW << shift / 8 : LANES_ALL;

    uint32_t reg = host_register(offset);
    if (write && host_register_is_init(reg))
        drain(host->voodoo);
    Z486xlVoodooAccess access = {write, lanes, offset, (record->data & mask) << shift};
    uint32_t answer = carry_out(host->voodoo, access) >> shift & mask;
    uint32_t *crc =
        reg == HOST_STATUS || reg == HOST_V_RETRACE ? &host->crc_status : &host->crc_reads;
    if (!write)
        *crc = (uint32_t)crc32_z(*crc, (const Bytef *)&answer, sizeof answer);
}

static void check_counter(void *expected, const char *name, uint64_t value)
{
    const ResultColumn *column = golden_results_find(expected, name);
    if (!column || column->value != value)
        fail_msg("%s differs from the replay's", name);
}

static void check_buffer(Z486xlVoodoo *voodoo, Z486xlBuffer buffer, Sst *sst, size_t index)
{
    SstLayout layout = sst_layout(sst);
    Z486xlPixels pixels = z486xl_voodoo_buffer(voodoo, buffer);
    assert_int_equal(pixels.width, layout.width);
    assert_int_equal(pixels.height, layout.height);
    const uint8_t *expected = sst_fbi_memory(sst) + index * layout.buffer_bytes;
    for (size_t y = 0; y < pixels.height; y++)
        assert_memory_equal(pixels.pixels + y * pixels.stride, expected + y * layout.row_bytes,
                            pixels.width * sizeof(uint16_t));
}

static void check_trace(const char *path, Timing timing)
{
    Error error;
    Host host = {.voodoo = created("timing", timing == TIMING_FAST ? "fast" : "exact", &error)};
    Bytes file = unzipped(path);
    for (size_t at = sizeof(TraceHeader); at < file.size; at += sizeof(TraceRecord)) {
        TraceRecord record;
        memcpy(&record, file.data + at, sizeof record);
        for (uint32_t i = 0; i < MAX(record.repetitions, 1); i++)
            play_record(&host, &record);
    }
    free(file.data);
    drain(host.voodoo);

    Replay *replay = played(path, bench(timing, HOST_EAGER));
    ReplayResults expected = golden_results_of(replay);
    assert_int_equal(z486xl_voodoo_clock(host.voodoo), replay_clock(replay));
    check_counter(&expected, "crc_reads", host.crc_reads);
    if (timing == TIMING_EXACT)
        check_counter(&expected, "crc_status", host.crc_status);
    z486xl_voodoo_counters(host.voodoo, check_counter, &expected);
    Sst *sst = replay_sst(replay);
    check_buffer(host.voodoo, Z486XL_BUFFER_DISPLAYED, sst, sst_layout(sst).displayed);
    check_buffer(host.voodoo, Z486XL_BUFFER_BACK, sst, !sst_layout(sst).displayed);
    check_buffer(host.voodoo, Z486XL_BUFFER_AUX, sst, 2);
    golden_results_free(&expected);
    replay_close(replay);
    z486xl_voodoo_destroy(host.voodoo);
}

static void ticks_give_a_replays_clocks_answers_counters_and_pixels(UNUSED void **state)
{
    glob_t ladder;
    assert_int_equal(glob(TRACE("d[0-9]*"), 0, NULL, &ladder), 0);
    for (size_t i = 0; i < ladder.gl_pathc; i++) {
        check_trace(ladder.gl_pathv[i], TIMING_EXACT);
        check_trace(ladder.gl_pathv[i], TIMING_FAST);
    }
    globfree(&ladder);
}

static void a_read_that_is_withdrawn_is_never_answered(UNUSED void **state)
{
    Error error;
    Z486xlVoodoo *voodoo = created("timing", "exact", &error);
    assert_true(z486xl_voodoo_busy(voodoo));
    assert_false(z486xl_voodoo_tick(voodoo, &(Z486xlVoodooAccess){.offset = WINDOW_LFB}).accepted);
    for (int i = 0; i < 200; i++)
        assert_false(z486xl_voodoo_tick(voodoo, NULL).answered);
    z486xl_voodoo_destroy(voodoo);
}

static void options_that_disagree_are_refused(UNUSED void **state)
{
    Error error;
    assert_null(created("sst-mhz", "50", &error));
    assert_contains(error.message, "--timing fast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_give_a_replays_clocks_answers_counters_and_pixels),
        cmocka_unit_test(a_read_that_is_withdrawn_is_never_answered),
        cmocka_unit_test(options_that_disagree_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
