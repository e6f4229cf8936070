#include "machine/internal.h"

#include <stdlib.h>

#include "base/alloc.h"

_Static_assert((int)Z486XL_MOUSE_LEFT == MOUSE_LEFT && (int)Z486XL_MOUSE_RIGHT == MOUSE_RIGHT &&
                   (int)Z486XL_MOUSE_MIDDLE == MOUSE_MIDDLE,
               "the API's buttons are the mouse's");

Board *machine_create_board(Machine *machine, MediaSet media)
{
    Board *board = board_create(&machine->config, &machine->roms, media, &machine->log);
    disk_set_clock(media.disk, &board->scheduler.now);
    disk_set_clock(media.floppy, &board->scheduler.now);
    return board;
}

static void note_name(char *option, const Disk *disk)
{
    if (disk && *option && strcmp(option, disk_name(disk)) != 0)
        snprintf(option, OPTION_PATH_BYTES, "%s", disk_name(disk));
}

void machine_note_disk_names(Machine *machine)
{
    note_name(machine->config.disk, machine->board->media.disk);
    note_name(machine->config.floppy, machine->board->media.floppy);
}

Z486xlMachine *z486xl_machine_create(const Z486xlConfig *config, Z486xlError *error)
{
    Machine *machine = alloc_zeroed(sizeof *machine);
    machine->config = *config;
    machine->log = config_log(config);
    MediaSet media;
    if (!config_check(config, error) || !roms_load(&machine->roms, config, error) ||
        !media_set_open(&media, config, &machine->log, error)) {
        free(machine);
        return NULL;
    }
    machine->board = machine_create_board(machine, media);
    return machine;
}

Machine *machine_create_twin(const Machine *machine)
{
    Machine *twin = alloc_zeroed(sizeof *twin);
    twin->config = machine->config;
    twin->roms = machine->roms;
    twin->board = machine_create_board(twin, media_set_reopen(&machine->board->media, &twin->log));
    return twin;
}

void z486xl_machine_destroy(Z486xlMachine *machine)
{
    if (!machine)
        return;
    board_destroy(machine->board);
    sound_renderer_destroy(machine->renderer);
    free(machine->text);
    free(machine);
}

uint64_t z486xl_machine_clock(const Z486xlMachine *machine)
{
    return machine->board->scheduler.now;
}

bool z486xl_machine_run(Z486xlMachine *machine, uint64_t until, bool stop_on_halt)
{
    bool reached = board_run(machine->board, until, stop_on_halt);
    machine_note_disk_names(machine);
    return reached;
}

void z486xl_machine_key(Z486xlMachine *machine, uint8_t usage, bool down)
{
    board_input(machine->board, &(Input){INPUT_KEY, .usage = usage, .down = down});
}

void z486xl_machine_mouse(Z486xlMachine *machine, int right, int down, unsigned buttons)
{
    board_input(machine->board, &(Input){INPUT_MOUSE, .x = right, .y = down, .buttons = buttons});
}

void z486xl_machine_reset(Z486xlMachine *machine)
{
    board_input(machine->board, &(Input){.kind = INPUT_RESET});
}

static bool check_in_ram(const Memory *memory, uint32_t address, size_t size, Error *error)
{
    return (address <= memory->ram_bytes && size <= memory->ram_bytes - address) ||
           error_set(error, "%zu bytes at 0x%X reach past the end of RAM", size, address);
}

bool z486xl_machine_read_memory(Z486xlMachine *machine, uint32_t address, void *data, size_t size,
                                Z486xlError *error)
{
    const Memory *memory = &machine->board->memory;
    if (!check_in_ram(memory, address, size, error))
        return false;
    if (size)
        memcpy(data, memory->ram + address, size);
    return true;
}

/* As by DMA, so that the CPU drops what it has cached or decoded there. */
bool z486xl_machine_write_memory(Z486xlMachine *machine, uint32_t address, const void *data,
                                 size_t size, Z486xlError *error)
{
    enum { UPPER_MEMORY = 0xA0000, EXTENDED_MEMORY = 0x100000 };
    Memory *memory = &machine->board->memory;
    if (!check_in_ram(memory, address, size, error))
        return false;
    if (address < EXTENDED_MEMORY && address + size > UPPER_MEMORY)
        return error_set(error, "A0000 to FFFFF hold the VGA and the ROMs, and cannot be written");
    memory_dma_write(memory, address, data, (uint32_t)size);
    return true;
}

void machine_input(Machine *machine, const Input *input)
{
    board_input(machine->board, input);
}

MachineTaps machine_taps(const Machine *machine)
{
    return (MachineTaps){machine->board->port_listener, machine->board->capture};
}

void machine_set_taps(Machine *machine, MachineTaps taps)
{
    machine->board->port_listener = taps.ports;
    machine->board->capture = taps.capture;
}

void machine_mute(Machine *machine, bool muted)
{
    Board *board = machine->board;
    if (muted) {
        machine->muted.ports = board->port_listener;
        machine->muted.renderer = machine->renderer;
        machine->muted.log = machine->log.sink;
    }
    board->port_listener = muted ? (PortListener){0} : machine->muted.ports;
    machine->renderer = muted ? NULL : machine->muted.renderer;
    machine->log.sink = muted ? NULL : machine->muted.log;
    sound_connect(&board->sound, machine->renderer);
}

