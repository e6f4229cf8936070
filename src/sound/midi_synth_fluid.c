#include "sound/midi_synth.h"

#include <fluidsynth.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/file.h"

enum {
    BLOCK_FRAMES = 64,                                  /* FluidSynth's own */
    REVERB_BLOCKS = 3 * Z486XL_SOUND_HZ / BLOCK_FRAMES, /* rendered after the last voice ends */
};

/* FluidSynth's default of 0.2 leaves far more headroom than a game's score needs. */
#define GAIN 0.5F
/* Four times full scale, which the limiter can still take. */
#define MAX_AMPLITUDE 4.0F

struct MidiSynth {
    char *font_path;
    Log *log;
    bool started;
    fluid_settings_t *settings;
    fluid_synth_t *fluid; /* NULL before the first note, and without a sound font */
    float block[BLOCK_FRAMES][STEREO_SIDES];
    unsigned frames_left, blocks_left; /* in `block`, and until rendering stops */
};

bool midi_synth_check_font(const char *path, Error *error)
{
    HostFile file;
    if (!host_file_open(&file, path, false, error))
        return false;
    bool is_font = host_file_has(&file, 0, "RIFF") && host_file_has(&file, 8, "sfbk");
    host_file_close(&file);
    return is_font || error_set(error, "%s: not a sound font (SF2 or SF3)", path);
}

MidiSynth *midi_synth_create(const char *font_path, Log *log)
{
    MidiSynth *synth = alloc_zeroed(sizeof *synth);
    synth->font_path = alloc_string(font_path);
    synth->log = log;
    return synth;
}

void midi_synth_destroy(MidiSynth *synth)
{
    delete_fluid_synth(synth->fluid);
    delete_fluid_settings(synth->settings);
    free(synth->font_path);
    free(synth);
}

static bool load_font(MidiSynth *synth, Error *error)
{
    char system_font[4096] = "";
    fluid_settings_copystr(synth->settings, "synth.default-soundfont", system_font,
                           sizeof system_font);
    const char *path = *synth->font_path ? synth->font_path : system_font;
    return midi_synth_check_font(path, error) &&
           (fluid_synth_sfload(synth->fluid, path, true) != FLUID_FAILED ||
            error_set(error, "%s: FluidSynth cannot load this sound font", path));
}

static void start(MidiSynth *synth)
{
    synth->started = true;
    /* The library would write to standard error, at each instrument that a font lacks. */
    for (int level = 0; level < LAST_LOG_LEVEL; level++)
        fluid_set_log_function(level, NULL, NULL);
    synth->settings = new_fluid_settings();
    fluid_settings_setnum(synth->settings, "synth.sample-rate", Z486XL_SOUND_HZ);
    /* Only the instruments in use are kept in memory. */
    fluid_settings_setint(synth->settings, "synth.dynamic-sample-loading", true);
    fluid_settings_setint(synth->settings, "synth.lock-memory", false);
    synth->fluid = new_fluid_synth(synth->settings);

    Error error = {"FluidSynth did not start"};
    if (synth->fluid && load_font(synth, &error))
        return;
    log_alert(synth->log,
              "%s, so General MIDI music is silent; install a sound font such as "
              "timgm6mb-soundfont, or name one with --sound-font",
              error.message);
    delete_fluid_synth(synth->fluid);
    synth->fluid = NULL;
}

/* General MIDI's volumes are squared. */
static void set_master_volume(fluid_synth_t *fluid, uint8_t volume)
{
    fluid_synth_set_gain(fluid,
                         GAIN * (float)(volume * volume) / (MIDI_MAX_VALUE * MIDI_MAX_VALUE));
}

static void set_drums(fluid_synth_t *fluid, int channel, bool drums)
{
    enum { DRUM_BANK = 128 };
    fluid_synth_set_channel_type(fluid, channel, drums ? CHANNEL_TYPE_DRUM : CHANNEL_TYPE_MELODIC);
    fluid_synth_bank_select(fluid, channel, drums ? DRUM_BANK : 0);
    fluid_synth_program_change(fluid, channel, 0);
}

static void play(void *context, MidiMessage message)
{
    MidiSynth *synth = context;
    fluid_synth_t *fluid = synth->fluid;
    int channel = message.status % MIDI_CHANNELS, first = message.data[0], second = message.data[1];
    switch (message.status < MIDI_SYSEX ? message.status - channel : message.status) {
    case MIDI_NOTE_OFF: fluid_synth_noteoff(fluid, channel, first); break;
    case MIDI_NOTE_ON:
        fluid_synth_noteon(fluid, channel, first, second);
        synth->blocks_left = REVERB_BLOCKS;
        break;
    case MIDI_KEY_PRESSURE: fluid_synth_key_pressure(fluid, channel, first, second); break;
    case MIDI_CONTROL:
        /* Omni and mono mode would make FluidSynth disable other channels. */
        fluid_synth_cc(fluid, channel, MIN(first, MIDI_ALL_NOTES_OFF), second);
        break;
    case MIDI_PROGRAM: fluid_synth_program_change(fluid, channel, first); break;
    case MIDI_CHANNEL_PRESSURE: fluid_synth_channel_pressure(fluid, channel, first); break;
    case MIDI_PITCH_BEND: fluid_synth_pitch_bend(fluid, channel, second << 7 | first); break;
    case MIDI_MASTER_VOLUME: set_master_volume(fluid, first); break;
    case MIDI_DRUM_CHANNEL: set_drums(fluid, first, second); break;
    default: fluid_synth_system_reset(fluid); set_master_volume(fluid, MIDI_MAX_VALUE);
    }
}

static bool holds_notes(const Midi *midi)
{
    for (const MidiChannel *channel = midi->channels; channel < midi->channels + MIDI_CHANNELS;
         channel++)
        for (unsigned key = 0; !channel->drums && key < MIDI_KEYS; key++)
            if (channel->velocities[key])
                return true;
    return false;
}

void midi_synth_restore(MidiSynth *synth, const Midi *midi)
{
    if (!synth->started && holds_notes(midi))
        start(synth);
    synth->frames_left = synth->blocks_left = 0;
    if (synth->fluid)
        midi_replay(midi, (MidiListener){synth, play});
}

void midi_synth_send(MidiSynth *synth, const Midi *midi, MidiMessage message)
{
    if (!synth->started && midi_starts_note(message)) {
        start(synth);
        midi_synth_restore(synth, midi);
    }
    if (synth->fluid)
        play(synth, message);
}

static void render_block(MidiSynth *synth)
{
    fluid_synth_write_float(synth->fluid, BLOCK_FRAMES, synth->block, STEREO_LEFT, STEREO_SIDES,
                            synth->block, STEREO_RIGHT, STEREO_SIDES);
    bool sounding = fluid_synth_get_active_voice_count(synth->fluid) > 0;
    synth->blocks_left = sounding ? REVERB_BLOCKS : synth->blocks_left - 1;
    synth->frames_left = BLOCK_FRAMES;
}

bool midi_synth_sample(MidiSynth *synth, Stereo *sample)
{
    if (!synth->frames_left && synth->blocks_left)
        render_block(synth);
    if (!synth->frames_left)
        return false;
    const float *frame = synth->block[BLOCK_FRAMES - synth->frames_left--];
    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        float value =
            frame[side] > -MAX_AMPLITUDE ? MIN(frame[side], MAX_AMPLITUDE) : -MAX_AMPLITUDE;
        sample->side[side] = (int32_t)(value * -INT16_MIN);
    }
    return true;
}
