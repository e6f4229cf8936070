#include "bench.h"
#include "chipset/floppy.h"

enum { OUTPUT = 0x3F2, STATUS = 0x3F4, FIFO, INPUT = 0x3F7, READ = 0xE6, WRITE = 0xC5 };

typedef struct Rig {
    Bench bench;
    Floppy floppy;
    Disk *disk;
    uint8_t memory[4 * DISK_SECTOR_BYTES];
    uint32_t dma_at, dma_end;
} Rig;

static DmaResult move(void *context, UNUSED unsigned number, DmaDirection direction, uint8_t *data,
                      size_t size)
{
    Rig *rig = context;
    size = MIN(size, rig->dma_end - rig->dma_at);
    uint8_t *memory = rig->memory + rig->dma_at;
    memcpy(direction == DMA_TO_MEMORY ? memory : data, direction == DMA_TO_MEMORY ? data : memory,
           size);
    rig->dma_at += size;
    return (DmaResult){size, size && rig->dma_at == rig->dma_end};
}

static void open_dma(Rig *rig, uint32_t bytes)
{
    rig->dma_at = 0;
    rig->dma_end = bytes;
    Line unmasked = floppy_dma_unmasked(&rig->floppy);
    line_set(&unmasked, true);
}

static void build_with(Rig *rig, uint32_t sectors)
{
    memset(rig, 0, sizeof *rig);
    bench_init(&rig->bench);
    rig->disk = bench_open_disk(&rig->bench, DISK_FLOPPY, sectors);
    floppy_init(&rig->floppy, &rig->bench.scheduler, &rig->bench.log, bench_line(&rig->bench, 0),
                (DmaChannel){move, rig, 2});
    floppy_insert(&rig->floppy, rig->disk);
    floppy_write(&rig->floppy, OUTPUT, 0x1C);
}

static void build(void *rig)
{
    build_with(rig, 720);
}

static void destroy(void *rig)
{
    disk_close(((Rig *)rig)->disk);
}

static void send(Rig *rig, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        floppy_write(&rig->floppy, FIFO, bytes[i]);
}

static void expect(Rig *rig, const uint8_t *bytes, size_t count)
{
    bench_wait(&rig->bench, 100 * CLOCKS_PER_MS);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(floppy_read(&rig->floppy, STATUS), 0xD0);
        assert_int_equal(floppy_read(&rig->floppy, FIFO), bytes[i]);
    }
    assert_int_equal(floppy_read(&rig->floppy, STATUS), 0x80);
    assert_false(rig->bench.level[0]);
}

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

static void a_reset_reports_four_units_and_a_seek_its_cylinder(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_true(rig.bench.level[0]);
    for (int unit = 0; unit < 4; unit++) {
        send(&rig, BYTES(0x08));
        expect(&rig, BYTES(0xC0 + unit, 0));
    }
    send(&rig, BYTES(0x08));
    expect(&rig, BYTES(0x80));

    assert_int_equal(floppy_read(&rig.floppy, INPUT), 0x80);
    send(&rig, BYTES(0x0F, 0, 33));
    assert_int_equal(floppy_read(&rig.floppy, STATUS), 0x81);
    bench_next_event(&rig.bench);
    assert_true(rig.bench.level[0]);
    send(&rig, BYTES(0x08));
    expect(&rig, BYTES(0x20, 33));
    assert_int_equal(floppy_read(&rig.floppy, INPUT), 0x00);
    send(&rig, BYTES(0x10));
    expect(&rig, BYTES(0x90));
    destroy(&rig);
}

static void a_read_goes_on_to_the_second_side_of_every_format(UNUSED void **unused)
{
    static const struct {
        uint16_t total;
        uint8_t track, drive;
    } formats[] = {{640, 8, 2}, {720, 9, 2}, {1440, 9, 4}, {2400, 15, 2}, {2880, 18, 4}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Rig rig;
        uint8_t track = formats[i].track;
        build_with(&rig, formats[i].total);
        assert_int_equal(floppy_cmos_type(rig.disk), formats[i].drive);
        open_dma(&rig, 1024);
        send(&rig, BYTES(READ, 0, 7, 0, track, 2, track, 0x1B, 0xFF));
        expect(&rig, BYTES(0x04, 0, 0, 7, 1, 2, 2));
        assert_int_equal(load_le16(rig.memory), 15 * track - 1);
        assert_int_equal(load_le16(rig.memory + 1022), 15 * track);
        destroy(&rig);
    }
}

