/* The card as a guest sees it, on a real DMA controller. */
#include <stdlib.h>

#include "base/alloc.h"
#include "chipset/bench.h"
#include "chipset/dma.h"
#include "sound/sound.h"

enum { RESET = 0x226, DATA = 0x22A, COMMAND = 0x22C, STATUS = 0x22E, ACK_16 = 0x22F };
enum { FM = 0x388, MPU_DATA = 0x330, MPU_STATUS = 0x331 };
enum { PLAY = 0x48, RECORD = 0x44, AUTO = 0x10 }; /* the 8237's modes */
enum { SAMPLE_CLK = 10000 };                      /* at the time constant after a reset */

typedef struct Rig {
    Bench bench;
    Dma dma;
    Sound sound;
    uint8_t ram[256];
    uint8_t heard[64]; /* on the left, unsigned */
    unsigned heard_count;
} Rig;

static void read_ram(void *context, uint32_t address, uint8_t *data, uint32_t size)
{
    while (size--)
        *data++ = ((Rig *)context)->ram[(uint8_t)address++];
}

static void write_ram(void *context, uint32_t address, const uint8_t *data, uint32_t size)
{
    while (size--)
        ((Rig *)context)->ram[(uint8_t)address++] = *data++;
}

static void hear(void *context, UNUSED Clock clock, Stereo level, UNUSED Clock period)
{
    Rig *rig = context;
    rig->heard[rig->heard_count++ % sizeof rig->heard] = (level.side[STEREO_LEFT] >> 8) + 128;
}

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    dma_init(&rig->dma, (DmaMemory){rig, read_ram, write_ram});
    SoundPins pins = {.bytes = dma_connect(&rig->dma, 1, sound_dma_unmasked(&rig->sound)),
                      .words = dma_connect(&rig->dma, 5, sound_dma_unmasked(&rig->sound))};
    for (unsigned irq = 0; irq < MIXER_IRQS; irq++)
        pins.irqs[irq] = bench_line(&rig->bench, irq);
    sound_init(&rig->sound, &rig->bench.scheduler, &rig->bench.log, (SoundConfig){0}, &pins);
    rig->dma.listener = (DmaListener){&rig->sound, sound_dma_accessing};
    rig->sound.dsp.listener = (DspListener){rig, hear};
    for (unsigned i = 0; i < sizeof rig->ram; i++)
        rig->ram[i] = i;
}

