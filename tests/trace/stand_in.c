#include "stand_in.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sst/inspect/history.h"
#include "trace/event_log.h"
#include "trace/frames.h"
#include "trace/writer.h"

enum { WIDTH = 128, HEIGHT = 96, LESS = COMPARE_LESS, SOURCE_ALPHA = 1, ONE = 4, RGB565 = 10 };

typedef struct Shape {
    int x, y, side, depth;
    uint32_t argb;
    int slope; /* of red and alpha, along x */
    uint32_t fbz_mode, alpha_mode, fog_mode, color_path;
    bool is_dropped;
} Shape;

unsigned fault_command(Fault fault)
{
    static const unsigned commands[FAULTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 11};
    return commands[fault];
}

static void put(TraceWriter *writer, unsigned reg, uint32_t data)
{
    trace_writer_put(writer, 0, RECORD_REGISTER_WRITE_32, reg * 4, data);
}

static uint32_t fbz_mode(unsigned depth_function)
{
    return field_with(FBZ_DEPTH_TEST, 1) | field_with(FBZ_DEPTH_FUNCTION, depth_function) |
           field_with(FBZ_WRITE_COLOR, 1) | field_with(FBZ_WRITE_AUX, 1) |
           field_with(FBZ_DRAW_BUFFER, SELECT_BACK);
}

static uint32_t blend_mode(unsigned destination)
{
    return field_with(ALPHA_BLEND, 1) | field_with(ALPHA_SOURCE_RGB, SOURCE_ALPHA) |
           field_with(ALPHA_DESTINATION_RGB, destination);
}

static void put_fill(TraceWriter *writer, uint32_t color)
{
    put(writer, REG_FBZ_MODE, fbz_mode(LESS));
    put(writer, REG_COLOR1, color);
    put(writer, REG_FASTFILL_CMD, 0);
}

static void put_shape(TraceWriter *writer, Shape shape)
{
    const int vertices[] = {shape.x, shape.y, shape.x + shape.side,
                            shape.y, shape.x, shape.y + shape.side};
    Color color = color_from_argb(shape.argb);
    const int starts[] = {color[RED], color[GREEN], color[BLUE], shape.depth, color[ALPHA]};
    for (unsigned i = 0; i < COUNT_OF(vertices); i++)
        put(writer, REG_VERTEX_AX + i, vertices[i] * 16);
    for (unsigned i = 0; i < COUNT_OF(starts); i++)
        put(writer, REG_START + i, starts[i] << 12);
    put(writer, REG_DX + PARAMETER_R, shape.slope << 12);
    put(writer, REG_DX + PARAMETER_A, shape.slope << 12);
    put(writer, REG_FBZ_MODE, shape.fbz_mode ? shape.fbz_mode : fbz_mode(LESS));
    put(writer, REG_ALPHA_MODE, shape.alpha_mode);
    put(writer, REG_FOG_MODE, shape.fog_mode);
    put(writer, REG_FBZ_COLOR_PATH, shape.color_path);
    put(writer, shape.is_dropped ? REG_STIPPLE : REG_TRIANGLE_CMD, 0);
}

/* Levels 4 and 5 hold random texels, and the LOD is clamped to one of them. */
static void put_texture(TraceWriter *writer, unsigned used_level)
{
    enum { ADD_LOCAL = 1 | 1 << COMBINE_ADD_LOCAL };
    Random random = {1};
    put(writer, REG_TEXTURE_MODE,
        field_with(TEX_FORMAT, RGB565) | field_with(TEX_COMBINE_RGB, ADD_LOCAL));
    put(writer, REG_T_LOD,
        field_with(LOD_MIN, used_level * 4) | field_with(LOD_MAX, used_level * 4));
    put(writer, REG_DX + PARAMETER_S, 8 << 18);
    put(writer, REG_DY + PARAMETER_T, 8 << 18);
    for (unsigned level = 4; level <= 5; level++)
        for (unsigned t = 0; t < 256u >> level; t++)
            for (unsigned s = 0; s < 256u >> level; s += 2)
                trace_writer_put(writer, 0, RECORD_TEXTURE_WRITE, level << 17 | t << 9 | s << 1,
                                 (uint32_t)random_next(&random));
}

