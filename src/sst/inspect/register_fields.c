/* The registers, field by field. A field's bits and name are those of frontend/fields.h. */
#include <ctype.h>
#include <inttypes.h>

#include "sst/inspect/names.h"

typedef enum {
    AS_NUMBER, /* or a flag, if it is one bit, or a name, if it has a list of them */
    AS_HEX,
    AS_QUARTERS,
    AS_SIGNED_QUARTERS,
    AS_SIGNED,
    AS_TEXTURE_ADDRESS,
    AS_FBI_COMBINE_RGB,
    AS_FBI_COMBINE_ALPHA,
    AS_TMU_COMBINE_RGB,
    AS_TMU_COMBINE_ALPHA,
} FieldFormat;

typedef struct FieldView {
    RegisterField field;
    const char *enumerator;
    FieldFormat format;
    const char *const *values; /* as many as the field can hold; NULL for a reserved one */
} FieldView;

static const char *const comparisons[8] = {"never",   "less",      "equal",         "less_equal",
                                           "greater", "not_equal", "greater_equal", "always"};
static const char *const others[4] = {"iterated", "texture", "color1"};
static const char *const locals[4] = {"iterated", "color0", "z"};
static const char *const buffers[4] = {"front", "back", "aux"};
static const char *const source_factors[16] = {"zero",        "src_alpha",   "dst_color",
                                               "dst_alpha",   "one",         "1-src_alpha",
                                               "1-dst_color", "1-dst_alpha", [15] = "saturate"};
static const char *const destination_factors[16] = {
    "zero",        "src_alpha",   "src_color",   "dst_alpha",        "one",
    "1-src_alpha", "1-src_color", "1-dst_alpha", [15] = "before_fog"};
static const char *const lfb_formats[16] = {
    "rgb565",       "rgb555",         "argb1555", [4] = "rgb888", "argb8888", [12] = "depth_rgb565",
    "depth_rgb555", "depth_argb1555", "depth"};
static const char *const texel_formats[TEXEL_FORMATS] = {
    "rgb332",   "yiq422", "a8",       "i8",       "ai44", "p8",  [TEXEL_ARGB8332] = "argb8332",
    "ayiq8422", "rgb565", "argb1555", "argb4444", "ai88", "ap88"};
static const char *const aspects[4] = {"1:1", "2:1", "4:1", "8:1"};

/* clang-format off */
#define F(field, ...) {field, .enumerator = #field, __VA_ARGS__}
#define NAMED(field, names) F(field, .values = (names))

