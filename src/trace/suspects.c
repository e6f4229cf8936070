/*
 * This is spectrum-based fault localisation. A replay notes which jobs have a part in each pixel.
 * A job that has the same part in many pixels that are right is less likely to be at fault than one
 * whose pixels are all wrong.
 */
#include "trace/suspects.h"

#include <stdlib.h>

#include "base/alloc.h"

typedef enum {
    ROLE_DRAWN,     /* it wrote the colour, or one that was blended into it */
    ROLE_REJECTED,  /* it came later, and wrote no colour */
    ROLE_DEPTH,     /* it wrote the depth that the opaque fragment passed against */
    ROLE_NEIGHBOUR, /* it came later, and drew an adjacent pixel */
    ROLES
} FragmentRole;

enum {
    NO_JOB,
    MAX_LAYERS = 8,
    MAX_PARTS = MAX_LAYERS + 2 + 8,
    CLEARING_ODDS = 4,  /* a job is cleared at a pixel by one that is so many times as likely */
    ROUNDING_STEPS = 2, /* a difference up to this is taken for one of arithmetic */
};

/* A command, or the LFB writes between two commands. */
typedef struct SuspectJob {
    FragmentOrigin origin;
    uint32_t wrong[ROLES], right[ROLES];
    uint32_t unblended; /* wrong pixels that hold just what it should have been blended over */
    bool is_convicted, is_suspected;
    size_t pixel; /* that made it so */
} SuspectJob;

typedef struct Layer {
    uint32_t job;
    uint16_t color; /* under it if it is drawn; otherwise what it would have written */
    bool is_drawn;
} Layer;

/* A pixel's last opaque fragment, and those after it. */
typedef struct LayerStack {
    Layer opaque, later[MAX_LAYERS];
    uint32_t count, top, depth_writer, depth_under_opaque;
    uint16_t color;
    bool overflowed;
} LayerStack;

typedef struct JobShare {
    uint32_t job;
    FragmentRole role;
    bool fits;       /* a fault of this job could give the other design's colour */
    bool is_undrawn; /* that colour is what lay under it */
    bool is_blended;
} JobShare;

typedef struct Search {
    const Sst *sst;
    const Bitmap *ours, *theirs;
    unsigned tolerance;
    uint32_t base, row_bytes;
    LayerStack *stacks;
    SuspectJob *jobs;
    uint32_t job_count, job_room;
} Search;

void suspects_add(Suspects *suspects, FragmentOrigin other)
{
    if (suspects->other_count < LISTED_SUSPECTS)
        suspects->others[suspects->other_count] = other;
    suspects->other_count++;
}

static bool theirs_is(const Search *search, size_t pixel, uint16_t color)
{
    return bitmap_steps_apart(search->theirs->pixels[pixel], color) <= search->tolerance;
}

static bool is_wrong(const Search *search, size_t pixel)
{
    return !theirs_is(search, pixel, search->ours->pixels[pixel]);
}

static uint32_t job_of(Search *search, const SstFragment *fragment)
{
    FragmentOrigin origin = fragment_origin(search->sst, fragment);
    const FragmentOrigin *last = &search->jobs[search->job_count - 1].origin;
    if (origin.command == last->command && origin.source == last->source)
        return search->job_count - 1;
    if (search->job_count == search->job_room) {
        search->job_room *= 2;
        search->jobs = alloc_resize(search->jobs, search->job_room * sizeof(SuspectJob));
    }
    search->jobs[search->job_count] = (SuspectJob){.origin = origin};
    return search->job_count++;
}

static void note_fragment(void *user, const SstFragment *fragment)
{
    Search *search = user;
    uint32_t offset = fragment->address[BUFFER_COLOR] - search->base;
    uint32_t x = offset % search->row_bytes / 2, y = offset / search->row_bytes;
    if (x >= search->ours->width || y >= search->ours->height)
        return;
    size_t pixel = (size_t)y * search->ours->width + x;
    LayerStack *stack = &search->stacks[pixel];
    const ShadeMode *mode = fragment->mode;
    Layer layer = {job_of(search, fragment), stack->color, fragment_writes(fragment, BUFFER_COLOR)};
    if (!layer.is_drawn && is_wrong(search, pixel))
        layer.color = mode ? fragment_steps(search->sst, fragment).value[BUFFER_COLOR]
                           : fragment->shaded.value[BUFFER_COLOR];

    if (layer.is_drawn && !(mode && mode->blended)) {
        stack->opaque = layer;
        stack->count = 0;
        stack->overflowed = false;
        stack->depth_under_opaque =
            mode && mode->depth_compare != COMPARE_ALWAYS ? stack->depth_writer : NO_JOB;
    } else if (stack->count < MAX_LAYERS) {
        stack->later[stack->count++] = layer;
    } else {
        stack->overflowed = true;
    }
    if (layer.is_drawn) {
        stack->top = layer.job;
        stack->color = fragment->shaded.value[BUFFER_COLOR];
    }
    if (fragment_writes(fragment, BUFFER_AUX))
        stack->depth_writer = layer.job;
}

