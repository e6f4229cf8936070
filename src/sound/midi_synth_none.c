/* The MIDI synthesiser of a build without FluidSynth. */
#include "sound/midi_synth.h"

#include <stdlib.h>

#include "base/alloc.h"

struct MidiSynth {
    Log *log;
};

bool midi_synth_check_font(UNUSED const char *path, UNUSED Error *error)
{
    return true;
}

MidiSynth *midi_synth_create(UNUSED const char *font_path, Log *log)
{
    MidiSynth *synth = alloc_zeroed(sizeof *synth);
    synth->log = log;
    return synth;
}

void midi_synth_destroy(MidiSynth *synth)
{
    free(synth);
}

void midi_synth_restore(UNUSED MidiSynth *synth, UNUSED const Midi *midi)
{
}

void midi_synth_send(MidiSynth *synth, UNUSED const Midi *midi, MidiMessage message)
{
    if (midi_starts_note(message))
        log_alert_once(synth->log, "built without FluidSynth, so General MIDI music is silent; "
                                   "install libfluidsynth-dev and build again");
}

bool midi_synth_sample(UNUSED MidiSynth *synth, UNUSED Stereo *sample)
{
    return false;
}
