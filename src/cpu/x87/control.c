/* The control instructions, and the images of the environment in memory. */
#include "cpu/x87/operations.h"
#include "cpu/x87/stack.h"

enum {
    CONTROL_INITIAL = 0x037F,
    CONTROL_WRITABLE = 0x1F3F,
    CONTROL_ALWAYS_SET = 0x0040,
    STATUS_TOP = 7 << X87_TOP_SHIFT,
};

static void set_control(X87 *x87, unsigned control)
{
    x87->control = (uint16_t)((control & CONTROL_WRITABLE) | CONTROL_ALWAYS_SET);
    stack_summarize(x87);
}

bool x87_fnop(UNUSED X87 *x87, UNUSED unsigned opcode, UNUSED uint8_t *operand)
{
    return true;
}

/* The registers keep their bits, as FSAVE shows. */
OPERATION(x87_fninit)
{
    x87->control = CONTROL_INITIAL;
    x87->status = 0;
    x87->top = 0;
    memset(x87->tags, X87_TAG_EMPTY, sizeof x87->tags);
    x87->last = (X87Pointers){0};
    return true;
}

OPERATION(x87_fnclex)
{
    x87->status &= X87_CONDITIONS;
    return true;
}

OPERATION(x87_fldcw)
{
    set_control(x87, load_le16(operand));
    return true;
}

OPERATION(x87_fnstcw)
{
    store_le16(operand, x87->control);
    return true;
}

OPERATION(x87_fnstsw)
{
    store_le16(operand, x87_status_word(x87));
    return true;
}

OPERATION(x87_ffree)
{
    x87->tags[x87_st(x87, opcode_rm(opcode))] = X87_TAG_EMPTY;
    return stack_end_masked(x87, 0);
}

OPERATION(x87_ffreep)
{
    x87_ffree(x87, opcode, operand);
    stack_pop(x87);
    return true;
}

OPERATION(x87_fincstp)
{
    x87->top = (uint8_t)x87_st(x87, 1);
    return stack_end_masked(x87, 0);
}

OPERATION(x87_fdecstp)
{
    x87->top = (uint8_t)stack_next(x87);
    return stack_end_masked(x87, 0);
}

/*
 * An environment is seven fields of the operand size; a 16-bit one holds the low half of each.
 * Protected mode gives a pointer as offset and selector. Real mode gives a linear address, with
 * the bits above 15 at bit 12 of the second field.
 */
enum { CONTROL, STATUS, TAGS, IP_LOW, IP_HIGH, DP_LOW, DP_HIGH, FIELD_COUNT };

#define RESERVED_HALF UINT32_C(0xFFFF0000)

typedef struct X87ImageLayout {
    unsigned field_bytes;
    bool real_mode;
} X87ImageLayout;

static unsigned environment_bytes(X87ImageLayout layout)
{
    return FIELD_COUNT * layout.field_bytes;
}

static void split_linear(uint32_t *fields, uint16_t segment, uint32_t offset)
{
    uint32_t linear = segment * 16U + offset;
    fields[0] = RESERVED_HALF | linear;
    fields[1] = bits(linear, 31, 16) << 12;
}

static uint32_t join_linear(const uint32_t *fields)
{
    return bits(fields[1], 27, 12) << 16 | bits(fields[0], 15, 0);
}

static void store_environment(const X87 *x87, X87ImageLayout layout, uint8_t *to)
{
    const X87Pointers *last = &x87->last;
    uint32_t fields[FIELD_COUNT] = {
        [CONTROL] = RESERVED_HALF | x87->control,
        [STATUS] = RESERVED_HALF | x87_status_word(x87),
        [TAGS] = RESERVED_HALF,
        [IP_LOW] = last->ip,
        [IP_HIGH] = bits(last->opcode, 10, 0) << 16 | last->cs,
        [DP_LOW] = last->dp,
        [DP_HIGH] = RESERVED_HALF | last->ds,
    };
    for (unsigned i = 0; i < X87_REGISTERS; i++)
        fields[TAGS] |= (uint32_t)x87->tags[i] << 2 * i;
    if (layout.real_mode) {
        split_linear(&fields[IP_LOW], last->cs, last->ip);
        split_linear(&fields[DP_LOW], last->ds, last->dp);
        fields[IP_HIGH] |= bits(last->opcode, 10, 0);
    }
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        memcpy(to + i * layout.field_bytes, &fields[i], layout.field_bytes);
}

