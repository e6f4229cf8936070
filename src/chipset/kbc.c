#include "chipset/kbc.h"

/* Eleven bits at the 12.5 kHz of the board's PS/2 clock (z486_kv260_core.sv). */
enum { WIRE_BYTE_CLOCKS = 11 * CLOCK_HZ / 12500 };

enum {
    DATA_PORT = 0x60,
    COMMAND_PORT = 0x64,
    SYSTEM_PORT = 0x92,

    STATUS_OUTPUT_FULL = 0x01,
    STATUS_WROTE_COMMAND = 0x08,
    STATUS_UNLOCKED = 0x10,
    STATUS_FROM_MOUSE = 0x20,

    MODE_KEYBOARD_IRQ = 0x01,
    MODE_MOUSE_IRQ = 0x02,
    MODE_SYSTEM_FLAG = 0x04, /* the status shows it in the same place */
    MODE_KEYBOARD_OFF = 0x10,
    MODE_MOUSE_OFF = 0x20,
    MODE_TRANSLATE = 0x40,

    /* The output port resets when its bit 0 is clear, port 92 when it is set. */
    PORT_RESET = 0x01,
    PORT_A20 = 0x02,
    OUTPUT_PORT_IDLE = 0xCD,
    INPUT_PORT_UNLOCKED = 0x80,
};

enum {
    READ_RAM = 0x20,
    WRITE_RAM = 0x60,
    TEST_PASSWORD = 0xA4,
    DISABLE_MOUSE = 0xA7,
    ENABLE_MOUSE = 0xA8,
    TEST_MOUSE_PORT = 0xA9,
    SELF_TEST = 0xAA,
    TEST_KEYBOARD_PORT = 0xAB,
    DISABLE_KEYBOARD = 0xAD,
    ENABLE_KEYBOARD = 0xAE,
    READ_INPUT_PORT = 0xC0,
    READ_OUTPUT_PORT = 0xD0,
    WRITE_OUTPUT_PORT = 0xD1,
    POSE_AS_KEYBOARD = 0xD2,
    POSE_AS_MOUSE = 0xD3,
    WRITE_TO_MOUSE = 0xD4,
    CLOSE_A20 = 0xDD,
    OPEN_A20 = 0xDF,
    READ_TEST_INPUTS = 0xE0,
    PULSE_OUTPUTS = 0xF0,

    NO_PASSWORD = 0xF1,
    SELF_TEST_PASSED = 0x55,
};

static bool mode_has(const Kbc *kbc, uint8_t flag)
{
    return kbc->ram[0] & flag;
}

static bool keyboard_waits(const Kbc *kbc)
{
    return kbc->keyboard.queue.count && !mode_has(kbc, MODE_KEYBOARD_OFF);
}

static bool mouse_waits(const Kbc *kbc)
{
    return kbc->mouse.queue.count && !mode_has(kbc, MODE_MOUSE_OFF);
}

/* Brings the lines and the events into step with the registers. */
static void update(Kbc *kbc)
{
    bool from_mouse = kbc->output_source == KBC_MOUSE;
    bool from_keyboard = kbc->output_source && !from_mouse;
    line_set(&kbc->lines.keyboard_irq, from_keyboard && mode_has(kbc, MODE_KEYBOARD_IRQ));
    line_set(&kbc->lines.mouse_irq, from_mouse && mode_has(kbc, MODE_MOUSE_IRQ));

    Scheduler *scheduler = kbc->scheduler;
    if (kbc->output_source || !(kbc->displaced_source || keyboard_waits(kbc) || mouse_waits(kbc)))
        scheduler_cancel(scheduler, &kbc->wire);
    else if (!event_pending(&kbc->wire))
        scheduler_post(scheduler, &kbc->wire, scheduler->now + WIRE_BYTE_CLOCKS);
    scheduler_post(scheduler, &kbc->input,
                   MIN(kbc->keyboard.next_repeat, mouse_next_sample(&kbc->mouse)));
}

static void fill_output(Kbc *kbc, uint8_t value, KbcSource source)
{
    kbc->output = value;
    kbc->output_source = source;
}

static uint8_t take_from_keyboard(Kbc *kbc)
{
    Ps2Queue *queue = &kbc->keyboard.queue;
    uint8_t code = ps2_queue_take(queue);
    if (!mode_has(kbc, MODE_TRANSLATE))
        return code;
    if (code == SET2_BREAK_PREFIX && queue->count)
        return keyboard_translate(ps2_queue_take(queue)) | SET1_BREAK_BIT;
    return keyboard_translate(code);
}

