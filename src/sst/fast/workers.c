#include "sst/fast/workers.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/system.h"

enum {
    MAX_HELPERS = 7, /* 480 rows have eight bands */
    /* Waking a thread costs as much as some thousand pixels, so jobs are handed out in groups. */
    HANDOUT_JOBS = WORKER_SLOTS / 8,
    HANDOUT_PIXELS = 32 << 10,
    MAX_BACKLOG_PIXELS = 2 << 20, /* which bounds the time that a join takes */
    NO_BAND = BANDS,
};

typedef struct Band {
    uint64_t next; /* the first job that is not done here */
    uint64_t end;  /* after the last published job that reaches this band */
    bool taken;
} Band;

struct Workers {
    BandFunction *function;
    void *user;
    uint16_t bands_of[WORKER_SLOTS]; /* a bit for each */

    /* The owner's alone. Jobs are numbered from 0; those before `done` are known to be done. */
    uint64_t submitted, published, done;
    uint64_t pixels, pixels_before[WORKER_SLOTS];
    unsigned helpers_wanted, helper_count;
    pthread_t helpers[MAX_HELPERS];

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t has_work, band_released;
    Band bands[BANDS];
    bool closing;
};

Workers *workers_create(unsigned threads, BandFunction *function, void *user)
{
    Workers *workers = alloc_zeroed(sizeof *workers);
    workers->function = function;
    workers->user = user;
    workers->helpers_wanted = MIN(threads - 1, MAX_HELPERS);
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->band_released, NULL);
    return workers;
}

void workers_destroy(Workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->has_work);
    for (unsigned i = 0; i < workers->helper_count; i++)
        pthread_join(workers->helpers[i], NULL);
    pthread_cond_destroy(&workers->band_released);
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

/* Of the bands that have work and no thread, the one that is farthest behind. */
static unsigned band_farthest_behind(const Workers *workers)
{
    unsigned best = NO_BAND;
    for (unsigned i = 0; i < BANDS; i++) {
        const Band *band = &workers->bands[i];
        if (!band->taken && band->next < band->end &&
            (best == NO_BAND || band->next < workers->bands[best].next))
            best = i;
    }
    return best;
}

/* Called with the lock, which it lets go meanwhile. Returns false if there is no band to take. */
static bool work(Workers *workers)
{
    unsigned number = band_farthest_behind(workers);
    if (number == NO_BAND)
        return false;
    Band *band = &workers->bands[number];
    uint64_t job = band->next, end = band->end;
    band->taken = true;
    bool more = band_farthest_behind(workers) != NO_BAND;
    pthread_mutex_unlock(&workers->lock);

    if (more)
        pthread_cond_signal(&workers->has_work);
    for (; job < end; job++)
        if (bit(workers->bands_of[job % WORKER_SLOTS], number))
            workers->function(workers->user, job % WORKER_SLOTS, number);

    pthread_mutex_lock(&workers->lock);
    band->next = end;
    band->taken = false;
    pthread_cond_signal(&workers->band_released);
    return true;
}

static void *help(void *argument)
{
    Workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->closing)
        if (!work(workers))
            pthread_cond_wait(&workers->has_work, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

/* If none can start, the owner does all the work. */
static void start_helpers(Workers *workers)
{
    while (workers->helper_count < workers->helpers_wanted &&
           host_thread_start(&workers->helpers[workers->helper_count], help, workers))
        workers->helper_count++;
    workers->helpers_wanted = workers->helper_count;
}

/* Makes the submitted jobs visible to the threads. This and the next need the lock. */
static void publish(Workers *workers)
{
    for (; workers->published < workers->submitted; workers->published++) {
        uint64_t job = workers->published;
        for (unsigned left = workers->bands_of[job % WORKER_SLOTS]; left; left &= left - 1) {
            Band *band = &workers->bands[__builtin_ctz(left)];
            if (band->next == band->end)
                band->next = job;
            band->end = job + 1;
        }
    }
}

static uint64_t first_job_not_done(const Workers *workers)
{
    uint64_t first = workers->published;
    for (const Band *band = workers->bands; band < workers->bands + BANDS; band++)
        if (band->next < band->end)
            first = MIN(first, band->next);
    return first;
}

static void finish_jobs_before(Workers *workers, uint64_t job)
{
    pthread_mutex_lock(&workers->lock);
    publish(workers);
    while ((workers->done = first_job_not_done(workers)) < job)
        if (!work(workers))
            pthread_cond_wait(&workers->band_released, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

static uint64_t pixels_from(const Workers *workers, uint64_t job)
{
    return job < workers->submitted ? workers->pixels - workers->pixels_before[job % WORKER_SLOTS]
                                    : 0;
}

unsigned workers_free_slot(Workers *workers)
{
    while (workers->submitted - workers->done == WORKER_SLOTS ||
           pixels_from(workers, workers->done) > MAX_BACKLOG_PIXELS)
        finish_jobs_before(workers, workers->done + 1);
    return workers->submitted % WORKER_SLOTS;
}

void workers_submit(Workers *workers, unsigned first_band, unsigned last_band, uint32_t pixels)
{
    unsigned slot = workers->submitted++ % WORKER_SLOTS;
    workers->bands_of[slot] = (uint16_t)((2u << last_band) - (1u << first_band));
    workers->pixels_before[slot] = workers->pixels;
    workers->pixels += pixels;
    if (workers->submitted - workers->published < HANDOUT_JOBS &&
        pixels_from(workers, workers->published) < HANDOUT_PIXELS)
        return;

    if (workers->helper_count < workers->helpers_wanted)
        start_helpers(workers);
    pthread_mutex_lock(&workers->lock);
    publish(workers);
    workers->done = first_job_not_done(workers);
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->has_work);
}

void workers_join(Workers *workers)
{
    if (workers->done < workers->submitted)
        finish_jobs_before(workers, workers->submitted);
}
