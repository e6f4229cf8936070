#include "trace/card_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/path.h"
#include "trace/format.h"
#include "trace/input.h"

enum { STATE_MAGIC = 0x41545356, STATE_VERSION = 2 };
enum { MAX_TMUS = 3, MAX_WRITES = 1 << 20, USUAL_MEMORY_BYTES = TRACE_MEMORY_MB << 20 };

typedef struct StateHeader {
    uint32_t magic, version, frame_number, card_type;
    uint32_t frame_buffer_bytes, texture_bytes, tmu_count, write_count;
    uint32_t flags, row_bytes, draw_offset, aux_offset;
    uint32_t width, height, reserved[2];
} StateHeader;

_Static_assert(sizeof(StateHeader) == 64 && sizeof(SstRegisterWrite) == 8, "the file's layout");

static bool read_header(InputFile *input, StateHeader *header, Error *error)
{
    const char *path = input->path;
    if (!trace_input_read_all(input, header, sizeof *header, "the header", error))
        return false;
    if (header->magic != STATE_MAGIC)
        return error_set(error, "%s: not a SpinalVoodoo state: it does not begin with VSTA", path);
    if (header->version != STATE_VERSION)
        return error_set(error, "%s: state version %" PRIu32 ", but only version %d is known", path,
                         header->version, STATE_VERSION);
    if (header->frame_buffer_bytes > SST_FBI_BYTES || header->texture_bytes > SST_TMU_BYTES ||
        header->tmu_count > MAX_TMUS || header->write_count > MAX_WRITES)
        return error_set(error,
                         "%s: its sizes are past the limits of 8 MiB a chip, %d TMUs and %d writes",
                         path, MAX_TMUS, MAX_WRITES);
    return true;
}

static bool load_registers(InputFile *input, const StateHeader *header, Sst *sst,
                           uint32_t *fbz_mode, Error *error)
{
    /* The header gives the picture's size even if no write does. */
    if (header->width && header->height)
        sst_preload_register(sst, (SstRegisterWrite){HOST_VIDEO_DIMENSIONS,
                                                     header->height << 16 | (header->width - 1)});
    for (uint32_t i = 0; i < header->write_count; i++) {
        SstRegisterWrite write;
        if (!trace_input_read_all(input, &write, sizeof write, "the registers", error))
            return false;
        write.offset %= WINDOW_LFB;
        if (host_register_reached(write.offset) == HOST_FBZ_MODE)
            *fbz_mode = write.data;
        sst_preload_register(sst, write);
    }
    return true;
}

/* Without `sst`, the bytes are passed over. */
static bool load_chip(InputFile *input, uint32_t size, Sst *sst, uint32_t address, const char *what,
                      Error *error)
{
    uint8_t block[64 << 10];
    for (uint32_t at = 0; at < size; at += sizeof block) {
        size_t bytes = MIN(size - at, sizeof block);
        if (!trace_input_read_all(input, block, bytes, what, error))
            return false;
        bool is_blank = !block[0] && memcmp(block, block + 1, bytes - 1) == 0;
        if (sst && !is_blank) /* the host spends nothing on pages that are never touched */
            sst_write_memory(sst, address + at, block, bytes);
    }
    return true;
}

static bool load_memory(InputFile *input, const StateHeader *header, Sst *sst, Error *error)
{
    bool ok = load_chip(input, header->frame_buffer_bytes, sst, 0, "the frame buffer", error);
    for (uint32_t tmu = 0; ok && tmu < header->tmu_count; tmu++) /* the board has only the first */
        ok = load_chip(input, header->texture_bytes, tmu ? NULL : sst, SST_FBI_BYTES,
                       "the texture memory", error);
    return ok && (trace_input_at_end(input)
                      ? trace_input_ok(input, error)
                      : error_set(error, "%s: longer than its header says", input->path));
}

char *card_state_beside(const char *trace_file)
{
    char *folder = path_folder(trace_file), *path = trace_input_find(folder, "state.bin");
    free(folder);
    return path;
}

bool card_state_load(const char *path, Sst *sst, uint32_t *fbz_mode, Error *error)
{
    InputFile input;
    if (!trace_input_open(&input, path, error))
        return false;
    StateHeader header;
    bool ok = read_header(&input, &header, error) &&
              load_registers(&input, &header, sst, fbz_mode, error) &&
              load_memory(&input, &header, sst, error);
    trace_input_close(&input);
    /* The buffer being drawn to is the back one. */
    uint32_t buffer_bytes = sst_layout(sst).buffer_bytes;
    if (ok && buffer_bytes)
        sst_preload_displayed(sst, header.draw_offset / buffer_bytes % 2 == 0);
    return ok;
}

static void put_bytes(Bytes *file, const void *data, size_t size)
{
    file->data = alloc_resize(file->data, file->size + size);
    memcpy(file->data + file->size, data, size);
    file->size += size;
}

/* Other players have 4 MiB a chip, so the rest is written only if something is there. */
static uint32_t bytes_in_use(const uint8_t *memory, uint32_t size)
{
    for (uint32_t at = USUAL_MEMORY_BYTES; at < size; at++)
        if (memory[at])
            return size;
    return USUAL_MEMORY_BYTES;
}

bool card_state_save(const char *path, Sst *sst, uint32_t frame_number, Error *error)
{
    SstLayout layout = sst_layout(sst);
    const uint8_t *fbi = sst_fbi_memory(sst), *tmu = sst_tmu_memory(sst);
    StateHeader header = {.magic = STATE_MAGIC,
                          .version = STATE_VERSION,
                          .frame_number = frame_number,
                          .frame_buffer_bytes = bytes_in_use(fbi, SST_FBI_BYTES),
                          .texture_bytes = bytes_in_use(tmu, SST_TMU_BYTES),
                          .tmu_count = 1,
                          .row_bytes = layout.row_bytes,
                          .draw_offset = layout.back * layout.buffer_bytes,
                          .aux_offset = layout.aux * layout.buffer_bytes,
                          .width = layout.width,
                          .height = layout.height};
    SstRegisterWrite writes[SST_MAX_REGISTER_WRITES];
    header.write_count = (uint32_t)sst_list_registers(sst, writes);
    Bytes file = {0};
    put_bytes(&file, &header, sizeof header);
    put_bytes(&file, writes, header.write_count * sizeof *writes);
    put_bytes(&file, fbi, header.frame_buffer_bytes);
    put_bytes(&file, tmu, header.texture_bytes);
    bool ok = file_replace(path, file.data, file.size, error);
    free(file.data);
    return ok;
}
