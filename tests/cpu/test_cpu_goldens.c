/* Test ROMs against what the z486's RTL printed, and the clocks that it took: see roms/README.md.
 */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "cpu/stages.h"
#include "cpu/timing/rules.h"
#include "machine/machine.h"
#include "support/test.h"

#define OWN SOURCE_DIR "/tests/cpu/roms"

enum { MOST_CLOCKS = 200000000, TABLE_LIMIT = 1 << 20, MARKER_PORT = 0x80, TEXT_PORT = 0xE9 };

typedef struct Folder {
    const char *tables, *roms;
} Folder;

static const Folder own = {OWN, OWN};

/* A table of clocks, and the settings that match the RTL on which it was measured. */
typedef struct Goldens {
    const char *file;
    CpuProfile profile;
    const char *slow_bus;
} Goldens;

static const Goldens xl = {"golden_xl.tsv", CPU_PROFILE_XL, "ddr.latency=54"},
                     august = {"golden.tsv", CPU_PROFILE_2026_08, "cpu.bus_extra=28"},
                     august_pc = {"golden_system.tsv", CPU_PROFILE_2026_08, "cpu.bus_extra=28"};

typedef struct RomOutput {
    Clock markers[1024];
    char text[8192];
    unsigned marker_count, text_length;
} RomOutput;

static void record_write(void *context, Clock clock, uint16_t port, uint8_t value)
{
    RomOutput *output = context;
    if (port == MARKER_PORT && output->marker_count < COUNT_OF(output->markers))
        output->markers[output->marker_count++] = clock;
    if (port == TEXT_PORT && output->text_length + 1 < sizeof output->text)
        output->text[output->text_length++] = (char)value;
}

static void set_option(Config *config, const char *option, const char *value)
{
    Error error;
    if (!z486xl_config_set(config, option, value, &error))
        fail_msg("%s", error.message);
}

static Config config_with(CpuProfile profile, const char *setting)
{
    Config config;
    config_init(&config);
    config.cpu_profile = profile;
    set_option(&config, "vga-bios", "none");
    if (setting)
        set_option(&config, "set", setting);
    return config;
}

static void watch_rom(Folder folder, const char *rom, Config config, RomOutput *output,
                      CpuClockWatcher watcher)
{
    char *path = alloc_printf("%s/%s.bin", folder.roms, rom);
    set_option(&config, "bios", path);
    free(path);
    Error error;
    Machine *machine = z486xl_machine_create(&config, &error);
    if (!machine)
        fail_msg("%s", error.message);
    *output = (RomOutput){0};
    machine_set_taps(machine, (MachineTaps){.ports = {output, record_write}});
    cpu_watch_clocks(machine_cpu(machine), watcher);
    z486xl_machine_run(machine, MOST_CLOCKS, true);
    z486xl_machine_destroy(machine);
}

static void run_rom(Folder folder, const char *rom, Config config, RomOutput *output)
{
    watch_rom(folder, rom, config, output, (CpuClockWatcher){0});
}

/* Returns the rows after the heading. */
static char *read_table(Folder folder, const char *name, Bytes *table)
{
    char *path = alloc_printf("%s/%s", folder.tables, name);
    Error error;
    if (!file_read(path, TABLE_LIMIT, table, &error))
        fail_msg("%s", error.message);
    free(path);
    return strchr((char *)table->data, '\n') + 1;
}

static void check_results(Folder folder, const char *file, Timing timing)
{
    Config config = config_with(CPU_PROFILE_XL, NULL);
    config.timing = timing;
    Bytes table;
    char *rows = read_table(folder, file, &table);
    unsigned checked = 0;
    for (char *rom; *(rom = strsep(&rows, "\t")); checked++) {
        RomOutput output;
        run_rom(folder, rom, config, &output);
        char *expected = strsep(&rows, "\n");
        expected = strsep(&expected, "\t");
        for (char *printed = output.text, *line; *(line = strsep(&printed, "\n"));) {
            if (strncmp(expected, line, strlen(line)) != 0)
                fail_msg("%s printed \"%s\", not \"%.40s\"", rom, line, expected);
            expected += strlen(line) + strlen("\\n");
        }
        assert_string_equal(expected, "");
    }
    assert_true(checked > 0);
    free(table.data);
}

/* By how many clocks exceptions.tsv says that we differ from the RTL in a kernel. */
static long known_error(const char *exceptions, const char *file, const char *rom, const char *name,
                        bool slow_bus)
{
    char *key = alloc_printf("\n%s\t%s\t%s\t", file, rom, name);
    char *cell = strstr(exceptions, key);
    long error = cell ? strtol(cell + strlen(key), &cell, 10) : 0;
    free(key);
    return cell && slow_bus ? strtol(cell, NULL, 10) : error;
}

/* Counts the kernels that take neither the RTL's clocks nor those of their exception. */
static unsigned count_mismatches(Folder folder, Goldens goldens, Config config, bool slow_bus,
                                 bool print)
{
    Bytes table, exceptions;
    read_table(own, "exceptions.tsv", &exceptions);
    char *rows = read_table(folder, goldens.file, &table);
    assert_true(*rows);
    RomOutput output = {0};
    const char *running = "";
    unsigned mismatches = 0;
    for (char *row; *(row = strsep(&rows, "\n"));) {
        enum { ROM, MARKER, NAME, KIND, INSTRUCTIONS, CLOCKS, USES_MEMORY, SLOW_CLOCKS, COLUMNS };
        const char *cells[COLUMNS];
        for (unsigned i = 0; i < COLUMNS; i++)
            cells[i] = strsep(&row, "\t");
        if (strcmp(cells[ROM], running) != 0)
            run_rom(folder, running = cells[ROM], config, &output);
        long marker = atol(cells[MARKER]);
        assert_true(marker + 1 < output.marker_count);
        long error = (long)(output.markers[marker + 1] - output.markers[marker]) -
                     atol(cells[slow_bus ? SLOW_CLOCKS : CLOCKS]);
        long known =
            known_error((char *)exceptions.data, goldens.file, running, cells[NAME], slow_bus);
        mismatches += error != known;
        if (error != known && print)
            print_error("%s %s %s%s: off by %ld clocks, not %ld\n", goldens.file, running,
                        cells[NAME], slow_bus ? ", slow bus" : "", error, known);
    }
    free(table.data);
    free(exceptions.data);
    return mismatches;
}

