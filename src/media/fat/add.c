/* Adding files: first planned in memory, and then written. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "media/fat/names.h"

/* A chain to fill, from a file or with a directory's entries. */
typedef struct Job {
    uint32_t cluster;
    const Node *file;
    Bytes entries;
    bool is_live;              /* a directory that is on the disk already */
    uint32_t replaced_cluster; /* to be freed at the very end, or 0 */
} Job;

typedef struct Plan {
    FatVolume *volume;
    bool replace;
    uint32_t next_free;
    uint64_t free_bytes, file_bytes, done_bytes;
    Job *jobs;
    size_t job_count;
    uint8_t *table_on_disk;
} Plan;

typedef struct Directory {
    const Node *old; /* what it held before, or NULL */
    bool is_root;
    uint32_t cluster;
    Bytes entries;
    ShortNames short_names;
    size_t searched[MAX_NAME_ENTRIES + 1]; /* no run of so many free entries lies before this */
} Directory;

static void add_job(Plan *plan, Job job)
{
    plan->jobs = alloc_resize(plan->jobs, (plan->job_count + 1) * sizeof job);
    plan->jobs[plan->job_count++] = job;
}

/* Makes the chain at `*first` longer, or starts it if that is 0. */
static bool extend_chain(Plan *plan, uint32_t *first, uint64_t clusters, const Node *for_node,
                         Error *error)
{
    FatVolume *volume = plan->volume;
    uint32_t last = *first;
    while (last && volume_has_cluster(volume, volume_link(volume, last)))
        last = volume_link(volume, last);
    for (; clusters; clusters--) {
        while (plan->next_free < volume->cluster_end && volume_link(volume, plan->next_free))
            plan->next_free++;
        if (plan->next_free == volume->cluster_end)
            return error_set(error, "%s: no room for it: the disk is full; it had %llu KiB free",
                             for_node->origin, (unsigned long long)plan->free_bytes >> 10);
        if (last)
            volume_set_link(volume, last, plan->next_free);
        else
            *first = plan->next_free;
        last = plan->next_free;
        volume_set_link(volume, last, UINT32_MAX);
    }
    return true;
}

static bool grow_directory(Plan *plan, Directory *directory, const Node *for_node, Error *error)
{
    Bytes *entries = &directory->entries;
    uint32_t more = plan->volume->cluster_bytes;
    if (directory->is_root && !directory->cluster)
        return error_set(error, "%s: no room for it: the root folder is full; put it in a folder",
                         for_node->origin);
    if (entries->size >= MAX_ENTRIES * ENTRY_BYTES)
        return error_set(error, "%s: no room for it: a FAT folder cannot hold so many names",
                         for_node->origin);
    entries->data = alloc_resize(entries->data, entries->size + more);
    memset(entries->data + entries->size, 0, more);
    entries->size += more;
    return extend_chain(plan, &directory->cluster, 1, for_node, error);
}

/* Gives the slot of its short entry. */
static bool add_name(Plan *plan, Directory *directory, const Node *node, uint32_t *slot,
                     Error *error)
{
    const char *problem = name_problem(node->name);
    if (problem)
        return error_set(error, "%s: %s", node->origin, problem);
    uint8_t name[MAX_NAME_ENTRIES][ENTRY_BYTES];
    unsigned count = name_encode(node->name, &directory->short_names, name);
    size_t end = directory->searched[count];
    for (unsigned run = 0; run < count; end += ENTRY_BYTES) {
        if (end == directory->entries.size && !grow_directory(plan, directory, node, error))
            return false;
        uint8_t mark = directory->entries.data[end];
        run = mark == ENTRY_END || mark == ENTRY_DELETED ? run + 1 : 0;
    }
    memcpy(directory->entries.data + end - count * ENTRY_BYTES, name, count * ENTRY_BYTES);
    directory->searched[count] = end;
    *slot = end / ENTRY_BYTES - 1;
    return true;
}

static void describe(Directory *directory, uint32_t slot, const Node *node, uint32_t cluster)
{
    uint8_t *entry = directory->entries.data + slot * ENTRY_BYTES;
    uint32_t stamp = stamp_encode(node->modified);
    entry[ENTRY_ATTRIBUTES] |= node->is_folder ? ATTRIBUTE_FOLDER : ATTRIBUTE_ARCHIVE;
    store_le32(entry + ENTRY_CREATED, stamp);
    store_le16(entry + ENTRY_ACCESS_DATE, stamp >> 16);
    store_le32(entry + ENTRY_MODIFIED, stamp);
    store_le16(entry + ENTRY_CLUSTER_HIGH, cluster >> 16);
    store_le16(entry + ENTRY_CLUSTER_LOW, cluster);
    store_le32(entry + ENTRY_SIZE, node->size);
}

static bool plan_directory(Plan *plan, Directory *directory, const Node *folder, Error *error);

