/* Independent pieces of work, on several threads. */
#pragma once

#include <stddef.h>

enum { MAX_JOBS = 256 };

/* Starts them in order, `at_once` at a time or with 0 one for each core, and waits for them all. */
void jobs_run(size_t count, size_t at_once, void (*run)(void *user, size_t index), void *user);
