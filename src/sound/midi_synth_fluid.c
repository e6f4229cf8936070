#include "sound/midi_synth.h"

#include <fluidsynth.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/file.h"
#include "base/host/library.h"

enum {
    BLOCK_FRAMES = 64,                                  /* FluidSynth's own */
    REVERB_BLOCKS = 3 * Z486XL_SOUND_HZ / BLOCK_FRAMES, /* rendered after the last voice ends */
};

/* FluidSynth's default of 0.2 leaves far more headroom than a game's score needs. */
#define GAIN 0.5F
/* Four times full scale, which the limiter can still take. */
#define MAX_AMPLITUDE 4.0F

// clang-format off
#define FLUID_FUNCTIONS(X) \
    X(fluid_, set_log_function) X(fluid_, settings_copystr) X(fluid_, settings_setint) \
    X(fluid_, settings_setnum) X(fluid_, synth_bank_select) X(fluid_, synth_cc) \
    X(fluid_, synth_channel_pressure) X(fluid_, synth_get_active_voice_count) \
    X(fluid_, synth_key_pressure) X(fluid_, synth_noteoff) X(fluid_, synth_noteon) \
    X(fluid_, synth_pitch_bend) X(fluid_, synth_program_change) \
    X(fluid_, synth_set_channel_type) X(fluid_, synth_set_gain) X(fluid_, synth_sfload) \
    X(fluid_, synth_system_reset) X(fluid_, synth_write_float) X(, delete_fluid_settings) \
    X(, delete_fluid_synth) X(, new_fluid_settings) X(, new_fluid_synth)
// clang-format on

typedef struct FluidLibrary {
    FLUID_FUNCTIONS(LIBRARY_POINTER)
} FluidLibrary;

struct MidiSynth {
    char *font_path;
    Log *log;
    bool started;
    FluidLibrary api;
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
    if (synth->settings) {
        synth->api.delete_fluid_synth(synth->fluid);
        synth->api.delete_fluid_settings(synth->settings);
    }
    free(synth->font_path);
    free(synth);
}

static bool load_font(MidiSynth *synth, Error *error)
{
    char system_font[4096] = "";
    synth->api.settings_copystr(synth->settings, "synth.default-soundfont", system_font,
                                sizeof system_font);
    const char *path = *synth->font_path ? synth->font_path : system_font;
    return midi_synth_check_font(path, error) &&
           (synth->api.synth_sfload(synth->fluid, path, true) != FLUID_FAILED ||
            error_set(error, "%s: FluidSynth cannot load this sound font", path));
}

static void start(MidiSynth *synth)
{
    static const char *const names[] = {FLUID_FUNCTIONS(LIBRARY_NAME) NULL};
    Error error = {"FluidSynth did not start"};
    synth->started = true;
    if (!host_library_load(LIBRARY_FILE, names, &synth->api, &error)) {
        log_alert(synth->log, "%s, so General MIDI music is silent", error.message);
        return;
    }
    /* The library would write to standard error, at each instrument that a font lacks. */
    for (int level = 0; level < LAST_LOG_LEVEL; level++)
        synth->api.set_log_function(level, NULL, NULL);
    synth->settings = synth->api.new_fluid_settings();
    synth->api.settings_setnum(synth->settings, "synth.sample-rate", Z486XL_SOUND_HZ);
    /* Only the instruments in use are kept in memory. */
    synth->api.settings_setint(synth->settings, "synth.dynamic-sample-loading", true);
    synth->api.settings_setint(synth->settings, "synth.lock-memory", false);
    synth->fluid = synth->api.new_fluid_synth(synth->settings);

    if (synth->fluid && load_font(synth, &error))
        return;
    log_alert(synth->log,
              "%s, so General MIDI music is silent; install a sound font such as "
              "timgm6mb-soundfont, or name one with --sound-font",
              error.message);
    synth->api.delete_fluid_synth(synth->fluid);
    synth->fluid = NULL;
}

/* General MIDI's volumes are squared. */
static void set_master_volume(MidiSynth *synth, uint8_t volume)
{
    synth->api.synth_set_gain(synth->fluid,
                              GAIN * (float)(volume * volume) / (MIDI_MAX_VALUE * MIDI_MAX_VALUE));
}

static void set_drums(MidiSynth *synth, int channel, bool drums)
{
    enum { DRUM_BANK = 128 };
    fluid_synth_t *fluid = synth->fluid;
    synth->api.synth_set_channel_type(fluid, channel,
                                      drums ? CHANNEL_TYPE_DRUM : CHANNEL_TYPE_MELODIC);
    synth->api.synth_bank_select(fluid, channel, drums ? DRUM_BANK : 0);
    synth->api.synth_program_change(fluid, channel, 0);
}

static void play(void *context, MidiMessage message)
{
    MidiSynth *synth = context;
    fluid_synth_t *fluid = synth->fluid;
    int channel = message.status % MIDI_CHANNELS, first = message.data[0], second = message.data[1];
    switch (message.status < MIDI_SYSEX ? message.status - channel : message.status) {
    case MIDI_NOTE_OFF: synth->api.synth_noteoff(fluid, channel, first); break;
    case MIDI_NOTE_ON:
        synth->api.synth_noteon(fluid, channel, first, second);
        synth->blocks_left = REVERB_BLOCKS;
        break;
    case MIDI_KEY_PRESSURE: synth->api.synth_key_pressure(fluid, channel, first, second); break;
    case MIDI_CONTROL:
        /* Omni and mono mode would make FluidSynth disable other channels. */
        synth->api.synth_cc(fluid, channel, MIN(first, MIDI_ALL_NOTES_OFF), second);
        break;
    case MIDI_PROGRAM: synth->api.synth_program_change(fluid, channel, first); break;
    case MIDI_CHANNEL_PRESSURE: synth->api.synth_channel_pressure(fluid, channel, first); break;
    case MIDI_PITCH_BEND: synth->api.synth_pitch_bend(fluid, channel, second << 7 | first); break;
    case MIDI_MASTER_VOLUME: set_master_volume(synth, first); break;
    case MIDI_DRUM_CHANNEL: set_drums(synth, first, second); break;
    default: synth->api.synth_system_reset(fluid); set_master_volume(synth, MIDI_MAX_VALUE);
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
    synth->api.synth_write_float(synth->fluid, BLOCK_FRAMES, synth->block, STEREO_LEFT,
                                 STEREO_SIDES, synth->block, STEREO_RIGHT, STEREO_SIDES);
    bool sounding = synth->api.synth_get_active_voice_count(synth->fluid) > 0;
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
