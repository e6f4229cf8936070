#include "chipset/mouse.h"

enum {
    SCALE_1_TO_1 = 0xE6,
    SCALE_2_TO_1 = 0xE7,
    SET_RESOLUTION = 0xE8,
    REQUEST_STATUS = 0xE9,
    STREAM_MODE = 0xEA,
    READ_DATA = 0xEB,
    LEAVE_WRAP_MODE = 0xEC,
    WRAP_MODE = 0xEE,
    REMOTE_MODE = 0xF0,

    MOUSE_ID = 0x00,
    ALL_BUTTONS = MOUSE_LEFT | MOUSE_RIGHT | MOUSE_MIDDLE,
    PACKET_ALWAYS_SET = 0x08,
    PACKET_X_NEGATIVE = 0x10,
    PACKET_Y_NEGATIVE = 0x20,

    SLOWEST_SAMPLE_RATE = 10,
    /* What is left over goes in later packets. Doubled by scaling, it still fits in nine bits. */
    MAX_PACKET_STEP = 127,
    MAX_UNREPORTED = 2048,
};

static int32_t clamp(int64_t value, int32_t limit)
{
    return (int32_t)MAX(-limit, MIN(value, limit));
}

static int take_step(int32_t *unreported, bool scaled)
{
    static const uint8_t slow_steps[] = {0, 1, 1, 3, 6, 9};
    int step = clamp(*unreported, MAX_PACKET_STEP);
    *unreported -= step;
    if (!scaled)
        return step;
    unsigned size = step < 0 ? -step : step;
    int scaled_size = size < sizeof slow_steps ? slow_steps[size] : 2 * size;
    return step < 0 ? -scaled_size : scaled_size;
}

static void send_packet(Mouse *mouse, bool scaled)
{
    int x = take_step(&mouse->x, scaled), y = take_step(&mouse->y, scaled);
    uint8_t signs = (x < 0 ? PACKET_X_NEGATIVE : 0) | (y < 0 ? PACKET_Y_NEGATIVE : 0);
    PS2_SEND(&mouse->queue, PACKET_ALWAYS_SET | signs | mouse->buttons, x, y);
}

static bool streaming(const Mouse *mouse)
{
    return mouse->reporting && !mouse->remote && !mouse->wrap && !mouse->command;
}

Clock mouse_next_sample(const Mouse *mouse)
{
    if (!streaming(mouse) || mouse->queue.count || (!mouse->x && !mouse->y))
        return CLOCK_NEVER;
    return mouse->last_sample + CLOCK_HZ / MAX(mouse->sample_rate, SLOWEST_SAMPLE_RATE);
}

void mouse_sample(Mouse *mouse, Clock now)
{
    send_packet(mouse, mouse->scaled);
    mouse->last_sample = now;
}

/* A button does not wait for the next sample, so that the briefest click is seen. */
void mouse_move(Mouse *mouse, Clock now, int right, int down, unsigned buttons)
{
    mouse->x = clamp((int64_t)mouse->x + right, MAX_UNREPORTED);
    mouse->y = clamp((int64_t)mouse->y - down, MAX_UNREPORTED);
    bool clicked = mouse->buttons != (buttons & ALL_BUTTONS);
    mouse->buttons = buttons & ALL_BUTTONS;
    if (clicked && streaming(mouse))
        mouse_sample(mouse, now);
}

static void set_defaults(Mouse *mouse)
{
    mouse->sample_rate = 100;
    mouse->resolution = 2;
    mouse->reporting = mouse->remote = mouse->wrap = mouse->scaled = false;
}

static uint8_t status_byte(const Mouse *mouse)
{
    return mouse->remote << 6 | mouse->reporting << 5 | mouse->scaled << 4 |
           !!(mouse->buttons & MOUSE_LEFT) << 2 | !!(mouse->buttons & MOUSE_MIDDLE) << 1 |
           !!(mouse->buttons & MOUSE_RIGHT);
}

static void take_command(Mouse *mouse, uint8_t command)
{
    Ps2Queue *queue = &mouse->queue;
    switch (command) {
    case SCALE_1_TO_1: mouse->scaled = false; break;
    case SCALE_2_TO_1: mouse->scaled = true; break;
    case SET_RESOLUTION:
    case PS2_SET_RATE: mouse->command = command; break;
    case REQUEST_STATUS:
        PS2_ANSWER(queue, status_byte(mouse), mouse->resolution, mouse->sample_rate);
        break;
    case STREAM_MODE: mouse->remote = false; break;
    case REMOTE_MODE: mouse->remote = true; break;
    case READ_DATA: send_packet(mouse, false); break;
    case LEAVE_WRAP_MODE: mouse->wrap = false; break;
    case WRAP_MODE: mouse->wrap = true; break;
    case PS2_IDENTIFY: PS2_ANSWER(queue, MOUSE_ID); break;
    case PS2_ENABLE: mouse->reporting = true; break;
    case PS2_DISABLE: mouse->reporting = false; break;
    case PS2_SET_DEFAULTS: set_defaults(mouse); break;
    case PS2_RESET:
        set_defaults(mouse);
        PS2_ANSWER(queue, PS2_SELF_TEST_PASSED, MOUSE_ID);
        break;
    case PS2_RESEND: PS2_ANSWER(queue, queue->last_sent); return;
    default: PS2_ANSWER(queue, PS2_RESEND); return;
    }
    mouse->x = mouse->y = 0;
    PS2_ANSWER(queue, PS2_ACK);
}

void mouse_receive(Mouse *mouse, uint8_t byte)
{
    uint8_t waiting = mouse->command;
    mouse->command = 0;
    mouse->queue.count = 0;
    if (mouse->wrap && byte != PS2_RESET && byte != LEAVE_WRAP_MODE) {
        PS2_ANSWER(&mouse->queue, byte);
    } else if (waiting && byte != PS2_RESET) {
        *(waiting == PS2_SET_RATE ? &mouse->sample_rate : &mouse->resolution) = byte;
        PS2_ANSWER(&mouse->queue, PS2_ACK);
    } else {
        take_command(mouse, byte);
    }
}

void mouse_init(Mouse *mouse)
{
    *mouse = (Mouse){0};
    set_defaults(mouse);
}

void mouse_serialize(Mouse *mouse, State *state)
{
    ps2_queue_serialize(&mouse->queue, state);
    STATE_FIELD(state, mouse, x);
    STATE_FIELD(state, mouse, y);
    STATE_FIELD(state, mouse, buttons);
    STATE_FIELD(state, mouse, command);
    STATE_FIELD(state, mouse, sample_rate);
    STATE_FIELD(state, mouse, resolution);
    STATE_FIELD(state, mouse, reporting);
    STATE_FIELD(state, mouse, remote);
    STATE_FIELD(state, mouse, wrap);
    STATE_FIELD(state, mouse, scaled);
    STATE_FIELD(state, mouse, last_sample);
}
