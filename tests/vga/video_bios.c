#include "vga/video_bios.h"

#include <stdlib.h>

#include "cpu/inspect.h"

enum {
    CODE_START = 0x7C00,
    STACK_TOP = 0x7000,
    STACK_BYTES = 0x400,
    STACK_FILLER = 0xA5,
    DUMMY_HANDLER = 0xF065,
    RUBBISH = 0x9C5A,
    FLAGS_KEPT = 0x0ED5, /* the arithmetic flags, IF and DF */
    SLICE_CLOCKS = 200,
};

enum { R_AX, R_CX, R_DX, R_BX, R_SP, R_BP, R_SI, R_DI };

uint8_t *video_bios_at(const VideoBios *bios, uint16_t segment, uint16_t offset)
{
    return bios->ram + 16 * segment + offset;
}

uint8_t *video_bios_follow(const VideoBios *bios, const uint8_t *pointer)
{
    return video_bios_at(bios, load_le16(pointer + 2), load_le16(pointer));
}

static void run_for(VideoBios *bios, Clock clocks)
{
    z486xl_machine_run(bios->machine, z486xl_machine_clock(bios->machine) + clocks, false);
}

/* Puts the code between loads of the segment registers and an endless loop. Returns the loop. */
static uint32_t place_code(VideoBios *bios, const uint8_t *code, size_t bytes, uint16_t es)
{
    uint8_t prologue[] = {
        0x68, 0x00, 0x00, 0x07,       /* push es; pop es */
        0x68, 0x11, 0x31, 0x1F,       /* push 3111h; pop ds */
        0x68, 0x22, 0x32, 0x0F, 0xA1, /* push 3222h; pop fs */
        0x68, 0x33, 0x33, 0x0F, 0xA9, /* push 3333h; pop gs */
        0xFB,                         /* sti */
    };
    static const uint8_t loop[] = {0xEB, 0xFE};
    store_le16(prologue + 1, es);
    Cpu *cpu = bios->machine->board->cpu;
    uint32_t end = CODE_START + sizeof prologue + (uint32_t)bytes;
    assert_true(cpu_poke(cpu, CODE_START, prologue, sizeof prologue) &&
                cpu_poke(cpu, CODE_START + sizeof prologue, code, bytes) &&
                cpu_poke(cpu, end, loop, sizeof loop));
    return end;
}

static bool kept_the_rest(const CpuRegisters *before, const CpuRegisters *after)
{
    for (unsigned i = 0; i < CPU_GENERAL_REGISTERS; i++)
        if ((before->general[i] ^ after->general[i]) >> (i == R_SP ? 0 : 16))
            return false;
    return after->selectors[DS] == 0x3111 && after->selectors[FS] == 0x3222 &&
           after->selectors[GS] == 0x3333 && !((before->eflags ^ after->eflags) & FLAGS_KEPT);
}

Call video_bios_run(VideoBios *bios, const uint8_t *code, size_t bytes, Call call)
{
    Cpu *cpu = bios->machine->board->cpu;
    uint32_t end = place_code(bios, code, bytes, call.es ? call.es : BUFFER_SEGMENT);
    uint8_t *stack = bios->ram + STACK_TOP - STACK_BYTES;
    memset(stack, STACK_FILLER, STACK_BYTES);

    const uint16_t words[] = {call.ax,   call.cx, call.dx, call.bx,
                              STACK_TOP, call.bp, call.si, call.di};
    CpuRegisters before = cpu_registers(cpu), after;
    for (unsigned i = 0; i < CPU_GENERAL_REGISTERS; i++)
        before.general[i] = (RUBBISH + i) << 16 | words[i];
    before.eip = CODE_START;
    before.eflags |= FLAGS_KEPT;
    cpu_set_registers(cpu, &before);

    Clock start = z486xl_machine_clock(bios->machine);
    do {
        bios->clocks = z486xl_machine_clock(bios->machine) - start;
        if (bios->clocks > 20 * CLOCK_HZ)
            fail_msg("the call with AX=%04X does not return", call.ax);
        run_for(bios, SLICE_CLOCKS + bios->clocks / 16);
        after = cpu_registers(cpu);
    } while (after.eip != end || after.selectors[CS] != 0);

    unsigned untouched = 0;
    while (untouched < STACK_BYTES && stack[untouched] == STACK_FILLER)
        untouched++;
    bios->stack_bytes = STACK_BYTES - untouched;
    bios->kept_the_rest = kept_the_rest(&before, &after);
    const uint32_t *r = after.general;
    return (Call){(uint16_t)r[R_AX], (uint16_t)r[R_BX], (uint16_t)r[R_CX], (uint16_t)r[R_DX],
                  (uint16_t)r[R_SI], (uint16_t)r[R_DI], (uint16_t)r[R_BP], after.selectors[ES]};
}

Call video_bios_call(VideoBios *bios, Call call)
{
    static const uint8_t int_10h[] = {0xCD, 0x10};
    return video_bios_run(bios, int_10h, sizeof int_10h, call);
}

Frame video_bios_picture(VideoBios *bios)
{
    run_for(bios, 80 * CLOCKS_PER_MS);
    return vga_frame(bios->vga);
}

/* Its system BIOS masks the interrupts, and then waits in segment 0. */
static Machine *create_machine(const char *video_rom, const char *timing)
{
    static const uint8_t reset[] = {
        0xB0, 0xFF, 0xE6, 0x21,       /* mov al, 0FFh; out 21h, al */
        0xEA, 0x00, 0x7C, 0x00, 0x00, /* jmp 0:7C00h */
    };
    uint8_t rom[1 << 16] = {0};
    rom[DUMMY_HANDLER] = 0xCF; /* iret */
    memcpy(rom + 0xFFF0, reset, sizeof reset);
    Path path = scratch_path("system.rom");
    Config config;
    Error error;
    config_init(&config);
    Machine *machine = NULL;
    if (file_replace(path.text, rom, sizeof rom, &error) &&
        z486xl_config_set(&config, "bios", path.text, &error) &&
        z486xl_config_set(&config, "vga-bios", video_rom, &error) &&
        z486xl_config_set(&config, "timing", timing, &error))
        machine = z486xl_machine_create(&config, &error);
    if (!machine) {
        fail_msg("%s", error.message);
        abort(); /* the linter does not know that cmocka jumps away */
    }
    return machine;
}

VideoBios video_bios_start(const char *rom, const char *timing)
{
    static const uint8_t call_rom[] = {0x9A, 0x03, 0x00, 0x00, 0xC0};
    VideoBios bios = {.machine = create_machine(rom, timing)};
    bios.vga = &bios.machine->board->vga;
    bios.ram = bios.machine->board->memory.ram;
    bios.buffer = video_bios_at(&bios, BUFFER_SEGMENT, 0);
    for (unsigned vector = 0; vector < 256; vector++)
        store_le32(bios.ram + 4 * vector, 0xF000U << 16 | DUMMY_HANDLER);
    store_le16(bios.ram + CODE_START, 0xFEEB);
    run_for(&bios, CLOCKS_PER_MS);
    video_bios_run(&bios, call_rom, sizeof call_rom, (Call){0});
    INT10(&bios, .ax = 0x0003);
    return bios;
}

void video_bios_stop(VideoBios *bios)
{
    z486xl_machine_destroy(bios->machine);
}

int video_bios_set_up(void **state)
{
    VideoBios *bios = *state = test_malloc(sizeof *bios);
    *bios = video_bios_start(OUR_VIDEO_BIOS, "fast");
    return 0;
}

int video_bios_tear_down(void **state)
{
    video_bios_stop(*state);
    test_free(*state);
    return 0;
}
