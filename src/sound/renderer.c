#include "sound/renderer.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sound/blep.h"
#include "sound/dsp.h"
#include "sound/limiter.h"
#include "sound/midi_synth.h"
#include "sound/opl_synth.h"

#define SPAN_CLK (10 * CLOCKS_PER_MS) /* the most that is rendered before frames are taken */

enum {
    BLOCK_FRAMES = 96, /* what the sink gets at a time */

    /* The board's OPL3 takes 494 clocks of 24.576 MHz for a sample (opl3_pkg.sv). */
    FM_SAMPLES = 768,
    FM_PER_CLOCKS = 494 * 3125,

    SPEAKER_CELL_CLK =
        500, /* the speaker's pulses are averaged over this, so their widths are kept */
};

_Static_assert((DSP_LATEST_CLK + 2 * SPAN_CLK + BLEP_TAPS * BLEP_LONGEST_PERIOD_CLK) *
                           Z486XL_SOUND_HZ / CLOCK_HZ +
                       BLOCK_FRAMES <
                   BLEP_RING_FRAMES,
               "the ring holds every step that is not yet taken");

struct SoundRenderer {
    Z486xlSoundFn *sink;
    void *user;
    SoundRendererInputs inputs;
    Clock connected;     /* the board's clock when it was connected */
    Clock output_offset; /* the length of the output until then */
    Clock now;

    Mixer mixer;
    Loudness loudness;
    MixerGains gains;                                           /* from those two */
    Stereo levels[SOUND_SOURCES], scaled_levels[SOUND_SOURCES]; /* before and after the gain */
    Clock speaker_high;                                         /* so far in this cell */
    OplSynth *opl_synth;
    MidiSynth *midi_synth;
    BlepBuffer blep;
    Limiter limiter;
};

SoundRenderer *sound_renderer_create(Z486xlSoundFn *sink, void *user, const char *sound_font,
                                     Log *log)
{
    SoundRenderer *renderer = alloc_zeroed(sizeof *renderer);
    renderer->sink = sink;
    renderer->user = user;
    renderer->loudness = (Loudness){LOUDNESS_NORMAL_VOLUME, LEVELS_BOARD};
    renderer->opl_synth = opl_synth_create(log);
    renderer->midi_synth = midi_synth_create(sound_font, log);
    blep_init(&renderer->blep);
    return renderer;
}

void sound_renderer_destroy(SoundRenderer *renderer)
{
    if (!renderer)
        return;
    opl_synth_destroy(renderer->opl_synth);
    midi_synth_destroy(renderer->midi_synth);
    free(renderer);
}

/* After a load, the DSP may still deliver samples from before the connection. */
static Clock output_time(const SoundRenderer *renderer, Clock clock)
{
    return renderer->output_offset + MAX(clock, renderer->connected) - renderer->connected;
}

void sound_renderer_connect(SoundRenderer *renderer, Clock now, SoundRendererInputs inputs)
{
    renderer->output_offset = output_time(renderer, renderer->now);
    renderer->connected = renderer->now = now;
    renderer->inputs = inputs;
    renderer->speaker_high = 0;
}

static void set_level(SoundRenderer *renderer, SoundSource source, Clock clock, Stereo level,
                      Clock period)
{
    Stereo change, *previous = &renderer->scaled_levels[source];
    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        int64_t scaled = (int64_t)level.side[side] * renderer->gains.of[source].side[side];
        change.side[side] = (int32_t)(scaled >> MIXER_GAIN_BITS) - previous->side[side];
        previous->side[side] += change.side[side];
    }
    renderer->levels[source] = level;
    if (change.side[STEREO_LEFT] || change.side[STEREO_RIGHT])
        blep_add(&renderer->blep, output_time(renderer, clock), change, period);
}

static void render_fm(SoundRenderer *renderer, Clock from, Clock to)
{
    uint64_t sample = scale_down(from, FM_SAMPLES, FM_PER_CLOCKS);
    uint64_t last = scale_down(to, FM_SAMPLES, FM_PER_CLOCKS);
    for (Stereo level; sample++ < last && opl_synth_sample(renderer->opl_synth, &level);)
        set_level(renderer, SOUND_SOURCE_FM, scale_up(sample, FM_PER_CLOCKS, FM_SAMPLES), level, 0);
}

static void render_midi(SoundRenderer *renderer, Clock from, Clock to)
{
    uint64_t sample = scale_down(from, Z486XL_SOUND_HZ, CLOCK_HZ);
    uint64_t last = scale_down(to, Z486XL_SOUND_HZ, CLOCK_HZ);
    for (Stereo level; sample++ < last && midi_synth_sample(renderer->midi_synth, &level);)
        set_level(renderer, SOUND_SOURCE_MIDI, scale_up(sample, CLOCK_HZ, Z486XL_SOUND_HZ), level,
                  0);
}

