/* Real drivers, against the sounds in the games' own files. */
#include <math.h>
#include <stdlib.h>

#include "base/prose.h"
#include "dos/dos.h"
#include "sound/tape.h"

#define BLASTER "SET BLASTER=A220 I5 D1 H5 T6\n"

enum { EFFECT_HZ = 11025, NAME_BYTES = 8 };

static Bytes read_whole(Path path)
{
    Bytes file;
    assert_true(file_read(path.text, 1 << 24, &file, &(Error){0}));
    return file;
}

static const uint8_t *find_entry(const uint8_t *name_field, size_t count, size_t stride,
                                 const char *name)
{
    for (; strncmp((const char *)name_field, name, NAME_BYTES) != 0; name_field += stride)
        assert_true(--count);
    return name_field;
}

static Tape record_with(const char *options, const char *script)
{
    Run run = run_script(phrase("disk.img --wav out.wav %s", options).text, script);
    if (strstr(run.err, "General MIDI music is silent"))
        skip_because("%s", run.err);
    return tape_load("out.wav");
}

static Tape record(const char *script)
{
    return record_with("", script);
}

/* A sound's lump has a header of 8 bytes, and 16 of padding at each end. */
static double likeness_to_lump(Tape tape, double start, const char *name)
{
    Bytes wad = read_whole(software_path("doom/DOOM1.WAD"));
    const uint8_t *directory = wad.data + load_le32(wad.data + 8);
    const uint8_t *entry = find_entry(directory + 8, load_le32(wad.data + 4), 16, name) - 8;
    double likeness =
        tape_likeness(tape, (Span){start - 0.03, 0.04}, wad.data + load_le32(entry) + 24,
                      load_le32(entry + 4) - 40, EFFECT_HZ);
    print_message("%s: %.3f\n", name, likeness);
    free(wad.data);
    return likeness;
}

static void dooms_menu_sounds_are_those_in_its_wad(UNUSED void **unused)
{
    need_recording(false);
    make_program_disk("doom", BLASTER "DOOM -nomusic");
    Tape tape = record("wait-text ST_Init\nwait 2s\nkey esc\nwait 1s\nkey enter\nwait 1s\n");
    double opened = tape_onset(tape, 0, 300), chosen = tape_onset(tape, opened + 0.9, 300);
    assert_true(likeness_to_lump(tape, opened, "DSSWTCHN") > 0.95);
    assert_true(likeness_to_lump(tape, chosen, "DSPISTOL") > 0.95);
    assert_true(likeness_to_lump(tape, opened, "DSPISTOL") < 0.5);
    free(tape.frames);
}

static void assert_plays_the_first_levels_score(void)
{
    /* From D_E1M1, as MIDI keys, and in ticks of 140 Hz. The bar is then played again. */
    static const struct {
        unsigned key, tick;
    } notes[] = {{50, 96}, {48, 153}, {46, 210}};
    enum { BAR_TICKS = 305 };
    Tape tape = record("wait-text ST_Init\nwait 7s\n");
    double start = tape_onset(tape, 0, 300);
    for (unsigned bar = 0; bar < 2; bar++) {
        for (size_t i = 0; i < COUNT_OF(notes); i++) {
            Span span = {start + (bar * BAR_TICKS + notes[i].tick) / 140.0, 0.14};
            double levels[COUNT_OF(notes)];
            /* The guitar's third harmonic stands clear of the bass. */
            for (size_t j = 0; j < COUNT_OF(notes); j++)
                levels[j] = tape_tone(tape, LEFT, span, 3 * 440 * exp2((notes[j].key - 69.0) / 12));
            for (size_t j = 0; j < COUNT_OF(notes); j++)
                assert_true(i == j || levels[i] > 3 * levels[j]);
        }
    }
    free(tape.frames);
}

static void dooms_first_level_has_the_notes_of_its_score(UNUSED void **unused)
{
    need_recording(true);
    make_program_disk("doom", BLASTER "DOOM -nosfx -warp 1 1");
    assert_plays_the_first_levels_score();
}

static void doom_plays_the_same_score_as_general_midi(UNUSED void **unused)
{
    need_recording(false);
    make_program_disk("doom", "DOOM -nosfx -warp 1 1");
    write_text("DEFAULT.CFG", "snd_musicdevice 8\r\nsnd_mport 816\r\n");
    assert_done(shell("mcopy -o -i " DOS_PARTITION " DEFAULT.CFG ::doom"));
    assert_plays_the_first_levels_score();
}

/* After two counts come 17 bytes for each picture, 20 for each sound, and their data. */
static Bytes descent_sound(const char *name)
{
    Bytes pig = read_whole(software_path("descent/DESCENT.PIG"));
    const uint8_t *sounds = pig.data + 8 + 17 * load_le32(pig.data);
    uint32_t count = load_le32(pig.data + 4);
    const uint8_t *entry = find_entry(sounds, count, 20, name);
    write_scratch("sound.ima", sounds + 20 * count + load_le32(entry + 16), load_le32(entry + 12));
    free(pig.data);
    assert_done(shell("sox -D -N -r %d sound.ima sound.u8", EFFECT_HZ));
    return read_whole(scratch_path("sound.u8"));
}

static void descent_plays_the_ships_arrival_from_its_pig(UNUSED void **unused)
{
    need_recording(false);
    need_command("sox", "sox");
    make_program_disk("descent", BLASTER "DCNTSHR -nomusic");
    Tape tape = record("wait 25s\nkey enter\nwait 3s\nkey enter\nwait 2s\nkey enter\nwait 3s\n"
                       "key esc\nwait 6s\n");
    Bytes arrival = descent_sound("mtrl01");
    double likeness = tape_likeness(tape, (Span){tape_onset(tape, 0, 100) - 0.05, 0.06},
                                    arrival.data, arrival.size, EFFECT_HZ);
    print_message("mtrl01: %.3f\n", likeness);
    assert_true(likeness > 0.9);
    free(arrival.data);
    free(tape.frames);
}

static void second_reality_plays_in_stereo_on_a_pro(UNUSED void **unused)
{
    need_recording(false);
    make_dos_disk("DEVICE=JEMMEX.EXE I=D000-EFFF FRAME=E000\nDOS=HIGH,UMB\n",
                  "SET BLASTER=A220 I5 D1 T4\nCD SECOND\nSECOND\n");
    assert_done(shell("mcopy -s -i " DOS_PARTITION " '%s' ::", software_path("second").text));
    Tape tape =
        record_with("--sound-card sbpro",
                    "wait-text Soundcard\nwait 1s\nkey left\nwait 200ms\nkey enter\nwait 20s\n");

    /*
     * The third title's swell is mostly on one side. Which one depends on when the demo, already
     * playing, writes to the mixer.
     */
    double start = tape_onset(tape, 0, 500), growth[SIDES];
    for (unsigned side = 0; side < SIDES; side++) {
        double lull = tape_rms(tape, side, (Span){start + 14, 1});
        assert_true(lull > 1000);
        growth[side] = tape_rms(tape, side, (Span){start + 16, 1}) / lull;
    }
    assert_true(MAX(growth[LEFT], growth[RIGHT]) > 2);
    assert_true(MIN(growth[LEFT], growth[RIGHT]) < 2);
    free(tape.frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dooms_menu_sounds_are_those_in_its_wad),
        cmocka_unit_test(dooms_first_level_has_the_notes_of_its_score),
        cmocka_unit_test(doom_plays_the_same_score_as_general_midi),
        cmocka_unit_test(descent_plays_the_ships_arrival_from_its_pig),
        cmocka_unit_test(second_reality_plays_in_stereo_on_a_pro),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
