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
    bool is_wide; /* a float sets all 64 bits of the iterator's value */
} FixedFormat;

/* In the order of the Parameters: R, G, B, Z, A, S, T, W. */
// clang-format off
#define PARAMETER_FORMATS \
    {24, 12, false}, {24, 12, false}, {24, 12, false}, {32, 12, false}, \
    {24, 12, false}, {32, 18, true}, {32, 18, true}, {32, 30, true}
// clang-format on

static const FixedFormat formats[REG_TRIANGLE_CMD] = {[0 ... REG_START - 1] = {16, 4, false},
                                                      PARAMETER_FORMATS,
                                                      PARAMETER_FORMATS,
                                                      PARAMETER_FORMATS};

unsigned register_fraction_bits(unsigned number)
{
    return formats[number].fraction;
}

int64_t fixed_from_float(uint32_t ieee, unsigned fraction_bits)
{
    enum { BIAS = 127 };
    if (UNLIKELY(bits(ieee, 30, 23) + fraction_bits >= BIAS + 63))
        return bit(ieee, 31) ? -(INT64_C(1) << 32) : (int64_t)UINT32_MAX;
    uint32_t power = (BIAS + fraction_bits) << 23;
    float value, scale;
    memcpy(&value, &ieee, sizeof value);
    memcpy(&scale, &power, sizeof scale);
    return (int64_t)(value * scale); /* a power of two rounds nothing */
}

static void write_fixed(Registers *registers, unsigned number, uint32_t data, unsigned lanes)
{
    uint32_t *word = &registers->word[number];
    *word = merge_lanes(*word, (uint32_t)sign_extend(data, formats[number].width), lanes);
    if (number >= REG_START)
        registers->wide[number - REG_START] = (int32_t)*word;
}

static void write_float(Registers *registers, unsigned number, uint32_t data)
{
    const FixedFormat format = formats[number];
    int64_t value = fixed_from_float(data, format.fraction), cut = sign_extend(value, format.width);
    registers->word[number + REG_FLOAT_ALIAS] = data;
    registers->word[number] = (uint32_t)cut;
    if (number >= REG_START)
        registers->wide[number - REG_START] = format.is_wide ? value : cut;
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

static FLATTEN NEVER_INLINE void write_w(Registers *registers, unsigned number, uint32_t offset,
                                         uint32_t data, unsigned lanes)
{
    unsigned fixed = number % REG_FLOAT_ALIAS;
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

FLATTEN void registers_write_chips(Registers *registers, unsigned number, uint32_t offset,
                                   uint32_t data, unsigned lanes)
{
    if (number % PARAMETER_COUNT == PARAMETER_W && number < REG_FTRIANGLE_CMD &&
        number % REG_FLOAT_ALIAS >= REG_START)
        write_w(registers, number, offset, data, lanes);
    else
        registers_write(registers, number, data, lanes);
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
