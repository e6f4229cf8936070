#include "bench.h"
#include "chipset/ide.h"

enum { ERROR = 0x1F1, COUNT, SECTOR, LOW, HIGH, DRIVE, STATUS, COMMAND = STATUS, CONTROL = 0x3F6 };
enum { READY = 0x50, FAILED = 0x51, DATA_READY = 0x58, BUSY = 0x80, LBA = 0xE0, SECTORS = 2100 };

typedef struct Rig {
    Bench bench;
    Ide ide;
    Disk *disk;
} Rig;

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    rig->disk = bench_open_disk(&rig->bench, DISK_HARD, SECTORS);
    ide_init(&rig->ide, "ide", &rig->bench.scheduler, &rig->bench.log, bench_line(&rig->bench, 0));
    ide_attach_disk(&rig->ide, rig->disk);
}

static void destroy(void *rig)
{
    disk_close(((Rig *)rig)->disk);
}

static void issue(Rig *rig, uint8_t command, uint8_t count, uint8_t drive, uint32_t address)
{
    const uint8_t values[] = {count, address, address >> 8, address >> 16, drive, command};
    for (size_t i = 0; i < sizeof values; i++)
        ide_write(&rig->ide, COUNT + i, values[i]);
}

/* Waits for the interrupt, and returns the status. */
static uint8_t await(Rig *rig)
{
    while (!rig->bench.level[0])
        bench_next_event(&rig->bench);
    uint8_t status = ide_read(&rig->ide, STATUS);
    assert_false(rig->bench.level[0]);
    return status;
}

static void expect_sector(Rig *rig, uint16_t fill)
{
    for (int i = 0; i < 128; i++)
        assert_int_equal(ide_read_data(&rig->ide, 4), fill * 0x10001U);
}

static void identify_gives_the_geometry(UNUSED void **unused)
{
    Rig rig;
    uint16_t words[256];
    build(&rig);
    issue(&rig, 0xEC, 0, 0xA0, 0);
    assert_int_equal(await(&rig), DATA_READY);
    for (int i = 0; i < 256; i++)
        words[i] = ide_read_data(&rig.ide, 2);
    assert_true(words[1] == 2 && words[3] == 16 && words[6] == 63 && words[60] == SECTORS);
    assert_int_equal(words[27], 'z' << 8 | '4');
    assert_int_equal(ide_read(&rig.ide, STATUS), READY);
    destroy(&rig);
}

static void a_read_interrupts_before_each_sector_and_crosses_cylinders(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    issue(&rig, 0x20, 2, 0xAF, 63);
    for (int i = 0; i < 2; i++) {
        assert_true(ide_read(&rig.ide, CONTROL) & BUSY);
        assert_int_equal(await(&rig), DATA_READY);
        expect_sector(&rig, 1007 + i);
    }
    assert_int_equal(rig.bench.scheduler.now, 80 * CLOCKS_PER_US);
    assert_int_equal(ide_read(&rig.ide, STATUS), READY);
    assert_true(ide_read(&rig.ide, SECTOR) == 1 && ide_read(&rig.ide, LOW) == 1);
    assert_int_equal(rig.bench.rises[0], 2);

    issue(&rig, 0x91, 17, 0xA2, 0);
    assert_int_equal(await(&rig), READY);
    issue(&rig, 0x21, 1, 0xA1, 5 << 8 | 3);
    await(&rig);
    expect_sector(&rig, (5 * 3 + 1) * 17 + 2);
    destroy(&rig);
}

static void a_write_is_never_seen_busy(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    issue(&rig, 0x30, 2, LBA, 700);
    assert_false(rig.bench.level[0]);
    for (int sector = 0; sector < 2; sector++) {
        assert_int_equal(ide_read(&rig.ide, STATUS), DATA_READY);
        for (int i = 0; i < 256; i++)
            ide_write_data(&rig.ide, 2, 0xAB00 + sector);
        assert_true(rig.bench.level[0]);
    }
    assert_int_equal(ide_read(&rig.ide, STATUS), READY);

    issue(&rig, 0xC6, 2, LBA, 0);
    assert_int_equal(await(&rig), READY);
    issue(&rig, 0xC4, 3, LBA, 700);
    await(&rig);
    expect_sector(&rig, 0xAB00);
    expect_sector(&rig, 0xAB01);
    await(&rig);
    expect_sector(&rig, 702);
    assert_int_equal(ide_read(&rig.ide, STATUS), READY);
    destroy(&rig);
}

