/* Saved states as files. docs/states.md gives the format. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"
#include "base/output_kind.h"
#include "base/path.h"
#include "machine/internal.h"

#define MAGIC "z486xl state"

enum {
    FORMAT_VERSION = 1,
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 4,
    HEADER_BYTES = LENGTH_AT + 4,
    MAX_STATE_BYTES = 1 << 30,
    CHUNK_BYTES = 1 << 16,
    MIB = 1 << 20,
    MOST_DEFLATE_RATIO = 1032,
};

static bool write_records(const char *path, Bytes records, Error *error)
{
    if (records.size > MAX_STATE_BYTES)
        return error_set(error, "%s: the state would exceed the limit of 1 GiB", path);
    Bytes file = {alloc_zeroed(HEADER_BYTES), HEADER_BYTES};
    memcpy(file.data, MAGIC, VERSION_AT);
    store_le32(file.data + VERSION_AT, FORMAT_VERSION);
    store_le32(file.data + LENGTH_AT, (uint32_t)records.size);

    Deflater *deflater = deflater_create(WRAPPER_ZLIB);
    ByteRange rest = {records.data, (uint32_t)records.size};
    for (bool done = false; !done;) {
        file.data = alloc_resize(file.data, file.size + MIB);
        ByteRange room = {file.data + file.size, MIB};
        done = deflater_run(deflater, &rest, &room, true);
        file.size += MIB - room.left;
    }
    deflater_destroy(deflater);
    bool ok = file_replace(path, file.data, file.size, error);
    free(file.data);
    return ok;
}

/* One byte more than the header claims shows that the claim is wrong. */
static size_t room_for(size_t size)
{
    return (size / MIB + 1) * MIB;
}

static bool inflate_records(FILE *file, Bytes records)
{
    uint8_t packed[CHUNK_BYTES];
    ByteRange room = {records.data, (uint32_t)records.size + 1};
    Inflater *inflater = inflater_create(WRAPPER_ZLIB);
    InflateResult result = INFLATE_GOES_ON;
    /* A stream may hold any number of empty blocks, but no real one is this long. */
    for (size_t read = 0; result == INFLATE_GOES_ON && room.left && read < 2 * records.size + MIB;
         read += sizeof packed) {
        ByteRange stored = {packed, (uint32_t)fread(packed, 1, sizeof packed, file)};
        result = stored.left ? inflater_run(inflater, &stored, &room) : INFLATE_DAMAGED;
    }
    inflater_destroy(inflater);
    return result == INFLATE_ENDED && room.left == 1;
}

static bool unpack(FILE *file, uint64_t file_bytes, Bytes *records, Error *error)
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
    /* No memory is taken for more than the file could yield. */
    if (size <= file_bytes * MOST_DEFLATE_RATIO)
        *records = (Bytes){alloc_pages(room_for(size)), size};
    return (records->data && inflate_records(file, *records)) ||
           error_set(error, "the saved state is truncated or damaged");
}

