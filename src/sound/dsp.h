/*
 * The Sound Blaster 16's DSP, version 4.05, or the Sound Blaster Pro's, version 3.02.
 *
 * It follows Creative's Hardware Programming Guide, and the board's sound_dsp.v for timing and for
 * what the guide leaves out. There is no event for each sample. The DSP fetches all samples that
 * are due at the end of a block, when the guest accesses it or an 8237, and every DSP_BATCH_CLK.
 *
 * Not modelled: the signal processor (its probes get the board's answers), the FIFO, and MIDI
 * through the DSP, whose bytes are dropped. Recording gives silence.
 */
#pragma once

#include "base/dma_channel.h"
#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "sound/adpcm.h"
#include "sound/stereo.h"

#define DSP_BATCH_CLK (4 * CLOCKS_PER_MS)
/* The DAC's listener hears of a sample no later than this after its clock. */
#define DSP_LATEST_CLK (DSP_BATCH_CLK + CLOCKS_PER_MS)

enum { DSP_IRQ_8 = 1, DSP_IRQ_16 = 2 }; /* as in the mixer's register 82 */
enum { DSP_MAX_COMMAND = 4, DSP_MAX_REPLY = 48 };

typedef enum { DSP_IDLE, DSP_PLAY, DSP_RECORD, DSP_ADPCM, DSP_SILENCE } DspActivity;

typedef struct DspTransfer {
    DspActivity activity;
    uint8_t sample_bits; /* 8 or 16; for ADPCM 2, 3 or 4 */
    bool is_signed, stereo, auto_init, high_speed;
    bool reference; /* ADPCM: the next byte is a plain sample */
    uint32_t left;  /* bytes or words until the interrupt */
} DspTransfer;

/* The settings in the mixer chip that affect the DSP. */
typedef struct DspSwitches {
    bool pro, pro_stereo;
    bool word_channel; /* otherwise 16-bit samples come over the 8-bit channel */
} DspSwitches;

/* `period` is the time between samples, or 0 if the guest writes the DAC itself. */
typedef struct DspListener {
    void *context;
    void (*sample)(void *context, Clock clock, Stereo level, Clock period); /* may be NULL */
} DspListener;

typedef struct DspPins {
    Line irq;
    DmaChannel bytes, words;
} DspPins;

typedef struct Dsp {
    uint8_t command[DSP_MAX_COMMAND], command_size;
    uint8_t reply[DSP_MAX_REPLY], reply_size, reply_read, data;
    bool in_reset, midi_mode, speaker_on;
    uint8_t test_register, irqs;
    uint8_t id_sum, id_key; /* of command E2 */
    bool id_waiting;
    Clock busy_until;

    uint8_t time_constant;
    uint16_t rate_hz;    /* overrides the time constant, unless 0 */
    uint16_t block_size; /* less one */
    DspTransfer transfer, queued;
    bool paused;
    bool starved;   /* it waits for a masked DMA channel */
    Clock origin;   /* when the sample timer started */
    uint64_t ticks; /* of that timer, whose samples have been fetched */
    Adpcm adpcm;
    bool right_next, pro_left_next;
    int16_t dac[STEREO_SIDES];

    DspSwitches switches;
    Scheduler *scheduler;
    Event batch, test_irq;
    Log *log;
    DspPins pins;
    DspListener listener; /* set it after dsp_init() */
} Dsp;

void dsp_init(Dsp *dsp, Scheduler *scheduler, Log *log, DspPins pins);
void dsp_reset(Dsp *dsp);
void dsp_serialize(Dsp *dsp, State *state);

/* `offset` is from the card's base port. */
uint8_t dsp_read(Dsp *dsp, unsigned offset);
void dsp_write(Dsp *dsp, unsigned offset, uint8_t value);

/*
 * Fetches the samples that are due. When memory is read affects what is played, so only a guest's
 * access may call this, and never the host.
 */
void dsp_catch_up(Dsp *dsp);

/* Call this when a DMA channel may have been unmasked. */
void dsp_retry(Dsp *dsp);

/* What the DAC puts out. */
Stereo dsp_level(const Dsp *dsp);
