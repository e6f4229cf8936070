#include "sound/dsp_transfer.h"

enum { SIGN = 0x8000 };

/* The timer ticks `ticks` times in `clocks`. */
typedef struct Rate {
    uint32_t ticks, clocks;
} Rate;

static Rate rate_of(const Dsp *dsp)
{
    return dsp->rate_hz ? (Rate){dsp->rate_hz, CLOCK_HZ}
                        : (Rate){1, (256 - dsp->time_constant) * CLOCKS_PER_US};
}

static Clock clock_of(const Dsp *dsp, uint64_t tick)
{
    Rate rate = rate_of(dsp);
    return dsp->origin + scale_up(tick, rate.clocks, rate.ticks);
}

static uint64_t ticks_by_now(const Dsp *dsp)
{
    Rate rate = rate_of(dsp);
    return scale_down(dsp->scheduler->now - dsp->origin, rate.ticks, rate.clocks);
}

static void restart_timer(Dsp *dsp)
{
    dsp->origin = dsp->scheduler->now;
    dsp->ticks = 0;
}

static bool is_running(const Dsp *dsp)
{
    return dsp->transfer.activity != DSP_IDLE && !dsp->paused && !dsp->starved;
}

/* The Pro's DSP is mono. In stereo mode, its mixer sends the samples to each side in turn. */
static bool is_pro_stereo(const Dsp *dsp)
{
    return dsp->switches.pro && dsp->switches.pro_stereo && dsp->transfer.activity == DSP_PLAY;
}

Stereo dsp_level(const Dsp *dsp)
{
    bool muted = dsp->switches.pro && !dsp->speaker_on;
    return muted ? (Stereo){{0}} : (Stereo){{dsp->dac[STEREO_LEFT], dsp->dac[STEREO_RIGHT]}};
}

static void set_both_sides(Dsp *dsp, uint8_t sample)
{
    dsp->dac[STEREO_LEFT] = dsp->dac[STEREO_RIGHT] = (int16_t)(sample << 8 ^ SIGN);
}

void dsp_write_dac(Dsp *dsp, uint8_t sample)
{
    set_both_sides(dsp, sample);
    if (dsp->listener.sample)
        dsp->listener.sample(dsp->listener.context, dsp->scheduler->now, dsp_level(dsp), 0);
}

void dsp_set_irqs(Dsp *dsp, uint8_t irqs)
{
    if (irqs == dsp->irqs)
        return;
    dsp->irqs = irqs;
    line_set(&dsp->pins.irq, irqs);
}

static void begin(Dsp *dsp, DspTransfer transfer)
{
    dsp->transfer = transfer;
    dsp->queued = (DspTransfer){0};
    dsp->adpcm.codes_left = 0;
    dsp->right_next = false;
}

/* Counts a byte or word of the block, and interrupts after the last. */
static void count_unit(Dsp *dsp)
{
    DspTransfer *transfer = &dsp->transfer;
    if (--transfer->left)
        return;
    dsp_set_irqs(dsp, dsp->irqs | (transfer->sample_bits == 16 ? DSP_IRQ_16 : DSP_IRQ_8));
    if (transfer->auto_init && dsp->queued.activity == DSP_IDLE)
        transfer->left = dsp->block_size + 1;
    else
        begin(dsp, dsp->queued);
}

/* Moves one sample by DMA; a byte is in the top of `word`. False if the channel is masked. */
static bool move_sample(Dsp *dsp, DmaDirection direction, uint16_t *word)
{
    bool wide = dsp->transfer.sample_bits == 16;
    const DmaChannel *channel =
        wide && dsp->switches.word_channel ? &dsp->pins.words : &dsp->pins.bytes;
    uint8_t *bytes = (uint8_t *)word;
    for (size_t at = !wide, moved; at < sizeof *word; at += moved) {
        moved = dma_move(channel, direction, bytes + at, sizeof *word - at).moved;
        if (!moved) {
            dsp->starved = true;
            return false;
        }
    }
    return true;
}

static void put_sample(Dsp *dsp, int16_t sample)
{
    if (dsp->transfer.stereo) {
        dsp->dac[dsp->right_next ? STEREO_RIGHT : STEREO_LEFT] = sample;
    } else if (is_pro_stereo(dsp)) {
        dsp->dac[dsp->pro_left_next ? STEREO_LEFT : STEREO_RIGHT] = sample;
        dsp->pro_left_next = !dsp->pro_left_next;
    } else {
        dsp->dac[STEREO_LEFT] = dsp->dac[STEREO_RIGHT] = sample;
    }
}

static void tick_pcm(Dsp *dsp)
{
    const DspTransfer *transfer = &dsp->transfer;
    do {
        uint16_t silence = transfer->is_signed ? 0 : SIGN, word = silence;
        bool playing = transfer->activity == DSP_PLAY;
        if (!move_sample(dsp, playing ? DMA_FROM_MEMORY : DMA_TO_MEMORY, &word))
            return;
        if (playing)
            put_sample(dsp, (int16_t)(word ^ silence));
        dsp->right_next = transfer->stereo && !dsp->right_next;
        count_unit(dsp);
    } while (dsp->right_next);
}

