/*
 * Finds the kernel, the shell and the drivers in folders, zips, FAT images and ISO images, which
 * may hold one another. The first source that has a part gives it; in one source, the copy nearest
 * the top.
 */
#include <stdlib.h>
#include <strings.h>

#include "app/mkdisk/dos.h"
#include "base/alloc.h"

enum { MAX_NESTING = 3, FOLDER_DEPTH = 8, MAX_DRIVER_BYTES = 1 << 18 };
enum { ISO_MAGIC_OFFSET = 16 * 2048 + 1 };
enum { MAX_CONTAINERS = 20000, MAX_TOTAL_BYTES = 1 << 30 };

const PartInfo dos_parts[PARTS] = {
    [PART_KERNEL] = {{"KERNEL.SYS", "KERNL386.SYS", "KERNL86.SYS"}, "base", "kernel", NULL},
    [PART_SHELL] = {{"COMMAND.COM"}, "base", "freecom", NULL},
    [PART_XMS] = {{"HIMEMX.EXE"}, "base", "himemx", "xms"},
    [PART_EMS] = {{"JEMM386.EXE"}, "base", "jemm", NULL},
    [PART_CD] = {{"UDVD2.SYS", "XCDROM.SYS"}, "drivers", "udvd2", "cd"},
    [PART_MSCDEX] = {{"SHSUCDX.COM"}, "base", "shsucdx", "cd"},
    [PART_MOUSE] = {{"CTMOUSE.EXE"}, "base", "ctmouse", "mouse"},
};

bool dos_search_lacks(const DosSearch *search, Part part)
{
    return !search->parts[part] && search->wanted[part];
}

bool dos_search_is_complete(const DosSearch *search)
{
    Part part = 0;
    while (part < PARTS && !dos_search_lacks(search, part))
        part++;
    return part == PARTS;
}

static bool is_past_limits(const DosSearch *search)
{
    return search->containers > MAX_CONTAINERS || search->unpacked_bytes > MAX_TOTAL_BYTES;
}

static void pass_over(DosSearch *search, const Error *error)
{
    if (!*search->passed_over.message)
        search->passed_over = *error;
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool is_container(const char *name)
{
    return has_extension(name, "zip") || has_extension(name, "img") || has_extension(name, "ima") ||
           has_extension(name, "iso");
}

/* The part whose package has this name, or PARTS. */
static Part package_of(const char *name)
{
    Part part = 0;
    while (part < PARTS && strcasecmp(name, phrase("%s.zip", dos_parts[part].package).text) != 0)
        part++;
    return part;
}

static bool is_part(const char *name)
{
    for (Part part = 0; part < PARTS; part++)
        for (size_t i = 0; i < PART_NAMES && dos_parts[part].names[i]; i++)
            if (strcasecmp(name, dos_parts[part].names[i]) == 0)
                return true;
    return false;
}

static bool is_of_interest(const char *name)
{
    return is_part(name) || is_container(name);
}

/* FreeDOS's CDs hold hundreds of megabytes of other packages. */
static bool is_of_interest_on_cd(const char *name)
{
    return is_part(name) || package_of(name) < PARTS;
}

static size_t depth_of(const Node *node)
{
    size_t depth = 0;
    for (const char *c = node->origin; *c; c++)
        depth += *c == '/';
    return depth;
}

static const Node *find_file(const Node *node, const char *name)
{
    if (!node->is_folder)
        return strcasecmp(node->name, name) == 0 ? node : NULL;
    const Node *best = NULL;
    for (size_t i = 0; i < node->count; i++) {
        const Node *found = find_file(node->children[i], name);
        if (found && (!best || depth_of(found) < depth_of(best)))
            best = found;
    }
    return best;
}

/* `volume` is where the file is, or NULL for the host or memory. */
static Node *load(const Node *file, const FatVolume *volume, size_t limit, Error *error)
{
    Bytes bytes;
    if (file->size > limit || (file->size == 0 && !file->problem)) {
        error_set(error, "%s: %s", file->origin, file->size ? "too large" : "the file is empty");
        return NULL;
    }
    if (!(volume ? fat_read(volume, file, &bytes, error) : node_load(file, limit, &bytes, error)))
        return NULL;
    Node *copy = node_create(file->name, file->origin, false);
    copy->data = bytes.data;
    copy->size = bytes.size;
    copy->modified = file->modified;
    return copy;
}

static void take_parts(DosSearch *search, const Node *tree, const FatVolume *volume)
{
    for (Part part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < PART_NAMES && dos_parts[part].names[i] && !search->parts[part];
             i++) {
            const Node *file = find_file(tree, dos_parts[part].names[i]);
            Error error;
            search->parts[part] = file ? load(file, volume, MAX_DRIVER_BYTES, &error) : NULL;
            if (search->parts[part])
                node_rename(search->parts[part],
                            dos_parts[part].names[part == PART_KERNEL ? 0 : i]);
            else if (file)
                pass_over(search, &error);
        }
    }
}

static bool search_container(DosSearch *search, const Node *file, unsigned nesting, Error *error);

static bool is_worth_opening(const DosSearch *search, const Node *node, bool only_packages)
{
    if (node->is_folder || is_past_limits(search))
        return false;
    Part part = package_of(node->name);
    if (only_packages)
        return part < PARTS && !search->parts[part];
    return part == PARTS && is_container(node->name) && !dos_search_is_complete(search);
}

