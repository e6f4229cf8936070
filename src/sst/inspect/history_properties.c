/* A pixel's history as named values, and those as text. */
#include <inttypes.h>

#include "sst/inspect/history.h"
#include "sst/inspect/names.h"

const char *pixel_source_name(PixelSource source)
{
    static const char *const names[] = {"none", "triangle", "fastfill", "lfb"};
    return names[source];
}

Phrase fragment_origin_name(const FragmentOrigin *origin)
{
    if (origin->source == SOURCE_LFB)
        return phrase("an LFB write after command %" PRIu64, origin->command);
    Phrase name = phrase("command %" PRIu64, origin->command);
    if (origin->source == SOURCE_TRIANGLE)
        phrase_add(&name, " (triangle %" PRIu64 ")", origin->triangle);
    else if (origin->source == SOURCE_FASTFILL)
        phrase_add(&name, " (a fastfill)");
    return name;
}

const char *fragment_result_name(const FragmentRecord *record)
{
    switch (record->shaded.verdict) {
    case SST_PIXEL_CHROMA: return "chroma";
    case SST_PIXEL_DEPTH: return "depth";
    case SST_PIXEL_ALPHA: return "alpha";
    case SST_PIXEL_MASKED: return record->steps.fails[SST_PIXEL_MASKED] ? "clip" : "stipple";
    default: return record->writes[BUFFER_COLOR] ? "written" : "masked";
    }
}

static void put_color(const Properties *to, const char *name, Color color)
{
    put_property(to, name, PROPERTY_COLOR, color_to_argb(color));
}

static void put_number(const Properties *to, const char *name, double number)
{
    put_property(to, name, PROPERTY_NUMBER, number);
}

static bool selects_any(Color mask_or_constant)
{
    return (uint64_t)mask_or_constant != 0;
}

static void describe_modes(const FragmentRecord *record, const ShadeMode *mode, Properties *to)
{
    bool is_triangle = record->origin.source == SOURCE_TRIANGLE, shaded = record->is_shaded;
    bool is_fill = record->origin.source == SOURCE_FASTFILL, is_lfb = !is_triangle && !is_fill;
    bool textured = is_triangle && mode->textured;
    const struct {
        unsigned number;
        bool matters;
    } registers[] = {
        {REG_LFB_MODE, is_lfb},
        {REG_FBZ_MODE, shaded || is_fill},
        {REG_FBZ_COLOR_PATH, is_triangle},
        {REG_ALPHA_MODE, shaded && (mode->alpha_tested || mode->blended)},
        {REG_FOG_MODE, shaded && mode->fog != FOG_OFF},
        {REG_FOG_COLOR, shaded && mode->fog != FOG_OFF},
        {REG_COLOR0, is_triangle && selects_any(mode->local_constant[0] | mode->local_constant[1])},
        {REG_COLOR1, is_fill || (is_triangle && selects_any(mode->other_constant))},
        {REG_ZA_COLOR, !is_triangle || mode->depth_bias || mode->compare_constant_depth},
        {REG_CHROMA_KEY, shaded && mode->chroma_keyed},
        {REG_TEXTURE_MODE, textured},
        {REG_T_LOD, textured},
        {REG_TEX_BASE, textured},
    };
    if (is_triangle)
        describe_vertices(&record->registers, to);
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (registers[i].matters)
            describe_register(&record->registers, registers[i].number, to);
}

static void describe_texture(const PixelSteps *steps, Properties *to)
{
    const TextureSteps *tmu = &steps->tmu;
    properties_begin(to, "texture");
    put_number(to, "s", tmu->point.s / 16.0);
    put_number(to, "t", tmu->point.t / 16.0);
    put_number(to, "lod", tmu->point.lod / 256.0);
    put_number(to, "level", tmu->level);
    put_property(to, "magnified", PROPERTY_FLAG, tmu->point.magnified);
    put_words(to, "filter", tmu->bilinear ? "bilinear" : "point");
    put_number(to, "s_fraction", tmu->fetch.s_fraction / 16.0);
    put_number(to, "t_fraction", tmu->fetch.t_fraction / 16.0);
    for (unsigned i = 0; i < (tmu->bilinear ? COUNT_OF(tmu->texels) : 1); i++) {
        properties_begin(to, "texel%u", i);
        put_property(to, "address", PROPERTY_HEX, tmu->fetch.address[i]);
        put_property(to, "raw", PROPERTY_HEX, tmu->raw[i]);
        put_color(to, "color", tmu->texels[i]);
    }
    properties_begin(to, "tmu_combine");
    put_color(to, "local", tmu->filtered);
    put_color(to, "output", steps->texture);
}

