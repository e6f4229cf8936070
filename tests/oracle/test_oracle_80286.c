/* SingleStepTests' recordings of a real 80286, in real mode, wherever a 486 does the same. */
#include <glob.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/bench.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"
#include "oracle/generator.h"
#include "oracle/moo.h"

enum { FLAGS_OF_A_286 = 0x0FFF /* in real mode it keeps IOPL and NT clear */, SLICE_CLK = 20000 };

static const uint8_t general_slots[] = {MOO_AX, MOO_CX, MOO_DX, MOO_BX,
                                        MOO_SP, MOO_BP, MOO_SI, MOO_DI};
static const uint8_t segment_slots[] = {[ES] = MOO_ES, [CS] = MOO_CS, [SS] = MOO_SS, [DS] = MOO_DS};

/* A case's instruction, as far as the rules below need it. */
typedef struct Parts {
    bool lock, memory;
    unsigned opcode, reg;
} Parts;

static Parts parts_of(const MooCase *test)
{
    Parts parts = {0};
    const uint8_t *at = test->bytes;
    for (; *at && strchr("\x26\x2E\x36\x3E\xF0\xF2\xF3", *at); at++)
        parts.lock |= *at == 0xF0;
    parts.opcode = at[0];
    parts.reg = bits(at[1], 5, 3);
    parts.memory = bits(at[1], 7, 6) != 3;
    return parts;
}

/* By Intel's manual for the 486. */
static unsigned undefined_flags(const MooCase *test, Parts parts)
{
    unsigned opcode = parts.opcode, reg = parts.reg, width = 8 << bit(opcode, 0);
    unsigned multiply = FLAG_SF | FLAG_ZF | FLAG_AF | FLAG_PF;
    switch (opcode) {
    case 0x27:
    case 0x2F: return FLAG_OF;
    case 0x37:
    case 0x3F: return FLAG_OF | FLAG_SF | FLAG_ZF | FLAG_PF;
    case 0x69:
    case 0x6B: return multiply;
    case 0xC0:
    case 0xC1: return shift_undefines(reg, test->bytes[test->length - 2], width);
    case 0xD0:
    case 0xD1: return shift_undefines(reg, 1, width);
    case 0xD2:
    case 0xD3: return shift_undefines(reg, test->initial.registers[MOO_CX], width);
    case 0xD4:
    case 0xD5:
        return test->vector == VECTOR_DIVIDE ? FLAGS_ARITHMETIC : FLAG_OF | FLAG_AF | FLAG_CF;
    case 0xF6:
    case 0xF7: return reg >= 6 ? FLAGS_ARITHMETIC : reg >= 4 ? multiply : 0;
    default: return 0; /* AF after logic is undefined too, but both clear it */
    }
}

static bool may_be_locked(Parts parts)
{
    unsigned opcode = parts.opcode, pair = opcode & ~1U;
    return parts.memory &&
           ((opcode < 0x38 && opcode % 8 < 2) || (opcode >> 2 == 0x80 >> 2 && parts.reg != 7) ||
            pair == 0x86 || (pair == 0xF6 && parts.reg / 2 == 1) ||
            (pair == 0xFE && parts.reg < 2));
}

/* Where an interrupt or exception pushed the word that is `depth` bytes into its frame. */
static uint32_t frame_address(const MooCase *test, unsigned depth)
{
    const uint16_t *registers = test->final.registers;
    return registers[MOO_SS] * 16U + (uint16_t)(registers[MOO_SP] + depth);
}

/* A byte of a state, or -1 if it is not listed. */
static int listed_byte(const MooState *state, uint32_t address)
{
    for (unsigned i = 0; i < state->ram_count; i++)
        if (moo_address(state, i) == address)
            return moo_byte(state, i);
    return -1;
}

typedef enum {
    SAME,
    LOCKED,
    TOO_LONG,
    NEW_SEGMENT,
    X87_ESCAPE,
    NOT_RESTARTABLE,
    MISSED_OVERFLOW,
    MISRECORDED,
    DIFFERENCE_COUNT
} Difference;

