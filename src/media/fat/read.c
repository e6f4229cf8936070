/* Directories into nodes. The image is not trusted: each cluster may be claimed only once. */
#include <stdlib.h>

#include "base/alloc.h"
#include "media/fat/names.h"

/* Each node keeps its whole path. Windows stops at 260 characters. */
enum { MAX_PATH_BYTES = 1024 };

typedef struct TreeReader {
    const FatVolume *volume;
    bool *claimed;
    size_t nodes;
} TreeReader;

static void claim_chain(TreeReader *reader, Node *node)
{
    const FatVolume *volume = reader->volume;
    uint64_t clusters = 0;
    uint32_t at = node->cluster;
    for (; volume_has_cluster(volume, at); at = volume_link(volume, at), clusters++) {
        if (reader->claimed[at]) {
            node_set_problem(node, "damaged: one of its clusters is used twice");
            return;
        }
        reader->claimed[at] = true;
    }
    if ((clusters && at < FIRST_CLUSTER) ||
        clusters < (node->is_folder ? 1 : volume_clusters_for(volume, node->size)))
        node_set_problem(node, "damaged: some of its clusters are missing");
    if (node->is_folder && clusters * volume->cluster_bytes > MAX_ENTRIES * ENTRY_BYTES)
        node_set_problem(node, "damaged: larger than a folder can be");
}

static bool could_be_a_path(const char *name)
{
    return !*name || strpbrk(name, "/\\") || strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

static Node *read_entry(TreeReader *reader, const Node *folder, Bytes directory, uint32_t slot)
{
    const uint8_t *entry = directory.data + slot * ENTRY_BYTES;
    char *name = name_decode_long(directory, slot);
    if (!name)
        name = name_decode_short(entry, true);
    char *origin = alloc_printf("%s/%s", folder->origin, name);
    Node *node = node_create(name, origin, entry[ENTRY_ATTRIBUTES] & ATTRIBUTE_FOLDER);
    free(origin);
    free(name);

    uint32_t high = reader->volume->bits == 32 ? load_le16(entry + ENTRY_CLUSTER_HIGH) : 0;
    node->cluster = high << 16 | load_le16(entry + ENTRY_CLUSTER_LOW);
    node->size = node->is_folder ? 0 : load_le32(entry + ENTRY_SIZE);
    node->modified = stamp_decode(load_le32(entry + ENTRY_MODIFIED));
    node->alias = name_decode_short(entry, false);
    node->slot = slot;
    if (could_be_a_path(node->name))
        node_set_problem(node, "damaged: this is not the name of a file");
    claim_chain(reader, node);
    return node;
}

static bool read_folder(TreeReader *reader, Node *folder, unsigned depth, Error *error)
{
    size_t path_bytes = strlen(folder->origin) - strlen(reader->volume->root->origin);
    if (depth > 2 * TREE_MAX_DEPTH || path_bytes > MAX_PATH_BYTES)
        node_set_problem(folder, "folders are nested too deeply");
    if (folder->problem)
        return true;
    Bytes directory;
    if (!volume_read_directory(reader->volume, folder, &directory, error))
        return false;
    for (uint32_t slot = 0; slot < directory.size / ENTRY_BYTES; slot++) {
        const uint8_t *entry = directory.data + slot * ENTRY_BYTES;
        if (entry[0] == ENTRY_END)
            break;
        /* The parts of a long name have the label's attribute. */
        if (entry[0] != ENTRY_DELETED && entry[0] != '.' &&
            !(entry[ENTRY_ATTRIBUTES] & ATTRIBUTE_LABEL))
            node_append(folder, read_entry(reader, folder, directory, slot));
    }
    free(directory.data);

    reader->nodes += folder->count;
    if (reader->nodes > 2 * TREE_MAX_NODES)
        return error_set(error, "%s: more files than the limit of %d", reader->volume->image->name,
                         2 * TREE_MAX_NODES);
    for (size_t i = 0; i < folder->count; i++)
        if (folder->children[i]->is_folder &&
            !read_folder(reader, folder->children[i], depth + 1, error))
            return false;
    return true;
}

bool volume_read_tree(FatVolume *volume, Error *error)
{
    TreeReader reader = {volume, alloc_zeroed(volume->cluster_end), 0};
    if (volume->root->cluster)
        claim_chain(&reader, volume->root);
    bool ok = read_folder(&reader, volume->root, 0, error);
    free(reader.claimed);
    return ok;
}