static int set_up(void **state)
{
    build(*state = alloc_zeroed(sizeof(Rig)));
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

static void send_bytes(Rig *rig, const uint8_t *bytes, size_t count)
{
    while (count--)
        sound_write(&rig->sound, COMMAND, *bytes++);
}

#define SEND(rig, ...) send_bytes(rig, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

static uint8_t receive(Rig *rig)
{
    assert_int_equal(sound_read(&rig->sound, STATUS), 0xFF);
    return sound_read(&rig->sound, DATA);
}

static void reset(Rig *rig)
{
    sound_write(&rig->sound, RESET, 1);
    sound_write(&rig->sound, RESET, 0);
}

static void set_register(Rig *rig, uint16_t port, uint8_t index, uint8_t value)
{
    sound_write(&rig->sound, port, index);
    sound_write(&rig->sound, port + 1, value);
}

static void set_mixer(Rig *rig, uint8_t index, uint8_t value)
{
    set_register(rig, 0x224, index, value);
}

static uint8_t get_mixer(Rig *rig, uint8_t index)
{
    sound_write(&rig->sound, 0x224, index);
    return sound_read(&rig->sound, 0x225);
}

/* From address 0. */
static void open_channel(Rig *rig, bool words, uint8_t mode, unsigned count)
{
    const uint8_t writes[][2] = {{10, 5},        {11, mode | 1},        {12, 0}, {2, 0}, {2, 0},
                                 {3, count - 1}, {3, (count - 1) >> 8}, {10, 1}};
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        dma_write(&rig->dma, words ? 0xC0 + 2 * writes[i][0] : writes[i][0], writes[i][1]);
}

static unsigned bytes_fetched(Rig *rig)
{
    unsigned low = dma_read(&rig->dma, 2);
    return low | dma_read(&rig->dma, 2) << 8;
}

/* IRQ 5 rises in exactly this many clocks, and falls when that port is read. */
static void assert_interrupts_in(Rig *rig, Clock clocks, uint16_t acknowledge)
{
    bench_wait(&rig->bench, clocks - 1);
    sound_read(&rig->sound, COMMAND);
    assert_false(rig->bench.level[MIXER_IRQ_5]);
    bench_wait(&rig->bench, 1);
    assert_true(rig->bench.level[MIXER_IRQ_5]);
    sound_read(&rig->sound, acknowledge == STATUS ? ACK_16 : STATUS);
    assert_true(rig->bench.level[MIXER_IRQ_5]);
    sound_read(&rig->sound, acknowledge);
    assert_false(rig->bench.level[MIXER_IRQ_5]);
}

static void assert_idle(Rig *rig)
{
    bench_wait(&rig->bench, DSP_BATCH_CLK);
    assert_true(rig->bench.scheduler.deadline == CLOCK_NEVER);
    assert_false(rig->bench.level[MIXER_IRQ_5]);
}

static void the_dsp_answers_the_questions_that_drivers_ask(void **state)
{
    Rig *rig = *state;
    SEND(rig, 0xE4, 0x5A, 0xD1, 0xD8);
    assert_int_equal(receive(rig), 0xFF);
    reset(rig);
    assert_int_equal(receive(rig), 0xAA);
    assert_int_equal(sound_read(&rig->sound, STATUS), 0x7F);

    static const uint8_t replies[][2] = {{0xE8, 0x5A}, {0xD8, 0}, {0x20, 0x80}, {0xE1, 4}};
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        SEND(rig, replies[i][0]);
        assert_int_equal(receive(rig), replies[i][1]);
    }
    assert_int_equal(receive(rig), 5);
    SEND(rig, 0x38, 0xE1, 0xE0, 0x0F);
    assert_int_equal(receive(rig), 0xF0);
    SEND(rig, 0xE3);
    for (const char *text = "COPYRIGHT (C) CREATIVE TECHNOLOGY LTD, 1992."; *text; text++)
        assert_int_equal(receive(rig), *text);
    assert_int_equal(receive(rig), 0);

    SEND(rig, 0xE2, 0x12);
    open_channel(rig, false, RECORD, 2);
    SEND(rig, 0xE2, 0x34);
    assert_int_equal(rig->ram[0], (uint8_t)(0xAA + (0x12 ^ 0x96)));
    assert_int_equal(rig->ram[1], (uint8_t)(rig->ram[0] + (0x34 ^ 0xA5)));
}

static void the_write_status_is_seen_both_busy_and_ready(void **state)
{
    Rig *rig = *state;
    unsigned busy = 0;
    for (int i = 0; i < 400; i++, bench_wait(&rig->bench, 10))
        busy += bit(sound_read(&rig->sound, COMMAND), 7);
    assert_int_equal(busy, 100);
}

static void the_mixer_moves_an_interrupt_between_lines(void **state)
{
    Rig *rig = *state;
    SEND(rig, 0xF2);
    assert_interrupts_in(rig, 256, STATUS);
    SEND(rig, 0xF3);
    assert_int_equal(get_mixer(rig, 0x82), 0x22);
    for (unsigned irq = MIXER_IRQS; irq--;) {
        set_mixer(rig, 0x80, 2 << irq);
        assert_int_equal(get_mixer(rig, 0x80), 0xF0 | 2 << irq);
        for (unsigned line = 0; line < MIXER_IRQS; line++)
            assert_int_equal(rig->bench.level[line], line == irq);
    }
}

static void the_count_is_exact_between_batches(void **state)
{
    Rig *rig = *state;
    open_channel(rig, false, PLAY, 1000);
    SEND(rig, 0x14, 0xE7, 0x03);
    for (unsigned sample = 1; sample < 100; sample++) {
        bench_wait(&rig->bench, SAMPLE_CLK - 1);
        assert_int_equal(bytes_fetched(rig), sample - 1);
        bench_wait(&rig->bench, 1);
        assert_int_equal(bytes_fetched(rig), sample);
    }
    assert_interrupts_in(rig, 901 * SAMPLE_CLK, STATUS);
    assert_idle(rig);
}

static void a_second_of_cd_quality_is_on_time_and_takes_few_events(void **state)
{
    Rig *rig = *state;
    open_channel(rig, true, PLAY | AUTO, 100);
    SEND(rig, 0x41, 0xAC, 0x44, 0xB6, 0x30, 0x73, 0x22); /* 4410 frames */
    unsigned events = 0;
    for (; rig->bench.rises[MIXER_IRQ_5] < 10; events++) {
        bench_next_event(&rig->bench);
        sound_read(&rig->sound, ACK_16);
    }
    assert_int_equal(rig->bench.rose_at[MIXER_IRQ_5], CLOCK_HZ);
    assert_in_range(events, 10, 260);
}

