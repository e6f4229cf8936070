/*
 * Any code, in each of the CPU's modes, under both timings and any parameters. It must end as it
 * does without the CPU's fast paths, in other slices.
 */
#include <stdlib.h>
#include <zlib.h>

#include "cpu_fast_paths.h"
#include "guest.h"

enum { FAST = 1, OLD_PROFILE = 2, RELOAD = 4, LOOKS = 8, REGISTER_BYTES = 32, RUN_CLK = 20011 };

static void put_seed(Seeds *seeds, uint8_t mode, const void *code)
{
    seed_add(seeds, seeds->count % 11, (uint8_t[3 + REGISTER_BYTES]){mode}, 3 + REGISTER_BYTES);
    seed_put(seeds, code, GUEST_SEED_BYTES);
}

static void prepare(Seeds *seeds)
{
    guest_prepare();
    Config config = guest_config(TIMING_FAST, false);
    Machine *machine = guest_create(&config);
    Random random = {0};
    for (unsigned mode = MODE_REAL; mode <= MODE_V86; mode++) {
        bool wide = mode == MODE_RING_0 || mode == MODE_RING_3;
        const uint8_t *code =
            machine->board->memory.ram + GUEST_SEEDS + wide * GUEST_SEEDS_EACH * GUEST_SEED_BYTES;
        for (unsigned i = 0; i < GUEST_SEEDS_EACH; i++)
            put_seed(seeds, mode | (mode > MODE_REAL && i != 1) * MODE_PAGING,
                     code + i * GUEST_SEED_BYTES);
        uint8_t noise[GUEST_SEED_BYTES];
        for (unsigned round = 0; round < 3; round++) {
            for (size_t i = 0; i < sizeof noise; i++)
                noise[i] = random_next(&random);
            put_seed(seeds, mode, noise);
        }
    }
    z486xl_machine_destroy(machine);
}

/* Returns a checksum of the machine, and of the RAM in which the code lives. */
static uint32_t run_code(Bytes input, bool plain)
{
    unsigned choice = take_number(&input, 1), mode = take_number(&input, 1);
    Config config = guest_config(choice & FAST ? TIMING_FAST : TIMING_EXACT, false);
    config.cpu_profile = choice & OLD_PROFILE ? CPU_PROFILE_2026_08 : CPU_PROFILE_XL;
    vary_params(cpu_params, &config.cpu_params, take_number(&input, 2));
    Machine *machine = guest_create(&config);
    /* The first look for an idle loop would step through much of so short a run. */
    cpu_choose_fast_paths(machine->board->cpu, plain, choice & LOOKS ? 0 : RUN_CLK);
    uint8_t *ram = machine->board->memory.ram;
    Bytes registers = take_bytes(&input, REGISTER_BYTES);
    ram[GUEST_MODE] = mode;
    memcpy(ram + GUEST_REGISTERS, registers.data, registers.size);
    memcpy(ram + GUEST_CODE, input.data, input.size);

    /* Fast timing gets through far more instructions in a clock. */
    Clock end = RUN_CLK / (choice & FAST ? 2 : 1), slices = plain ? 31 : 4;
    for (Clock slice = 1; slice <= slices; slice++) {
        z486xl_machine_run(machine, end * slice / slices, false);
        if (choice & RELOAD && slice == slices / 2)
            guest_reload(machine);
    }
    Bytes fields = guest_machine_fields(machine);
    uLong crc =
        crc32_z(crc32_z(0, fields.data, fields.size), machine->board->memory.ram, 2 * GUEST_CODE);
    free(fields.data);
    z486xl_machine_destroy(machine);
    return crc;
}

static bool run(Bytes input)
{
    /* A reload here drops the large memories, which changes the run. */
    bool reloads = input.size && input.data[0] & RELOAD;
    uint32_t crc = run_code(input, false);
    must(reloads || crc == run_code(input, true), &(Error){"the fast paths changed the run"});
    return true;
}

const FuzzTarget fuzz_cpu = {prepare, run, .max_bytes = 512, .quick_runs = 40};
