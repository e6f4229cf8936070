#include "machine/looping_machine.h"

static int set_up(void **state)
{
    *state = looping_machine("date", "1996-11-14T20:30:00");
    return 0;
}

static int tear_down(void **state)
{
    z486xl_machine_destroy(*state);
    return 0;
}

static void out(Machine *machine, uint16_t port, unsigned size, uint32_t value)
{
    board_port_write(machine->board, port, size, value);
}

static uint32_t in(Machine *machine, uint16_t port, unsigned size)
{
    return board_port_read(machine->board, port, size);
}

static uint32_t cmos(Machine *machine, uint8_t index)
{
    out(machine, 0x70, 1, index);
    return in(machine, 0x71, 1);
}

static void unclaimed_ports_read_all_ones(void **state)
{
    assert_int_equal(in(*state, 0x3F8, 4), 0xFFFFFFFF);
    assert_int_equal(in(*state, 0x201, 1), 0xFF);
    assert_int_equal(in(*state, 0x8021, 1), 0xFF);
    assert_int_equal(in(*state, 0x401, 4), 0xFFFFE9FF);
}

static void a_wide_access_reaches_devices_byte_by_byte(void **state)
{
    out(*state, 0x70, 2, 0xA540);
    assert_int_equal(cmos(*state, 0x40), 0xA5);
    out(*state, 0x81, 4, 0x44332211);
    assert_int_equal(in(*state, 0x82, 2), 0x3322);
}

static void the_date_reaches_the_cmos(void **state)
{
    assert_int_equal(cmos(*state, 0x32) << 24 | cmos(*state, 9) << 16 | cmos(*state, 8) << 8 |
                         cmos(*state, 7),
                     0x19961114);
    assert_int_equal(cmos(*state, 4), 0x20);
}

static void pci_configuration_moves_the_voodoo(void **state)
{
    Machine *machine = *state;
    assert_true(machine->board->memory.window_enabled);
    assert_int_equal(machine->board->memory.window_base, 0xE0000000);
    out(machine, 0xCF8, 4, 0x80002800);
    assert_int_equal(in(machine, 0xCFC, 4), 0x0001121A);
    out(machine, 0xCF8, 4, 0x80002810);
    out(machine, 0xCFC, 4, 0xD0000000);
    assert_int_equal(machine->board->memory.window_base, 0xD0000000);
}

static void port_92_gates_a20_and_a_reset_opens_it(void **state)
{
    Machine *machine = *state;
    out(machine, 0x92, 1, 0);
    assert_false(bit(machine->board->memory.a20_mask, 20));
    out(machine, 0x92, 1, 1);
    assert_true(bit(machine->board->memory.a20_mask, 20));
    assert_true(bit(in(machine, 0x92, 1), 1));
}

static void keep_instructions(void *user, const char *name, uint64_t value)
{
    if (strcmp(name, "instructions") == 0)
        *(uint64_t *)user = value;
}

static uint64_t instructions_in_1_ms(Machine *machine)
{
    uint64_t before, after;
    z486xl_machine_counters(machine, keep_instructions, &before);
    z486xl_machine_run(machine, z486xl_machine_clock(machine) + CLOCKS_PER_MS, false);
    z486xl_machine_counters(machine, keep_instructions, &after);
    return after - before;
}

static void the_speed_port_brakes_the_cpu_once_the_key_follows(void **state)
{
    uint64_t full = instructions_in_1_ms(*state);
    out(*state, 0x8888, 1, 0x82);
    assert_in_range(instructions_in_1_ms(*state) * 100 / full, 99, 101);
    out(*state, 0x8889, 1, 0xA1);
    assert_in_range(instructions_in_1_ms(*state) * 100 / full, 29, 31);
    out(*state, 0x8888, 2, 0xA102);
    assert_in_range(instructions_in_1_ms(*state) * 100 / full, 99, 101);
}