static void bad_commands_fail_with_their_causes(UNUSED void **unused)
{
    static const struct {
        uint8_t command, drive, error;
        uint32_t address;
    } cases[] = {
        {0x20, LBA, 0x10, SECTORS}, {0x30, 0xA0, 0x10, 0}, {0x40, LBA, 0x10, SECTORS - 2},
        {0x70, 0xA0, 0x10, 64},     {0xC4, LBA, 0x04, 0},  {0xC8, LBA, 0x04, 0},
        {0xA1, LBA, 0x04, 0},       {0xC6, LBA, 0x04, 0},
    };
    Rig rig;
    build(&rig);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        issue(&rig, cases[i].command, 3, cases[i].drive, cases[i].address);
        assert_int_equal(await(&rig), FAILED);
        assert_int_equal(ide_read(&rig.ide, ERROR), cases[i].error);
    }
    destroy(&rig);
}

static void a_reset_leaves_the_signature_and_there_is_no_slave(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    issue(&rig, 0x20, 9, LBA, 0x505);
    ide_write(&rig.ide, CONTROL, 0x06);
    assert_int_equal(ide_read(&rig.ide, STATUS), BUSY);
    ide_write(&rig.ide, CONTROL, 0x02);
    static const uint8_t signature[] = {1, 1, 1, 0, 0, 0xA0, READY};
    for (size_t i = 0; i < sizeof signature; i++)
        assert_int_equal(ide_read(&rig.ide, ERROR + i), signature[i]);

    issue(&rig, 0xEC, 0, 0xB0, 0);
    assert_true(ide_read(&rig.ide, STATUS) == 0 && rig.bench.scheduler.deadline == CLOCK_NEVER);
    issue(&rig, 0x10, 0, 0xA0, 0);
    bench_next_event(&rig.bench);
    assert_int_equal(rig.bench.rises[0], 0);
    ide_write(&rig.ide, CONTROL, 0x00);
    assert_int_equal(await(&rig), READY);
    destroy(&rig);
}

static uint32_t poke(void *context, Random *random)
{
    static const uint8_t commands[] = {0x20, 0x30, 0x40, 0x91, 0xC4, 0xC5, 0xC6, 0xEC, 0x90};
    Rig *rig = context;
    uint32_t value = random_next(random), sum = 0;
    uint16_t port = value >> 28 ? 0x1F0 + random_below(random, 8) : CONTROL;
    switch (random_below(random, 8)) {
    case 0:
        issue(rig, commands[value % sizeof commands], value >> 8 & 7, value & 0x4F,
              value >> 16 & 0xFF);
        return 0;
    case 1: ide_write(&rig->ide, port, port == CONTROL && value % 8 ? 0 : value); return 0;
    case 2: return ide_read(&rig->ide, port);
    default:
        for (uint32_t i = value % 100; i; i--) {
            ide_write_data(&rig->ide, 1 << value % 3, value);
            sum += ide_read_data(&rig->ide, 1 << value % 3);
        }
        return sum;
    }
}

static void serialize(void *context, State *state)
{
    Rig *rig = context;
    ide_serialize(&rig->ide, state);
    disk_serialize(rig->disk, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, destroy, serialize, poke, 20000});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identify_gives_the_geometry),
        cmocka_unit_test(a_read_interrupts_before_each_sector_and_crosses_cylinders),
        cmocka_unit_test(a_write_is_never_seen_busy),
        cmocka_unit_test(bad_commands_fail_with_their_causes),
        cmocka_unit_test(a_reset_leaves_the_signature_and_there_is_no_slave),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
