/*
 * The whole PC. Machines share nothing, so each may run on a thread of its own.
 * The same configuration and the same input at the same clocks always give the same run.
 */
#ifndef Z486XL_MACHINE_H
#define Z486XL_MACHINE_H

#include "z486xl/common.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Z486xlMachine Z486xlMachine;

/* At power-on. With no media it holds the demo disk. The configuration is copied. */
Z486xlMachine *z486xl_machine_create(const Z486xlConfig *config, Z486xlError *error);
void z486xl_machine_destroy(Z486xlMachine *machine);

uint64_t z486xl_machine_clock(const Z486xlMachine *machine);

/*
 * Runs until the clock reads `until`, and returns true. With `stop_on_halt` it returns false as
 * soon as the CPU has halted with interrupts off. How a run is cut into calls never changes it.
 */
bool z486xl_machine_run(Z486xlMachine *machine, uint64_t until, bool stop_on_halt);

enum { Z486XL_MOUSE_LEFT = 1, Z486XL_MOUSE_RIGHT = 2, Z486XL_MOUSE_MIDDLE = 4 };

/* Input takes effect at the present clock. `usage` is a key's code on USB's keyboard page. */
void z486xl_machine_key(Z486xlMachine *machine, uint8_t usage, bool down);
void z486xl_machine_mouse(Z486xlMachine *machine, int right, int down, unsigned buttons);

/* Presses the reset button. */
void z486xl_machine_reset(Z486xlMachine *machine);

/*
 * "none" ejects. The drive must exist: give the option "floppy" or "cd", if only as "none". After
 * a failure, what was in the drive stays there.
 */
bool z486xl_machine_change_floppy(Z486xlMachine *machine, const char *path, Z486xlError *error);
bool z486xl_machine_change_cd(Z486xlMachine *machine, const char *path, Z486xlError *error);

/*
 * RAM, by physical address, with the ROMs in their place. Neither takes a clock or reaches the
 * VGA's memory. They fail past the end of RAM, and a write fails where there is ROM or the VGA.
 */
bool z486xl_machine_read_memory(Z486xlMachine *machine, uint32_t address, void *data, size_t size,
                                Z486xlError *error);
bool z486xl_machine_write_memory(Z486xlMachine *machine, uint32_t address, const void *data,
                                 size_t size, Z486xlError *error);

/* What the monitor shows: the VGA or the Voodoo. */
Z486xlFrame z486xl_machine_frame(Z486xlMachine *machine);

/*
 * From now on the machine's sound goes to `sound`, which must not call the machine. It arrives
 * during runs, a few milliseconds late, and the rest when this is next called: with NULL, to stop.
 * Listening never changes a run.
 */
void z486xl_machine_listen(Z486xlMachine *machine, Z486xlSoundFn *sound, void *user);

/* The text screen in UTF-8, each row ended by \n; empty in a graphics mode. Owned as a frame is. */
const char *z486xl_machine_text(Z486xlMachine *machine);

/* The numbers of the report, by the report's names. */
void z486xl_machine_counters(Z486xlMachine *machine, Z486xlCounterFn *counter, void *user);
uint32_t z486xl_machine_crc_state(Z486xlMachine *machine);

/* Replaces only an empty file or another state. Keeps DISK.undo beside each writable image. */
bool z486xl_machine_save(Z486xlMachine *machine, const char *path, Z486xlError *error);

/*
 * The machine keeps its configuration and media. Its disks go back with the state, and the log
 * names the images in which their contents are kept. A failed load changes nothing.
 */
bool z486xl_machine_load(Z486xlMachine *machine, const char *path, Z486xlError *error);

/* Sets the options, media included, to those that a state was saved under. */
bool z486xl_config_from_state(Z486xlConfig *config, const char *path, Z486xlError *error);

#ifdef __cplusplus
}
#endif

#endif
