#include <stdlib.h>

#include "app/libarchive.h"
#include "app/mkdisk/mkdisk.h"
#include "base/alloc.h"

enum { BLOCK_BYTES = 1 << 16 };

static const char *cause_of(struct archive *zip)
{
    const char *cause = libarchive.error_string(zip);
    return cause ? cause : "truncated";
}

/* `room` is what may still be unpacked from this zip. */
static void unpack(struct archive *zip, struct archive_entry *entry, Node *file, uint64_t *room)
{
    uint64_t size = libarchive.entry_size(entry);
    if (size > *room) {
        node_set_problem(file, "too large: a zip may yield 128 MiB");
        return;
    }
    *room -= size;
    file->size = size;
    file->modified = libarchive.entry_mtime(entry);
    /* The checksum is compared on reading past the end. */
    file->data = alloc_zeroed(size + 1);
    if (libarchive.read_data(zip, file->data, size + 1) != (la_ssize_t)size)
        node_set_problem(file, cause_of(zip));
}

static bool read_entries(struct archive *zip, Node *tree, ZipFilter *wanted, uint64_t *room)
{
    struct archive_entry *entry;
    int status;
    while ((status = libarchive.read_next_header(zip, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        const char *path = libarchive.entry_pathname(entry),
                   *slash = path ? strrchr(path, '/') : NULL;
        const char *name = slash ? slash + 1 : path;
        if (!name || libarchive.entry_filetype(entry) != AE_IFREG || !wanted(name))
            continue;
        char *origin = alloc_printf("%s/%s", tree->origin, path);
        unpack(zip, entry, node_append(tree, node_create(name, origin, false)), room);
        free(origin);
    }
    return status == ARCHIVE_EOF;
}

Node *zip_read(const Node *file, ZipFilter *wanted, uint64_t *unpacked_bytes, Error *error)
{
    if (!libarchive_load(error))
        return NULL;
    struct archive *zip = libarchive.read_new();
    libarchive.read_support_format_zip_seekable(zip);
    libarchive.read_support_format_iso9660(zip);
    int status = file->data ? libarchive.read_open_memory(zip, file->data, file->size)
                            : libarchive.read_open_filename(zip, file->origin, BLOCK_BYTES);
    Node *tree = node_create(file->name, file->origin, true);
    uint64_t room = MAX_UNPACKED_BYTES;
    if (status != ARCHIVE_OK || !read_entries(zip, tree, wanted, &room)) {
        error_set(error, "%s: a truncated or damaged zip: %s", file->origin, cause_of(zip));
        node_free(tree);
        tree = NULL;
    }
    *unpacked_bytes += MAX_UNPACKED_BYTES - room;
    libarchive.read_free(zip);
    return tree;
}
