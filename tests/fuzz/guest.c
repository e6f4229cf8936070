#include "guest.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "media/discs.h"

enum { SKIPPED = 77, IMAGE_BYTES = 0x10000, KEPT_RAM_BYTES = 0x20000, LARGE_BYTES = 256 << 10 };
enum { VGA_SEQUENCER = 0x3C4, SCREEN_OFF = 0x2001 };

static void write_blank(const char *name, off_t size)
{
    Path path = file_of(name, (Bytes){(uint8_t *)"", 1});
    Error error;
    must(truncate(path.text, size) == 0 || error_from_errno(&error, path.text), &error);
}

void guest_prepare(void)
{
    if (shell("command -v nasm").status) {
        puts("skipped: needs nasm");
        exit(SKIPPED);
    }
    assert_done(shell("nasm -o guest.rom '%s/tests/fuzz/guest.asm'", SOURCE_DIR));
    write_blank("disk.img", 256 << 10);
    write_blank("floppy.img", 360 << 10);
    append_data("cd.bin", NULL, 20);
    append_tone("cd.bin", 440, 10);
    write_text("cd.cue", "FILE cd.bin BINARY\nTRACK 1 MODE1/2352\nINDEX 1 0:0:0\n"
                         "TRACK 2 AUDIO\nINDEX 0 0:0:20\nINDEX 1 0:0:22\n");
}

Config guest_config(Timing timing, bool with_drives)
{
    Config config;
    Error error;
    config_init(&config);
    config.timing = timing;
    config.threads = 1;
    config.no_write = config.joystick = true;
    must(z486xl_config_set(&config, "bios", scratch_path("guest.rom").text, &error) &&
             z486xl_config_set(&config, "vga-bios", "none", &error) &&
             z486xl_config_set(&config, "disk", scratch_path("disk.img").text, &error),
         &error);
    must(!with_drives ||
             (z486xl_config_set(&config, "floppy", scratch_path("floppy.img").text, &error) &&
              z486xl_config_set(&config, "cd", scratch_path("cd.cue").text, &error)),
         &error);
    return config;
}

void vary_params(const Param *table, void *values, uint64_t choices)
{
    for (const Param *param = table; param->name; param++, choices >>= 2) {
        uint32_t middle = MIN(param->power_of_two ? 2 * param->min : param->min + 2, param->max);
        const uint32_t options[] = {param->board, param->min, param->max, middle};
        store_le32((char *)values + param->offset, options[choices % COUNT_OF(options)]);
    }
}

Machine *guest_create(const Config *config)
{
    Error error;
    Machine *machine = z486xl_machine_create(config, &error);
    must(machine, &error);
    memcpy(machine->board->memory.ram, machine->roms.image + MEMORY_ROM_BYTES - IMAGE_BYTES,
           IMAGE_BYTES);
    board_port_write(machine->board, VGA_SEQUENCER, 2, SCREEN_OFF);
    return machine;
}

static Machine *lasting;

static void destroy_lasting(void)
{
    z486xl_machine_destroy(lasting);
}

Machine *guest_until_exit(void)
{
    Config config = guest_config(TIMING_FAST, false);
    lasting = guest_create(&config);
    atexit(destroy_lasting);
    return lasting;
}

static void save_if_small(void *saver, const StateField *field)
{
    if (field->width * field->count < LARGE_BYTES)
        state_values(saver, field->name, (void *)field->first, field->width, field->count,
                     field->stride, false);
}

Bytes guest_fields(SerializeFn *serialize, void *block)
{
    State *saver = state_create_saver(), *visitor = state_create_visitor(save_if_small, saver);
    serialize(block, visitor);
    Bytes fields = state_bytes(saver);
    fields.data = memcpy(alloc_zeroed(fields.size), fields.data, fields.size);
    state_destroy(visitor);
    state_destroy(saver);
    return fields;
}

static void serialize_board(void *board, State *state)
{
    board_serialize(board, state);
}

Bytes guest_machine_fields(Machine *machine)
{
    return guest_fields(serialize_board, machine->board);
}

bool guest_load(Machine *machine, Bytes fields, Error *error)
{
    uint8_t *ram = memcpy(alloc_zeroed(KEPT_RAM_BYTES), machine->board->memory.ram, KEPT_RAM_BYTES);
    State *loader = state_create_loader(fields.data, fields.size);
    bool ok = state_ok(loader, error) && machine_restore(machine, loader, error);
    state_destroy(loader);
    memcpy(machine->board->memory.ram, ram, KEPT_RAM_BYTES);
    free(ram);
    return ok;
}

void guest_reload(Machine *machine)
{
    Bytes fields = guest_machine_fields(machine);
    Error error;
    must(guest_load(machine, fields, &error), &error);
    free(fields.data);
}
