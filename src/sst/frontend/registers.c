#include "sst/frontend/fields.h"

/* In a register's address: the chip field, which is 0 for all chips, and the remapped aperture. */
enum { CHIP_FBI = 1 << 10, CHIP_TMU = 1 << 11, CHIP_FIELD = 0xF << 10, ADDRESS_REMAPPED = 1 << 21 };

enum {
    SETUP = REG_IS_QUEUED | REG_IN_FBI | REG_IN_TMU,
    FBI_STATE = REG_IS_QUEUED | REG_IN_FBI | REG_IS_READABLE,
    FBI_SYNC = REG_IS_QUEUED | REG_IN_FBI | REG_IS_SYNC,
    INIT = REG_IS_DIRECT | REG_IN_FBI,
};

/* clang-format off */
const uint8_t register_traits[REG_COUNT] = {
    [REG_STATUS]                                = FBI_STATE,
    [REG_VERTEX_AX ... REG_TRIANGLE_CMD - 1]    = SETUP,
    [REG_TRIANGLE_CMD]                          = SETUP | REG_IS_COMMAND,
    [REG_FVERTEX_AX ... REG_FTRIANGLE_CMD - 1]  = SETUP,
    [REG_FTRIANGLE_CMD]                         = SETUP | REG_IS_COMMAND,
    [REG_FBZ_COLOR_PATH]                        = SETUP | REG_IS_READABLE,
    [REG_FOG_MODE ... REG_ALPHA_MODE]           = FBI_STATE,
    [REG_FBZ_MODE ... REG_CLIP_LOW_HIGH]        = FBI_STATE | REG_IS_SYNC,
    [REG_NOP_CMD]                               = SETUP | REG_IS_SYNC | REG_IS_COMMAND,
    [REG_FASTFILL_CMD ... REG_SWAPBUFFER_CMD]   = FBI_SYNC | REG_IS_COMMAND,
    [REG_FOG_COLOR ... REG_CHROMA_KEY]          = FBI_STATE | REG_IS_SYNC,
    [REG_STIPPLE ... REG_COLOR1]                = FBI_STATE | REG_IS_SYNC,
    [REG_PIXELS_IN ... REG_PIXELS_OUT]          = REG_IS_READABLE | REG_IS_SYNC,
    [REG_FOG_TABLE ... REG_FOG_TABLE_LAST]      = FBI_SYNC,
    [REG_FBI_INIT4]                             = INIT | REG_IS_READABLE,
    [REG_V_RETRACE]                             = REG_IS_READABLE,
    [REG_BACK_PORCH ... REG_FBI_INIT3]          = INIT | REG_IS_READABLE,
    [REG_H_SYNC ... REG_MAX_RGB_DELTA]          = INIT,
    [REG_TEXTURE_MODE ... REG_TREX_INIT1]       = REG_IS_QUEUED | REG_IN_TMU,
    [REG_NCC_TABLE ... REG_NCC_TABLE_LAST]      = REG_IS_QUEUED | REG_IN_TMU | REG_IS_SYNC |
                                                  REG_IS_TABLE,
};
/* clang-format on */

unsigned registers_decode(const Registers *registers, uint32_t offset)
{
    unsigned number = offset / 4 % REG_COUNT;
    bool alternate = offset & ADDRESS_REMAPPED && reg_field(registers, INIT3_REMAP_REGISTERS);
    if (!alternate || number >= REG_FTRIANGLE_CMD || number % REG_FLOAT_ALIAS < REG_START)
        return number;
    /* The alternate order puts each parameter's start and two gradients side by side. */
    unsigned place = number % REG_FLOAT_ALIAS - REG_START;
    return number - place + place % 3 * PARAMETER_COUNT + place / 3;
}

bool register_selected(unsigned number, uint32_t offset)
{
    unsigned traits = register_traits[number];
    return !(offset & CHIP_FIELD) || (offset & CHIP_FBI && traits & REG_IN_FBI) ||
           (offset & CHIP_TMU && traits & REG_IN_TMU);
}

typedef struct FixedFormat {
    uint8_t width, fraction;
} FixedFormat;

static FixedFormat format_of(unsigned number)
{
    static const FixedFormat vertex = {16, 4};
    static const FixedFormat parameters[PARAMETER_COUNT] = {
        [PARAMETER_R] = {24, 12}, [PARAMETER_G] = {24, 12}, [PARAMETER_B] = {24, 12},
        [PARAMETER_Z] = {32, 12}, [PARAMETER_A] = {24, 12}, [PARAMETER_S] = {32, 18},
        [PARAMETER_T] = {32, 18}, [PARAMETER_W] = {32, 30},
    };
    return number < REG_START ? vertex : parameters[number % PARAMETER_COUNT];
}

