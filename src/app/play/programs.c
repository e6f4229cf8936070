#include "app/play/programs.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "app/play/source.h"
#include "base/path.h"

enum { STUB_BYTES = 1024, MAX_PROGRAMS = 2000, MAX_SCANNED_BYTES = 64 << 20 };

/* These only run other programs. */
static const char *const extenders[] = {"dos4g*", "dos32a.*", "cwsdpmi.*", "cwsdpr0.*",
                                        "hdpmi*", "pmodew.*", "32rtm.*",   "rtm.*",
                                        "dpmi*",  "go32*",    NULL};
static const char *const set_ups[] = {"*setup*",   "*install*", "inst?.*", "inst.*",
                                      "*config*",  "setsound*", "setsnd*", "setmuse*",
                                      "setblast*", "setvideo*", "sound.*", NULL};
static const char *const others[] = {
    "read*",     "*help*",    "order*",      "catalog*", "manual*",   "printme*",
    "vendor*",   "dealers*",  "pkunzip*",    "lha.*",    "arj.*",     "deice*",
    "ultramid*", "loadpats*", "univbe*",     "*vesa*",   "cwsparam*", "sbfmdrv*",
    "mouse.*",   "ctmouse.*", "command.com", NULL};
static const char *const launchers[] = {"play.*", "start.*", "go.*", "run.*", "game.*", NULL};

/* What Glide, or a program that loads it, has in it. */
static const char *const glide_marks[] = {"glide2x", "GLIDE2X",  "GRGLIDEINIT",
                                          "fxPCI",   "sst1Init", NULL};
static const char *const windows_stubs[] = {"cannot be run in DOS", "requires Microsoft Windows",
                                            "must be run under", NULL};

static bool matches(const char *name, const char *const *patterns)
{
    while (*patterns && !node_matches(&(Node){.name = (char *)name}, *patterns))
        patterns++;
    return *patterns;
}

static bool mentions(const uint8_t *data, size_t size, const char *const *texts)
{
    while (*texts && !(size && memmem(data, size, *texts, strlen(*texts))))
        texts++;
    return *texts;
}

bool is_program_name(const char *name)
{
    return matches(name, (const char *[]){"?*.exe", "?*.com", "?*.bat", NULL});
}

ProgramKind program_kind(const char *name)
{
    return matches(name, set_ups)  ? PROGRAM_SET_UP
           : matches(name, others) ? PROGRAM_OTHER
                                   : PROGRAM_GAME;
}

static bool is_wanted(const char *name)
{
    return is_program_name(name) || strcasecmp(name, "GLIDE2X.OVL") == 0;
}

/* Whether the program's letters come in that order in the game's name: KEEN4 in Commander Keen 4.
 */
static bool abbreviates(const char *program, const char *game)
{
    for (; *game && *program != '.'; game++)
        program += toupper((uint8_t)*game) == toupper((uint8_t)*program);
    return *program == '.';
}

static unsigned rank_of(const Programs *programs, const Program *program, const char *name)
{
    enum { KIND = 10000, DEPTH = 10, ON_DISC = 1000 };
    unsigned rank = program->kind * KIND + (*program->key.text ? 0 : ON_DISC);
    for (const char *c = program->path.text; *c; c++)
        rank += DEPTH * (*c == '\\');
    return rank + (abbreviates(name, programs->game_name) ? 0 : matches(name, launchers) ? 1 : 2);
}

static void consider(Programs *programs, Program program, Bytes contents)
{
    const char *name = strrchr(program.path.text, '\\') + 1;
    bool is_exe = matches(name, (const char *[]){"*.exe", NULL});
    if (matches(name, extenders) ||
        (is_exe && mentions(contents.data, MIN(contents.size, STUB_BYTES), windows_stubs)))
        return;
    program.uses_glide = is_exe && mentions(contents.data, contents.size, glide_marks);
    programs->has_glide |=
        program.uses_glide || !is_program_name(name) || strcasecmp(name, "TOMB.EXE") == 0;
    if (!is_program_name(name) || programs->count == MAX_PROGRAMS)
        return;
    program.kind = program_kind(name);
    program.rank = rank_of(programs, &program, name);
    programs->list = alloc_resize(programs->list, (programs->count + 1) * sizeof program);
    programs->list[programs->count++] = program;
}