static void render_cd(SoundRenderer *renderer, Clock from, Clock to)
{
    CdFrame frames[SPAN_CLK * CD_FRAME_HZ / CLOCK_HZ + 1];
    if (!renderer->inputs.cd_frames(renderer->inputs.context, from, to, frames)) {
        set_level(renderer, SOUND_SOURCE_CD, from, (Stereo){{0}}, 0);
        return;
    }
    uint64_t number = scale_down(from, CD_FRAME_HZ, CLOCK_HZ);
    uint64_t last = scale_down(to, CD_FRAME_HZ, CLOCK_HZ);
    for (const CdFrame *frame = frames; number++ < last; frame++)
        set_level(renderer, SOUND_SOURCE_CD, scale_up(number, CLOCK_HZ, CD_FRAME_HZ),
                  (Stereo){{frame->left, frame->right}}, CLOCK_HZ / CD_FRAME_HZ);
}

static void render_speaker(SoundRenderer *renderer, Clock from, Clock to)
{
    const SoundRendererInputs *inputs = &renderer->inputs;
    if (!renderer->speaker_high && !renderer->levels[SOUND_SOURCE_SPEAKER].side[STEREO_LEFT] &&
        !inputs->speaker_high_clocks(inputs->context, from, to))
        return;
    while (from < to) {
        Clock cell_end = from - from % SPEAKER_CELL_CLK + SPEAKER_CELL_CLK;
        renderer->speaker_high +=
            inputs->speaker_high_clocks(inputs->context, from, MIN(cell_end, to));
        if (cell_end <= to) {
            int32_t level =
                (int32_t)(renderer->speaker_high * MIXER_SPEAKER_SWING / SPEAKER_CELL_CLK);
            set_level(renderer, SOUND_SOURCE_SPEAKER, cell_end, (Stereo){{level, level}}, 0);
            renderer->speaker_high = 0;
        }
        from = cell_end;
    }
}

/* The board's mixer saturates. Whatever the host adds to that goes through the limiter. */
static void take_frame(SoundRenderer *renderer, int16_t output[STEREO_SIDES])
{
    Stereo frame = blep_take(&renderer->blep);
    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        int32_t sample = frame.side[side];
        if (renderer->loudness.levels == LEVELS_BOARD)
            sample = MIN(MAX(sample, INT16_MIN), INT16_MAX);
        frame.side[side] = sample * (int32_t)renderer->loudness.volume / LOUDNESS_NORMAL_VOLUME;
    }
    limiter_apply(&renderer->limiter, frame, output);
}

/* Passes on the frames before this time, unless they are fewer than `fewest`. */
static void deliver(SoundRenderer *renderer, Clock time, size_t fewest)
{
    BlepBuffer *blep = &renderer->blep;
    for (uint64_t end = blep_frame_at(time); blep->taken + fewest <= end;) {
        int16_t samples[BLOCK_FRAMES * STEREO_SIDES];
        size_t frames = MIN(end - blep->taken, BLOCK_FRAMES);
        for (size_t i = 0; i < frames; i++)
            take_frame(renderer, samples + i * STEREO_SIDES);
        renderer->sink(renderer->user, samples, frames);
    }
}

void sound_renderer_advance(SoundRenderer *renderer, Clock now)
{
    while (renderer->now < now) {
        Clock from = renderer->now, to = from + MIN(now - from, SPAN_CLK);
        render_fm(renderer, from, to);
        render_midi(renderer, from, to);
        render_cd(renderer, from, to);
        render_speaker(renderer, from, to);
        renderer->now = to;
        deliver(renderer, MAX(output_time(renderer, to), DSP_LATEST_CLK) - DSP_LATEST_CLK,
                BLOCK_FRAMES);
    }
}

void sound_renderer_finish(SoundRenderer *renderer)
{
    deliver(renderer, output_time(renderer, renderer->now), 1);
}

static void update_gains(SoundRenderer *renderer)
{
    renderer->gains = mixer_gains(&renderer->mixer, renderer->loudness.levels);
    for (SoundSource source = 0; source < SOUND_SOURCES; source++)
        set_level(renderer, source, renderer->now, renderer->levels[source], 0);
}

void sound_renderer_set_loudness(SoundRenderer *renderer, Loudness loudness)
{
    renderer->loudness = loudness;
    update_gains(renderer);
}

void sound_renderer_set_mixer(SoundRenderer *renderer, const Mixer *mixer)
{
    renderer->mixer = *mixer;
    update_gains(renderer);
}

void sound_renderer_restore_fm(SoundRenderer *renderer, const Opl *opl)
{
    opl_synth_restore(renderer->opl_synth, opl->registers);
    set_level(renderer, SOUND_SOURCE_FM, renderer->now, (Stereo){{0}}, 0);
}

void sound_renderer_write_fm(SoundRenderer *renderer, uint16_t address, uint8_t value)
{
    opl_synth_write(renderer->opl_synth, address, value);
}

void sound_renderer_restore_midi(SoundRenderer *renderer, const Midi *midi)
{
    midi_synth_restore(renderer->midi_synth, midi);
    set_level(renderer, SOUND_SOURCE_MIDI, renderer->now, (Stereo){{0}}, 0);
}

void sound_renderer_send_midi(SoundRenderer *renderer, const Midi *midi, MidiMessage message)
{
    midi_synth_send(renderer->midi_synth, midi, message);
}

void sound_renderer_dsp_sample(void *context, Clock clock, Stereo level, Clock period)
{
    SoundRenderer *renderer = context;
    if (clock > renderer->now + SPAN_CLK)
        sound_renderer_advance(renderer, clock);
    set_level(renderer, SOUND_SOURCE_DSP, clock, level, period);
}
