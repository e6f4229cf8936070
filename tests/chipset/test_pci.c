#include "bench.h"
#include "chipset/pci.h"

enum { ADDRESS = 0xCF8, DATA = 0xCFC };

typedef struct Rig {
    Bench bench;
    Pci pci;
    uint32_t base, init_enable;
    bool enabled;
} Rig;

static void map(void *context, uint32_t base, bool enabled)
{
    Rig *rig = context;
    rig->base = base;
    rig->enabled = enabled;
}

static void init_enable(void *rig, uint32_t value)
{
    ((Rig *)rig)->init_enable = value;
}

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    pci_init(&rig->pci, (PciVoodoo){rig, map, init_enable});
    pci_reset(&rig->pci);
}

static void select_register(Rig *rig, unsigned function, unsigned offset)
{
    pci_write(&rig->pci, ADDRESS, 4, 0x80000000 | function << 8 | offset);
}

static void a_scan_finds_only_the_voodoo(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    for (unsigned function = 0; function < 1024; function++) {
        select_register(&rig, function, 0);
        assert_int_equal(pci_read(&rig.pci, DATA, 4), function == 5 << 3 ? 0x0001121A : UINT32_MAX);
    }
    select_register(&rig, 5 << 3, 8);
    assert_int_equal(pci_read(&rig.pci, DATA, 1), 0x02);
    assert_int_equal(pci_read(&rig.pci, DATA + 2, 4), 0xFFFF0400);
    assert_int_equal(pci_read(&rig.pci, ADDRESS, 4), 0x80002808);
}

static void the_window_can_be_sized_moved_and_closed(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_true(rig.base == 0xE0000000 && rig.enabled);
    select_register(&rig, 5 << 3, 0x10);
    pci_write(&rig.pci, DATA, 4, UINT32_MAX);
    assert_int_equal(pci_read(&rig.pci, DATA, 4), 0xFF000000);
    pci_write(&rig.pci, DATA + 3, 1, 0xC0);
    select_register(&rig, 5 << 3, 0x04);
    pci_write(&rig.pci, DATA, 2, 0xFFFD);
    assert_true(rig.base == 0xC0000000 && !rig.enabled);
    select_register(&rig, 5 << 3, 0x40);
    pci_write(&rig.pci, DATA, 4, 0x1005);
    assert_int_equal(rig.init_enable, 0x1005);
    pci_reset(&rig.pci);
    assert_true(rig.base == 0xE0000000 && rig.enabled && rig.init_enable == 0);
}

static uint32_t poke(void *context, Random *random)
{
    Rig *rig = context;
    uint16_t port = ADDRESS + random_below(random, 8);
    unsigned size = 1 << random_below(random, 3);
    switch (random_below(random, 3)) {
    case 0: select_register(rig, 5 << 3, random_below(random, 0x44)); return 0;
    case 1: pci_write(&rig->pci, port, size, random_next(random)); return 0;
    default: return pci_read(&rig->pci, port, size);
    }
}

static void serialize(void *rig, State *state)
{
    pci_serialize(&((Rig *)rig)->pci, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, 100});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_finds_only_the_voodoo),
        cmocka_unit_test(the_window_can_be_sized_moved_and_closed),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
