#include "app/regress/stage_log.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sst/inspect/history.h"
#include "trace/format.h"
#include "trace/input.h"
#include "trace/table.h"

enum { MAX_LINE_BYTES = 4096, STEP_OF_5_BITS = 8, COORDINATES = 3 };

typedef struct Sample {
    int x, y;
    int64_t coordinates[COORDINATES]; /* S/W, T/W and 1/W, in their registers' formats */
    int64_t lod;
    Color color;
    bool has_input;  /* theirs: a tmu_input line came first */
    bool is_missing; /* ours: they must have it too, and have not been seen to */
} Sample;

typedef struct Samples {
    Sample *list;
    size_t count, room;
} Samples;

typedef struct StageLog {
    InputFile input;
    uint64_t line_number;
    json_t *line; /* NULL at the end */
    bool has_samples;

    const Sst *sst;
    unsigned tolerance;
    uint64_t commands, triangles;
    bool has_registers; /* the triangle in hand has had a fragment */
    Registers registers;
    Samples ours, theirs;

    StageComparison *result;
    Error *error;
    bool failed;
} StageLog;

static bool refuse(StageLog *log, const char *cause, const char *detail)
{
    if (!log->failed && trace_input_ok(&log->input, log->error))
        error_set(log->error, "%s:%" PRIu64 ": %s%s", log->input.path, log->line_number, cause,
                  detail);
    log->failed = true;
    return false;
}

static bool read_line(StageLog *log)
{
    char text[MAX_LINE_BYTES + sizeof "\n"];
    json_decref(log->line);
    log->line = NULL;
    while (trace_input_line(&log->input, text, sizeof text)) {
        log->line_number++;
        if (!strchr(text, '\n') && !trace_input_at_end(&log->input))
            return refuse(log, "not text, or longer than the limit of ",
                          phrase("%d bytes", MAX_LINE_BYTES).text);
        const char *start = text + byte_order_mark_bytes(text);
        if (!start[strspn(start, " \t\r\n")])
            continue;
        json_error_t fault;
        log->line = json_loads(start, 0, &fault);
        if (!log->line)
            return refuse(log, "not JSON: ", fault.text);
        return json_is_string(json_object_get(log->line, "stage")) ||
               refuse(log, "the line has no ", "stage");
    }
    log->failed |= !trace_input_ok(&log->input, log->error);
    return !log->failed;
}

static bool is_stage(const StageLog *log, const char *stage)
{
    return log->line && strcmp(json_string_value(json_object_get(log->line, "stage")), stage) == 0;
}

static int64_t number(StageLog *log, const char *key)
{
    const json_t *value = json_object_get(log->line, key);
    if (!json_is_integer(value))
        refuse(log, "the line has no whole number called ", key);
    return json_integer_value(value);
}

static Sample *add_sample(Samples *samples)
{
    if (samples->count == samples->room) {
        samples->room = 2 * samples->room + 1;
        samples->list = alloc_resize(samples->list, samples->room * sizeof(Sample));
    }
    return &samples->list[samples->count++];
}

/* Reads on to the next triangle. Other stages and other TMUs are passed over. */
static bool read_samples(StageLog *log)
{
    Sample sample = {0};
    log->theirs.count = 0;
    while (!log->failed && read_line(log) && log->line && !is_stage(log, "triangle")) {
        if (is_stage(log, "tmu_input") && number(log, "tmu") == 0) {
            sample = (Sample){.coordinates = {number(log, "s"), number(log, "t"), number(log, "w")},
                              .has_input = true};
        } else if (is_stage(log, "tmu_output") && number(log, "tmu") == 0) {
            sample.x = (int16_t)number(log, "x");
            sample.y = (int16_t)number(log, "y");
            sample.lod = number(log, "lod");
            sample.color = color_of((int)number(log, "texture_r"), (int)number(log, "texture_g"),
                                    (int)number(log, "texture_b"), (int)number(log, "texture_a"));
            *add_sample(&log->theirs) = sample;
            sample.has_input = false;
        }
    }
    return !log->failed;
}

