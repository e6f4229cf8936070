/* `z486xl mkdisk`: its options. */
#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "app/mkdisk/mkdisk.h"

enum { MAX_DOS_COMMAND_BYTES = 126 };

bool mkdisk_add_dos_source(void *values, const char *text, Error *error)
{
    MkdiskOptions *options = values;
    static const Option as_path = {"dos", "PATH", .kind = OPTION_PATH};
    if (options->dos_count == MAX_DOS_SOURCES)
        return error_set(error, "--dos can be given %d times at most", MAX_DOS_SOURCES);
    return option_set(&as_path, options->dos[options->dos_count++], text, error);
}

static bool leave_out(void *values, const char *text, Error *error)
{
    bool *without = ((MkdiskOptions *)values)->without;
    if (strcasecmp(text, "xms") == 0)
        without[PART_XMS] = true;
    else if (strcasecmp(text, "cd") == 0)
        without[PART_CD] = without[PART_MSCDEX] = true;
    else if (strcasecmp(text, "mouse") == 0)
        without[PART_MOUSE] = true;
    else
        return error_set(error, "without must be xms, cd or mouse, not \"%s\"", text);
    return true;
}

static bool add_driver(void *values, const char *text, Error *error)
{
    ((MkdiskOptions *)values)->with_ems = true;
    return strcasecmp(text, "ems") == 0 || error_set(error, "with must be ems, not \"%s\"", text);
}

bool mkdisk_add_command(void *values, const char *text, Error *error)
{
    char *run = ((MkdiskOptions *)values)->run;
    size_t used = strlen(run), length = strlen(text);
    if (length > MAX_DOS_COMMAND_BYTES || used + length + 1 >= MAX_RUN_BYTES)
        return error_set(error, "--run takes commands of up to %d bytes, and %d bytes in all",
                         MAX_DOS_COMMAND_BYTES, MAX_RUN_BYTES - 1);
    snprintf(run + used, MAX_RUN_BYTES - used, "%s\n", text);
    return true;
}

#define FIELD(type, field) OPTION_FIELD(type, MkdiskOptions, field)

static const Option mkdisk_options[] = {
    {"dos", "PATH", DOS_OPTION_HELP, .kind = OPTION_CUSTOM, .set = mkdisk_add_dos_source},
    {"download-dos", NULL, DOWNLOAD_OPTION_HELP, FIELD(FLAG, download_dos)},
    {"with", "ems", "Add expanded memory, from JEMM386", .kind = OPTION_CUSTOM, .set = add_driver},
    {"without", "xms|cd|mouse", "Leave out these drivers; may be repeated", .kind = OPTION_CUSTOM,
     .set = leave_out},
    {"run", "COMMAND", "End AUTOEXEC.BAT with this line; may be repeated", .kind = OPTION_CUSTOM,
     .set = mkdisk_add_command},
    {"size", "MB", "The disk's size (what the files need, and 128 more)", FIELD(NUMBER, size),
     .min = 1, .max = MAX_MEGABYTES},
    {"fat", "auto|16|32", "The file system; auto is FAT16 up to 504 MB", FIELD(CHOICE, fat)},
    {"cd", "FILE", "The disc to name in the disk's settings file, or none", FIELD(PATH, cd)},
    {"glide", "FILE", "The GLIDE2X.OVL to give Tomb Raider", FIELD(PATH, glide)},
    {"plain", NULL, "Copy a Tomb Raider folder like any other", FIELD(FLAG, plain)},
    {"add", NULL, "Copy the PATHs onto a disk that exists", FIELD(FLAG, add)},
    {"to", "FOLDER", "With --add, the folder on the disk (C:\\)", FIELD(PATH, to)},
    {"list", NULL, "List the disk, or these PATHs on it", FIELD(FLAG, list)},
    {"extract", "FOLDER", "Copy the disk's files, or these PATHs, into a folder",
     FIELD(PATH, extract)},
    {"force", NULL, "Replace a disk image, or files that are copied over", FIELD(FLAG, force)},
    {0},
};

static bool check_options(const MkdiskOptions *options, Error *error)
{
    unsigned modes = options->add + options->list + (*options->extract != 0);
    bool builds = options->dos_count || *options->run || options->size || options->fat ||
                  *options->cd || *options->glide || options->plain || options->with_ems ||
                  options->download_dos || memchr(options->without, true, sizeof options->without);
    if (modes > 1)
        return error_set(error, "give only one of --add, --list and --extract");
    if (options->with_ems && options->without[PART_XMS])
        return error_set(error, "--with ems cannot be given --without xms, which JEMM386 needs");
    if (modes && builds)
        return error_set(error, "--add, --list and --extract take no option but --to and --force");
    return options->add || !*options->to || error_set(error, "--to needs --add");
}

static Status run_mkdisk(Invocation *invocation, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    if (!check_options(options, error))
        return STATUS_UNUSABLE;
    notes_hold(&invocation->notes);
    bool ok = options->add        ? mkdisk_add(invocation, error)
              : options->list     ? mkdisk_list(invocation, error)
              : *options->extract ? mkdisk_extract(invocation, error)
                                  : mkdisk_create(invocation, error);
    ok = ok &&
         ((fflush(stdout) == 0 && !ferror(stdout)) || error_from_errno(error, "standard output"));
    if (ok)
        notes_release(&invocation->notes);
    return ok ? STATUS_DONE : STATUS_UNUSABLE;
}

const Command mkdisk_command = {
    .name = "mkdisk",
    .operands = "DISK [PATH...]",
    .summary = "Build a bootable DOS disk, or copy files onto or off one",
    .min_operands = 1,
    .max_operands = UINT_MAX,
    .options = mkdisk_options,
    .options_size = sizeof(MkdiskOptions),
    .run = run_mkdisk,
};
