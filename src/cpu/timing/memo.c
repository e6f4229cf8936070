#include "cpu/timing/memo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/timing/lookup.h"

/* Courses through blocks that have since been dropped sink to the end of a list, and are cut off.
 */
enum { ARENA_BYTES = 64 << 20, MAX_COURSES_FROM_MOMENT = 256 };

enum { SURPRISES_IN_A_PIECE = 2 };

/* A question and one of its answers, after which the course goes on with the next node. */
typedef struct Node {
    uint16_t question;
    uint16_t next_insn;
    union {
        struct {
            uint32_t argument, answer;
            uint32_t link; /* the place in the arena of the same question with another answer */
        };
        /* The last asks nothing, and says how the course ended. */
        struct {
            uint32_t clocks;
            uint32_t moment, tally; /* places in the arena */
        };
    };
} Node;

struct Course {
    Stretch stretch;
    Course *next;
    Node nodes[];
};

void memo_init(Memo *memo)
{
    memo->arena = alloc_zeroed(ARENA_BYTES);
    memo->moment = &memo->spare;
    memo->latest = memo->unrecorded;
    memo_clear(memo);
}

void memo_free(Memo *memo)
{
    free(memo->arena);
}

void memo_total(Memo *memo)
{
    for (unsigned bucket = 0; bucket < TALLY_BUCKETS; bucket++)
        for (Tally *tally = memo->tallies[bucket]; tally; tally = tally->next_in_bucket) {
            for (unsigned i = 0; i < TALLY_COUNT && tally->uses; i++)
                memo->totals[i] += tally->uses * tally->counts[i];
            tally->uses = 0;
        }
}

Pipeline *memo_edit(Memo *memo)
{
    memo->spare.pipeline = memo->moment->pipeline;
    memo->moment = &memo->spare;
    return &memo->spare.pipeline;
}

void memo_clear(Memo *memo)
{
    memo_total(memo);
    memo_edit(memo);
    memmove(memo->unrecorded, memo->latest, sizeof memo->unrecorded);
    memo->latest = memo->unrecorded;
    memo->full = false;
    memo->arena_used = sizeof(Node); /* a link of 0 is none */
    memset(memo->moments, 0, sizeof memo->moments);
    memset(memo->tallies, 0, sizeof memo->tallies);
}

static void *allocate(Memo *memo, size_t bytes)
{
    void *place = memo->arena + memo->arena_used;
    memo->arena_used += (bytes + sizeof(Node) - 1) / sizeof(Node) * sizeof(Node);
    return place;
}

static uint32_t link_to(const Memo *memo, const void *place)
{
    return (uint32_t)((const uint8_t *)place - memo->arena);
}

static uint32_t hash_of(const void *words, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t))
        hash = (hash + load_le32((const uint8_t *)words + at)) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(hash >> 40);
}

static Tally *intern_tally(Memo *memo, const uint32_t counts[TALLY_COUNT])
{
    size_t bytes = TALLY_COUNT * sizeof *counts;
    Tally **bucket = &memo->tallies[hash_of(counts, bytes) % TALLY_BUCKETS], *tally = *bucket;
    while (tally && memcmp(tally->counts, counts, bytes) != 0)
        tally = tally->next_in_bucket;
    if (!tally) {
        tally = allocate(memo, sizeof *tally);
        *tally = (Tally){.next_in_bucket = *bucket};
        memcpy(tally->counts, counts, bytes);
        *bucket = tally;
    }
    return tally;
}

static Moment *intern_moment(Memo *memo, const Pipeline *pipeline)
{
    Moment **bucket = &memo->moments[hash_of(pipeline, sizeof *pipeline) % MOMENT_BUCKETS];
    Moment *moment = *bucket;
    while (moment && memcmp(&moment->pipeline, pipeline, sizeof *pipeline) != 0)
        moment = moment->next_in_bucket;
    if (!moment) {
        moment = allocate(memo, sizeof *moment);
        *moment = (Moment){.next_in_bucket = *bucket, .pipeline = *pipeline};
        *bucket = moment;
    }
    return moment;
}

