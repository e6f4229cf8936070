/* The whole device (sst1_device.sv), for the files that make it up. Others use sst.h. */
#pragma once

#include "sst/frontend/frontend.h"
#include "sst/observer.h"
#include "sst/pixel/draw.h"
#include "sst/video.h"

struct Sst {
    SstConfig config;
    Log *log;
    Watch watch;

    Clock now; /* the first clock not carried out yet */
    Frontend frontend;
    Video video;
    DrawState draw;

    /* The FBI and the TMU take no work before this clock. */
    Clock busy_until;
    uint32_t spare_cycles; /* of fast timing, in hundredths: those short of a whole clock */
};

/* Work that the front end hands on in the present clock, with both units idle. */
void device_start_command(Sst *sst, const Access *command, const Registers *registers);
void device_start_lfb_write(Sst *sst, const Access *access);
void device_start_lfb_read(Sst *sst, const Access *access);
void device_start_upload(Sst *sst, const Access *access);
