#include "sound/sound.h"

typedef enum { MIXER_INDEX, MIXER_DATA, FM, MPU, ROLAND_MPU, DSP } SoundDevice;

static bool has_roland_mpu(const Sound *sound)
{
    return sound->config.mpu == SOUND_MPU_INTELLIGENT;
}

static SoundDevice decode(const Sound *sound, uint16_t port)
{
    switch (port) {
    case SOUND_PORT_SB_FIRST ... SOUND_PORT_SB_FIRST + 3:
    case SOUND_PORT_SB_FIRST + 8 ... SOUND_PORT_SB_FIRST + 9:
    case SOUND_PORT_FM_FIRST ... SOUND_PORT_FM_LAST: return FM;
    case SOUND_PORT_SB_FIRST + 4: return MIXER_INDEX;
    case SOUND_PORT_SB_FIRST + 5: return MIXER_DATA;
    case SOUND_PORT_MPU_FIRST ... SOUND_PORT_MPU_LAST:
        return has_roland_mpu(sound) ? ROLAND_MPU : MPU;
    default: return DSP;
    }
}

static void set_irq(void *context, UNUSED unsigned pin, bool level)
{
    Sound *sound = context;
    line_set(&sound->pins.irqs[sound->mixer.irq], level);
}

static void set_dsp_switches(Sound *sound)
{
    const Mixer *mixer = &sound->mixer;
    sound->dsp.switches = (DspSwitches){mixer->pro, mixer_pro_stereo(mixer), mixer->word_channel};
}

void sound_render(void *context)
{
    Sound *sound = context;
    if (sound->renderer)
        sound_renderer_advance(sound->renderer, sound->scheduler->now);
}

static void render_gains(Sound *sound)
{
    if (!sound->renderer)
        return;
    sound_render(sound);
    sound_renderer_set_mixer(sound->renderer, &sound->mixer);
}

static void write_mixer(Sound *sound, uint8_t value)
{
    Dsp *dsp = &sound->dsp;
    MixerIrq irq = sound->mixer.irq;
    dsp_catch_up(dsp);
    mixer_write(&sound->mixer, value);
    if (sound->mixer.irq != irq) {
        line_set(&sound->pins.irqs[irq], false);
        set_irq(sound, 0, dsp->irqs);
    }
    /* The Pro's first sample then goes to the right. */
    if (sound->mixer.index == MIXER_PRO_OUTPUT)
        dsp->pro_left_next = false;
    set_dsp_switches(sound);
    dsp_retry(dsp);
    render_gains(sound);
}

static void write_fm(Sound *sound, uint16_t port, uint8_t value)
{
    if (opl_write(&sound->opl, sound->scheduler->now, port, value) && sound->renderer) {
        sound_render(sound);
        sound_renderer_write_fm(sound->renderer, sound->opl.address, value);
    }
}

static void render_midi_message(void *context, MidiMessage message)
{
    Sound *sound = context;
    sound_render(sound);
    if (sound->renderer)
        sound_renderer_send_midi(sound->renderer, &sound->midi, message);
}

uint8_t sound_read(Sound *sound, uint16_t port)
{
    switch (decode(sound, port)) {
    case MIXER_DATA: return mixer_read(&sound->mixer, sound->dsp.irqs);
    case FM: return opl_read(&sound->opl, sound->scheduler->now, port);
    case MPU: return mpu_read(&sound->mpu, sound->scheduler->now, port);
    case ROLAND_MPU: return roland_mpu_read(&sound->roland_mpu, port);
    default: return dsp_read(&sound->dsp, port - SOUND_PORT_SB_FIRST);
    }
}

void sound_write(Sound *sound, uint16_t port, uint8_t value)
{
    switch (decode(sound, port)) {
    case MIXER_INDEX: sound->mixer.index = value; break;
    case MIXER_DATA: write_mixer(sound, value); break;
    case FM: write_fm(sound, port, value); break;
    case MPU: mpu_write(&sound->mpu, &sound->midi, sound->scheduler->now, port, value); break;
    case ROLAND_MPU: roland_mpu_write(&sound->roland_mpu, port, value); break;
    case DSP: dsp_write(&sound->dsp, port - SOUND_PORT_SB_FIRST, value); break;
    }
}

static void set_unmasked(void *context, UNUSED unsigned pin, bool level)
{
    if (level)
        dsp_retry(&((Sound *)context)->dsp);
}

Line sound_dma_unmasked(Sound *sound)
{
    return (Line){set_unmasked, sound, 0};
}

void sound_dma_accessing(void *context)
{
    dsp_catch_up(&((Sound *)context)->dsp);
}

void sound_connect(Sound *sound, SoundRenderer *renderer)
{
    Clock now = sound->scheduler->now;
    sound->renderer = renderer;
    sound->dsp.listener = (DspListener){renderer, renderer ? sound_renderer_dsp_sample : NULL};
    if (!renderer)
        return;
    sound_renderer_connect(renderer, now, sound->pins.inputs);
    sound_renderer_restore_fm(renderer, &sound->opl);
    sound_renderer_restore_midi(renderer, &sound->midi);
    sound_renderer_dsp_sample(renderer, now, dsp_level(&sound->dsp), 0);
    render_gains(sound);
}

void sound_init(Sound *sound, Scheduler *scheduler, Log *log, SoundConfig config,
                const SoundPins *pins)
{
    *sound = (Sound){.config = config, .scheduler = scheduler, .pins = *pins};
    dsp_init(&sound->dsp, scheduler, log, (DspPins){{set_irq, sound, 0}, pins->bytes, pins->words});
    sound->midi.listener = (MidiListener){sound, render_midi_message};
    if (has_roland_mpu(sound))
        roland_mpu_init(&sound->roland_mpu, scheduler, pins->mpu_irq, &sound->midi);
    sound_reset(sound);
}

void sound_reset(Sound *sound)
{
    dsp_reset(&sound->dsp);
    sound_render(sound);
    mixer_reset(&sound->mixer, sound->config.card == SOUND_CARD_SBPRO);
    set_dsp_switches(sound);
    sound->opl = (Opl){0};
    sound->mpu = (Mpu){0};
    if (has_roland_mpu(sound))
        roland_mpu_reset(&sound->roland_mpu);
    midi_reset(&sound->midi);
    sound_connect(sound, sound->renderer);
}

void sound_serialize(Sound *sound, State *state)
{
    state_enter(state, "dsp");
    dsp_serialize(&sound->dsp, state);
    state_leave(state);
    state_enter(state, "mixer");
    mixer_serialize(&sound->mixer, state);
    state_leave(state);
    state_enter(state, "opl");
    opl_serialize(&sound->opl, state);
    state_leave(state);
    state_enter(state, "mpu");
    mpu_serialize(&sound->mpu, state);
    state_leave(state);
    if (has_roland_mpu(sound)) {
        state_enter(state, "roland_mpu");
        roland_mpu_serialize(&sound->roland_mpu, state);
        state_leave(state);
    }
    state_enter(state, "midi");
    midi_serialize(&sound->midi, state);
    state_leave(state);
    set_dsp_switches(sound);
}