static void begin_run(Run *run, Cpu *cpu, unsigned answered)
{
    Memo *memo = &cpu->timing.memo;
    *run = (Run){.pipeline = memo->moment->pipeline,
                 .cpu = cpu,
                 .profile = cpu->timing.profile,
                 .params = &cpu->config.params,
                 .asked = memo->asked,
                 .answered_count = answered};
}

/* Returns false if the memo is not to take anything more in. */
static bool end_run(Cpu *cpu, const Run *run)
{
    Memo *memo = &cpu->timing.memo;
    for (unsigned i = 0; i < TALLY_COUNT; i++)
        memo->totals[i] += memo->unrecorded[i] = run->tally[i];
    memo->latest = memo->unrecorded;
    cpu->cycles += run->elapsed;

    size_t most =
        sizeof(Course) + (MAX_QUESTIONS + 4) * sizeof(Node) + sizeof(Tally) + sizeof(Moment);
    if (memo->arena_used + most > ARENA_BYTES)
        memo->full = cpu->leave = true;
    if (memo->full || cpu->config.plain) {
        *memo_edit(memo) = run->pipeline;
        return false;
    }
    memo->moment = intern_moment(memo, &run->pipeline);
    return true;
}

/* Writes the questions from `first` on, and the ending, at the arena's end. */
static void record(Memo *memo, const Run *run, unsigned first, unsigned next_insn)
{
    unsigned count = run->asked_count - first;
    Node *nodes = allocate(memo, (count + 1) * sizeof *nodes);
    for (unsigned i = 0; i < count; i++) {
        const Asked *asked = &run->asked[first + i];
        nodes[i] = (Node){.question = (uint16_t)asked->question,
                          .argument = asked->argument,
                          .answer = asked->answer};
    }
    nodes[count] = (Node){.question = ASK_NOTHING,
                          .next_insn = (uint16_t)next_insn,
                          .clocks = run->elapsed,
                          .moment = link_to(memo, memo->moment),
                          .tally = link_to(memo, intern_tally(memo, run->tally))};
}

/* Each miss, and each cost that depends on values, multiplies the courses that follow it. */
static bool was_surprised(const Run *run, unsigned first)
{
    const uint32_t usual = OUTCOME_SAME_DWORD | OUTCOME_CODE_PAGE;
    for (unsigned i = first; i < MIN(run->asked_count, MAX_QUESTIONS); i++)
        if (run->asked[i].answer & ~usual && outcome_job(run->asked[i].answer) != JOB_VGA_PLANES)
            return true;
    return false;
}

/*
 * Courses soon come to the same few states again, so a piece ends after a few surprises, and the
 * rest of the stretch is looked up from there.
 */
static unsigned run_piece(Run *run, Stretch stretch)
{
    unsigned number = stretch_first(stretch), last = stretch_last(stretch);
    if (!stretch.block) {
        cpu_pipeline_idle(run, stretch_exit(stretch).next_linear, last);
        return last + 1;
    }
    Exit exit = stretch_exit(stretch);
    for (unsigned surprises = 0; number <= last && surprises < SURPRISES_IN_A_PIECE; number++) {
        unsigned asked = run->asked_count;
        cpu_pipeline_run(run, stretch.block, number, number == last ? &exit : NULL);
        surprises += was_surprised(run, asked);
    }
    return number;
}

/* `fork` is the last node whose answer did not fit, or NULL for a stretch that is new. */
static NEVER_INLINE unsigned explore(Cpu *cpu, Stretch stretch, Node *fork, unsigned answered)
{
    Memo *memo = &cpu->timing.memo;
    Moment *start = memo->moment;
    Run run;
    begin_run(&run, cpu, answered);
    unsigned next = run_piece(&run, stretch);
    if (!end_run(cpu, &run) || start == &memo->spare || stretch.block == cpu->blocks.loose ||
        run.asked_count > MAX_QUESTIONS)
        return next;
    if (fork) {
        fork->link = link_to(memo, memo->arena + memo->arena_used);
    } else {
        Course *course = allocate(memo, sizeof *course);
        *course = (Course){stretch, start->courses};
        start->courses = course;
        memo->arena_used = link_to(memo, course->nodes);
    }
    record(memo, &run, fork ? answered - 1 : 0, next);
    return next;
}