static void note_fragment(void *user, const SstFragment *fragment)
{
    StageLog *log = user;
    if (!fragment->triangle || log->failed || log->result->command)
        return;
    if (!log->has_registers)
        log->registers = *fragment->registers;
    log->has_registers = true;
    if (!fragment->mode->textured || !log->has_samples)
        return;
    PixelSteps steps = fragment_steps(log->sst, fragment);
    const int64_t *at = steps.parameters;
    /* A design may reject a pixel before it samples the texture. */
    *add_sample(&log->ours) = (Sample){
        fragment->x,     fragment->y,   {at[PARAMETER_S], at[PARAMETER_T], at[PARAMETER_TMU_W]},
        steps.tmu.level, steps.texture, .is_missing = fragment->shaded.verdict == SST_PIXEL_PASSED};
}

static void set_wrong(StageLog *log, const Sample *place, Phrase symptom)
{
    if (!log->result->command)
        *log->result = (StageComparison){log->commands, place, place ? place->x : 0,
                                         place ? place->y : 0, symptom};
}

static void compare_registers(StageLog *log)
{
    static const struct {
        const char *key;
        unsigned number;
    } keys[] = {
        {"vertex_ax", REG_VERTEX_AX},
        {"vertex_ay", REG_VERTEX_AX + 1},
        {"vertex_bx", REG_VERTEX_AX + 2},
        {"vertex_by", REG_VERTEX_AX + 3},
        {"vertex_cx", REG_VERTEX_AX + 4},
        {"vertex_cy", REG_VERTEX_AX + 5},
        {"fbz_color_path", REG_FBZ_COLOR_PATH},
        {"texture_mode_0", REG_TEXTURE_MODE},
        {"tlod_0", REG_T_LOD},
    };
    bool textured = reg_field(&log->registers, PATH_TEXTURED);
    for (size_t i = 0; i < COUNT_OF(keys) && (textured || keys[i].number < REG_TEXTURE_MODE); i++) {
        uint32_t mask = keys[i].number < REG_START ? UINT16_MAX : UINT32_MAX;
        uint32_t theirs = (uint32_t)number(log, keys[i].key) & mask;
        uint32_t ours = log->registers.word[keys[i].number] & mask;
        if (theirs != ours)
            set_wrong(
                log, log->ours.count ? log->ours.list : NULL,
                phrase("has %s 0x%" PRIX32 ", expected 0x%" PRIX32, keys[i].key, theirs, ours));
    }
}