static void watch(void *user, Sst *sst)
{
    Search *search = user;
    search->sst = sst;
    sst_observe_fragments(sst, (SstFragmentObserver){search, note_fragment});
}

static size_t add_part(JobShare *parts, size_t count, JobShare part)
{
    for (size_t i = 0; i < count; i++)
        if (parts[i].job == part.job && parts[i].role == part.role)
            return count;
    parts[count] = part;
    return count + (part.job != NO_JOB);
}

static size_t add_neighbours(const Search *search, size_t pixel, JobShare *parts, size_t count)
{
    int width = (int)search->ours->width, height = (int)search->ours->height;
    int x = (int)(pixel % width), y = (int)(pixel / width);
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, height - 1); row++) {
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, width - 1); column++) {
            uint32_t top = search->stacks[(size_t)row * width + column].top;
            if (top > search->stacks[pixel].top)
                count = add_part(parts, count, (JobShare){top, ROLE_NEIGHBOUR, .fits = true});
        }
    }
    return count;
}

/* A colour that was blended over is unknown, so then any fault under it fits. */
static size_t list_parts(const Search *search, size_t pixel, JobShare parts[MAX_PARTS])
{
    const LayerStack *stack = &search->stacks[pixel];
    size_t count = 0;
    bool is_blended_over = false;
    for (size_t i = stack->count; i--;) {
        const Layer *layer = &stack->later[i];
        bool same = theirs_is(search, pixel, layer->color);
        count = add_part(parts, count,
                         layer->is_drawn ? (JobShare){layer->job, ROLE_DRAWN, true, same, true}
                                         : (JobShare){layer->job, ROLE_REJECTED,
                                                      .fits = same || is_blended_over});
        is_blended_over |= layer->is_drawn;
    }
    bool is_undrawn = theirs_is(search, pixel, stack->opaque.color);
    count = add_part(parts, count,
                     (JobShare){stack->opaque.job, ROLE_DRAWN, true, .is_undrawn = is_undrawn});
    count = add_part(
        parts, count,
        (JobShare){stack->depth_under_opaque, ROLE_DEPTH, .fits = is_undrawn || is_blended_over});
    return add_neighbours(search, pixel, parts, count);
}

static void count_parts(Search *search, size_t pixel)
{
    JobShare parts[MAX_PARTS];
    bool wrong = is_wrong(search, pixel);
    for (size_t i = list_parts(search, pixel, parts); i--;) {
        SuspectJob *job = &search->jobs[parts[i].job];
        job->wrong[parts[i].role] += wrong && parts[i].fits;
        job->right[parts[i].role] += !wrong;
        job->unblended += wrong && parts[i].is_blended && parts[i].is_undrawn;
    }
}

static double odds_of(const Search *search, const JobShare *part)
{
    const SuspectJob *job = &search->jobs[part->job];
    /* A fragment that wrongly passes can let later ones pass too, and then no one colour fits. */
    bool fits = part->fits || (part->role == ROLE_REJECTED && job->wrong[ROLE_REJECTED]);
    double odds = fits ? (job->wrong[part->role] + 1.0) / (job->right[part->role] + 1.0) : 0;
    /* A fault beneath it would not give exactly those colours again and again. */
    return part->is_blended && job->unblended == job->wrong[ROLE_DRAWN] ? odds * job->unblended
                                                                        : odds;
}

static uint32_t wrong_pixels(const Search *search, const JobShare *part)
{
    return search->jobs[part->job].wrong[part->role];
}

/*
 * The parts in a wrong pixel that are not cleared. A rejected fragment also stays if its job would
 * explain more of the wrong pixels than the likeliest does.
 */
