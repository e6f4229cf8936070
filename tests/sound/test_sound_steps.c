#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sound/steps.h"
#include "sound/tape.h"

enum { PEAK = 30000 };

static const Span steady = {0.25, 0.25};

/* Half a second of a sine that was sampled at `rate`. */
static Tape resample(uint32_t rate, double hz)
{
    Steps *steps = alloc_zeroed(sizeof *steps);
    steps_init(steps);
    Tape sound = {alloc_zeroed(sizeof *sound.frames * Z486XL_SOUND_HZ), 0};
    int32_t before = 0;
    for (uint32_t i = 0; i <= rate / 2 + 2; i++) {
        Clock time = scale_up(i, CLOCK_HZ, rate);
        int32_t level = (int32_t)lround(PEAK * sin(2 * M_PI * hz * i / rate));
        steps_take(steps, sound.frames[sound.count], steps_frame_at(time) - sound.count);
        sound.count = steps_frame_at(time);
        steps_add(steps, time, (Stereo){{level - before, 0}}, CLOCK_HZ / rate);
        before = level;
    }
    free(steps);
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

static void too_much_is_clipped_and_an_offset_dies_away(UNUSED void **unused)
{
    Steps *steps = alloc_zeroed(sizeof *steps);
    steps_init(steps);
    steps_add(steps, 0, (Stereo){{100000, -100000}}, 0);
    int16_t frame[SIDES];
    for (unsigned i = 0; i < Z486XL_SOUND_HZ; i++) {
        steps_take(steps, frame, 1);
        if (i == STEP_TAPS)
            assert_true(frame[LEFT] == INT16_MAX && frame[RIGHT] == INT16_MIN);
    }
    assert_true(frame[LEFT] == 0 && frame[RIGHT] == 0);
    free(steps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tone_keeps_its_level_and_gains_no_image),
        cmocka_unit_test(what_the_output_cannot_hold_does_not_alias),
        cmocka_unit_test(too_much_is_clipped_and_an_offset_dies_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
