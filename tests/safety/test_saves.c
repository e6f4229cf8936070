/* FreeDOS's files through a seeded mix of saves, loads, resets, the debugger and kills. */
#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "dos/dos.h"
#include "mkdisk/disks.h"

#define PROMPT "wait-text \"C:\\\\>\"\n"

enum { SLOTS = 3, RUNS = 6, STEPS = 12 };

/* A bit for each file that the guest has written, F0 to F63. */
typedef uint64_t Files;

typedef struct Play {
    Random random;
    Files files, slots[SLOTS];
    bool slot_is_used[SLOTS];
    unsigned written;
    char *script;
} Play;

static void add_write(Play *play)
{
    alloc_append(&play->script, "type \"echo %u>F%u\\n\"\nwait 100ms\n", play->written,
                 play->written);
    play->files |= (Files)1 << play->written++;
}

static void add_step(Play *play)
{
    unsigned slot = random_below(&play->random, SLOTS);
    switch (random_below(&play->random, 9)) {
    case 0:
    case 1:
        alloc_append(&play->script, "save-state slot%u\n", slot);
        play->slots[slot] = play->files;
        play->slot_is_used[slot] = true;
        break;
    case 2:
    case 3:
        if (play->slot_is_used[slot]) {
            alloc_append(&play->script, "load-state slot%u\n", slot);
            play->files = play->slots[slot];
        }
        break;
    case 4: alloc_append(&play->script, "reset\nwait 1s\n" PROMPT); break;
    case 5: alloc_append(&play->script, slot ? "step\n" : "detach\n"); break;
    case 6:
        /* A key takes 20 ms, or 40 with Shift. The shift key that follows begins a new future. */
        alloc_append(&play->script, "step\ntype \"echo>x\\n\"\nwait 100ms\nback 26000001\n"
                                    "key shift\n");
        break;
    default: add_write(play);
    }
}

static void assert_disk_holds(Files files)
{
    assert_string_equal(shell(ON_DISK "--list X").out, "");
    char *expected = alloc_string("");
    for (unsigned i = 0; i < 64; i++)
        if (files >> i & 1)
            alloc_append(&expected, "%u\n", i);
    assert_string_equal(shell("mtype -i " PARTITION " '::F*' | tr -d ' \\r' | sort -n").out,
                        expected);
    free(expected);
}

static void assert_every_image_is_sound(void)
{
    MUST("for image in *.img; do dd if=$image of=partition bs=512 skip=63 status=none &&"
         "fsck.fat -n partition || exit; done");
}

static void make_disk(const char *more)
{
    need_program("mtype");
    need_program("fsck.fat");
    MUST("z486xl mkdisk disk.img --dos '%s' --without cd --without mouse %s",
         software_path("freedos").text, more);
}

static void no_finished_write_is_lost_but_those_that_the_user_went_back_over(UNUSED void **state)
{
    make_disk("--size 4");
    Play play = {.random = {486}};
    for (unsigned run = 0; run < RUNS; run++) {
        play.script = alloc_string(PROMPT);
        for (unsigned step = 0; step < STEPS; step++)
            add_step(&play);
        alloc_append(&play.script, "screenshot done%u.png\nwait 1000min\n", run);
        write_text("script", play.script);
        free(play.script);

        pid_t process =
            shell_start("run", "z486xl disk.img --headless --timing fast --script script");
        shell_until("test -e done%u.png", run);
        kill(process, run % 3 ? SIGKILL : SIGTERM);
        shell_wait(process);
        assert_disk_holds(play.files);
        assert_every_image_is_sound();
    }
    MUST("ls disk.aside-*.img && test ! -e disk.copy-1.img");
}

static void a_copy_that_fills_the_hosts_disk_leaves_a_whole_file_system(UNUSED void **state)
{
    need_program("prlimit");
    write_text("script",
               PROMPT "type \"echo 0>F0\\n\"\nwait 100ms\ntype \"copy BIG+BIG+BIG B\\n\"\n"
                      "wait-text (R)etry\ntype f\nwait 1s\n");
    static const char *const commands[] = {"", "debug"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        MUST("seq 400000 > BIG");
        make_disk("--force --size 16 BIG");
        Run run = shell("prlimit --fsize=9000000 z486xl %s disk.img --headless --timing fast "
                        "--script script",
                        commands[i]);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, "lacks the guest's last changes");
        assert_disk_holds(1);
        assert_every_image_is_sound();
    }
}

/* F2 opens Doom's own save menu, and F3 its load menu. */
#define SAVE_AS(name)                                                                              \
    "key f2\nwait 300ms\nkey enter\ntype \"\\b\\b\\b\\b\\b" name "\\n\"\nwait 2s\n"
#define START_DOOM "wait-text ST_Init\nwait 3s\n"

static void dooms_last_save_loads_after_a_quick_load_and_a_restart(UNUSED void **state)
{
    MUST("cp -r '%s' DOOM", software_path("doom").text);
    make_disk("DOOM --run 'CD DOOM' --run 'DOOM -nosound -warp 1 1'");
    write_text("play", START_DOOM
               "save-state quick\n" SAVE_AS("one") "load-state quick\n"
                                                   "key up 1s\nkey left 500ms\nwait 2s\n" SAVE_AS(
                                                       "two") "wait 5s\n"
                                                              "screenshot saved.png\n");
    write_text("again", START_DOOM "screenshot start.png\nkey f3\nwait 300ms\nkey enter\nwait 5s\n"
                                   "screenshot loaded.png\n");
    MUST("z486xl disk.img --headless --timing fast --script play &&"
         "z486xl disk.img --headless --timing fast --script again");
    assert_string_equal(shell("for image in disk.img disk.aside-1.img; do mtype -i $image@@32256 "
                              "::DOOM/DOOMSAV0.DSG | head -c 3; done")
                            .out,
                        "TWOONE");
    assert_every_image_is_sound();

    Frame saved = load_picture("saved.png", 320, 200), start = load_picture("start.png", 320, 200),
          loaded = load_picture("loaded.png", 320, 200);
    unsigned as_saved = 0, as_at_start = 0;
    for (size_t i = 0; i < 320 * 200; i++) {
        as_saved += loaded.pixels[i] == saved.pixels[i];
        as_at_start += loaded.pixels[i] == start.pixels[i];
    }
    assert_in_range(as_saved, 320 * 200 * 95 / 100, 320 * 200);
    assert_in_range(as_at_start, 0, 320 * 200 / 2);
    free_picture(saved);
    free_picture(start);
    free_picture(loaded);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, start_afresh)
    const struct CMUnitTest tests[] = {
        TEST(no_finished_write_is_lost_but_those_that_the_user_went_back_over),
        TEST(a_copy_that_fills_the_hosts_disk_leaves_a_whole_file_system),
        TEST(dooms_last_save_loads_after_a_quick_load_and_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
