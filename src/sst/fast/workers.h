/*
 * Threads that work through a ring of jobs. The screen is cut into bands of rows, and each band
 * goes through the jobs in order, on one thread at a time. Bands share no pixel, so it cannot
 * matter which thread draws which, or when.
 *
 * One thread, the owner, makes all of these calls. It draws too, whenever it would have to wait.
 */
#pragma once

#include "base/bits.h"

enum { BANDS = 16, BAND_ROWS = 64, WORKER_SLOTS = 512 };

typedef struct Workers Workers;

/* Does one band's part of the job that the owner has put in a slot. */
typedef void BandFunction(void *user, unsigned slot, unsigned band);

/* `threads` includes the owner. The others start when there is first work enough for them. */
Workers *workers_create(unsigned threads, BandFunction *function, void *user);

/* Jobs that are not done yet may be dropped. */
void workers_destroy(Workers *workers);

/* The slot for the next job, which nobody reads until that job is submitted. */
unsigned workers_free_slot(Workers *workers);
void workers_submit(Workers *workers, unsigned first_band, unsigned last_band, uint32_t pixels);

/* Returns when all jobs are done. */
void workers_join(Workers *workers);
