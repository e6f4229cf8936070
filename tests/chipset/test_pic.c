#include "bench.h"
#include "chipset/pic.h"

enum { MASTER = 0x20, SLAVE = 0xA0, EOI = 0x20, READ_IRR = 0x0A, READ_ISR = 0x0B };

typedef struct Rig {
    Bench bench;
    Pic pic;
} Rig;

static void initialise(Rig *rig, uint16_t port, uint8_t icw1, uint8_t icw4)
{
    pic_write(&rig->pic, port, icw1);
    pic_write(&rig->pic, port + 1, port == MASTER ? 0x08 : 0x70);
    pic_write(&rig->pic, port + 1, port == MASTER ? 4 : 2);
    pic_write(&rig->pic, port + 1, icw4);
}

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    pic_init(&rig->pic, bench_line(&rig->bench, 0));
    initialise(rig, MASTER, 0x11, 0x01);
    initialise(rig, SLAVE, 0x11, 0x01);
}

static void set_irq(Rig *rig, unsigned irq, bool level)
{
    Line line = pic_irq(&rig->pic, irq);
    line_set(&line, level);
}

static void raise_irq(Rig *rig, unsigned irq)
{
    set_irq(rig, irq, false);
    set_irq(rig, irq, true);
}

/* The vector, or 0 if nothing is asked for. */
static unsigned take(Rig *rig)
{
    return rig->bench.level[0] ? pic_acknowledge(&rig->pic) : 0;
}

static uint8_t read_register(Rig *rig, uint16_t port, uint8_t which)
{
    pic_write(&rig->pic, port, which);
    return pic_read(&rig->pic, port);
}

static void only_a_more_urgent_request_interrupts_a_service(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    raise_irq(&rig, 5);
    assert_int_equal(take(&rig), 0x0D);
    raise_irq(&rig, 6);
    raise_irq(&rig, 5);
    assert_int_equal(take(&rig), 0);
    raise_irq(&rig, 12);
    assert_int_equal(take(&rig), 0x74);
    assert_int_equal(read_register(&rig, MASTER, READ_ISR), 0x24);
    assert_int_equal(read_register(&rig, MASTER, READ_IRR), 0x60);
    pic_write(&rig.pic, MASTER, EOI);
    assert_int_equal(take(&rig), 0);
    pic_write(&rig.pic, MASTER, EOI);
    assert_int_equal(take(&rig), 0x0D);
}

static void a_masked_request_waits_and_a_withdrawn_one_is_spurious(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    pic_write(&rig.pic, MASTER + 1, 0x02);
    raise_irq(&rig, 1);
    assert_false(rig.bench.level[0]);
    pic_write(&rig.pic, MASTER + 1, 0x00);
    assert_true(rig.bench.level[0]);
    set_irq(&rig, 1, false);
    assert_false(rig.bench.level[0]);
    assert_int_equal(pic_acknowledge(&rig.pic), 0x0F);
    assert_int_equal(read_register(&rig, MASTER, READ_ISR), 0);
}

static void a_held_line_repeats_only_when_level_triggered(UNUSED void **unused)
{
    for (int level = 0; level < 2; level++) {
        Rig rig;
        build(&rig);
        initialise(&rig, MASTER, level ? 0x19 : 0x11, 0x01);
        raise_irq(&rig, 3);
        assert_int_equal(take(&rig), 0x0B);
        pic_write(&rig.pic, MASTER, EOI);
        assert_int_equal(take(&rig), level ? 0x0B : 0);
    }
}

static void automatic_eoi_passes_on_every_request_of_the_slave(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    initialise(&rig, MASTER, 0x11, 0x03);
    initialise(&rig, SLAVE, 0x11, 0x03);
    raise_irq(&rig, 14);
    raise_irq(&rig, 8);
    assert_int_equal(take(&rig), 0x70);
    assert_int_equal(take(&rig), 0x76);
    assert_int_equal(take(&rig), 0);
}

static void rotation_sends_an_input_to_the_back(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    raise_irq(&rig, 0);
    assert_int_equal(take(&rig), 0x08);
    pic_write(&rig.pic, MASTER, 0xA0);
    raise_irq(&rig, 0);
    raise_irq(&rig, 7);
    assert_int_equal(take(&rig), 0x0F);
    pic_write(&rig.pic, MASTER, 0x67);
    pic_write(&rig.pic, MASTER, 0xC3);
    raise_irq(&rig, 1);
    raise_irq(&rig, 4);
    assert_int_equal(take(&rig), 0x0C);
}

static void special_masking_lets_lesser_requests_in(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    raise_irq(&rig, 0);
    take(&rig);
    raise_irq(&rig, 4);
    pic_write(&rig.pic, MASTER + 1, 0x01);
    assert_int_equal(take(&rig), 0);
    pic_write(&rig.pic, MASTER, 0x68);
    assert_int_equal(take(&rig), 0x0C);
}

static void the_slave_nests_only_in_special_fully_nested_mode(UNUSED void **unused)
{
    for (int special = 0; special < 2; special++) {
        Rig rig;
        build(&rig);
        initialise(&rig, MASTER, 0x11, special ? 0x11 : 0x01);
        raise_irq(&rig, 14);
        assert_int_equal(take(&rig), 0x76);
        raise_irq(&rig, 3);
        assert_int_equal(take(&rig), 0);
        raise_irq(&rig, 8);
        assert_int_equal(take(&rig), special ? 0x70 : 0);
    }
}

static void a_poll_acknowledges(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_int_equal(read_register(&rig, MASTER, 0x0C), 0);
    raise_irq(&rig, 6);
    assert_int_equal(read_register(&rig, MASTER, 0x0C), 0x86);
    assert_int_equal(read_register(&rig, MASTER, READ_ISR), 0x40);
}

static uint32_t poke(void *context, Random *random)
{
    Rig *rig = context;
    uint16_t port = (random_below(random, 2) ? MASTER : SLAVE) + random_below(random, 2);
    uint8_t value = random_next(random);
    switch (random_below(random, 5)) {
    case 0: pic_write(&rig->pic, port, value); return 0;
    case 1: return pic_read(&rig->pic, port);
    case 2: return take(rig);
    default: set_irq(rig, value % 16, value & 16); return 0;
    }
}

static void serialize(void *rig, State *state)
{
    pic_serialize(&((Rig *)rig)->pic, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, 100});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_more_urgent_request_interrupts_a_service),
        cmocka_unit_test(a_masked_request_waits_and_a_withdrawn_one_is_spurious),
        cmocka_unit_test(a_held_line_repeats_only_when_level_triggered),
        cmocka_unit_test(automatic_eoi_passes_on_every_request_of_the_slave),
        cmocka_unit_test(rotation_sends_an_input_to_the_back),
        cmocka_unit_test(special_masking_lets_lesser_requests_in),
        cmocka_unit_test(the_slave_nests_only_in_special_fully_nested_mode),
        cmocka_unit_test(a_poll_acknowledges),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
