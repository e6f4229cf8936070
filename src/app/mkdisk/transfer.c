/* --add, --list and --extract. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "app/mkdisk/mkdisk.h"
#include "app/words.h"
#include "base/alloc.h"
#include "base/host/folders.h"

#define SLASHES "/\\"

typedef struct Chosen {
    const FatVolume *volume;
    const Node *node;
    char letter;
} Chosen;

typedef struct OpenDisk {
    Image *image;
    FatDrives drives;
    FatVolume *volumes[FAT_MAX_DRIVES]; /* each is opened when it is first named */
    Chosen *chosen;                     /* what the operands name */
    size_t chosen_count;
} OpenDisk;

static bool open_disk(OpenDisk *disk, const char *path, bool write, Error *error)
{
    *disk = (OpenDisk){.image = image_open(path, write, error)};
    if (disk->image && write && !disk->image->file.writable)
        return error_set(error, "%s: the file is read-only", path);
    return disk->image && fat_find_drives(disk->image, &disk->drives, error);
}

static void close_disk(OpenDisk *disk)
{
    for (unsigned i = 0; i < disk->drives.count; i++)
        fat_close(disk->volumes[i]);
    if (disk->image)
        image_close(disk->image);
    free(disk->chosen);
}

/* Cuts the drive off a path on the disk, and gives its letter. Without one it is C:. */
static char take_drive(const char **path)
{
    if (!isalpha((unsigned char)**path) || (*path)[1] != ':')
        return 'C';
    *path += 2;
    return (char)toupper((unsigned char)(*path)[-2]);
}

static FatVolume *open_drive(OpenDisk *disk, char letter, Error *error)
{
    const FatDrives *drives = &disk->drives;
    bool as_floppy = letter == 'A' && drives->list[0].lba == 0;
    unsigned index = as_floppy ? 0 : (unsigned)(letter - 'C');
    if (index >= drives->count) {
        Phrase has = drives->count > 1 ? phrase("C: to %c:", drives->list[drives->count - 1].letter)
                                       : phrase(drives->list[0].lba ? "C:" : "A: or C:");
        error_set(error, "%s: has no drive %c:, only %s", disk->image->name, letter, has.text);
        return NULL;
    }
    if (!disk->volumes[index])
        disk->volumes[index] = fat_open_drive(disk->image, drives->list[index], error);
    return disk->volumes[index];
}

/* Cuts the next name off a path on the disk. NULL at its end. */
static char *next_name(const char **path)
{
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
    node_release_children(given);
    node_free(given);
}

static void print_folder_aliases(const Node *added, const Node *written, const char *dos_path,
                                 unsigned depth)
{
    for (size_t i = 0; depth && i < added->count; i++) {
        const Node *folder = node_find(written, added->children[i]->name);
        if (!folder || !folder->is_folder)
            continue;
        char *path = alloc_printf("%s\\%s", dos_path, folder->alias);
        if (strcasecmp(folder->name, folder->alias) != 0) {
            char *line = alloc_printf("DOS calls \"%s\" %s", folder->name, path);
            keep_printable(line);
            puts(line);
            free(line);
        }
        print_folder_aliases(added->children[i], folder, path, depth - 1);
        free(path);
    }
}

void print_aliases(const char *path, char letter, const Node *added, unsigned depth)
{
    OpenDisk disk;
    Error unused;
    FatVolume *volume =
        open_disk(&disk, path, false, &unused) ? open_drive(&disk, letter, &unused) : NULL;
    if (volume)
        print_folder_aliases(added, fat_root(volume), (char[]){letter, ':', 0}, depth);
    close_disk(&disk);
}

bool mkdisk_add(Invocation *invocation, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    const char *path = invocation->operands[0], *rest = options->to;
    if (invocation->operand_count < 2)
        return error_set(error, "--add needs a PATH to copy onto %s", path);
    char letter = take_drive(&rest);
    Node *root = node_create("", path, true), *folder = root;
    unsigned depth = 1;
    for (char *name; (name = next_name(&rest)); free(name), depth++) {
        folder = node_append(folder, node_create(name, options->to, true));
        folder->modified = time(NULL);
    }
    for (unsigned i = 1; i < invocation->operand_count; i++)
        place_operand(folder, node_from_host(invocation->operands[i], TREE_MAX_DEPTH));
    Log log = config_log(&invocation->config);
    glide_check(root, &log);

    OpenDisk disk;
    FatVolume *volume =
        open_disk(&disk, path, true, error) ? open_drive(&disk, letter, error) : NULL;
    bool ok = volume && fat_add(volume, root, options->force, error);
    close_disk(&disk);
    if (ok)
        print_aliases(path, letter, root, depth);
    node_free(root);
    return ok;
}