static const FieldView field_views[] = {
    NAMED(PATH_OTHER_RGB, others), NAMED(PATH_OTHER_ALPHA, others), NAMED(PATH_LOCAL_RGB, locals),
    NAMED(PATH_LOCAL_ALPHA, locals), F(PATH_LOCAL_BY_TEXTURE),
    F(PATH_COMBINE_RGB, AS_FBI_COMBINE_RGB), F(PATH_COMBINE_ALPHA, AS_FBI_COMBINE_ALPHA),
    F(PATH_SUBPIXEL), F(PATH_TEXTURED),

    F(FOG_ENABLE), F(FOG_ZERO_COLOR), F(FOG_ZERO_PIXEL), F(FOG_USES_ALPHA), F(FOG_USES_Z),
    F(FOG_IS_CONSTANT),

    F(ALPHA_TEST), NAMED(ALPHA_FUNCTION, comparisons), F(ALPHA_REFERENCE), F(ALPHA_BLEND),
    NAMED(ALPHA_SOURCE_RGB, source_factors), NAMED(ALPHA_DESTINATION_RGB, destination_factors),
    NAMED(ALPHA_SOURCE_ALPHA, source_factors), NAMED(ALPHA_DESTINATION_ALPHA, destination_factors),

    F(FBZ_CLIP), F(FBZ_CHROMA_KEY), F(FBZ_STIPPLE), F(FBZ_W_BUFFER), F(FBZ_DEPTH_TEST),
    NAMED(FBZ_DEPTH_FUNCTION, comparisons), F(FBZ_DITHER), F(FBZ_WRITE_COLOR), F(FBZ_WRITE_AUX),
    F(FBZ_DITHER_2X2), F(FBZ_STIPPLE_PATTERN), F(FBZ_ALPHA_MASK), NAMED(FBZ_DRAW_BUFFER, buffers),
    F(FBZ_DEPTH_BIAS), F(FBZ_Y_ORIGIN), F(FBZ_ALPHA_PLANES), F(FBZ_DITHER_SUBTRACT),
    F(FBZ_CONSTANT_DEPTH),

    NAMED(LFB_FORMAT, lfb_formats), NAMED(LFB_WRITE_BUFFER, buffers),
    NAMED(LFB_READ_BUFFER, buffers), F(LFB_PIPELINE), F(LFB_BLUE_FIRST), F(LFB_ALPHA_LAST),
    F(LFB_WRITE_SWAP_WORDS), F(LFB_WRITE_SWAP_BYTES), F(LFB_Y_ORIGIN), F(LFB_W_FROM_ZA),
    F(LFB_READ_SWAP_WORDS), F(LFB_READ_SWAP_BYTES),

    F(CLIP_START), F(CLIP_END), F(ZA_DEPTH), F(ZA_ALPHA),

    F(VIDEO_LAST_COLUMN), F(VIDEO_HEIGHT), F(H_SYNC_ON), F(H_SYNC_OFF), F(V_SYNC_ON), F(V_SYNC_OFF),
    F(INIT0_SHOWS_VOODOO), F(INIT0_LFB_TO_MEMORY), F(INIT0_TEXTURE_TO_MEMORY), F(INIT0_MEMORY_FIFO),
    F(INIT0_HIGH_WATER_MARK), F(INIT1_ROW_TILES), F(INIT1_VIDEO_RESET), F(INIT1_BLANK),
    F(INIT1_CLOCK_SOURCE), F(INIT2_TRIPLE_BUFFER), F(INIT2_BUFFER_PAGES), F(INIT3_REMAP_REGISTERS),
    F(INIT3_Y_ORIGIN), F(CLUT_INDEX), F(CLUT_COLOR, AS_HEX), F(DAC_PORT), F(DAC_READ),

    NAMED(TEX_FORMAT, texel_formats), F(TEX_PERSPECTIVE), F(TEX_MIN_BILINEAR), F(TEX_MAG_BILINEAR),
    F(TEX_CLAMP_W), F(TEX_LOD_DITHER), F(TEX_NCC_TABLE), F(TEX_CLAMP_S), F(TEX_CLAMP_T),
    F(TEX_COMBINE_RGB, AS_TMU_COMBINE_RGB), F(TEX_COMBINE_ALPHA, AS_TMU_COMBINE_ALPHA),
    F(TEX_TRILINEAR), F(TEX_SEQUENTIAL_UPLOAD), F(TEX_BASE_ADDRESS, AS_TEXTURE_ADDRESS),

    F(LOD_MIN, AS_QUARTERS), F(LOD_MAX, AS_QUARTERS), F(LOD_BIAS, AS_SIGNED_QUARTERS), F(LOD_ODD),
    F(LOD_SPLIT), F(LOD_S_IS_WIDER), NAMED(LOD_ASPECT, aspects), F(LOD_ZERO_FRACTION),
    F(LOD_MULTIBASE), F(LOD_SWAP_BYTES), F(LOD_SWAP_WORDS), F(LOD_DIRECT_WRITE),

    F(DETAIL_MAX), F(DETAIL_BIAS, AS_SIGNED), F(DETAIL_SCALE), F(TREX_SENDS_CONFIG),
};
/* clang-format on */

const char *name_comparison(unsigned comparison)
{
    return comparisons[comparison];
}

