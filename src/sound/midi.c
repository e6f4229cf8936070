#include "sound/midi.h"

enum { UNSET = 0xFF, GM_DRUM_CHANNEL = 9 };
enum { TIME_CODE = 0xF1, SONG_POSITION = 0xF2, SONG_SELECT = 0xF3 };

enum {
    CC_BANK = 0,
    CC_MODULATION = 1,
    CC_DATA_ENTRY = 6,
    CC_EXPRESSION = 11,
    CC_LSB = 32, /* added to one of those, for its low 7 bits */
    CC_SUSTAIN = 64,
    CC_SOFT_PEDAL = 67,
    CC_PORTAMENTO_KEY = 84,
    CC_DATA_INCREMENT = 96,
    CC_NRPN_LSB = 98,
    CC_NRPN_MSB,
    CC_RPN_LSB,
    CC_RPN_MSB,
    CC_RESET_CONTROLLERS = 121,
    CC_LOCAL_CONTROL,
};

unsigned midi_message_bytes(uint8_t status)
{
    switch (status) {
    case MIDI_SYSEX: return 0;
    case MIDI_PROGRAM ... MIDI_PITCH_BEND - 1:
    case TIME_CODE:
    case SONG_SELECT: return 2;
    case SONG_POSITION: return 3;
    default: return status < MIDI_SYSEX ? 3 : 1;
    }
}

static void reset_settings(Midi *midi)
{
    midi->master_volume = MIDI_MAX_VALUE;
    for (unsigned i = 0; i < MIDI_CHANNELS; i++) {
        MidiChannel *channel = &midi->channels[i];
        memset(channel, UNSET, sizeof *channel);
        memset(channel->velocities, 0, sizeof channel->velocities);
        channel->drums = i == GM_DRUM_CHANNEL;
    }
}

void midi_reset(Midi *midi)
{
    *midi = (Midi){.listener = midi->listener};
    reset_settings(midi);
}

/* As the MIDI Association's RP-015 has it. */
static void reset_controllers(MidiChannel *channel)
{
    uint8_t *controllers = channel->controllers;
    controllers[CC_MODULATION] = controllers[CC_EXPRESSION] = UNSET;
    memset(controllers + CC_SUSTAIN, UNSET, CC_SOFT_PEDAL - CC_SUSTAIN + 1);
    memset(controllers + CC_NRPN_LSB, UNSET, CC_RPN_MSB - CC_NRPN_LSB + 1);
    channel->bend[0] = channel->bend[1] = channel->pressure = UNSET;
}

static void set_controller(MidiChannel *channel, uint8_t number, uint8_t value)
{
    uint8_t *controllers = channel->controllers;
    if (number == CC_RESET_CONTROLLERS) {
        reset_controllers(channel);
    } else if (number >= MIDI_CONTROLLERS) {
        if (number != CC_LOCAL_CONTROL)
            memset(channel->velocities, 0, sizeof channel->velocities);
    } else if (number == CC_DATA_ENTRY || number == CC_DATA_ENTRY + CC_LSB) {
        unsigned parameter = controllers[CC_RPN_LSB];
        if (controllers[CC_RPN_MSB] == 0 && parameter < MIDI_PARAMETERS)
            channel->parameters[2 * parameter + (number != CC_DATA_ENTRY)] = value;
    } else if (number == CC_NRPN_LSB || number == CC_NRPN_MSB) {
        controllers[CC_RPN_LSB] = controllers[CC_RPN_MSB] = UNSET;
    } else if (number != CC_PORTAMENTO_KEY && (number & ~1) != CC_DATA_INCREMENT) {
        controllers[number] = value;
    }
}

static void update_channel(MidiChannel *channel, MidiMessage message)
{
    const uint8_t *data = message.data;
    switch (message.status & 0xF0) {
    case MIDI_NOTE_OFF: channel->velocities[data[0]] = 0; break;
    case MIDI_NOTE_ON: channel->velocities[data[0]] = data[1]; break;
    case MIDI_CONTROL: set_controller(channel, data[0], data[1]); break;
    case MIDI_PROGRAM:
        channel->program = data[0];
        channel->bank[0] = channel->controllers[CC_BANK];
        channel->bank[1] = channel->controllers[CC_BANK + CC_LSB];
        break;
    case MIDI_CHANNEL_PRESSURE: channel->pressure = data[0]; break;
    case MIDI_PITCH_BEND: memcpy(channel->bend, data, sizeof channel->bend); break;
    default: break;
    }
}

static void obey(Midi *midi, uint8_t status, uint8_t first, uint8_t second)
{
    MidiMessage message = {status, {first & MIDI_MAX_VALUE, second & MIDI_MAX_VALUE}};
    if (midi->listener.take)
        midi->listener.take(midi->listener.context, message);
    if (status == MIDI_RESET)
        reset_settings(midi);
    else if (status == MIDI_MASTER_VOLUME)
        midi->master_volume = message.data[0];
    else if (status == MIDI_DRUM_CHANNEL)
        midi->channels[first].drums = second;
    else
        update_channel(&midi->channels[status % MIDI_CHANNELS], message);
}

/* In the pattern, a question mark matches any byte. */
static bool sysex_matches(const Midi *midi, const char *pattern, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (pattern[i] != '?' && (uint8_t)pattern[i] != midi->message[i + 1])
            return false;
    return midi->message_size == size + 1;
}

