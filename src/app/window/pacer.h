/*
 * Holds the guest to real time. It only decides when clocks run, never which: a slow host slows the
 * guest down, and does not rush it afterwards. Host time is counted in the board's clocks too.
 */
#pragma once

#include "machine/config.h"

typedef struct Pacer {
    Clock host, guest; /* at the last call */
    int64_t credit;    /* how far the guest is behind */

    Clock period_host, period_guest; /* where the present measurement began */
    unsigned speed_pct;
    unsigned slow_periods, slow_pct_sum;
} Pacer;

/* Also for after a pause, whose time is then neither owed nor measured. */
void pacer_restart(Pacer *pacer, Clock host, Clock guest);

/* How many clocks to run now; 0 if the guest is ahead. */
Clock pacer_grant(Pacer *pacer, Clock host, Clock guest, bool fast_forward);

typedef struct Advice {
    char text[128];
} Advice;

/* True once the host has been too slow for some seconds on end, with what to do about it. */
bool pacer_advise(const Pacer *pacer, const Config *config, Advice *advice);
