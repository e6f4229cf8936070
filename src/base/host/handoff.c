#include "base/host/handoff.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/system.h"

struct Handoff {
    unsigned buffers;
    HandoffWork *work;
    void *user;
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    uint64_t submitted, done;
    bool closing;
};

static void *work_on(void *argument)
{
    Handoff *handoff = argument;
    pthread_mutex_lock(&handoff->lock);
    while (handoff->done < handoff->submitted || !handoff->closing) {
        if (handoff->done == handoff->submitted) {
            pthread_cond_wait(&handoff->changed, &handoff->lock);
            continue;
        }
        pthread_mutex_unlock(&handoff->lock);
        handoff->work(handoff->user, (unsigned)(handoff->done % handoff->buffers));
        pthread_mutex_lock(&handoff->lock);
        handoff->done++;
        pthread_cond_signal(&handoff->changed);
    }
    pthread_mutex_unlock(&handoff->lock);
    return NULL;
}

Handoff *handoff_create(unsigned buffers, HandoffWork *work, void *user)
{
    Handoff *handoff = alloc_zeroed(sizeof *handoff);
    *handoff = (Handoff){.buffers = buffers, .work = work, .user = user};
    pthread_mutex_init(&handoff->lock, NULL);
    pthread_cond_init(&handoff->changed, NULL);
    handoff->has_thread = buffers > 1 && host_core_count() > 1 &&
                          host_thread_start(&handoff->thread, work_on, handoff);
    return handoff;
}

unsigned handoff_submit(Handoff *handoff)
{
    if (!handoff->has_thread) {
        handoff->work(handoff->user, 0);
        return 0;
    }
    pthread_mutex_lock(&handoff->lock);
    handoff->submitted++;
    pthread_cond_signal(&handoff->changed);
    while (handoff->submitted - handoff->done == handoff->buffers)
        pthread_cond_wait(&handoff->changed, &handoff->lock);
    pthread_mutex_unlock(&handoff->lock);
    return (unsigned)(handoff->submitted % handoff->buffers);
}

void handoff_wait(Handoff *handoff)
{
    pthread_mutex_lock(&handoff->lock);
    while (handoff->done < handoff->submitted)
        pthread_cond_wait(&handoff->changed, &handoff->lock);
    pthread_mutex_unlock(&handoff->lock);
}

void handoff_destroy(Handoff *handoff)
{
    pthread_mutex_lock(&handoff->lock);
    handoff->closing = true;
    pthread_cond_signal(&handoff->changed);
    pthread_mutex_unlock(&handoff->lock);
    if (handoff->has_thread)
        pthread_join(handoff->thread, NULL);
    pthread_cond_destroy(&handoff->changed);
    pthread_mutex_destroy(&handoff->lock);
    free(handoff);
}