typedef struct DiskScan {
    Programs *programs;
    const FatVolume *volume;
    const Manifest *manifest;
    uint64_t scanned_bytes;
} DiskScan;

static void scan_file(DiskScan *scan, const Node *file, Program program)
{
    Bytes contents = {0};
    if (file->size <= MAX_PROGRAM_BYTES && scan->scanned_bytes < MAX_SCANNED_BYTES)
        fat_read(scan->volume, file, &contents, &(Error){0});
    scan->scanned_bytes += contents.size;
    consider(scan->programs, program, contents);
    free(contents.data);
}

static void scan_folder(DiskScan *scan, const Node *folder, const char *path, const char *key)
{
    static const char *const of_dos[] = {"DOS", "COMMAND.COM", "AUTOEXEC.BAT", NULL};
    for (size_t i = 0; i < folder->count; i++) {
        const Node *child = folder->children[i];
        if (child->problem || (!*key && matches(child->alias, of_dos)) ||
            (!child->is_folder && !is_wanted(child->alias)))
            continue;
        char *child_key = manifest_key(key, child);
        Program program = {phrase("%s\\%s", path, child->alias), .key = phrase("%s", child_key)};
        if (child->is_folder)
            scan_folder(scan, child, program.path.text, child_key);
        else if (!scan->manifest || !manifest_has_lost(scan->manifest, child_key))
            scan_file(scan, child, program);
        free(child_key);
    }
}

void programs_add_disk(Programs *programs, const FatVolume *volume, const Manifest *manifest)
{
    scan_folder(&(DiskScan){programs, volume, .manifest = manifest}, fat_root(volume), "C:", "");
}

static void visit_disc_file(void *programs, const char *path, Bytes contents)
{
    Program program = {.path = phrase("D:\\%s", path)};
    keep_printable(program.path.text);
    for (char *c = program.path.text; *c; c++)
        *c = (char)(*c == '/' ? '\\' : toupper((uint8_t)*c));
    consider(programs, program, contents);
}

bool programs_add_disc(Programs *programs, const char *path, Error *error)
{
    return disc_visit_files(path, (DiscVisitor){programs, is_wanted, visit_disc_file}, error);
}

static int compare(const void *one, const void *other)
{
    const Program *a = one, *b = other;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : strcmp(a->path.text, b->path.text);
}

void programs_sort(Programs *programs)
{
    if (programs->count)
        qsort(programs->list, programs->count, sizeof(Program), compare);
}

void programs_free(Programs *programs)
{
    free(programs->list);
}

/* A game on a disc may have to be installed first, so there the set-up programs count too. */
const Program *programs_obvious(const Programs *programs)
{
    const Program *first = programs->list;
    if (programs->count <= 1)
        return first;
    return first->kind == PROGRAM_GAME && *first->key.text && first[1].kind != PROGRAM_GAME ? first
                                                                                            : NULL;
}

char *program_commands(const Program *program)
{
    enum { DRIVE_LENGTH = 2 };
    const char *path = program->path.text, *name = strrchr(path, '\\') + 1;
    bool is_batch = matches(name, (const char *[]){"*.bat", NULL});
    char *commands = alloc_printf("%.*s\nCD ", DRIVE_LENGTH, path);
    const char *folder_end = MAX(name - 1, path + DRIVE_LENGTH + 1);
    /* A batch file writes a percent sign twice. */
    for (const char *c = path + DRIVE_LENGTH; c < folder_end; c++)
        alloc_append(&commands, *c == '%' ? "%%%c" : "%c", *c);
    alloc_append(&commands, "\n%s", is_batch ? "CALL " : "");
    for (const char *c = name; *c; c++)
        alloc_append(&commands, *c == '%' ? "%%%c" : "%c", *c);
    alloc_append(&commands, "\n");
    return commands;
}
