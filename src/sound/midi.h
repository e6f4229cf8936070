/*
 * The General MIDI module on the MPU-401's output, without its sound: it parses the byte stream
 * (MIDI 1.0) and keeps each channel's settings and held notes. That is machine state, so it is the
 * same with or without a listener, and a synthesiser can take up a piece at any point.
 *
 * Of the system exclusive messages it obeys the GM, GS and XG resets, the master volume and GS's
 * choice of drum channels. Non-registered parameters are ignored.
 */
#pragma once

#include "base/state.h"

enum {
    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_KEY_PRESSURE = 0xA0,
    MIDI_CONTROL = 0xB0,
    MIDI_PROGRAM = 0xC0,
    MIDI_CHANNEL_PRESSURE = 0xD0,
    MIDI_PITCH_BEND = 0xE0,
    MIDI_SYSEX = 0xF0,
    MIDI_END_OF_SYSEX = 0xF7,
    MIDI_FIRST_REAL_TIME = 0xF8,
    MIDI_RESET = 0xFF,

    /* MIDI leaves these two undefined. In a MidiMessage they stand for system exclusives. */
    MIDI_MASTER_VOLUME = 0xF4, /* the volume */
    MIDI_DRUM_CHANNEL = 0xF5,  /* the channel, and whether it plays drums */
};

enum {
    MIDI_CHANNELS = 16,
    MIDI_KEYS = 128,
    MIDI_MAX_VALUE = 127,
    MIDI_CONTROLLERS = 120, /* the numbers above these are channel mode messages */
    MIDI_ALL_NOTES_OFF = 123,
    MIDI_PARAMETERS = 3, /* registered: bend range, fine tuning and coarse tuning */
    MIDI_MAX_MESSAGE = 12,
};

typedef struct MidiMessage {
    uint8_t status, data[2];
} MidiMessage;

typedef struct MidiListener {
    void *context;
    void (*take)(void *context, MidiMessage message); /* may be NULL */
} MidiListener;

/* A setting that has had no message since the last reset is above MIDI_MAX_VALUE. */
typedef struct MidiChannel {
    uint8_t controllers[MIDI_CONTROLLERS];
    uint8_t program, bank[2]; /* a bank takes effect at the next program change */
    uint8_t bend[2], pressure;
    uint8_t parameters[MIDI_PARAMETERS * 2];
    uint8_t velocities[MIDI_KEYS]; /* 0 for a key that is up */
    bool drums;
} MidiChannel;

typedef struct Midi {
    bool used;                         /* it has had a byte since power-on */
    uint8_t message[MIDI_MAX_MESSAGE]; /* the one that is arriving; the first is running status */
    uint8_t message_size;
    uint8_t master_volume;
    MidiChannel channels[MIDI_CHANNELS];

    MidiListener listener; /* hears of a message before the settings change */
} Midi;

/* Keeps the listener, and does not tell it. */
void midi_reset(Midi *midi);
void midi_serialize(Midi *midi, State *state);

void midi_receive(Midi *midi, uint8_t byte);

/* Sends the messages that bring any synthesiser to the module's present state. */
void midi_replay(const Midi *midi, MidiListener listener);

/* The length of a message with this status byte, or 0 for a system exclusive. */
unsigned midi_message_bytes(uint8_t status);

static inline bool midi_is_status(uint8_t byte)
{
    return byte > MIDI_MAX_VALUE;
}

static inline bool midi_starts_note(MidiMessage message)
{
    return (message.status & 0xF0) == MIDI_NOTE_ON && message.data[1];
}
