/* What tones.asm sounds like through the whole machine, and where the program sends it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "machine/internal.h"
#include "media/files.h"
#include "sound/tape.h"

#define TONES    "z486xl --bios tones.rom --vga-bios none --stop-on-halt"
#define PIT_HZ   (105e6 / 88)
#define SINE_HZ  (PIT_HZ / 75 / 16) /* when each of the program's ticks plays a sample */
#define DSP_PEAK attenuated(100 * 256, 8)

enum { BYTE_DMA = 1, WORD_DMA, DIRECT, FM, BEEP, PULSES, PRO_STEREO };

static void assemble(void)
{
    need_program("nasm");
    assert_done(shell("nasm -o tones.rom '%s/tests/sound/tones.asm'", SOURCE_DIR));
}

/* One run serves all the tests. */
static Tape record(bool fm)
{
    need_recording(fm);
    if (shell("test -e tones.wav").status != 0) {
        assemble();
        assert_done(shell(TONES " --headless --wav tones.wav --port-log ports"));
    }
    return tape_load("tones.wav");
}

/* When the program wrote this to the port for the `nth` time. */
static double posted(const char *port, unsigned value, unsigned nth)
{
    Run run = shell("grep '\t%s\t%02x' ports | sed -n %up", port, value, nth);
    assert_true(*run.out);
    return strtod(run.out, NULL) / CLOCK_HZ;
}

/* The tone starts on time, has its pitch to 1%, and its level to 3%. Returns its steady part. */
static Span assert_tone(Tape sound, unsigned scene, unsigned side, double hz, double level)
{
    double start = posted("80", scene, 1);
    Span span = {start + 0.04, 0.15};
    assert_true(tape_rms(sound, side, (Span){start - 0.01, 0.009}) < 30);
    assert_true(tape_rms(sound, side, (Span){start + 0.002, 0.002}) > level / 2);
    double found = tape_tone(sound, side, span, hz);
    assert_near(found, level, level * 0.03);
    assert_true(tape_tone(sound, side, span, hz * 0.99) < found * 0.9);
    assert_true(tape_tone(sound, side, span, hz * 1.01) < found * 0.9);
    return span;
}

static void a_driver_finds_the_dsp_and_the_opl3(UNUSED void **unused)
{
    free(record(false).frames);
    assert_string_equal(shell("awk '$2 == \"e9\" { print $3 }' ports | xargs").out,
                        "aa 04 05 00 c0 aa aa aa\n");
}

static void the_pro_has_its_own_version_and_no_16_bit_transfers(UNUSED void **unused)
{
    assemble();
    Run run = shell(TONES " --headless --timing fast --sound-card sbpro --stop-after 1s "
                          "--port-log pro");
    assert_contains(run.err, "has no command");
    assert_contains(shell("awk '$2 == \"e9\" { print $3 }' pro | xargs").out, "aa 03 02 00 c0");
}

static void byte_dma_plays_on_both_sides_without_images(UNUSED void **unused)
{
    Tape sound = record(false);
    assert_tone(sound, BYTE_DMA, RIGHT, 625, DSP_PEAK);
    Span span = assert_tone(sound, BYTE_DMA, LEFT, 625, DSP_PEAK);
    assert_true(tape_tone(sound, LEFT, span, 10000 - 625) < 1);
    for (unsigned block = 1; block <= 4; block++)
        assert_near(posted("190", 0x21, block) - posted("80", BYTE_DMA, 1), block * 0.05, 10e-6);
    free(sound.frames);
}

static void word_dma_plays_in_stereo_and_interrupts_on_the_chosen_line(UNUSED void **unused)
{
    Tape sound = record(false);
    Span span = assert_tone(sound, WORD_DMA, LEFT, 44100 / 16.0, DSP_PEAK);
    assert_true(tape_rms(sound, RIGHT, span) < 3);
    for (unsigned block = 1; block <= 4; block++)
        assert_near(posted("190", 0x22, block) - posted("80", WORD_DMA, 1), block * 0.05, 10e-6);
    free(sound.frames);
}

static void the_dac_plays_what_the_program_writes(UNUSED void **unused)
{
    Tape sound = record(false);
    assert_tone(sound, DIRECT, LEFT, SINE_HZ, DSP_PEAK);
    free(sound.frames);
}

static void an_opl3_note_has_the_boards_pitch_and_ends(UNUSED void **unused)
{
    Tape sound = record(true);
    double hz = 580 * (24.576e6 / 494) / (1 << 16);
    Span span = assert_tone(sound, FM, LEFT, hz, attenuated(4084, 8));
    assert_true(tape_rms(sound, RIGHT, span) < 3);
    assert_true(tape_rms(sound, LEFT, (Span){span.start + 0.2, 0.1}) < 10);
    free(sound.frames);
}