static void check_clocks(Folder folder, Goldens goldens)
{
    Config normal = config_with(goldens.profile, NULL);
    Config slow = config_with(goldens.profile, goldens.slow_bus);
    assert_int_equal(count_mismatches(folder, goldens, normal, false, true) +
                         count_mismatches(folder, goldens, slow, true, true),
                     0);
}

static void check_all(Folder folder)
{
    check_results(folder, "results.tsv", TIMING_FAST);
    check_results(folder, "results.tsv", TIMING_EXACT);
    check_clocks(folder, xl);
    check_clocks(folder, august);
    check_clocks(folder, august_pc);
}

static void our_own_roms_match_the_rtl(UNUSED void **unused)
{
    check_all(own);
}

static void the_outside_roms_match_the_rtl(UNUSED void **unused)
{
    Path tables = goldens_path("cpu"), roms = goldens_path("cpu/roms");
    Folder outside = {tables.text, roms.text};
    check_all(outside);
    check_results(outside, "results_system.tsv", TIMING_EXACT);
}

static void our_own_roms_need_every_rule(UNUSED void **unused)
{
    Config config = config_with(CPU_PROFILE_XL, NULL);
    for (RtlRules rule = 1; rule & RULES_ALL; rule <<= 1) {
        config.cpu_params.rules_off = rule;
        if (!count_mismatches(own, xl, config, false, false))
            fail_msg("No kernel needs rule %#x", rule);
    }
}

static void the_second_read_can_be_turned_off(UNUSED void **unused)
{
    Config by_option = config_with(CPU_PROFILE_XL, "cpu.rmw_reread=0");
    Config by_rule = config_with(CPU_PROFILE_XL, NULL);
    RomOutput with, without, expected;
    run_rom(own, "mix_full", by_rule, &with);
    by_rule.cpu_params.rules_off = RULE_RMW_REREAD;
    run_rom(own, "mix_full", by_rule, &expected);
    run_rom(own, "mix_full", by_option, &without);
    assert_memory_equal(&without, &expected, sizeof expected);
    assert_true(without.markers[without.marker_count - 1] < with.markers[with.marker_count - 1]);
}

static void old_bytes_run_from_the_queue_as_on_the_rtl(UNUSED void **unused)
{
    Bytes expected;
    read_table(own, "stale_code.txt", &expected);
    Config config = config_with(CPU_PROFILE_2026_08, NULL);
    for (unsigned plain = 0; plain < 2; plain++) {
        RomOutput output;
        config.no_fast_paths = plain;
        run_rom(own, "stale_code", config, &output);
        assert_string_equal(output.text, (char *)expected.data);
    }
    free(expected.data);
}

typedef struct IssueLog {
    gzFile file;
    const RomOutput *unwatched;
    Clock next; /* in which the logged instruction enters the execute stage */
    uint32_t linear;
    unsigned checked;
} IssueLog;

static void read_issue(IssueLog *log)
{
    char line[80];
    unsigned marker, clock;
    bool more = gzgets(log->file, line, sizeof line) &&
                sscanf(line, "%u %u %x", &marker, &clock, &log->linear) == 3;
    log->next = more ? log->unwatched->markers[marker] + clock : CLOCK_NEVER;
}

/* The log gives the clock edge that ends the issue. */
static void check_issue(void *user, const CpuClock *clock)
{
    IssueLog *log = user;
    if (clock->clock + 1 != log->next)
        return;
    assert_true(clock->issues && clock->stages[CPU_STAGE_D2].holds);
    assert_int_equal(clock->stages[CPU_STAGE_D2].linear, log->linear);
    log->checked++;
    read_issue(log);
}

static void the_stages_issue_as_the_rtl_does(UNUSED void **unused)
{
    static const char *const roms[] = {"p32_interlock", "p32_pairs", "r16_branch", "p32_x87"};
    Path folder = goldens_path("cpu/roms");
    for (size_t i = 0; i < COUNT_OF(roms); i++) {
        RomOutput unwatched, watched;
        Config config = config_with(CPU_PROFILE_XL, NULL);
        char *name = alloc_printf("cpu/logs_xl/%s.tsv.gz", roms[i]);
        IssueLog log = {.file = gzopen(goldens_path(name).text, "r"), .unwatched = &unwatched};
        free(name);
        run_rom((Folder){.roms = folder.text}, roms[i], config, &unwatched);
        read_issue(&log); /* the heading */
        read_issue(&log);
        watch_rom((Folder){.roms = folder.text}, roms[i], config, &watched,
                  (CpuClockWatcher){&log, check_issue});
        gzclose(log.file);
        assert_true(log.checked > 0 && log.next == CLOCK_NEVER);
        assert_memory_equal(&watched, &unwatched, sizeof watched);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_bytes_run_from_the_queue_as_on_the_rtl),
        cmocka_unit_test(our_own_roms_match_the_rtl),
        cmocka_unit_test(the_outside_roms_match_the_rtl),
        cmocka_unit_test(our_own_roms_need_every_rule),
        cmocka_unit_test(the_second_read_can_be_turned_off),
        cmocka_unit_test(the_stages_issue_as_the_rtl_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
