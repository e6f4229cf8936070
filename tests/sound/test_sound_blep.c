#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sound/blep.h"
#include "sound/tape.h"

enum { PEAK = 30000 };

static const Span steady = {0.25, 0.25};

/* Half a second of a sine that was sampled at `rate`. */
static Tape resample(uint32_t rate, double hz)
{
    BlepBuffer *blep = alloc_zeroed(sizeof *blep);
    blep_init(blep);
    Tape sound = {alloc_zeroed(sizeof *sound.frames * Z486XL_SOUND_HZ), 0};
    int32_t before = 0;
    for (uint32_t i = 0; i <= rate / 2 + 2; i++) {
        Clock time = scale_up(i, CLOCK_HZ, rate);
        int32_t level = (int32_t)lround(PEAK * sin(2 * M_PI * hz * i / rate));
        for (; sound.count < blep_frame_at(time); sound.count++) {
            Stereo frame = blep_take(blep);
            sound.frames[sound.count][LEFT] = (int16_t)frame.side[LEFT];
            sound.frames[sound.count][RIGHT] = (int16_t)frame.side[RIGHT];
        }
        blep_add(blep, time, (Stereo){{level - before, 0}}, CLOCK_HZ / rate);
        before = level;
    }
    free(blep);
    return sound;
}

/* A DAC that holds each sample loses a little towards half its rate. */
static void a_tone_keeps_its_level_and_gains_no_image(UNUSED void **unused)
{
    static const uint32_t rates[] = {4000, 11025, 22050, 44100};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        for (int tenths = 1; tenths <= 3; tenths++) {
            double hz = rates[i] * tenths / 10.0, angle = M_PI * hz / rates[i];
            Tape sound = resample(rates[i], hz);
            assert_near(tape_tone(sound, LEFT, steady, hz), PEAK * sin(angle) / angle, 30);
            assert_true(tape_tone(sound, LEFT, steady, rates[i] - hz) < attenuated(PEAK, 80));
            assert_true(tape_rms(sound, RIGHT, steady) == 0);
            free(sound.frames);
        }
    }
}

static void what_the_output_cannot_hold_does_not_alias(UNUSED void **unused)
{
    Tape sound = resample(200000, 30000);
    assert_true(tape_rms(sound, LEFT, steady) < attenuated(PEAK, 70));
    free(sound.frames);
}

static void a_large_step_is_not_clipped_and_its_offset_decays(UNUSED void **unused)
{
    BlepBuffer *blep = alloc_zeroed(sizeof *blep);
    blep_init(blep);
    blep_add(blep, 0, (Stereo){{100000, -100000}}, 0);
    Stereo frame;
    for (unsigned i = 0; i < Z486XL_SOUND_HZ; i++) {
        frame = blep_take(blep);
        if (i == BLEP_TAPS)
            assert_true(frame.side[LEFT] > 98000 && frame.side[RIGHT] < -98000);
    }
    assert_true(frame.side[LEFT] == 0 && frame.side[RIGHT] == 0);
    free(blep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tone_keeps_its_level_and_gains_no_image),
        cmocka_unit_test(what_the_output_cannot_hold_does_not_alias),
        cmocka_unit_test(a_large_step_is_not_clipped_and_its_offset_decays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
