#include <zlib.h>

#include "support/test.h"

typedef struct Block {
    uint16_t count;
    bool running;
    uint32_t table[3];
    struct {
        uint8_t tag;
        int64_t value;
    } slots[2];
    uint8_t added_later;
} Block;

static const Block sample = {0x1234, true, {1, 2, 3}, {{4, -5}, {6, 7}}, 0};

static void serialize(void *context, State *state)
{
    Block *block = context;
    state_enter(state, "block%d", 0);
    STATE_FIELD(state, block, count);
    STATE_FIELD(state, block, running);
    STATE_ARRAY(state, block, table);
    STATE_COLUMN(state, block->slots, COUNT_OF(block->slots), value);
    state_require(state, block->count < 0x2000, "count");
    state_leave(state);
}

static State *saved(Block block)
{
    State *saver = state_create_saver();
    serialize(&block, saver);
    return saver;
}

static void listed_fields_come_back(UNUSED void **unused)
{
    Block from = sample, to = {0};
    copy_through_state(serialize, &from, &to);
    assert_int_equal(to.count, 0x1234);
    assert_true(to.running);
    assert_int_equal(to.table[2], 3);
    assert_int_equal(to.slots[0].value, -5);
    assert_int_equal(to.slots[1].value, 7);
    assert_int_equal(to.slots[1].tag, 0);
}

static void the_encoding_is_fixed_and_the_crc_covers_it(UNUSED void **unused)
{
    Block block = sample;
    State *saver = saved(block);
    Bytes bytes = state_bytes(saver);
    assert_memory_equal(bytes.data, "\x0C\0block0.count\2\1\0\0\0\x34\x12", 21);
    assert_int_equal(crc_of_state(serialize, &block), crc32_z(0, bytes.data, bytes.size));
    state_destroy(saver);
}

static void a_missing_field_keeps_its_reset_value(UNUSED void **unused)
{
    State *saver = saved(sample);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    Block block = {.added_later = 9};
    STATE_FIELD(loader, &block, added_later);
    serialize(&block, loader);
    Error error;
    assert_true(state_ok(loader, &error));
    assert_int_equal(block.added_later, 9);
    assert_int_equal(block.count, 0x1234);
    state_destroy(loader);
    state_destroy(saver);
}

static void assert_refused(Block block, size_t cut, const char *message)
{
    State *saver = saved(block);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size - cut);
    serialize(&block, loader);
    Error error;
    assert_false(state_ok(loader, &error));
    assert_string_equal(error.message, message);
    state_destroy(loader);
    state_destroy(saver);
}

static void damage_is_named(UNUSED void **unused)
{
    assert_refused(sample, 1, "the saved state is damaged at the list of fields");
    assert_refused((Block){.count = 0x2000}, 0, "the saved state is damaged at block0.count");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_fields_come_back),
        cmocka_unit_test(the_encoding_is_fixed_and_the_crc_covers_it),
        cmocka_unit_test(a_missing_field_keeps_its_reset_value),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
