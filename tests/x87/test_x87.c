/* What no oracle of today can show: the 486's opcode map and images. And the saved state. */
#include "x87/values.h"

enum {
    FLD1 = 0xD9E8,
    FLDPI = 0xD9EB,
    FLDZ = 0xD9EE,
    FDIVP = 0xDEF9,
    FNCLEX = 0xDBE2,
    FLDENV = MEMORY_FORM(0xD9, 4),
    FLDCW = MEMORY_FORM(0xD9, 5),
    FNSTENV = MEMORY_FORM(0xD9, 6),
    FRSTOR = MEMORY_FORM(0xDD, 4),
    FNSAVE = MEMORY_FORM(0xDD, 6),
    FSTP32 = MEMORY_FORM(0xD9, 3),
};

static X87 started(uint16_t control)
{
    X87 x87;
    x87_reset(&x87);
    run(&x87, FLDCW, &control);
    return x87;
}

static void later_processors_opcodes_are_invalid(UNUSED void **state)
{
    /* FCMOVcc, FUCOMI, FCOMI, FUCOMIP and FCOMIP, then FISTTP. */
    static const unsigned rows[] = {0xDAC0, 0xDAC8, 0xDAD0, 0xDAD8, 0xDBC0, 0xDBC8, 0xDBD0, 0xDBD8,
                                    0xDBE8, 0xDBF0, 0xDFE8, 0xDFF0, 0xDB08, 0xDD08, 0xDF08};
    for (unsigned i = 0; i < COUNT_OF(rows) * 8; i++)
        assert_null(form_of(rows[i / 8] + i % 8).run);
}

static void the_map_has_every_opcode_of_a_486(UNUSED void **state)
{
    /* For each first byte: valid reg fields with a memory operand, and valid register forms. */
    static const unsigned memory[8] = {8, 7, 8, 5, 8, 6, 8, 7};
    static const unsigned registers[8] = {64, 52, 1, 5, 64, 48, 57, 33};
    for (unsigned first = 0; first < 8; first++) {
        unsigned valid[2] = {0};
        for (unsigned second = 0; second < 256; second++)
            valid[second >= 0xC0] += form_of(first << 8 | second).run != NULL;
        assert_int_equal(valid[0], memory[first] * 24);
        assert_int_equal(valid[1], registers[first]);
    }
}

static void only_the_fn_forms_ignore_a_pending_exception(UNUSED void **state)
{
    for (unsigned code = 0xD800; code <= 0xDFFF; code++) {
        X87Form form = form_of(code);
        bool memory = bits(code, 7, 6) != 3, environment = memory && (code & 0x0320) == 0x0120;
        bool no_wait =
            (environment && bit(code, 4)) || (code >= 0xDBE0 && code <= 0xDBE4) || code == 0xDFE0;
        if (!form.run)
            continue;
        assert_int_equal(form.waits, !no_wait);
        assert_int_equal(form.control, no_wait || environment);
        assert_int_equal(form.to_ax, code == 0xDFE0);
    }
}

static void a_store_writes_no_more_than_its_form_says(UNUSED void **state)
{
    for (unsigned code = 0xD800; code <= 0xDFFF; code++) {
        X87Form form = form_of(code);
        uint8_t low[SAVE_BYTES + 1], high[sizeof low];
        memset(low, 0x00, sizeof low);
        memset(high, 0xFF, sizeof high);
        X87 a = started(CONTROL_DEFAULT);
        run(&a, FLDPI, NULL);
        X87 b = a;
        if (!form.run || !run(&a, code, low) || !run(&b, code, high))
            continue;
        for (unsigned i = 0; i < sizeof low; i++)
            assert_int_equal(low[i] == high[i], i < form.store_bytes);
    }
}

static void check_image(bool operand32, bool real_mode, const uint32_t expected[7])
{
    unsigned width = operand32 ? 4 : 2;
    X87 x87 = started(0x0372);
    run(&x87, FLDZ, NULL);
    run(&x87, FLD1, NULL);
    x87.last = (X87Pointers){0x5678, 0x1111, 0x9234, 0xABCD, 0x1E8};

    X87Form save = x87_decode(bits(FNSAVE, 10, 0), operand32, real_mode);
    X87Form restore = x87_decode(bits(FRSTOR, 10, 0), operand32, real_mode);
    assert_int_equal(save.store_bytes, 7 * width + 80);
    assert_int_equal(restore.load_bytes, 7 * width + 80);
    assert_int_equal(x87_decode(bits(FNSTENV, 10, 0), operand32, real_mode).store_bytes, 7 * width);
    assert_int_equal(x87_decode(bits(FLDENV, 10, 0), operand32, real_mode).load_bytes, 7 * width);

    uint8_t image[SAVE_BYTES], again[SAVE_BYTES];
    save.run(&x87, bits(FNSAVE, 10, 0), image);
    for (unsigned i = 0; i < 7; i++)
        assert_memory_equal(image + i * width, &expected[i], width);
    assert_int_equal(load_le16(image + 7 * width + 8), FLOAT80_BIAS);
    assert_int_equal(x87.control, CONTROL_DEFAULT);
    assert_int_equal(x87_status_word(&x87), 0);

    restore.run(&x87, bits(FRSTOR, 10, 0), image);
    save.run(&x87, bits(FNSAVE, 10, 0), again);
    assert_memory_equal(image, again, save.store_bytes);
}