static void auto_initialise_pauses_and_ends_after_its_block(void **state)
{
    Rig *rig = *state;
    open_channel(rig, false, PLAY | AUTO, 100);
    SEND(rig, 0x48, 9, 0, 0x1C);
    assert_interrupts_in(rig, 10 * SAMPLE_CLK, STATUS);
    bench_wait(&rig->bench, 3 * SAMPLE_CLK);
    SEND(rig, 0xD0);
    assert_idle(rig);
    SEND(rig, 0xD4, 0xDA);
    assert_interrupts_in(rig, 7 * SAMPLE_CLK, STATUS);
    assert_idle(rig);

    SEND(rig, 0x1C, 0x14, 3, 0);
    assert_interrupts_in(rig, 10 * SAMPLE_CLK, STATUS);
    assert_interrupts_in(rig, 4 * SAMPLE_CLK, STATUS);
    assert_idle(rig);
    assert_int_equal(rig->heard_count, 34);
    assert_memory_equal(rig->heard, rig->ram, 34);
}

static void a_masked_channel_holds_the_block_up_and_loses_nothing(void **state)
{
    Rig *rig = *state;
    SEND(rig, 0x14, 9, 0);
    assert_idle(rig);
    open_channel(rig, false, PLAY, 10);
    assert_int_equal(bytes_fetched(rig), 1);
    assert_interrupts_in(rig, 9 * SAMPLE_CLK, STATUS);
    assert_memory_equal(rig->heard, rig->ram, 10);
}

static void words_can_come_over_the_byte_channel(void **state)
{
    Rig *rig = *state;
    set_mixer(rig, 0x81, 0x02);
    open_channel(rig, false, PLAY | AUTO, 3);
    SEND(rig, 0xB0, 0x00, 2, 0);
    assert_interrupts_in(rig, 3 * SAMPLE_CLK, ACK_16);
    assert_memory_equal(rig->heard, ((uint8_t[]){1, 0, 2}), 3);
}

static void recording_gives_silence_and_silence_takes_its_time(void **state)
{
    Rig *rig = *state;
    open_channel(rig, true, RECORD, 3);
    SEND(rig, 0xB8, 0x10, 2, 0);
    assert_interrupts_in(rig, 3 * SAMPLE_CLK, ACK_16);
    open_channel(rig, false, RECORD, 2);
    SEND(rig, 0x24, 1, 0);
    assert_interrupts_in(rig, 2 * SAMPLE_CLK, STATUS);
    assert_memory_equal(rig->ram, ((uint8_t[]){0x80, 0x80, 0, 0, 0, 0, 6}), 7);
    SEND(rig, 0x80, 99, 0);
    assert_interrupts_in(rig, 100 * SAMPLE_CLK, STATUS);
}

static void adpcm_decodes_at_each_width(void **state)
{
    static const struct {
        uint8_t command, codes[2], count, samples[9];
    } cases[] = {
        {0x75, {0x77, 0xF0}, 5, {100, 107, 122, 92, 96}},
        {0x77, {0x6F, 0x20}, 7, {100, 103, 110, 100, 106, 108, 109}},
        {0x17, {0x5F, 0x00}, 9, {100, 101, 104, 98, 86, 94, 98, 100, 101}},
    };
    Rig *rig = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig->heard_count = 0;
        rig->ram[0] = 100;
        memcpy(rig->ram + 1, cases[i].codes, 2);
        open_channel(rig, false, PLAY, 3);
        SEND(rig, cases[i].command, 2, 0);
        assert_interrupts_in(rig, cases[i].count * SAMPLE_CLK, STATUS);
        assert_memory_equal(rig->heard, cases[i].samples, cases[i].count);
    }
}

static void an_unread_reply_stays_until_a_command_gives_another(void **state)
{
    Rig *rig = *state;
    reset(rig);
    SEND(rig, 0x00, 0xD1, 0x40, 0xEC);
    assert_int_equal(receive(rig), 0xAA);
    reset(rig);
    SEND(rig, 0xE1);
    assert_int_equal(receive(rig), 4);
    SEND(rig, 0xD3);
    assert_int_equal(receive(rig), 5);
}

