/* Any code, in each of the CPU's modes, under both timings and any parameters. */
#include "guest.h"

enum { FAST = 1, OLD_PROFILE = 2, RELOAD = 4, REGISTER_BYTES = 32, SLICES = 8, SLICE_CLK = 2503 };

static void put_seed(Seeds *seeds, uint8_t mode, const void *code)
{
    seed_add(seeds, seeds->count % 8, (uint8_t[3 + REGISTER_BYTES]){mode}, 3 + REGISTER_BYTES);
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

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1), mode = take_number(&input, 1);
    Config config = guest_config(choice & FAST ? TIMING_FAST : TIMING_EXACT, false);
    config.cpu_profile = choice & OLD_PROFILE ? CPU_PROFILE_2026_08 : CPU_PROFILE_XL;
    vary_params(cpu_params, &config.cpu_params, take_number(&input, 2));
    Machine *machine = guest_create(&config);
    uint8_t *ram = machine->board->memory.ram;
    Bytes registers = take_bytes(&input, REGISTER_BYTES);
    ram[GUEST_MODE] = mode;
    memcpy(ram + GUEST_REGISTERS, registers.data, registers.size);
    memcpy(ram + GUEST_CODE, input.data, input.size);

    /* Fast timing gets through far more instructions in a clock. */
    for (Clock slice = 1; slice <= SLICES; slice++) {
        z486xl_machine_run(machine, slice * SLICE_CLK / (choice & FAST ? 2 : 1), false);
        if (choice & RELOAD && slice == SLICES / 2)
            guest_reload(machine);
    }
    z486xl_machine_destroy(machine);
    return true;
}

const FuzzTarget fuzz_cpu = {prepare, run, .max_bytes = 512, .quick_runs = 60};