static bool plan_new_folder(Plan *plan, Directory *parent, const Node *folder, Error *error)
{
    Directory directory = {0};
    uint32_t slot = 0;
    if (!add_name(plan, parent, folder, &slot, error) ||
        !grow_directory(plan, &directory, folder, error)) {
        free(directory.entries.data);
        return false;
    }
    describe(parent, slot, folder, directory.cluster);
    memcpy(directory.entries.data, ".          ", SHORT_NAME_BYTES);
    memcpy(directory.entries.data + ENTRY_BYTES, "..         ", SHORT_NAME_BYTES);
    describe(&directory, 0, folder, directory.cluster);
    describe(&directory, 1, folder, parent->is_root ? 0 : parent->cluster);
    return plan_directory(plan, &directory, folder, error);
}

static bool plan_old_folder(Plan *plan, const Node *old, const Node *folder, Error *error)
{
    Directory directory = {
        .old = old, .is_root = old == plan->volume->root, .cluster = old->cluster};
    Bytes *entries = &directory.entries;
    if (!volume_read_directory(plan->volume, old, entries, error))
        return false;
    /* Stale entries past the end mark would become valid when the mark moves, so clear them. */
    size_t end = 0;
    while (end < entries->size && entries->data[end] != ENTRY_END)
        end += ENTRY_BYTES;
    memset(entries->data + end, 0, entries->size - end);
    return plan_directory(plan, &directory, folder, error);
}

static bool plan_file(Plan *plan, Directory *directory, const Node *old, const Node *file,
                      Error *error)
{
    if (file->size > UINT32_MAX)
        return error_set(error, "%s: FAT cannot hold a file of 4 GiB or more", file->origin);
    if (old && !plan->replace)
        return error_set(error, "%s: is there already; --force replaces it", old->origin);
    Job job = {.file = file, .replaced_cluster = old ? old->cluster : 0};
    uint32_t slot = old ? old->slot : 0;
    if ((!old && !add_name(plan, directory, file, &slot, error)) ||
        !extend_chain(plan, &job.cluster, volume_clusters_for(plan->volume, file->size), file,
                      error))
        return false;
    describe(directory, slot, file, job.cluster);
    add_job(plan, job);
    plan->file_bytes += file->size;
    return true;
}

static bool plan_child(Plan *plan, Directory *directory, const Node *folder, const Node *child,
                       Error *error)
{
    const Node *old = directory->old ? node_find(directory->old, child->name) : NULL;
    if (old && old->is_folder != child->is_folder)
        return error_set(error, "%s: is there already, as a %s", old->origin,
                         old->is_folder ? "folder" : "file");
    const Node *by_alias = old ? node_find(folder, old->alias) : NULL;
    if (by_alias && by_alias != child)
        return error_set(error, "%s: on this disk it is the same as %s", child->origin,
                         by_alias->origin);
    if (!child->is_folder)
        return plan_file(plan, directory, old, child, error);
    return old ? plan_old_folder(plan, old, child, error)
               : plan_new_folder(plan, directory, child, error);
}

/* Takes the entries over. Short names go first, so that no alias can take one's place. */
static bool plan_directory(Plan *plan, Directory *directory, const Node *folder, Error *error)
{
    bool ok = true;
    directory->short_names = short_names_of(directory->entries);
    for (int is_short = 1; is_short >= 0; is_short--)
        for (size_t i = 0; ok && i < folder->count; i++)
            if (name_is_short(folder->children[i]->name) == is_short)
                ok = plan_child(plan, directory, folder, folder->children[i], error);
    short_names_free(&directory->short_names);
    add_job(plan, (Job){.cluster = directory->cluster,
                        .entries = directory->entries,
                        .is_live = directory->old});
    return ok;
}

/* Writes the next sectors of a chain, with one call for each run of neighbours. */
static bool write_along(const FatVolume *volume, Cursor *cursor, const uint8_t *sectors,
                        uint32_t count, Error *error)
{
    uint32_t first = volume_next_lba(volume, cursor), written = 0;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t lba = i < count ? volume_next_lba(volume, cursor) : 0;
        if (lba == first + i - written)
            continue;
        if (!image_write_run(volume->image, first, i - written,
                             sectors + written * FAT_SECTOR_BYTES, error))
            return false;
        first = lba;
        written = i;
    }
    return true;
}

/* Directories do not count, so that nobody is asked to stop once the disk has begun to change. */
static bool report_progress(Plan *plan, const Job *job, size_t bytes, Error *error)
{
    const FatProgress *progress = &plan->volume->progress;
    return !job->file || !progress->report ||
           progress->report(progress->user, plan->done_bytes += bytes, plan->file_bytes, error);
}

