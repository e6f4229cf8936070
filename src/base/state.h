/*
 * The state serialiser. Each block has one function that lists its fields by name, and that list
 * saves, loads and checksums. A state is loaded into a machine fresh from power-on, so a field
 * that the state lacks keeps its reset value; one that nobody asks for is ignored.
 *
 * Names are part of the file format. To change a field's size or meaning, give it a new name.
 *
 * The encoding is a run of records, all little-endian:
 *   u16 name length, the name with its sections ("pic.master.imr"), u8 width, u32 count, values.
 */
#pragma once

#include "base/file.h"

typedef struct State State;

State *state_create_saver(void);
/* Keeps only the CRC-32 of what a saver would hold. */
State *state_create_hasher(void);
/* Hands on what a saver would hold, piece by piece. An array with no gaps is one piece. */
typedef void StateStreamFn(void *user, const uint8_t *data, size_t size);
State *state_create_stream(StateStreamFn *take, void *user);

/* Hands on each field, with its sections in its name. */
typedef struct StateField {
    const char *name;
    const uint8_t *first;
    size_t width, count, stride;
} StateField;
typedef void StateVisitFn(void *user, const StateField *field);
State *state_create_visitor(StateVisitFn *visit, void *user);

/* Borrows the data. If it is malformed, the state has failed from the start. */
State *state_create_loader(const uint8_t *data, size_t size);
void state_destroy(State *state);

bool state_loading(const State *state);

/*
 * Whether to list a field that only some machines use. The others leave it out of their states, so
 * that it does not change their `crc_state`.
 */
static inline bool state_includes(const State *state, bool in_use)
{
    return in_use || state_loading(state);
}

/* False, with the first cause, if loading met something wrong. */
bool state_ok(const State *state, Error *error);
/* What a saver holds. The state owns it. */
Bytes state_bytes(const State *state);
uint32_t state_crc(const State *state);

/* Puts the fields up to the matching state_leave() in a section. The name is a printf format. */
void state_enter(State *state, const char *name, ...) PRINTF_LIKE(2, 3);
void state_leave(State *state);

/* Fails a load unless the condition holds, and returns it. Check each index and size with this. */
bool state_require(State *state, bool condition, const char *what);

/* Fails a load unless the state is large enough to hold so many bytes. Check before allocating. */
bool state_require_room(State *state, uint64_t bytes, const char *what);

/* `count` integers of `width` bytes, `stride` bytes apart. The macros below are handier. */
void state_values(State *state, const char *name, void *first, size_t width, size_t count,
                  size_t stride, bool boolean);

#define STATE_IS_BOOL(value) _Generic((value), bool : true, default : false)

/* An integer, enum or bool. */
#define STATE_VALUE(state, name, value)                                                            \
    state_values(state, name, &(value), sizeof(value), 1, sizeof(value), STATE_IS_BOOL(value))
#define STATE_FIELD(state, owner, field) STATE_VALUE(state, #field, (owner)->field)

/* `count` of them behind a pointer, or a whole one-dimensional array. */
#define STATE_BUFFER(state, name, pointer, count)                                                  \
    state_values(state, name, pointer, sizeof *(pointer), count, sizeof *(pointer),                \
                 STATE_IS_BOOL(*(pointer)))
#define STATE_ARRAY(state, owner, field)                                                           \
    STATE_BUFFER(state, #field, (owner)->field, COUNT_OF((owner)->field))

/* One member of each of `count` structs. */
#define STATE_COLUMN(state, structs, count, member)                                                \
    state_values(state, #member, &(structs)->member, sizeof((structs)->member), count,             \
                 sizeof *(structs), STATE_IS_BOOL((structs)->member))
