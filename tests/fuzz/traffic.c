#include "traffic.h"

#include <stdlib.h>

typedef enum {
    WRITE_BYTE,
    WRITE_WORD,
    WRITE_DWORD,
    WRITE_WORDS,
    READ_BYTE,
    READ_WORDS,
    READ_DWORD,
    WAIT,
    TOUCH_VGA,
    GIVE_INPUT,
    ACKNOWLEDGE,
    RARELY,
    STEP_KINDS
} StepKind;

typedef struct Step {
    uint8_t kind, port; /* an index into the traffic's ports */
    uint16_t value;
} Step;

enum { MOST_WORDS = 2048, DMA_BUFFER = 0x20000, DMA_BUFFER_BYTES = 1024 };

static uint16_t port_at(const Traffic *traffic, unsigned index)
{
    for (const PortRange *range = traffic->ports;;
         range = range[1].last ? range + 1 : traffic->ports) {
        if (index <= (unsigned)(range->last - range->first))
            return range->first + index;
        index -= range->last - range->first + 1;
    }
}

static StepKind kind_of(char sign, bool has_value)
{
    switch (sign) {
    case '=': return WRITE_BYTE;
    case ':': return WRITE_WORD;
    case '*': return WRITE_WORDS;
    case '?': return has_value ? READ_WORDS : READ_BYTE;
    case '@': return TOUCH_VGA;
    case '!': return GIVE_INPUT;
    default: return WAIT;
    }
}

void traffic_compile(const Traffic *traffic, const char *words, Seeds *seeds)
{
    seed_begin(seeds);
    for (char *at = (char *)words; *at;) {
        unsigned port = strtoul(at, &at, 16);
        StepKind kind = kind_of(at[0], at[1] > ' ');
        Step step = {kind, kind < WAIT ? 0 : port, 0};
        for (; kind < WAIT && port_at(traffic, step.port) != port; step.port++)
            assert_true(step.port < UINT8_MAX);
        do {
            at++;
            step.value = kind == READ_BYTE ? 0 : strtoul(at, &at, 16);
            seed_put(seeds, &step, sizeof step);
        } while (*at == ',');
    }
}

void traffic_prepare(const Traffic *traffic, Seeds *seeds)
{
    guest_prepare();
    for (const char *const *words = traffic->seeds; *words; words++)
        traffic_compile(traffic, *words, seeds);
}

static void hear(UNUSED void *user, UNUSED const int16_t *samples, UNUSED size_t frames)
{
}

Machine *traffic_machine(const Traffic *traffic, Timing timing)
{
    Config config = guest_config(timing, traffic->has_drives);
    config.sound = traffic->sound;
    Machine *machine = guest_create(&config);
    Random random = {0};
    for (size_t i = 0; i < DMA_BUFFER_BYTES; i++)
        machine->board->memory.ram[DMA_BUFFER + i] = random_next(&random);
    if (traffic->is_heard)
        z486xl_machine_listen(machine, hear, NULL);
    return machine;
}

/* The last offsets of the window matter as much as the first. */
static void touch_vga(Memory *memory, Step step)
{
    if (!memory->vga_bytes)
        return;
    uint32_t offset = step.port * 0x202u % memory->vga_bytes;
    if (bit(step.value, 15))
        offset = memory->vga_bytes - 1 - offset;
    unsigned size = 1 + bits(step.value, 9, 8) % (4 - offset % 4);
    uint32_t old = bit(step.value, 14) ? memory->vga.read(memory->vga.context, offset, size) : 0;
    memory->vga.write(memory->vga.context, offset, size, old + step.value);
}

static void give_input(Board *board, Step step)
{
    board_input(board, &(Input){step.port % INPUT_RESET, .usage = step.value,
                                .down = !bit(step.value, 8), .x = (int16_t)step.value,
                                .y = (int8_t)step.value, .buttons = bits(step.port, 6, 4)});
}

/* These are slow, so an input gets only one. */
static void do_rare_thing(const Traffic *traffic, Machine *machine, unsigned choice)
{
    Error error;
    if (choice % 4 == 0)
        board_input(machine->board, &(Input){.kind = INPUT_RESET});
    else if (choice % 4 == 1 && traffic->has_drives)
        must(z486xl_machine_change_cd(machine, "none", &error) &&
                 z486xl_machine_change_floppy(machine, "none", &error),
             &error);
    else
        guest_reload(machine);
}

static void access_port(Board *board, StepKind kind, uint16_t port, uint16_t value)
{
    switch (kind) {
    case WRITE_BYTE: board_port_write(board, port, 1, (uint8_t)value); break;
    case WRITE_WORD: board_port_write(board, port, 2, value); break;
    case WRITE_DWORD: board_port_write(board, port, 4, value * 0x10001u); break;
    case READ_BYTE: board_port_read(board, port, 1); break;
    case READ_DWORD: board_port_read(board, port, 4); break;
    case WRITE_WORDS:
        for (unsigned i = 0; i < value % MOST_WORDS; i++)
            board_port_write(board, port, 2, (uint16_t)(i * value));
        break;
    default:
        for (unsigned i = 0; i < value % MOST_WORDS; i++)
            board_port_read(board, port, 2);
    }
}

void traffic_play(const Traffic *traffic, Machine *machine, Bytes steps)
{
    Clock left = traffic->most_clk;
    bool did_rare_thing = false;
    while (steps.size >= sizeof(Step)) {
        Step step;
        memcpy(&step, take_bytes(&steps, sizeof step).data, sizeof step);
        Board *board = machine->board;
        StepKind kind = step.kind % STEP_KINDS;
        if (kind < WAIT) {
            access_port(board, kind, port_at(traffic, step.port), step.value);
        } else if (kind == WAIT) {
            Clock wait = MIN(left, step.value * CLOCKS_PER_US << step.port % 8);
            left -= wait;
            z486xl_machine_run(machine, board->scheduler.now + wait, false);
        } else if (kind == TOUCH_VGA) {
            touch_vga(&board->memory, step);
        } else if (kind == GIVE_INPUT) {
            give_input(board, step);
        } else if (kind == ACKNOWLEDGE) {
            pic_acknowledge(&board->pic);
        } else if (step.port < 16 && !did_rare_thing) {
            did_rare_thing = true;
            do_rare_thing(traffic, machine, step.port);
        }
    }
    if (traffic->is_seen) {
        z486xl_machine_frame(machine);
        z486xl_machine_text(machine);
    }
}

bool traffic_run(const Traffic *traffic, Bytes input)
{
    Machine *machine = traffic_machine(traffic, input.size % 2 ? TIMING_EXACT : TIMING_FAST);
    traffic_play(traffic, machine, input);
    z486xl_machine_destroy(machine);
    return true;
}
