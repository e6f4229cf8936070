/* A trace, and the state.bin beside it, played for a while by either host in either timing. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"
#include "machine/config.h"
#include "trace/card_state.h"
#include "trace/format.h"
#include "trace/replay.h"

enum { FAST = 1, PATIENT = 2, IS_STATE = 4, RUN_CLK = 3000, SEED_RECORDS = 80 };

static void put_trace(Seeds *seeds, uint8_t choice, const char *path)
{
    seed_add_file(seeds, choice, path, sizeof(TraceHeader) + SEED_RECORDS * sizeof(TraceRecord));
    store_le32(seeds->list[seeds->count - 1].data + 1 + offsetof(TraceHeader, record_count), 0);
}

static void prepare(Seeds *seeds)
{
    put_trace(seeds, 0, SOURCE_DIR "/traces/d04_flat_triangle.bin.gz");
    put_trace(seeds, FAST, SOURCE_DIR "/traces/d19_lfb_write.bin.gz");
    put_trace(seeds, PATIENT, SOURCE_DIR "/traces/d22_swap.bin.gz");

    /* The header, three writes, and a dword for each of three chips. */
    static const uint32_t state[] = {0x41545356, 2,      0,      0,      4,  4, 2, 3,     0,
                                     128,        0x2000, 0x4000, 64,     48, 0, 0, 0x110, 0x4200,
                                     0x214,      0x10,   0x218,  0x1000, 1,  2, 3};
    seed_add(seeds, IS_STATE, state, sizeof state);
}

static Path write_files(Bytes input, bool is_state)
{
    static const struct {
        TraceHeader header;
        TraceRecord records[2];
    } trace = {{.magic = TRACE_MAGIC, .version = TRACE_VERSION},
               {{.address = HOST_TRIANGLE_CMD}, {.address = HOST_SWAPBUFFER_CMD}}};
    remove(scratch_path("state.bin").text);
    if (!is_state)
        return file_of("trace.bin", input);
    file_of("state.bin", input);
    return file_of("trace.bin", (Bytes){(uint8_t *)&trace, sizeof trace});
}

static void ignore_counter(UNUSED void *user, UNUSED const char *name, UNUSED uint64_t value)
{
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1);
    Config config;
    config_init(&config);
    config.timing = choice & FAST ? TIMING_FAST : TIMING_EXACT;
    ReplayConfig playing = {.sst = config_for_sst(&config, SST_ON_BENCH),
                            .host = choice & PATIENT ? HOST_PATIENT : HOST_EAGER};
    Log log = {0};
    Error error;
    Replay *replay =
        replay_open(write_files(input, choice & IS_STATE).text, &playing, &log, &error);
    bool ok = replay && replay_run(replay, RUN_CLK, &error);
    /* These read megabytes, so only some inputs ask for them. */
    if (ok && bits(choice, 7, 4) == 1) {
        replay_counters(replay, &(Counters){ignore_counter, NULL});
        free(bitmap_of_buffer(replay_sst(replay), replay_last_drawn_buffer(replay)).pixels);
    }
    replay_close(replay);
    return ok;
}

const FuzzTarget fuzz_trace = {prepare, run, .max_bytes = 4096, .quick_runs = 100};
