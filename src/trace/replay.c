#include "trace/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/path.h"
#include "sst/inspect.h"
#include "trace/access.h"
#include "trace/card_state.h"
#include "trace/reader.h"

enum { TMU_CRC_BYTES = 4 << 20 };

struct Replay {
    ReplayConfig config;
    Ddr ddr;
    Sst *sst;
    char *state_path;

    Clock now; /* the first clock in which the host can still act */
    HostAccess access;
    uint32_t repetitions_left;
    bool waiting; /* for a clock that is not busy, before it offers the access */
    bool after_command, trace_ended, done;

    uint64_t accesses, commands_sent, frames_sent;
    uint32_t crc_reads, crc_status;
    uint32_t fbz_mode, fbz_mode_at_swap;
    uint32_t last_command_register; /* not saved */

    TraceReader reader;
};

const char *replay_host_name(ReplayHost host)
{
    return host == HOST_PATIENT ? "patient" : "eager";
}

static bool load_card_state(Replay *replay, Error *error)
{
    replay->state_path = card_state_beside(replay->reader.input.path);
    return !replay->state_path ||
           card_state_load(replay->state_path, replay->sst, &replay->fbz_mode, error);
}

/* Other traces in a capture's folder are not part of it. */
static bool load_capture_settings(Replay *replay, Log *log, Error *error)
{
    const char *trace = replay->reader.input.path;
    char *folder = path_folder(trace);
    bool is_capture = strncasecmp(path_name(trace), "trace.bin", strlen("trace.bin")) == 0;
    char *path = is_capture ? trace_input_find(folder, CAPTURE_SETTINGS_FILE) : NULL;
    bool ok = !path ||
              capture_settings_load(path, &replay->config.chosen, &replay->config.sst, log, error);
    free(path);
    free(folder);
    return ok;
}

Replay *replay_open(const char *path, const ReplayConfig *config, Log *log, Error *error)
{
    Replay *replay = alloc_zeroed(sizeof *replay);
    replay->config = *config;
    replay->config.sst.surroundings = SST_ON_BENCH;
    if (!trace_reader_open(&replay->reader, path, log, error) ||
        !load_capture_settings(replay, log, error)) {
        trace_reader_close(&replay->reader);
        free(replay);
        return NULL;
    }
    replay_renew_sst(replay);
    sst_set_init_enable(replay->sst, 0, 1);
    if (load_card_state(replay, error))
        return replay;
    replay_close(replay);
    return NULL;
}

void replay_close(Replay *replay)
{
    if (!replay)
        return;
    sst_destroy(replay->sst);
    trace_reader_close(&replay->reader);
    free(replay->state_path);
    free(replay);
}

static bool fetch(Replay *replay, Error *error)
{
    TraceReader *reader = &replay->reader;
    for (;;) {
        if (UNLIKELY(reader->next == reader->end)) {
            if (!trace_reader_refill(reader, error))
                return false;
            if (reader->next == reader->end) {
                replay->trace_ended = true;
                return true;
            }
        }
        const TraceRecord *record = reader->next++;
        if (trace_record_access(record, &replay->access)) {
            replay->repetitions_left = MAX(record->repetitions, 1);
            return true;
        }
    }
}

static ALWAYS_INLINE bool waits_for_idle(const Replay *replay, const HostAccess *access)
{
    bool patient = replay->config.host == HOST_PATIENT;
    if (access->offset >= WINDOW_LFB)
        return patient;
    return trace_access_needs_idle(access) || (patient && replay->after_command);
}

uint32_t replay_answer_wanted(const Replay *replay, uint32_t dword)
{
    unsigned lanes = replay->access.lanes;
    return lanes == LANES_ALL    ? dword
           : lanes == LANES_HIGH ? bits(dword, 31, 16)
                                 : bits(dword, 15, 0);
}

