/* With --no-fast-paths the scanner looks at every instruction and clock. The stops must be the
 * same. */
#include "debug/rig.h"

enum { STOPS = 6 };

typedef struct RigPair {
    Rig *skipping, *plain;
} RigPair;

static const char *say_both(RigPair pair, const char *line)
{
    const char *said = say(pair.skipping, "%s", line);
    assert_string_equal(said, say(pair.plain, "%s", line));
    return said;
}

/* `setup` is a breakpoint or several, and `motion` a step that ends at one, or by itself. */
static void assert_same_stops(RigPair pair, const char *setup, const char *motion)
{
    say_both(pair, phrase("delete\ngoto 0%s%s", *setup ? "\nbreak " : "", setup).text);
    unsigned hits = 0;
    for (unsigned i = 0; i < STOPS; i++) {
        hits += strstr(say_both(pair, phrase("step %s", motion).text), "breakpoint") != NULL;
        if (i == STOPS - 2)
            say_both(pair, phrase("back %s", motion).text);
    }
    assert_true(hits > 0 || !*setup);
    assert_int_equal(crc_of(pair.skipping), crc_of(pair.plain));
}

static RigPair pair_on(Rig *open(const char *, const char *), const char *name, const char *options)
{
    return (RigPair){open(name, options), open(name, phrase("%s no-fast-paths=1", options).text)};
}

static void close_pair(RigPair pair)
{
    rig_close(pair.skipping);
    rig_close(pair.plain);
}

static void on_the_cpu(void **state)
{
    RigPair pair = pair_on(rig_on_guest, "mixed", *state);
    static const char *const labels[] = {"compared", "copying", "copied", "tick", "polling"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_same_stops(pair, phrase("%u", guest_symbol(labels[i])).text, "300us");
    assert_same_stops(pair, phrase("%u if [0x2000] %% 3 == 0", guest_symbol("added")).text,
                      "300us");
    assert_same_stops(pair, phrase("%u if swaps & 1", guest_symbol("inside")).text, "300us");
    static const char *const others[] = {"port 0x20",   "int 0",           "int 1 if clock & 2",
                                         "if ecx == 3", "if [0x2004] & 1", "if triangles & 1"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_same_stops(pair, others[i], "300us");
    close_pair(pair);
}

static void on_memory(UNUSED void **state)
{
    RigPair pair = pair_on(rig_on_guest, "mixed", "");
    static const char *const places[] = {"write 0x2004",
                                         "read 0x3004 8",
                                         "write 0x3110",
                                         "access 0x7FF0 4",
                                         "write 0xE0000080",
                                         "read 0xE0000000",
                                         "write 0x2000 if [0x2000] & 2"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_same_stops(pair, places[i], "300us");
    close_pair(pair);

    pair = pair_on(rig_on_guest, "tlb_sweep", "");
    assert_same_stops(pair, "read 0x205000", "300us");
    close_pair(pair);
}

static void on_the_voodoo(void **state)
{
    static const char *const plants[] = {"mixed", "flooding"};
    static const char *const places[] = {"register color1", "pixel 6,4", "pixel 19,2 if clock & 1",
                                         "triangle 3\nbreak triangle 9\nbreak port 0xCFC"};
    static const char *const units[] = {"command", "triangle", "swap", "frame"};
    for (size_t plant = 0; plant < COUNT_OF(plants); plant++) {
        RigPair pair = pair_on(rig_on_guest, plants[plant], *state);
        for (size_t i = 0; i < COUNT_OF(places); i++)
            assert_same_stops(pair, places[i], "100us");
        for (size_t i = 0; i < (plant ? 2 : COUNT_OF(units)); i++)
            assert_same_stops(pair, "", units[i]);
        close_pair(pair);
    }
}

static void above_the_boards_rate(UNUSED void **state)
{
    RigPair pair = pair_on(rig_on_guest, "mixed", "timing=fast cpu-mhz=700");
    assert_same_stops(pair, "int 1 if [0x2000] & 1", "100us");
    assert_same_stops(pair, "port 0x80", "100us");
    assert_same_stops(pair, "register triangleCMD", "100us");
    close_pair(pair);
}

static void on_a_trace(void **state)
{
    RigPair pair = pair_on(rig_on_trace, "d34_fifo_full", *state);
    assert_same_stops(pair, "triangle 2\nbreak triangle 7", "1ms");
    assert_same_stops(pair, "pixel 19,6", "1ms");
    assert_same_stops(pair, "", "command");
    close_pair(pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH_TIMINGS(on_the_cpu),    cmocka_unit_test(on_memory),
        IN_BOTH_TIMINGS(on_the_voodoo), cmocka_unit_test(above_the_boards_rate),
        IN_BOTH_TIMINGS(on_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
