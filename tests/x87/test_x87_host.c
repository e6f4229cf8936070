/* Our x87 against the host's own: the same state and instruction must give the same state. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "x87/values.h"

enum { STUB_BYTES = 8, OPCODES = 2048, STATUS_AT = 4, TAGS_AT = 8, STACK_AT = 28 };

/* The image of FNSAVE, and an operand. */
typedef struct Machine {
    uint8_t image[SAVE_BYTES];
    uint8_t operand[FLOAT80_BYTES];
} Machine;

typedef void Stub(uint8_t *image, uint8_t *operand);

/* For each opcode: FRSTOR [RDI], the instruction on [RSI], FNSAVE [RDI], RET. */
static int build_stubs(void **state)
{
    uint8_t *stubs = mmap(NULL, OPCODES * STUB_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(stubs, MAP_FAILED);
    for (unsigned opcode = 0; opcode < OPCODES; opcode++) {
        uint8_t code[STUB_BYTES] = {0xDD, 0x27, 0xD8 | opcode >> 8, (uint8_t)opcode, 0xDD,
                                    0x37, 0xC3};
        memcpy(stubs + opcode * STUB_BYTES, code, STUB_BYTES);
    }
    *state = stubs;
    return mprotect(stubs, OPCODES * STUB_BYTES, PROT_READ | PROT_EXEC);
}

static int free_stubs(void **state)
{
    return munmap(*state, OPCODES * STUB_BYTES);
}

static void run_on_host(uint8_t *stubs, Machine *machine, unsigned code)
{
#ifndef __x86_64__
    skip_because("the host is not an x86-64");
#endif
    ((Stub *)(stubs + bits(code, 10, 0) * STUB_BYTES))(machine->image, machine->operand);
}

static bool is_memory_form(unsigned code)
{
    return bits(code, 7, 6) != 3;
}

static bool is_transcendental(unsigned code)
{
    return (code >= 0xD9F0 && code <= 0xD9F3) || code == 0xD9F9 || code == 0xD9FB ||
           code == 0xD9FE || code == 0xD9FF;
}

/* The condition codes that Intel's manual defines after an instruction. */
static unsigned defined_conditions(unsigned code)
{
    unsigned group = code & 0xFF38;
    bool compares = (bit(code, 8) == 0 && bits(code, 5, 4) == 1) || code == 0xDAE9 ||
                    code == 0xD9E4 ||
                    (!is_memory_form(code) && (group == 0xDD20 || group == 0xDD28));
    if (compares || code == 0xD9E5 || code == 0xD9F5 || code == 0xD9F8 || code == 0xDBE3)
        return X87_CONDITIONS;
    if (code == 0xD9F2 || code == 0xD9FB || code == 0xD9FE || code == 0xD9FF)
        return X87_C2;
    bool frees = !is_memory_form(code) && (group == 0xDD00 || group == 0xDF00);
    return is_transcendental(code) || form_of(code).control || frees || code == 0xD9D0 ? 0 : X87_C1;
}

static unsigned random_code(Random *random)
{
    for (;;) {
        unsigned code = 0xD800 | random_below(random, OPCODES);
        if (random_below(random, 4) == 0)
            code = 0xD9E0 + random_below(random, 32);
        else if (random_below(random, 2))
            code |= 0xC0;
        if (is_memory_form(code))
            code = MEMORY_FORM(code >> 8, bits(code, 5, 3));
        X87Form form = form_of(code);
        if (form.run && !form.to_ax && form.load_bytes + form.store_bytes <= FLOAT80_BYTES)
            return code;
    }
}

static void choose_operand(Random *random, unsigned code, Machine *machine)
{
    X87Format format = (X87Format)bits(code, 10, 9);
    if (code == MEMORY_FORM(0xDB, 5))
        format = FORMAT_FLOAT80;
    else if (code == MEMORY_FORM(0xDF, 4))
        format = FORMAT_BCD;
    else if (code == MEMORY_FORM(0xDF, 5) || code == MEMORY_FORM(0xD9, 5))
        format = FORMAT_INT64;
    random_operand(random, format, machine->operand);
}

/* F2XM1 is defined up to 1, and FYL2XP1 up to a little over 1/4. */
static bool is_out_of_domain(const X87 *x87, unsigned code)
{
    Real x = x87_float80_unpack(st(x87, 0));
    int32_t limit = code == 0xD9F0 ? 0 : code == 0xD9F9 ? -2 : INFINITE_EXPONENT;
    return x.kind == REAL_NUMBER && x.exponent >= limit + (x.high == INTEGER_BIT);
}

static Machine random_machine(Random *random)
{
    Machine machine = {0};
    unsigned control = (uint16_t)random_next(random), top = random_below(random, 8);
    if (random_below(random, 3))
        control |= X87_EXCEPTIONS;
    unsigned status = random_next(random) & X87_CONDITIONS;
    if (random_below(random, 4) == 0)
        status |= random_next(random) & control & X87_EXCEPTIONS;

    unsigned tags = 0, near = FLOAT80_BIAS;
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        Float80 value = random_float80(random, near);
        if (i == 0)
            near = value.sign_exponent;
        float80_store(machine.image + STACK_AT + i * FLOAT80_BYTES, value);
        if ((random_below(random, 24) == 0) != (i == 7))
            tags |= X87_TAG_EMPTY << (top + i) % 8 * 2;
    }
    store_le16(machine.image, (uint16_t)control);
    store_le16(machine.image + STATUS_AT, (uint16_t)(status | top << X87_TOP_SHIFT));
    store_le16(machine.image + TAGS_AT, (uint16_t)tags);
    return machine;
}

