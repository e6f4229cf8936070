#include "base/state.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

enum { MAX_PATH = 192, MAX_DEPTH = 8, MAX_RECORDS = 1 << 16, NAME_HEAD = 2, VALUES_HEAD = 5 };
enum { PAGE_BYTES = 4096 };

typedef enum { SAVER, HASHER, STREAM, VISITOR, LOADER } Role;

typedef struct Record {
    const uint8_t *name, *values;
    size_t name_length, width, count;
} Record;

struct State {
    Role role;
    char path[MAX_PATH];
    size_t section_ends[MAX_DEPTH + 1];
    unsigned depth;

    Bytes saved;
    size_t saved_room;
    uint32_t crc;
    StateStreamFn *take;
    StateVisitFn *visit;
    void *user;

    Record *records;
    size_t record_count, next_record, loaded_bytes;
    bool failed;
    Error failure;
};

static State *create(Role role)
{
    State *state = alloc_zeroed(sizeof *state);
    state->role = role;
    return state;
}

State *state_create_saver(void)
{
    return create(SAVER);
}

State *state_create_hasher(void)
{
    return create(HASHER);
}

State *state_create_stream(StateStreamFn *take, void *user)
{
    State *state = create(STREAM);
    state->take = take;
    state->user = user;
    return state;
}

State *state_create_visitor(StateVisitFn *visit, void *user)
{
    State *state = create(VISITOR);
    state->visit = visit;
    state->user = user;
    return state;
}

/* Returns the record's length, or 0 if it runs past the end. */
static size_t parse_record(const uint8_t *data, size_t size, Record *record)
{
    if (size < NAME_HEAD)
        return 0;
    record->name_length = load_le16(data);
    size_t head = NAME_HEAD + record->name_length + VALUES_HEAD;
    if (size < head)
        return 0;
    record->name = data + NAME_HEAD;
    record->width = data[head - VALUES_HEAD];
    record->count = load_le32(data + head - sizeof(uint32_t));
    record->values = data + head;
    uint64_t bytes = (uint64_t)record->width * record->count;
    return bytes <= size - head ? head + (size_t)bytes : 0;
}

State *state_create_loader(const uint8_t *data, size_t size)
{
    State *state = create(LOADER);
    state->loaded_bytes = size;
    state->records = alloc_zeroed(MAX_RECORDS * sizeof(Record));
    for (size_t at = 0, length; at < size; at += length) {
        length = state->record_count < MAX_RECORDS
                     ? parse_record(data + at, size - at, &state->records[state->record_count])
                     : 0;
        if (!state_require(state, length != 0, "the list of fields"))
            break;
        state->record_count++;
    }
    return state;
}

void state_destroy(State *state)
{
    free(state->saved.data);
    free(state->records);
    free(state);
}

bool state_loading(const State *state)
{
    return state->role == LOADER;
}

bool state_ok(const State *state, Error *error)
{
    if (state->failed)
        *error = state->failure;
    return !state->failed;
}

Bytes state_bytes(const State *state)
{
    return state->saved;
}

uint32_t state_crc(const State *state)
{
    return state->crc;
}

void state_enter(State *state, const char *name, ...)
{
    assert(state->depth < MAX_DEPTH);
    size_t end = state->section_ends[state->depth];
    va_list arguments;
    va_start(arguments, name);
    end += (size_t)vsnprintf(state->path + end, MAX_PATH - end, name, arguments);
    va_end(arguments);
    assert(end + 1 < MAX_PATH);
    state->path[end++] = '.';
    state->section_ends[++state->depth] = end;
}

void state_leave(State *state)
{
    assert(state->depth > 0);
    state->depth--;
}

bool state_require(State *state, bool condition, const char *what)
{
    if (!condition && !state->failed) {
        state->failed = true;
        error_set(&state->failure, "the saved state is damaged at %.*s%s",
                  (int)state->section_ends[state->depth], state->path, what);
    }
    return condition;
}

bool state_require_room(State *state, uint64_t bytes, const char *what)
{
    return state_require(state, !state_loading(state) || bytes <= state->loaded_bytes, what);
}

static void put(State *state, const void *data, size_t size)
{
    if (size == 0)
        return;
    if (state->role == HASHER) {
        state->crc = gzip_crc(state->crc, data, size);
        return;
    }
    if (state->role == STREAM) {
        state->take(state->user, data, size);
        return;
    }
    if (state->saved.size + size > state->saved_room) {
        state->saved_room = 2 * (state->saved.size + size);
        state->saved.data = alloc_resize(state->saved.data, state->saved_room);
    }
    memcpy(state->saved.data + state->saved.size, data, size);
    state->saved.size += size;
}

static void save(State *state, const uint8_t *first, size_t width, size_t count, size_t stride)
{
    uint8_t head[VALUES_HEAD];
    size_t length = strlen(state->path);
    store_le16(head, (uint16_t)length);
    put(state, head, NAME_HEAD);
    put(state, state->path, length);
    head[0] = (uint8_t)width;
    store_le32(head + 1, (uint32_t)count);
    put(state, head, VALUES_HEAD);

    if (stride == width)
        put(state, first, width * count);
    else
        for (size_t i = 0; i < count; i++)
            put(state, first + i * stride, width);
}

/* Fields are mostly asked for in the order of the file, so the search starts after the last one. */
static const Record *find(State *state)
{
    size_t length = strlen(state->path);
    for (size_t i = 0; i < state->record_count; i++) {
        size_t index = (state->next_record + i) % state->record_count;
        const Record *record = &state->records[index];
        if (record->name_length == length && memcmp(record->name, state->path, length) == 0) {
            state->next_record = index + 1;
            return record;
        }
    }
    return NULL;
}

/* Much of a large array stays zero, and the host need not back those pages with memory. */
static void copy_changes(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t at = 0; at < size; at += PAGE_BYTES)
        if (memcmp(to + at, from + at, MIN(size - at, PAGE_BYTES)) != 0)
            memcpy(to + at, from + at, MIN(size - at, PAGE_BYTES));
}

static void load(const Record *record, uint8_t *first, size_t stride, bool boolean)
{
    if (boolean)
        for (size_t i = 0; i < record->count; i++)
            first[i * stride] = record->values[i] != 0;
    else if (stride == record->width)
        copy_changes(first, record->values, record->width * record->count);
    else
        for (size_t i = 0; i < record->count; i++)
            memcpy(first + i * stride, record->values + i * record->width, record->width);
}

void state_values(State *state, const char *name, void *first, size_t width, size_t count,
                  size_t stride, bool boolean)
{
    assert(width == 1 || width == 2 || width == 4 || width == 8);
    size_t end = state->section_ends[state->depth];
    snprintf(state->path + end, MAX_PATH - end, "%s", name);
    if (state->role == VISITOR) {
        state->visit(state->user, &(StateField){state->path, first, width, count, stride});
        return;
    }
    if (state->role != LOADER) {
        save(state, first, width, count, stride);
        return;
    }
    const Record *record = state->failed ? NULL : find(state);
    if (record && state_require(state, record->width == width && record->count == count, name))
        load(record, first, stride, boolean);
}
