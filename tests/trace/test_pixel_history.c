#include <dirent.h>
#include <stdlib.h>

#include "files.h"
#include "trace/pixel_history.h"
#include "trace/writer.h"

enum { SAMPLES = 48 };

/* One replay feeds many histories. */
typedef struct Sampler {
    Random random;
    uint64_t seen;
    uint32_t addresses[SAMPLES];
    PixelHistory histories[SAMPLES];
} Sampler;

/* Reservoir sampling, so that every sample is a pixel that something reached. */
static void sample(void *user, UNUSED uint64_t access, uint32_t address, UNUSED uint16_t value)
{
    Sampler *sampler = user;
    uint64_t place = sampler->seen < SAMPLES ? sampler->seen
                                             : random_next(&sampler->random) % (sampler->seen + 1);
    if (address >= SST_FBI_BYTES)
        return;
    sampler->seen++;
    if (place < SAMPLES)
        sampler->addresses[place] = address;
}

static void feed(void *user, const SstFragment *fragment)
{
    Sampler *sampler = user;
    for (size_t i = 0; i < SAMPLES; i++)
        if (fragment->address[BUFFER_COLOR] == sampler->addresses[i] ||
            fragment->address[BUFFER_AUX] == sampler->addresses[i])
            pixel_history_add(&sampler->histories[i], fragment);
}

static void watch_samples(void *user, Sst *sst)
{
    Sampler *sampler = user;
    for (size_t i = 0; i < SAMPLES; i++)
        pixel_history_begin(&sampler->histories[i], sst, sampler->addresses[i]);
    sst_observe_fragments(sst, (SstFragmentObserver){sampler, feed});
}

static void assert_steps_explain(const FragmentRecord *record)
{
    const PixelSteps *steps = &record->steps;
    SstVerdict verdict = record->shaded.verdict;
    if (!record->is_shaded || verdict == SST_PIXEL_MASKED)
        return;
    if (verdict != SST_PIXEL_PASSED) {
        assert_true(steps->fails[verdict]);
        return;
    }
    assert_memory_equal(steps->fails, (bool[SST_VERDICTS]){0}, sizeof steps->fails);
    assert_memory_equal(steps->value, record->shaded.value, sizeof steps->value);
}

/* Returns the number of fragments that it checked. */
static size_t check_trace(const char *path, Timing timing)
{
    Sampler sampler = {.random = {1}};
    Error error;
    Replay *sampled = opened(path, bench(TIMING_FAST, HOST_PATIENT));
    sst_observe(replay_sst(sampled), (SstObserver){&sampler, .store = sample});
    assert_ok(replay_run(sampled, CLOCK_NEVER, &error), error);
    replay_close(sampled);

    /* Nothing observes this one, so the fast paths draw what the histories must end in. */
    Replay *replay = played(path, bench(timing, HOST_EAGER));
    assert_ok(replay_again(replay, watch_samples, &sampler, &error), error);
    size_t fragments = 0;
    for (PixelHistory *history = sampler.histories; history < sampler.histories + SAMPLES;
         history++) {
        uint16_t held = load_le16(sst_fbi_memory(replay_sst(replay)) + history->address);
        if (history->last != held)
            fail_msg("%s: the history of %x ends in %04x, not %04x", path, history->address,
                     history->last, held);
        for (size_t i = 0; i < history->count; i++)
            assert_steps_explain(&history->records[i]);
        fragments += history->count;
        pixel_history_free(history);
    }
    replay_close(replay);
    return fragments;
}

static void check_folder(const char *folder)
{
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    size_t traces = 0, fragments = 0;
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (!strstr(entry->d_name, ".bin"))
            continue;
        Phrase path = phrase("%s/%s", folder, entry->d_name);
        fragments += check_trace(path.text, TIMING_EXACT) + check_trace(path.text, TIMING_FAST);
        traces++;
    }
    closedir(listing);
    print_message("%zu fragments in %zu traces\n", fragments, traces);
    assert_true(traces >= 40 && fragments >= traces * SAMPLES);
}

static void a_history_ends_in_the_colour_that_the_buffer_holds(UNUSED void **state)
{
    check_folder(TRACES);
}

static void so_it_does_in_all_of_the_goldens(UNUSED void **state)
{
    check_folder(goldens_path("sst/traces").text);
}

static void replay_tells_each_stage_of_each_fragment(UNUSED void **state)
{
    static const char *const parts[] = {"(a fastfill)", "textureMode", "filter=bilinear", "texel3",
                                        "iterated",     "combine",     "dither"};
    Run run = run_program("replay '" TRACE("lightmap") "' --pixel 320,400 --history");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_outcome(run, 0, parts[i]);

    json_t *report = report_of(
        run_program("replay '" TRACE("lightmap") "' --pixel 320,400 --history --report -"));
    json_t *pixel = json_object_get(report, "pixel"), *history = json_object_get(pixel, "history");
    json_t *last = json_array_get(history, json_array_size(history) - 1);
    assert_int_equal(report_number(last, "after"), report_number(pixel, "value"));
    assert_int_equal(report_number(last, "triangle"), report_number(pixel, "triangle"));
    assert_int_equal(report_number(last, "command"), report_number(pixel, "command"));
    assert_non_null(json_object_get(last, "blend"));
    json_decref(report);
    assert_outcome(run_program("replay '" TRACE("lightmap") "' --history"), 2, "needs --pixel");
}

static void a_long_history_keeps_its_latest_fragments(UNUSED void **state)
{
    enum { FILLS = HISTORY_MAX_FRAGMENTS + 100 };
    Path path = scratch_path("fills.bin");
    TraceWriter writer;
    Error error;
    assert_ok(trace_writer_open(&writer, path.text, &error), error);
    trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, HOST_FBZ_MODE,
                     field_with(FBZ_WRITE_COLOR, 1));
    for (uint32_t i = 1; i <= FILLS; i++) {
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, REG_COLOR1 * 4,
                         rgb888_from_565((uint16_t)i));
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, HOST_FASTFILL_CMD, 0);
    }
    assert_ok(trace_writer_close(&writer, writer.record_count, &error), error);

    Replay *replay = played(path.text, bench(TIMING_FAST, HOST_PATIENT));
    PixelHistory history = {0};
    assert_ok(replay_pixel_history(replay, 0, &history, &error), error);
    assert_int_equal(history.omitted, HISTORY_MAX_FRAGMENTS / 2);
    assert_int_equal(history.omitted + history.count, FILLS);
    assert_int_equal(history.first, history.omitted);
    assert_int_equal(history.last, FILLS);
    pixel_history_free(&history);
    replay_close(replay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replay_tells_each_stage_of_each_fragment),
        cmocka_unit_test(a_long_history_keeps_its_latest_fragments),
        cmocka_unit_test(a_history_ends_in_the_colour_that_the_buffer_holds),
        cmocka_unit_test(so_it_does_in_all_of_the_goldens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