/* Hands the file's fields to `use`. Every message names the file. */
static bool with_state(const char *path,
                       bool (*use)(void *target, const char *path, State *state, Error *error),
                       void *target, Error *error)
{
    /* A state is read twice: for its options, and then for the machine. */
    if (file_is_special(path))
        return error_set(error, "%s: not an ordinary file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_from_errno(error, path);
    Bytes records = {0};
    bool ok = unpack(file, file_size(path), &records, error);
    fclose(file);
    if (ok) {
        State *state = state_create_loader(records.data, records.size);
        ok = state_ok(state, error) && use(target, path, state, error);
        state_destroy(state);
    }
    free_pages(records.data, room_for(records.size));
    return ok || error_set(error, "%s: %s", path, error->message);
}

/* The folder that holds the file itself, wherever a link to it is. free() it. */
static char *full_folder(const char *path)
{
    char *full = file_full_path(path), *folder = path_folder(full);
    free(full);
    return folder;
}

/* Where the state was written. It is not part of `crc_state`, and released states lack it. */
static void serialize_folder(OptionPath folder, State *state)
{
    state_enter(state, "config");
    STATE_BUFFER(state, "state_folder", folder, OPTION_PATH_BYTES);
    state_leave(state);
    folder[OPTION_PATH_BYTES - 1] = 0;
}

bool z486xl_machine_save(Z486xlMachine *machine, const char *path, Z486xlError *error)
{
    FileSet in_use = {0};
    machine_list_files(machine, &in_use);
    bool ok =
        output_check(path, OUTPUT_STATE, &in_use, error) && machine_mark_disks(machine, error);
    file_set_free(&in_use);
    if (!ok)
        return false;
    OptionPath saved_in = {0};
    char *folder = full_folder(path);
    snprintf(saved_in, sizeof saved_in, "%s", folder);
    free(folder);

    State *state = state_create_saver();
    machine_note_disk_names(machine);
    config_serialize(&machine->config, state);
    serialize_folder(saved_in, state);
    board_serialize(machine->board, state);
    ok = write_records(path, state_bytes(state), error);
    state_destroy(state);
    return ok;
}

static bool take_if_present(char *option, const char *folder, const char *relative)
{
    char *path = path_join(folder, relative), *full = file_full_path(path);
    bool present = file_size(full) && strlen(full) < OPTION_PATH_BYTES;
    if (present)
        snprintf(option, OPTION_PATH_BYTES, "%s", full);
    free(full);
    free(path);
    return present;
}

/* A state that was copied with its files uses the copies: in the same layout, or else beside it. */
static void follow_move(char *option, const char *saved_in, const char *folder)
{
    if (!*option || option_path_is_none(option) || strcmp(saved_in, folder) == 0)
        return;
    char *relative = *saved_in ? path_relative(option, saved_in) : NULL;
    if (!relative || !take_if_present(option, folder, relative))
        take_if_present(option, folder, path_name(option));
    free(relative);
}

/* A state holds its ROMs, and does not need their files. */
static void forget_if_gone(char *rom)
{
    if (!option_path_is_none(rom) && !file_size(rom))
        *rom = 0;
}

/* `config` has the values for what the state lacks. */
static bool load_config(Config *config, const char *path, State *state, Error *error)
{
    OptionPath saved_in = {0};
    Config saved = *config;
    config_serialize(&saved, state);
    serialize_folder(saved_in, state);
    media_set_pin_boot_drive(&saved, state);
    if (!state_ok(state, error))
        return false;
    char *folder = full_folder(path);
    for (const Option *option = config_pc_options; option->name; option++)
        if (option->kind == OPTION_PATH)
            follow_move((char *)&saved + option->offset, saved_in, folder);
    free(folder);
    forget_if_gone(saved.bios);
    forget_if_gone(saved.vga_bios);
    *config = saved;
    return true;
}

static bool use_config(void *config, const char *path, State *state, Error *error)
{
    return load_config(config, path, state, error);
}

bool z486xl_config_from_state(Z486xlConfig *config, const char *path, Z486xlError *error)
{
    return with_state(path, use_config, config, error);
}

static bool use_machine(void *target, const char *path, State *state, Error *error)
{
    Machine *machine = target;
    const Config *config = &machine->config;
    Config saved = *config;
    if (!load_config(&saved, path, state, error))
        return false;
    if (saved.ram != config->ram)
        return error_set(error, "saved with --ram-mb %u, unlike this machine",
                         config_ram_bytes(&saved) >> 20);
    if (saved.cpu == CPU_PENTIUM && config->cpu != CPU_PENTIUM)
        return error_set(error, "saved with --cpu pentium, unlike this machine");
    MediaSet media = media_set_reopen(&machine->board->media, &machine->log);
    media_set_open_related(&media, config, &saved, &machine->log);
    if (!machine_load_board(machine, media, state, error))
        return false;
    if (memcmp(&machine->board->rom_hashes, &machine->roms.hashes, sizeof(RomHashes)) != 0)
        log_line(&machine->log, "the state was saved with other ROMs, and runs on with those");
    if (media.disk && *config->disk && !file_same(config->disk, disk_name(media.disk)))
        log_alert(&machine->log, "the state goes on with its own disk, %s", disk_name(media.disk));
    media_set_each_disk(&media, disk_follow_state);
    machine_note_disk_names(machine);
    return true;
}

bool z486xl_machine_load(Z486xlMachine *machine, const char *path, Z486xlError *error)
{
    return with_state(path, use_machine, machine, error);
}
