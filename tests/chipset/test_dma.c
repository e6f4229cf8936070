#include "bench.h"
#include "chipset/dma.h"

enum { RAM_BYTES = 0x40000, TO_MEMORY = 0x44, FROM_MEMORY = 0x48, AUTO = 0x10, DOWN = 0x20 };

typedef struct Rig {
    Bench bench;
    Dma dma;
    DmaChannel bytes, words;
    uint8_t ram[RAM_BYTES];
} Rig;

static void read_ram(void *rig, uint32_t address, uint8_t *data, uint32_t size)
{
    assert_true(address + size <= 1 << 24);
    memcpy(data, ((Rig *)rig)->ram + address % RAM_BYTES, size);
}

static void write_ram(void *rig, uint32_t address, const uint8_t *data, uint32_t size)
{
    assert_true(address + size <= 1 << 24);
    memcpy(((Rig *)rig)->ram + address % RAM_BYTES, data, size);
}

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    memset(rig->ram, 0, sizeof rig->ram);
    dma_init(&rig->dma, (DmaMemory){rig, read_ram, write_ram});
    rig->bytes = dma_connect(&rig->dma, 1, bench_line(&rig->bench, 0));
    rig->words = dma_connect(&rig->dma, 5, bench_line(&rig->bench, 1));
}

/* Channel 1, or with `words` channel 5. */
static void program(Rig *rig, bool words, uint8_t mode, uint8_t page, uint16_t address,
                    uint16_t count)
{
    const uint8_t writes[][2] = {{12, 0},    {2, address},    {2, address >> 8},
                                 {3, count}, {3, count >> 8}, {11, mode | 1},
                                 {10, 1}};
    dma_write(&rig->dma, words ? 0x8B : 0x83, page);
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        dma_write(&rig->dma, words ? 0xC0 + 2 * writes[i][0] : writes[i][0], writes[i][1]);
}

static uint16_t read_word(Rig *rig, uint16_t port)
{
    uint8_t low = dma_read(&rig->dma, port);
    return dma_read(&rig->dma, port) << 8 | low;
}

static void a_transfer_wraps_in_its_page_and_masks_itself_at_the_end(UNUSED void **unused)
{
    static Rig rig;
    uint8_t data[] = "abcdefgh";
    build(&rig);
    assert_int_equal(dma_move(&rig.bytes, DMA_TO_MEMORY, data, 8).moved, 0);
    program(&rig, false, TO_MEMORY, 2, 0xFFFE, 4);
    assert_true(rig.bench.level[0]);

    DmaResult result = dma_move(&rig.bytes, DMA_TO_MEMORY, data, 8);
    assert_true(result.terminal && result.moved == 5 && !rig.bench.level[0]);
    assert_memory_equal(rig.ram + 0x2FFFE, "ab", 3);
    assert_memory_equal(rig.ram + 0x20000, "cde", 4);
    assert_int_equal(read_word(&rig, 2), 3);
    assert_int_equal(read_word(&rig, 3), 0xFFFF);
    assert_int_equal(dma_read(&rig.dma, 8), 0x02);
    assert_int_equal(dma_read(&rig.dma, 8), 0x00);
}

static void a_word_channel_initialises_itself_again(UNUSED void **unused)
{
    static Rig rig;
    uint8_t data[8];
    build(&rig);
    memcpy(rig.ram + 0x20020, "abcdef", 7);
    program(&rig, true, FROM_MEMORY | AUTO, 3, 0x10, 2);
    assert_int_equal(dma_move(&rig.words, DMA_FROM_MEMORY, data, 3).moved, 2);
    assert_int_equal(read_word(&rig, 0xC6), 1);
    assert_true(dma_move(&rig.words, DMA_FROM_MEMORY, data + 2, 6).terminal);
    assert_false(dma_move(&rig.words, DMA_FROM_MEMORY, data + 6, 2).terminal);
    assert_memory_equal(data, "abcdefab", 8);
}

static void addresses_can_count_down_and_a_verify_writes_nothing(UNUSED void **unused)
{
    static Rig rig;
    uint8_t data[] = "abc";
    build(&rig);
    program(&rig, false, TO_MEMORY | DOWN, 0, 2, 2);
    dma_move(&rig.bytes, DMA_TO_MEMORY, data, 3);
    program(&rig, false, 0x40, 0, 0, 2);
    assert_true(dma_move(&rig.bytes, DMA_TO_MEMORY, data, 3).terminal);
    assert_memory_equal(rig.ram, "cba", 3);
}

static void disabling_or_clearing_a_chip_closes_its_channels(UNUSED void **unused)
{
    static Rig rig;
    build(&rig);
    program(&rig, false, TO_MEMORY, 0, 0, 9);
    program(&rig, true, TO_MEMORY, 0, 0, 9);
    dma_write(&rig.dma, 8, 0x04);
    assert_true(!rig.bench.level[0] && rig.bench.level[1]);
    dma_write(&rig.dma, 8, 0x00);
    dma_write(&rig.dma, 0xDA, 0);
    assert_true(rig.bench.level[0] && !rig.bench.level[1]);
}

static uint32_t poke(void *context, Random *random)
{
    static const uint16_t first_ports[] = {0x00, 0x80, 0xC0, 0xD0};
    Rig *rig = context;
    uint16_t port = first_ports[random_below(random, 4)] + random_below(random, 16);
    uint8_t value = random_next(random), data[256] = {value};
    switch (random_below(random, 4)) {
    case 0: return dma_read(&rig->dma, port);
    case 1: return dma_move(port % 2 ? &rig->bytes : &rig->words, value % 2, data, value).moved;
    default: dma_write(&rig->dma, port, value); return 0;
    }
}

static void serialize(void *rig, State *state)
{
    dma_serialize(&((Rig *)rig)->dma, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, 100});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transfer_wraps_in_its_page_and_masks_itself_at_the_end),
        cmocka_unit_test(a_word_channel_initialises_itself_again),
        cmocka_unit_test(addresses_can_count_down_and_a_verify_writes_nothing),
        cmocka_unit_test(disabling_or_clearing_a_chip_closes_its_channels),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
