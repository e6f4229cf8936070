/*
 * The OPL3's sound, from libadplug's Nuked OPL3. Nothing here is saved or reaches the guest.
 * A build without the library has a silent one, which says so once.
 */
#pragma once

#include "base/log.h"
#include "sound/opl.h"
#include "sound/stereo.h"

typedef struct OplSynth OplSynth;

OplSynth *opl_synth_create(Log *log);
void opl_synth_destroy(OplSynth *synth);

/* Starts over from these registers. Notes that are held begin again. */
void opl_synth_restore(OplSynth *synth, const uint8_t registers[OPL_REGISTERS]);
void opl_synth_write(OplSynth *synth, uint16_t address, uint8_t value);

/* The next sample. False once every note has died away, and then until the next write. */
bool opl_synth_sample(OplSynth *synth, Stereo *sample);
