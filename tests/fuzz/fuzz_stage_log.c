/* SpinalVoodoo's per-stage log, against a small textured trace. */
#include <stdlib.h>

#include "app/regress/stage_log.h"
#include "base/alloc.h"
#include "fuzz.h"
#include "machine/config.h"
#include "trace/writer.h"

#define TRIANGLE                                                                                   \
    "{\"stage\":\"triangle\",\"primitive_id\":0,\"vertex_ax\":0,\"vertex_ay\":0,\"vertex_bx\":64," \
    "\"vertex_by\":0,\"vertex_cx\":0,\"vertex_cy\":64,\"fbz_color_path\":134217729,\"texture_"     \
    "mode_0\":0,\"tlod_0\":0}\n"

enum { AS_TEXT, AS_SAMPLES, FORMS };

static void prepare(Seeds *seeds)
{
    static const char *const logs[] = {
        TRIANGLE,
        TRIANGLE
        "{\"stage\":\"tmu_input\",\"tmu\":0,\"x\":1,\"y\":1,\"s\":5,\"t\":-6,\"w\":7}\r\n\n"
        "{\"stage\":\"tmu_output\",\"tmu\":0,\"x\":1,\"y\":1,\"lod\":2,\"texture_r\":1,\"texture_"
        "g\":2,\"texture_b\":3,\"texture_a\":4}\n",
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        seed_add_text(seeds, AS_TEXT, logs[i]);
    seed_add(seeds, AS_SAMPLES, (uint8_t[]){0, 0, 0, 0, 1, 0, 0, 0, 2, 7, 0, 9}, 12);

    /* One textured triangle, with the Y origin at the bottom. */
    static const uint32_t writes[][2] = {{0x20C, 8 << 16},     {0x110, 1 << 17 | 1 << 9},
                                         {0x104, 1 << 27 | 1}, {0x010, 64},
                                         {0x01C, 64},          {HOST_TRIANGLE_CMD, 0}};
    TraceWriter writer;
    Error error;
    must(trace_writer_open(&writer, scratch_path("staged.bin").text, &error), &error);
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        trace_writer_put(&writer, 0, RECORD_REGISTER_WRITE_32, writes[i][0], writes[i][1]);
    must(trace_writer_close(&writer, writer.record_count, &error), &error);
}

/* Few changes to JSON leave it valid, so this makes a well-formed line of every four bytes. */
static Path file_of_samples(Bytes input)
{
    char *text = alloc_string(TRIANGLE);
    while (input.size) {
        uint64_t four = take_number(&input, 4);
        alloc_append(&text,
                     "{\"stage\":\"tmu_output\",\"tmu\":0,\"x\":%d,\"y\":%d,\"lod\":%d,\"texture_"
                     "r\":%d,\"texture_g\":0,\"texture_b\":0,\"texture_a\":0}\n",
                     (int8_t)four, (int8_t)(four >> 8), (int8_t)(four >> 16), (int8_t)(four >> 24));
    }
    Path path = file_of("log.jsonl", (Bytes){(uint8_t *)text, strlen(text)});
    free(text);
    return path;
}

static bool run(Bytes input)
{
    Path log = take_number(&input, 1) % FORMS == AS_TEXT ? file_of("log.jsonl", input)
                                                         : file_of_samples(input);
    Config settings;
    config_init(&settings);
    settings.timing = TIMING_FAST;
    settings.threads = 1;
    ReplayConfig config = config_for_replay(&settings, HOST_PATIENT);
    Error error;
    Log silent = {0};
    Replay *replay = replay_open(scratch_path("staged.bin").text, &config, &silent, &error);
    must(replay, &error);
    bool ok = stage_log_compare(log.text, replay, 0, &(StageComparison){0}, &error);
    replay_close(replay);
    return ok;
}

const FuzzTarget fuzz_stage_log = {prepare, run, .max_bytes = 8192, .quick_runs = 200};
