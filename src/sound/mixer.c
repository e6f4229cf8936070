#include "sound/mixer.h"

enum {
    REG_RESET = 0x00,
    REG_PRO_VOICE = 0x04,
    REG_PRO_MICROPHONE = 0x0A,
    REG_PRO_INPUT = 0x0C,
    REG_PRO_MASTER = 0x22,
    REG_PRO_FM = 0x26,
    REG_PRO_CD = 0x28,
    REG_PRO_LINE = 0x2E,
    REG_SB16_FIRST = 0x30,
    REG_SB16_LAST = REG_SB16_FIRST + MIXER_SB16_REGISTERS - 1,
    REG_IRQ = 0x80,
    REG_DMA = 0x81,
    REG_STATUS = 0x82,
};

/* Indices into `registers`. The first five are pairs, left then right. */
enum { MASTER = 0, VOICE = 2, FM = 4, CD = 6, LINE = 8, MICROPHONE = 10, SPEAKER, SWITCHES };

enum {
    BECOME_PRO = 0xAD,
    BECOME_SB16 = 0xAE,
    IRQ_UNUSED_BITS = 0xF0,
    DMA_1 = 0x02,
    DMA_5 = 0x20,
    STATUS_VERSION_4_05 = 0x20,
    PRO_INPUT_BITS = 0x2E,
    PRO_INPUT_ONES = 0x01,
    PRO_OUTPUT_BITS = 0x22,
    PRO_OUTPUT_ONES = 0x11,
    PRO_OUTPUT_STEREO = 0x02,
    SWITCH_CD_LEFT_BIT = 2,

    LEVEL_SHIFT = 3, /* a volume is 0 to 31, in steps of 2 dB */
    TOP_LEVEL = 31,
    RESET_LEVEL = 29,
    PRO_LOWEST_LEVEL = 17,
    MICROPHONE_LOWEST_LEVEL = 10,
    PRO_MICROPHONE_LOWEST_LEVEL = 19,
};

static const struct {
    uint8_t bits, reset;
} sb16_registers[MIXER_SB16_REGISTERS] = {
    {0xF8, 0xE8}, {0xF8, 0xE8}, {0xF8, 0xE8}, {0xF8, 0xE8}, /* master, voice */
    {0xF8, 0xE8}, {0xF8, 0xE8}, {0xF8, 0xE8}, {0xF8, 0xE8}, /* FM, CD */
    {0xF8, 0xE8}, {0xF8, 0xE8}, {0xF8, 0x00}, {0xC0, 0xC0}, /* line, microphone, speaker */
    {0x1F, 0x1F}, {0x7F, 0x15}, {0x7F, 0x0B}, {0xC0, 0x00}, /* switches, input gain */
    {0xC0, 0x00}, {0xC0, 0x00}, {0xC0, 0x00}, {0x01, 0x00}, /* gains, automatic gain */
    {0xF0, 0x80}, {0xF0, 0x80}, {0xF0, 0x80}, {0xF0, 0x80}, /* treble, bass */
};

static void reset_volumes(Mixer *mixer)
{
    for (unsigned i = 0; i < MIXER_SB16_REGISTERS; i++)
        mixer->registers[i] = sb16_registers[i].reset;
    mixer->pro_input = mixer->pro_output = 0;
}

void mixer_reset(Mixer *mixer, bool pro)
{
    *mixer = (Mixer){.pro = pro, .word_channel = true};
    reset_volumes(mixer);
}

/* Each of the Pro's volume registers holds a stereo pair of faders. Returns the first, or -1. */
static int pair_of(uint8_t index)
{
    switch (index) {
    case REG_PRO_MASTER: return MASTER;
    case REG_PRO_VOICE: return VOICE;
    case REG_PRO_FM: return FM;
    case REG_PRO_CD: return CD;
    case REG_PRO_LINE: return LINE;
    default: return -1;
    }
}

static unsigned level_of(const Mixer *mixer, unsigned fader)
{
    return mixer->registers[fader] >> LEVEL_SHIFT;
}

/* A fader's position on one of the Pro's coarser scales. */
static unsigned step_of(const Mixer *mixer, unsigned fader, unsigned lowest, unsigned stride)
{
    return (MAX(level_of(mixer, fader), lowest) - lowest) / stride;
}