static void images_have_the_manuals_four_layouts(UNUSED void **state)
{
    check_image(false, false, (uint32_t[]){0x0372, 0x3000, 0x4FFF, 0x5678, 0x9234, 0x1111, 0xABCD});
    check_image(false, true, (uint32_t[]){0x0372, 0x3000, 0x4FFF, 0x79B8, 0x91E8, 0xCDE1, 0xA000});
    check_image(
        true, false,
        (uint32_t[]){0xFFFF0372, 0xFFFF3000, 0xFFFF4FFF, 0x5678, 0x01E89234, 0x1111, 0xFFFFABCD});
    check_image(
        true, true,
        (uint32_t[]){0xFFFF0372, 0xFFFF3000, 0xFFFF4FFF, 0xFFFF79B8, 0x91E8, 0xFFFFCDE1, 0xA000});
}

static void an_exception_is_pending_while_it_is_flagged_and_unmasked(UNUSED void **state)
{
    X87 x87 = started(CONTROL_DEFAULT);
    run(&x87, FLD1, NULL);
    run(&x87, FLDZ, NULL);
    run(&x87, FDIVP, NULL);
    assert_false(x87_exception_pending(&x87));
    run(&x87, FLDCW, &(uint16_t){CONTROL_DEFAULT & ~X87_ZERO_DIVIDE});
    assert_true(x87_exception_pending(&x87));

    uint8_t environment[28];
    run(&x87, FNSTENV, environment);
    assert_false(x87_exception_pending(&x87));
    assert_int_equal(x87.control, CONTROL_DEFAULT);
    run(&x87, FLDENV, environment);
    assert_true(x87_exception_pending(&x87));
    run(&x87, FNCLEX, NULL);
    assert_false(x87_exception_pending(&x87));
}

static void an_unmasked_overflow_keeps_a_store_back(UNUSED void **state)
{
    X87 x87 = started(CONTROL_DEFAULT & ~X87_OVERFLOW);
    push(&x87, (Float80){INTEGER_BIT, FLOAT80_BIAS + 128});
    uint32_t memory = 7;
    assert_false(run(&x87, FSTP32, &memory));
    assert_int_equal(memory, 7);
    assert_int_equal(x87_status_word(&x87), 0xB888);
}

static void serialize(void *x87, State *state)
{
    x87_serialize(x87, state);
}

/* Any opcode, with any bytes for an operand. */
static void run_anything(X87 *x87, Random random)
{
    unsigned code = 0xD800 + random_below(&random, 2048);
    uint8_t operand[SAVE_BYTES];
    for (unsigned i = 0; i < sizeof operand; i++)
        operand[i] = (uint8_t)random_next(&random);
    if (form_of(code).run)
        run(x87, code, operand);
}

static void saving_and_loading_anywhere_changes_nothing(UNUSED void **state)
{
    Random random = {4};
    X87 straight = started(CONTROL_DEFAULT), resumed = straight;
    for (unsigned i = 0; i < 10000; i++) {
        X87 fresh;
        x87_reset(&fresh);
        copy_through_state(serialize, &resumed, &fresh);
        resumed = fresh;
        Random choice = {random_next(&random)};
        run_anything(&straight, choice);
        run_anything(&resumed, choice);

        uint8_t expected[SAVE_BYTES], got[SAVE_BYTES];
        X87 a = straight, b = resumed;
        run(&a, FNSAVE, expected);
        run(&b, FNSAVE, got);
        assert_memory_equal(got, expected, SAVE_BYTES);
    }
}

static bool loads(X87 x87)
{
    State *saver = state_create_saver();
    x87_serialize(&x87, saver);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    x87_serialize(&x87, loader);
    Error error;
    bool ok = state_ok(loader, &error);
    state_destroy(loader);
    state_destroy(saver);
    return ok;
}

static void a_state_with_a_false_top_or_tag_is_refused(UNUSED void **state)
{
    X87 good = started(CONTROL_DEFAULT), top = good, tag = good;
    top.top = X87_REGISTERS;
    tag.tags[3] = X87_TAG_VALID;
    assert_true(loads(good));
    assert_false(loads(top));
    assert_false(loads(tag));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_processors_opcodes_are_invalid),
        cmocka_unit_test(the_map_has_every_opcode_of_a_486),
        cmocka_unit_test(only_the_fn_forms_ignore_a_pending_exception),
        cmocka_unit_test(a_store_writes_no_more_than_its_form_says),
        cmocka_unit_test(images_have_the_manuals_four_layouts),
        cmocka_unit_test(an_exception_is_pending_while_it_is_flagged_and_unmasked),
        cmocka_unit_test(an_unmasked_overflow_keeps_a_store_back),
        cmocka_unit_test(saving_and_loading_anywhere_changes_nothing),
        cmocka_unit_test(a_state_with_a_false_top_or_tag_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