static ALWAYS_INLINE bool same_stretch(const Stretch *a, Stretch b)
{
    return a->block == b.block && a->extent == b.extent;
}

/* Most moments have one or two courses. Further down a list, what is found moves to its front. */
static NEVER_INLINE Course *find_course(Moment *moment, Stretch stretch)
{
    unsigned seen = 0;
    for (Course **link = &moment->courses, *course; (course = *link); link = &course->next) {
        if (same_stretch(&course->stretch, stretch)) {
            *link = course->next;
            course->next = moment->courses;
            return moment->courses = course;
        }
        if (++seen == MAX_COURSES_FROM_MOMENT)
            course->next = NULL;
    }
    return NULL;
}

static ALWAYS_INLINE uint32_t answer_of(Cpu *cpu, Cursor *cursor, const Node *node)
{
    Caches *caches = &cpu->timing.caches;
    uint32_t answer = 0;
    bool quick =
        node->question == ASK_FETCH ? try_fetch(caches, cursor, node->argument)
        : node->question == ASK_LOAD
            ? try_load(caches, cursor, node->argument, &answer)
            : node->question == ASK_STORE && try_store(caches, cursor, node->argument, &answer);
    if (LIKELY(quick))
        return answer;
    if (node->question == ASK_FACTS)
        return cpu->reports.facts[node->argument];
    cursor_put_back(cpu, cursor);
    answer = caches_answer(cpu, node->question, node->argument);
    *cursor = cursor_take(cpu);
    return answer;
}

/* Times the stretch, or its first piece. Returns the number of the instruction after that. */
static ALWAYS_INLINE unsigned time_piece(Cpu *cpu, Stretch stretch)
{
    Memo *memo = &cpu->timing.memo;
    Course *course = memo->moment->courses;
    if (course && !same_stretch(&course->stretch, stretch))
        course = course->next;
    if (UNLIKELY(!course || !same_stretch(&course->stretch, stretch))) {
        course = find_course(memo->moment, stretch);
        if (!course)
            return explore(cpu, stretch, NULL, 0);
    }

    Node *node = course->nodes;
    Cursor cursor = cursor_take(cpu);
    for (Asked *asked = memo->asked; node->question != ASK_NOTHING; node++, asked++) {
        uint32_t answer = asked->answer = answer_of(cpu, &cursor, node);
        while (UNLIKELY(node->answer != answer)) {
            if (UNLIKELY(!node->link)) {
                cursor_put_back(cpu, &cursor);
                return explore(cpu, stretch, node, (unsigned)(asked - memo->asked) + 1);
            }
            node = (Node *)(memo->arena + node->link);
        }
    }
    cursor_put_back(cpu, &cursor);
    Tally *tally = (Tally *)(memo->arena + node->tally);
    tally->uses++;
    memo->latest = tally->counts;
    memo->moment = (Moment *)(memo->arena + node->moment);
    cpu->cycles += node->clocks;
    return node->next_insn;
}

void memo_time(Cpu *cpu, Stretch stretch)
{
    for (;;) {
        unsigned next = time_piece(cpu, stretch);
        if (LIKELY(next > stretch_last(stretch)))
            return;
        stretch.extent += next - stretch_first(stretch);
    }
}

void memo_time_handler_entry(Cpu *cpu)
{
    Run run;
    begin_run(&run, cpu, 0);
    cpu_pipeline_enter_handler(&run, (Exit){.next_linear = cpu->segments[CS].base + cpu->eip});
    end_run(cpu, &run);
}