static bool write_job(Plan *plan, const Job *job, Error *error)
{
    enum { CHUNK_BYTES = 1 << 16 };
    const Node *file = job->file;
    const uint8_t *data = file ? file->data : job->entries.data;
    uint64_t size = file ? file->size : job->entries.size;
    FILE *source = file && !data ? fopen(file->origin, "rb") : NULL;
    bool ok = !file || data || source || error_from_errno(error, file->origin);
    Cursor cursor = {job->cluster, 0};
    for (uint64_t done = 0; ok && done < size; done += CHUNK_BYTES) {
        uint8_t chunk[CHUNK_BYTES];
        size_t part = MIN(size - done, sizeof chunk);
        uint32_t sectors = (part + FAT_SECTOR_BYTES - 1) / FAT_SECTOR_BYTES;
        memset(chunk + part, 0, sectors * FAT_SECTOR_BYTES - part);
        if (data)
            memcpy(chunk, data + done, part);
        else if (source && fread(chunk, 1, part, source) != part)
            ok = error_set(error, "%s: %s", file->origin,
                           ferror(source) ? strerror(errno) : "it shrank while being read");
        ok = ok && write_along(plan->volume, &cursor, chunk, sectors, error) &&
             report_progress(plan, job, part, error);
    }
    if (source)
        fclose(source);
    return ok;
}

static bool write_jobs(Plan *plan, bool live, Error *error)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].is_live == live && !write_job(plan, &plan->jobs[i], error))
            return false;
    return true;
}

/* Writes each sector of the table that has changed, taking it `from` either version. */
static bool write_table(const Plan *plan, const uint8_t *from, Error *error)
{
    const FatVolume *volume = plan->volume;
    for (uint32_t i = 0; i < volume->table_sectors; i++) {
        size_t at = (size_t)i * FAT_SECTOR_BYTES;
        if (memcmp(volume->table + at, plan->table_on_disk + at, FAT_SECTOR_BYTES) == 0)
            continue;
        for (unsigned copy = 0; copy < volume->copies; copy++)
            if (!image_write(volume->image, volume->table_lba + copy * volume->table_sectors + i,
                             from + at, error))
                return false;
    }
    return true;
}

/*
 * Images are sparse, so a full host can refuse any sector's first write. Rewriting the table and
 * the directories with their present contents makes that failure come before any change.
 */
static bool reserve_space(const Plan *plan, Error *error)
{
    const FatVolume *volume = plan->volume;
    for (const Job *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        Cursor cursor = {job->cluster, 0};
        for (size_t done = 0; job->is_live && done < job->entries.size; done += FAT_SECTOR_BYTES) {
            uint8_t sector[FAT_SECTOR_BYTES];
            uint32_t lba = volume_next_lba(volume, &cursor);
            if (!image_read(volume->image, lba, sector, error) ||
                !image_write(volume->image, lba, sector, error))
                return false;
        }
    }
    return write_table(plan, plan->table_on_disk, error);
}

static bool write_free_count(const Plan *plan, Error *error)
{
    const FatVolume *volume = plan->volume;
    uint8_t info[FAT_SECTOR_BYTES] = {0};
    if (volume->info_lba && !image_read(volume->image, volume->info_lba, info, error))
        return false;
    if (memcmp(info, INFO_SIGNATURE, strlen(INFO_SIGNATURE)) != 0)
        return true;
    store_le32(info + INFO_FREE_COUNT, volume_free_clusters(volume));
    store_le32(info + INFO_NEXT_FREE, plan->next_free);
    return image_write(volume->image, volume->info_lba, info, error);
}

/* In this order, being killed can at worst leave clusters that no file uses. */
static bool write_plan(Plan *plan, Error *error)
{
    FatVolume *volume = plan->volume;
    if (!write_jobs(plan, false, error) || !reserve_space(plan, error) ||
        !write_table(plan, volume->table, error) || !write_jobs(plan, true, error))
        return false;
    memcpy(plan->table_on_disk, volume->table, (size_t)volume->table_sectors * FAT_SECTOR_BYTES);
    for (size_t i = 0; i < plan->job_count; i++) {
        for (uint32_t at = plan->jobs[i].replaced_cluster; volume_has_cluster(volume, at);) {
            uint32_t next = volume_link(volume, at);
            volume_set_link(volume, at, 0);
            at = next;
        }
    }
    return write_table(plan, volume->table, error) && write_free_count(plan, error);
}

void fat_watch(FatVolume *volume, FatProgress progress)
{
    volume->progress = progress;
}

bool fat_add(FatVolume *volume, const Node *folder, bool replace, Error *error)
{
    if (!node_check(volume->root, error))
        return error_set(error, "%s; repair the disk before adding to it", error->message);
    size_t table_bytes = (size_t)volume->table_sectors * FAT_SECTOR_BYTES;
    Plan plan = {.volume = volume,
                 .replace = replace,
                 .next_free = FIRST_CLUSTER,
                 .free_bytes = fat_free_bytes(volume),
                 .table_on_disk = memcpy(alloc_zeroed(table_bytes), volume->table, table_bytes)};
    bool ok = node_check(folder, error) && plan_old_folder(&plan, volume->root, folder, error) &&
              write_plan(&plan, error);
    for (size_t i = 0; i < plan.job_count; i++)
        free(plan.jobs[i].entries.data);
    free(plan.jobs);
    free(plan.table_on_disk);
    return ok;
}
