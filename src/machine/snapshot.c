/* Replacing a machine's board by one with saved fields, within one process. */
#include "machine/internal.h"

bool machine_load_board(Machine *machine, MediaSet media, State *state, Error *error)
{
    Board *board = machine_create_board(machine, media);
    bool fits = media_set_fits(&media, state, error);
    if (fits)
        board_serialize(board, state);
    if (!fits || !state_ok(state, error)) {
        board_destroy(board);
        return false;
    }
    board->port_listener = machine->board->port_listener;
    sound_connect(&board->sound, machine->renderer);
    board_destroy(machine->board);
    machine->board = board;
    return true;
}

void machine_begin_history(Machine *machine)
{
    media_set_each_disk(&machine->board->media, disk_begin_history);
}

void machine_end_history(Machine *machine)
{
    media_set_each_disk(&machine->board->media, disk_end_history);
}

void machine_snapshot(Machine *machine, State *state)
{
    board_serialize(machine->board, state);
    media_set_serialize_changes(&machine->board->media, state);
}

bool machine_restore(Machine *machine, State *state, Error *error)
{
    MediaSet media = media_set_reopen(&machine->board->media, &machine->log);
    media_set_serialize_changes(&media, state);
    return machine_load_board(machine, media, state, error);
}

void machine_go_live(Machine *machine)
{
    media_set_each_disk(&machine->board->media, disk_go_live);
}

bool machine_reconfigure(Machine *machine, const Config *config, Error *error)
{
    Config before = machine->config;
    State *saver = state_create_saver();
    machine_snapshot(machine, saver);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    machine->config = *config;
    bool ok = machine_restore(machine, loader, error);
    if (ok)
        machine_go_live(machine);
    else
        machine->config = before;
    state_destroy(loader);
    state_destroy(saver);
    return ok;
}