/* A Pro's volume has three bits, and the bit below them reads 1. */
static uint8_t read_nibble(const Mixer *mixer, unsigned fader)
{
    return mixer->pro ? step_of(mixer, fader, PRO_LOWEST_LEVEL, 2) << 1 | 1
                      : level_of(mixer, fader) / 2;
}

static void write_nibble(Mixer *mixer, unsigned fader, unsigned nibble)
{
    unsigned level = mixer->pro ? PRO_LOWEST_LEVEL + nibble / 2 * 2 : nibble * 2 + 1;
    mixer->registers[fader] = level << LEVEL_SHIFT;
}

static uint8_t read_pro(const Mixer *mixer)
{
    switch (mixer->index) {
    case REG_PRO_MICROPHONE: return step_of(mixer, MICROPHONE, PRO_MICROPHONE_LOWEST_LEVEL, 4) << 1;
    case REG_PRO_INPUT: return mixer->pro_input | PRO_INPUT_ONES;
    case MIXER_PRO_OUTPUT: return mixer->pro_output | PRO_OUTPUT_ONES;
    default: return 0;
    }
}

static uint8_t read_sb16(const Mixer *mixer, uint8_t irqs)
{
    switch (mixer->index) {
    case REG_PRO_MICROPHONE: return step_of(mixer, MICROPHONE, MICROPHONE_LOWEST_LEVEL, 3);
    case REG_SB16_FIRST ... REG_SB16_LAST: return mixer->registers[mixer->index - REG_SB16_FIRST];
    case REG_IRQ: return IRQ_UNUSED_BITS | 2 << mixer->irq;
    case REG_DMA: return DMA_1 | (mixer->word_channel ? DMA_5 : 0);
    case REG_STATUS: return STATUS_VERSION_4_05 | irqs;
    default: return 0;
    }
}

uint8_t mixer_read(const Mixer *mixer, uint8_t irqs)
{
    int pair = pair_of(mixer->index);
    if (pair >= 0)
        return read_nibble(mixer, pair + STEREO_LEFT) << 4 |
               read_nibble(mixer, pair + STEREO_RIGHT);
    return mixer->pro ? read_pro(mixer) : read_sb16(mixer, irqs);
}

static void write_irq(Mixer *mixer, uint8_t value)
{
    if (value == BECOME_PRO || value == BECOME_SB16)
        mixer->pro = value == BECOME_PRO;
    else if (bit(value, 2) != bit(value, 3))
        mixer->irq = bit(value, 2) ? MIXER_IRQ_7 : MIXER_IRQ_10;
    else
        mixer->irq = MIXER_IRQ_5;
}

static void write_microphone(Mixer *mixer, uint8_t value)
{
    unsigned level = mixer->pro ? PRO_MICROPHONE_LOWEST_LEVEL + 4 * bits(value, 2, 1)
                                : MICROPHONE_LOWEST_LEVEL + 3 * bits(value, 2, 0);
    mixer->registers[MICROPHONE] = level << LEVEL_SHIFT;
}

void mixer_write(Mixer *mixer, uint8_t value)
{
    unsigned index = mixer->index, fader = index - REG_SB16_FIRST;
    int pair = pair_of(index);
    if (pair >= 0) {
        write_nibble(mixer, pair + STEREO_LEFT, bits(value, 7, 4));
        write_nibble(mixer, pair + STEREO_RIGHT, bits(value, 3, 0));
    } else if (index == REG_RESET) {
        reset_volumes(mixer);
    } else if (index == REG_PRO_MICROPHONE) {
        write_microphone(mixer, value);
    } else if (index == REG_IRQ) {
        write_irq(mixer, value);
    } else if (index == REG_DMA) {
        mixer->word_channel = value & DMA_5;
    } else if (mixer->pro && index == REG_PRO_INPUT) {
        mixer->pro_input = value & PRO_INPUT_BITS;
    } else if (mixer->pro && index == MIXER_PRO_OUTPUT) {
        mixer->pro_output = value & PRO_OUTPUT_BITS;
    } else if (!mixer->pro && fader < MIXER_SB16_REGISTERS) {
        mixer->registers[fader] = value & sb16_registers[fader].bits;
    }
}