static const char *const reasons[DIFFERENCE_COUNT] = {
    [SAME] = "agree",
    [LOCKED] = "set aside: a 486 allows LOCK only before a change to memory",
    [TOO_LONG] = "set aside: a 486 allows instructions of 15 bytes, a 286 of 10",
    [NEW_SEGMENT] = "set aside: a 486 has FS and GS",
    [X87_ESCAPE] = "set aside: the 286 had no coprocessor",
    [NOT_RESTARTABLE] = "set aside: a 286 has moved SI, DI or SP when a string or POP faults",
    [MISSED_OVERFLOW] = "set aside: the 286 gave -128 for an IDIV that overflows a byte",
    [MISRECORDED] = "set aside: the recording's interrupt frame does not hold CS",
};

static Difference difference_of(const MooCase *test, Parts parts)
{
    unsigned opcode = parts.opcode;
    bool beyond_limit = test->vector == VECTOR_PROTECTION;
    bool string = (opcode >= 0x6C && opcode <= 0x6F) ||
                  (opcode >= 0xA4 && opcode <= 0xAF && opcode / 2 != 0xA8 / 2);
    if (parts.lock && !may_be_locked(parts))
        return LOCKED;
    /* Of an invalid MOV the file lists only the first bytes. */
    if (test->length - 1 > 10 || (beyond_limit && opcode == 0xC7 && parts.reg))
        return TOO_LONG;
    if ((opcode == 0x8C || opcode == 0x8E) && parts.reg / 2 == 2)
        return NEW_SEGMENT;
    if (opcode == 0xD8)
        return X87_ESCAPE;
    if (beyond_limit && (string || opcode == 0x8F))
        return NOT_RESTARTABLE;
    if (opcode == 0xF6 && parts.reg == 7 && test->vector < 0 &&
        abs((int16_t)test->initial.registers[MOO_AX]) >= 128 * 129)
        return MISSED_OVERFLOW;
    if (test->vector >= 0 && listed_byte(&test->final, frame_address(test, 2)) !=
                                 (uint8_t)test->initial.registers[MOO_CS])
        return MISRECORDED;
    return SAME;
}

static bool is_rom(uint32_t address)
{
    return address - MEMORY_ROM_START < MEMORY_ROM_BYTES;
}

/* Sets a state's bytes, or zeros them, in the ROM too. */
static void poke(Bench *bench, const MooState *state, bool zero)
{
    for (unsigned i = 0; i < state->ram_count; i++) {
        uint32_t address = moo_address(state, i);
        assert_true(address < BENCH_RAM_BYTES);
        bench->memory.ram[address] = zero ? 0 : moo_byte(state, i);
        bench->memory.listener.dma_wrote(bench->cpu, address, 1);
    }
}

static MooState run_case(Bench *bench, const MooCase *test)
{
    Cpu *cpu = bench->cpu;
    MooState state = test->initial;
    poke(bench, &state, false);
    for (unsigned i = 0; i < COUNT_OF(general_slots); i++)
        cpu->registers[i] = state.registers[general_slots[i]];
    for (unsigned name = 0; name < COUNT_OF(segment_slots); name++)
        cpu_load_segment(cpu, name, state.registers[segment_slots[name]]);
    cpu->eip = state.registers[MOO_IP];
    cpu->halted = false;
    cpu_set_eflags(cpu, state.registers[MOO_FLAGS] & FLAGS_OF_A_286, FLAGS_ALL);

    /* Beyond the limit of SS a 286 raises 13 and a 486 raises 12; the rest is the same. */
    uint8_t *stack_vector = bench->memory.ram + 4 * VECTOR_STACK;
    bool shares_handler = test->vector == VECTOR_PROTECTION;
    if (shares_handler)
        memcpy(stack_vector, bench->memory.ram + 4 * VECTOR_PROTECTION, 4);
    cpu_run(cpu, bench->scheduler.now + SLICE_CLK, true);
    if (shares_handler)
        memset(stack_vector, 0, 4);

    for (unsigned i = 0; i < COUNT_OF(general_slots); i++)
        state.registers[general_slots[i]] = (uint16_t)cpu->registers[i];
    for (unsigned name = 0; name < COUNT_OF(segment_slots); name++)
        state.registers[segment_slots[name]] = cpu->segments[name].selector;
    state.registers[MOO_IP] = (uint16_t)cpu->eip;
    state.registers[MOO_FLAGS] = (uint16_t)cpu_eflags(cpu);
    return state;
}