/* A name that the folder has stands for itself; any other is a pattern. */
static void choose(OpenDisk *disk, Chosen at, const char *path)
{
    char *name = next_name(&path);
    if (!name) {
        disk->chosen = alloc_resize(disk->chosen, (disk->chosen_count + 1) * sizeof at);
        disk->chosen[disk->chosen_count++] = at;
        return;
    }
    const Node *folder = at.node, *exact = node_find(folder, name);
    if (exact)
        choose(disk, (Chosen){at.volume, exact, at.letter}, path);
    for (size_t i = 0; !exact && i < folder->count; i++)
        if (node_matches(folder->children[i], name))
            choose(disk, (Chosen){at.volume, folder->children[i], at.letter}, path);
    free(name);
}

static bool choose_on_drive(OpenDisk *disk, char letter, const char *path, Error *error)
{
    const FatVolume *volume = open_drive(disk, letter, error);
    if (volume)
        choose(disk, (Chosen){volume, fat_root(volume), letter}, path);
    return volume;
}

static bool choose_all_drives(OpenDisk *disk, const Invocation *invocation, Error *error)
{
    Log log = config_log(&invocation->config);
    if (disk->drives.unreadable)
        log_line(&log, "%s: leaving out %s with no FAT file system", disk->image->name,
                 phrase_count(disk->drives.unreadable, "partition").text);
    for (unsigned i = 0; i < disk->drives.count; i++)
        if (!choose_on_drive(disk, disk->drives.list[i].letter, "", error))
            return false;
    return true;
}