bool mixer_pro_stereo(const Mixer *mixer)
{
    return mixer->pro_output & PRO_OUTPUT_STEREO;
}

static unsigned decibels_down(const Mixer *mixer, unsigned fader)
{
    static const uint8_t pro[] = {46, 28, 22, 16, 11, 7, 3, 0};
    return mixer->pro ? pro[step_of(mixer, fader, PRO_LOWEST_LEVEL, 2)]
                      : 2 * (TOP_LEVEL - level_of(mixer, fader));
}

/* Computed without the host's pow(), so that a recording is the same on every host. */
static double attenuation(double step_factor, unsigned steps)
{
    double gain = 1;
    while (steps--)
        gain *= step_factor;
    return gain;
}

static double board_gain(const Mixer *mixer, unsigned fader, unsigned side)
{
    const double one_decibel = 0.8912509381337456;
    unsigned own = fader == MASTER ? 0 : decibels_down(mixer, fader + side);
    return attenuation(one_decibel, decibels_down(mixer, MASTER + side) + own);
}

/* DOSBox starts with its faders at the top, so our reset position counts as the top. */
static unsigned dosbox_level(const Mixer *mixer, unsigned fader)
{
    unsigned level = level_of(mixer, fader);
    if (level >= RESET_LEVEL)
        return TOP_LEVEL;
    return mixer->pro ? 4 * step_of(mixer, fader, PRO_LOWEST_LEVEL, 2) + 3 : level;
}

/* As measured on DOSBox 0.74: the master fader is linear, and the others have steps of 1.3 dB. */
static double dosbox_gain(const Mixer *mixer, unsigned fader, unsigned side)
{
    const double one_step = 0.8609937521846006;
    return attenuation(one_step, TOP_LEVEL - dosbox_level(mixer, fader + side)) *
           dosbox_level(mixer, MASTER + side) / TOP_LEVEL;
}

MixerGains mixer_gains(const Mixer *mixer, SoundLevels levels)
{
    /* DOSBox doubles the OPL3's output, and its speaker swings by 10,000 against our 2,048. */
    const double dosbox_fm = 2, dosbox_speaker = 10000.0 / MIXER_SPEAKER_SWING;
    /* The MIDI module is outside the card. It is as far down as the other sources are at reset. */
    const double board_midi = 0.398;
    bool dosbox = levels == LEVELS_DOSBOX;
    double (*fader_gain)(const Mixer *, unsigned, unsigned) = dosbox ? dosbox_gain : board_gain;
    unsigned speaker_divisor = 8 >> bits(mixer->registers[SPEAKER], 7, 6);
    MixerGains gains;
    for (unsigned side = 0; side < STEREO_SIDES; side++) {
        bool cd_on = bit(mixer->registers[SWITCHES], SWITCH_CD_LEFT_BIT - side);
        const double gain[SOUND_SOURCES] = {
            [SOUND_SOURCE_DSP] = fader_gain(mixer, VOICE, side),
            [SOUND_SOURCE_FM] = fader_gain(mixer, FM, side) * (dosbox ? dosbox_fm : 1),
            [SOUND_SOURCE_CD] = fader_gain(mixer, CD, side) * cd_on,
            [SOUND_SOURCE_SPEAKER] =
                dosbox ? dosbox_speaker : board_gain(mixer, MASTER, side) / speaker_divisor,
            [SOUND_SOURCE_MIDI] = dosbox ? 1 : board_midi,
        };
        for (SoundSource source = 0; source < SOUND_SOURCES; source++)
            gains.of[source].side[side] = (int32_t)(gain[source] * MIXER_GAIN_UNITY);
    }
    return gains;
}

void mixer_serialize(Mixer *mixer, State *state)
{
    STATE_FIELD(state, mixer, index);
    STATE_ARRAY(state, mixer, registers);
    STATE_FIELD(state, mixer, pro_input);
    STATE_FIELD(state, mixer, pro_output);
    STATE_FIELD(state, mixer, irq);
    state_require(state, mixer->irq < MIXER_IRQS, "irq");
    STATE_FIELD(state, mixer, pro);
    STATE_FIELD(state, mixer, word_channel);
}