static void note_answer(Replay *replay, uint32_t dword)
{
    uint32_t data = replay_answer_wanted(replay, dword);
    uint32_t reg = host_register(replay->access.offset);
    bool timed = reg == HOST_STATUS || reg == HOST_V_RETRACE;
    uint32_t *crc = timed ? &replay->crc_status : &replay->crc_reads;
    *crc = gzip_crc(*crc, &data, sizeof data);
}

static void note_write(Replay *replay)
{
    const HostAccess *access = &replay->access;
    replay->after_command = host_register_is_command(host_register(access->offset));
    uint32_t reg = host_register_reached(access->offset);
    if (reg == HOST_FBZ_MODE && access->lanes & LANES_LOW)
        replay->fbz_mode = access->data;
    if (!host_register_is_command(reg))
        return;
    replay->last_command_register = reg;
    if (++replay->commands_sent == replay->config.last_command)
        replay->trace_ended = true;
    if (reg != HOST_SWAPBUFFER_CMD)
        return;
    replay->fbz_mode_at_swap = replay->fbz_mode;
    if (++replay->frames_sent == replay->config.last_frame)
        replay->trace_ended = true;
}

/* Returns the clock in which the access was accepted or answered. */
static Clock offer(Replay *replay, Clock until)
{
    const HostAccess *access = &replay->access;
    uint32_t answer = 0;
    Clock clock = access->is_read
                      ? sst_read(replay->sst, replay->now, until, access->offset, &answer)
                      : sst_write(replay->sst, replay->now, until, access->offset, access->data,
                                  access->lanes);
    if (clock == CLOCK_NEVER)
        return clock;

    replay->accesses++;
    replay->repetitions_left--;
    replay->after_command = false;
    if (access->is_read)
        note_answer(replay, answer);
    else
        note_write(replay);
    return clock;
}

/*
 * Whether a record is one write of a dword, which needs no wait unless a command came last, and
 * which note_write() passes over. With the type known, the compiler decodes it.
 */
static ALWAYS_INLINE bool is_plain_write(const Replay *replay, const TraceRecord *record,
                                         HostAccess *access)
{
    if (record->repetitions > 1)
        return false;
    if (record->type == RECORD_REGISTER_WRITE_32 && trace_record_access(record, access)) {
        uint32_t reg = host_register(access->offset);
        return !host_register_is_command(reg) && reg != HOST_FBZ_MODE &&
               !trace_access_needs_idle(access);
    }
    return record->type == RECORD_TEXTURE_WRITE && trace_record_access(record, access) &&
           !waits_for_idle(replay, access);
}

/* The fast path for the plain writes that come next. Returns whether the card took any. */
static bool offer_burst(Replay *replay, Clock until)
{
    enum { MOST_WRITES = 64 };
    if (replay->config.host == HOST_PATIENT && replay->after_command)
        return false;
    TraceReader *reader = &replay->reader;
    const TraceRecord *records = reader->next;
    SstRegisterWrite writes[MOST_WRITES];
    size_t count = 0, most = MIN((size_t)(reader->end - records), MOST_WRITES);
    for (HostAccess access; count < most && is_plain_write(replay, &records[count], &access);)
        writes[count++] = (SstRegisterWrite){access.offset, access.data};

    count = sst_write_burst(replay->sst, &replay->now, until, writes, count);
    if (!count)
        return false;
    trace_record_access(&records[count - 1], &replay->access);
    reader->next += count;
    replay->accesses += count;
    replay->after_command = false;
    return true;
}

static bool wait_until_idle(Replay *replay, Clock until)
{
    Clock idle = sst_run_until_idle(replay->sst, replay->now, until);
    replay->now = MIN(idle, until);
    return idle != CLOCK_NEVER;
}