static void the_speaker_beeps(UNUSED void **unused)
{
    Tape sound = record(false);
    double level = attenuated(2048 * 2 / M_PI, 4), hz = PIT_HZ / 1089;
    Span span = assert_tone(sound, BEEP, LEFT, hz, level);
    assert_near(tape_tone(sound, RIGHT, span, 3 * hz), level / 3, 5);
    assert_true(tape_tone(sound, LEFT, span, 48000 - 41 * hz) < 1);
    free(sound.frames);
}

static void pulse_widths_on_the_speaker_make_samples(UNUSED void **unused)
{
    Tape sound = record(false);
    assert_tone(sound, PULSES, LEFT, SINE_HZ, attenuated(2048 * 25 / 75.0, 4));
    free(sound.frames);
}

static void the_pro_deals_samples_out_from_the_right(UNUSED void **unused)
{
    Tape sound = record(false);
    Span span = assert_tone(sound, PRO_STEREO, RIGHT, 1250, 100 * 256);
    assert_true(tape_rms(sound, LEFT, span) < 20);
    free(sound.frames);
}

static Tape record_with(const char *options)
{
    free(record(false).frames);
    assert_done(shell(TONES " --headless --wav other.wav %s", options));
    return tape_load("other.wav");
}

static void the_volume_scales_the_recording(UNUSED void **unused)
{
    Tape sound = record_with("--volume 50");
    assert_tone(sound, BYTE_DMA, LEFT, 625, DSP_PEAK / 2);
    free(sound.frames);
    sound = record_with("--volume 0");
    assert_int_equal(tape_steepest(sound), 0);
    free(sound.frames);
    assert_refused(shell(TONES " --volume 801"), "volume", "0 to 800");
}

/* Clipping this tone would give it a third harmonic of a quarter of its level. */
static void a_volume_beyond_full_scale_does_not_distort(UNUSED void **unused)
{
    Tape sound = record_with("--volume 800");
    Span span = {posted("80", BYTE_DMA, 1) + 0.04, 0.15};
    assert_near(tape_tone(sound, LEFT, span, 625), 31000, 1800);
    assert_true(tape_tone(sound, LEFT, span, 3 * 625) < 300);
    free(sound.frames);
}

static void dosboxs_levels_lift_each_source_to_what_dosbox_gives(UNUSED void **unused)
{
    need_recording(true);
    Tape sound = record_with("--levels dosbox");
    Span dsp = {posted("80", BYTE_DMA, 1) + 0.04, 0.15}, fm = {posted("80", FM, 1) + 0.04, 0.15};
    Span beep = {posted("80", BEEP, 1) + 0.04, 0.15};
    assert_near(tape_tone(sound, LEFT, dsp, 625), 100 * 256, 500);
    assert_near(tape_tone(sound, LEFT, fm, 440.3), 2 * 4084, 200);
    assert_near(tape_tone(sound, LEFT, beep, PIT_HZ / 1089), 10000 * 2 / M_PI, 200);
    free(sound.frames);
}

static void keep(void *user, const int16_t *samples, size_t frames)
{
    Tape *sound = user;
    memcpy(sound->frames + sound->count, samples, frames * sizeof *sound->frames);
    sound->count += frames;
}

static Machine *start_machine(Tape *sound)
{
    Config config;
    Error error;
    config_init(&config);
    assert_true(z486xl_config_set(&config, "bios", scratch_path("tones.rom").text, &error));
    assert_true(z486xl_config_set(&config, "vga-bios", "none", &error));
    Machine *machine = z486xl_machine_create(&config, &error);
    assert_non_null(machine);
    *sound = (Tape){alloc_zeroed(sizeof *sound->frames * 5 * Z486XL_SOUND_HZ), 0};
    z486xl_machine_listen(machine, keep, sound);
    return machine;
}

static void neither_listening_nor_slicing_changes_the_run_or_its_sound(UNUSED void **unused)
{
    Tape whole = record(false), sliced;
    Machine *machine = start_machine(&sliced);
    Random random = {1};
    for (Clock until = 0; z486xl_machine_run(machine, until, true);)
        until += random_below(&random, random_below(&random, 50) ? 30000 : 5000000);
    z486xl_machine_listen(machine, NULL, NULL);
    assert_int_equal(sliced.count, z486xl_machine_clock(machine) * Z486XL_SOUND_HZ / CLOCK_HZ);
    assert_int_equal(sliced.count, whole.count);
    assert_memory_equal(sliced.frames, whole.frames, whole.count * sizeof *whole.frames);

    json_t *unheard = report_of(shell(TONES " --headless --report -"));
    assert_int_equal(strtoul(report_text(unheard, "crc_state"), NULL, 16),
                     z486xl_machine_crc_state(machine));
    json_decref(unheard);
    z486xl_machine_destroy(machine);
    free(whole.frames);
    free(sliced.frames);
}

