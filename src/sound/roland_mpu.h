/*
 * Roland's own MPU-401, which has an intelligent mode as well as UART mode. In intelligent mode it
 * is a sequencer with eight tracks and a conductor, and it asks the host for each event in turn:
 *
 *   MPU   F0+n      "track n needs its next event", with an interrupt
 *   host  30        the ticks to wait, or F8 for 240 ticks and no event
 *   host  90 3C 40  a MIDI message, or FC for the end of the track
 *
 * The conductor's request is F9, and its events are commands, such as a change of tempo.
 *
 * Modelled: playing, the clock to the host, messages sent directly, and the version. Commands for
 * recording, synchronisation and the metronome are acknowledged and ignored. Replies take no time.
 */
#pragma once

#include "base/line.h"
#include "base/scheduler.h"
#include "sound/midi.h"

/* A track's number is the low half of its request, so number 8 is unused. */
enum { ROLAND_MPU_CONDUCTOR = 9, ROLAND_MPU_TRACKS, ROLAND_MPU_MAX_REPLIES = 16 };

/* A MIDI message, a mark or a command, as far as it has arrived. */
typedef struct MpuEvent {
    uint8_t bytes[3], size;
} MpuEvent;

typedef struct MpuTrack {
    int16_t ticks_left; /* goes below zero while the host is late, so that no time is lost */
    uint8_t running_status;
    MpuEvent event;
} MpuTrack;

typedef struct RolandMpu {
    bool uart_mode, playing, clock_to_host;
    uint8_t replies[ROLAND_MPU_MAX_REPLIES], reply_count;

    uint8_t command; /* the one that waits for its data, or 0 */
    MpuEvent direct; /* that data, for a message that is sent directly */
    uint8_t request; /* the one that the host is answering, or 0 */
    bool has_timing; /* of that answer */

    /* Bit n stands for track n. `requests` also has the other messages that wait for the host. */
    uint16_t selected, active, requests;
    MpuTrack tracks[ROLAND_MPU_TRACKS];
    uint8_t tempo, relative_tempo, ticks_per_beat;
    uint8_t host_clock_period, host_clock_ticks;

    Scheduler *scheduler;
    Event tick;
    Line irq;
    Midi *output;
} RolandMpu;

void roland_mpu_init(RolandMpu *mpu, Scheduler *scheduler, Line irq, Midi *output);
void roland_mpu_reset(RolandMpu *mpu);
void roland_mpu_serialize(RolandMpu *mpu, State *state);

uint8_t roland_mpu_read(RolandMpu *mpu, uint16_t port);
void roland_mpu_write(RolandMpu *mpu, uint16_t port, uint8_t value);

static inline bool roland_mpu_interrupting(const RolandMpu *mpu)
{
    return mpu->reply_count;
}
