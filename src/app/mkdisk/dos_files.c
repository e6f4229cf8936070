/*
 * Finds the kernel, the shell and the drivers in folders, zips and FAT images, which may hold one
 * another. The first source that has a part gives it; in one source, the copy nearest the top.
 */
#include <stdlib.h>
#include <strings.h>

#include "app/mkdisk/mkdisk.h"
#include "base/alloc.h"

enum { MAX_NAMES = 3, MAX_NESTING = 3, FOLDER_DEPTH = 8, MAX_DRIVER_BYTES = 1 << 18 };
enum { MAX_CONTAINERS = 20000, MAX_TOTAL_BYTES = 1 << 30 };

static const struct {
    const char *names[MAX_NAMES]; /* the best first */
    const char *package, *left_out_by;
} wanted[PARTS] = {
    [PART_KERNEL] = {{"KERNEL.SYS", "KERNL386.SYS", "KERNL86.SYS"}, "kernel", NULL},
    [PART_SHELL] = {{"COMMAND.COM"}, "freecom", NULL},
    [PART_XMS] = {{"HIMEMX.EXE"}, "himemx", "xms"},
    [PART_EMS] = {{"JEMM386.EXE"}, "jemm", NULL},
    [PART_CD] = {{"UDVD2.SYS", "XCDROM.SYS"}, "udvd2", "cd"},
    [PART_MSCDEX] = {{"SHSUCDX.COM"}, "shsucdx", "cd"},
    [PART_MOUSE] = {{"CTMOUSE.EXE"}, "ctmouse", "mouse"},
};

typedef struct Search {
    const MkdiskOptions *options;
    Node **parts;
    uint64_t containers, unpacked_bytes; /* in all, since zips within zips multiply */
    Error passed_over;                   /* the first thing in a source that could not be read */
} Search;

static bool is_missing(const Search *search, Part part)
{
    const MkdiskOptions *options = search->options;
    return !search->parts[part] && (part == PART_EMS ? options->with_ems : !options->without[part]);
}

static bool is_complete(const Search *search)
{
    Part part = 0;
    while (part < PARTS && !is_missing(search, part))
        part++;
    return part == PARTS;
}

static bool is_past_limits(const Search *search)
{
    return search->containers > MAX_CONTAINERS || search->unpacked_bytes > MAX_TOTAL_BYTES;
}

static void pass_over(Search *search, const Error *error)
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
    return has_extension(name, "zip") || has_extension(name, "img") || has_extension(name, "ima");
}

static bool is_of_interest(const char *name)
{
    for (Part part = 0; part < PARTS; part++)
        for (size_t i = 0; i < MAX_NAMES && wanted[part].names[i]; i++)
            if (strcasecmp(name, wanted[part].names[i]) == 0)
                return true;
    return is_container(name);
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

static void take_parts(Search *search, const Node *tree, const FatVolume *volume)
{
    for (Part part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < MAX_NAMES && wanted[part].names[i] && is_missing(search, part);
             i++) {
            const Node *file = find_file(tree, wanted[part].names[i]);
            Error error;
            search->parts[part] = file ? load(file, volume, MAX_DRIVER_BYTES, &error) : NULL;
            if (search->parts[part])
                node_rename(search->parts[part], wanted[part].names[part == PART_KERNEL ? 0 : i]);
            else if (file)
                pass_over(search, &error);
        }
    }
}

static bool search_container(Search *search, const Node *file, unsigned nesting, Error *error);

static void search_inner(Search *search, const Node *node, const FatVolume *volume,
                         unsigned nesting)
{
    for (size_t i = 0; i < node->count; i++)
        search_inner(search, node->children[i], volume, nesting);
    if (node->is_folder || !is_container(node->name) || is_complete(search) ||
        is_past_limits(search))
        return;
    Error error;
    Node *copy = volume ? load(node, volume, MAX_UNPACKED_BYTES, &error) : NULL;
    if ((volume && !copy) || !search_container(search, copy ? copy : node, nesting, &error))
        pass_over(search, &error);
    node_free(copy);
}

static void search_tree(Search *search, const Node *tree, const FatVolume *volume, unsigned nesting)
{
    take_parts(search, tree, volume);
    if (nesting < MAX_NESTING)
        search_inner(search, tree, volume, nesting + 1);
}

static bool search_image(Search *search, const Node *file, unsigned nesting, Error *error)
{
    Image *image = file->data ? image_open_memory(file->origin, file->data, file->size, error)
                              : image_open(file->origin, false, error);
    if (!image)
        return false;
    FatDrives drives;
    bool opened = fat_find_drives(image, &drives, error);
    for (unsigned i = 0; opened && i < drives.count && !is_complete(search); i++) {
        FatVolume *volume = fat_open_drive(image, drives.list[i], error);
        opened = volume;
        if (opened)
            search_tree(search, fat_root(volume), volume, nesting);
        fat_close(volume);
    }
    image_close(image);
    return opened;
}

static bool is_zip(const Node *file)
{
    static const char magic[] = "PK\3\4";
    if (file->data)
        return file->size >= strlen(magic) && memcmp(file->data, magic, strlen(magic)) == 0;
    HostFile host;
    Error unused;
    bool found =
        host_file_open(&host, file->origin, false, &unused) && host_file_has(&host, 0, magic);
    host_file_close(&host);
    return found;
}

static bool search_container(Search *search, const Node *file, unsigned nesting, Error *error)
{
    if (!node_check(file, error))
        return false;
    search->containers++;
    /* A download that failed is often a web page under the zip's name. */
    if (!is_zip(file))
        return has_extension(file->name, "zip")
                   ? error_set(error, "%s: not a zip file; download it again", file->origin)
                   : search_image(search, file, nesting, error);
    Node *tree = zip_read(file, is_of_interest, &search->unpacked_bytes, error);
    bool opened = tree;
    if (opened)
        search_tree(search, tree, NULL, nesting);
    node_free(tree);
    return opened;
}

static bool search_source(Search *search, const char *path, const char *disk, Error *error)
{
    Node *source = node_from_host(path, FOLDER_DEPTH);
    node_leave_out(source, disk);
    bool ok = !source->problem || node_check(source, error);
    if (ok && (source->is_folder || (is_of_interest(source->name) && !is_container(source->name))))
        search_tree(search, source, NULL, 0);
    else if (ok)
        ok = search_container(search, source, 0, error);
    node_free(source);
    if (ok && is_past_limits(search) && !is_complete(search))
        return error_set(error, "%s: past the limit of %d zips and images, or of 1 GiB unpacked",
                         path, MAX_CONTAINERS);
    return ok;
}

static bool report_missing(const Search *search, Error *error)
{
    char *list = NULL, *hint = NULL;
    bool all_optional = true;
    for (Part part = 0; part < PARTS; part++) {
        if (!is_missing(search, part))
            continue;
        alloc_append(&list, "%s%s (%s.zip)", list ? ", " : "", wanted[part].names[0],
                     wanted[part].package);
        const char *option = wanted[part].left_out_by;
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

bool dos_files_find(const MkdiskOptions *options, const char *disk, Node *parts[PARTS],
                    Error *error)
{
    Search search = {.options = options, .parts = parts};
    memset(parts, 0, PARTS * sizeof(Node *));
    bool ok = true;
    for (unsigned i = 0; ok && i < options->dos_count; i++)
        ok = search_source(&search, options->dos[i], disk, error);
    ok = ok && (is_complete(&search) || report_missing(&search, error));
    for (Part part = 0; !ok && part < PARTS; part++)
        node_free(parts[part]);
    return ok;
}