static bool open_and_choose(OpenDisk *disk, const Invocation *invocation, Error *error)
{
    const char *path = invocation->operands[0];
    if (!open_disk(disk, path, false, error))
        return false;
    if (invocation->operand_count == 1)
        return choose_all_drives(disk, invocation, error);
    Log log = config_log(&invocation->config);
    for (unsigned i = 1; i < invocation->operand_count; i++) {
        size_t before = disk->chosen_count;
        const char *operand = invocation->operands[i], *rest = operand;
        char letter = take_drive(&rest);
        if (rest == operand && disk->drives.count > 1)
            log_once(&log, "%s: has a drive D: too; a path with no drive is on C:", path);
        if (!choose_on_drive(disk, letter, rest, error))
            return false;
        if (disk->chosen_count == before)
            return error_set(error, "%s: has no %s%s", path, operand,
                             disk->drives.count > 1 && rest == operand ? " on C:; try D:" : "");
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

static bool list_drive(const OpenDisk *disk, unsigned index, Error *error)
{
    const FatVolume *volume = disk->volumes[index];
    const Node *root = fat_root(volume);
    if (root->problem)
        return node_check(root, error);
    if (disk->drives.count > 1)
        printf("Drive %c:\n", disk->drives.list[index].letter);
    for (size_t i = 0; i < disk->chosen_count; i++)
        if (disk->chosen[i].volume == volume)
            list(disk->chosen[i].node, strlen(root->origin) + 1);
    printf("%llu bytes free\n", (unsigned long long)fat_free_bytes(volume));
    return true;
}

bool mkdisk_list(const Invocation *invocation, Error *error)
{
    OpenDisk disk;
    bool ok = open_and_choose(&disk, invocation, error);
    for (unsigned i = 0; ok && i < disk.drives.count; i++)
        ok = !disk.volumes[i] || list_drive(&disk, i, error);
    close_disk(&disk);
    return ok;
}

/*
 * Copying out. Each name is one step from an open folder and no link is followed, so nothing can
 * land outside the folder named. A dry run comes first, so that a refusal writes nothing.
 */
typedef struct Extraction {
    const OpenDisk *disk;
    bool force, dry_run;
    const FatVolume *volume;
} Extraction;

static bool write_file(const Extraction *job, const Node *file, const HostFolder *folder,
                       const char *path, Error *error)
{
    Bytes bytes;
    if (!fat_read(job->volume, file, &bytes, error))
        return false;
    bool ok = folder_write_in(folder, file->name, bytes.data, bytes.size, file->modified) ||
              error_from_errno(error, path);
    free(bytes.data);
    return ok;
}

static bool check_place(const Extraction *job, const Node *node, const HostFolder *folder,
                        const char *path, Error *error)
{
    FileStatus there, image;
    if (strlen(node->name) > HOST_NAME_BYTES)
        return error_set(error, "%s: the name is too long for this host", node->origin);
    if (!folder || !folder_status_in(folder, node->name, &there))
        return true;
    if (node->is_folder != (there.kind == HOST_FOLDER))
        return error_set(error, "%s: exists, and is %sa folder", path,
                         node->is_folder ? "not " : "");
    if (file_status(job->disk->image->file.path, &image) && file_status_same(&image, &there))
        return error_set(error, "%s: is the disk itself", path);
    return node->is_folder || job->force ||
           error_set(error, "%s: exists; --force replaces it", path);
}

/* In the dry run, `folder` is NULL if it is still to be made. */
static bool extract(const Extraction *job, const Node *node, const HostFolder *folder,
                    const char *folder_path, Error *error)
{
    bool is_root = !*node->name;
    char *path = alloc_printf("%s%s%s", folder_path, is_root ? "" : "/", node->name);
    bool ok = is_root || check_place(job, node, folder, path, error);
    if (ok && node->is_folder) {
        if (!is_root && !job->dry_run && !folder_make_in(folder, node->name) && errno != EEXIST)
            ok = error_from_errno(error, path);
        HostFolder *inner = folder && !is_root ? folder_open_in(folder, node->name) : NULL;
        ok = ok && (inner || is_root || job->dry_run || error_from_errno(error, path));
        for (size_t i = 0; ok && i < node->count; i++)
            ok = extract(job, node->children[i], is_root ? folder : inner, path, error);
        folder_close(inner);
    } else if (ok && !job->dry_run) {
        ok = write_file(job, node, folder, path, error);
    }
    free(path);
    return ok;
}

/* With the whole disk, each drive after C: goes into a folder of its own. */
static bool extract_one(Extraction job, Chosen chosen, bool whole_disk, const HostFolder *folder,
                        const char *path, Error *error)
{
    Node node = *chosen.node;
    Phrase name = phrase("drive-%c", chosen.letter);
    if (whole_disk && chosen.letter != 'C') {
        node.name = name.text;
        const Node *clash = node_find(job.disk->chosen[0].node, name.text);
        if (clash)
            return error_set(
                error, "%s: has the name that drive %c: would get; extract one drive at a time",
                clash->origin, chosen.letter);
    }
    job.volume = chosen.volume;
    return node_check(&node, error) && extract(&job, &node, folder, path, error);
}

static bool extract_chosen(const OpenDisk *disk, const Invocation *invocation, bool dry_run,
                           Error *error)
{
    const MkdiskOptions *options = invocation->options;
    const char *path = options->extract;
    if (!dry_run && !folder_make_new(path) && errno != EEXIST)
        return error_from_errno(error, path);
    HostFolder *folder = folder_open(path);
    bool ok = folder || (dry_run && errno == ENOENT) || error_from_errno(error, path);
    Extraction job = {disk, options->force, dry_run, NULL};
    for (size_t i = 0; ok && i < disk->chosen_count; i++)
        ok = extract_one(job, disk->chosen[i], invocation->operand_count == 1, folder, path, error);
    folder_close(folder);
    return ok;
}

bool mkdisk_copy_out(Image *image, const FatVolume *volume, const Node *root, const char *folder,
                     Error *error)
{
    HostFolder *opened = folder_open(folder);
    if (!opened)
        return error_from_errno(error, folder);
    Extraction job = {&(OpenDisk){.image = image}, .force = true, .volume = volume};
    bool ok = extract(&job, root, opened, folder, error);
    folder_close(opened);
    return ok;
}

static bool claim_name(Node *landed, const Node *node, Error *error)
{
    const Node *other = node_find(landed, node->name);
    if (other)
        return error_set(error, "%s: would be copied over %s", node->origin, other->origin);
    node_append(landed, node_create(node->name, node->origin, false));
    return true;
}

/* Files from different folders and drives all land in one folder. */
static bool check_distinct(const OpenDisk *disk, Error *error)
{
    Node *landed = node_create("", "", true);
    bool ok = true;
    for (size_t i = 0; ok && i < disk->chosen_count; i++) {
        const Node *node = disk->chosen[i].node;
        if (*node->name)
            ok = claim_name(landed, node, error);
        for (size_t k = 0; ok && !*node->name && k < node->count; k++)
            ok = claim_name(landed, node->children[k], error);
    }
    node_free(landed);
    return ok;
}

bool mkdisk_extract(const Invocation *invocation, Error *error)
{
    OpenDisk disk;
    bool ok = open_and_choose(&disk, invocation, error) &&
              (invocation->operand_count == 1 || check_distinct(&disk, error)) &&
              extract_chosen(&disk, invocation, true, error) &&
              extract_chosen(&disk, invocation, false, error);
    close_disk(&disk);
    return ok;
}