static void put_first_frame(TraceWriter *writer, Fault fault)
{
    uint32_t alpha_test = field_with(ALPHA_TEST, 1) | field_with(ALPHA_FUNCTION, COMPARE_GREATER) |
                          field_with(ALPHA_REFERENCE, fault == FAULT_ALPHA_REFERENCE ? 100 : 50);
    const Shape shapes[] = {
        {2, 2, 28, 900, 0xFF03C521, 5,
         .fbz_mode = fbz_mode(LESS) | field_with(FBZ_DITHER, fault != FAULT_DITHER)},
        {34, 2, 28, 900, 0xFFFF2020, .is_dropped = fault == FAULT_DROPPED},
        {66, 2, 56, 900,
         .color_path = field_with(PATH_TEXTURED, 1) | field_with(PATH_OTHER_RGB, 1)},
        {68, 4, 24, 800, 0x802040FF,
         .alpha_mode = blend_mode(fault == FAULT_BLEND ? ONE : ONE + SOURCE_ALPHA)},
        {2, 34, fault == FAULT_VERTEX ? 20 : 24, 500, .argb = 0xFFFFFF00},
        {8, 36, 26, 700, 0xFF00FFFF,
         .fbz_mode = fbz_mode(fault == FAULT_DEPTH_FUNCTION ? COMPARE_ALWAYS : LESS)},
        {38, 34, 26, 900, 0x80FF00FF,
         .fog_mode = field_with(FOG_ENABLE, 1) | field_with(FOG_USES_ALPHA, fault != FAULT_FOG)},
        {2, 66, 28, 900, 0x00208020, 8, .alpha_mode = alpha_test},
        {42, 68, 12, fault == FAULT_HIDDEN_DEPTH ? 901 : 900,
         .argb = fault == FAULT_HIDDEN_COLOR ? 0xFF804000 : 0xFF808000},
        {43, 69, 8, 800, 0xFF0000FF, .is_dropped = fault == FAULT_HIDDEN_DROPPED},
        {40, 66, 28, 100, .argb = 0xFFFFFFFF},
        {100, 60, 24, 900, 0x80FF8000, .alpha_mode = blend_mode(ONE + SOURCE_ALPHA)},
    };
    put_texture(writer, fault == FAULT_MIP ? 5 : 4);
    put_fill(writer, fault == FAULT_CLEAR_COLOR ? 0x204060 : 0x404040);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        put_shape(writer, shapes[i]);
    put(writer, REG_SWAPBUFFER_CMD, 0);
}

Path put_scene(const char *name, Fault fault)
{
    Path path = put_text(name, "");
    TraceWriter writer;
    Error error;
    remove(path.text);
    assert_ok(trace_writer_open(&writer, path.text, &error), error);
    put(&writer, REG_FBI_INIT1, field_with(INIT1_ROW_TILES, WIDTH / 64));
    put(&writer, REG_FBI_INIT2, field_with(INIT2_BUFFER_PAGES, 8));
    put(&writer, REG_VIDEO_DIMENSIONS,
        field_with(VIDEO_LAST_COLUMN, WIDTH - 1) | field_with(VIDEO_HEIGHT, HEIGHT));
    put(&writer, REG_CLIP_LEFT_RIGHT, WIDTH);
    put(&writer, REG_CLIP_LOW_HIGH, HEIGHT);
    put(&writer, REG_ZA_COLOR, 0xFFFF);
    put_first_frame(&writer, fault);
    put_fill(&writer, 0);
    put_shape(&writer, (Shape){10, 10, 60, 900, .argb = 0xFF00FF00});
    put(&writer, REG_SWAPBUFFER_CMD, 0);
    assert_ok(trace_writer_close(&writer, writer.record_count, &error), error);
    return path;
}

static Replay *open_faulty(Fault fault, Timing timing)
{
    return opened(put_scene("stand_in/faulty.bin", fault).text, bench(timing, HOST_PATIENT));
}

static void put_picture(Replay *replay, const char *name)
{
    Error error;
    Bitmap picture = bitmap_of_buffer(replay_sst(replay), BUFFER_DISPLAYED);
    assert_ok(bitmap_write_png(&picture, put_text(name, "").text, &error), error);
    free(picture.pixels);
}

static bool put_frame(void *name, Replay *replay, uint64_t frame)
{
    put_picture(replay, phrase("%s_%04" PRIu64 ".png", (const char *)name, frame).text);
    return true;
}

void put_pictures(const char *name, Fault fault)
{
    Error error;
    Replay *replay = open_faulty(fault, TIMING_FAST);
    assert_ok(replay_each_frame(replay, put_frame, (void *)name, &error), error);
    put_picture(replay, phrase("%s.png", name).text);
    replay_close(replay);
}

typedef struct LogWriter {
    FILE *file;
    const Sst *sst;
    bool overlaps;
    Clock clock;
    uint64_t triangles;
    SstEvent pixels[WIDTH * HEIGHT];
    size_t count;
} LogWriter;