static void describe_triangle(const PixelSteps *steps, const ShadeMode *mode, Properties *to)
{
    const int64_t *at = steps->parameters;
    properties_begin(to, "iterated");
    put_color(to, "color", steps->iterated);
    put_number(to, "z", parameter_value(PARAMETER_Z, at[PARAMETER_Z]));
    put_number(to, "1/w", parameter_value(PARAMETER_W, at[PARAMETER_W]));
    if (mode->textured) {
        put_number(to, "s/w", parameter_value(PARAMETER_S, at[PARAMETER_S]));
        put_number(to, "t/w", parameter_value(PARAMETER_T, at[PARAMETER_T]));
        if (at[PARAMETER_TMU_W] != at[PARAMETER_W])
            put_number(to, "tmu_1/w", parameter_value(PARAMETER_W, at[PARAMETER_TMU_W]));
        describe_texture(steps, to);
    }
    properties_begin(to, "combine");
    put_color(to, "other", steps->other);
    put_color(to, "local", steps->local);
    put_color(to, "output", steps->combined);
}

static void put_test(const Properties *to, const PixelSteps *steps, SstVerdict test)
{
    put_words(to, "result", steps->fails[test] ? "fail" : "pass");
}

static void describe_tests(const FragmentRecord *record, const ShadeMode *mode, Properties *to)
{
    const PixelSteps *steps = &record->steps;
    if (mode->chroma_keyed) {
        properties_begin(to, "chroma_test");
        put_color(to, "color", steps->other);
        put_test(to, steps, SST_PIXEL_CHROMA);
    }
    if (mode->alpha_tested || mode->other_alpha_masked) {
        properties_begin(to, "alpha_test");
        put_number(to, "alpha", steps->combined[ALPHA]);
        put_words(to, "function", name_comparison(mode->alpha_compare));
        put_number(to, "reference", mode->alpha_reference);
        put_test(to, steps, SST_PIXEL_ALPHA);
    }
    if (reg_field(&record->registers, FBZ_DEPTH_TEST)) {
        properties_begin(to, "depth_test");
        put_number(to, "depth", mode->compare_constant_depth ? mode->constant_depth : steps->depth);
        put_words(to, "function", name_comparison(mode->depth_compare));
        put_number(to, "stored", record->stored[BUFFER_AUX]);
        put_test(to, steps, SST_PIXEL_DEPTH);
    }
}

static void describe_back_end(const PixelSteps *steps, const ShadeMode *mode, Properties *to)
{
    if (mode->fog != FOG_OFF) {
        properties_begin(to, "fog");
        if (mode->fog != FOG_CONSTANT)
            put_number(to, "factor", steps->fog_factor / 256.0);
        put_color(to, "output", steps->fogged);
    }
    if (mode->blended) {
        properties_begin(to, "blend");
        put_color(to, "source", steps->fogged);
        put_color(to, "destination", steps->destination);
        put_color(to, "output", steps->blended);
    }
    properties_begin(to, "dither");
    if (mode->dithered)
        put_number(to, "level", steps->dither);
    else
        put_property(to, "off", PROPERTY_FLAG, true);
    put_property(to, "output", PROPERTY_HEX, steps->value[BUFFER_COLOR]);
}

void fragment_describe(const FragmentRecord *record, Properties *to)
{
    ShadeMode mode;
    shade_mode_decode(&mode, &record->registers);
    describe_modes(record, &mode, to);
    if (record->origin.source == SOURCE_TRIANGLE)
        describe_triangle(&record->steps, &mode, to);
    if (record->origin.source == SOURCE_LFB) {
        properties_begin(to, "lfb");
        put_color(to, "color", record->lfb.color);
        put_number(to, "depth", record->lfb.depth);
    }
    if (record->is_shaded) {
        describe_tests(record, &mode, to);
        describe_back_end(&record->steps, &mode, to);
    }
    properties_begin(to, "written");
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        if (record->writes[kind])
            put_property(to, buffer_name(kind), PROPERTY_HEX, record->shaded.value[kind]);
}

void fragment_print_summary(const FragmentRecord *record, FILE *out)
{
    const FragmentOrigin *origin = &record->origin;
    fprintf(out, "frame %" PRIu64 ", %s, clock %" PRIu64 ": ", origin->frame,
            fragment_origin_name(origin).text, origin->clock);
    if (record->shaded.verdict != SST_PIXEL_PASSED)
        fprintf(out, "fails the %s test\n", fragment_result_name(record));
    else if (record->writes[BUFFER_COLOR] || record->before != record->after)
        fprintf(out, "%04x -> %04x\n", record->before, record->after);
    else
        fputs("writes no colour\n", out);
}

void fragment_print(const FragmentRecord *record, FILE *out)
{
    PropertyPrinter printer;
    fragment_print_summary(record, out);
    fragment_describe(record, property_printer_open(&printer, out));
    property_printer_close(&printer);
}

void pixel_history_print(const PixelHistory *history, FILE *out)
{
    if (history->omitted)
        fprintf(out, "The first %" PRIu64 " fragments are left out.\n", history->omitted);
    for (size_t i = 0; i < history->count; i++) {
        fputc('\n', out);
        fragment_print(&history->records[i], out);
    }
    if (history->count)
        fputc('\n', out);
}
