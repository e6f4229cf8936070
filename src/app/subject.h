/*
 * What `debug`, `profile` and `sweep` run: a disk, a saved state, a recording or a trace, told
 * apart by their contents. The command's options begin with BootOptions.
 */
#pragma once

#include "app/boot.h"
#include "debug/symbols/symbols.h"

/* How long a machine is measured if nothing else ends its run. `frames` is --frames, or 0. */
static inline Clock subject_usual_clocks(uint32_t frames)
{
    /* A guest that shows no frames must not keep --frames waiting for ever. */
    enum { SPARE_SECONDS = 10 };
    return (frames ? (Clock)frames + SPARE_SECONDS : 1) * CLOCK_HZ;
}

extern const Option subject_options[];

/* As Command.preset. */
bool subject_preset(const Invocation *given, Invocation *blank, Error *error);

/* For a preset, in place of what a settings file or a state asks for. */
static inline void subject_choose_exact_timing(Config *config)
{
    config->timing = TIMING_EXACT;
    config->cpu_mhz = config->sst_mhz = BOARD_MHZ;
}

/*
 * Turns the operand into the option that means the same, unless it is a trace, which then is the
 * only operand left.
 */
bool subject_settle(Invocation *invocation, Error *error);

static inline bool subject_is_trace(const Invocation *settled)
{
    return settled->operand_count;
}

/* A row for a command's table of options. */
bool subject_add_symbols(void *options, const char *text, Error *error);
#define SUBJECT_SYMBOLS_OPTION                                                                     \
    {                                                                                              \
        "symbols", "FILE[@BASE]",                                                                  \
            "Name code from a Watcom map, an ELF or COFF file, or the output of nm",               \
            .kind = OPTION_CUSTOM, .set = subject_add_symbols                                      \
    }

/* Sets BootOptions.symbols, which the caller destroys even on failure. */
bool subject_load_symbols(Invocation *settled, Error *error);

/* Printable; free() it. */
char *subject_name(const Invocation *settled);

/*
 * For measuring: gives the session its replay, or a machine that never writes to its media, and a
 * recording's input and length. It borrows `log`.
 */
bool subject_open(const Invocation *settled, const Config *config, Log *log, Session *session,
                  Error *error);
