/* Going back restores the state, and nothing that the debugger does changes a run. */
#include <inttypes.h>

#include "debug/rig.h"

enum { ROUNDS = 2 };

typedef struct Stride {
    const char *unit;
    unsigned most;
} Stride;

static const Stride on_machine[] = {
    {"clock", 9000}, {"insn", 900},  {"call", 40},   {"command", 9},           {"triangle", 9},
    {"swap", 9},     {"pixel", 400}, {"stall", 300}, {"stall cpu io 5clk", 9}, {"stall halted", 3},
};

static const Stride on_trace[] = {
    {"clock", 2000}, {"command", 2}, {"triangle", 2},
    {"pixel", 900},  {"stall", 200}, {"stall texture_miss 12clk", 20},
};

/* The way back is taken in two parts, and each round begins further on, at any clock. */
static void go_to_and_fro(Rig *rig, const Stride *strides, size_t count, Random *random)
{
    for (size_t round = 0; round < ROUNDS * count; round++) {
        const Stride *stride = &strides[round % count];
        unsigned steps = 1 + random_below(random, stride->most), part = random_below(random, steps);
        say(rig, "wait %uclk", random_below(random, 700));
        Clock clock = clock_of(rig);
        uint32_t crc = crc_of(rig);

        say(rig, "step %u %s", steps - part, stride->unit);
        Clock between = clock_of(rig);
        say(rig, "step %u %s", part, stride->unit);
        assert_true(between > clock && rig->session.debugger->arrival == ARRIVAL_DONE);
        say(rig, "back %u %s", part, stride->unit);
        assert_int_equal(clock_of(rig), between);
        say(rig, "back %u %s", steps - part, stride->unit);
        assert_int_equal(clock_of(rig), clock);
        assert_int_equal(crc_of(rig), crc);
    }
}

static void n_steps_forwards_and_n_back_restore_a_machine(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    go_to_and_fro(rig, on_machine, COUNT_OF(on_machine), &(Random){1});
    rig_close(rig);
    rig = rig_on_guest("mixed", "timing=fast");
    go_to_and_fro(rig, on_machine, 6, &(Random){2});
    rig_close(rig);
}

static void n_steps_forwards_and_n_back_restore_a_trace(UNUSED void **state)
{
    Rig *rig = rig_on_trace("sprites", "");
    say(rig, "step 3 triangles");
    go_to_and_fro(rig, on_trace, COUNT_OF(on_trace), &(Random){3});
    rig_close(rig);
}

static void wander(Rig *rig, const char *const *commands, size_t count, Random *random)
{
    for (size_t i = 0; i < count; i++)
        say(rig, "step %u\n%s", random_below(random, 2000), commands[i]);
}

static void a_machine_ends_as_it_does_without_the_debugger(void **state)
{
    static const char *const commands[] = {
        "step 70 insn\nwhy",   "break pixel 6,4\ncontinue", "back 2 triangles\nshow pipeline",
        "delete\nstep swap",   "break int 0\nc\nc\nrc",     "delete\nstep stall\nwhy",
        "show insns\ndump pc", "back 900\nshow counters",   "show vga\nshow pit\nshow voodoo"};
    Rig *rig = rig_on_guest("mixed", *state);
    say(rig, "wait 10us\nkey-down a\nwait 40us\nreset");
    wander(rig, commands, COUNT_OF(commands), &(Random){4});
    say(rig, "goto 500\ngoto 1ms");
    write_text("script", "wait 10us\nkey-down a\nwait 40us\nreset\nwait 950us\n");
    Run alone = shell("z486xl " GUEST_MACHINE " --headless --%s --script script --report -",
                      (const char *)*state);
    assert_contains(alone.out, phrase("\"crc_state\": \"%08" PRIx32, crc_of(rig)).text);
    rig_close(rig);
}

