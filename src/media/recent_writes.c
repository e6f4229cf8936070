#include "media/recent_writes.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "media/fat/fat.h"

#define BURST_GAP_CLK (2 * CLOCK_HZ)

/* Each check reads the whole FAT and every directory. */
enum { MAX_CHECKS = 1000 };

static void drop_oldest(RecentWrites *writes)
{
    free(writes->ring[writes->first].old);
    writes->first = (writes->first + 1) % RECENT_WRITES;
    writes->count--;
}

void recent_writes_clear(RecentWrites *writes)
{
    while (writes->count)
        drop_oldest(writes);
}

void recent_writes_advance(RecentWrites *writes, Clock now)
{
    if (now - writes->last > BURST_GAP_CLK)
        recent_writes_clear(writes);
    writes->last = now;
}

/* The place in the ring of the write that has `age` newer ones. */
static uint32_t place_of(const RecentWrites *writes, uint32_t age)
{
    return (writes->first + writes->count - 1 - age) % RECENT_WRITES;
}

void recent_writes_add(RecentWrites *writes, uint32_t lba, const uint8_t *old)
{
    RecentWrite *newest = &writes->ring[place_of(writes, 0)];
    bool zeros = sector_is_zeros(old);
    if (writes->count && zeros && !newest->old && newest->lba + newest->count == lba) {
        newest->count++;
        return;
    }
    if (writes->count == RECENT_WRITES)
        drop_oldest(writes);
    writes->count++;
    writes->ring[place_of(writes, 0)] = (RecentWrite){
        lba, 1, zeros ? NULL : memcpy(alloc_zeroed(IMAGE_SECTOR_BYTES), old, IMAGE_SECTOR_BYTES)};
}

/* The image as it was some writes ago. */
typedef struct EarlierImage {
    Overlay *undone;
    uint8_t *checked; /* a bit for each sector that a check has read */
} EarlierImage;

static const uint8_t *read_earlier(void *user, uint32_t lba)
{
    EarlierImage *earlier = user;
    earlier->checked[lba / 8] |= 1 << lba % 8;
    return overlay_find(earlier->undone, lba);
}

/* Returns whether that can change the count of faults, which a file's contents cannot. */
static bool undo(EarlierImage *earlier, const RecentWrite *write)
{
    static const uint8_t zeros[IMAGE_SECTOR_BYTES];
    bool matters = false;
    for (uint32_t lba = write->lba; lba < write->lba + write->count; lba++) {
        overlay_put(earlier->undone, lba, write->old ? write->old : zeros);
        matters |= bit(earlier->checked[lba / 8], lba % 8);
    }
    return matters;
}

void recent_writes_find_whole(const RecentWrites *writes, const Image *image, Overlay *sectors)
{
    EarlierImage earlier = {sectors, alloc_zeroed(image->sectors / 8 + 1)};
    Image view = *image;
    view.filter = (ImageFilter){&earlier, .read = read_earlier};

    uint64_t fewest = fat_count_faults(&view);
    uint32_t best = 0;
    for (uint32_t age = 0, checks = 0; fewest && age < writes->count && checks < MAX_CHECKS;
         age++) {
        if (!undo(&earlier, &writes->ring[place_of(writes, age)]))
            continue;
        checks++;
        uint64_t faults = fat_count_faults(&view);
        if (faults < fewest) {
            fewest = faults;
            best = age + 1;
        }
    }
    overlay_clear(sectors);
    for (uint32_t age = 0; age < best; age++)
        undo(&earlier, &writes->ring[place_of(writes, age)]);
    free(earlier.checked);
}
