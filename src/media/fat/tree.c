#include "media/fat/tree.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/host/text.h"
#include "base/path.h"

Node *node_create(const char *name, const char *origin, bool is_folder)
{
    Node *node = alloc_zeroed(sizeof *node);
    node->name = alloc_string(name);
    node->origin = alloc_string(origin);
    node->is_folder = is_folder;
    return node;
}

Node *node_from_memory(const char *name, const void *data, size_t size)
{
    Node *node = node_create(name, name, false);
    node->data = memcpy(alloc_zeroed(size), data, size);
    node->size = size;
    return node;
}

static void keep_child(UNUSED void *child)
{
}

void node_release_children(Node *folder)
{
    tdestroy(folder->by_name, keep_child);
    tdestroy(folder->by_alias, keep_child);
    folder->by_name = folder->by_alias = NULL;
    folder->count = 0;
}

void node_free(Node *node)
{
    if (!node)
        return;
    for (size_t i = 0; i < node->count; i++)
        node_free(node->children[i]);
    node_release_children(node);
    free(node->children);
    free(node->name);
    free(node->origin);
    free(node->problem);
    free(node->data);
    free(node->alias);
    free(node);
}

void node_rename(Node *node, const char *name)
{
    free(node->name);
    node->name = alloc_string(name);
}

void node_set_problem(Node *node, const char *problem)
{
    if (!node->problem)
        node->problem = alloc_string(problem);
}

bool node_check(const Node *node, Error *error)
{
    if (node->problem)
        return error_set(error, "%s: %s", node->origin, node->problem);
    for (size_t i = 0; i < node->count; i++)
        if (!node_check(node->children[i], error))
            return false;
    return true;
}

bool node_load(const Node *file, size_t limit, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    if (!node_check(file, error))
        return false;
    if (file->size > limit)
        return file_too_large(file->origin, limit, error);
    if (!file->data)
        return file_read(file->origin, limit, bytes, error);
    *bytes = (Bytes){memcpy(alloc_zeroed(file->size + 1), file->data, file->size), file->size};
    return true;
}

static int by_name(const void *one, const void *other)
{
    return strcasecmp(((const Node *)one)->name, ((const Node *)other)->name);
}

static int by_alias(const void *one, const void *other)
{
    return strcasecmp(((const Node *)one)->alias, ((const Node *)other)->alias);
}

Node *node_find(const Node *folder, const char *name)
{
    Node key = {.name = (char *)name, .alias = (char *)name};
    Node **found = tfind(&key, &folder->by_name, by_name);
    if (!found)
        found = tfind(&key, &folder->by_alias, by_alias);
    return found ? *found : NULL;
}

bool node_matches(const Node *node, const char *pattern)
{
    return host_name_matches(node->name, pattern);
}

Node *node_append(Node *folder, Node *child)
{
    bool is_power_of_two = (folder->count & (folder->count - 1)) == 0;
    if (is_power_of_two)
        folder->children = alloc_resize(folder->children, (2 * folder->count + 1) * sizeof(Node *));
    tsearch(child, &folder->by_name, by_name);
    if (child->alias)
        tsearch(child, &folder->by_alias, by_alias);
    return folder->children[folder->count++] = child;
}

Node *node_detach(Node *folder, Node *child)
{
    tdelete(child, &folder->by_name, by_name);
    if (child->alias)
        tdelete(child, &folder->by_alias, by_alias);
    size_t kept = 0;
    for (size_t i = 0; i < folder->count; i++) {
        Node *other = folder->children[i];
        if (other == child)
            continue;
        folder->children[kept++] = other;
        /* The host may have this name in another letter case too. */
        if (by_name(other, child) == 0)
            tsearch(other, &folder->by_name, by_name);
    }
    folder->count = kept;
    return child;
}

void node_leave_out(Node *folder, const char *path)
{
    for (size_t i = folder->count; i--;) {
        if (file_same(path, folder->children[i]->origin))
            node_free(node_detach(folder, folder->children[i]));
        else
            node_leave_out(folder->children[i], path);
    }
}

static void note_clash(Node *node, const Node *other)
{
    if (!node->problem)
        node->problem = alloc_printf("on a FAT disk it has the same name as %s", other->origin);
}

void node_merge(Node *folder, Node *child, bool optional)
{
    Node *first = node_find(folder, child->name);
    if (!first) {
        node_append(folder, child);
        return;
    }
    if (first->is_folder && child->is_folder && !child->problem) {
        for (size_t i = 0; i < child->count; i++)
            node_merge(first, child->children[i], optional);
        node_release_children(child);
    } else if (!optional || first->is_folder != child->is_folder) {
        note_clash(first, child);
    }
    node_free(child);
}

/* The folders above the one being read, so that a link back to one of them is noticed. */
typedef struct Scan {
    FileStatus above[TREE_MAX_DEPTH];
    unsigned depth, max_depth;
    size_t nodes;
} Scan;

static int compare_names(const void *one, const void *other)
{
    const char *a = (*(Node *const *)one)->name, *b = (*(Node *const *)other)->name;
    int order = strcasecmp(a, b);
    return order ? order : strcmp(a, b);
}

static void sort_children(Node *folder)
{
    if (folder->count)
        qsort(folder->children, folder->count, sizeof(Node *), compare_names);
    for (size_t i = 1; i < folder->count; i++)
        if (strcasecmp(folder->children[i - 1]->name, folder->children[i]->name) == 0)
            note_clash(folder->children[i], folder->children[i - 1]);
}

static Node *scan_path(Scan *scan, const char *name, const char *path);

static void scan_folder(Scan *scan, Node *folder)
{
    char **listing = folder_list(folder->origin);
    if (!listing) {
        node_set_problem(folder, strerror(errno));
        return;
    }
    for (char **entry = listing; !folder->problem && *entry; entry++) {
        char *path = path_join(folder->origin, *entry);
        node_append(folder, scan_path(scan, *entry, path));
        free(path);
        if (++scan->nodes > TREE_MAX_NODES)
            folder->problem = alloc_printf("more files than the limit of %d", TREE_MAX_NODES);
    }
    name_list_free(listing);
    sort_children(folder);
}

static void enter_folder(Scan *scan, Node *folder, const FileStatus *status)
{
    for (unsigned i = 0; i < scan->depth; i++)
        if (file_status_same(&scan->above[i], status))
            node_set_problem(folder, "a link to a folder that it is in");
    if (scan->depth == scan->max_depth)
        node_set_problem(folder, "folders are nested too deeply");
    if (folder->problem)
        return;
    scan->above[scan->depth++] = *status;
    scan_folder(scan, folder);
    scan->depth--;
}

static Node *scan_path(Scan *scan, const char *name, const char *path)
{
    Node *node = node_create(name, path, false);
    FileStatus status;
    if (!file_status(path, &status) || !file_is_readable(path)) {
        node_set_problem(node, strerror(errno));
        return node;
    }
    node->modified = status.modified_s;
    node->is_folder = status.kind == HOST_FOLDER;
    if (node->is_folder)
        enter_folder(scan, node, &status);
    else if (status.kind == HOST_ORDINARY)
        node->size = status.size;
    else
        node_set_problem(node, "not an ordinary file");
    return node;
}

Node *node_from_host(const char *path, unsigned depth)
{
    char *bare = alloc_string(path);
    for (size_t end = strlen(bare); end > host_root_length(bare) && !*path_name(bare);)
        bare[--end] = 0;
    Scan scan = {.max_depth = MIN(depth, TREE_MAX_DEPTH)};
    Node *node = scan_path(&scan, path_name(bare), bare);
    free(bare);
    return node;
}
