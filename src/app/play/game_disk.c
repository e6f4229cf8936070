#include "app/play/game_disk.h"

#include <stdlib.h>

#include "base/host/folders.h"
#include "base/path.h"

/* FAT16 suits every installer. Below 504 MB, the disk also needs no translated geometry. */
enum { USUAL_MB = 500, SPARE_MB = 250, SPARE_FOR_DISC_MB = 1000, MOST_FAT16_MB = 2047 };

/* A larger file is no save but something that was installed. A smaller one is always copied. */
enum { MAX_SAVE_BYTES = 16 << 20, SMALL_SAVE_BYTES = 1 << 20 };

static bool create(const char *path, const Node *files, bool has_disc, Error *error)
{
    uint64_t megabytes = mkdisk_megabytes_for(files) + (has_disc ? SPARE_FOR_DISC_MB : SPARE_MB);
    if (megabytes > MAX_MEGABYTES)
        return error_set(error, "%s: larger than the limit of %d MB; give one game's folder",
                         files->origin, MAX_MEGABYTES);
    return mkdisk_create_empty(path, MAX(megabytes, USUAL_MB),
                               megabytes <= MOST_FAT16_MB ? FAT_16 : FAT_32, error);
}

/* Our writes are logged as the guest's are, so that every saved state can still take the disk back.
 */
static void log_for_undo(void *undo, uint32_t lba, const uint8_t *old)
{
    undo_log_write(undo, lba, old, &(Error){0});
}

static bool report_progress(void *prompter, uint64_t done, uint64_t total, Error *error)
{
    return prompter_progress(prompter, "Copying the game to its disk", done, total, error);
}

static bool open_volume(GameDisk *disk, Error *error)
{
    fat_close(disk->volume);
    disk->volume = fat_open(disk->image, error);
    if (disk->volume)
        fat_watch(disk->volume, (FatProgress){disk->prompter, report_progress});
    return disk->volume;
}

/* Opening it as a machine does first completes a load that a kill interrupted. */
static bool recover(const char *path, Error *error)
{
    Log quiet = {0};
    Disk *disk = disk_open(path, &(DiskOptions){.kind = DISK_HARD}, &quiet, error);
    disk_close(disk);
    return disk;
}

bool game_disk_open(GameDisk *disk, const char *path, const Node *files, bool has_disc,
                    Prompter *prompter, Error *error)
{
    *disk = (GameDisk){.prompter = prompter};
    if (!(file_exists(path) ? recover(path, error) : create(path, files, has_disc, error)) ||
        !(disk->image = image_open(path, true, error)))
        return false;
    disk->undo = undo_log_open(disk->image, UNDO_LOG_BYTES);
    if (file_exists(undo_log_path(disk->undo)))
        disk->image->filter = (ImageFilter){disk->undo, .overwriting = log_for_undo};
    if (!open_volume(disk, error))
        return false;
    disk->manifest = manifest_read(disk->volume);
    return true;
}

void game_disk_close(GameDisk *disk)
{
    manifest_free(&disk->manifest);
    fat_close(disk->volume);
    undo_log_close(disk->undo);
    if (disk->image)
        image_close(disk->image);
}

static bool add(GameDisk *disk, const Node *root, Error *error)
{
    bool ok = fat_add(disk->volume, root, true, error);
    prompter_end_progress(disk->prompter);
    return ok && open_volume(disk, error);
}

/* The list comes last: after a kill, it must not name a file that never arrived. */
bool game_disk_update(GameDisk *disk, Node *files, bool thorough, Log *log, Error *error)
{
    bool has_game = json_object_size(disk->manifest.files);
    if (manifest_select(&disk->manifest, disk->volume, files, thorough, log,
                        (FatProgress){disk->prompter, report_progress}, error) &&
        (!files->count || add(disk, files, error)) &&
        (!disk->manifest.changed || game_disk_put(disk, manifest_file(&disk->manifest), error)))
        return true;
    if (!has_game || disk->prompter->cancelled)
        return false;
    log_alert(log, "the game starts without its new files: %s", error->message);
    disk->manifest.changed = true;
    return open_volume(disk, error);
}

static bool has_already(const GameDisk *disk, const Node *file)
{
    const Node *folder = node_find(fat_root(disk->volume), "DOS");
    const Node *old = folder ? node_find(folder, file->name) : NULL;
    Bytes bytes = {0};
    bool same = old && old->size == file->size &&
                fat_read(disk->volume, old, &bytes, &(Error){0}) &&
                memcmp(bytes.data, file->data, file->size) == 0;
    free(bytes.data);
    return same;
}

bool game_disk_put(GameDisk *disk, Node *file, Error *error)
{
    Node *root = node_create("", disk->image->name, true);
    node_append(node_append(root, node_create("DOS", "C:\\DOS", true)), file);
    bool ok = has_already(disk, file) || add(disk, root, error);
    node_free(root);
    return ok;
}

typedef struct Saves {
    const FatVolume *volume;
    Manifest manifest;
    size_t count;
} Saves;

static bool is_copied(const Node *file, const char *path)
{
    return file->size > SMALL_SAVE_BYTES && file_size(path) == file->size &&
           file_modified_ns(path) / 1000000000 == file->modified;
}

/* A tree of the files to copy from this node of the volume, or NULL if there are none. */
static Node *choose_saves(Saves *saves, const Node *node, const char *key, const char *path)
{
    if (node->problem || strcmp(key, "/DOS") == 0 || node->size > MAX_SAVE_BYTES ||
        (!node->is_folder && (!manifest_is_guests(&saves->manifest, saves->volume, key, node) ||
                              is_copied(node, path))))
        return NULL;
    Node *copy = node_create(node->name, node->origin, node->is_folder);
    copy->size = node->size;
    copy->modified = node->modified;
    copy->cluster = node->cluster;
    saves->count += !node->is_folder;
    for (size_t i = 0; i < node->count; i++) {
        const Node *child = node->children[i];
        char *child_key = manifest_key(key, child), *child_path = path_join(path, child->name);
        Node *chosen = choose_saves(saves, child, child_key, child_path);
        if (chosen)
            node_append(copy, chosen);
        free(child_path);
        free(child_key);
    }
    if (copy->count || !copy->is_folder)
        return copy;
    node_free(copy);
    return NULL;
}

bool game_disk_copy_saves(Image *image, const char *folder, size_t *copied, Error *error)
{
    FatVolume *volume = fat_open(image, error);
    if (!volume)
        return false;
    Saves saves = {volume, .manifest = manifest_read(volume)};
    Node *chosen = choose_saves(&saves, fat_root(volume), "", folder);
    bool ok = folder_make(folder, error) &&
              (!chosen || mkdisk_copy_out(image, volume, chosen, folder, error));
    *copied = saves.count;
    node_free(chosen);
    manifest_free(&saves.manifest);
    fat_close(volume);
    return ok;
}