static Float80 image_st(const Machine *machine, unsigned i)
{
    return float80_load(machine->image + STACK_AT + i * FLOAT80_BYTES);
}

/* Consecutive magnitudes have consecutive ranks. */
static Uint128 rank(Float80 value)
{
    unsigned exponent = value.sign_exponent & FLOAT80_EXPONENT;
    return ((Uint128)(exponent ? exponent - 1 : 0) << 63) + value.significand;
}

static bool values_agree(Float80 a, Float80 b, unsigned ulps)
{
    if (a.significand == b.significand && a.sign_exponent == b.sign_exponent)
        return true;
    return ulps && !((a.sign_exponent ^ b.sign_exponent) & FLOAT80_SIGN) &&
           rank(a) - rank(b) + ulps <= 2 * ulps;
}

/* Where AMD's x87 and Intel's differ on whether the result underflows. */
static bool is_disputed(const Machine *machine, unsigned code)
{
    Float80 x = image_st(machine, 0);
    if (is_transcendental(code)) /* a last bit decides between zero, a denormal and a normal */
        return rank(x) == 1 || rank(x) == INTEGER_BIT - 1 || rank(x) == INTEGER_BIT;
    /* A denormal that comes back unchanged: FPREM by an infinity, or FSCALE by zero. */
    Float80 y = image_st(machine, 1);
    bool unchanged = code == 0xD9F5 || code == 0xD9F8 ? x87_float80_unpack(y).kind == REAL_INFINITY
                                                      : code == 0xD9FD && rank(y) == 0;
    return unchanged && rank(x) && rank(x) < INTEGER_BIT &&
           !(load_le16(machine->image) & X87_UNDERFLOW);
}

static bool machines_agree(const Machine *ours, const Machine *host, unsigned code)
{
    unsigned ignored = X87_CONDITIONS & ~defined_conditions(code);
    if (load_le16(ours->image) != load_le16(host->image) ||
        (load_le16(ours->image + STATUS_AT) ^ load_le16(host->image + STATUS_AT)) & ~ignored ||
        load_le16(ours->image + TAGS_AT) != load_le16(host->image + TAGS_AT))
        return false;
    for (unsigned i = 0; i < X87_REGISTERS; i++)
        if (!values_agree(image_st(ours, i), image_st(host, i), is_transcendental(code)))
            return false;
    return memcmp(ours->operand, host->operand, FLOAT80_BYTES) == 0;
}

static void print_machine(const char *name, const Machine *machine, unsigned code)
{
    print_message("%s cw %04x sw %04x tw %04x", name, load_le16(machine->image),
                  load_le16(machine->image + STATUS_AT), load_le16(machine->image + TAGS_AT));
    unsigned shown[] = {0, 1, code % 8};
    for (unsigned i = 0; i < COUNT_OF(shown); i++)
        print_message(" st%u %04x.%016llx", shown[i], image_st(machine, shown[i]).sign_exponent,
                      (unsigned long long)image_st(machine, shown[i]).significand);
    print_message(" m %04x.%016llx\n", load_le16(machine->operand + 8),
                  (unsigned long long)load_le64(machine->operand));
}

/* Runs an instruction on both, which start out alike, and leaves the host's state in `machine`. */
static void step(uint8_t *stubs, X87 *x87, Machine *machine, unsigned code)
{
    Machine before = *machine, ours = *machine;
    run_on_host(stubs, machine, code);
    run(x87, code, ours.operand);
    X87 copy = *x87;
    run(&copy, MEMORY_FORM(0xDD, 6), ours.image);
    if (machines_agree(&ours, machine, code))
        return;
    print_machine("from", &before, code);
    print_machine("ours", &ours, code);
    print_machine("host", machine, code);
    fail_msg("%04X differs", code);
}

static void restore(X87 *x87, Machine *machine)
{
    x87_reset(x87);
    run(x87, MEMORY_FORM(0xDD, 4), machine->image);
}

static void each_instruction_does_what_the_hosts_does(void **state)
{
    Random random = {1};
    for (unsigned i = 0; i < 500000; i++) {
        Machine machine = random_machine(&random);
        unsigned code = random_code(&random);
        choose_operand(&random, code, &machine);
        X87 x87;
        restore(&x87, &machine);
        if (!is_out_of_domain(&x87, code) && !is_disputed(&machine, code))
            step(*state, &x87, &machine, code);
    }
}

/* Ours keeps its own state throughout, so that a wrong tag would show later. */
static void sequences_do_what_the_hosts_do(void **state)
{
    Random random = {2};
    for (unsigned i = 0; i < 10000; i++) {
        Machine machine = random_machine(&random);
        X87 x87;
        restore(&x87, &machine);
        for (unsigned length = 0; length < 24; length++) {
            unsigned code = x87_exception_pending(&x87) ? 0xDBE2 : random_code(&random);
            if (is_transcendental(code) || is_disputed(&machine, code))
                continue;
            choose_operand(&random, code, &machine);
            step(*state, &x87, &machine, code);
            store_le16(machine.image + STATUS_AT, x87_status_word(&x87)); /* undefined codes */
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_does_what_the_hosts_does),
        cmocka_unit_test(sequences_do_what_the_hosts_do),
    };
    return cmocka_run_group_tests(tests, build_stubs, free_stubs);
}
