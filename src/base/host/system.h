/* The host's cores, threads, clocks and standard input. None of it may reach the guest. */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "base/error.h"

/* The cores that this process may use, at least 1. */
unsigned host_core_count(void);

/* Starts a thread that leaves signals to the program's own threads. */
bool host_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Nanoseconds from some fixed moment: of real time, and of the calling thread's processor time. */
uint64_t host_time_ns(void);
uint64_t host_thread_time_ns(void);

/* Up to 256 bytes that nobody can guess. */
bool host_random_bytes(void *to, size_t size, Error *error);

/* A path that leads to the file on standard input, where the host has one. */
#define HOST_STANDARD_INPUT "/dev/stdin"

/* Sets up the standard streams for bytes and UTF-8. Only the program calls it, before all else. */
void host_start_program(void);
/* As the user typed it. */
const char *host_program_name(void);
/* Whether this is the form of the program that is for double clicks, where the host has two. */
bool host_is_desktop_program(void);
/* Prints the program's last words, or shows them if standard error leads nowhere. */
void host_report_failure(const char *message);

/* A descriptor for standard output that may be closed. */
int host_duplicate_output(void);

bool host_is_terminal(FILE *stream);

/* Whether a read of standard input would return at once. Waits that long for it. */
bool host_input_ready(unsigned wait_ms);
/* One byte of standard input, unbuffered, or EOF. */
int host_input_byte(void);

/* SDL's video drivers that are worth trying here, or NULL for all of them. */
const char *host_video_drivers(void);