const Config *machine_config(const Machine *machine)
{
    return &machine->config;
}

Log *machine_log(Machine *machine)
{
    return &machine->log;
}

Cpu *machine_cpu(const Machine *machine)
{
    return machine->board->cpu;
}

Sst *machine_sst(const Machine *machine)
{
    return machine->board->sst;
}

VgaFlips machine_vga_flips(const Machine *machine)
{
    return machine->board->vga.flips;
}

const Disk *machine_disk(const Machine *machine)
{
    return machine->board->media.disk;
}

const Cd *machine_cd(const Machine *machine)
{
    return machine->board->media.cd;
}

Clock machine_next_event(const Machine *machine)
{
    return machine->board->scheduler.deadline;
}

void machine_set_gamma(Machine *machine, bool gamma)
{
    machine->config.no_gamma = !gamma;
}

void machine_set_upscale(Machine *machine, unsigned scale)
{
    machine->config.upscale = scale;
    sst_set_upscale(machine->board->sst, scale);
}

void machine_serialize(Machine *machine, State *state)
{
    board_serialize(machine->board, state);
}

void machine_list_files(const Machine *machine, FileSet *files)
{
    const MediaSet *media = &machine->board->media;
    config_list_files(&machine->config, files);
    disk_list_files(media->disk, files);
    disk_list_files(media->floppy, files);
    cd_list_files(media->cd, files);
}

bool machine_mark_disks(Machine *machine, Error *error)
{
    const MediaSet *media = &machine->board->media;
    return disk_mark(media->disk, error) && disk_mark(media->floppy, error);
}

bool machine_flush_disks(Machine *machine, Error *error)
{
    const MediaSet *media = &machine->board->media;
    bool ok = disk_flush(media->disk, error);
    return disk_flush(media->floppy, error) && ok;
}

bool z486xl_machine_change_floppy(Machine *machine, const char *path, Error *error)
{
    Board *board = machine->board;
    if (!board->media.has_floppy_drive)
        return error_set(error, "%s: there is no floppy drive; start with --floppy", path);
    /* Our own lock would refuse the image that is already in the drive. */
    Disk *old = board->media.floppy, *floppy = old;
    if (!disk_flush(old, error))
        return false;
    if (!(old && file_same(path, disk_name(old))) &&
        !media_open_floppy(&floppy, path, &machine->config, &machine->log, error))
        return false;
    disk_set_clock(floppy, &board->scheduler.now);
    floppy_insert(&board->floppy, floppy);
    board->media.floppy = floppy;
    if (old != floppy)
        disk_close(old);
    return z486xl_config_set(&machine->config, "floppy", path, error);
}

bool z486xl_machine_change_cd(Machine *machine, const char *path, Error *error)
{
    Board *board = machine->board;
    Cd *cd;
    if (!board->media.has_cd_drive)
        return error_set(error, "%s: there is no CD drive; start with --cd", path);
    if (!media_open_cd(&cd, path, &machine->log, error))
        return false;
    cdrom_insert(&board->cdrom, cd);
    cd_close(board->media.cd);
    board->media.cd = cd;
    return z486xl_config_set(&machine->config, "cd", path, error);
}

bool machine_shows_voodoo(const Machine *machine)
{
    return sst_drives_display(machine->board->sst);
}

Z486xlFrame z486xl_machine_frame(Z486xlMachine *machine)
{
    Board *board = machine->board;
    return machine_shows_voodoo(machine) ? sst_frame(board->sst, !machine->config.no_gamma)
                                         : vga_frame(&board->vga);
}

void z486xl_machine_listen(Z486xlMachine *machine, Z486xlSoundFn *sound, void *user)
{
    if (machine->renderer)
        sound_renderer_finish(machine->renderer);
    sound_renderer_destroy(machine->renderer);
    machine->renderer =
        sound ? sound_renderer_create(sound, user, machine->config.sound_font, &machine->log)
              : NULL;
    sound_connect(&machine->board->sound, machine->renderer);
}

void machine_set_loudness(Machine *machine, Loudness loudness)
{
    if (machine->renderer)
        sound_renderer_set_loudness(machine->renderer, loudness);
}

const char *z486xl_machine_text(Z486xlMachine *machine)
{
    const Vga *vga = &machine->board->vga;
    unsigned rows = machine_shows_voodoo(machine) ? 0 : vga_text_rows(vga);
    char *end = machine->text = alloc_resize(machine->text, rows * VGA_TEXT_ROW_BYTES + 1);
    for (unsigned row = 0; row < rows; row++) {
        vga_text_row(vga, row, end);
        end += strlen(end);
        *end++ = '\n';
    }
    *end = 0;
    return machine->text;
}

void z486xl_machine_counters(Z486xlMachine *machine, Z486xlCounterFn *counter, void *user)
{
    board_counters(machine->board, &(Counters){counter, user});
}

uint32_t z486xl_machine_crc_state(Z486xlMachine *machine)
{
    State *hasher = state_create_hasher();
    board_serialize(machine->board, hasher);
    uint32_t crc = state_crc(hasher);
    state_destroy(hasher);
    return crc;
}