bool replay_run(Replay *replay, Clock until, Error *error)
{
    const bool takes_bursts = !replay->config.sst.plain;
    while (replay->now < until && !replay->done) {
        if (replay->trace_ended) {
            replay->done = wait_until_idle(replay, until);
            continue;
        }
        if (replay->repetitions_left == 0) {
            if (takes_bursts && offer_burst(replay, until) && replay->now >= until)
                break;
            if (!fetch(replay, error))
                return false;
            if (replay->trace_ended)
                continue;
            replay->waiting = waits_for_idle(replay, &replay->access);
        }
        if (replay->waiting && !wait_until_idle(replay, until))
            break;
        Clock clock = offer(replay, until);
        if (clock == CLOCK_NEVER) {
            replay->waiting = false;
            replay->now = until;
            break;
        }
        replay->now = clock + 1;
        replay->waiting = replay->repetitions_left > 0 && waits_for_idle(replay, &replay->access);
    }
    sst_run(replay->sst, replay->now);
    return true;
}

/* The patient host waits for just that after a swap, so pausing there changes nothing. */
bool replay_run_past_swap(Replay *replay, Error *error)
{
    uint64_t swap = replay->config.last_frame = replay->frames_sent + 1;
    bool ok = replay_run(replay, CLOCK_NEVER, error);
    replay->config.last_frame = 0;
    if (replay->frames_sent == swap)
        replay->trace_ended = replay->done = false;
    return ok;
}

bool replay_check_reached(const Replay *replay, Error *error)
{
    const ReplayConfig *config = &replay->config;
    uint64_t frame = config->last_frame, command = config->last_command;
    if (!replay->done || !(frame || command) || (frame && replay->frames_sent == frame) ||
        (command && replay->commands_sent == command))
        return true;
    return error_set(error, "%s: has no %s %" PRIu64 ", only %" PRIu64, replay_trace_path(replay),
                     frame ? "frame" : "command", frame ? frame : command,
                     frame ? replay->frames_sent : replay->commands_sent);
}

ReplayHost replay_host(const Replay *replay)
{
    return replay->config.host;
}

bool replay_done(const Replay *replay)
{
    return replay->done;
}

Clock replay_clock(const Replay *replay)
{
    return replay->now;
}

void replay_renew_sst(Replay *replay)
{
    sst_destroy(replay->sst);
    ddr_init(&replay->ddr, &replay->config.sst.ddr);
    replay->sst = sst_create(&replay->config.sst, &replay->ddr, replay->reader.log);
}

Replay *replay_open_twin(const Replay *replay, Log *log, Error *error)
{
    return replay_open(replay_trace_path(replay), &replay->config, log, error);
}

bool replay_again(const Replay *replay, ReplayWatcher *watch, void *user, Error *error)
{
    const char *path = replay_trace_path(replay);
    if (file_is_special(path))
        return error_set(error, "%s: must be read twice, so give it as a file, not a pipe", path);
    Log silent = {0};
    Replay *twin = replay_open_twin(replay, &silent, error);
    if (!twin)
        return false;
    watch(user, twin->sst);
    bool ok = replay_run(twin, replay->now, error);
    replay_close(twin);
    return ok;
}

FragmentOrigin replay_last_command(const Replay *replay)
{
    uint32_t reg = replay->last_command_register;
    return (FragmentOrigin){
        .source = host_register_is_triangle(reg) ? SOURCE_TRIANGLE
                  : reg == HOST_FASTFILL_CMD     ? SOURCE_FASTFILL
                                                 : SOURCE_NONE,
        .command = replay->commands_sent,
        .triangle = sst_progress(replay->sst).triangles,
        .frame = replay->frames_sent + (reg != HOST_SWAPBUFFER_CMD),
    };
}

Sst *replay_sst(Replay *replay)
{
    return replay->sst;
}

Log *replay_log(const Replay *replay)
{
    return replay->reader.log;
}

const char *replay_trace_path(const Replay *replay)
{
    return replay->reader.input.path;
}

const char *replay_state_path(const Replay *replay)
{
    return replay->state_path;
}