static void as_a_pro_it_is_deaf_at_high_speed_until_a_reset(void **state)
{
    Rig *rig = *state;
    set_mixer(rig, 0x80, 0xAD);
    open_channel(rig, false, PLAY | AUTO, 100);
    SEND(rig, 0x40, 0xEC, 0x48, 9, 0, 0x90, 0xD0);
    assert_interrupts_in(rig, 10 * 20 * CLOCKS_PER_US, STATUS);
    assert_int_equal(rig->heard[5], 128); /* its speaker is off */
    reset(rig);
    assert_idle(rig);
    SEND(rig, 0x91);
    assert_interrupts_in(rig, 10 * 20 * CLOCKS_PER_US, STATUS);
    SEND(rig, 0xE1);
    assert_int_equal(receive(rig), 3);
    assert_int_equal(receive(rig), 2);
}

static void the_old_volumes_are_views_of_the_new(void **state)
{
    Rig *rig = *state;
    assert_int_equal(get_mixer(rig, 0x22), 0xEE);
    set_mixer(rig, 0x22, 0xFC);
    set_mixer(rig, 0x36, 0xFF);
    set_mixer(rig, 0x3C, 0x04);
    assert_int_equal(get_mixer(rig, 0x31), 0xC8);
    assert_int_equal(get_mixer(rig, 0x28), 0xFE);
    MixerGains gains = mixer_gains(&rig->sound.mixer, LEVELS_BOARD);
    assert_int_equal(gains.of[SOUND_SOURCE_CD].side[STEREO_LEFT], MIXER_GAIN_UNITY);
    assert_int_equal(gains.of[SOUND_SOURCE_CD].side[STEREO_RIGHT], 0);
    assert_int_equal(gains.of[SOUND_SOURCE_FM].side[STEREO_RIGHT], 10386); /* 16 dB down */

    set_mixer(rig, 0x80, 0xAD);
    set_mixer(rig, 0x22, 0xE2);
    set_mixer(rig, 0x0A, 0x06);
    assert_int_equal(get_mixer(rig, 0x22), 0xF3);
    assert_int_equal(get_mixer(rig, 0x0A), 0x06);
    assert_int_equal(get_mixer(rig, 0x30), 0);
    set_mixer(rig, 0x80, 0xAE);
    set_mixer(rig, 0x00, 0);
    assert_int_equal(get_mixer(rig, 0x30), 0xE8);
}

static void opl_timers_run_from_the_clock(void **state)
{
    Rig *rig = *state;
    set_register(rig, FM, 2, 256 - 10);
    set_register(rig, 0x228, 3, 256 - 3);
    set_register(rig, FM, 4, 0x03);
    static const unsigned seen[][2] = {{799, 0}, {1, 0xC0}, {159, 0}, {1, 0xA0}, {640, 0xC0}};
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        bench_wait(&rig->bench, seen[i][0] * CLOCKS_PER_US);
        assert_int_equal(sound_read(&rig->sound, FM), seen[i][1]);
        set_register(rig, FM, 4, 0x80);
    }
    set_register(rig, FM, 4, 0x43);
    bench_wait(&rig->bench, CLOCK_HZ);
    assert_int_equal(sound_read(&rig->sound, 0x220), 0xA0);
}

static void the_mpu_acknowledges_and_its_queue_fills(void **state)
{
    Rig *rig = *state;
    sound_write(&rig->sound, MPU_STATUS, 0xFF);
    assert_int_equal(sound_read(&rig->sound, MPU_STATUS), 0x00);
    assert_int_equal(sound_read(&rig->sound, MPU_DATA), 0xFE);
    for (int i = 0; i <= 256; i++) {
        assert_int_equal(sound_read(&rig->sound, MPU_STATUS), 0x80);
        sound_write(&rig->sound, MPU_DATA, 0x90);
    }
    assert_int_equal(sound_read(&rig->sound, MPU_STATUS), 0xC0);
    bench_wait(&rig->bench, 320 * CLOCKS_PER_US);
    assert_int_equal(sound_read(&rig->sound, MPU_STATUS), 0x80);
}

static void serialize(void *context, State *state)
{
    Rig *rig = context;
    STATE_ARRAY(state, rig, ram);
    dma_serialize(&rig->dma, state);
    sound_serialize(&rig->sound, state);
}

