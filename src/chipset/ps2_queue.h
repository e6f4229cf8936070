/* The bytes that a PS/2 device has yet to send. */
#pragma once

#include "base/state.h"

enum { PS2_QUEUE_BYTES = 128 };

/* Commands that the keyboard and the mouse share, and their answers. */
enum {
    PS2_IDENTIFY = 0xF2,
    PS2_SET_RATE = 0xF3,
    PS2_ENABLE = 0xF4,
    PS2_DISABLE = 0xF5,
    PS2_SET_DEFAULTS = 0xF6,
    PS2_RESEND = 0xFE,
    PS2_RESET = 0xFF,
    PS2_ACK = 0xFA,
    PS2_SELF_TEST_PASSED = 0xAA,
};

typedef struct Ps2Queue {
    uint8_t bytes[PS2_QUEUE_BYTES];
    uint8_t count;
    uint8_t last_sent;
} Ps2Queue;

/* Adds all of the bytes at a place in the queue, or none if they do not fit. */
void ps2_queue_insert(Ps2Queue *queue, unsigned place, const uint8_t *bytes, size_t count);
/* The queue must not be empty. */
uint8_t ps2_queue_take(Ps2Queue *queue);
void ps2_queue_serialize(Ps2Queue *queue, State *state);

#define PS2_BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* The answer to a command goes ahead of whatever waits. */
#define PS2_ANSWER(queue, ...) ps2_queue_insert(queue, 0, PS2_BYTES(__VA_ARGS__))
#define PS2_SEND(queue, ...)   ps2_queue_insert(queue, (queue)->count, PS2_BYTES(__VA_ARGS__))
