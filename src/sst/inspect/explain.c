/* `why`: each stalled stage says what it waits for, and names the stage that is to blame. */
#include "sst/inspect/explain.h"

#include <inttypes.h>

#define ROOT SST_STAGES

static bool is_stalled(const Sst *sst, SstStage stage)
{
    return sst_is_stall(sst_reason(sst, stage));
}

#define SAY(why, stage, format, ...)                                                               \
    prose((why)->out, sst_stage_name(stage), "%s: " format,                                        \
          sst_cause_name(sst_stage_cause((why)->sst, stage)), __VA_ARGS__)

/* Something waits for the FBI and the TMU to be idle. */
static SstStage blame_units(const Explanation *why)
{
    const Sst *sst = why->sst;
    if (sst->fbi.phase != FBI_IDLE)
        return SST_STAGE_WALKER;
    if (sst->now < sst->busy_until)
        prose(why->out, "cause", "They are busy until clock %" PRIu64 "%s.", sst->busy_until,
              sst->config.timing == TIMING_FAST ? "; only --timing exact can say with what" : "");
    else if (sst->tmu.upload.lanes)
        prose(why->out, "", "The TMU has a texture write to make.");
    else if (sst->tmu.cache.fills.used)
        prose(why->out, "cause",
              "The TMU still waits for a line that it prefetched (sst.prefetch).");
    else
        prose(why->out, "", "They have just finished.");
    return is_stalled(sst, SST_STAGE_MEMORY) ? SST_STAGE_MEMORY : ROOT;
}

static SstStage explain_gate(const Explanation *why, SstStage stage, const SstAccess *access)
{
    const Sst *sst = why->sst;
    Phrase name = name_access(access);
    switch (sst_reason(sst, stage)) {
    case SST_COMMAND_FULL:
        SAY(why, stage, "%s, at the head, waits for the one command register.", name.text);
        return SST_STAGE_COMMAND;
    case SST_PIPELINE_BUSY:
        SAY(why, stage, "%s cannot start until the FBI and the TMU are idle.", name.text);
        return blame_units(why);
    case SST_WRITE_DRAIN:
        SAY(why, stage, "%s waits for the last pixels to reach memory.", name.text);
        return explain_write_queue(why);
    default:
        SAY(why, stage, "%s waits for the swap before it.", name.text);
        if (video_swap_pending(&sst->video))
            prose(why->out, "cause", "The swap waits for the retrace, at clock %" PRIu64 ".",
                  sst->video.swap_due);
        return ROOT;
    }
}

static SstStage explain_host(const Explanation *why)
{
    const Sst *sst = why->sst;
    if (sst_reason(sst, SST_STAGE_HOST) == SST_FIFO_FULL) {
        SAY(why, SST_STAGE_HOST, "a write finds no room in the FIFO, which holds %u (%s).",
            fifo_capacity(sst),
            frontend_memory_fifo_depth(&sst->frontend) ? "sst.fifo and the memory FIFO"
                                                       : "sst.fifo");
        return SST_STAGE_FIFO;
    }
    SAY(why, SST_STAGE_HOST, "%s", "a read of anything but status waits until the card is idle.");
    return frontend_fifo_level(&sst->frontend) ? SST_STAGE_FIFO
           : sst->frontend.has_command         ? SST_STAGE_COMMAND
                                               : blame_units(why);
}

/* Pixels are in flight, and leave in order. */
static SstStage blame_oldest_pixel(const Explanation *why)
{
    if (is_stalled(why->sst, SST_STAGE_RETIRE))
        return SST_STAGE_RETIRE;
    if (is_stalled(why->sst, SST_STAGE_JOIN))
        return SST_STAGE_JOIN;
    prose(why->out, "cause",
          "Nothing further on is stalled in this clock. Pixels leave in order, one a clock, and "
          "each takes at least %d clocks in the TMU and %d in the FBI.",
          TMU_FRONT_CLK + TMU_BACK_CLK, PIXEL_PIPELINE_CLK);
    return ROOT;
}

static SstStage explain_miss(const Explanation *why, SstStage stage, const FbiPixel *pixel)
{
    const Sst *sst = why->sst;
    SstReason reason = sst_reason(sst, stage);
    if (reason == SST_TEXTURE_MISS) {
        SAY(why, stage, "the ROB's head, %s, has no texel yet.", name_pixel(pixel).text);
        return explain_texel(why, &sst->tmu.slots[queue_head(&sst->tmu.rob)]);
    }
    BufferKind kind = reason == SST_AUX_MISS ? BUFFER_AUX : BUFFER_COLOR;
    SAY(why, stage, "%s waits for what the %s buffer holds.",
        inspect_has_triangle(sst) ? name_pixel(pixel).text : name_work(sst).text,
        buffer_name(kind));
    return stage == SST_STAGE_JOIN ? explain_read_cache(why, kind) : explain_serial_read(why, kind);
}

