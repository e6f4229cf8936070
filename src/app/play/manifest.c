#include "app/play/manifest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "media/fat/names.h"

enum { MANIFEST_VERSION = 1, MODIFIED = 0, SIZE, CRC, NO_CRC = -1 };

typedef struct Selection {
    Manifest *manifest;
    const FatVolume *volume;
    bool thorough;
    Log *log;
    FatProgress progress;
} Selection;

Manifest manifest_read(const FatVolume *volume)
{
    const Node *folder = node_find(fat_root(volume), "DOS");
    const Node *file = folder ? node_find(folder, MANIFEST_NAME) : NULL;
    Bytes bytes = {0};
    json_t *whole = file && fat_read(volume, file, &bytes, &(Error){0})
                        ? json_loadb((char *)bytes.data, bytes.size, 0, NULL)
                        : NULL;
    json_t *files = json_object_get(whole, "files");
    Manifest manifest = {json_is_object(files) ? json_incref(files) : json_object(),
                         .seen = json_object()};
    json_decref(whole);
    free(bytes.data);
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    json_decref(manifest->files);
    json_decref(manifest->seen);
}

Node *manifest_file(const Manifest *manifest)
{
    json_t *whole = json_pack("{s:i, s:O}", "version", MANIFEST_VERSION, "files", manifest->files);
    char *text = json_dumps(whole, JSON_COMPACT);
    Node *file = node_from_memory(MANIFEST_NAME, text, strlen(text));
    free(text);
    json_decref(whole);
    return file;
}

char *manifest_key(const char *folder_key, const Node *file)
{
    char *key = alloc_printf("%s/%s", folder_key, file->name);
    for (char *c = key; *c; c++)
        *c = (char)toupper((uint8_t)*c);
    return key;
}

static json_int_t field(const json_t *entry, size_t index)
{
    return json_integer_value(json_array_get(entry, index));
}

static json_int_t crc_on_disk(const FatVolume *volume, const Node *file)
{
    Bytes bytes;
    if (!fat_read(volume, file, &bytes, &(Error){0}))
        return NO_CRC;
    json_int_t crc = (json_int_t)crc32_z(0, bytes.data, bytes.size);
    free(bytes.data);
    return crc;
}

static bool crc_in_source(const Node *file, json_int_t *crc, Error *error)
{
    if (file->data) {
        *crc = (json_int_t)crc32_z(0, file->data, file->size);
        return true;
    }
    FILE *stream = fopen(file->origin, "rb");
    if (!stream)
        return error_from_errno(error, file->origin);
    uint8_t block[1 << 16];
    *crc = 0;
    for (size_t size; (size = fread(block, 1, sizeof block, stream));)
        *crc = (json_int_t)crc32_z(*crc, block, size);
    bool ok = !ferror(stream) || error_from_errno(error, file->origin);
    fclose(stream);
    return ok;
}

/* Sets `*writes` to whether the file goes onto the disk. `old` is the disk's, or NULL. */
static bool select_file(const Selection *selection, const char *key, const Node *file,
                        const Node *old, bool *writes, Error *error)
{
    Manifest *manifest = selection->manifest;
    const json_t *entry = json_object_get(manifest->files, key);
    json_int_t modified = file->data ? 0 : file_modified_ns(file->origin), crc = 0;
    bool looks_same =
        entry && field(entry, MODIFIED) == modified && field(entry, SIZE) == (json_int_t)file->size;
    *writes = false;
    json_object_set_new(manifest->seen, key, json_true());
    if (looks_same && !file->data && !selection->thorough)
        return true;
    if (!selection->progress.report(selection->progress.user, 0, 0, error) ||
        !crc_in_source(file, &crc, error))
        return false;
    bool is_same = entry && field(entry, CRC) == crc;
    if (!is_same) {
        json_int_t present = old ? crc_on_disk(selection->volume, old) : NO_CRC;
        *writes = !old || (entry && present == field(entry, CRC));
        if (!*writes && present != crc)
            log_alert(selection->log, "%s: stays as the game wrote it on its disk, in place of %s",
                      file->name, file->origin);
    }
    if (!is_same || !looks_same) {
        json_object_set_new(manifest->files, key,
                            json_pack("[III]", modified, (json_int_t)file->size, crc));
        manifest->changed = true;
    }
    return true;
}

static bool select_in(const Selection *selection, const char *folder_key, Node *folder,
                      const Node *old_folder, Error *error)
{
    /* The order stays, since aliases are numbered by it. */
    size_t count = folder->count;
    Node **children = alloc_zeroed((count + 1) * sizeof(Node *));
    for (size_t i = 0; i < count; i++)
        children[i] = folder->children[i];
    node_release_children(folder);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        Node *child = children[i];
        const Node *old = old_folder ? node_find(old_folder, child->name) : NULL;
        char *key = manifest_key(folder_key, child);
        bool writes = false;
        if (old && old->is_folder != child->is_folder) {
            log_alert(selection->log, "%s: left out: the disk has a %s of that name", child->origin,
                      old->is_folder ? "folder" : "file");
        } else if (child->is_folder) {
            ok = ok && select_in(selection, key, child, old, error);
            writes = child->count || !old;
        } else {
            ok = ok && select_file(selection, key, child, old, &writes, error);
        }
        if (writes)
            node_append(folder, child);
        else
            node_free(child);
        free(key);
    }
    free(children);
    return ok;
}

bool manifest_select(Manifest *manifest, const FatVolume *volume, Node *root, bool thorough,
                     Log *log, FatProgress progress, Error *error)
{
    return select_in(&(Selection){manifest, volume, thorough, log, progress}, "", root,
                     fat_root(volume), error);
}

bool manifest_has_lost(const Manifest *manifest, const char *key)
{
    return json_object_get(manifest->files, key) && !json_object_get(manifest->seen, key);
}

/* DOS dates each file that it writes, so only one with a new date needs to be read. */
bool manifest_is_guests(const Manifest *manifest, const FatVolume *volume, const char *key,
                        const Node *file)
{
    const json_t *entry = json_object_get(manifest->files, key);
    if (!entry || field(entry, SIZE) != (json_int_t)file->size)
        return true;
    return stamp_encode(field(entry, MODIFIED) / 1000000000) != stamp_encode(file->modified) &&
           crc_on_disk(volume, file) != field(entry, CRC);
}
