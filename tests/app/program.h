/* Runs z486xl as a user does: from a shell, here in the test's scratch folder. */
#pragma once

#include <jansson.h>
#include <sys/types.h>

#include "support/test.h"

typedef struct Run {
    int status; /* 128 and more for a signal */
    char out[1 << 16], err[1 << 12];
} Run;

/* `z486xl` is on the PATH, and the user's own settings and ROM folder are out of sight. */
Run shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same in the background, with its output in NAME.out and NAME.err. Give one simple command. */
pid_t shell_start(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);
int shell_wait(pid_t process);

/* Repeats a command until it succeeds, and fails the test if it never does. */
void shell_until(const char *format, ...) PRINTF_LIKE(1, 2);

void write_scratch(const char *name, const void *data, size_t size);
void write_text(const char *name, const char *text);

void assert_done(Run run);
void assert_contains(const char *text, const char *part);
/* Status 2, no results, and one line on standard error that holds both parts. */
void assert_refused(Run run, const char *file, const char *cause);

/* The report that a successful run printed. json_decref() it. */
json_t *report_of(Run run);
json_int_t report_number(const json_t *report, const char *key);
const char *report_text(const json_t *report, const char *key);

/*
 * Writes echo.rom. It posts 5A to port 80, turns the mouse on, copies each byte from the 8042 to
 * port E9 in scan code set 1, and halts when Esc comes up.
 */
void write_echo_rom(void);
#define ECHO_MACHINE "z486xl --bios echo.rom --vga-bios none"

/* Prints the bytes that echo.rom copied after the mouse's acknowledgement, as "1e 9e". */
#define ECHOED(log) "awk '$2 == \"e9\" { print $3 }' " log " | tail -n +2 | xargs"
