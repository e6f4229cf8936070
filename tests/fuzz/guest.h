/* The machine that the guest's targets share: guest.asm for a BIOS, and a small image in each
 * drive. */
#pragma once

#include "fuzz.h"
#include "machine/internal.h"

/* Places in guest.asm. */
enum { GUEST_MODE = 0x500, GUEST_REGISTERS = 0x520, GUEST_SEEDS = 0x8000, GUEST_CODE = 0x10000 };
enum { GUEST_SEED_BYTES = 256, GUEST_SEEDS_EACH = 3 };

typedef enum {
    MODE_HALTED,
    MODE_REAL,
    MODE_RING_0,
    MODE_RING_0_16,
    MODE_RING_3,
    MODE_V86,
    MODE_PAGING = 0x80,
} GuestMode;

/* Writes the machine's files. Without nasm the test ends as skipped. */
void guest_prepare(void);

/* Only a machine `with_drives` pays for opening a floppy and a CD. */
Config guest_config(Timing timing, bool with_drives);

/* Gives each parameter in the table its default, one of its limits or a middle, by two bits. */
void vary_params(const Param *table, void *values, uint64_t choices);

/* At power-on, with its CPU about to halt, and the screen off to save drawing it. */
Machine *guest_create(const Config *config);
/* One machine for all of a target's runs. It is destroyed in time for the leak checker. */
Machine *guest_until_exit(void);

/* The records of a state, less the large memories, which would take most of a run's time. */
Bytes guest_fields(SerializeFn *serialize, void *block);
Bytes guest_machine_fields(Machine *machine);

/* Loads them, and keeps the RAM that holds guest.asm and the code. */
bool guest_load(Machine *machine, Bytes fields, Error *error);

/* Whatever a guest has done, the state that it leaves must load. */
void guest_reload(Machine *machine);
