/* FAT volumes: every file is read, and more are added. */
#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"
#include "media/fat/volume.h"

/* The input is the image's start. Beyond it there is a hole, with room for FAT16's clusters. */
enum { SEED_SECTORS = 12, IMAGE_SECTORS = 8192 };

static Node *some_files(const char *last_name)
{
    static const uint8_t contents[600] = {1};
    Node *root = node_create("", "", true);
    Node *folder = node_append(root, node_create("A folder", "", true));
    node_append(folder, node_from_memory("A long name, déjà vu.text", contents, sizeof contents));
    node_append(root, node_from_memory(last_name, contents, 1));
    return root;
}

static void read_all(const FatVolume *volume, const Node *node)
{
    Bytes bytes;
    Error error;
    if (!node->is_folder && fat_read(volume, node, &bytes, &error))
        free(bytes.data);
    for (size_t i = 0; i < node->count; i++)
        read_all(volume, node->children[i]);
}

static bool read_and_add(Bytes start, const char *name, bool replace)
{
    Path path = file_of("volume", start);
    Error error;
    must(truncate(path.text, IMAGE_SECTORS * FAT_SECTOR_BYTES) == 0 ||
             error_from_errno(&error, path.text),
         &error);
    Image *image = image_open(path.text, true, &error);
    if (!image)
        return false;
    FatVolume *volume = fat_open(image, &error);
    bool added = false;
    if (volume) {
        read_all(volume, fat_root(volume));
        Node *files = some_files(name);
        added = fat_add(volume, files, replace, &error);
        node_free(files);
    }
    fat_close(volume);
    image_close(image);
    return added;
}

static void put_volume(Seeds *seeds, bool fat32)
{
    uint8_t start[2][FAT_SECTOR_BYTES] = {0}, *boot = start[0];
    store_le16(boot + BPB_SECTOR_BYTES, FAT_SECTOR_BYTES);
    boot[BPB_CLUSTER_SECTORS] = boot[BPB_RESERVED] = boot[BPB_COPIES] = 1;
    boot[BPB_MEDIA] = 0xF8;
    boot[BPB_SECTORS_16] = 64;
    boot[fat32 ? BPB_TABLE_SECTORS_32 : BPB_TABLE_SECTORS_16] = 1;
    boot[BPB_ROOT_ENTRIES] = fat32 ? 0 : 16;
    boot[BPB_ROOT_CLUSTER] = FIRST_CLUSTER;
    memset(start[1], 0xFF, fat32 ? 12 : 3);
    read_and_add((Bytes){boot, sizeof start}, "OLD.TXT", false);
    seed_add_file(seeds, true, scratch_path("volume").text, SEED_SECTORS * FAT_SECTOR_BYTES);
}

static void prepare(Seeds *seeds)
{
    put_volume(seeds, false);
    put_volume(seeds, true);
}

static bool run(Bytes input)
{
    bool replace = take_number(&input, 1) % 2;
    return read_and_add(input, "A long new name", replace);
}

const FuzzTarget fuzz_fat = {prepare, run, .max_bytes = 16384, .quick_runs = 500};
