/* Saved states as files. docs/states.md gives the format. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "machine/internal.h"

#define MAGIC "z486xl state"

enum {
    FORMAT_VERSION = 1,
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 4,
    HEADER_BYTES = LENGTH_AT + 4,
    MAX_STATE_BYTES = 1 << 30,
    CHUNK_BYTES = 1 << 16,
};

static bool write_records(const char *path, Bytes records, Error *error)
{
    if (records.size > MAX_STATE_BYTES)
        return error_set(error, "%s: the state would exceed the limit of 1 GiB", path);
    uLongf packed = compressBound(records.size);
    uint8_t *file = alloc_zeroed(HEADER_BYTES + packed);
    memcpy(file, MAGIC, VERSION_AT);
    store_le32(file + VERSION_AT, FORMAT_VERSION);
    store_le32(file + LENGTH_AT, (uint32_t)records.size);
    int result = compress2(file + HEADER_BYTES, &packed, records.data, records.size, Z_BEST_SPEED);
    bool ok = result == Z_OK ? file_replace(path, file, HEADER_BYTES + packed, error)
                             : error_set(error, "%s: %s", path, zError(result));
    free(file);
    return ok;
}

/* Memory grows with what the file yields, not with what its header claims. */
static bool inflate_records(FILE *file, size_t size, Bytes *records)
{
    uint8_t packed[CHUNK_BYTES];
    z_stream stream = {0};
    size_t room = 0;
    int result = inflateInit(&stream);
    while (result == Z_OK && stream.total_in <= compressBound(size)) {
        if (!stream.avail_in) {
            stream.next_in = packed;
            stream.avail_in = fread(packed, 1, sizeof packed, file);
        }
        if (!stream.avail_out) {
            room = MIN(MAX(2 * room, CHUNK_BYTES), size + 1);
            records->data = alloc_resize(records->data, room);
            stream.next_out = records->data + stream.total_out;
            stream.avail_out = room - stream.total_out;
        }
        result = inflate(&stream, Z_NO_FLUSH);
    }
    records->size = stream.total_out;
    inflateEnd(&stream);
    return result == Z_STREAM_END && records->size == size;
}

static bool unpack(FILE *file, Bytes *records, Error *error)
{
    uint8_t header[HEADER_BYTES];
    size_t got = fread(header, 1, sizeof header, file);
    if (ferror(file))
        return error_set(error, "%s", strerror(errno));
    if (got < HEADER_BYTES || memcmp(header, MAGIC, VERSION_AT) != 0)
        return error_set(error, got ? "not a saved state" : "the file is empty");
    uint32_t version = load_le32(header + VERSION_AT), size = load_le32(header + LENGTH_AT);
    if (version > FORMAT_VERSION)
        return error_set(error, "saved in format %" PRIu32 ", which needs a later z486xl", version);
    if (size > MAX_STATE_BYTES)
        return error_set(error, "the saved state is damaged, or larger than the limit of 1 GiB");
    return inflate_records(file, size, records) ||
           error_set(error, "the saved state is truncated or damaged");
}

bool machine_is_state_file(const char *path)
{
    char start[VERSION_AT];
    return file_read_start(path, start, sizeof start) == sizeof start &&
           memcmp(start, MAGIC, sizeof start) == 0;
}

/* Hands the file's fields to `use`. Every message names the file. */
static bool with_state(const char *path, bool (*use)(void *target, State *state, Error *error),
                       void *target, Error *error)
{
    /* A state is read twice: for its options, and then for the machine. */
    if (file_is_special(path))
        return error_set(error, "%s: not an ordinary file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_from_errno(error, path);
    Bytes records = {0};
    bool ok = unpack(file, &records, error);
    fclose(file);
    if (ok) {
        State *state = state_create_loader(records.data, records.size);
        ok = state_ok(state, error) && use(target, state, error);
        state_destroy(state);
    }
    free(records.data);
    return ok || error_set(error, "%s: %s", path, error->message);
}

bool z486xl_machine_save(Z486xlMachine *machine, const char *path, Z486xlError *error)
{
    State *state = state_create_saver();
    config_serialize(&machine->config, state);
    board_serialize(machine->board, state);
    bool ok = write_records(path, state_bytes(state), error);
    state_destroy(state);
    return ok;
}

static bool load_config(void *target, State *state, Error *error)
{
    Config config = *(Config *)target;
    config_serialize(&config, state);
    if (!state_ok(state, error))
        return false;
    *(Config *)target = config;
    return true;
}

bool z486xl_config_from_state(Z486xlConfig *config, const char *path, Z486xlError *error)
{
    return with_state(path, load_config, config, error);
}

static bool state_fits(const Machine *machine, State *state, Error *error)
{
    Config saved = machine->config;
    if (!load_config(&saved, state, error))
        return false;
    if (saved.ram != machine->config.ram)
        return error_set(error, "saved with --ram-mb %u, unlike this machine",
                         config_ram_bytes(&saved) >> 20);
    return media_set_fits(&machine->board->media, state, error);
}

static bool load_board(void *target, State *state, Error *error)
{
    Machine *machine = target;
    if (!state_fits(machine, state, error))
        return false;
    MediaSet media = media_set_reopen(&machine->board->media, &machine->log);
    Board *board = board_create(&machine->config, &machine->roms, media, &machine->log);
    board_serialize(board, state);
    if (!state_ok(state, error)) {
        board_destroy(board);
        return false;
    }
    if (memcmp(&board->rom_hashes, &machine->roms.hashes, sizeof(RomHashes)) != 0)
        log_line(&machine->log, "the state was saved with other ROMs, and runs on with those");
    board->port_listener = machine->board->port_listener;
    sound_connect(&board->sound, machine->renderer);
    board_destroy(machine->board);
    machine->board = board;
    return true;
}

bool machine_load_fields(Machine *machine, State *state, Error *error)
{
    return load_board(machine, state, error);
}

bool machine_reconfigure(Machine *machine, const Config *config, Error *error)
{
    Config before = machine->config;
    State *saver = state_create_saver();
    board_serialize(machine->board, saver);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    machine->config = *config;
    bool ok = load_board(machine, loader, error);
    if (!ok)
        machine->config = before;
    state_destroy(loader);
    state_destroy(saver);
    return ok;
}

bool z486xl_machine_load(Z486xlMachine *machine, const char *path, Z486xlError *error)
{
    return with_state(path, load_board, machine, error);
}
