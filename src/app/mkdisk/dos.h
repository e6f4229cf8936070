/* FreeDOS's files, on their way from wherever the user has them to a disk. */
#pragma once

#include "app/mkdisk/mkdisk.h"

typedef struct DosSearch {
    bool wanted[PARTS]; /* any other part is taken only if it lies in plain sight */
    Node *parts[PARTS];
    uint64_t containers, unpacked_bytes; /* in all, since zips within zips multiply */
    Error passed_over;                   /* the first thing in a source that could not be read */
} DosSearch;

/* dos_files.c */
enum { PART_NAMES = 3 };
typedef struct PartInfo {
    const char *names[PART_NAMES]; /* the best first */
    const char *group, *package;   /* in FreeDOS's repository */
    const char *left_out_by;       /* the word for --without, or NULL */
} PartInfo;
extern const PartInfo dos_parts[PARTS];

bool dos_search_lacks(const DosSearch *search, Part part);
bool dos_search_is_complete(const DosSearch *search);
/* `disk` is passed over if the source holds it. */
bool dos_search_path(DosSearch *search, const char *path, const char *disk, Error *error);
/* On a disk that we made: only where we put them, since a game may bring drivers of its own. */
bool dos_search_own_disk(DosSearch *search, const char *path, Error *error);
/* In a zip or an image. */
bool dos_search_file(DosSearch *search, const Node *file, Error *error);
/* Names what is wanted and missing. Returns false. */
bool dos_search_report(const DosSearch *search, Error *error);

/* dos_download.c: asks unless `allowed`, and then adds the missing parts, or else none. */
bool dos_download(DosSearch *search, bool allowed, Prompter *prompter, const char *store,
                  Error *error);

/* https.c */
typedef struct Download {
    const char *url;
    const char *authorities; /* a file of certificates to trust in place of the system's, or NULL */
    size_t limit;
    void *user;
    /* Fails to stop the download. `total` is 0 while it is unknown. */
    bool (*progress)(void *user, uint64_t done, uint64_t total, Error *error);
} Download;
bool https_is_available(void);
/* Over TLS only, whatever the address or a redirect says. */
bool https_get(const Download *download, Bytes *body, Error *error);