static void random_port_traffic_leaves_a_state_that_loads(void **state)
{
    Machine *machine = *state;
    Random random = {486};
    for (unsigned i = 0; i < 200000; i++) {
        uint16_t port = (uint16_t)random_below(&random, 0x410);
        unsigned size = 1u << random_below(&random, 3);
        if (random_below(&random, 2))
            out(machine, port, size, bits(random_next(&random), 8 * size - 1, 0));
        else
            in(machine, port, size);
        if (i % 64 == 0)
            z486xl_machine_run(machine, z486xl_machine_clock(machine) + 1000, false);
    }
    z486xl_machine_frame(machine);
    z486xl_machine_text(machine);

    Error error;
    Path path = scratch_path("state");
    uint32_t crc = z486xl_machine_crc_state(machine);
    if (!z486xl_machine_save(machine, path.text, &error) ||
        !z486xl_machine_load(machine, path.text, &error))
        fail_msg("%s", error.message);
    assert_int_equal(z486xl_machine_crc_state(machine), crc);
}

static void a_failed_load_changes_nothing(void **state)
{
    Machine *machine = *state, *other = looping_machine("timing", "exact");
    Path path = scratch_path("state");
    Error error;
    other->board->memory.a20_mask = 1;
    assert_true(z486xl_machine_save(other, path.text, &error));
    z486xl_machine_destroy(other);

    z486xl_machine_run(machine, 12345, false);
    uint32_t crc = z486xl_machine_crc_state(machine);
    assert_false(z486xl_machine_load(machine, path.text, &error));
    assert_non_null(strstr(error.message, "damaged at memory.a20_mask"));
    assert_int_equal(z486xl_machine_crc_state(machine), crc);
}

static bool irq_13_is_requested(Machine *machine)
{
    out(machine, 0xA0, 1, 0x0A); /* read the request register */
    return bit(in(machine, 0xA0, 1), 13 - 8);
}

static void a_pentiums_x87_error_raises_irq_13_and_port_f0_drops_it(void **state)
{
    /* fninit; fldcw [1000h]; fld1; fldz; fdivp; fwait */
    static const uint8_t code[] = {0xDB, 0xE3, 0xD9, 0x2E, 0x00, 0x10, 0xD9,
                                   0xE8, 0xD9, 0xEE, 0xDE, 0xF9, 0x9B};
    Machine *machine = looping_machine("cpu", "pentium");
    uint8_t *ram = machine->board->memory.ram;
    store_le16(ram + 0x1000, 0x037B);
    memcpy(ram + 0xFFFF0, code, sizeof code);
    assert_false(irq_13_is_requested(machine));
    assert_false(z486xl_machine_run(machine, CLOCKS_PER_MS, true));
    assert_true(irq_13_is_requested(machine));
    out(machine, 0xF0, 1, 0);
    assert_false(irq_13_is_requested(machine));

    Error error;
    assert_true(z486xl_machine_save(machine, scratch_path("pentium.state").text, &error));
    assert_false(z486xl_machine_load(*state, scratch_path("pentium.state").text, &error));
    assert_non_null(strstr(error.message, "--cpu pentium"));
    z486xl_machine_destroy(machine);
}

#define WITH_MACHINE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_MACHINE(unclaimed_ports_read_all_ones),
        WITH_MACHINE(a_wide_access_reaches_devices_byte_by_byte),
        WITH_MACHINE(the_date_reaches_the_cmos),
        WITH_MACHINE(pci_configuration_moves_the_voodoo),
        WITH_MACHINE(port_92_gates_a20_and_a_reset_opens_it),
        WITH_MACHINE(the_speed_port_brakes_the_cpu_once_the_key_follows),
        WITH_MACHINE(random_port_traffic_leaves_a_state_that_loads),
        WITH_MACHINE(a_failed_load_changes_nothing),
        WITH_MACHINE(a_pentiums_x87_error_raises_irq_13_and_port_f0_drops_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
