/* The whole device (sst1_device.sv), for the files that make it up. Others use sst.h. */
#pragma once

#include "sst/fast/painter.h"
#include "sst/fbi/fbi.h"
#include "sst/scanout.h"
#include "sst/timetable/timetable.h"

/* The FBI's users of the memory port, in their order of priority. */
typedef enum {
    CLIENT_NONE,
    CLIENT_COLOR_WRITE,
    CLIENT_AUX_WRITE,
    CLIENT_AUX_FILL,
    CLIENT_COLOR_FILL,
    CLIENT_SERIAL_READ,
} FbiClient;

typedef struct Arbiter {
    FbiClient held; /* chosen, but not yet accepted by memory */
    bool tmu_went_last;
    uint32_t beats_copied; /* of the burst under way */
    uint64_t serial_reads[BUFFER_KINDS], reads_done, beats, bytes_written;
    uint64_t tmu_wait_clk, fbi_wait_clk;
} Arbiter;

struct Sst {
    SstConfig config;
    Log *log;
    Clock now; /* the first clock not carried out yet */

    /* The FBI and the TMU take no work before this clock. It is all that fast timing has of them.
     */
    Clock busy_until;
    uint32_t spare_cycles; /* of fast timing, in hundredths: those short of a whole clock */
    uint64_t held_out_clk; /* for which the host has offered its access; only for the log */
    bool fbi_working;      /* its end has not been announced */

    Arbiter arbiter;
    Scanout scanout;
    Ddr ddr;
    Video video;
    Watch watch;
    Tmu tmu;
    Fbi fbi;
    Frontend frontend;
    Calm calm; /* not saved; 0 unless only the front end has acted since it was found */
    Stages stages;
    Timetable timetable; /* not saved; see device_settle() */
    DrawState draw;
    Painter *painter; /* of fast timing; see painter_finish() before using `draw` */
};

/* Sizes the units by the configuration, with their caches cold. They must be idle. */
void device_configure(Sst *sst);

/* Work that the front end hands on in the present clock, with both units idle. */
void device_start_command(Sst *sst, const Access *command, const Registers *registers);
void device_start_lfb_write(Sst *sst, const Access *access);
void device_start_lfb_read(Sst *sst, const Access *access);
void device_start_upload(Sst *sst, const Access *access);

/*
 * Runs the FBI, the TMU and their memory port for at least one clock, and returns the first clock
 * not carried out. That is `until`, or sooner; at the latest when a unit falls idle.
 */
Clock device_run_units(Sst *sst, Clock from, Clock until);

/*
 * The front end sees nothing of a triangle but its end. So while a timetable is in use, the units
 * and scan-out may lag behind the device's clock. The first of these runs what is owed; the second
 * also brings their tokens and counters up to date.
 */
void device_catch_up(Sst *sst);
void device_settle(Sst *sst);

static inline bool device_units_idle(const Sst *sst)
{
    return sst->fbi.phase == FBI_IDLE && tmu_idle(&sst->tmu);
}

static inline void device_run_scanout(Sst *sst, Clock until)
{
    if (UNLIKELY(sst->scanout.next < until))
        scanout_run(&sst->scanout, &sst->ddr, &sst->video, &sst->frontend.registers, until);
}
