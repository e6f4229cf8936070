#include "media/undo_log.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

#define MAGIC "z486xl undo"

/* A record begins with a sector's number, or with one of these. */
#define TAG_ZEROS UINT32_C(0x80000000) /* added to the number of a sector that held only zeros */
#define TAG_MARK  UINT32_MAX

enum { FORMAT_VERSION = 1, TAG_BYTES = 4, RECORD_BYTES = TAG_BYTES + IMAGE_SECTOR_BYTES };
enum { BUFFER_BYTES = 1 << 16 };

/* As in the file. Hosts are little-endian. */
typedef struct UndoHeader {
    char magic[sizeof MAGIC];
    uint32_t version, sectors;
    /*
     * The image's fingerprint, less the term of the sector that was written last. That stays true
     * whether or not a kill came between the write of this header and that of the sector.
     */
    uint32_t last_lba;
    uint64_t other_sectors;
    uint64_t end; /* of the last whole record */
    uint64_t interrupted;
    Aside asides[UNDO_LOG_ASIDES]; /* the newest first */
} UndoHeader;

_Static_assert(sizeof(UndoHeader) == 128, "the header has no padding");

struct UndoLog {
    Image *image;
    char *path;
    HostFile file; /* zeroed while there is none */
    UndoHeader header;
    uint64_t limit;
    uint8_t *logged; /* a bit for each sector that has a record since the last mark */
};

typedef struct UndoRecord {
    uint64_t offset;
    uint32_t tag;
    uint64_t fingerprint;  /* of a mark */
    const uint8_t *sector; /* otherwise */
} UndoRecord;

typedef struct UndoReader {
    const UndoLog *log;
    uint64_t next, buffered_from, buffered_to;
    uint8_t buffer[BUFFER_BYTES];
} UndoReader;

/* False at the end, or at the first record that is damaged. */
static bool read_record(UndoReader *reader, UndoRecord *record)
{
    static const uint8_t zeros[IMAGE_SECTOR_BYTES];
    const UndoLog *log = reader->log;
    uint64_t at = reader->next, end = log->header.end;
    if (at + TAG_BYTES > end)
        return false;
    if (MIN(at + RECORD_BYTES, end) > reader->buffered_to) {
        reader->buffered_from = at;
        reader->buffered_to = MIN(at + BUFFER_BYTES, end);
        if (!host_file_read(&log->file, at, reader->buffer, reader->buffered_to - at, &(Error){0}))
            return false;
    }
    const uint8_t *bytes = reader->buffer + (at - reader->buffered_from);
    uint32_t tag = load_le32(bytes);
    reader->next += tag == TAG_MARK   ? TAG_BYTES + sizeof record->fingerprint
                    : tag & TAG_ZEROS ? TAG_BYTES
                                      : RECORD_BYTES;
    if (reader->next > end)
        return false;
    *record = (UndoRecord){at, tag, .sector = tag & TAG_ZEROS ? zeros : bytes + TAG_BYTES};
    if (tag == TAG_MARK)
        memcpy(&record->fingerprint, bytes + TAG_BYTES, sizeof record->fingerprint);
    return tag == TAG_MARK || (tag & ~TAG_ZEROS) < log->image->sectors;
}

static bool has_marks(const UndoLog *log)
{
    return log->header.end > sizeof log->header;
}

static bool write_header(UndoLog *log, Error *error)
{
    return host_file_write(&log->file, 0, &log->header, sizeof log->header, error);
}

static void forget_logged(UndoLog *log)
{
    free(log->logged);
    log->logged = alloc_zeroed(log->image->sectors / 8 + 1);
}

UndoLog *undo_log_open(Image *image, uint64_t limit)
{
    UndoLog *log = alloc_zeroed(sizeof *log);
    char *full = file_full_path(image->name);
    *log = (UndoLog){image, alloc_printf("%s.undo", full), .limit = limit};
    free(full);
    forget_logged(log);

    UndoHeader *header = &log->header;
    Error ignored;
    if (!host_file_open(&log->file, log->path, image->file.writable, &ignored) ||
        !host_file_read(&log->file, 0, header, sizeof *header, &ignored) ||
        memcmp(header->magic, MAGIC, sizeof MAGIC) != 0 || header->version != FORMAT_VERSION) {
        host_file_close(&log->file);
        *header = (UndoHeader){MAGIC, .version = FORMAT_VERSION};
    }
    if (header->sectors != image->sectors || header->last_lba >= image->sectors ||
        header->end > log->file.size) {
        header->sectors = image->sectors;
        header->last_lba = 0;
        header->end = header->interrupted = 0;
    }
    return log;
}

void undo_log_close(UndoLog *log)
{
    if (!log)
        return;
    host_file_close(&log->file);
    free(log->logged);
    free(log->path);
    free(log);
}

const char *undo_log_path(const UndoLog *log)
{
    return log->path;
}

static uint64_t last_sector_term(const UndoLog *log)
{
    uint8_t sector[IMAGE_SECTOR_BYTES] = {0};
    image_read(log->image, log->header.last_lba, sector, &(Error){0});
    return image_sector_term(log->header.last_lba, sector);
}

/* Whether every change to the image since the first mark has passed through the log. */
static bool follows_image(const UndoLog *log)
{
    return has_marks(log) &&
           log->header.other_sectors + last_sector_term(log) == image_fingerprint(log->image);
}

