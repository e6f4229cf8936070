/* A disk's undo log. Whatever it holds, a load either gives the state's disk or leaves the file. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"
#include "media/undo_log.h"

enum { SECTOR = IMAGE_SECTOR_BYTES, SECTORS = 4, LIMIT = 3 * SECTOR };

static uint8_t disk[SECTORS][SECTOR];
static uint64_t first_fingerprint;

static void write_logged(UndoLog *log, Image *image, uint32_t lba, uint8_t value)
{
    uint8_t old[SECTOR], sector[SECTOR];
    Error error;
    must(image_read(image, lba, old, &error), &error);
    undo_log_write(log, lba, old, &error);
    must(image_overwrite(image, lba, old, memset(sector, value, SECTOR), &error), &error);
}

static Image *open_image(void)
{
    Error error;
    Image *image = image_open(file_of("disk", (Bytes){*disk, sizeof disk}).text, true, &error);
    must(image, &error);
    return image;
}

static void prepare(Seeds *seeds)
{
    Error error;
    memset(disk[1], 1, SECTOR);
    Image *image = open_image();
    UndoLog *log = undo_log_open(image, UNDO_LOG_BYTES);
    first_fingerprint = image_fingerprint(image);
    for (uint32_t lba = 1; lba < SECTORS; lba++) {
        must(undo_log_mark(log, &error), &error);
        write_logged(log, image, lba, 2);
        memset(disk[lba], 2, SECTOR);
    }
    Bytes file;
    must(file_read(undo_log_path(log), UNDO_LOG_BYTES, &file, &error), &error);
    seed_add(seeds, 0, file.data, file.size);
    free(file.data);
    undo_log_close(log);
    image_close(image);
}

static bool run(Bytes input)
{
    take_number(&input, 1);
    file_of("disk.undo", input);
    Image *image = open_image();
    UndoLog *log = undo_log_open(image, LIMIT);
    Overlay sectors;
    overlay_init(&sectors, SECTORS);
    bool found = undo_log_find(log, first_fingerprint, &sectors);
    const uint8_t *second = overlay_find(&sectors, 1);
    must(found ? second && *second == 1 : !sectors.count, &(Error){"the log gave another disk"});

    undo_log_begin(log);
    write_logged(log, image, 0, 3);
    undo_log_end(log);
    undo_log_mark(log, &(Error){0});
    overlay_free(&sectors);
    undo_log_close(log);
    image_close(image);
    return found;
}

const FuzzTarget fuzz_undo_log = {prepare, run, .max_bytes = 4096, .quick_runs = 200};
