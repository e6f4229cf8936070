/* Stalls that were made on purpose, and the cause that `why` must name. */
#include <stdlib.h>
#include <unistd.h>

#include "debug/rig.h"

static unsigned number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return (unsigned)strtoul(strstr(text, words) + strlen(words), NULL, 0);
}

/* The trace draws from lines 8 KiB apart, more than a set has ways for. */
static void cache_thrash(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d32_texture_thrash", "");
    const char *why = say(rig, "step 300 stall join texture_miss\nwhy");
    assert_contains(why, "texture_miss: the ROB's head, pixel (93,2), has no texel yet");
    assert_contains(why, "clocks into the DDR");
    assert_contains(why, "two ways, of the 8 KiB texture cache (sst.texture_cache_kib)");
    assert_contains(why, "This is triangle 5: (84,0) (98,0) (84,10)");
    unsigned line = number_after(why, "needs texture line "), other = number_after(why, "by line ");
    unsigned ago = number_after(why, "was evicted ");
    assert_true(line != other && line % 4096 == other % 4096);

    /* The cache itself says the same. */
    Phrase held = phrase(" %06X ", line), filling = phrase(" %06X*", other);
    assert_contains(say(rig, "back %u\nshow caches", ago), held.text);
    assert_contains(say(rig, "step\nshow caches"), filling.text);
    assert_null(strstr(rig->said, held.text));
    rig_close(rig);

    /* Every clock of a stall leads to a cause, those after the line's arrival too. */
    rig = rig_on_trace("d32_texture_thrash", "");
    say(rig, "step 300 stall join texture_miss\nstep 26");
    while (strstr(say(rig, "step\nwhy join"), "join texture_miss"))
        assert_contains(rig->said, "was evicted");
    assert_contains(say(rig, "back\nwhy join"), "has just arrived");
    rig_close(rig);

    rig = rig_on_trace("d32_texture_thrash", "set=sst.texture_cache_kib=128");
    assert_contains(say(rig, "step 20 stall join texture_miss\nwhy"), "a cold miss");
    rig_close(rig);
}

static void full_rob(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d33_rob_full", "set=sst.rob=16");
    const char *why = say(rig, "step stall rob_full\nwhy");
    assert_contains(why, "no room in the TMU's reorder buffer, of 16 slots (sst.rob)");
    assert_contains(why, "the ROB's head, pixel (0,0), has no texel yet");
    assert_contains(say(rig, "show rob"), "16 of 16 slots, oldest first pixel (0,0)");
    rig_close(rig);

    /* On the board the ROB has a slot for every credit, so it is the walker that stops. */
    rig = rig_on_trace("d33_rob_full", "");
    why = say(rig, "step stall no_credit\nwhy");
    assert_contains(why, "64 pixels in flight (sst.credits)");
    assert_contains(why, "the ROB's head");
    rig_close(rig);
}

static void write_backpressure(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d35_write_backpressure", "");
    const char *why = say(rig, "step stall write_backpressure\nwhy");
    assert_contains(why, "write_backpressure: a write combiner refuses pixel (3,9)");
    assert_contains(why, "the DDR's write queue is full");
    assert_contains(why, "8 writes (ddr.writes) and lets one go every 2 clocks");
    assert_contains(say(rig, "show combiners"), "waiting 0x000800");
    rig_close(rig);
}

static void full_fifo(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d34_fifo_full", "");
    const char *why = say(rig, "step stall fifo_full\nwhy");
    assert_contains(why, "fifo_full: a write finds no room in the FIFO, which holds 64 (sst.fifo)");
    assert_contains(why, "triangleCMD cannot start until the FBI and the TMU are idle");
    assert_contains(why, "This is triangle 1: (11,2) (42,9) (15,33). It was sent by access 21");
    rig_close(rig);
}

static void a_cpu_that_floods_the_fifo_is_followed_to_the_triangle_and_its_sender(void **state)
{
    Rig *rig = rig_on_guest("flooding", *state);
    const char *why = say(rig, "wait 100us\nstep stall voodoo_fifo 20clk\nwhy");
    assert_contains(why, "has waited for 20 clocks");
    assert_contains(why, "no room in the FIFO");
    if (strstr(*state, "exact")) {
        assert_contains(why, "(4,2) (20,2) (4,18). It was sent at clock");
        assert_contains(why, phrase("instruction at 0008:%08X", guest_symbol("sending")).text);
    } else {
        assert_contains(why, "only --timing exact can say");
    }
    rig_close(rig);
}

/* Each of the two loads is waited for by the instruction after it. */
static void l2_conflict(UNUSED void **state)
{
    Rig *rig = rig_on_guest("conflict", "");
    say(rig, "wait 100us\nbreak %u\ncontinue\ndelete", guest_symbol("conflict"));
    const char *why = say(rig, "step stall l2_miss\nwhy");
    assert_contains(why, phrase("Line 0x200000 missed the L2, at 0008:%08X mov eax, [0x00200000]",
                                guest_symbol("conflict"))
                             .text);
    assert_contains(why, phrase("by 0x280000, at 0008:%08X", guest_symbol("evicting")).text);
    assert_contains(why, "524288 bytes apart share a set of the L2 (l2.kib)");
    why = say(rig, "step stall l2_miss\nwhy");
    assert_contains(why, "Line 0x280000 missed the L2");
    assert_contains(why, "by 0x200000");
    rig_close(rig);
}