/* The bench has ROM where the recordings have RAM, so stores there cannot be checked. */
static bool memory_agrees(const uint8_t *ram, const MooCase *test, unsigned flags)
{
    for (unsigned i = 0; i < test->final.ram_count; i++) {
        uint32_t address = moo_address(&test->final, i),
                 in_flags = address - frame_address(test, 4);
        unsigned mask = test->vector >= 0 && in_flags < 2 ? flags >> 8 * in_flags : 0xFF;
        if (!is_rom(address) && (ram[address] ^ moo_byte(&test->final, i)) & mask)
            return false;
    }
    for (unsigned i = 0; i < test->initial.ram_count; i++) {
        uint32_t address = moo_address(&test->initial, i);
        if (ram[address] != moo_byte(&test->initial, i) && listed_byte(&test->final, address) < 0)
            return false;
    }
    return true;
}

static void print_registers(const char *name, const MooState *state)
{
    print_message("%s", name);
    for (unsigned i = 0; i < MOO_REGISTERS; i++)
        print_message(" %04x", state->registers[i]);
    print_message("\n");
}

static bool case_passes(Bench *bench, const MooCase *test, Parts parts)
{
    MooState ours = run_case(bench, test);
    unsigned flags = FLAGS_OF_A_286 & ~undefined_flags(test, parts);
    const uint16_t *expected = test->final.registers;
    bool passes = bench->cpu->halted && memory_agrees(bench->memory.ram, test, flags) &&
                  memcmp(ours.registers, expected, MOO_FLAGS * sizeof *expected) == 0 &&
                  !((ours.registers[MOO_FLAGS] ^ expected[MOO_FLAGS]) & flags);
    if (!passes) {
        print_message(
            "     ax   bx   cx   dx   cs   ss   ds   es   sp   bp   si   di   ip   flags\n");
        print_registers("from", &test->initial);
        print_registers("ours", &ours);
        print_registers("286 ", &test->final);
    }
    poke(bench, &test->initial, true);
    poke(bench, &test->final, true);
    return passes;
}

static void check_file(const char *path, Timing timing, unsigned counts[DIFFERENCE_COUNT])
{
    Bench *bench = bench_create(bench_config(timing), NULL);
    Bytes file = moo_read(path);
    MooCursor cursor = {file.data, file.data + file.size};
    for (MooCase test; moo_next_case(&cursor, &test);) {
        Parts parts = parts_of(&test);
        Difference difference = difference_of(&test, parts);
        counts[difference]++;
        if (difference == SAME && !case_passes(bench, &test, parts))
            fail_msg("%s: case %u", path, test.index);
    }

    /* Each case has zeroed what it was meant to write, so anything left was a stray store. */
    const uint8_t *ram = bench->memory.ram;
    if (ram[0] || memcmp(ram, ram + 1, BENCH_RAM_BYTES - 1) != 0)
        fail_msg("%s: a stray store", path);
    free(file.data);
    bench_destroy(bench);
}

static void real_mode_agrees_with_a_real_80286(UNUSED void **state)
{
    char *pattern = alloc_printf("%s/*.MOO.gz", software_path("80286/v1_real_mode").text);
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    unsigned counts[DIFFERENCE_COUNT] = {0};
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_file(files.gl_pathv[i], TIMING_FAST, counts);
    for (unsigned i = 0; i < DIFFERENCE_COUNT; i++)
        print_message("%8u %s\n", counts[i], reasons[i]);
    assert_true(counts[SAME] > 0);
    globfree(&files);
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(real_mode_agrees_with_a_real_80286)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
