/*
 * The 8254 timer at ports 40-43, with port 61 and the speaker's gate.
 *
 * Follows Intel's data sheet: six modes, both latches, read-back and BCD. Nothing is ticked: a
 * count is a function of the time since it was loaded. The rate, 105/88 MHz, and the refresh bit
 * in port 61 are those of the board's pit.v.
 *
 * Only the edges of counter 0 are events. IRQ 0 is its output, so the 8259 loses a tick that the
 * CPU has not taken when the output falls.
 */
#pragma once

#include "base/line.h"
#include "base/scheduler.h"

enum { PIT_COUNTERS = 3 };

/* What a counter does from one load until the next. Times are in the timer's own ticks. */
typedef struct PitRun {
    uint64_t start;  /* the tick that loads `count`; never, if there is none */
    uint32_t count;  /* 1 to 65536 */
    uint64_t offset; /* how far into its cycle the counter is at `start` */
} PitRun;

typedef struct PitCounter {
    uint8_t mode, access; /* as the control word gave them */
    bool bcd, gate;
    uint16_t written; /* the count register */
    bool has_count;   /* written in full since the control word */
    uint64_t null_until;

    PitRun run, next; /* `next` takes over at its start */
    uint16_t held;    /* the count and the output before `run` starts */
    bool held_out;
    bool paused; /* by the gate, in modes 0 and 4, at `run.offset` */

    uint8_t low_byte, status;
    uint16_t latch;
    bool write_high, read_high, count_latched, status_latched;
} PitCounter;

/* Hears just before the speaker's waveform is reprogrammed, so that a mixer can catch up. */
typedef struct PitSpeakerListener {
    void *context;
    void (*changing)(void *context); /* may be NULL */
} PitSpeakerListener;

typedef struct Pit {
    PitCounter counters[PIT_COUNTERS];
    uint8_t port61;
    Scheduler *scheduler;
    Event edge;
    Line irq;
    PitSpeakerListener speaker; /* set it after pit_init() */
} Pit;

void pit_init(Pit *pit, Scheduler *scheduler, Line irq);
void pit_reset(Pit *pit);
void pit_serialize(Pit *pit, State *state);

uint8_t pit_read(Pit *pit, uint16_t port);
void pit_write(Pit *pit, uint16_t port, uint8_t value);

/* For how many clocks of [from, to) the speaker is driven. `from` is not before the last change. */
Clock pit_speaker_high_clocks(const Pit *pit, Clock from, Clock to);
