/* Saved states as files. docs/states.md gives the format. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "machine/machine.h"

#define MAGIC "z486xl state"

enum {
    FORMAT_VERSION = 1,
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 4,
    HEADER_BYTES = LENGTH_AT + 4,
    MAX_STATE_BYTES = 1 << 30,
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

static bool unpack(Bytes file, Bytes *records, Error *error)
{
    if (file.size < HEADER_BYTES || memcmp(file.data, MAGIC, VERSION_AT) != 0)
        return error_set(error, file.size ? "not a saved state" : "the file is empty");
    uint32_t version = load_le32(file.data + VERSION_AT);
    if (version > FORMAT_VERSION)
        return error_set(error, "saved in format %" PRIu32 ", which needs a later z486xl", version);

    uLongf size = load_le32(file.data + LENGTH_AT);
    if (size <= MAX_STATE_BYTES) {
        *records = (Bytes){alloc_zeroed(size + 1), size};
        int result =
            uncompress(records->data, &size, file.data + HEADER_BYTES, file.size - HEADER_BYTES);
        if (result == Z_OK && size == records->size)
            return true;
    }
    return error_set(error, "the saved state is truncated or damaged");
}

bool machine_is_state_file(const char *path)
{
    char start[VERSION_AT];
    FILE *file = fopen(path, "rb");
    bool is_state =
        file && fread(start, sizeof start, 1, file) && !memcmp(start, MAGIC, sizeof start);
    if (file)
        fclose(file);
    return is_state;
}

/* Hands the file's fields to `use`. Every message names the file. */
static bool with_state(const char *path, bool (*use)(void *target, State *state, Error *error),
                       void *target, Error *error)
{
    Bytes file, records = {0};
    if (!file_read(path, compressBound(MAX_STATE_BYTES) + HEADER_BYTES, &file, error))
        return false;
    bool ok = unpack(file, &records, error);
    free(file.data);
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