unsigned register_fraction_bits(unsigned number)
{
    return format_of(number).fraction;
}

int64_t fixed_from_float(uint32_t ieee, unsigned fraction_bits)
{
    enum { BIAS = 127, MANTISSA_BITS = 23, WIDEST_SHIFT = 39 };
    bool negative = bit(ieee, 31);
    int shift = (int)bits(ieee, 30, 23) - BIAS - MANTISSA_BITS + (int)fraction_bits;
    if (shift > WIDEST_SHIFT)
        return negative ? -(INT64_C(1) << 32) : (int64_t)UINT32_MAX;
    int64_t mantissa = bits(ieee, 22, 0) | 1u << MANTISSA_BITS;
    int64_t magnitude = shift >= 0 ? mantissa << shift : mantissa >> MIN(-shift, 63);
    return negative ? -magnitude : magnitude;
}

static void write_fixed(Registers *registers, unsigned number, uint32_t data, unsigned lanes)
{
    uint32_t *word = &registers->word[number];
    *word = merge_lanes(*word, (uint32_t)sign_extend(data, format_of(number).width), lanes);
    if (number >= REG_START)
        registers->wide[number - REG_START] = (int32_t)*word;
}

static void write_float(Registers *registers, unsigned number, uint32_t data)
{
    int64_t value = fixed_from_float(data, format_of(number).fraction);
    registers->word[number + REG_FLOAT_ALIAS] = data;
    write_fixed(registers, number, (uint32_t)value, ALL_LANES);
    if (number >= REG_START && parameter_is_wide(number % PARAMETER_COUNT))
        registers->wide[number - REG_START] = value;
}

void registers_write(Registers *registers, unsigned number, uint32_t data, unsigned lanes)
{
    if (number >= REG_VERTEX_AX && number < REG_TRIANGLE_CMD)
        write_fixed(registers, number, data, lanes);
    else if (number >= REG_FVERTEX_AX && number < REG_FTRIANGLE_CMD)
        write_float(registers, number - REG_FLOAT_ALIAS, data);
    else
        registers->word[number] = merge_lanes(registers->word[number], data, lanes);
}

FLATTEN void registers_write_chips(Registers *registers, unsigned number, uint32_t offset,
                                   uint32_t data, unsigned lanes)
{
    unsigned fixed = number % REG_FLOAT_ALIAS;
    if (number >= REG_FTRIANGLE_CMD || fixed < REG_START ||
        fixed % PARAMETER_COUNT != PARAMETER_W) {
        registers_write(registers, number, data, lanes);
        return;
    }
    bool to_both = !(offset & CHIP_FIELD) || !has_fix(registers, SST_FIX_SEPARATE_W);
    int64_t *fbi_w = &registers->wide[fixed - REG_START], before = *fbi_w;
    registers_write(registers, number, data, lanes);
    if (to_both || offset & CHIP_TMU)
        registers->tmu_w[(fixed - REG_START) / PARAMETER_COUNT] = *fbi_w;
    if (!to_both && !(offset & CHIP_FBI)) {
        *fbi_w = before;
        registers->word[fixed] = (uint32_t)before;
    }
}

static int64_t corrected(const Registers *registers, const int64_t *start, size_t to_gradient)
{
    uint64_t to_centre_x = 8 - (uint64_t)bits(registers->word[REG_VERTEX_AX], 3, 0);
    uint64_t to_centre_y = 8 - (uint64_t)bits(registers->word[REG_VERTEX_AX + 1], 3, 0);
    int64_t sixteenths = (int64_t)((uint64_t)start[to_gradient] * to_centre_x +
                                   (uint64_t)start[2 * to_gradient] * to_centre_y);
    return (int64_t)((uint64_t)*start + (uint64_t)(sixteenths >> 4));
}

void registers_correct_starts(Registers *registers)
{
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        int64_t start = corrected(registers, &registers->wide[i], PARAMETER_COUNT);
        write_fixed(registers, REG_START + i, (uint32_t)start, ALL_LANES);
        if (parameter_is_wide(i))
            registers->wide[i] = start;
    }
    registers->tmu_w[0] = corrected(registers, registers->tmu_w, 1);
}

void registers_serialize(Registers *registers, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_ARRAY(state, registers, word);
    STATE_ARRAY(state, registers, wide);
    STATE_ARRAY(state, registers, tmu_w);
    sst_straps_serialize(&registers->straps, state);
    state_leave(state);
}