ColorBuffer replay_last_drawn_buffer(const Replay *replay)
{
    bool swapped = replay->frames_sent > 0;
    bool drew_back = bits(swapped ? replay->fbz_mode_at_swap : replay->fbz_mode, 15, 14) == 1;
    return drew_back == swapped ? BUFFER_DISPLAYED : BUFFER_BACK;
}

void replay_serialize(Replay *replay, State *state)
{
    state_enter(state, "host");
    uint64_t position = trace_reader_position(&replay->reader);
    STATE_VALUE(state, "position", position);
    STATE_FIELD(state, replay, now);
    STATE_FIELD(state, replay, access.offset);
    STATE_FIELD(state, replay, access.data);
    STATE_FIELD(state, replay, access.lanes);
    STATE_FIELD(state, replay, access.is_read);
    STATE_FIELD(state, replay, repetitions_left);
    STATE_FIELD(state, replay, waiting);
    STATE_FIELD(state, replay, after_command);
    STATE_FIELD(state, replay, trace_ended);
    STATE_FIELD(state, replay, done);
    STATE_FIELD(state, replay, accesses);
    STATE_FIELD(state, replay, commands_sent);
    STATE_FIELD(state, replay, frames_sent);
    STATE_FIELD(state, replay, crc_reads);
    STATE_FIELD(state, replay, crc_status);
    STATE_FIELD(state, replay, fbz_mode);
    STATE_FIELD(state, replay, fbz_mode_at_swap);
    if (state_loading(state)) {
        Error error;
        state_require(state, replay->access.offset < 2 * WINDOW_TEXTURE, "the offered address");
        state_require(state, trace_reader_seek(&replay->reader, position, &error),
                      "the place in the trace");
    }
    state_leave(state);

    state_enter(state, "sst");
    sst_serialize(replay->sst, state);
    state_leave(state);
}

/* The three buffers lie at the start of the FBI's memory, so each byte is read only once. */
static void put_memory_crcs(Sst *sst, size_t buffer_bytes, const Counters *counters)
{
    static const char *const buffers[] = {"crc_color0", "crc_color1", "crc_aux"};
    const uint8_t *memory = sst_fbi_memory(sst);
    uLong whole = 0;
    size_t covered = 0;
    for (size_t i = 0; i < COUNT_OF(buffers); i++, covered += buffer_bytes) {
        uint32_t crc = gzip_crc(0, memory + covered, buffer_bytes);
        counters_put(counters, crc, "%s", buffers[i]);
        whole = crc32_combine(whole, crc, (z_off_t)buffer_bytes);
    }
    counters_put(counters, gzip_crc((uint32_t)whole, memory + covered, SST_FBI_BYTES - covered),
                 "crc_fbi_mem");
    counters_put(counters, gzip_crc(0, sst_tmu_memory(sst), TMU_CRC_BYTES), "crc_tmu_mem");
}

void replay_counters(Replay *replay, const Counters *counters)
{
    const TraceReader *reader = &replay->reader;
    if (reader->at_end)
        counters_put(counters, reader->crc, "crc_trace");
    bool timed = replay->config.sst.timing == TIMING_EXACT;
    if (timed)
        counters_put(counters, replay->now, "clocks");
    counters_put(counters, replay->accesses, "accesses");

    SstLayout layout = sst_layout(replay->sst);
    counters_put(counters, layout.width, "width");
    counters_put(counters, layout.height, "height");
    counters_put(counters, layout.row_bytes, "row_bytes");
    counters_put(counters, layout.buffer_bytes, "buffer_bytes");
    counters_put(counters, layout.displayed, "displayed");
    put_memory_crcs(replay->sst, layout.buffer_bytes, counters);
    counters_put(counters, sst_crc_display(replay->sst), "crc_display");
    counters_put(counters, replay->crc_reads, "crc_reads");
    if (timed)
        counters_put(counters, replay->crc_status, "crc_status");
    sst_counters(replay->sst, counters);
}
