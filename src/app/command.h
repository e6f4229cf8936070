/* The program's commands. Each is one Command in a file of its own, listed in main.c. */
#pragma once

#include "app/notes.h"
#include "app/outputs.h"
#include "app/play_options.h"
#include "base/prose.h"
#include "machine/config.h"

typedef enum {
    STATUS_DONE,
    STATUS_MISMATCH, /* a comparison or a script's expectation failed */
    STATUS_UNUSABLE, /* bad usage or an unusable file */
} Status;

typedef struct OutputOptions {
    OptionPath report, screenshot;
    bool headless;
} OutputOptions;

/* What the settings file beside a disk would have written outside its own folder. */
typedef struct ForeignPaths {
    OptionPath settings, disk, floppy, quick_state;
} ForeignPaths;

typedef struct Invocation {
    struct Window **window; /* main() owns it, so that it can stay open for the next game */
    char **words;           /* those that follow the command's name */
    Config config;          /* checked, and logging to `notes` */
    Notes notes;
    FileSet settings_files; /* those that were read */
    ForeignPaths foreign;
    bool no_write_typed; /* on the command line, and not by a file */
    PlayOptions play;
    OutputOptions output;
    void *options; /* the command's own struct, zeroed and then filled in */
    char **operands;
    unsigned operand_count;
} Invocation;

/* The shared tables of options that a command takes. */
typedef enum {
    TAKES_COMMON = 1,
    TAKES_PC = 2, /* the command's own struct then begins with BootOptions */
    TAKES_PLAY = 4,
    TAKES_OUTPUT = 8,
} Takes;

typedef struct Command {
    const char *name;     /* NULL for the one that boots the machine */
    const char *operands; /* as --help shows them */
    const char *summary;
    unsigned min_operands, max_operands;
    unsigned takes;
    const Option *options, *more_options; /* either may be NULL */
    size_t options_size;

    /*
     * May be NULL. Fills a blank invocation from files that `given` names. The command line is then
     * applied once more, so that it has the last word.
     */
    bool (*preset)(const Invocation *given, Invocation *blank, Error *error);

    /* If it fails and has set the error, main() prints that as the one line on standard error. */
    Status (*run)(Invocation *invocation, Error *error);
} Command;

typedef struct CommandList {
    const Command *const *list;
    size_t count;
} CommandList;

extern const Command boot_command;
extern const Command play_command;
extern const Command debug_command;
extern const Command profile_command;
extern const Command sweep_command;
extern const Command replay_command;
extern const Command regress_command;
extern const Command diff_events_command;
extern const Command mkdisk_command;
extern const Command params_command;
