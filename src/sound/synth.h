/*
 * The OPL3's sound, from libadplug's Nuked OPL3. It is the host's business: nothing here is saved
 * or reaches the guest. A build without the library has a silent one, which says so once.
 */
#pragma once

#include "base/log.h"
#include "sound/opl.h"
#include "sound/stereo.h"

typedef struct Synth Synth;

Synth *synth_create(Log *log);
void synth_destroy(Synth *synth);

/* Starts over from these registers. Notes that are held begin again. */
void synth_restore(Synth *synth, const uint8_t registers[OPL_REGISTERS]);
void synth_write(Synth *synth, uint16_t address, uint8_t value);

/* The next sample. False once every note has died away, and then until the next write. */
bool synth_sample(Synth *synth, Stereo *sample);