static size_t list_suspects(const Search *search, size_t pixel, JobShare parts[MAX_PARTS])
{
    size_t count = list_parts(search, pixel, parts), kept = 0;
    JobShare best = {.job = NO_JOB};
    for (size_t i = 0; i < count; i++)
        if (odds_of(search, &parts[i]) > odds_of(search, &best))
            best = parts[i];
    for (size_t i = 0; i < count; i++) {
        JobShare part = parts[i];
        bool explains_more = part.role == ROLE_REJECTED && part.fits &&
                             wrong_pixels(search, &part) > wrong_pixels(search, &best);
        if (explains_more || odds_of(search, &part) * CLEARING_ODDS > odds_of(search, &best))
            parts[kept++] = part;
    }
    return kept;
}

/* A few pixels of a foreign colour, in a job that is otherwise right, may be a later job's. */
static bool may_be_stray(const Search *search, size_t pixel, const JobShare *part)
{
    return search->stacks[pixel].overflowed ||
           (part->role == ROLE_DRAWN && !part->is_undrawn && part->job + 1 < search->job_count &&
            odds_of(search, part) * CLEARING_ODDS < 1 &&
            bitmap_steps_apart(search->ours->pixels[pixel], search->theirs->pixels[pixel]) >
                ROUNDING_STEPS);
}

static void convict(Search *search, size_t pixel)
{
    JobShare parts[MAX_PARTS];
    if (list_suspects(search, pixel, parts) != 1 || may_be_stray(search, pixel, parts))
        return;
    SuspectJob *job = &search->jobs[parts->job];
    job->pixel = job->is_convicted ? job->pixel : pixel;
    job->is_convicted = true;
}

/* Returns whether a job that has no part in the pixel may have written it. */
static bool suspect(Search *search, size_t pixel)
{
    JobShare parts[MAX_PARTS];
    size_t count = list_suspects(search, pixel, parts);
    for (size_t i = 0; i < count; i++)
        if (search->jobs[parts[i].job].is_convicted)
            return false;
    for (size_t i = 0; i < count; i++) {
        SuspectJob *job = &search->jobs[parts[i].job];
        job->pixel = job->is_suspected ? job->pixel : pixel;
        job->is_suspected = true;
    }
    return count <= 1;
}

static PictureBlame weigh(Search *search)
{
    size_t pixels = (size_t)search->ours->width * search->ours->height, shown = 0;
    PictureBlame blame = {0};
    for (size_t pixel = 0; pixel < pixels; pixel++)
        count_parts(search, pixel);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        if (is_wrong(search, pixel))
            convict(search, pixel);
    for (size_t pixel = pixels; pixel--;) {
        if (is_wrong(search, pixel)) {
            blame.may_be_stray |= suspect(search, pixel);
            shown = pixel;
        }
    }

    Suspects *suspects = &blame.suspects;
    for (const SuspectJob *job = search->jobs;
         job < search->jobs + search->job_count && !suspects->is_named; job++) {
        if (job->is_convicted || (job->is_suspected && !suspects->other_count))
            shown = job->pixel;
        suspects->is_named = job->is_convicted;
        if (job->is_convicted)
            suspects->named = job->origin;
        else if (job->is_suspected)
            suspects_add(suspects, job->origin);
    }
    blame.x = (unsigned)(shown % search->ours->width);
    blame.y = (unsigned)(shown / search->ours->width);
    return blame;
}

bool picture_find_suspects(Replay *replay, ColorBuffer buffer, const Bitmap *ours,
                           const Bitmap *theirs, unsigned tolerance, PictureBlame *blame,
                           Error *error)
{
    const Sst *sst = replay_sst(replay);
    Search search = {
        .ours = ours,
        .theirs = theirs,
        .tolerance = tolerance,
        .base = (uint32_t)bitmap_pixel_address(sst, buffer, 0, 0),
        .row_bytes = MAX(sst_layout(sst).row_bytes, 1),
        .stacks = alloc_zeroed((size_t)ours->width * ours->height * sizeof(LayerStack)),
        .jobs = alloc_zeroed(sizeof(SuspectJob)),
        .job_count = NO_JOB + 1,
        .job_room = NO_JOB + 1,
    };
    bool ok = replay_again(replay, watch, &search, error);
    if (ok)
        *blame = weigh(&search);
    free(search.stacks);
    free(search.jobs);
    return ok;
}