static void a_loaded_state_goes_on_with_its_note(UNUSED void **unused)
{
    Tape sound;
    Error error;
    free(record(true).frames);
    Clock saved_at = (Clock)((posted("80", FM, 1) + 0.02) * CLOCK_HZ);
    assert_done(shell(TONES " --headless --stop-after %" PRIu64 "clk --save-state held", saved_at));

    Machine *machine = start_machine(&sound);
    z486xl_machine_run(machine, CLOCK_HZ / 10, false);
    assert_true(z486xl_machine_load(machine, scratch_path("held").text, &error));
    z486xl_machine_run(machine, saved_at + CLOCK_HZ / 10, false);
    z486xl_machine_listen(machine, NULL, NULL);
    assert_int_equal(sound.count, Z486XL_SOUND_HZ / 5);
    assert_near(tape_tone(sound, LEFT, (Span){0.11, 0.08}, 440), attenuated(4084, 8), 50);
    assert_true(tape_tone(sound, LEFT, (Span){0.11, 0.08}, 625) < 5);
    z486xl_machine_destroy(machine);
    free(sound.frames);
}

static Run play(const char *driver, const char *options)
{
    assemble();
    Run run = shell("rm -f device; SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=%s "
                    "SDL_DISKAUDIOFILE=device " TONES " %s",
                    driver, options);
    if (strstr(run.err, "built without SDL2"))
        skip_because("built without SDL2");
    assert_done(run);
    return run;
}

/* How much of it is stretched depends on the host, but not its pitch. */
static void the_sound_device_gets_the_tone_unless_muted(UNUSED void **unused)
{
    play("disk", "--timing fast --stop-after 1s");
    Bytes file;
    assert_true(file_read(scratch_path("device").text, 1 << 28, &file, &(Error){0}));
    Tape sound = {(void *)file.data, file.size / sizeof *sound.frames};
    Span span = {tape_onset(sound, 0, 8000) + 0.005, 0.03};
    assert_near(tape_tone(sound, LEFT, span, 625), DSP_PEAK, DSP_PEAK * 0.03);
    free(sound.frames);

    play("disk", "--mute --stop-after 10ms");
    assert_done(shell("test ! -e device"));
}

static void without_a_sound_device_it_runs_and_says_so_once(UNUSED void **unused)
{
    Run run = play("none", "--stop-after 100ms");
    const char *said = strstr(run.err, "there is no sound device");
    assert_non_null(said);
    assert_null(strstr(said + 1, "there is no sound device"));
}

static void a_recording_that_cannot_be_written_is_refused(UNUSED void **unused)
{
    need_recording(false);
    assemble();
    assert_refused(shell(TONES " --headless --wav nowhere/a.wav"), "nowhere/a.wav", "No such");
    assert_refused(shell(TONES " --headless --wav tones.rom"), "tones.rom", "overwritten");
    assert_refused(shell(TONES " --headless --wav -"), "-", "name a file");
    assert_refused(
        shell("trap '' XFSZ; ulimit -f 100; " TONES " --headless --stop-after 1s --wav big.wav"),
        "big.wav", "too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_finds_the_dsp_and_the_opl3),
        cmocka_unit_test(the_pro_has_its_own_version_and_no_16_bit_transfers),
        cmocka_unit_test(byte_dma_plays_on_both_sides_without_images),
        cmocka_unit_test(word_dma_plays_in_stereo_and_interrupts_on_the_chosen_line),
        cmocka_unit_test(the_dac_plays_what_the_program_writes),
        cmocka_unit_test(an_opl3_note_has_the_boards_pitch_and_ends),
        cmocka_unit_test(the_speaker_beeps),
        cmocka_unit_test(pulse_widths_on_the_speaker_make_samples),
        cmocka_unit_test(the_pro_deals_samples_out_from_the_right),
        cmocka_unit_test(the_volume_scales_the_recording),
        cmocka_unit_test(a_volume_beyond_full_scale_does_not_distort),
        cmocka_unit_test(dosboxs_levels_lift_each_source_to_what_dosbox_gives),
        cmocka_unit_test(neither_listening_nor_slicing_changes_the_run_or_its_sound),
        cmocka_unit_test(a_loaded_state_goes_on_with_its_note),
        cmocka_unit_test(the_sound_device_gets_the_tone_unless_muted),
        cmocka_unit_test(without_a_sound_device_it_runs_and_says_so_once),
        cmocka_unit_test(a_recording_that_cannot_be_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
