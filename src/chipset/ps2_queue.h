/* The bytes that a PS/2 device has yet to send. */
#pragma once

#include "base/state.h"

enum { PS2_QUEUE_BYTES = 128, PS2_ACK = 0xFA, PS2_RESEND = 0xFE, PS2_SELF_TEST_PASSED = 0xAA };

typedef struct Ps2Queue {
    uint8_t bytes[PS2_QUEUE_BYTES];
    uint8_t count;
    uint8_t last_sent;
} Ps2Queue;

/* Adds all of the bytes, or none if they do not fit. */
bool ps2_queue_add(Ps2Queue *queue, const uint8_t *bytes, size_t count);
void ps2_queue_add_byte(Ps2Queue *queue, uint8_t byte);
/* The queue must not be empty. */
uint8_t ps2_queue_take(Ps2Queue *queue);
void ps2_queue_serialize(Ps2Queue *queue, State *state);