static void a_trace_ends_as_its_replay_does(UNUSED void **state)
{
    write_text("script", "step 3 triangles\nwhy\nback 40 pixels\nshow triangle\nbreak pixel 9,9\n"
                         "c\nstep stall\nwhy\nback 500\ndelete\ncontinue\n");
    const char *trace = SOURCE_DIR "/traces/d26_texture_bilinear.bin.gz";
    assert_done(shell("z486xl debug '%s' --headless --script script --report debugged", trace));
    assert_done(shell("z486xl replay '%s' --report replayed && grep -c crc_color0 replayed && "
                      "tr -d , <replayed | sort >want && tr -d , <debugged | sort | "
                      "comm -23 want - | { ! grep .; }",
                      trace));
}

static void the_disk_gets_what_was_written_by_the_last_clock_only(UNUSED void **state)
{
    const char *debug = "z486xl debug disk.img " GUEST_MACHINE " --headless --script script";
    write_guest_rom("writing");
    assert_done(shell("truncate -s 1M disk.img blank.img"));
    write_text("script", phrase("break %u\ncontinue\ngoto 100\n", guest_symbol("written")).text);
    assert_contains(shell("%s", debug).out, "breakpoint 1");
    assert_done(shell("cmp disk.img blank.img"));
    assert_done(shell("echo continue >>script && %s && cmp -n 512 disk.img guest.rom 512", debug));
}

static void a_goto_skips_forwards_to_the_same_machine_and_disk(UNUSED void **state)
{
    write_guest_rom("writing");
    assert_done(shell("truncate -s 1M skipped.img unwritten.img"));
    Rig *rig = rig_on_guest("writing", phrase("disk=%s", scratch_path("skipped.img").text).text);
    Timeline *timeline = &rig->session.debugger->timeline;
    say(rig, "break %u\ncontinue\ndelete\nkey-down a", guest_symbol("written"));
    timeline->kept_ns = 0; /* as if the host had taken long */
    say(rig, "wait 2ms");
    Clock end = clock_of(rig);
    uint32_t crc = crc_of(rig);

    say(rig, "goto 100");
    assert_done(shell("cmp skipped.img unwritten.img"));
    assert_true(timeline_snapshot_at(timeline, end)->clock > 100);
    say(rig, "goto %u", (unsigned)end);
    assert_int_equal(crc_of(rig), crc);
    assert_int_equal(rig->session.elapsed, end);
    assert_done(shell("cmp -n 512 skipped.img guest.rom 512"));
    assert_contains(say(rig, "goto 100\ngoto 9ms"), "Clock 900000:");
    rig_close(rig);
}

static void input_in_the_past_begins_a_new_future(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    say(rig, "goto 5000\nkey-down b\ngoto 20000");
    uint32_t only_b = crc_of(rig);
    rig_close(rig);

    rig = rig_on_guest("mixed", "");
    say(rig, "goto 9000\nreset\ngoto 20000\ngoto 5000\nkey-down b\ngoto 20000");
    assert_int_equal(crc_of(rig), only_b);
    rig_close(rig);
}

static void
snapshots_are_thinned_to_their_budget_and_every_clock_stays_in_reach(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    Timeline *timeline = &rig->session.debugger->timeline;
    say(rig, "goto 30000");
    uint32_t crc = crc_of(rig);
    timeline->budget_bytes = 4 * timeline->stored_bytes;
    for (int i = 0; i < 20; i++) {
        timeline->kept_ns = 0; /* as if the host had taken long */
        say(rig, "wait 200us");
        assert_in_range(timeline->stored_bytes, 1, timeline->budget_bytes);
    }
    assert_in_range(timeline->count, 3, 19);
    say(rig, "goto 30000");
    assert_int_equal(crc_of(rig), crc);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(n_steps_forwards_and_n_back_restore_a_machine),
        cmocka_unit_test(n_steps_forwards_and_n_back_restore_a_trace),
        IN_BOTH_TIMINGS(a_machine_ends_as_it_does_without_the_debugger),
        cmocka_unit_test(a_trace_ends_as_its_replay_does),
        cmocka_unit_test(the_disk_gets_what_was_written_by_the_last_clock_only),
        cmocka_unit_test(a_goto_skips_forwards_to_the_same_machine_and_disk),
        cmocka_unit_test(input_in_the_past_begins_a_new_future),
        cmocka_unit_test(snapshots_are_thinned_to_their_budget_and_every_clock_stays_in_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