/* Replaces the file by one that holds only the records from an offset on. */
static bool keep_from(UndoLog *log, uint64_t offset, Error *error)
{
    UndoHeader header = log->header;
    header.end = sizeof header + header.end - offset;
    HostFile draft;
    if (!host_file_create_draft(&draft, log->path, &log->image->file, error))
        return false;
    bool ok = host_file_write(&draft, 0, &header, sizeof header, error);
    uint8_t buffer[BUFFER_BYTES];
    for (uint64_t at = offset; ok && at < log->header.end; at += sizeof buffer) {
        size_t size = MIN(sizeof buffer, log->header.end - at);
        ok = host_file_read(&log->file, at, buffer, size, error) &&
             host_file_write(&draft, sizeof header + at - offset, buffer, size, error);
    }
    if (!host_file_finish_draft(&draft, log->path, ok, error))
        return false;
    host_file_close(&log->file);
    log->file = draft;
    log->header = header;
    return true;
}

/* Records are of no use without a mark before them. */
static bool drop_older_half(UndoLog *log, Error *error)
{
    UndoReader reader = {log, .next = sizeof log->header};
    for (UndoRecord record; read_record(&reader, &record);)
        if (record.tag == TAG_MARK && log->header.end - record.offset <= log->limit / 2)
            return keep_from(log, record.offset, error);
    return keep_from(log, log->header.end, error);
}

/* The caller writes the header. */
static bool append(UndoLog *log, uint32_t tag, const void *data, size_t size, Error *error)
{
    uint8_t record[RECORD_BYTES];
    store_le32(record, tag);
    memcpy(record + TAG_BYTES, data, size);
    if (!host_file_write(&log->file, log->header.end, record, TAG_BYTES + size, error))
        return false;
    log->header.end += TAG_BYTES + size;
    return true;
}

static bool make_room(UndoLog *log, Error *error)
{
    return log->header.end + RECORD_BYTES <= log->limit || drop_older_half(log, error);
}

bool undo_log_mark(UndoLog *log, Error *error)
{
    if (!log->file.path && (file_size(log->path) || file_is_special(log->path)))
        return error_set(error, "%s: is not an undo log that this z486xl can use", log->path);
    uint64_t fingerprint = image_fingerprint(log->image);
    if (!follows_image(log)) {
        log->header.other_sectors = fingerprint - last_sector_term(log);
        log->header.interrupted = 0;
        if (!keep_from(log, log->header.end, error))
            return false;
    }
    forget_logged(log);
    return make_room(log, error) &&
           append(log, TAG_MARK, &fingerprint, sizeof fingerprint, error) &&
           write_header(log, error);
}

bool undo_log_write(UndoLog *log, uint32_t lba, const uint8_t *old, Error *error)
{
    UndoHeader *header = &log->header;
    bool ok = !has_marks(log) || make_room(log, error);
    if (!has_marks(log))
        return ok;
    uint64_t term = image_sector_term(lba, old);
    if (ok && !bit(log->logged[lba / 8], lba % 8)) {
        ok = sector_is_zeros(old) ? append(log, lba | TAG_ZEROS, old, 0, error)
                                  : append(log, lba, old, IMAGE_SECTOR_BYTES, error);
        log->logged[lba / 8] |= 1 << lba % 8;
    }
    header->other_sectors += last_sector_term(log) - term;
    header->last_lba = lba;
    return write_header(log, error) && ok;
}

static uint64_t fingerprint_with(Image *image, const Overlay *sectors)
{
    uint64_t fingerprint = image_fingerprint(image);
    for (uint32_t i = 0; i < sectors->count; i++) {
        uint32_t lba = sectors->lbas[i];
        uint8_t present[IMAGE_SECTOR_BYTES] = {0};
        image_read(image, lba, present, &(Error){0});
        fingerprint +=
            image_sector_term(lba, overlay_sector(sectors, i)) - image_sector_term(lba, present);
    }
    return fingerprint;
}

bool undo_log_find(UndoLog *log, uint64_t fingerprint, Overlay *sectors)
{
    if (!follows_image(log))
        return false;
    UndoReader reader = {log, .next = sizeof log->header};
    UndoRecord record;
    uint64_t mark = 0;
    while (read_record(&reader, &record))
        if (record.tag == TAG_MARK && record.fingerprint == fingerprint)
            mark = record.offset;
    reader = (UndoReader){log, .next = mark};
    while (mark && read_record(&reader, &record))
        if (record.tag != TAG_MARK && !overlay_find(sectors, record.tag & ~TAG_ZEROS))
            overlay_put(sectors, record.tag & ~TAG_ZEROS, record.sector);

    /* A record can be missing after a full disk or a power cut, so the result is checked. */
    bool found = mark && fingerprint_with(log->image, sectors) == fingerprint;
    if (!found)
        overlay_clear(sectors);
    return found;
}

void undo_log_begin(UndoLog *log)
{
    /* The header goes to the file before the first sector does. */
    if (has_marks(log) && undo_log_mark(log, &(Error){0}))
        log->header.interrupted = image_fingerprint(log->image);
}

void undo_log_end(UndoLog *log)
{
    if (!log->header.interrupted)
        return;
    log->header.interrupted = 0;
    write_header(log, &(Error){0});
}

uint64_t undo_log_interrupted(const UndoLog *log)
{
    return log->header.interrupted;
}

uint64_t undo_log_last_aside(const UndoLog *log)
{
    return log->header.asides[0].number;
}

Aside undo_log_add_aside(UndoLog *log, Aside aside)
{
    Aside *asides = log->header.asides, oldest = asides[UNDO_LOG_ASIDES - 1];
    memmove(asides + 1, asides, (UNDO_LOG_ASIDES - 1) * sizeof *asides);
    asides[0] = aside;
    if (log->file.path)
        write_header(log, &(Error){0});
    return oldest;
}