/* Of each tag only "empty" is believed. `registers` is NULL, or the stack from ST(0) on. */
static void load_environment(X87 *x87, X87ImageLayout layout, const uint8_t *from,
                             const uint8_t *registers)
{
    uint32_t fields[FIELD_COUNT] = {0};
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        memcpy(&fields[i], from + i * layout.field_bytes, layout.field_bytes);

    x87->status = (uint16_t)(fields[STATUS] & ~STATUS_TOP);
    x87->top = (uint8_t)((fields[STATUS] & STATUS_TOP) >> X87_TOP_SHIFT);
    set_control(x87, fields[CONTROL]);
    for (unsigned i = 0; i < X87_REGISTERS; i++) {
        unsigned physical = x87_st(x87, i);
        stack_set(x87, physical,
                  registers ? float80_load(registers + i * FLOAT80_BYTES)
                            : x87_register(x87, physical));
        if (bits(fields[TAGS], 2 * physical + 1, 2 * physical) == X87_TAG_EMPTY)
            x87->tags[physical] = X87_TAG_EMPTY;
    }

    if (layout.real_mode)
        x87->last = (X87Pointers){.ip = join_linear(&fields[IP_LOW]),
                                  .dp = join_linear(&fields[DP_LOW]),
                                  .opcode = (uint16_t)bits(fields[IP_HIGH], 10, 0)};
    else
        x87->last = (X87Pointers){.ip = fields[IP_LOW],
                                  .dp = fields[DP_LOW],
                                  .cs = (uint16_t)fields[IP_HIGH],
                                  .ds = (uint16_t)fields[DP_HIGH],
                                  .opcode = (uint16_t)bits(fields[IP_HIGH], 26, 16)};
}

/* D9 /4, D9 /6, DD /4 and DD /6. */
static bool image_has_registers(unsigned opcode)
{
    return bit(opcode, 10);
}

static bool image_is_stored(unsigned opcode)
{
    return opcode_reg(opcode) == 6;
}

static bool transfer_image(X87 *x87, unsigned opcode, uint8_t *operand, X87ImageLayout layout)
{
    uint8_t *registers = image_has_registers(opcode) ? operand + environment_bytes(layout) : NULL;
    if (!image_is_stored(opcode)) {
        load_environment(x87, layout, operand, registers);
        return true;
    }
    store_environment(x87, layout, operand);
    if (!registers) {
        set_control(x87, x87->control | X87_EXCEPTIONS);
        return true;
    }
    for (unsigned i = 0; i < X87_REGISTERS; i++)
        float80_store(registers + i * FLOAT80_BYTES, x87_register(x87, x87_st(x87, i)));
    return x87_fninit(x87, opcode, operand);
}

static OPERATION(image_protected16)
{
    return transfer_image(x87, opcode, operand, (X87ImageLayout){2, false});
}

static OPERATION(image_real16)
{
    return transfer_image(x87, opcode, operand, (X87ImageLayout){2, true});
}

static OPERATION(image_protected32)
{
    return transfer_image(x87, opcode, operand, (X87ImageLayout){4, false});
}

static OPERATION(image_real32)
{
    return transfer_image(x87, opcode, operand, (X87ImageLayout){4, true});
}

X87Form x87_image_form(unsigned opcode, bool operand32, bool real_mode)
{
    static X87Operation *const operations[2][2] = {{image_protected16, image_real16},
                                                   {image_protected32, image_real32}};
    unsigned bytes = environment_bytes((X87ImageLayout){operand32 ? 4 : 2, real_mode});
    if (image_has_registers(opcode))
        bytes += X87_REGISTERS * FLOAT80_BYTES;
    bool stored = image_is_stored(opcode);
    return (X87Form){operations[operand32][real_mode], .load_bytes = stored ? 0 : bytes,
                     .store_bytes = stored ? bytes : 0, .waits = !stored, .control = true};
}