static void byte_arrives(void *context)
{
    Kbc *kbc = context;
    if (kbc->displaced_source) {
        fill_output(kbc, kbc->displaced, kbc->displaced_source);
        kbc->displaced_source = KBC_EMPTY;
    } else if (keyboard_waits(kbc)) {
        fill_output(kbc, take_from_keyboard(kbc), KBC_KEYBOARD);
    } else if (mouse_waits(kbc)) {
        fill_output(kbc, ps2_queue_take(&kbc->mouse.queue), KBC_MOUSE);
    }
    update(kbc);
}

static void repeat_or_sample(void *context)
{
    Kbc *kbc = context;
    Clock now = kbc->scheduler->now;
    if (kbc->keyboard.next_repeat <= now)
        keyboard_repeat(&kbc->keyboard, now);
    if (mouse_next_sample(&kbc->mouse) <= now)
        mouse_sample(&kbc->mouse, now);
    update(kbc);
}

/* The guest expects the answer next, so a device's unread byte comes again after it. */
static void answer_as(Kbc *kbc, uint8_t value, KbcSource source)
{
    if (kbc->output_source == KBC_KEYBOARD || kbc->output_source == KBC_MOUSE) {
        kbc->displaced = kbc->output;
        kbc->displaced_source = kbc->output_source;
    }
    fill_output(kbc, value, source);
}

static void answer(Kbc *kbc, uint8_t value)
{
    answer_as(kbc, value, KBC_CONTROLLER);
}

static void set_a20(Kbc *kbc, bool open)
{
    kbc->a20 = open;
    line_set(&kbc->lines.a20, open);
}

static void reset_cpu_if(const Kbc *kbc, bool wanted)
{
    if (wanted) {
        line_set(&kbc->lines.reset, true);
        line_set(&kbc->lines.reset, false);
    }
}

static bool in_ram_range(uint8_t command, uint8_t first)
{
    return command >= first && command < first + KBC_RAM_BYTES;
}

static void write_command(Kbc *kbc, uint8_t command)
{
    kbc->command = 0;
    switch (command) {
    case TEST_PASSWORD: answer(kbc, NO_PASSWORD); break;
    case DISABLE_MOUSE: kbc->ram[0] |= MODE_MOUSE_OFF; break;
    case ENABLE_MOUSE: kbc->ram[0] &= ~MODE_MOUSE_OFF; break;
    case DISABLE_KEYBOARD: kbc->ram[0] |= MODE_KEYBOARD_OFF; break;
    case ENABLE_KEYBOARD: kbc->ram[0] &= ~MODE_KEYBOARD_OFF; break;
    case TEST_MOUSE_PORT:
    case TEST_KEYBOARD_PORT:
    case READ_TEST_INPUTS: answer(kbc, 0); break;
    case SELF_TEST:
        kbc->ram[0] |= MODE_SYSTEM_FLAG;
        answer(kbc, SELF_TEST_PASSED);
        break;
    case READ_INPUT_PORT: answer(kbc, INPUT_PORT_UNLOCKED); break;
    case READ_OUTPUT_PORT: answer(kbc, OUTPUT_PORT_IDLE | (kbc->a20 ? PORT_A20 : 0)); break;
    case WRITE_OUTPUT_PORT:
    case POSE_AS_KEYBOARD:
    case POSE_AS_MOUSE:
    case WRITE_TO_MOUSE: kbc->command = command; break;
    case CLOSE_A20:
    case OPEN_A20: set_a20(kbc, command == OPEN_A20); break;
    default:
        if (in_ram_range(command, READ_RAM))
            answer(kbc, kbc->ram[command - READ_RAM]);
        else if (in_ram_range(command, WRITE_RAM))
            kbc->command = command;
        else if (command >= PULSE_OUTPUTS)
            reset_cpu_if(kbc, !(command & PORT_RESET));
        else
            log_once(kbc->log, "8042: unknown command %02X", command);
    }
}

