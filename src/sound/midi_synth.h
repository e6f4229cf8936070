/*
 * The MIDI module's sound, from FluidSynth. Nothing here is saved or reaches the guest. The library
 * is started, and the sound font loaded, at the first note. A build without the library has a
 * silent synthesiser, which says so once.
 */
#pragma once

#include "base/error.h"
#include "base/log.h"
#include "sound/midi.h"
#include "sound/stereo.h"

typedef struct MidiSynth MidiSynth;

/* Looks only at the file's header. */
bool midi_synth_check_font(const char *path, Error *error);

/* An empty path selects the system's sound font. */
MidiSynth *midi_synth_create(const char *font_path, Log *log);
void midi_synth_destroy(MidiSynth *synth);

/* Cuts off all sound and takes over the module's settings. Notes that are held begin again. */
void midi_synth_restore(MidiSynth *synth, const Midi *midi);
/* `midi` is the module as it was before this message. */
void midi_synth_send(MidiSynth *synth, const Midi *midi, MidiMessage message);

/* The next sample at Z486XL_SOUND_HZ. False while it is silent. */
bool midi_synth_sample(MidiSynth *synth, Stereo *sample);
