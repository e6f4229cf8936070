#include "demo/demo_machine.h"

#include <string.h>

static void note_counter(void *user, const char *name, uint64_t value)
{
    Counts *counts = user;
    if (strcmp(name, "swaps") == 0)
        counts->swaps = value;
    else if (strcmp(name, "triangles") == 0)
        counts->triangles = value;
    else if (strcmp(name, "sst.pixelsIn") == 0)
        counts->pixels = value;
}

Counts counts_of(Z486xlMachine *machine)
{
    Counts counts = {0};
    z486xl_machine_counters(machine, note_counter, &counts);
    return counts;
}

void run_ms(Z486xlMachine *machine, uint64_t ms)
{
    z486xl_machine_run(machine, z486xl_machine_clock(machine) + ms * MS, false);
}

bool text_has(Z486xlMachine *machine, const char *text)
{
    return strstr(z486xl_machine_text(machine), text) != NULL;
}

bool shows_voodoo(Z486xlMachine *machine)
{
    return z486xl_machine_frame(machine).height == 480;
}

void tap(Z486xlMachine *machine, uint8_t key)
{
    z486xl_machine_key(machine, key, true);
    z486xl_machine_key(machine, key, false);
}

Counts run_to_swap(Z486xlMachine *machine)
{
    uint64_t swaps = counts_of(machine).swaps;
    for (int ms = 0; ms < 3000; ms++) {
        run_ms(machine, 1);
        Counts counts = counts_of(machine);
        if (counts.swaps != swaps)
            return counts;
    }
    fail_msg("no swap for three seconds");
    return (Counts){0};
}

Z486xlMachine *boot_to_menu(Setup setup)
{
    const char *options[][2] = {{"disk", SOURCE_DIR "/roms/demo/demo.img"},
                                {"no-write", "yes"},
                                {"geometry", setup.geometry},
                                {"timing", setup.timing},
                                {"rules", setup.rules},
                                {"cpu-mhz", setup.mhz},
                                {"sst-mhz", setup.mhz}};
    Z486xlError error;
    Z486xlConfig *config = z486xl_config_create();
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_true(z486xl_config_set(config, options[i][0], options[i][1], &error));
    Z486xlMachine *machine = z486xl_machine_create(config, &error);
    z486xl_config_destroy(config);
    if (!machine)
        fail_msg("%s", error.message);

    for (int ms = 0; ms < 500 && !text_has(machine, "Cave starts in 3 s"); ms += 10)
        run_ms(machine, 10);
    assert_true(text_has(machine, "Cave starts in 3 s"));
    return machine;
}