static void a_write_waits_for_its_dma_channel(UNUSED void **unused)
{
    Rig rig;
    uint8_t sector[DISK_SECTOR_BYTES];
    build(&rig);
    memset(rig.memory, 0x77, sizeof rig.memory);
    send(&rig, BYTES(WRITE, 4, 1, 1, 9, 2, 9, 0x1B, 0xFF));
    bench_wait(&rig.bench, CLOCK_HZ);
    assert_int_equal(floppy_read(&rig.floppy, STATUS), 0x10);
    open_dma(&rig, 500);
    expect(&rig, BYTES(0x04, 0, 0, 2, 0, 1, 2));
    assert_true(disk_read(rig.disk, 35, sector) && sector[499] == 0x77 && sector[500] == 0);
    destroy(&rig);
}

static void formatting_fills_the_sectors_that_it_is_given(UNUSED void **unused)
{
    Rig rig;
    uint8_t sector[DISK_SECTOR_BYTES];
    build(&rig);
    for (size_t i = 0; i < 9; i++)
        memcpy(rig.memory + 4 * i, BYTES(2, 0, i + 1, 2));
    open_dma(&rig, 36);
    send(&rig, BYTES(0x4D, 0, 2, 9, 0x50, 0xF6));
    expect(&rig, BYTES(0, 0, 0, 2, 9, 0x50, 2));
    for (uint32_t lba = 35; lba <= 45; lba++)
        assert_true(disk_read(rig.disk, lba, sector) &&
                    (sector[0] == 0xF6) == (lba > 35 && lba < 45));
    destroy(&rig);
}

static void errors_are_told_apart(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    open_dma(&rig, 2048);
    send(&rig, BYTES(READ, 0, 0, 0, 10, 2, 18, 0x1B, 0xFF));
    expect(&rig, BYTES(0x40, 0x04, 0, 0, 0, 10, 2));
    send(&rig, BYTES(0x46, 0, 0, 0, 9, 2, 9, 0x1B, 0xFF));
    expect(&rig, BYTES(0x40, 0x80, 0, 1, 0, 1, 2));
    send(&rig, BYTES(0x1F));
    expect(&rig, BYTES(0x80));
    destroy(&rig);
}

static void ejecting_ends_a_transfer_and_an_empty_drive_waits(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    open_dma(&rig, 512);
    send(&rig, BYTES(WRITE, 0, 0, 0, 3, 2, 9, 0x1B, 0xFF));
    floppy_insert(&rig.floppy, NULL);
    expect(&rig, BYTES(0x40, 0x04, 0, 0, 0, 3, 2));
    send(&rig, BYTES(READ, 0, 0, 0, 3, 2, 9, 0x1B, 0xFF));
    bench_wait(&rig.bench, CLOCK_HZ);
    assert_true(!rig.bench.level[0] && floppy_read(&rig.floppy, INPUT) == 0x80);
    floppy_insert(&rig.floppy, rig.disk);
    expect(&rig, BYTES(0, 0, 0, 0, 0, 4, 2));
    assert_int_equal(rig.memory[0], 2);
    destroy(&rig);
}

static uint32_t poke(void *context, Random *random)
{
    Rig *rig = context;
    uint32_t value = random_next(random);
    switch (random_below(random, 12)) {
    case 0: floppy_write(&rig->floppy, OUTPUT, value % 4 ? 0x1C : value >> 8); return 0;
    case 1: floppy_write(&rig->floppy, 0x3F0 + value % 8, value >> 8); return 0;
    case 2: open_dma(rig, value % sizeof rig->memory); return 0;
    case 3:
        send(rig,
             BYTES(value & 0xEF, value >> 8 & 4, value >> 12 & 1, 0, value >> 16 & 7, 2, 9, 0, 0));
        return 0;
    default: return floppy_read(&rig->floppy, value % 4 ? FIFO : 0x3F0 + value / 4 % 8);
    }
}

static void serialize(void *context, State *state)
{
    Rig *rig = context;
    floppy_serialize(&rig->floppy, state);
    disk_serialize(rig->disk, state);
    STATE_ARRAY(state, rig, memory);
    STATE_FIELD(state, rig, dma_at);
    STATE_FIELD(state, rig, dma_end);
    state_require(state, rig->dma_at <= rig->dma_end && rig->dma_end <= sizeof rig->memory, "dma");
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, destroy, serialize, poke, 400000});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reset_reports_four_units_and_a_seek_its_cylinder),
        cmocka_unit_test(a_read_goes_on_to_the_second_side_of_every_format),
        cmocka_unit_test(a_write_waits_for_its_dma_channel),
        cmocka_unit_test(formatting_fills_the_sectors_that_it_is_given),
        cmocka_unit_test(errors_are_told_apart),
        cmocka_unit_test(ejecting_ends_a_transfer_and_an_empty_drive_waits),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
