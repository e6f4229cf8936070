/* --add, --list and --extract. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/mkdisk/mkdisk.h"
#include "app/words.h"
#include "base/alloc.h"

#define SLASHES "/\\"

typedef struct OpenDisk {
    Image *image;
    FatVolume *volume;
    const Node **chosen; /* what the operands name */
    size_t chosen_count;
} OpenDisk;

static bool open_disk(OpenDisk *disk, const char *path, bool write, Error *error)
{
    *disk = (OpenDisk){.image = image_open(path, write, error)};
    if (disk->image && write && !disk->image->file.writable)
        return error_set(error, "%s: the file is read-only", path);
    disk->volume = disk->image ? fat_open(disk->image, error) : NULL;
    return disk->volume;
}

static void close_disk(OpenDisk *disk)
{
    fat_close(disk->volume);
    if (disk->image)
        image_close(disk->image);
    free(disk->chosen);
}

/* Cuts the next name off a path on the disk, which may start with a drive. NULL at its end. */
static char *next_name(const char **path)
{
    if (**path && (*path)[1] == ':')
        *path += 2;
    *path += strspn(*path, SLASHES);
    int length = (int)strcspn(*path, SLASHES);
    char *name = length ? alloc_printf("%.*s", length, *path) : NULL;
    *path += length;
    return name;
}

void place_operand(Node *folder, Node *given)
{
    bool nameless =
        !*given->name || strcmp(given->name, ".") == 0 || strcmp(given->name, "..") == 0;
    if (!nameless || given->problem) {
        node_merge(folder, given, false);
        return;
    }
    for (size_t i = 0; i < given->count; i++)
        node_merge(folder, given->children[i], false);
    given->count = 0;
    node_free(given);
}

bool mkdisk_add(Invocation *invocation, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    const char *path = invocation->operands[0], *rest = options->to;
    if (invocation->operand_count < 2)
        return error_set(error, "--add needs a PATH to copy onto %s", path);
    Node *root = node_create("", path, true), *folder = root;
    for (char *name; (name = next_name(&rest)); free(name)) {
        folder = node_append(folder, node_create(name, options->to, true));
        folder->modified = time(NULL);
    }
    for (unsigned i = 1; i < invocation->operand_count; i++)
        place_operand(folder, node_from_host(invocation->operands[i], TREE_MAX_DEPTH));
    Log log = config_log(&invocation->config);
    glide_check(root, &log);

    OpenDisk disk;
    bool ok =
        open_disk(&disk, path, true, error) && fat_add(disk.volume, root, options->force, error);
    close_disk(&disk);
    node_free(root);
    return ok;
}

/* A name that the folder has stands for itself; any other is a pattern. */
static void choose(OpenDisk *disk, const Node *node, const char *path)
{
    char *name = next_name(&path);
    if (!name) {
        disk->chosen = alloc_resize(disk->chosen, (disk->chosen_count + 1) * sizeof(Node *));
        disk->chosen[disk->chosen_count++] = node;
        return;
    }
    const Node *exact = node_find(node, name);
    for (size_t i = 0; i < node->count; i++)
        if (exact ? node->children[i] == exact : node_matches(node->children[i], name))
            choose(disk, node->children[i], path);
    free(name);
}

static bool open_and_choose(OpenDisk *disk, const Invocation *invocation, Error *error)
{
    const char *path = invocation->operands[0];
    if (!open_disk(disk, path, false, error))
        return false;
    if (invocation->operand_count == 1)
        choose(disk, fat_root(disk->volume), "");
    for (unsigned i = 1; i < invocation->operand_count; i++) {
        size_t before = disk->chosen_count;
        choose(disk, fat_root(disk->volume), invocation->operands[i]);
        if (disk->chosen_count == before)
            return error_set(error, "%s: has no %s", path, invocation->operands[i]);
    }
    return true;
}

static void list(const Node *node, size_t prefix)
{
    if (node->alias) {
        char date[32], size[32] = "<DIR>";
        struct tm at;
        strftime(date, sizeof date, "%Y-%m-%d %H:%M", localtime_r(&node->modified, &at));
        if (!node->is_folder)
            snprintf(size, sizeof size, "%llu", (unsigned long long)node->size);
        char *alias = printable(node->alias), *path = printable(node->origin + prefix);
        printf("%s %10s  %-12s  %s%s%s\n", date, size, alias, path, node->problem ? ": " : "",
               node->problem ? node->problem : "");
        free(alias);
        free(path);
    }
    for (size_t i = 0; i < node->count; i++)
        list(node->children[i], prefix);
}

bool mkdisk_list(const Invocation *invocation, Error *error)
{
    OpenDisk disk;
    bool ok = open_and_choose(&disk, invocation, error);
    const Node *root = ok ? fat_root(disk.volume) : NULL;
    ok = ok && (!root->problem || node_check(root, error));
    for (size_t i = 0; ok && i < disk.chosen_count; i++)
        list(disk.chosen[i], strlen(root->origin) + 1);
    if (ok)
        printf("%llu bytes free\n", (unsigned long long)fat_free_bytes(disk.volume));
    close_disk(&disk);
    return ok;
}

