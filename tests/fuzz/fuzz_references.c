/* What a replay is compared with: golden tables, baselines, pictures and event logs. */
#include <stdlib.h>

#include "app/regress/regress.h"
#include "fuzz.h"
#include "trace/untimed_log.h"

enum { GOLDEN, BASELINE, PICTURE, EVENTS, CAPTURE_SETTINGS, UNTIMED_EVENTS, PARSERS };

static void prepare(Seeds *seeds)
{
    seed_add_text(seeds, GOLDEN,
                  "a remark\r\ntrace\tclocks\tcrc_aux\ttiming_free\tpatient_crc_aux\r\n"
                  "a\t10\t0000beef\tno\t-\r\n\r\n\"b \"\"c\"\"\"\t 11\tff\tyes\t1\r\n");
    seed_add_text(seeds, BASELINE,
                  "trace\tcrc_trace\tcrc_frame\thost\tclocks\tmismatches\tcolumns\treason\tmine\n"
                  "a\t1\t2\tpatient\t3\t4\tclocks,swaps\t\" why\"\tx\nb\t-\t-\t-\t-\t0\t-\t-\n");
    seed_add_text(seeds, BASELINE,
                  "trace\tmismatches\tcolumns\ttrace_file\tcompared_with\tcrc_frames\n"
                  "a\t4\tclocks=1/2,picture=a/b\t../t/./a.bin\tgolden,frames=2\t1f,2e\n");
    seed_add_text(seeds, CAPTURE_SETTINGS, "; a\r\nversion = 1\nrules = sst1\nset = sst.rob=16\n");
    seed_add_file(seeds, EVENTS, SOURCE_DIR "/traces/events/d01_nop.tsv.gz", 4096);
    seed_add_text(seeds, EVENTS,
                  "a banner\nclock\tevent\ta\tb\tc\n5\tcmd\t0\tswap\n5\tend\n9\tdone\n");

    seed_add_text(
        seeds, UNTIMED_EVENTS,
        "1\tcmd\t7\ttriangle\n2\tissue\t1\t-"
        "2\n2\tissue\t0\t0\n3\tcmd\t9\tswap\n4\tretire\tpass\tf800\t-\n5\tretire\tdepth\n");

    Bitmap picture = {3, 2, (uint16_t[]){1, 2, 3, 0xF800, 0x07E0, 0x001F}};
    Path bmp = scratch_path("seed.bmp"), png = scratch_path("seed.png");
    Error error;
    must(bitmap_write_bmp(&picture, bmp.text, &error) &&
             bitmap_write_png(&picture, png.text, &error),
         &error);
    seed_add_file(seeds, PICTURE, bmp.text, 4096);
    seed_add_file(seeds, PICTURE, png.text, 4096);
}

static bool read_golden(const char *path, Error *error)
{
    Table *table = table_read(path, error);
    ReplayResults results = {(ResultColumn[]){{"clocks", 10}, {"crc_aux", 1}}, 2};
    Differences differences = {0};
    bool ok = table;
    for (size_t i = 0; ok && i < table_row_count(table); i++)
        ok = golden_compare(table, table_row(table, i), i % 2, &results, &differences, error);
    golden_free_differences(&differences);
    table_destroy(table);
    return ok;
}

static bool read_baseline(char *path, Error *error)
{
    Baseline *baseline = baseline_load(path, error);
    if (!baseline)
        return false;
    BaselineEntry entry = {0};
    TableRow row = table_find(baseline->table, "a");
    free(baseline_trace_path(baseline, row));
    bool ok = baseline_read_entry(baseline, row, &entry, error) &&
              baseline_update(baseline, &(RegressRun){0}, error);
    baseline_free_entry(&entry);
    baseline_free(baseline);
    return ok;
}

static bool read_picture(const char *path, BitmapEncoding encoding, Error *error)
{
    Bitmap picture, other = {2, 2, (uint16_t[]){1, 2, 3, 4}};
    if (!bitmap_read(path, encoding, &picture, error))
        return false;
    free(bitmap_compare(&picture, &other, 1).difference.pixels);
    free(picture.pixels);
    return true;
}

static bool read_events(const char *path, Error *error)
{
    EventSource *logs[] = {event_source_from_file(path, error),
                           event_source_from_file(path, error)};
    if (!logs[0])
        return false;
    LogComparison comparison;
    bool ok = event_logs_compare(logs[0], logs[1], logs[0]->kinds, &comparison, error);
    if (ok && comparison.parted != CLOCK_NEVER)
        must(error_set(error, "a log differs from itself"), error);
    logs[0]->close(logs[0]);
    logs[1]->close(logs[1]);
    return ok;
}

/* With a fixed log, both ways round. */
static bool compare_untimed(Bytes input, Error *error)
{
    static const char expected[] = "1\tcmd\t7\ttriangle\n2\tissue\t0\t0\n3\tretire\tpass\t1\t2\n4\t"
                                   "issue\t1\t-2\n5\tretire\tpass\tf800\t-\n6\tcmd\t9\tswap\n";
    Path paths[] = {file_of("fixed", (Bytes){(uint8_t *)expected, strlen(expected)}),
                    file_of("fuzzed", input)};
    bool ok = true;
    for (size_t first = 0; ok && first < 2; first++) {
        EventSource *logs[] = {event_source_from_file(paths[first].text, error),
                               event_source_from_file(paths[!first].text, error)};
        ok = logs[0] && logs[1] &&
             event_logs_compare_untimed(logs[0], logs[1], &(UntimedComparison){0}, error);
        for (size_t i = 0; i < 2; i++)
            if (logs[i])
                logs[i]->close(logs[i]);
    }
    return ok;
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1);
    Path path = file_of("reference", input);
    Error error;
    switch (choice % PARSERS) {
    case GOLDEN: return read_golden(path.text, &error);
    case BASELINE: return read_baseline(path.text, &error);
    case PICTURE: return read_picture(path.text, choice / PARSERS % 2, &error);
    case UNTIMED_EVENTS: return compare_untimed(input, &error);
    case CAPTURE_SETTINGS:
        return capture_settings_load(path.text, &(CardChoices){0}, &(SstConfig){0}, &(Log){0},
                                     &error);
    default: return read_events(path.text, &error);
    }
}

const FuzzTarget fuzz_references = {prepare, run, .max_bytes = 8192, .quick_runs = 300};
