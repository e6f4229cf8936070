#include "app/play/source.h"

#include <stdlib.h>
#include <zlib.h>

#include "app/words.h"
#include "base/host/folders.h"
#include "base/host/process.h"
#include "base/path.h"
#include "media/fat/names.h"

enum { HEAD_BYTES = 1 << 16, MAX_NAME_BYTES = 80, DISC_DEPTH = 3 };

/* Sheets come before bare images, which may be their tracks. */
static const char *const disc_patterns[] = {"*.cue", "game.dat", "*.ins", "*.inst", "*.ccd",
                                            "*.mds", "*.chd",    "*.iso", "*.gog"};

static bool matches_any(const Node *node, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (node_matches(node, patterns[i]))
            return true;
    return false;
}

/* Programs alone, since a folder that is also played elsewhere gains saves and settings. */
static uint32_t fingerprint_programs(const Node *node, uint32_t crc)
{
    static const char *const patterns[] = {"*.exe", "*.com", "*.cue", "*.iso", "*.chd"};
    for (size_t i = 0; i < node->count; i++)
        crc = fingerprint_programs(node->children[i], crc);
    if (node->is_folder || !matches_any(node, patterns, COUNT_OF(patterns)))
        return crc;
    Phrase text = phrase("%s %llu", node->name, (unsigned long long)node->size);
    return crc32(crc, (const uint8_t *)text.text, strlen(text.text));
}

static bool is_floppy(const Image *image)
{
    static const uint32_t sizes_kib[] = {160, 180, 320, 360, 720, 1200, 1440, 2880};
    for (size_t i = 0; i < COUNT_OF(sizes_kib); i++)
        if (image->sectors == 2 * sizes_kib[i])
            return true;
    FatDrives drives;
    return image->sectors < 2 * 2880 && fat_find_drives(image, &drives, &(Error){0}) &&
           drives.list[0].lba == 0;
}

static bool explain_unknown(const Node *file, Error *error)
{
    if (node_matches(file, "*.exe") || node_matches(file, "*.com") || node_matches(file, "*.bat"))
        return error_set(error, "%s: a program needs the files around it; play its folder",
                         file->origin);
    if (node_matches(file, "*.7z") || node_matches(file, "*.rar"))
        return error_set(error, "%s: unpack it, and play the folder", file->origin);
    if (node_matches(file, "*.img") || node_matches(file, "*.vhd") ||
        (file->size && file->size % IMAGE_SECTOR_BYTES == 0))
        return false;
    return error_set(error, "%s: not a game's folder, zip or installer, nor a disc or a disk",
                     file->origin);
}

static bool identify_file(Source *source, const Node *file, Error *error)
{
    uint8_t head[HEAD_BYTES] = {0};
    size_t size = file_read_start(file->origin, head, sizeof head);
    source->fingerprint = crc32((uint32_t)file->size, head, size);
    source->kind = SOURCE_ZIP;
    if (memcmp(head, "PK", 2) == 0 && head[2] < ' ')
        return true;
    if (node_matches(file, "*.zip"))
        return error_set(error, "%s: not a zip file; download it again", file->origin);
    source->kind = SOURCE_INSTALLER;
    if (is_gog_installer(file))
        return true;

    source->kind = SOURCE_DISC;
    Log quiet = {0};
    Cd *cd = cd_open(file->origin, &quiet, error);
    cd_close(cd);
    if (cd || matches_any(file, disc_patterns, COUNT_OF(disc_patterns)))
        return cd;

    Image *image = image_open(file->origin, false, error);
    if (!image)
        return explain_unknown(file, error);
    source->kind = is_floppy(image) ? SOURCE_FLOPPY : SOURCE_HARD_DISK;
    image_close(image);
    return true;
}

static void name_source(Source *source, bool is_folder)
{
    char *name = alloc_printf("%.*s", MAX_NAME_BYTES, path_name(source->path));
    char *dot = strrchr(name, '.');
    if (dot && !is_folder)
        *dot = 0;
    const char *start = name + strspn(name, ". ");
    source->name = printable(*start ? start : "game");
    free(name);
}

bool source_open(Source *source, const char *path, Error *error)
{
    *source = (Source){SOURCE_FOLDER, .path = file_full_path(path)};
    if (!file_check_readable(path, error))
        return false;
    Node *node = source->files = node_from_host(source->path, TREE_MAX_DEPTH);
    name_source(source, node->is_folder);
    if (node->problem)
        return node_check(node, error);
    if (!node->is_folder)
        return identify_file(source, node, error);
    source->fingerprint = fingerprint_programs(node, 0);
    return true;
}

