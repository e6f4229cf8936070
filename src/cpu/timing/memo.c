#include "cpu/timing/memo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/timing/lookup.h"

/* Courses through blocks that have since been dropped sink to the end of a list, and are cut off.
 */
enum { ARENA_BYTES = 48 << 20, MAX_COURSES_FROM_MOMENT = 256 };

/* A question and one of its answers, after which the course goes on with the next node. */
typedef struct Node {
    uint32_t question, argument, answer;
    /* Places in the arena: the same question with another answer, or for ASK_NOTHING the Ending. */
    uint32_t link;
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
    for (Ending *ending = memo->endings; ending; ending = ending->next) {
        for (unsigned i = 0; i < TALLY_COUNT && ending->uses; i++)
            memo->totals[i] += ending->uses * ending->tally[i];
        ending->uses = 0;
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
    memo->endings = NULL;
    memo->full = false;
    memo->arena_used = sizeof(Node); /* a link of 0 is none */
    memset(memo->buckets, 0, sizeof memo->buckets);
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

static Moment *intern(Memo *memo, const Pipeline *pipeline)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < sizeof *pipeline; at += sizeof(uint32_t))
        hash = (hash + load_le32((const uint8_t *)pipeline + at)) * UINT64_C(0x9E3779B97F4A7C15);
    Moment **bucket = &memo->buckets[(hash >> 40) % MEMO_BUCKETS], *moment = *bucket;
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

    size_t most =
        sizeof(Course) + (MAX_QUESTIONS + 4) * sizeof(Node) + sizeof(Ending) + sizeof(Moment);
    if (memo->arena_used + most > ARENA_BYTES)
        memo->full = cpu->leave = true;
    if (memo->full || cpu->config.plain) {
        *memo_edit(memo) = run->pipeline;
        return false;
    }
    memo->moment = intern(memo, &run->pipeline);
    return true;
}

/* Writes the questions from `first` on, and the ending, at the arena's end. */
static void record(Memo *memo, const Run *run, unsigned first)
{
    unsigned count = run->asked_count - first;
    Node *nodes = allocate(memo, (count + 1) * sizeof *nodes);
    for (unsigned i = 0; i < count; i++) {
        const Asked *asked = &run->asked[first + i];
        nodes[i] = (Node){asked->question, asked->argument, asked->answer, 0};
    }
    Ending *ending = allocate(memo, sizeof *ending);
    *ending = (Ending){.moment = memo->moment, .clocks = run->elapsed, .next = memo->endings};
    memcpy(ending->tally, run->tally, sizeof ending->tally);
    memo->endings = ending;
    nodes[count] = (Node){.question = ASK_NOTHING, .link = link_to(memo, ending)};
}

/* `fork` is the last node whose answer did not fit, or NULL for a stretch that is new. */
static NEVER_INLINE uint32_t explore(Cpu *cpu, Stretch stretch, Node *fork, unsigned answered)
{
    Memo *memo = &cpu->timing.memo;
    Moment *start = memo->moment;
    Run run;
    begin_run(&run, cpu, answered);
    const Block *block = stretch.block;
    if (block)
        cpu_pipeline_run(&run, block, &block->insns[stretch.first], &block->insns[stretch.last],
                         (Exit){stretch.jumped, stretch.repeating, stretch.next_linear});
    else
        cpu_pipeline_idle(&run, stretch.next_linear, stretch.first);

    if (!end_run(cpu, &run) || start == &memo->spare || block == cpu->blocks.loose ||
        run.asked_count > MAX_QUESTIONS)
        return run.elapsed;
    if (fork) {
        fork->link = link_to(memo, memo->arena + memo->arena_used);
    } else {
        Course *course = allocate(memo, sizeof *course);
        *course = (Course){stretch, start->courses};
        start->courses = course;
        memo->arena_used = link_to(memo, course->nodes);
    }
    record(memo, &run, fork ? answered - 1 : 0);
    return run.elapsed;
}

static ALWAYS_INLINE bool same_stretch(const Stretch *a, const Stretch *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static NEVER_INLINE Course *bring_to_front(Moment *moment, Stretch stretch)
{
    unsigned seen = 0;
    for (Course **link = &moment->courses, *course; (course = *link); link = &course->next) {
        if (same_stretch(&course->stretch, &stretch)) {
            *link = course->next;
            course->next = moment->courses;
            return moment->courses = course;
        }
        if (++seen == MAX_COURSES_FROM_MOMENT)
            course->next = NULL;
    }
    return NULL;
}

static ALWAYS_INLINE uint32_t answer_of(Cpu *cpu, const Node *node)
{
    uint32_t answer = 0;
    bool quick = node->question == ASK_FETCH ? try_fetch(&cpu->timing.caches, node->argument)
                 : node->question == ASK_LOAD
                     ? try_load(cpu, node->argument, &answer)
                     : node->question == ASK_STORE && try_store(cpu, node->argument, &answer);
    return LIKELY(quick) ? answer : caches_answer(cpu, node->question, node->argument);
}

uint32_t memo_time(Cpu *cpu, Stretch stretch)
{
    Memo *memo = &cpu->timing.memo;
    Course *course = memo->moment->courses;
    if (!course || !same_stretch(&course->stretch, &stretch)) {
        course = bring_to_front(memo->moment, stretch);
        if (UNLIKELY(!course))
            return explore(cpu, stretch, NULL, 0);
    }

    Node *node = course->nodes;
    for (Asked *asked = memo->asked; node->question != ASK_NOTHING; node++, asked++) {
        uint32_t answer = answer_of(cpu, node);
        asked->answer = answer;
        while (UNLIKELY(node->answer != answer)) {
            if (UNLIKELY(!node->link))
                return explore(cpu, stretch, node, (unsigned)(asked - memo->asked) + 1);
            node = (Node *)(memo->arena + node->link);
        }
    }
    Ending *ending = (Ending *)(memo->arena + node->link);
    ending->uses++;
    memo->moment = ending->moment;
    memo->latest = ending->tally;
    return ending->clocks;
}

uint32_t memo_time_handler_entry(Cpu *cpu)
{
    Run run;
    begin_run(&run, cpu, 0);
    cpu_pipeline_enter_handler(&run, (Exit){.next_linear = cpu->segments[CS].base + cpu->eip});
    end_run(cpu, &run);
    return run.elapsed;
}
