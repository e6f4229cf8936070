/* The DSP's sample timer and DMA, for its commands. The DSP must have caught up first. */
#pragma once

#include "sound/dsp.h"

enum { DSP_LOWEST_HZ = 4000 }; /* assumed; about that of time constant 0 */

void dsp_start(Dsp *dsp, DspTransfer transfer);
void dsp_stop(Dsp *dsp);
void dsp_pause(Dsp *dsp, bool paused);
void dsp_set_rate(Dsp *dsp, uint8_t time_constant, uint16_t rate_hz);

/* The time since the last DMA request, or CLOCK_NEVER if no transfer is running. */
Clock dsp_since_sample(const Dsp *dsp);

void dsp_set_irqs(Dsp *dsp, uint8_t irqs);

/* Writes an unsigned sample to both sides of the DAC at the present clock. */
void dsp_write_dac(Dsp *dsp, uint8_t sample);

/* The `batch` event. */
void dsp_run_batch(void *context);