void source_close(Source *source)
{
    free(source->path);
    free(source->name);
    node_free(source->files);
}

bool source_check(const char *path, Error *error)
{
    Source source;
    bool ok = source_open(&source, path, error);
    source_close(&source);
    return ok;
}

static bool keep_waiting(void *prompter)
{
    return prompter_progress(prompter, "Unpacking the installer", 0, 0, &(Error){0});
}

static bool unpack_installer(const char *path, const char *folder, Prompter *prompter, Error *error)
{
    const char *words[] = {
        "innoextract", "--silent", "--exclude-temp", "--output-dir", folder, "--", path, NULL};
    switch (host_run(words, keep_waiting, prompter, error)) {
    case PROCESS_DONE: return true;
    case PROCESS_MISSING:
        return error_set(error,
                         "%s: an installer for Windows. Install the program innoextract, with "
                         "which z486xl unpacks it",
                         path);
    case PROCESS_STOPPED: return error_set(error, "cancelled");
    default: return error_set(error, "%s: cannot be unpacked: %s", path, error->message);
    }
}

bool source_unpack(const Source *source, const char *folder, Prompter *prompter, Error *error)
{
    char *draft = file_draft_path(folder);
    folder_remove(draft);
    bool ok =
        folder_make(draft, error) &&
        (source->kind == SOURCE_ZIP ? unzip(source->path, draft, prompter, error)
                                    : unpack_installer(source->path, draft, prompter, error)) &&
        folder_replace(draft, folder, error);
    prompter_end_progress(prompter);
    folder_remove(draft);
    free(draft);
    return ok;
}

Node *source_take_files(Source *source, const char *unpacked, Error *error)
{
    bool is_folder = source->kind == SOURCE_FOLDER;
    Node *files = is_folder ? source->files : NULL;
    if (files)
        source->files = NULL;
    else
        files = node_from_host(is_folder ? source->path : unpacked, TREE_MAX_DEPTH);
    if (!files->problem)
        return files;
    node_check(files, error);
    node_free(files);
    return NULL;
}

void source_tidy(Node *files, Log *log)
{
    static const char *const of_host[] = {".*",        "__macosx",  "__redist",
                                          "__support", "dosbox*",   "goggame-*",
                                          "unins0*",   "thumbs.db", "desktop.ini"};
    for (size_t i = files->count; i--;) {
        Node *child = files->children[i];
        const char *problem = child->problem ? child->problem : name_problem(child->name);
        bool is_hosts = matches_any(child, of_host, COUNT_OF(of_host));
        if (!problem && child->size > UINT32_MAX)
            problem = "FAT cannot hold a file of 4 GiB or more";
        if (problem && !is_hosts)
            log_alert(log, "%s: left out: %s", child->origin, problem);
        if (problem || is_hosts)
            node_free(node_detach(files, child));
        else
            source_tidy(child, log);
    }
}

static void find_discs(const Node *folder, const char *pattern, unsigned depth, FileSet *used,
                       OptionPath cd, Log *log)
{
    for (size_t i = 0; depth && i < folder->count; i++) {
        const Node *file = folder->children[i];
        if (file->is_folder || !node_matches(file, pattern) || file_set_has(used, file->origin))
            continue;
        Error error;
        Log quiet = {0};
        Cd *disc = cd_open(file->origin, &quiet, &error);
        if (!disc && node_matches(file, "*.cue"))
            log_alert(log, "%s", error.message);
        if (!disc)
            continue;
        file_set_add(used, file->origin);
        cd_list_files(disc, used);
        cd_close(disc);
        if (!*cd) {
            snprintf(cd, OPTION_PATH_BYTES, "%s", file->origin);
            log_line(log, "%s: the disc; it is used where it is, and not copied", cd);
        }
    }
    for (size_t i = 0; depth && i < folder->count; i++)
        find_discs(folder->children[i], pattern, depth - 1, used, cd, log);
}

/* By size first, which spares a look at every file of a large game. */
static void leave_out(Node *folder, const char *path, uint64_t size)
{
    for (size_t i = folder->count; i--;) {
        Node *child = folder->children[i];
        if (!child->is_folder && child->size == size && file_same(child->origin, path))
            node_free(node_detach(folder, child));
        else
            leave_out(child, path, size);
    }
}

void source_take_discs(Node *files, OptionPath cd, Log *log)
{
    FileSet used = {0};
    for (size_t i = 0; i < COUNT_OF(disc_patterns); i++)
        find_discs(files, disc_patterns[i], DISC_DEPTH, &used, cd, log);
    for (size_t i = 0; i < used.count; i++)
        leave_out(files, used.files[i].path, file_size(used.files[i].path));
    file_set_free(&used);
}