static uint32_t poke(void *context, Random *random)
{
    static const uint8_t commands[] = {0x14, 0x1C, 0x1F, 0x24, 0x40, 0x41, 0x48, 0x75, 0x76, 0x80,
                                       0x90, 0xB6, 0xBE, 0xC0, 0xC6, 0xD0, 0xD4, 0xDA, 0xE2, 0xF2};
    static const uint16_t bases[] = {0x220, 0x224, 0x228, 0x22C, 0x32E, 0x388};
    Rig *rig = context;
    uint8_t value = random_next(random), other = random_next(random);
    uint16_t port = bases[random_below(random, COUNT_OF(bases))] + other % 4;
    switch (random_below(random, 16)) {
    case 0: reset(rig); break;
    case 1: open_channel(rig, bit(value, 0), other & 0x3C, value + 1); break;
    case 2:
        set_mixer(rig, bit(other, 0) ? 0x80 : other, bit(other, 1) ? 0xAD + bit(other, 2) : value);
        break;
    case 3: set_register(rig, FM, other % 5, value); break;
    case 4 ... 6:
        SEND(rig, commands[other % sizeof commands], value);
        for (int i = 0; i < 2 && rig->sound.dsp.command_size; i++)
            SEND(rig, rig->sound.dsp.command_size == 2 && bit(value, 0) ? other : 0);
        break;
    case 7 ... 8: sound_write(&rig->sound, port, value); break;
    case 9: return bytes_fetched(rig);
    default: return sound_read(&rig->sound, port);
    }
    return 0;
}

static void saving_at_any_clock_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, CLOCKS_PER_MS * 10});
}

static void count_frames(void *count, UNUSED const int16_t *samples, size_t frames)
{
    *(size_t *)count += frames;
}

static Clock never_high(UNUSED void *context, UNUSED Clock from, UNUSED Clock to)
{
    return 0;
}

static bool no_disc(UNUSED void *context, UNUSED Clock from, UNUSED Clock to,
                    UNUSED CdFrame *frames)
{
    return false;
}

static void a_listener_changes_nothing_whatever_the_guest_does(void **state)
{
    Rig *heard = *state, *unheard = alloc_zeroed(sizeof *unheard);
    build(unheard);
    size_t frames = 0;
    SoundRenderer *renderer = sound_renderer_create(count_frames, &frames, "", &heard->bench.log);
    heard->sound.pins.inputs = (SoundRendererInputs){NULL, never_high, no_disc};
    sound_connect(&heard->sound, renderer);

    Random traffic = {3}, same_traffic = traffic, waits = {4};
    for (int i = 0; i < 20000; i++) {
        Clock wait = random_below(&waits, i % 100 ? 5000 : 5000000);
        bench_wait(&heard->bench, wait);
        bench_wait(&unheard->bench, wait);
        assert_int_equal(poke(heard, &traffic), poke(unheard, &same_traffic));
    }
    sound_render(&heard->sound);
    sound_renderer_finish(renderer);
    assert_int_equal(crc_of_state(serialize, heard), crc_of_state(serialize, unheard));
    assert_int_equal(frames, heard->bench.scheduler.now * Z486XL_SOUND_HZ / CLOCK_HZ);
    sound_renderer_destroy(renderer);
    free(unheard);
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RIG(the_dsp_answers_the_questions_that_drivers_ask),
        WITH_RIG(the_write_status_is_seen_both_busy_and_ready),
        WITH_RIG(the_mixer_moves_an_interrupt_between_lines),
        WITH_RIG(the_count_is_exact_between_batches),
        WITH_RIG(a_second_of_cd_quality_is_on_time_and_takes_few_events),
        WITH_RIG(auto_initialise_pauses_and_ends_after_its_block),
        WITH_RIG(a_masked_channel_holds_the_block_up_and_loses_nothing),
        WITH_RIG(words_can_come_over_the_byte_channel),
        WITH_RIG(recording_gives_silence_and_silence_takes_its_time),
        WITH_RIG(adpcm_decodes_at_each_width),
        WITH_RIG(an_unread_reply_stays_until_a_command_gives_another),
        WITH_RIG(as_a_pro_it_is_deaf_at_high_speed_until_a_reset),
        WITH_RIG(the_old_volumes_are_views_of_the_new),
        WITH_RIG(opl_timers_run_from_the_clock),
        WITH_RIG(the_mpu_acknowledges_and_its_queue_fills),
        WITH_RIG(a_listener_changes_nothing_whatever_the_guest_does),
        cmocka_unit_test(saving_at_any_clock_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
