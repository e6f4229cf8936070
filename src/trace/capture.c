#include "trace/capture.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"
#include "base/host/folders.h"
#include "base/path.h"
#include "trace/bitmap.h"
#include "trace/capture_settings.h"
#include "trace/card_state.h"
#include "trace/input.h"
#include "trace/writer.h"

enum { INIT_ENABLE_WRITES = 1 };

typedef enum { CAPTURE_WAITING, CAPTURE_RECORDING, CAPTURE_ENDED } CapturePhase;

typedef struct FrameEntry {
    Clock start, end;
    uint32_t end_record;
    uint64_t accesses, triangles;
    uint32_t width, height;
} FrameEntry;

struct Capture {
    CaptureConfig config;
    char *folder;
    bool made_folder;
    Sst *sst;
    Log *log;

    CapturePhase phase;
    uint32_t frames_passed; /* while waiting */
    uint64_t swaps_before;  /* the Voodoo's own count, when recording began */
    TraceWriter writer;
    FrameEntry *frames, open_frame;
    size_t frame_count;

    bool failed;
    Error error;
};

static void keep_swaps(void *swaps, const char *name, uint64_t value)
{
    if (strcmp(name, "swaps") == 0)
        *(uint64_t *)swaps = value;
}

static uint64_t swaps_shown(Sst *sst)
{
    uint64_t swaps = 0;
    sst_counters(sst, &(Counters){keep_swaps, &swaps});
    return swaps;
}

/* The Voodoo as it will be when it has done all that it was given. */
static Sst *drained_copy(const Capture *capture, Ddr *ddr, Clock now)
{
    State *saver = state_create_saver();
    sst_serialize(capture->sst, saver);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    ddr_init(ddr, &capture->config.sst.ddr);
    Sst *copy = sst_create(&capture->config.sst, ddr, capture->log);
    sst_serialize(copy, loader);
    state_destroy(loader);
    state_destroy(saver);
    sst_run_until_idle(copy, now, CLOCK_NEVER);
    return copy;
}

static bool save_state(Capture *capture, Clock now)
{
    Ddr ddr;
    Sst *copy = drained_copy(capture, &ddr, now);
    capture->swaps_before = swaps_shown(copy);
    char *path = path_join(capture->folder, "state.bin");
    bool ok = card_state_save(path, copy, capture->config.first_frame, &capture->error);
    free(path);
    sst_destroy(copy);
    return ok;
}

static void begin(Capture *capture, Clock now)
{
    char *path = path_join(capture->folder, "trace.bin");
    char *settings = path_join(capture->folder, CAPTURE_SETTINGS_FILE);
    capture->failed = !(capture_settings_save(settings, &capture->config.sst, &capture->error) &&
                        (now == 0 || save_state(capture, now)) &&
                        trace_writer_open(&capture->writer, path, &capture->error));
    free(settings);
    free(path);
    capture->phase = capture->failed ? CAPTURE_ENDED : CAPTURE_RECORDING;
    capture->open_frame.start = now;
}

static bool write_index(Capture *capture)
{
    char *path = path_join(capture->folder, "index.csv");
    FILE *file = fopen(path, "we");
    bool ok = file && fputs("frame,start_cycle,end_cycle,start_offset,end_offset,commands,"
                            "triangles,h_disp,v_disp,duration\n",
                            file) >= 0;
    for (size_t i = 0; ok && i < capture->frame_count; i++) {
        const FrameEntry *frame = &capture->frames[i];
        ok = fprintf(file,
                     "%zu,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64
                     ",%" PRIu32 ",%" PRIu32 ",%" PRIu64 "\n",
                     capture->config.first_frame + i, frame->start, frame->end,
                     trace_offset_of(i ? frame[-1].end_record : 0),
                     trace_offset_of(frame->end_record), frame->accesses, frame->triangles,
                     frame->width, frame->height, frame->end - frame->start) > 0;
    }
    ok = ((!file || fclose(file) == 0) && ok) || error_from_errno(&capture->error, path);
    free(path);
    return ok;
}

