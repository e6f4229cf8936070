/*
 * Unpacks a zip into a new folder. It makes only ordinary files and folders, never links, and each
 * name is checked, so nothing can land outside that folder.
 */
#include <stdio.h>
#include <stdlib.h>

#include "app/libarchive.h"
#include "app/play/source.h"
#include "app/words.h"
#include "base/cp437.h"
#include "base/host/folders.h"
#include "base/host/text.h"
#include "base/path.h"

enum { BLOCK_BYTES = 1 << 16, MAX_GIB = 8 };

typedef struct Unzip {
    const char *path, *folder;
    Prompter *prompter;
    struct archive *zip;
    bool dry_run; /* the first pass checks the names and the limits, and writes nothing */
    uint64_t entries, total_bytes, done_bytes;
} Unzip;

static bool damaged(const Unzip *job, Error *error)
{
    const char *cause = libarchive.error_string(job->zip);
    return error_set(error, "%s: cannot be unpacked: %s", job->path, cause ? cause : "truncated");
}

/* A name that is not UTF-8 is in code page 437, as the zip format prescribes. */
static char *decode_name(const char *raw)
{
    char *name = printable(raw);
    if (strcmp(name, raw) != 0) {
        *name = 0;
        for (; *raw; raw++)
            alloc_append(&name, "%s", cp437_character((uint8_t)*raw));
    }
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

/* No host takes such a name for anything but a path below the folder. */
static bool stays_inside(const char *name)
{
    if (*name == '/' || (*name && name[1] == ':'))
        return false;
    for (size_t length; *name; name += length + (name[length] != 0)) {
        length = strcspn(name, "/");
        if (length >= 2 && strspn(name, ". ") >= length)
            return false;
    }
    return true;
}

static bool copy_data(Unzip *job, FILE *file, const char *target, Error *error)
{
    uint8_t block[BLOCK_BYTES];
    for (la_ssize_t size; (size = libarchive.read_data(job->zip, block, sizeof block)) != 0;) {
        if (size < 0)
            return damaged(job, error);
        if ((job->done_bytes += size) > job->total_bytes)
            return error_set(error, "%s: holds more than its directory says", job->path);
        if (fwrite(block, 1, size, file) != (size_t)size)
            return error_from_errno(error, target);
        if (!prompter_progress(job->prompter, "Unpacking the game", job->done_bytes,
                               job->total_bytes, error))
            return false;
    }
    return true;
}

static bool write_file(Unzip *job, const char *target, time_t modified, Error *error)
{
    char *folder = path_folder(target);
    bool ok = folder_make(folder, error);
    free(folder);
    FILE *file = ok ? fopen(target, "wb") : NULL;
    if (!file)
        return ok && error_from_errno(error, target);
    ok = copy_data(job, file, target, error);
    ok &= fclose(file) == 0 || (ok && error_from_errno(error, target));
    file_set_modified(target, modified);
    return ok;
}

static bool check_entry(Unzip *job, struct archive_entry *entry, const char *name, Error *error)
{
    const uint64_t limit = (uint64_t)MAX_GIB << 30;
    job->total_bytes += MIN((uint64_t)libarchive.entry_size(entry), limit + 1);
    if (!stays_inside(name))
        return error_set(error, "%s: the name \"%s\" leads outside the game's folder", job->path,
                         name);
    if (libarchive.entry_is_encrypted(entry))
        return error_set(error, "%s: needs a password; unpack it, and play the folder", job->path);
    return (++job->entries <= TREE_MAX_NODES && job->total_bytes <= limit) ||
           error_set(error, "%s: past the limit of %d files, or of %d GiB unpacked", job->path,
                     TREE_MAX_NODES, MAX_GIB);
}

static bool take_entry(Unzip *job, struct archive_entry *entry, Error *error)
{
    const char *raw = libarchive.entry_pathname(entry);
    if (!raw)
        return damaged(job, error);
    char *name = decode_name(raw), *target = path_join(job->folder, name);
    bool ok = true;
    if (job->dry_run)
        ok = check_entry(job, entry, name, error);
    else if (!host_allows_path(name))
        ok = true; /* DOS could not hold it either */
    else if (libarchive.entry_filetype(entry) == AE_IFDIR || !*path_name(name))
        ok = folder_make(target, error);
    else if (libarchive.entry_filetype(entry) == AE_IFREG)
        ok = write_file(job, target, libarchive.entry_mtime(entry), error);
    free(target);
    free(name);
    return ok;
}

static bool read_zip(Unzip *job, Error *error)
{
    job->zip = libarchive.read_new();
    libarchive.read_support_format_zip_seekable(job->zip);
    bool ok = libarchive.read_open_filename(job->zip, job->path, BLOCK_BYTES) == ARCHIVE_OK ||
              error_set(error, "%s: a truncated or damaged zip; download it again", job->path);
    struct archive_entry *entry;
    for (int status; ok && (status = libarchive.read_next_header(job->zip, &entry)) != ARCHIVE_EOF;)
        ok = status == ARCHIVE_OK || status == ARCHIVE_WARN ? take_entry(job, entry, error)
                                                            : damaged(job, error);
    libarchive.read_free(job->zip);
    return ok;
}

bool unzip(const char *path, const char *folder, Prompter *prompter, Error *error)
{
    if (!libarchive_load(error))
        return false;
    Unzip job = {path, folder, prompter, .dry_run = true};
    /* libarchive gives names in the locale's encoding, and none that it cannot convert. */
    host_use_utf8(true);
    bool ok = read_zip(&job, error);
    job.dry_run = false;
    ok = ok && read_zip(&job, error);
    host_use_utf8(false);
    return ok;
}