static void search_inner(DosSearch *search, const Node *node, const FatVolume *volume,
                         unsigned nesting, bool only_packages)
{
    for (size_t i = 0; i < node->count; i++)
        search_inner(search, node->children[i], volume, nesting, only_packages);
    if (!is_worth_opening(search, node, only_packages))
        return;
    Error error;
    Node *copy = volume ? load(node, volume, MAX_UNPACKED_BYTES, &error) : NULL;
    if ((volume && !copy) || !search_container(search, copy ? copy : node, nesting, &error))
        pass_over(search, &error);
    node_free(copy);
}

static void search_tree(DosSearch *search, const Node *tree, const FatVolume *volume,
                        unsigned nesting)
{
    take_parts(search, tree, volume);
    /* Other packages may carry old copies of a part, so its own comes first. */
    for (int only_packages = 1; nesting < MAX_NESTING && only_packages >= 0; only_packages--)
        search_inner(search, tree, volume, nesting + 1, only_packages);
}

static bool search_image(DosSearch *search, const Node *file, unsigned nesting, Error *error)
{
    Image *image = file->data ? image_open_memory(file->origin, file->data, file->size, error)
                              : image_open(file->origin, false, error);
    if (!image)
        return false;
    FatDrives drives;
    bool opened = fat_find_drives(image, &drives, error);
    for (unsigned i = 0; opened && i < drives.count && !(i && dos_search_is_complete(search));
         i++) {
        FatVolume *volume = fat_open_drive(image, drives.list[i], error);
        opened = volume;
        if (opened)
            search_tree(search, fat_root(volume), volume, nesting);
        fat_close(volume);
    }
    image_close(image);
    return opened;
}

static bool has_magic(const Node *file, size_t offset, const char *magic)
{
    if (file->data)
        return file->size >= offset + strlen(magic) &&
               memcmp(file->data + offset, magic, strlen(magic)) == 0;
    HostFile host;
    Error unused;
    bool found =
        host_file_open(&host, file->origin, false, &unused) && host_file_has(&host, offset, magic);
    host_file_close(&host);
    return found;
}

static bool search_container(DosSearch *search, const Node *file, unsigned nesting, Error *error)
{
    if (!node_check(file, error))
        return false;
    search->containers++;
    bool is_cd = has_magic(file, ISO_MAGIC_OFFSET, "CD001");
    /* A download that failed is often a web page under the zip's name. */
    if (!is_cd && !has_magic(file, 0, "PK\3\4"))
        return has_extension(file->name, "zip")
                   ? error_set(error, "%s: not a zip file; download it again", file->origin)
                   : search_image(search, file, nesting, error);
    Node *tree = zip_read(file, is_cd ? is_of_interest_on_cd : is_of_interest,
                          &search->unpacked_bytes, error);
    bool opened = tree;
    if (opened)
        search_tree(search, tree, NULL, nesting);
    node_free(tree);
    return opened;
}

bool dos_search_path(DosSearch *search, const char *path, const char *disk, Error *error)
{
    Node *source = node_from_host(path, FOLDER_DEPTH);
    node_leave_out(source, disk);
    bool ok = !source->problem || node_check(source, error);
    if (ok && (source->is_folder || is_part(source->name)))
        search_tree(search, source, NULL, 0);
    else if (ok)
        ok = search_container(search, source, 0, error);
    node_free(source);
    if (ok && is_past_limits(search) && !dos_search_is_complete(search))
        return error_set(error, "%s: past the limit of %d zips and images, or of 1 GiB unpacked",
                         path, MAX_CONTAINERS);
    return ok;
}

bool dos_search_report(const DosSearch *search, Error *error)
{
    char *list = NULL, *hint = NULL;
    bool all_optional = true;
    for (Part part = 0; part < PARTS; part++) {
        if (!dos_search_lacks(search, part))
            continue;
        alloc_append(&list, "%s%s (%s.zip)", list ? ", " : "", dos_parts[part].names[0],
                     dos_parts[part].package);
        const char *option = dos_parts[part].left_out_by;
        all_optional &= option != NULL;
        if (option && !(hint && strstr(hint, option)))
            alloc_append(&hint, " --without %s", option);
    }
    const char *trouble = search->passed_over.message;
    error_set(error, "missing from --dos, each with its FreeDOS package: %s%s%s%s%s", list,
              all_optional ? "; or give" : "", all_optional ? hint : "",
              *trouble ? "; passed over " : "", trouble);
    free(list);
    free(hint);
    return false;
}

bool dos_search_file(DosSearch *search, const Node *file, Error *error)
{
    return search_container(search, file, 0, error);
}

bool dos_search_own_disk(DosSearch *search, const char *path, Error *error)
{
    Image *image = image_open(path, false, error);
    FatVolume *volume = image ? fat_open(image, error) : NULL;
    const Node *root = volume ? fat_root(volume) : NULL;
    for (size_t i = 0; root && i < root->count; i++)
        if (!root->children[i]->is_folder || node_matches(root->children[i], "DOS"))
            take_parts(search, root->children[i], volume);
    fat_close(volume);
    if (image)
        image_close(image);
    return root;
}
