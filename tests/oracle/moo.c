#include "oracle/moo.h"

#include <zlib.h>

#include "base/alloc.h"
#include "support/test.h"

Bytes moo_read(const char *path)
{
    enum { STEP = 1 << 22 };
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    Bytes bytes = {0};
    for (int got = STEP; got == STEP; bytes.size += (size_t)got) {
        bytes.data = alloc_resize(bytes.data, bytes.size + STEP);
        got = gzread(file, bytes.data + bytes.size, STEP);
        assert_true(got >= 0);
    }
    assert_int_equal(gzclose(file), Z_OK);
    return bytes;
}

static const uint8_t *take(MooCursor *cursor, size_t bytes)
{
    assert_true(bytes <= (size_t)(cursor->end - cursor->next));
    cursor->next += bytes;
    return cursor->next - bytes;
}

/* A chunk is a tag of four letters, a length and a body. */
static bool next_chunk(MooCursor *cursor, const char *tag, MooCursor *body)
{
    while (cursor->next < cursor->end) {
        const uint8_t *header = take(cursor, 8);
        body->next = take(cursor, load_le32(header + 4));
        body->end = cursor->next;
        if (memcmp(header, tag, 4) == 0)
            return true;
    }
    return false;
}

static bool find_chunk(MooCursor cursor, const char *tag, MooCursor *body)
{
    return next_chunk(&cursor, tag, body);
}

/* Registers that the chunk does not list keep their values. */
static void read_state(MooCursor test, const char *tag, MooState *state)
{
    MooCursor chunk = {0}, part;
    assert_true(find_chunk(test, tag, &chunk));
    if (find_chunk(chunk, "REGS", &part)) {
        unsigned listed = load_le16(take(&part, 2));
        for (unsigned i = 0; i < MOO_REGISTERS; i++)
            if (bit(listed, i))
                state->registers[i] = load_le16(take(&part, 2));
    }
    state->ram_count = 0;
    if (find_chunk(chunk, "RAM ", &part)) {
        state->ram_count = load_le32(take(&part, 4));
        state->ram = take(&part, (size_t)state->ram_count * 5);
    }
}

bool moo_next_case(MooCursor *file, MooCase *test)
{
    MooCursor chunk, part = {0};
    if (!next_chunk(file, "TEST", &chunk))
        return false;
    *test = (MooCase){.index = load_le32(take(&chunk, 4)), .vector = -1};
    assert_true(find_chunk(chunk, "BYTS", &part));
    test->length = load_le32(take(&part, 4));
    test->bytes = take(&part, test->length);
    read_state(chunk, "INIT", &test->initial);
    test->final = test->initial;
    read_state(chunk, "FINA", &test->final);
    if (find_chunk(chunk, "EXCP", &part))
        test->vector = *take(&part, 1);
    return true;
}