static void tick_adpcm(Dsp *dsp)
{
    DspTransfer *transfer = &dsp->transfer;
    Adpcm *adpcm = &dsp->adpcm;
    if (!adpcm->codes_left) {
        uint16_t word = 0;
        if (!move_sample(dsp, DMA_FROM_MEMORY, &word))
            return;
        adpcm->byte = word >> 8;
        adpcm->codes_left = adpcm_codes_per_byte(transfer->sample_bits);
    }
    if (transfer->reference)
        *adpcm = (Adpcm){.sample = adpcm->byte};
    else
        adpcm_decode(adpcm, transfer->sample_bits);
    transfer->reference = false;
    set_both_sides(dsp, adpcm->sample);
    if (!adpcm->codes_left)
        count_unit(dsp);
}

static void tick(Dsp *dsp)
{
    if (dsp->transfer.activity == DSP_ADPCM) {
        tick_adpcm(dsp);
    } else if (dsp->transfer.activity == DSP_SILENCE) {
        dsp->dac[STEREO_LEFT] = dsp->dac[STEREO_RIGHT] = 0;
        count_unit(dsp);
    } else {
        tick_pcm(dsp);
    }
}

static uint32_t ticks_to_interrupt(const Dsp *dsp)
{
    const DspTransfer *transfer = &dsp->transfer;
    if (transfer->activity != DSP_ADPCM)
        return transfer->stereo ? (transfer->left + dsp->right_next + 1) / 2 : transfer->left;
    unsigned codes = adpcm_codes_per_byte(transfer->sample_bits);
    unsigned this_byte = transfer->reference     ? 1
                         : dsp->adpcm.codes_left ? dsp->adpcm.codes_left
                                                 : codes;
    return this_byte + (transfer->left - 1) * codes;
}

static void post_batch(Dsp *dsp)
{
    Clock due = CLOCK_NEVER;
    if (is_running(dsp))
        due = MIN(clock_of(dsp, dsp->ticks + ticks_to_interrupt(dsp)),
                  dsp->scheduler->now + DSP_BATCH_CLK);
    scheduler_post(dsp->scheduler, &dsp->batch, due);
}

void dsp_catch_up(Dsp *dsp)
{
    if (!is_running(dsp))
        return;
    Rate rate = rate_of(dsp);
    Clock period = rate.clocks / rate.ticks * (is_pro_stereo(dsp) ? STEREO_SIDES : 1);
    /* These limits matter only after loading a damaged state. */
    dsp->origin = MIN(dsp->origin, dsp->scheduler->now);
    uint64_t due = ticks_by_now(dsp);
    dsp->ticks = MAX(MIN(dsp->ticks, due), due - MIN(due, DSP_LATEST_CLK / CLOCKS_PER_US));
    while (dsp->ticks < due && is_running(dsp)) {
        tick(dsp);
        dsp->ticks += !dsp->starved;
        if (dsp->listener.sample && !dsp->starved)
            dsp->listener.sample(dsp->listener.context, clock_of(dsp, dsp->ticks), dsp_level(dsp),
                                 period);
    }
}

void dsp_run_batch(void *context)
{
    dsp_catch_up(context);
    post_batch(context);
}

void dsp_retry(Dsp *dsp)
{
    if (dsp->id_waiting)
        dsp->id_waiting = !dma_move(&dsp->pins.bytes, DMA_TO_MEMORY, &dsp->id_sum, 1).moved;
    if (!dsp->starved)
        return;
    /* The sample timer kept running. Its last DMA request is pending, and the others are lost. */
    dsp->starved = false;
    dsp->ticks = MAX(ticks_by_now(dsp), 1) - 1;
    dsp_run_batch(dsp);
}

void dsp_start(Dsp *dsp, DspTransfer transfer)
{
    /* Creative's guide ends an auto-initialised transfer with a single block, which waits its turn.
     */
    if (is_running(dsp) && dsp->transfer.auto_init && !transfer.auto_init) {
        dsp->queued = transfer;
        return;
    }
    if (!is_running(dsp))
        restart_timer(dsp);
    dsp->paused = dsp->starved = false;
    begin(dsp, transfer);
    post_batch(dsp);
}

void dsp_stop(Dsp *dsp)
{
    dsp->paused = dsp->starved = false;
    begin(dsp, (DspTransfer){0});
    post_batch(dsp);
}

void dsp_pause(Dsp *dsp, bool paused)
{
    if (paused == dsp->paused)
        return;
    dsp->paused = paused;
    dsp->starved = false;
    restart_timer(dsp);
    post_batch(dsp);
}

void dsp_set_rate(Dsp *dsp, uint8_t time_constant, uint16_t rate_hz)
{
    if (time_constant == dsp->time_constant && rate_hz == dsp->rate_hz)
        return;
    dsp->time_constant = time_constant;
    dsp->rate_hz = rate_hz;
    restart_timer(dsp);
    post_batch(dsp);
}

Clock dsp_since_sample(const Dsp *dsp)
{
    return is_running(dsp) ? dsp->scheduler->now - clock_of(dsp, dsp->ticks) : CLOCK_NEVER;
}
