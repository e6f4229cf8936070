/* What `z486xl play` is given, and the files that it yields for a disk. Nothing here writes to it.
 */
#pragma once

#include "app/mkdisk/mkdisk.h"
#include "media/cd.h"

typedef enum {
    SOURCE_FOLDER,
    SOURCE_ZIP,
    SOURCE_INSTALLER,
    SOURCE_DISC,
    SOURCE_HARD_DISK,
    SOURCE_FLOPPY,
} SourceKind;

typedef struct Source {
    SourceKind kind;
    char *path;           /* from the root */
    char *name;           /* for the player: printable, and without its extension */
    uint32_t fingerprint; /* stays the same when the source is moved or renamed */
    Node *files;          /* a folder's, until source_take_files() */
} Source;

/* Close it even on failure. */
bool source_open(Source *source, const char *path, Error *error);
void source_close(Source *source);

/* Whether source_open() would take it. */
bool source_check(const char *path, Error *error);

/* A zip or an installer, into a folder that it replaces only if all goes well. */
bool source_unpack(const Source *source, const char *folder, Prompter *prompter, Error *error);

/* The files of a folder, or of the folder that a source was unpacked into. The caller frees them.
 */
Node *source_take_files(Source *source, const char *unpacked, Error *error);

/* Takes out what belongs to the host, and what DOS cannot hold. */
void source_tidy(Node *files, Log *log);
/* Takes disc images and their tracks out. The first disc goes into `cd`, if that is empty. */
void source_take_discs(Node *files, OptionPath cd, Log *log);

/* unzip.c */
bool unzip(const char *path, const char *folder, Prompter *prompter, Error *error);

/* disc_files.c: calls `visit` with the path and the contents of each file whose name is `wanted`.
 */
typedef struct DiscVisitor {
    void *user;
    bool (*wanted)(const char *name);
    void (*visit)(void *user, const char *path, Bytes contents);
} DiscVisitor;
bool disc_visit_files(const char *path, DiscVisitor visitor, Error *error);
