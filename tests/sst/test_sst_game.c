/* game.asm on the whole machine: its frame rate, its timer and its sound. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "media/discs.h"
#include "sound/tape.h"

#define GAME    "z486xl --bios game.rom --vga-bios none --cd music.cue --headless --stop-on-halt"
#define PLAYERS "--timing fast --cpu-mhz 250 --sst-mhz 250"
#define TONE_HZ (1e6 / 90 / 16)

enum { POST_TICK = 1, POST_FRAME = 2, FRAMES = 36, MUSIC_HZ = 2000 };

typedef struct Posts {
    double first, last; /* in seconds */
    unsigned count;
} Posts;

static void build(void)
{
    need_program("nasm");
    if (shell("test -e game.rom").status == 0)
        return;
    assert_done(shell("nasm -o game.rom '%s/tests/sst/game.asm'", SOURCE_DIR));
    append_tone("music.bin", MUSIC_HZ, 5 * 75);
    write_text("music.cue", "FILE music.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n");
}

static Tape play(const char *options)
{
    need_recording(false);
    build();
    assert_done(shell(GAME " --stop-after 3s --wav game.wav --port-log ports %s", options));
    return tape_load("game.wav");
}

/* The posts of one value, but for the first `skipped`. */
static Posts posts_of(unsigned value, unsigned skipped)
{
    Run run = shell("grep '\t80\t%02x' ports | cut -f1 | tail -n +%u", value, skipped + 1);
    Posts posts = {0};
    for (char *line = run.out; *line; line++) {
        posts.last = strtod(line, &line) / CLOCK_HZ;
        posts.first = posts.count++ ? posts.first : posts.last;
    }
    return posts;
}

/* Both ends are at the same place in the game's cycle of eight frames. */
static double frames_a_second(void)
{
    Posts frames = posts_of(POST_FRAME, 3);
    assert_int_equal(frames.count, FRAMES - 3);
    return (frames.count - 1) / (frames.last - frames.first);
}

static long ticks_lost(void)
{
    Posts ticks = posts_of(POST_TICK, 0);
    assert_true(ticks.count > FRAMES);
    return lround((ticks.last - ticks.first) * 120) - (ticks.count - 1);
}

/* The tone's level in its weakest 5 ms, as a share of that in its strongest. */
static double steadiness(Tape sound, double hz)
{
    Posts frames = posts_of(POST_FRAME, 0);
    double least = INFINITY, most = 0;
    for (int ms = (int)(frames.first * 1000); ms + 10 < frames.last * 1000; ms++) {
        double level = tape_tone(sound, LEFT, (Span){ms / 1000.0, 0.005}, hz);
        least = fmin(least, level);
        most = fmax(most, level);
    }
    assert_true(most > 1000);
    return least / most;
}

static void assert_plays_smoothly(const char *options)
{
    Tape sound = play(options);
    assert_near(frames_a_second(), 30, 0.05);
    assert_int_equal(ticks_lost(), 0);
    assert_true(steadiness(sound, TONE_HZ) > 0.85);
    assert_true(steadiness(sound, MUSIC_HZ) > 0.85);
    assert_string_equal(shell("awk '$2 == \"e9\" { print $3 }' ports | uniq -c | xargs").out,
                        "10 00\n");
    free(sound.frames);
}

static void the_game_plays_smoothly_under_fast_timing(UNUSED void **state)
{
    assert_plays_smoothly("--rules sst1 " PLAYERS);
}

static void the_game_plays_smoothly_under_exact_timing(UNUSED void **state)
{
    assert_plays_smoothly("--rules sst1");
}

static void the_boards_card_costs_it_frames_ticks_and_sound(UNUSED void **state)
{
    Tape sound = play(PLAYERS);
    assert_near(frames_a_second(), 20, 0.05);
    assert_true(ticks_lost() > 0);
    assert_true(steadiness(sound, TONE_HZ) < 0.5);
    free(sound.frames);
}

static void a_capture_passes_regress_though_frames_were_still_queued(UNUSED void **state)
{
    build();
    assert_done(shell(GAME " --rules sst1 " PLAYERS " --stop-after 195ms --capture queued"));
    assert_contains(shell("z486xl regress queued --timing fast").out, "1 trace: 1 pass");
    assert_contains(shell("z486xl regress queued").out, "1 trace: 1 pass");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_plays_smoothly_under_fast_timing),
        cmocka_unit_test(the_game_plays_smoothly_under_exact_timing),
        cmocka_unit_test(the_boards_card_costs_it_frames_ticks_and_sound),
        cmocka_unit_test(a_capture_passes_regress_though_frames_were_still_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