static SstStage explain_walker(const Explanation *why)
{
    const Sst *sst = why->sst;
    const Fbi *fbi = &sst->fbi;
    const SstStage stage = SST_STAGE_WALKER;
    switch (sst_reason(sst, stage)) {
    case SST_NO_CREDIT:
        SAY(why, stage, "it may have %s in flight (sst.credits), and has.",
            phrase_count(fbi->credit_limit, "pixel").text);
        return blame_oldest_pixel(why);
    case SST_ISSUE_FULL:
        SAY(why, stage, "%s", "its last pixel is still in the issue register.");
        return SST_STAGE_ISSUE;
    case SST_PIXEL_DRAIN:
        SAY(why, stage, "it has covered the triangle, but the next cannot begin with %s in flight.",
            phrase_count(queue_level(&fbi->credits), "pixel").text);
        return blame_oldest_pixel(why);
    case SST_WRITE_DRAIN:
        SAY(why, stage, "%s ends only when the write combiners are empty.", name_work(sst).text);
        return explain_combiners(why);
    case SST_WRITE_BACKPRESSURE:
        SAY(why, stage, "a write combiner refuses a pixel of %s.", name_work(sst).text);
        return explain_combiners(why);
    default: return explain_miss(why, stage, &fbi->serial.pixel);
    }
}

static SstStage explain_issue(const Explanation *why)
{
    const Sst *sst = why->sst;
    Phrase pixel = name_pixel(pixel_numbered(sst, sst->fbi.credits.in - 1));
    if (sst_reason(sst, SST_STAGE_ISSUE) == SST_ROB_FULL)
        SAY(why, SST_STAGE_ISSUE, "%s finds no room in the TMU's reorder buffer, of %s (sst.rob).",
            pixel.text, phrase_count(sst->tmu.rob_slots, "slot").text);
    else
        SAY(why, SST_STAGE_ISSUE,
            "%s would hit a read cache, but the join has not taken that cache's last answer.",
            pixel.text);
    return blame_oldest_pixel(why);
}

static SstStage explain_texture_cache(const Explanation *why)
{
    const Tmu *tmu = &why->sst->tmu;
    unsigned slot = tmu->cache.replay[queue_head(&tmu->cache.replays)].slot;
    SAY(why, SST_STAGE_TEXTURE_CACHE, "the replay queue holds %u of %u look-ups, first %s.",
        queue_level(&tmu->cache.replays), tmu->cache.replay_slots,
        name_pixel(inspect_slot_pixel(why->sst, slot)).text);
    return queue_empty(&tmu->cache.replays) ? ROOT : explain_texel(why, &tmu->slots[slot]);
}

static SstStage explain_cache(const Explanation *why, SstStage stage, BufferKind kind)
{
    if (sst_reason(why->sst, stage) == SST_JOIN_WAIT) {
        SAY(why, stage, "%s", "the join has not taken its last answer.");
        return SST_STAGE_JOIN;
    }
    SAY(why, stage, "the oldest of %s has missed.",
        phrase_count(queue_level(&why->sst->fbi.caches[kind].waits), "look-up").text);
    return explain_read_cache(why, kind);
}

static SstStage explain_memory(const Explanation *why)
{
    if (sst_reason(why->sst, SST_STAGE_MEMORY) == SST_WRITE_BACKPRESSURE) {
        SAY(why, SST_STAGE_MEMORY, "%s", "the DDR's write queue is full.");
        return explain_write_queue(why);
    }
    SAY(why, SST_STAGE_MEMORY, "the DDR takes %s at a time (ddr.reads), and has as many.",
        phrase_count(why->sst->ddr->params.reads, "read").text);
    return ROOT;
}

static void explain_progress(const Explanation *why, SstStage stage)
{
    const Fbi *fbi = &why->sst->fbi;
    const Triangle *triangle = &fbi->draw.triangle;
    if (stage == SST_STAGE_WALKER && fbi->phase == FBI_STREAM)
        SAY(why, stage,
            "it is not stalled. It tries one pixel a clock, from the left edge of the triangle's "
            "box, and is in row %d of %d.",
            fbi->walker.y - triangle->rows.first + 1, span_length(triangle->rows));
    else if (stage == SST_STAGE_WALKER && fbi->phase != FBI_IDLE)
        SAY(why, stage, "it is not stalled, and goes on with %s.", name_work(why->sst).text);
    else
        SAY(why, stage, "%s", "it is not stalled.");
}