/* Writing to a device turns its clock on. */
static void write_data(Kbc *kbc, uint8_t value)
{
    uint8_t command = kbc->command;
    kbc->command = 0;
    switch (command) {
    case 0:
        kbc->ram[0] &= ~MODE_KEYBOARD_OFF;
        keyboard_receive(&kbc->keyboard, value);
        break;
    case WRITE_TO_MOUSE:
        kbc->ram[0] &= ~MODE_MOUSE_OFF;
        mouse_receive(&kbc->mouse, value);
        break;
    case WRITE_OUTPUT_PORT:
        set_a20(kbc, value & PORT_A20);
        reset_cpu_if(kbc, !(value & PORT_RESET));
        break;
    case POSE_AS_KEYBOARD: answer(kbc, value); break;
    case POSE_AS_MOUSE: answer_as(kbc, value, KBC_MOUSE); break;
    default: kbc->ram[command % KBC_RAM_BYTES] = value; break;
    }
}

void kbc_write(Kbc *kbc, uint16_t port, uint8_t value)
{
    if (port == SYSTEM_PORT) {
        set_a20(kbc, value & PORT_A20);
        reset_cpu_if(kbc, value & PORT_RESET);
    } else if (port == DATA_PORT || port == COMMAND_PORT) {
        kbc->wrote_command = port == COMMAND_PORT;
        (kbc->wrote_command ? write_command : write_data)(kbc, value);
        update(kbc);
    }
}

uint8_t kbc_read(Kbc *kbc, uint16_t port)
{
    switch (port) {
    case DATA_PORT:
        kbc->output_source = KBC_EMPTY;
        update(kbc);
        return kbc->output;
    case COMMAND_PORT:
        return STATUS_UNLOCKED | (kbc->ram[0] & MODE_SYSTEM_FLAG) |
               (kbc->output_source ? STATUS_OUTPUT_FULL : 0) |
               (kbc->output_source == KBC_MOUSE ? STATUS_FROM_MOUSE : 0) |
               (kbc->wrote_command ? STATUS_WROTE_COMMAND : 0);
    case SYSTEM_PORT: return kbc->a20 ? PORT_A20 : 0;
    default: return 0xFF;
    }
}

void kbc_key(Kbc *kbc, uint8_t usage, bool down)
{
    keyboard_key(&kbc->keyboard, kbc->scheduler->now, usage, down);
    update(kbc);
}

void kbc_mouse(Kbc *kbc, int right, int down, unsigned buttons)
{
    mouse_move(&kbc->mouse, kbc->scheduler->now, right, down, buttons);
    update(kbc);
}

void kbc_release_all(Kbc *kbc)
{
    for (unsigned usage = 0; usage < KEYBOARD_USAGES; usage++)
        keyboard_key(&kbc->keyboard, kbc->scheduler->now, usage, false);
    kbc_mouse(kbc, 0, 0, 0);
}

static void clear_registers(Kbc *kbc)
{
    keyboard_init(&kbc->keyboard);
    mouse_init(&kbc->mouse);
    memset(kbc->ram, 0, sizeof kbc->ram);
    kbc->ram[0] = MODE_TRANSLATE | MODE_KEYBOARD_IRQ | MODE_MOUSE_IRQ;
    kbc->output_source = kbc->displaced_source = KBC_EMPTY;
    kbc->command = 0;
    kbc->wrote_command = false;
}

void kbc_init(Kbc *kbc, Scheduler *scheduler, Log *log, KbcLines lines)
{
    *kbc = (Kbc){.a20 = true, .scheduler = scheduler, .log = log, .lines = lines};
    scheduler_add(scheduler, &kbc->wire, "kbc_wire", byte_arrives, kbc);
    scheduler_add(scheduler, &kbc->input, "kbc_input", repeat_or_sample, kbc);
    clear_registers(kbc);
}

void kbc_reset(Kbc *kbc)
{
    clear_registers(kbc);
    set_a20(kbc, true);
    update(kbc);
}

void kbc_serialize(Kbc *kbc, State *state)
{
    state_enter(state, "keyboard");
    keyboard_serialize(&kbc->keyboard, state);
    state_leave(state);
    state_enter(state, "mouse");
    mouse_serialize(&kbc->mouse, state);
    state_leave(state);
    STATE_ARRAY(state, kbc, ram);
    STATE_FIELD(state, kbc, output);
    STATE_FIELD(state, kbc, output_source);
    STATE_FIELD(state, kbc, displaced);
    STATE_FIELD(state, kbc, displaced_source);
    STATE_FIELD(state, kbc, command);
    STATE_FIELD(state, kbc, wrote_command);
    STATE_FIELD(state, kbc, a20);
}