/* The live picture is the replay's reference, unless the guest has drawn over it since the swap. */
static bool write_frame(Capture *capture, Sst *sst)
{
    SstLayout layout = sst_layout(sst);
    const FrameEntry *last = &capture->frames[capture->frame_count - 1];
    const uint8_t *shown = sst_fbi_memory(sst) + (size_t)layout.displayed * layout.buffer_bytes;
    if (layout.width != last->width || layout.height != last->height ||
        gzip_crc(0, shown, layout.buffer_bytes) != sst_crc_display(sst)) {
        log_line(capture->log,
                 "%s: has no frame.bmp to check a replay by, since the guest changed the picture "
                 "after its last swap",
                 capture->folder);
        return true;
    }
    Bitmap image = bitmap_of_buffer(sst, BUFFER_DISPLAYED);
    char *path = path_join(capture->folder, "frame.bmp");
    bool ok = bitmap_write_bmp(&image, path, &capture->error);
    free(path);
    free(image.pixels);
    return ok;
}

/* Cuts the trace after the last frame that `sst` has shown. With none, it keeps everything. */
static void end(Capture *capture, Sst *sst)
{
    uint64_t shown = MAX(swaps_shown(sst), capture->swaps_before) - capture->swaps_before;
    size_t count = capture->frame_count = MIN(capture->frame_count, shown);
    uint32_t records = count ? capture->frames[count - 1].end_record : capture->writer.record_count;
    capture->failed = !(trace_writer_close(&capture->writer, records, &capture->error) &&
                        write_index(capture) && (!count || write_frame(capture, sst)));
    capture->phase = CAPTURE_ENDED;
}

static bool make_folder(Capture *capture, Error *error)
{
    const char *folder = capture->folder;
    capture->made_folder = folder_make_new(folder);
    if (!capture->made_folder && errno != EEXIST)
        return error_from_errno(error, folder);
    if (!file_is_empty_folder(folder))
        return error_set(error, "%s: already exists; a capture needs a new folder", folder);
    return file_is_writable(folder) || error_from_errno(error, folder);
}

static void destroy(Capture *capture)
{
    free(capture->frames);
    free(capture->folder);
    free(capture);
}

Capture *capture_open(const char *folder, const CaptureConfig *config, Sst *sst, Clock now,
                      Log *log, Error *error)
{
    Capture *capture = alloc_zeroed(sizeof *capture);
    *capture = (Capture){.config = *config, .folder = alloc_string(folder), .sst = sst, .log = log};
    if (!make_folder(capture, error)) {
        destroy(capture);
        return NULL;
    }
    if (config->first_frame <= 1)
        begin(capture, now);
    if (!capture->failed)
        return capture;
    capture_close(capture, error);
    return NULL;
}

static TraceRecordType type_of(const CapturedAccess *access, bool half)
{
    if (access->offset >= WINDOW_TEXTURE)
        return access->is_read ? RECORD_REGISTER_READ_32 : RECORD_TEXTURE_WRITE;
    if (access->offset >= WINDOW_LFB)
        return access->is_read ? RECORD_LFB_READ_32
               : half          ? RECORD_LFB_WRITE_16
                               : RECORD_LFB_WRITE_32;
    return access->is_read ? RECORD_REGISTER_READ_32
           : half          ? RECORD_REGISTER_WRITE_16
                           : RECORD_REGISTER_WRITE_32;
}

static void put_access(Capture *capture, const CapturedAccess *access)
{
    bool partial = !access->is_read && access->lanes != LANES_ALL;
    bool high = !(access->lanes & LANES_LOW), low = !(access->lanes & LANES_HIGH);
    bool half = partial && (high || low) && access->offset < WINDOW_TEXTURE;
    if (partial && !(half && access->lanes == (high ? LANES_HIGH : LANES_LOW)))
        log_once(capture->log,
                 "%s: a trace cannot hold the partial write to %06" PRIX32
                 ", so it is recorded as a wider one",
                 capture->folder, access->offset);
    uint32_t data = !half  ? access->data
                    : high ? bits(access->data, 31, 16)
                           : bits(access->data, 15, 0);
    trace_writer_put(&capture->writer, access->clock, type_of(access, half),
                     access->offset + (half && high ? 2 : 0), data);
    capture->open_frame.accesses++;
}