static void obey_sysex(Midi *midi)
{
#define MATCHES(pattern) sysex_matches(midi, pattern, sizeof(pattern) - 1)
    const uint8_t *bytes = midi->message;
    if (MATCHES("\x7E?\x09?") ||                 /* General MIDI on or off */
        MATCHES("\x41?\x42\x12\x40\0\x7F\0?") || /* GS reset */
        MATCHES("\x43?\x4C\0\0\x7E\0")) {        /* XG on */
        obey(midi, MIDI_RESET, 0, 0);
    } else if (MATCHES("\x7F?\x04\x01??")) {
        obey(midi, MIDI_MASTER_VOLUME, bytes[6], 0);
    } else if (MATCHES("\x41?\x42\x12\x40\0\x04??")) {
        obey(midi, MIDI_MASTER_VOLUME, bytes[8], 0);
    } else if (MATCHES("\x41?\x42\x12\x40?\x15??") && bytes[6] >> 4 == 1) {
        /* GS numbers its parts with the usual drum channel first. */
        unsigned part = bytes[6] % MIDI_CHANNELS;
        unsigned channel = part ? part - (part <= GM_DRUM_CHANNEL) : GM_DRUM_CHANNEL;
        obey(midi, MIDI_DRUM_CHANNEL, channel, bytes[8] != 0);
    }
#undef MATCHES
}

void midi_receive(Midi *midi, uint8_t byte)
{
    uint8_t *message = midi->message;
    midi->used = true;
    if (byte >= MIDI_FIRST_REAL_TIME)
        return;
    if (midi_is_status(byte)) {
        if (message[0] == MIDI_SYSEX)
            obey_sysex(midi);
        message[0] = byte;
        midi->message_size = 1;
        return;
    }
    if (!midi_is_status(message[0]) || midi->message_size == MIDI_MAX_MESSAGE)
        return;
    message[midi->message_size++] = byte;
    if (message[0] < MIDI_SYSEX && midi->message_size == midi_message_bytes(message[0])) {
        midi->message_size = 1;
        obey(midi, message[0], message[1], message[2]);
    }
}

static void send_if_set(MidiListener listener, uint8_t status, uint8_t first, uint8_t second)
{
    if (first <= MIDI_MAX_VALUE && second <= MIDI_MAX_VALUE)
        listener.take(listener.context, (MidiMessage){status, {first, second}});
}

static void replay_channel(const MidiChannel *channel, uint8_t number, MidiListener listener)
{
    uint8_t control = MIDI_CONTROL | number;
    if (channel->drums != (number == GM_DRUM_CHANNEL))
        send_if_set(listener, MIDI_DRUM_CHANNEL, number, channel->drums);
    send_if_set(listener, control, CC_BANK, channel->bank[0]);
    send_if_set(listener, control, CC_BANK + CC_LSB, channel->bank[1]);
    send_if_set(listener, MIDI_PROGRAM | number, channel->program, 0);
    for (size_t i = 0; i < MIDI_PARAMETERS; i++) {
        send_if_set(listener, control, CC_RPN_MSB, 0);
        send_if_set(listener, control, CC_RPN_LSB, i);
        send_if_set(listener, control, CC_DATA_ENTRY + CC_LSB, channel->parameters[2 * i + 1]);
        send_if_set(listener, control, CC_DATA_ENTRY, channel->parameters[2 * i]);
    }
    send_if_set(listener, control, CC_RPN_MSB, MIDI_MAX_VALUE);
    send_if_set(listener, control, CC_RPN_LSB, MIDI_MAX_VALUE);
    for (unsigned i = 0; i < MIDI_CONTROLLERS; i++)
        send_if_set(listener, control, i, channel->controllers[i]);
    send_if_set(listener, MIDI_PITCH_BEND | number, channel->bend[0], channel->bend[1]);
    send_if_set(listener, MIDI_CHANNEL_PRESSURE | number, channel->pressure, 0);
}

void midi_replay(const Midi *midi, MidiListener listener)
{
    send_if_set(listener, MIDI_RESET, 0, 0);
    send_if_set(listener, MIDI_MASTER_VOLUME, midi->master_volume, 0);
    for (unsigned i = 0; i < MIDI_CHANNELS; i++) {
        const MidiChannel *channel = &midi->channels[i];
        replay_channel(channel, i, listener);
        /* Drums are not struck again: many scores never release them. */
        for (unsigned key = 0; !channel->drums && key < MIDI_KEYS; key++)
            if (channel->velocities[key])
                send_if_set(listener, MIDI_NOTE_ON | i, key, channel->velocities[key]);
    }
}

void midi_serialize(Midi *midi, State *state)
{
    /* A run that never plays MIDI has no records here, in its states or in crc_state. */
    if (!midi->used && !state_loading(state))
        return;
    STATE_FIELD(state, midi, used);
    STATE_ARRAY(state, midi, message);
    STATE_FIELD(state, midi, message_size);
    state_require(state, midi->message_size <= MIDI_MAX_MESSAGE, "message_size");
    STATE_FIELD(state, midi, master_volume);
    for (unsigned i = 0; i < MIDI_CHANNELS; i++) {
        MidiChannel *channel = &midi->channels[i];
        state_enter(state, "channel%u", i);
        STATE_ARRAY(state, channel, controllers);
        STATE_FIELD(state, channel, program);
        STATE_ARRAY(state, channel, bank);
        STATE_ARRAY(state, channel, bend);
        STATE_FIELD(state, channel, pressure);
        STATE_ARRAY(state, channel, parameters);
        STATE_ARRAY(state, channel, velocities);
        STATE_FIELD(state, channel, drums);
        state_leave(state);
    }
}
