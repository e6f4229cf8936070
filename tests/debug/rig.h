/* A debugger in the test's own process, on guest.asm or on one of the repository's traces. */
#pragma once

#include "app/program.h"
#include "debug/debugger.h"

/* Writes guest.rom, which runs one of guest.asm's loops. Without nasm the test is skipped. */
void write_guest_rom(const char *plant);
#define GUEST_MACHINE "--bios guest.rom --vga-bios none"
/* The address of one of its labels, or the value of a constant. */
uint32_t guest_symbol(const char *name);

typedef struct Rig {
    Session session;
    Log log;
    char *said;
} Rig;

/* `options` is a list such as "timing=fast set=sst.rob=4". */
Rig *rig_on_guest(const char *plant, const char *options);
/* By its name in traces/, or by its full path. */
Rig *rig_on_trace(const char *name, const char *options);
void rig_close(Rig *rig);

/*
 * Carries out commands, one a line, and returns what they printed, with one blank for every run of
 * blanks and line ends. That lasts until the next call.
 */
const char *say(Rig *rig, const char *format, ...) PRINTF_LIKE(2, 3);
/* For a command that must fail. Returns its message. */
const char *refusal_of(Rig *rig, const char *line);

uint64_t value_of(Rig *rig, const char *expression);
Clock clock_of(Rig *rig);
uint32_t crc_of(Rig *rig);

/* The answer of `why` names this kind of miss, and no other. */
void assert_miss_kind(const char *why, const char *kind);

/* Puts one blank for every run of blanks and line ends. */
char *unwrap(char *text);

/* Two tests, whose state is the option for a rig. */
#define IN_BOTH_TIMINGS(test)                                                                      \
    {#test ", exact", test, NULL, NULL, "timing=exact"},                                           \
    {                                                                                              \
#test ", fast", test, NULL, NULL, "timing=fast"                                            \
    }
