/* What midi.asm sounds like through the whole machine and FluidSynth. */
#include <stdlib.h>

#include "media/files.h"
#include "sound/tape.h"

#define MACHINE "z486xl --bios midi.rom --vga-bios none --mpu intelligent --headless --timing fast "
#define A4_HZ   440.0
#define E5_HZ   659.26

static void assemble(void)
{
    need_program("nasm");
    assert_done(shell("nasm -o midi.rom '%s/tests/sound/midi.asm'", SOURCE_DIR));
}

static Tape record(const char *options)
{
    need_recording(false);
    assemble();
    Run run = shell(MACHINE "--stop-on-halt --wav midi.wav %s", options);
    assert_done(run);
    if (strstr(run.err, "General MIDI music is silent"))
        skip_because("%s", run.err);
    return tape_load("midi.wav");
}

static void the_notes_come_at_their_pitches_and_times(UNUSED void **unused)
{
    Tape sound = record("");
    assert_near((double)sound.count / Z486XL_SOUND_HZ, 3.105, 0.002);
    assert_near(tape_onset(sound, 0, 10), 0.11, 0.01);
    for (unsigned note = 0; note < 2; note++) {
        Span span = {0.4 + 2 * note, 0.1};
        double level = tape_tone(sound, LEFT, span, note ? E5_HZ : A4_HZ);
        assert_true(level > 200);
        assert_true(tape_tone(sound, LEFT, span, note ? A4_HZ : E5_HZ) < level / 20);
    }
    assert_true(tape_rms(sound, LEFT, (Span){1.9, 0.1}) < 10);
    free(sound.frames);
}

/* The state is saved with nobody listening. A piano, the default, would have died away. */
static void a_loaded_state_goes_on_with_its_instrument_and_its_held_note(UNUSED void **unused)
{
    Tape whole = record("");
    assert_done(shell(MACHINE "--stop-after 200ms --save-state held"));
    Tape rest = record("--load-state held");
    double held = tape_rms(whole, LEFT, (Span){0.6, 0.4});
    double next = tape_rms(whole, LEFT, (Span){2.6, 0.4});
    assert_near(tape_rms(rest, LEFT, (Span){0.5, 0.4}), held, held * 0.1);
    assert_near(tape_rms(rest, LEFT, (Span){2.4, 0.4}), next, next * 0.1);
    free(whole.frames);
    free(rest.frames);
}

static void a_note_that_sounds_during_a_load_does_not_hang(UNUSED void **unused)
{
    assemble();
    assert_done(shell(MACHINE "--stop-after 1200ms --save-state resting"));
    write_text("script", "wait 500ms\nload-state resting\nwait 500ms\nquit\n");
    Tape sound = record("--script script");
    assert_true(tape_rms(sound, LEFT, (Span){0.4, 0.1}) > 200);
    assert_true(tape_rms(sound, LEFT, (Span){0.7, 0.2}) < 3);
    free(sound.frames);
}

static void listening_does_not_change_the_run(UNUSED void **unused)
{
    need_recording(false);
    assemble();
    assert_done(shell(MACHINE "--stop-after 1s --report - | grep crc_state >unheard && " MACHINE
                              "--stop-after 1s --wav a.wav --report - | grep -f unheard"));
}

static void a_file_that_is_no_sound_font_is_refused(UNUSED void **unused)
{
    free(record("").frames);
    assert_refused(shell(MACHINE "--wav a.wav --sound-font midi.rom"), "midi.rom", "sound font");
    assert_refused(shell(MACHINE "--wav a.wav --sound-font no.sf2"), "no.sf2", "No such");

    write_text("cut.sf2", "RIFF....sfbk");
    assert_refused(shell(MACHINE "--wav cut.sf2 --sound-font cut.sf2"), "cut.sf2", "overwritten");
    Run before_a_note = shell(MACHINE "--wav a.wav --sound-font cut.sf2 --stop-after 50ms");
    assert_string_equal(before_a_note.err, "");
    Run run = shell(MACHINE "--wav a.wav --sound-font cut.sf2 --stop-on-halt");
    assert_done(run);
    assert_contains(run.err, "cut.sf2: FluidSynth cannot load");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_notes_come_at_their_pitches_and_times),
        cmocka_unit_test(a_loaded_state_goes_on_with_its_instrument_and_its_held_note),
        cmocka_unit_test(a_note_that_sounds_during_a_load_does_not_hang),
        cmocka_unit_test(listening_does_not_change_the_run),
        cmocka_unit_test(a_file_that_is_no_sound_font_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
