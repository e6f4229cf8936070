#include <math.h>
#include <stdlib.h>

#include "app/stretcher.h"
#include "base/alloc.h"
#include "sound/tape.h"

enum { PEAK = 20000, HZ = 223, DEVICE_FRAMES = 480, READS = 200 };

/* The tone's own steepest slope, and a full fade's. */
#define SMOOTH (2 * M_PI * HZ * PEAK / Z486XL_SOUND_HZ + 1.0 * PEAK / STRETCHER_GRAIN_FRAMES)

static int16_t tone_at(size_t frame)
{
    return (int16_t)(PEAK * cos(2 * M_PI * HZ * frame / Z486XL_SOUND_HZ));
}

/* Two seconds from a guest at some percent of real time, which does nothing during `stall`. */
static Tape play(unsigned speed_pct, Span stall, bool catches_up)
{
    Stretcher *stretcher = alloc_zeroed(sizeof *stretcher);
    Tape sound = {alloc_zeroed(sizeof *sound.frames * DEVICE_FRAMES * READS), 0};
    size_t made = 0, owed = 0;
    for (; sound.count < (size_t)DEVICE_FRAMES * READS; sound.count += DEVICE_FRAMES) {
        double since = (double)sound.count / Z486XL_SOUND_HZ - stall.start;
        bool stalled = since >= 0 && since < stall.length;
        if (!stalled || catches_up)
            owed += DEVICE_FRAMES * speed_pct / 100;
        for (; !stalled && made < owed; made++)
            stretcher_write(stretcher, (int16_t[]){tone_at(made), (int16_t)made}, 1);
        stretcher_read(stretcher, sound.frames[sound.count], DEVICE_FRAMES);
    }
    free(stretcher);
    return sound;
}

static void at_full_speed_samples_pass_unchanged_through_a_hiccup(UNUSED void **unused)
{
    Tape sound = play(100, (Span){1, 0.03}, true);
    for (size_t i = Z486XL_SOUND_HZ / 10; i < sound.count; i++)
        assert_int_equal(sound.frames[i][RIGHT], (int16_t)(sound.frames[i - 1][RIGHT] + 1));
    free(sound.frames);
}

static void at_other_speeds_the_pitch_holds_without_gaps_or_clicks(UNUSED void **unused)
{
    static const unsigned speeds_pct[] = {10, 50, 90, 99, 110, 300, 2000};
    for (size_t i = 0; i < COUNT_OF(speeds_pct); i++) {
        Tape sound = play(speeds_pct[i], (Span){0}, false);
        assert_true(tape_steepest(sound) < SMOOTH);
        for (int tenths = 6; tenths < 20; tenths++)
            assert_near(tape_tone(sound, LEFT, (Span){tenths / 10.0, 0.1}, HZ), PEAK, 400);
        free(sound.frames);
    }
}

static void a_pause_fades_out_and_in(UNUSED void **unused)
{
    Tape sound = play(100, (Span){0.5, 0.5}, false);
    assert_true(tape_steepest(sound) < SMOOTH);
    assert_true(tape_rms(sound, LEFT, (Span){0.6, 0.4}) == 0);
    assert_near(tape_tone(sound, LEFT, (Span){1.1, 0.5}, HZ), PEAK, 10);
    free(sound.frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_full_speed_samples_pass_unchanged_through_a_hiccup),
        cmocka_unit_test(at_other_speeds_the_pitch_holds_without_gaps_or_clicks),
        cmocka_unit_test(a_pause_fades_out_and_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
