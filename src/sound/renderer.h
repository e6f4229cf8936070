/*
 * Turns the DSP, the OPL3, the CD and the speaker into 48 kHz stereo. One exists only while
 * somebody listens. It reads the machine and never changes it, and none of it is saved. What it
 * puts out does not depend on when it is told to advance. Levels are those of z486_audio_mixer.sv.
 */
#pragma once

#include "base/log.h"
#include "media/cd.h"
#include "sound/midi.h"
#include "sound/mixer.h"
#include "sound/opl.h"
#include "sound/stereo.h"

typedef struct Renderer Renderer;

/* The sources outside the card. Each is asked about [from, to), in which it was not changed. */
typedef struct RendererInputs {
    void *context;
    Clock (*speaker_high_clocks)(void *context, Clock from, Clock to);
    /* Stores the frames that end in that time, counted from clock 0. False if there is no disc. */
    bool (*cd_frames)(void *context, Clock from, Clock to, CdFrame *frames);
} RendererInputs;

/* An empty path selects the system's sound font. */
Renderer *renderer_create(Z486xlSoundFn *sink, void *user, const char *sound_font, Log *log);
/* Takes NULL too. */
void renderer_destroy(Renderer *renderer);

/* Goes on with another board, or another clock. The output has no gap. */
void renderer_connect(Renderer *renderer, Clock now, RendererInputs inputs);

/* Must come before any source or gain changes. The sink lags by a few milliseconds. */
void renderer_advance(Renderer *renderer, Clock now);

/* Gives the sink what it lags by. Nothing but renderer_destroy() may follow. */
void renderer_finish(Renderer *renderer);

/* A new renderer has the board's levels and the normal volume. */
void renderer_set_loudness(Renderer *renderer, Loudness loudness);

/* These take effect at the clock that it has advanced to. */
void renderer_set_mixer(Renderer *renderer, const Mixer *mixer);
void renderer_restore_fm(Renderer *renderer, const Opl *opl);
void renderer_write_fm(Renderer *renderer, uint16_t address, uint8_t value);
void renderer_restore_midi(Renderer *renderer, const Midi *midi);
void renderer_send_midi(Renderer *renderer, const Midi *midi, MidiMessage message);

/* For a DspListener. */
void renderer_dsp_sample(void *context, Clock clock, Stereo level, Clock period);