static int by_position(const void *one, const void *other)
{
    const Sample *a = one, *b = other;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

/* Ours are in the order of the walk. `surface` turns their y into ours. */
static Sample *find_ours(const StageLog *log, const Surface *surface, const Sample *theirs)
{
    Sample key = {theirs->x, .y = (int)surface_row(surface, theirs->y)};
    return log->ours.count ? bsearch(&key, log->ours.list, log->ours.count, sizeof key, by_position)
                           : NULL;
}

/* The format does not say whether y has been flipped, so this takes the way that fits better. */
static Surface their_surface(const StageLog *log)
{
    Surface flipped = log->has_registers ? surface_decode(&log->registers) : (Surface){0},
            plain = {0};
    int64_t lead = 0;
    for (size_t i = 0; flipped.flipped && i < log->theirs.count; i++)
        lead += !find_ours(log, &plain, &log->theirs.list[i]) -
                !find_ours(log, &flipped, &log->theirs.list[i]);
    return lead > 0 ? flipped : plain;
}

static Phrase color_text(Color color)
{
    return phrase("(%u,%u,%u,%u)", color[RED], color[GREEN], color[BLUE], color[ALPHA]);
}

static void compare_sample(StageLog *log, const Sample *ours, const Sample *theirs)
{
    static const char *const names[COORDINATES] = {"s", "t", "w"};
    bool differs = false;
    for (unsigned channel = BLUE; channel <= ALPHA; channel++)
        differs |= abs(ours->color[channel] - theirs->color[channel]) >
                   (int)log->tolerance * STEP_OF_5_BITS;
    if (!differs)
        return;
    Phrase symptom =
        phrase("samples %s at pixel %d,%d, expected %s", color_text(theirs->color).text, ours->x,
               ours->y, color_text(ours->color).text);
    for (size_t i = 0; theirs->has_input && i < COORDINATES; i++)
        if (theirs->coordinates[i] != ours->coordinates[i])
            phrase_add(&symptom, ", with %s %" PRId64 " for %" PRId64, names[i],
                       theirs->coordinates[i], ours->coordinates[i]);
    if (theirs->lod != ours->lod)
        phrase_add(&symptom, ", with lod %" PRId64 " for %" PRId64, theirs->lod, ours->lod);
    set_wrong(log, ours, symptom);
}

static void compare_samples(StageLog *log)
{
    Surface surface = their_surface(log);
    for (size_t i = 0; i < log->theirs.count && !log->result->command; i++) {
        const Sample *theirs = &log->theirs.list[i];
        Sample *ours = find_ours(log, &surface, theirs);
        if (ours) {
            ours->is_missing = false;
            compare_sample(log, ours, theirs);
        } else {
            set_wrong(
                log, theirs,
                phrase("samples a texture at pixel %d,%d, and should not", theirs->x, theirs->y));
        }
    }
    for (size_t i = 0; i < log->ours.count && !log->result->command; i++) {
        const Sample *ours = &log->ours.list[i];
        if (ours->is_missing)
            set_wrong(log, ours, phrase("samples no texture at pixel %d,%d", ours->x, ours->y));
    }
}

static void compare_triangle(StageLog *log)
{
    if (!log->line || number(log, "primitive_id") != (int64_t)log->triangles - 1) {
        set_wrong(log, log->ours.count ? log->ours.list : NULL, phrase("is not in the log"));
        return;
    }
    if (log->has_registers)
        compare_registers(log);
    if (read_samples(log))
        compare_samples(log);
}

/* Fast timing tells of a command after its fragments. */
static void note_event(void *user, const SstEvent *event)
{
    StageLog *log = user;
    if (event->kind != SST_EVENT_COMMAND || log->failed || log->result->command)
        return;
    log->commands++;
    if (!host_register_is_triangle(event->value))
        return;
    log->triangles++;
    compare_triangle(log);
    log->ours.count = 0;
    log->has_registers = false;
}

/* A log may hold only the triangles. */
static bool begin(StageLog *log)
{
    while (read_line(log) && log->line && !is_stage(log, "tmu_output"))
        ;
    log->has_samples = log->line;
    log->line_number = 0;
    return !log->failed && trace_input_rewind(&log->input, log->error) && read_line(log) &&
           (is_stage(log, "triangle") || refuse(log, "the log does not begin with a ", "triangle"));
}

static bool play(StageLog *log, Replay *replay)
{
    Sst *sst = replay_sst(replay);
    sst_observe(sst, (SstObserver){log, .event = note_event});
    sst_observe_fragments(sst, (SstFragmentObserver){log, note_fragment});
    bool ok = true;
    while (ok && !replay_done(replay) && !log->failed && !log->result->command)
        ok = replay_run(replay, replay_clock(replay) + CLOCKS_PER_MS, log->error);
    sst_observe(sst, (SstObserver){0});
    sst_observe_fragments(sst, (SstFragmentObserver){0});
    return ok && !log->failed &&
           (log->result->command || !log->line ||
            refuse(log, "the trace has only ", phrase_count(log->triangles, "triangle").text));
}

bool stage_log_compare(const char *path, Replay *replay, unsigned tolerance,
                       StageComparison *comparison, Error *error)
{
    *comparison = (StageComparison){0};
    StageLog log = {
        .sst = replay_sst(replay), .tolerance = tolerance, .result = comparison, .error = error};
    bool ok = trace_input_open(&log.input, path, error) && begin(&log) && play(&log, replay);
    trace_input_close(&log.input);
    json_decref(log.line);
    free(log.ours.list);
    free(log.theirs.list);
    return ok;
}
