#include "cpu/bench.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/segments.h"

enum { PORT_MARKER = 0x80, PORT_TEXT = 0xE9, PORT_POST = 0x190 };

static uint32_t on_port_read(void *context, uint16_t port, UNUSED unsigned size)
{
    Bench *bench = context;
    if (port != BENCH_SLOW_PORT || !bench->has_slow_port)
        return UINT32_MAX;
    bench->polls++;
    bench->last_poll = bench->scheduler.now;
    return (uint32_t)(bench->scheduler.now / BENCH_SLOW_PORT_CLK);
}

static Clock on_port_steady(void *context, uint16_t port)
{
    const Bench *bench = context;
    Clock count = bench->scheduler.now / BENCH_SLOW_PORT_CLK;
    return port == BENCH_SLOW_PORT ? (count + 1) * BENCH_SLOW_PORT_CLK : CLOCK_NEVER;
}

static void on_port_write(void *context, uint16_t port, UNUSED unsigned size, uint32_t value)
{
    Bench *bench = context;
    if (port == PORT_MARKER && bench->marker_count < BENCH_MAX_MARKERS)
        bench->markers[bench->marker_count++] = bench->scheduler.now;
    if (port == PORT_POST)
        bench->post = (uint8_t)value;
    if (port == PORT_TEXT) {
        if (bench->text_length + 2 > bench->text_room)
            bench->text = alloc_resize(bench->text, bench->text_room *= 2);
        bench->text[bench->text_length++] = (char)value;
        bench->text[bench->text_length] = '\0';
    }
}

static uint8_t on_acknowledge(void *context)
{
    Bench *bench = context;
    bench->interrupts++;
    cpu_set_interrupt(bench->cpu, false);
    return BENCH_VECTOR;
}

static void on_timer(void *context)
{
    Bench *bench = context;
    cpu_set_interrupt(bench->cpu, true);
    bench_start_timer(bench, bench->timer_period);
}

static Clock on_window_read(void *context, Clock offered, Clock limit, uint32_t offset,
                            uint32_t *data)
{
    Bench *bench = context;
    *data = bench->window[offset / 4 % COUNT_OF(bench->window)];
    return offered + bench->window_delay < limit ? offered + bench->window_delay : CLOCK_NEVER;
}

static Clock on_window_write(void *context, Clock offered, Clock limit, uint32_t offset,
                             uint32_t data, unsigned lanes)
{
    Bench *bench = context;
    uint32_t word;
    Clock done = on_window_read(context, offered, limit, offset, &word);
    for (unsigned lane = 0; lane < 4 && done != CLOCK_NEVER; lane++)
        if (bit(lanes, lane))
            word ^= (word ^ data) & 0xFFu << 8 * lane;
    bench->window[offset / 4 % COUNT_OF(bench->window)] = word;
    return done;
}

static uint32_t on_ddr_request(UNUSED void *context, UNUSED Clock at, UNUSED bool write,
                               UNUSED unsigned beats)
{
    return BENCH_DDR_CLK;
}

CpuConfig bench_config(Timing timing)
{
    CpuConfig config = {.timing = timing, .mhz = BOARD_MHZ};
    params_reset(cpu_params, &config.params);
    return config;
}

Bench *bench_create(CpuConfig config, const uint8_t *rom)
{
    Bench *bench = alloc_zeroed(sizeof *bench);
    bench->text = alloc_zeroed(bench->text_room = 256);
    uint8_t *image = alloc_zeroed(MEMORY_ROM_BYTES);
    if (rom)
        memcpy(image + MEMORY_ROM_BYTES - BENCH_ROM_BYTES, rom, BENCH_ROM_BYTES);
    memory_init(&bench->memory, BENCH_RAM_BYTES, image, (VgaPort){0});
    free(image);
    memory_map_window(&bench->memory, BENCH_WINDOW, true);
    scheduler_init(&bench->scheduler);
    scheduler_add(&bench->scheduler, &bench->timer, "timer", on_timer, bench);

    CpuPins pins = {.context = bench,
                    .port_read = on_port_read,
                    .port_steady = on_port_steady,
                    .port_write = on_port_write,
                    .acknowledge = on_acknowledge,
                    .window_write = on_window_write,
                    .window_read = on_window_read,
                    .ddr = {bench, on_ddr_request, BENCH_DDR_CLK}};
    bench->cpu = cpu_create(&config, &pins, &bench->memory, &bench->scheduler, &bench->log);
    return bench;
}

Bench *bench_from_rom_file(CpuConfig config, const char *path)
{
    Bytes rom;
    Error error;
    if (!file_read(path, BENCH_ROM_BYTES, &rom, &error))
        fail_msg("%s", error.message);
    assert_int_equal(rom.size, BENCH_ROM_BYTES);
    Bench *bench = bench_create(config, rom.data);
    free(rom.data);
    return bench;
}

void bench_destroy(Bench *bench)
{
    cpu_destroy(bench->cpu);
    memory_free(&bench->memory);
    free(bench->text);
    free(bench);
}

void bench_load(Bench *bench, const void *code, size_t size)
{
    Cpu *cpu = bench->cpu;
    memory_dma_write(&bench->memory, BENCH_CODE, code, (uint32_t)size);
    cpu_reset(cpu);
    cpu_load_segment(cpu, CS, 0);
    cpu->eip = cpu->esp = BENCH_CODE;
    cpu_timing_reset(cpu);
}

void bench_go_flat(Bench *bench)
{
    Cpu *cpu = bench->cpu;
    cpu->cr0 |= CR0_PE;
    for (unsigned name = 0; name < SEGMENT_COUNT; name++) {
        cpu->segments[name] = (Segment){.limit = UINT32_MAX,
                                        .selector = name == CS ? 0x08 : 0x10,
                                        .rights = RIGHTS_PLAIN_DATA | RIGHTS_BIG | RIGHTS_PAGES |
                                                  (name == CS ? RIGHTS_CODE : 0)};
        cpu_segment_derive(&cpu->segments[name]);
    }
    cpu_mode_changed(cpu);
}

void bench_start_timer(Bench *bench, Clock period)
{
    bench->timer_period = period;
    scheduler_post(&bench->scheduler, &bench->timer, bench->scheduler.now + period);
}

void bench_run_to_halt(Bench *bench, Clock most)
{
    if (cpu_run(bench->cpu, bench->scheduler.now + most, true))
        fail_msg("still running at %04X:%08X", bench->cpu->segments[CS].selector, bench->cpu->eip);
}

void bench_serialize(void *context, State *state)
{
    Bench *bench = context;
    memory_serialize(&bench->memory, state);
    STATE_FIELD(state, bench, timer_period);
    STATE_ARRAY(state, bench, window);
    scheduler_serialize(&bench->scheduler, state);
    cpu_serialize(bench->cpu, state);
}