static void close_frame(Capture *capture, Clock clock)
{
    SstLayout layout = sst_layout(capture->sst);
    FrameEntry *frame = &capture->open_frame;
    frame->end = clock;
    frame->end_record = capture->writer.record_count;
    frame->width = layout.width;
    frame->height = layout.height;
    capture->frames = alloc_resize(capture->frames, (capture->frame_count + 1) * sizeof *frame);
    capture->frames[capture->frame_count++] = *frame;
    *frame = (FrameEntry){.start = clock + 1};

    if (capture->frames_passed + capture->frame_count == capture->config.last_frame) {
        Ddr ddr;
        Sst *copy = drained_copy(capture, &ddr, clock + 1);
        end(capture, copy);
        sst_destroy(copy);
    }
}

static void record(Capture *capture, const CapturedAccess *access, uint32_t written)
{
    /* A swap takes two records: its marker and itself. */
    if (trace_offset_of(capture->writer.record_count + 2) > capture->config.max_bytes) {
        log_line(capture->log, "%s: the capture is full, and ends with its last whole frame",
                 capture->folder);
        end(capture, capture->sst);
        return;
    }
    if (written == HOST_SWAPBUFFER_CMD)
        trace_writer_put(&capture->writer, access->clock, RECORD_SWAP_MARKER, 0, access->data);
    put_access(capture, access);
    capture->open_frame.triangles += host_register_is_triangle(written);
    if (written == HOST_SWAPBUFFER_CMD)
        close_frame(capture, access->clock);
}

void capture_access(Capture *capture, const CapturedAccess *access)
{
    uint32_t written = access->is_read ? HOST_NO_REGISTER : host_register_reached(access->offset);
    /* A replay has init writes enabled throughout. */
    if (host_register_is_init(written) && !(access->init_enable & INIT_ENABLE_WRITES))
        return;
    if (capture->phase == CAPTURE_RECORDING)
        record(capture, access, written);
    else if (capture->phase == CAPTURE_WAITING && written == HOST_SWAPBUFFER_CMD &&
             ++capture->frames_passed + 1 == capture->config.first_frame)
        begin(capture, access->clock + 1);
}

/* A trace without records would only be refused later. */
static void discard(Capture *capture)
{
    static const char *const files[] = {"trace.bin", "state.bin", "index.csv",
                                        CAPTURE_SETTINGS_FILE};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *path = path_join(capture->folder, files[i]);
        remove(path);
        free(path);
    }
    if (capture->made_folder)
        remove(capture->folder);
    capture->failed = true;
    error_set(&capture->error, "%s: nothing was captured: the guest did not begin frame %" PRIu32,
              capture->folder, capture->config.first_frame);
}

void capture_stop(Capture *capture, Clock now)
{
    if (capture->phase == CAPTURE_ENDED)
        return;
    bool empty = capture->writer.record_count == 0;
    if (capture->phase == CAPTURE_RECORDING) {
        sst_run(capture->sst, now);
        end(capture, capture->sst);
    }
    if (empty)
        discard(capture);
    else if (capture->config.last_frame)
        log_line(capture->log, "%s: the capture ended early, with %zu of its %" PRIu32 " frames",
                 capture->folder, capture->frame_count,
                 capture->config.last_frame - capture->frames_passed);
    capture->phase = CAPTURE_ENDED;
}

bool capture_close(Capture *capture, Error *error)
{
    bool ok = !capture->failed;
    if (!ok)
        *error = capture->error;
    destroy(capture);
    return ok;
}
