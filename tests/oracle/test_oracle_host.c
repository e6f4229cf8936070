/*
 * Random programs against the host's CPU. The host runs each instruction as it is drawn, so that
 * the next can depend on the state; the emulator then runs the whole program, in its blocks.
 */
#include <stdlib.h>

#include "cpu/bench.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"
#include "oracle/generator.h"

enum { MAX_PROGRAM = 12, PROGRAMS = 30000, VECTORS = 32 };

/* Where things are in the emulator's RAM. Each vector's handler is one HLT. */
enum { GDT = 0x1000, TSS = 0x1100, IDT = 0x1200, HANDLERS = 0x2000, KERNEL_STACK = 0x4000 };
enum { CODE = 0x10000, DATA = 0x20000, KERNEL_CS = 0x08, KERNEL_SS = 0x10 };

typedef struct Program {
    Context start, end;
    Instruction instructions[MAX_PROGRAM];
    uint32_t addresses[MAX_PROGRAM];
    unsigned count;
    uint32_t undefined; /* flags */
    int vector;
    bool disputed;
} Program;

typedef struct Rig {
    Random random;
    Bench *bench;
    uint8_t *host_data;
    uint8_t before[DATA_BYTES];
} Rig;

static bool has_room(const Program *program, uint32_t eip)
{
    for (unsigned i = 0; i < program->count; i++)
        if (eip + MAX_INSTRUCTION_BYTES >= program->addresses[i] &&
            eip < program->addresses[i] + program->instructions[i].length)
            return false;
    return eip + MAX_INSTRUCTION_BYTES < SEGMENT_BYTES;
}

/* Draws an instruction and runs it on the host. Most that fault are dropped, lest they dominate. */
static void try_to_extend(Rig *rig, Program *program)
{
    Instruction instruction = random_instruction(&rig->random, &program->end);
    if (instruction.reads & program->undefined)
        return;
    Program longer = *program;
    longer.addresses[longer.count] = program->end.eip;
    longer.instructions[longer.count++] = instruction;
    longer.undefined = (program->undefined & ~instruction.defines) | instruction.undefines;
    longer.disputed |= instruction.disputed;

    memcpy(rig->before, rig->host_data, DATA_BYTES);
    longer.vector =
        host_step(&longer.end, instruction.bytes, instruction.length, instruction.branch);
    if (longer.vector != NO_FAULT)
        longer.undefined |= program->undefined;
    bool falls_through = longer.end.eip == program->end.eip + instruction.length;
    bool keep = longer.vector == NO_FAULT
                    ? falls_through || has_room(&longer, longer.end.eip)
                    : !instruction.piecemeal && random_below(&rig->random, 12) == 0;
    if (keep)
        *program = longer;
    else
        memcpy(rig->host_data, rig->before, DATA_BYTES);
}

static Program random_program(Rig *rig)
{
    Random *random = &rig->random;
    Context start = {.code32 = random_below(random, 2),
                     .stack32 = random_below(random, 2),
                     .eip = random_below(random, SEGMENT_BYTES - 2 * MAX_INSTRUCTION_BYTES),
                     .eflags = FLAG_ALWAYS | FLAG_IF};
    start.eflags |= random_next(random) & (FLAGS_ARITHMETIC | FLAG_DF);
    for (unsigned i = 0; i < COUNT_OF(start.registers); i++)
        start.registers[i] = random_value(random);

    Program program = {.start = start, .end = start, .vector = NO_FAULT};
    unsigned length = 1 + random_below(random, MAX_PROGRAM);
    while (program.count < length && program.vector == NO_FAULT &&
           has_room(&program, program.end.eip))
        try_to_extend(rig, &program);
    return program;
}

static void build_system(Bench *bench)
{
    uint8_t *ram = bench->memory.ram;
    store_le64(ram + GDT + KERNEL_CS, 0x00CF9B000000FFFF);
    store_le64(ram + GDT + KERNEL_SS, 0x00CF93000000FFFF);
    store_le32(ram + TSS + 4, KERNEL_STACK);
    store_le32(ram + TSS + 8, KERNEL_SS);
    for (unsigned vector = 0; vector < VECTORS; vector++)
        store_le64(ram + IDT + 8 * vector,
                   0x00008E0000000000 | KERNEL_CS << 16 | (HANDLERS + vector));
    memset(ram + HANDLERS, OPCODE_HLT, VECTORS);
    memset(ram + CODE, OPCODE_HLT, SEGMENT_BYTES);

    bench_go_flat(bench);
    bench->cpu->tables[TABLE_GDT].base = GDT;
    bench->cpu->tables[TABLE_IDT].base = IDT;
    bench->cpu->tr.base = TSS;
}

static void set_user_segment(Cpu *cpu, SegmentRegister name, uint32_t base, bool big)
{
    cpu->segments[name] = (Segment){.base = base,
                                    .limit = SEGMENT_BYTES - 1,
                                    .selector = SELECTOR_LOCAL | SELECTOR_RPL,
                                    .rights = RIGHTS_PLAIN_DATA | 3 << RIGHTS_DPL_SHIFT |
                                              big * RIGHTS_BIG | (name == CS) * RIGHTS_CODE};
    cpu_segment_derive(&cpu->segments[name]);
}