static SstStage explain_stage(const Explanation *why, SstStage stage)
{
    const Sst *sst = why->sst;
    if (!is_stalled(sst, stage)) {
        explain_progress(why, stage);
        return ROOT;
    }
    switch (stage) {
    case SST_STAGE_HOST: return explain_host(why);
    case SST_STAGE_FIFO: return explain_gate(why, stage, fifo_head(&sst->frontend.fifo));
    case SST_STAGE_COMMAND: return explain_gate(why, stage, &sst->frontend.command);
    case SST_STAGE_WALKER: return explain_walker(why);
    case SST_STAGE_ISSUE: return explain_issue(why);
    case SST_STAGE_TEXTURE_CACHE: return explain_texture_cache(why);
    case SST_STAGE_COLOR_CACHE: return explain_cache(why, stage, BUFFER_COLOR);
    case SST_STAGE_AUX_CACHE: return explain_cache(why, stage, BUFFER_AUX);
    case SST_STAGE_JOIN: return explain_miss(why, stage, pixel_numbered(sst, sst->fbi.shaded));
    case SST_STAGE_RETIRE:
        SAY(why, stage, "a write combiner refuses %s.",
            name_pixel(pixel_numbered(sst, sst->fbi.credits.out)).text);
        return explain_combiners(why);
    default: return explain_memory(why);
    }
}

static SstStage first_stalled(const Sst *sst)
{
    SstStage stage = 0;
    while (stage < SST_STAGES && !is_stalled(sst, stage))
        stage++;
    return stage;
}

/* Says where the walker's clocks go, unless it is stalled in a triangle that is well filled. */
static void explain_empty_walk(const Explanation *why)
{
    const Draw *draw = &why->sst->fbi.draw;
    const Triangle *triangle = &draw->triangle;
    uint64_t candidates = 0, pixels = 0;
    for (int y = triangle->rows.first; y <= triangle->rows.last; y++) {
        SstSpan span = triangle_row(triangle, y);
        candidates += (uint64_t)span_length(walker_candidates(draw, span));
        pixels += (uint64_t)span_length(span);
    }
    if (4 * pixels > candidates && is_stalled(why->sst, SST_STAGE_WALKER))
        return;
    SstSpan columns = span_intersect(triangle->columns, triangle->clip_columns);
    SstSpan rows = span_intersect(triangle->rows, triangle->clip_rows);
    bool is_outside = columns.last < columns.first || rows.last < rows.first;
    bool is_cut = span_length(columns) < span_length(triangle->columns) ||
                  span_length(rows) < span_length(triangle->rows);
    Phrase clip =
        phrase("The box lies %s outside the clip rectangle, (%d,%d) to (%d,%d), and the walker "
               "does not clip it (sst.clip_walk). ",
               is_outside ? "wholly" : "partly", triangle->clip_columns.first,
               triangle->clip_rows.first, triangle->clip_columns.last, triangle->clip_rows.last);
    prose(why->out, sst_cause_name(CAUSE_EMPTY_WALK),
          "The walker spends %s in the bounding box, (%d,%d) to (%d,%d), to find %s. %s%s",
          phrase_count(candidates, "clock").text, triangle->columns.first, triangle->rows.first,
          triangle->columns.last, triangle->rows.last, phrase_count(pixels, "pixel").text,
          is_cut ? clip.text : "",
          triangle->skips_empty ? ""
                                : "It starts every row at the left edge, and crosses an empty row "
                                  "whole (sst.skip_empty).");
}

static void name_culprit(const Explanation *why)
{
    const Sst *sst = why->sst;
    const Frontend *frontend = &sst->frontend;
    if (sst->fbi.phase == FBI_IDLE && frontend->has_command &&
        access_is_triangle(&frontend->command))
        prose(why->out, "next",
              "Triangle %" PRIu64 " is about to begin; `step triangle` goes there.",
              frontend->triangles + 1);
    if (sst->fbi.phase == FBI_IDLE)
        return;
    Phrase work = name_work(sst);
    if (inspect_has_triangle(sst))
        phrase_add(&work, ": %s", name_triangle(sst).text);
    prose(why->out, "drawing", "This is %s. It was sent %s.", work.text,
          why->past->sender(why->past->user, sst->fbi.access.number).text);
    if (inspect_has_triangle(sst))
        explain_empty_walk(why);
}

static void list_other_stalls(const Explanation *why)
{
    Phrase others = {""};
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        if (!why->told[stage] && is_stalled(why->sst, stage))
            phrase_add(&others, "%s%s (%s)", *others.text ? ", " : "", sst_stage_name(stage),
                       sst_reason_name(sst_reason(why->sst, stage)));
    prose(why->out, "also stalled", "%s", others.text);
}

void sst_explain(const Sst *sst, SstStage stage, const SstPast *past, const Paragraphs *out)
{
    Explanation why = {sst, past, out, {0}};
    if (stage == SST_STAGES)
        stage = first_stalled(sst);
    if (stage == SST_STAGES)
        prose(out, "voodoo", "%s",
              sst_progress(sst).at_rest ? "Nothing is stalled: it has no work."
                                        : "Nothing is stalled in this clock.");
    for (; stage != ROOT && !why.told[stage]; stage = explain_stage(&why, stage))
        why.told[stage] = true;
    name_culprit(&why);
    list_other_stalls(&why);
}
