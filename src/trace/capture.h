/*
 * Records a guest's accesses to the Voodoo in SpinalVoodoo's directory form. It only watches:
 * where it needs an idle Voodoo, it lets a copy run on, so a capture never changes a run.
 */
#pragma once

#include "sst/sst.h"

/* The file's offsets have 32 bits in other players. */
#define CAPTURE_MAX_BYTES UINT32_MAX

typedef struct CaptureConfig {
    SstConfig sst; /* of the Voodoo that is watched */
    /* A frame ends with a swap. They count from 1 as the capture opens; a last of 0 is no limit. */
    uint32_t first_frame, last_frame;
    uint32_t max_bytes;
} CaptureConfig;

/* An access that the Voodoo accepted or answered in `clock`. */
typedef struct CapturedAccess {
    Clock clock;
    uint32_t offset, data;
    unsigned lanes;
    bool is_read;
    uint32_t init_enable;
} CapturedAccess;

typedef struct Capture Capture;

/* The folder must be new or empty. Past clock 0 the capture begins with a state.bin. */
Capture *capture_open(const char *folder, const CaptureConfig *config, Sst *sst, Clock now,
                      Log *log, Error *error);

void capture_access(Capture *capture, const CapturedAccess *access);

/* Ends with the last frame that was shown by `now`, and lets go of the Voodoo. */
void capture_stop(Capture *capture, Clock now);

/* After capture_stop(). Fails if a file could not be written, or if there was nothing to record. */
bool capture_close(Capture *capture, Error *error);