/* Runs from a context up to the first fault, which may be that of a HLT. Returns its vector. */
static int run_emulator(Bench *bench, Context *context)
{
    Cpu *cpu = bench->cpu;
    set_user_segment(cpu, CS, CODE, context->code32);
    set_user_segment(cpu, SS, DATA + SS_BASE, context->stack32);
    set_user_segment(cpu, DS, DATA + DS_BASE, true);
    set_user_segment(cpu, ES, DATA + ES_BASE, true);
    set_user_segment(cpu, GS, DATA + GS_BASE, true);
    memcpy(cpu->registers, context->registers, sizeof context->registers);
    cpu->eip = context->eip;
    cpu->cpl = 3;
    cpu->halted = false;
    cpu_set_eflags(cpu, context->eflags, FLAGS_ALL);
    bench_run_to_halt(bench, CLOCK_HZ);

    const uint8_t *frame = bench->memory.ram + KERNEL_STACK - 20;
    memcpy(context->registers, cpu->registers, sizeof context->registers);
    context->eip = load_le32(frame);
    context->eflags = load_le32(frame + 8) & ~FLAG_RF;
    context->registers[4] = load_le32(frame + 12);
    return (int)(cpu->eip - 1 - HANDLERS);
}

static void print_context(const char *name, const Context *context)
{
    print_message("%s", name);
    for (unsigned i = 0; i < COUNT_OF(context->registers); i++)
        print_message(" %08x", context->registers[i]);
    print_message(" eip %04x flags %04x\n", context->eip, context->eflags);
}

static void print_program(const Program *program)
{
    print_message("%d-bit code, %d-bit stack\n", 16 << program->start.code32,
                  16 << program->start.stack32);
    for (unsigned i = 0; i < program->count; i++) {
        print_message("  %04x:", program->addresses[i]);
        for (unsigned at = 0; at < program->instructions[i].length; at++)
            print_message(" %02x", program->instructions[i].bytes[at]);
        print_message("\n");
    }
    print_context("from", &program->start);
    print_context("host", &program->end);
}

/* Writes the program's instructions, or HLTs over them. */
static void place(Bench *bench, const Program *program, bool erase)
{
    uint8_t halts[MAX_INSTRUCTION_BYTES];
    memset(halts, OPCODE_HLT, sizeof halts);
    for (unsigned i = 0; i < program->count; i++)
        memory_dma_write(&bench->memory, CODE + program->addresses[i],
                         erase ? halts : program->instructions[i].bytes,
                         program->instructions[i].length);
}

static bool vectors_agree(int ours, int host)
{
    /* Intel's BOUND can fail on its lower bound before it finds the upper one out of reach. */
    if (host == VECTOR_BOUND && (ours == VECTOR_STACK || ours == VECTOR_PROTECTION))
        return true;
    return ours == (host == NO_FAULT ? VECTOR_PROTECTION : host);
}

static void check_program(Rig *rig, const Program *program)
{
    Context ours = program->start;
    place(rig->bench, program, false);
    int vector = run_emulator(rig->bench, &ours);
    place(rig->bench, program, true);

    const Context *host = &program->end;
    bool same_data = memcmp(rig->bench->memory.ram + DATA, rig->host_data, DATA_BYTES) == 0;
    if (same_data && vectors_agree(vector, program->vector) && ours.eip == host->eip &&
        !((ours.eflags ^ host->eflags) & ~program->undefined) &&
        memcmp(ours.registers, host->registers, sizeof ours.registers) == 0)
        return;
    print_program(program);
    print_context("ours", &ours);
    fail_msg("vector %d, the host's %d; memory is %s", vector, program->vector,
             same_data ? "the same" : "different");
}

static void check_programs(Timing timing, uint64_t seed)
{
    Rig rig = {.random = {seed}, .host_data = host_open()};
    rig.bench = bench_create(bench_config(timing), NULL);
    build_system(rig.bench);
    for (unsigned i = 0; i < PROGRAMS; i++) {
        if (i % 64 == 0) { /* long string stores wear the variety away */
            for (unsigned at = 0; at < DATA_BYTES; at += 4)
                store_le32(rig.host_data + at, random_value(&rig.random));
            memcpy(rig.bench->memory.ram + DATA, rig.host_data, DATA_BYTES);
        }
        Program program = random_program(&rig);
        if (program.disputed)
            memcpy(rig.bench->memory.ram + DATA, rig.host_data, DATA_BYTES);
        else
            check_program(&rig, &program);
    }
    bench_destroy(rig.bench);
    host_close();
}

static void programs_do_what_they_do_on_the_host_with_fast_timing(UNUSED void **state)
{
    check_programs(TIMING_FAST, 1);
}

static void programs_do_what_they_do_on_the_host_with_exact_timing(UNUSED void **state)
{
    check_programs(TIMING_EXACT, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_do_what_they_do_on_the_host_with_fast_timing),
        cmocka_unit_test(programs_do_what_they_do_on_the_host_with_exact_timing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
