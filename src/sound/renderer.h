/*
 * Mixes the DSP, the OPL3, MIDI, the CD and the speaker into 48 kHz stereo. A renderer exists only
 * while the machine has a listener. It never changes the machine, and none of it is saved. Its
 * output does not depend on how often it is advanced.
 */
#pragma once

#include "base/log.h"
#include "media/cd.h"
#include "sound/midi.h"
#include "sound/mixer.h"
#include "sound/opl.h"
#include "sound/stereo.h"

typedef struct SoundRenderer SoundRenderer;

/* The sources outside the card. Their settings are constant during [from, to). */
typedef struct SoundRendererInputs {
    void *context;
    Clock (*speaker_high_clocks)(void *context, Clock from, Clock to);
    /* Stores the frames that end in that time, counted from clock 0. False if there is no disc. */
    bool (*cd_frames)(void *context, Clock from, Clock to, CdFrame *frames);
} SoundRendererInputs;

/* An empty path selects the system's sound font. */
SoundRenderer *sound_renderer_create(Z486xlSoundFn *sink, void *user, const char *sound_font,
                                     Log *log);
/* Takes NULL too. */
void sound_renderer_destroy(SoundRenderer *renderer);

/* Continues with another board or from another clock, as after a load. The output has no gap. */
void sound_renderer_connect(SoundRenderer *renderer, Clock now, SoundRendererInputs inputs);

/* Must come before any source or gain changes. The sink lags by a few milliseconds. */
void sound_renderer_advance(SoundRenderer *renderer, Clock now);

/* Flushes the remaining frames to the sink. Nothing but sound_renderer_destroy() may follow. */
void sound_renderer_finish(SoundRenderer *renderer);

/* A new renderer has the board's levels and the normal volume. */
void sound_renderer_set_loudness(SoundRenderer *renderer, Loudness loudness);

/* These take effect at the clock that it has advanced to. */
void sound_renderer_set_mixer(SoundRenderer *renderer, const Mixer *mixer);
void sound_renderer_restore_fm(SoundRenderer *renderer, const Opl *opl);
void sound_renderer_write_fm(SoundRenderer *renderer, uint16_t address, uint8_t value);
void sound_renderer_restore_midi(SoundRenderer *renderer, const Midi *midi);
void sound_renderer_send_midi(SoundRenderer *renderer, const Midi *midi, MidiMessage message);

/* For a DspListener. */
void sound_renderer_dsp_sample(void *context, Clock clock, Stereo level, Clock period);