/* FBZ_DEPTH_TEST is "depth_test". */
static Phrase field_name(const FieldView *view)
{
    const char *end_of_prefix = strstr(view->enumerator, "SYNC_") ? strrchr(view->enumerator, '_')
                                                                  : strchr(view->enumerator, '_');
    Phrase name = phrase("%s", end_of_prefix + 1);
    for (char *letter = name.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

static Phrase combine_product(const CombineUnit *unit, int channel, bool in_tmu)
{
    const char *const factors[FACTORS] = {NULL,
                                          "local",
                                          "other_alpha",
                                          "local_alpha",
                                          in_tmu ? "detail" : "texture_alpha",
                                          in_tmu ? "lod_fraction" : NULL};
    const char *factor = NULL;
    for (CombineFactor i = 0; i < FACTORS; i++)
        factor = unit->factor[i][channel] ? factors[i] : factor;
    bool other = unit->keep_other[channel], local = unit->subtract_local[channel];
    bool complement = unit->complement_factor[channel];
    if (!(other || local) || !(factor || complement))
        return (Phrase){""};
    Phrase product = phrase("%s", !local ? "other" : other ? "(other-local)" : "-local");
    if (factor)
        phrase_add(&product, complement ? "*(1-%s)" : "*%s", factor);
    return product;
}

/* Such as "(other-local)*local_alpha+local". */
static Phrase combine_formula(const CombineUnit *unit, int channel, bool in_tmu)
{
    Phrase sum = combine_product(unit, channel, in_tmu);
    if (unit->add_local[channel] || unit->add_local_alpha[channel])
        phrase_add(&sum, "%s%s", *sum.text ? "+" : "",
                   unit->add_local[channel] ? "local" : "local_alpha");
    return phrase(unit->invert[channel] ? "1-(%s)" : "%s", *sum.text ? sum.text : "0");
}

static Phrase combine_of(const Registers *registers, FieldFormat format)
{
    int channel = format == AS_FBI_COMBINE_RGB || format == AS_TMU_COMBINE_RGB ? RED : ALPHA;
    if (format == AS_TMU_COMBINE_RGB || format == AS_TMU_COMBINE_ALPHA) {
        CombineUnit unit = combine_unit_decode(reg_field(registers, TEX_COMBINE_RGB),
                                               reg_field(registers, TEX_COMBINE_ALPHA));
        return combine_formula(&unit, channel, true);
    }
    ShadeMode mode;
    shade_mode_decode(&mode, registers);
    return combine_formula(&mode.combine, channel, false);
}

static void describe_field(const FieldView *view, const Registers *registers, uint32_t word,
                           const Properties *to)
{
    uint32_t value = field_of(word, view->field);
    unsigned width = (unsigned)__builtin_popcount(field_of(UINT32_MAX, view->field));
    Phrase named = field_name(view);
    const char *name = named.text;
    switch (view->format) {
    case AS_NUMBER:
        if (view->values && view->values[value])
            put_words(to, name, view->values[value]);
        else
            put_property(to, name, width == 1 ? PROPERTY_FLAG : PROPERTY_NUMBER, value);
        break;
    case AS_HEX: put_property(to, name, PROPERTY_HEX, value); break;
    case AS_QUARTERS: put_property(to, name, PROPERTY_NUMBER, value / 4.0); break;
    case AS_SIGNED_QUARTERS:
        put_property(to, name, PROPERTY_NUMBER, (double)sign_extend(value, width) / 4);
        break;
    case AS_SIGNED:
        put_property(to, name, PROPERTY_NUMBER, (double)sign_extend(value, width));
        break;
    case AS_TEXTURE_ADDRESS: put_property(to, name, PROPERTY_HEX, value * 8); break;
    default: put_words(to, name, combine_of(registers, view->format).text);
    }
}

/* The register whose fields this one has too. */
static unsigned layout_of(unsigned number)
{
    return number == REG_CLIP_LOW_HIGH                           ? REG_CLIP_LEFT_RIGHT
           : number > REG_TEX_BASE && number <= REG_TEX_BASE + 3 ? REG_TEX_BASE
                                                                 : number;
}

void describe_register(const Registers *registers, unsigned number, Properties *to)
{
    uint32_t word = registers->word[number], named = 0;
    properties_begin(to, "%s", sst_register_name(number * 4));
    if (number == REG_COLOR0 || number == REG_COLOR1 || number == REG_FOG_COLOR ||
        number == REG_CHROMA_KEY) {
        put_property(to, "color", PROPERTY_COLOR, word);
        return;
    }
    for (const FieldView *view = field_views; view < field_views + COUNT_OF(field_views); view++) {
        if (view->field >> 16 != layout_of(number))
            continue;
        describe_field(view, registers, word, to);
        named |= field_with(view->field, UINT32_MAX);
    }
    if (!named || word & ~named)
        put_property(to, named ? "other_bits" : "bits", PROPERTY_HEX, word & ~named);
}

static double fixed_value(unsigned number, int64_t fixed)
{
    return (double)fixed / (double)(UINT64_C(1) << register_fraction_bits(number));
}

double parameter_value(Parameter parameter, int64_t fixed)
{
    return fixed_value(REG_START + parameter, fixed);
}

void describe_vertices(const Registers *registers, Properties *to)
{
    static const char *const names[] = {"ax", "ay", "bx", "by", "cx", "cy"};
    properties_begin(to, "vertices");
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        put_property(to, names[i], PROPERTY_NUMBER,
                     fixed_value(REG_VERTEX_AX, (int16_t)registers->word[REG_VERTEX_AX + i]));
}

static void describe_all(const Registers *registers, Properties *to)
{
    static const char *const groups[] = {"start", "d/dx", "d/dy"};
    static const char *const parameters[PARAMETER_COUNT] = {"r", "g",   "b",   "z",
                                                            "a", "s/w", "t/w", "1/w"};
    describe_vertices(registers, to);
    for (unsigned i = 0; i < COUNT_OF(registers->wide); i++) {
        Parameter parameter = i % PARAMETER_COUNT;
        properties_begin(to, "%s", groups[i / PARAMETER_COUNT]);
        put_property(to, parameters[parameter], PROPERTY_NUMBER,
                     parameter_value(parameter, registers->wide[i]));
    }
    for (unsigned number = REG_FBZ_COLOR_PATH; number < REG_NCC_TABLE; number++) {
        unsigned traits = register_traits[number];
        if (sst_register_name(number * 4) && traits & (REG_IS_QUEUED | REG_IS_DIRECT) &&
            !(traits & REG_IS_COMMAND) && number != REG_FOG_TABLE)
            describe_register(registers, number, to);
    }
}

/* The register file runs ahead of the pipeline, which works from a copy. */
static const Registers *registers_in_use(const Sst *sst)
{
    return sst->fbi.phase != FBI_IDLE ? &sst->fbi.registers : &sst->frontend.registers;
}

Phrase sst_name_register_owner(const Sst *sst)
{
    const Frontend *frontend = &sst->frontend;
    if (sst->fbi.phase == FBI_IDLE)
        return phrase("The registers as written so far, for the command after command %" PRIu64
                      ". The next triangle is number %" PRIu64 ".",
                      frontend->commands + frontend->has_command,
                      frontend->triangles +
                          (frontend->has_command && access_is_triangle(&frontend->command)) + 1);
    Phrase owner = phrase("The registers of %s", name_work(sst).text);
    if (access_is_register(&sst->fbi.access))
        phrase_add(&owner, " (command %" PRIu64 ")", frontend->commands);
    phrase_add(&owner, ", which is under way.");
    return owner;
}

void sst_describe_registers(const Sst *sst, Properties *to)
{
    describe_all(registers_in_use(sst), to);
}

void sst_show_registers(const Sst *sst, FILE *out)
{
    const Registers *in_use = registers_in_use(sst), *written = &sst->frontend.registers;
    PropertyPrinter printer;
    Properties *to = property_printer_open(&printer, out);
    fprintf(out, "%s\n", sst_name_register_owner(sst).text);
    sst_describe_registers(sst, to);
    property_printer_close(&printer);

    bool any = false;
    for (unsigned number = REG_FBZ_COLOR_PATH; number < REG_NCC_TABLE; number++) {
        if (in_use->word[number] == written->word[number] || !sst_register_name(number * 4))
            continue;
        if (!any)
            fputs("These modes have been written since, for later commands:\n", out);
        any = true;
        describe_register(written, number, to);
    }
    property_printer_close(&printer);
}
