/* The whole PC, as the layers above see it: the public API, and more that only they need. */
#pragma once

#include "machine/config.h"
#include "machine/input.h"
#include "media/cd.h"
#include "sound/loudness.h"
#include "trace/capture.h"
#include "vga/vga.h"
#include "z486xl/machine.h"

typedef struct Z486xlMachine Machine;

/* Hears each byte written to a POST or debug port, at the clock at which the write completes. */
typedef struct PortListener {
    void *context;
    void (*wrote)(void *context, Clock clock, uint16_t port, uint8_t value); /* may be NULL */
} PortListener;

/* Who hears of a run while it goes. Each may be NULL, and none changes the run. */
typedef struct MachineTaps {
    PortListener ports;
    Capture *capture; /* borrowed; a load or a reset stops it */
} MachineTaps;

MachineTaps machine_taps(const Machine *machine);
void machine_set_taps(Machine *machine, MachineTaps taps);

/* While it is muted, nothing reaches the log, the port listener or the sound's listener. */
void machine_mute(Machine *machine, bool muted);

/* Applies to the sound's present listener, if there is one. */
void machine_set_loudness(Machine *machine, Loudness loudness);

const Config *machine_config(const Machine *machine);
Log *machine_log(Machine *machine);

/* For inspection. A load, a step back and the reset button put new blocks in their place. */
Cpu *machine_cpu(const Machine *machine);
Sst *machine_sst(const Machine *machine);
VgaFlips machine_vga_flips(const Machine *machine);
/* The hard disk, and the disc in the drive. Either may be NULL. */
const Disk *machine_disk(const Machine *machine);
const Cd *machine_cd(const Machine *machine);
/* The clock of the next event of any device. */
Clock machine_next_event(const Machine *machine);

/* The one door for what comes from outside. It takes effect at the present clock. */
void machine_input(Machine *machine, const Input *input);

/* Whether z486xl_machine_frame() applies the Voodoo's gamma table. */
void machine_set_gamma(Machine *machine, bool gamma);

/* As the option "upscale". Until the guest draws again, the picture is the plain one enlarged. */
void machine_set_upscale(Machine *machine, unsigned scale);

/* Saves or hashes every field but the configuration. */
void machine_serialize(Machine *machine, State *state);

/* Adds the images, tracks and ROMs that it uses. */
void machine_list_files(const Machine *machine, FileSet *files);

/* As disk_mark() and disk_flush(), for every drive. */
bool machine_mark_disks(Machine *machine, Error *error);
bool machine_flush_disks(Machine *machine, Error *error);

bool machine_shows_voodoo(const Machine *machine);

/*
 * Snapshots, for a debugger. They are good from machine_begin_history() until the history ends or
 * a state is loaded, in this machine and in its twins. After a restore the guest's writes stay in
 * memory, until machine_go_live() makes the images agree with the machine.
 */
void machine_begin_history(Machine *machine);
void machine_end_history(Machine *machine);
void machine_snapshot(Machine *machine, State *state);
bool machine_restore(Machine *machine, State *state, Error *error);
void machine_go_live(Machine *machine);

/* One with the same configuration and images, at power-on, that logs nothing. */
Machine *machine_create_twin(const Machine *machine);

/* Goes on under another timing or other parameters, as if saved and loaded. */
bool machine_reconfigure(Machine *machine, const Config *config, Error *error);