/*
 * Copying out. Each name is one step from an open folder and no link is followed, so nothing can
 * land outside the folder named. A rehearsal comes first, so that a refusal writes nothing.
 */
typedef struct Extraction {
    const OpenDisk *disk;
    bool force, rehearsing;
} Extraction;

static bool write_file(const Extraction *job, const Node *file, int folder, const char *path,
                       Error *error)
{
    Bytes bytes;
    if (!fat_read(job->disk->volume, file, &bytes, error))
        return false;
    char *draft = alloc_printf(".z486xl-%ld.tmp", (long)getpid());
    HostFile host = {.path = (char *)path,
                     .descriptor = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL, 0666)};
    bool opened = host.descriptor >= 0 || error_from_errno(error, path);
    bool ok = opened && host_file_write(&host, 0, bytes.data, bytes.size, error);
    if (opened) {
        futimens(host.descriptor, (struct timespec[]){{0, UTIME_NOW}, {file->modified, 0}});
        bool closed = close(host.descriptor) == 0;
        ok = ok && ((closed && renameat(folder, draft, folder, file->name) == 0) ||
                    error_from_errno(error, path));
        unlinkat(folder, draft, 0);
    }
    free(draft);
    free(bytes.data);
    return ok;
}

static bool check_place(const Extraction *job, const Node *node, int folder, const char *path,
                        Error *error)
{
    struct stat there, image;
    if (strlen(node->name) > NAME_MAX)
        return error_set(error, "%s: the name is too long for this host", node->origin);
    if (folder < 0 || fstatat(folder, node->name, &there, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    if (node->is_folder != (bool)S_ISDIR(there.st_mode))
        return error_set(error, "%s: exists, and is %sa folder", path,
                         node->is_folder ? "not " : "");
    if (fstat(job->disk->image->file.descriptor, &image) == 0 && image.st_dev == there.st_dev &&
        image.st_ino == there.st_ino)
        return error_set(error, "%s: is the disk itself", path);
    return node->is_folder || job->force ||
           error_set(error, "%s: exists; --force replaces it", path);
}

/* In the rehearsal, `folder` is -1 if it is still to be made. */
static bool extract(const Extraction *job, const Node *node, int folder, const char *folder_path,
                    Error *error)
{
    bool is_root = !node->alias;
    char *path = alloc_printf("%s%s%s", folder_path, is_root ? "" : "/", node->name);
    bool ok = is_root || check_place(job, node, folder, path, error);
    if (ok && node->is_folder) {
        if (!is_root && !job->rehearsing && mkdirat(folder, node->name, 0777) != 0 &&
            errno != EEXIST)
            ok = error_from_errno(error, path);
        int inner = openat(folder, is_root ? "." : node->name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        ok = ok && (inner >= 0 || job->rehearsing || error_from_errno(error, path));
        for (size_t i = 0; ok && i < node->count; i++)
            ok = extract(job, node->children[i], inner, path, error);
        if (inner >= 0)
            close(inner);
    } else if (ok && !job->rehearsing) {
        ok = write_file(job, node, folder, path, error);
    }
    free(path);
    return ok;
}

static bool extract_chosen(const Extraction *job, const char *path, Error *error)
{
    if (!job->rehearsing && mkdir(path, 0777) != 0 && errno != EEXIST)
        return error_from_errno(error, path);
    int folder = open(path, O_RDONLY | O_DIRECTORY);
    bool ok = folder >= 0 || (job->rehearsing && errno == ENOENT) || error_from_errno(error, path);
    for (size_t i = 0; ok && i < job->disk->chosen_count; i++)
        ok = node_check(job->disk->chosen[i], error) &&
             extract(job, job->disk->chosen[i], folder, path, error);
    if (folder >= 0)
        close(folder);
    return ok;
}

/* Files from different folders of the disk all land in one. */
static bool check_distinct(const OpenDisk *disk, Error *error)
{
    for (size_t i = 0; i < disk->chosen_count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(disk->chosen[i]->name, disk->chosen[k]->name) == 0)
                return error_set(error, "%s: would be copied over %s", disk->chosen[i]->origin,
                                 disk->chosen[k]->origin);
    return true;
}

bool mkdisk_extract(const Invocation *invocation, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    OpenDisk disk;
    bool ok = open_and_choose(&disk, invocation, error) && check_distinct(&disk, error) &&
              extract_chosen(&(Extraction){&disk, options->force, true}, options->extract, error) &&
              extract_chosen(&(Extraction){&disk, options->force, false}, options->extract, error);
    close_disk(&disk);
    return ok;
}
