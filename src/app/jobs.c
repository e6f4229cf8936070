#include "app/jobs.h"

#include <stdatomic.h>

#include "base/host/system.h"

typedef struct Jobs {
    size_t count;
    atomic_size_t taken;
    void (*run)(void *user, size_t index);
    void *user;
} Jobs;

static void *work(void *shared)
{
    Jobs *jobs = shared;
    for (size_t index; (index = atomic_fetch_add(&jobs->taken, 1)) < jobs->count;)
        jobs->run(jobs->user, index);
    return NULL;
}

void jobs_run(size_t count, size_t at_once, void (*run)(void *user, size_t index), void *user)
{
    Jobs jobs = {.count = count, .run = run, .user = user};
    if (!at_once)
        at_once = host_core_count();

    /* This thread works too, so the run goes on even if no other can be started. */
    pthread_t helpers[MAX_JOBS];
    size_t started = 0;
    while (started + 1 < MIN(MIN(at_once, MAX_JOBS), count) &&
           host_thread_start(&helpers[started], work, &jobs))
        started++;
    work(&jobs);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