static void l1_conflict(UNUSED void **state)
{
    Rig *rig = rig_on_guest("conflict", "set=l2.kib=1024");
    assert_contains(say(rig, "wait 100us\nbreak if clock > 20000\nstep stall l2_miss"),
                    "breakpoint");
    say(rig, "delete\nbreak %u\ncontinue\ndelete", guest_symbol("evicting"));
    const char *why = say(rig, "step stall l1_miss\nwhy");
    assert_contains(why, "Line 0x200000 missed the data L1");
    assert_contains(why, "A conflict");
    assert_contains(why, "2048 bytes apart share a set of the data L1 (cpu.l1_data_kib)");
    assert_contains(say(rig, "show bus"), "TLB 0 of 32");
    rig_close(rig);
}

typedef struct PlantedMiss {
    const char *plant, *options, *before, *stall, *cache, *kind;
} PlantedMiss;

/* A state that is loaded has full caches and no history. */
#define FORGET "save-state s.state\nload-state s.state"

static void each_kind_of_miss_in_each_of_the_cpus_caches(UNUSED void **state)
{
    static const PlantedMiss misses[] = {
        {"l1_sweep", "", "wait 150us", "l1_miss", "the data L1", "cold"},
        {"l1_sweep", "", "wait 2ms", "l1_miss", "the data L1", "capacity"},
        {"conflict", "set=l2.kib=1024", "wait 1ms", "l1_miss", "the data L1", "conflict"},
        {"l1_sweep", "", "wait 2ms\n" FORGET, "l1_miss", "the data L1", "unknown"},
        {"code_sweep", "", "break 0x30500\ncontinue\ndelete", "l1_miss", "the code L1", "cold"},
        {"code_store", "", "wait 1ms", "l1_miss", "the code L1", "cold"},
        {"code_sweep", "", "wait 3ms", "l1_miss", "the code L1", "capacity"},
        {"code_set", "", "wait 1ms", "l1_miss", "the code L1", "conflict"},
        {"code_sweep", "", "wait 3ms\n" FORGET, "l1_miss", "the code L1", "unknown"},
        {"l2_sweep", "", "wait 1ms", "l2_miss", "the L2", "cold"},
        {"l2_sweep", "", "wait 7ms", "l2_miss", "the L2", "cold"},
        {"l2_sweep", "", "wait 15ms", "l2_miss", "the L2", "capacity"},
        {"conflict", "", "wait 1ms", "l2_miss", "the L2", "conflict"},
        {"l2_sweep", "", "wait 15ms\n" FORGET, "l2_miss", "the L2", "unknown"},
        {"tlb_flush", "", "wait 1ms", "tlb", "the TLB", "cold"},
        {"tlb_sweep", "", "wait 1ms", "tlb", "the TLB", "capacity"},
        {"tlb_set", "", "wait 1ms", "tlb", "the TLB", "conflict"},
        {"tlb_sweep", "", "wait 1ms\n" FORGET, "tlb", "the TLB", "unknown"},
    };
    assert_int_equal(chdir(scratch_path("").text), 0);
    for (const PlantedMiss *miss = misses; miss < misses + COUNT_OF(misses); miss++) {
        Rig *rig = rig_on_guest(miss->plant, miss->options);
        say(rig, "%s\nstep 2 stall %s", miss->before, miss->stall);
        const char *why = say(rig, "why");
        assert_contains(why, phrase("missed %s", miss->cache).text);
        assert_miss_kind(why, miss->kind);
        rig_close(rig);
    }
}

static void every_stall_of_a_game_like_scene_gets_an_answer(UNUSED void **state)
{
    Rig *rig = rig_on_trace("lightmap", "set=sst.rob=32 set=ddr.reads=4 set=ddr.writes=2");
    for (SstStage stage = 0; stage < SST_STAGES; stage++) {
        const char *name = sst_stage_name(stage);
        say(rig, "goto 0\nstep 5 triangles");
        assert_contains(say(rig, "step stall %s", name), " stalls for ");
        const char *reason = sst_reason_name(rig->session.debugger->hit.reason);
        assert_contains(say(rig, "why"), phrase("%s %s: ", name, reason).text);
    }
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cache_thrash),
        cmocka_unit_test(full_rob),
        cmocka_unit_test(write_backpressure),
        cmocka_unit_test(full_fifo),
        IN_BOTH_TIMINGS(a_cpu_that_floods_the_fifo_is_followed_to_the_triangle_and_its_sender),
        cmocka_unit_test(l2_conflict),
        cmocka_unit_test(l1_conflict),
        cmocka_unit_test(each_kind_of_miss_in_each_of_the_cpus_caches),
        cmocka_unit_test(every_stall_of_a_game_like_scene_gets_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