static void put_event(LogWriter *writer, SstEvent event, SstEventKind kind)
{
    LoggedEvent logged = {.kind = kind};
    event.kind = kind;
    event.clock = writer->clock += 3;
    sst_event_values(&event, logged.values);
    fprintf(writer->file, "%ju\t%s\n", (uintmax_t)event.clock,
            logged_event_text(&logged, '\t').text);
}

static void put_pixels(LogWriter *writer, size_t left)
{
    while (writer->count > left) {
        put_event(writer, writer->pixels[--writer->count], SST_EVENT_ISSUE);
        put_event(writer, writer->pixels[writer->count], SST_EVENT_RETIRE);
    }
}

static void note_event(void *user, const SstEvent *event)
{
    LogWriter *writer = user;
    if (event->kind == SST_EVENT_RETIRE)
        writer->pixels[writer->count++] = *event;
    if (event->kind != SST_EVENT_COMMAND)
        return;
    put_pixels(writer, writer->overlaps ? writer->count / 2 : 0);
    put_event(writer, *event, SST_EVENT_COMMAND);
    put_pixels(writer, 0);
}

static void run_logged(Replay *replay, LogWriter *writer)
{
    Error error;
    assert_ok(replay_run(replay, CLOCK_NEVER, &error), error);
    replay_close(replay);
    fclose(writer->file);
    free(writer);
}

static LogWriter *open_log(const char *name, Replay *replay)
{
    LogWriter *writer = calloc(1, sizeof *writer);
    writer->file = fopen(put_text(name, "").text, "w");
    writer->sst = replay_sst(replay);
    return writer;
}

void put_event_log(const char *name, Fault fault, bool overlaps)
{
    Replay *replay = open_faulty(fault, TIMING_EXACT);
    LogWriter *writer = open_log(name, replay);
    writer->overlaps = overlaps;
    sst_observe(replay_sst(replay), (SstObserver){writer, .event = note_event});
    run_logged(replay, writer);
}

static void put_triangle_line(LogWriter *writer, const uint32_t *word)
{
    const uint32_t *vertex = &word[REG_VERTEX_AX];
    fprintf(writer->file,
            "{\"stage\":\"triangle\",\"origin\":0,\"primitive_id\":%" PRIu64
            ",\"vertex_ax\":%u,\"vertex_ay\":%u,\"vertex_bx\":%u,\"vertex_by\":%u,\"vertex_cx\":%u,"
            "\"vertex_cy\":%u,"
            "\"fbz_color_path\":%u,\"texture_mode_0\":%u,\"tlod_0\":%u}\r\n",
            writer->triangles++, vertex[0], vertex[1], vertex[2], vertex[3], vertex[4], vertex[5],
            word[REG_FBZ_COLOR_PATH], word[REG_TEXTURE_MODE],
            field_with(LOD_MIN, 16) |
                field_with(LOD_MAX, 16)); /* a wrong mip is then the TMU's own */
}

static void note_fragment(void *user, const SstFragment *fragment)
{
    LogWriter *writer = user;
    if (fragment_origin(writer->sst, fragment).triangle > writer->triangles)
        put_triangle_line(writer, fragment->registers->word);
    if (!fragment->triangle || !fragment->mode->textured)
        return;
    PixelSteps steps = fragment_steps(writer->sst, fragment);
    const int64_t *at = steps.parameters;
    Color color = steps.texture;
    fprintf(writer->file,
            "{\"stage\":\"tmu_input\",\"tmu\":0,\"x\":%d,\"y\":%d,\"s\":%" PRId64 ",\"t\":%" PRId64
            ",\"w\":%" PRId64 "}\n",
            fragment->x, fragment->y, at[PARAMETER_S], at[PARAMETER_T], at[PARAMETER_W]);
    fprintf(writer->file,
            "{\"stage\":\"tmu_output\",\"tmu\":0,\"x\":%d,\"y\":%d,\"lod\":%u,\"texture_r\":%u,"
            "\"texture_g\":%u,\"texture_b\":%u,\"texture_a\":%u}\n\n",
            fragment->x, fragment->y, steps.tmu.level, color[RED], color[GREEN], color[BLUE],
            color[ALPHA]);
}

void put_stage_log(const char *name, Fault fault)
{
    Replay *replay = open_faulty(fault, TIMING_FAST);
    LogWriter *writer = open_log(name, replay);
    sst_observe_fragments(replay_sst(replay), (SstFragmentObserver){writer, note_fragment});
    run_logged(replay, writer);
}
