#include "cpu/timing/memo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/timing/replay.h"

/* Courses through blocks that have been dropped sink to the end of a list, and are cut off. */
enum { ARENA_BYTES = 64 << 20, MAX_COURSES_IN_LIST = 128 };

enum { SURPRISES_IN_A_PIECE = 2 };

void memo_init(Memo *memo)
{
    memo->arena = alloc_zeroed(ARENA_BYTES);
    ((Course *)memo->arena)->stretch = UINT64_MAX;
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
    memo->arena_used = sizeof(Course); /* place 0 is none: a course that matches nothing */
    memset(memo->moments, 0, sizeof memo->moments);
    memset(memo->tallies, 0, sizeof memo->tallies);
}

static void *allocate(Memo *memo, size_t bytes)
{
    memo->arena_used += -memo->arena_used % sizeof(uint64_t);
    void *place = memo->arena + memo->arena_used;
    memo->arena_used += bytes;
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

/* The quick ways take the paging mode from the block, and not from each question. */
static NodeKind kind_of(const Asked *asked, bool paged)
{
    bool same_mode =
        paged == ((asked->argument &
                   (asked->question == ASK_FETCH ? ARGUMENT_PAGED : ARGUMENT_ACCESS_PAGED)) != 0);
    switch (asked->question) {
    case ASK_FETCH: return !same_mode ? NODE_OTHER : asked->answer ? NODE_FETCH : NODE_FETCH_HIT;
    case ASK_LOAD: return !same_mode ? NODE_OTHER : asked->answer ? NODE_LOAD : NODE_LOAD_HIT;
    case ASK_STORE: return same_mode ? NODE_STORE : NODE_OTHER;
    case ASK_FACTS: return NODE_FACTS;
    default: return NODE_OTHER;
    }
}

/* Writes the questions from `first` on, and the ending, at the arena's end. */
static void record(Memo *memo, const Run *run, unsigned first, bool paged, unsigned next_insn)
{
    Node *node = allocate(memo, (run->asked_count - first + 1) * sizeof *node);
    for (unsigned number = first; number < run->asked_count; number++) {
        const Asked *asked = &run->asked[number];
        *node++ = (Node){.kind = (uint8_t)kind_of(asked, paged),
                         .question = (uint8_t)asked->question,
                         .number = (uint16_t)number,
                         .argument = asked->argument,
                         .answer = asked->answer};
    }
    *node = (Node){.kind = NODE_END,
                   .number = (uint16_t)next_insn,
                   .clocks = run->elapsed,
                   .moment = link_to(memo, memo->moment),
                   .tally = link_to(memo, intern_tally(memo, run->tally))};
}

static const Node *node_before(const Memo *memo, const Node *node)
{
    return node[-1].kind == NODE_FORK ? memo_at(memo, node[-1].link) : node - 1;
}

/* A replay keeps no list of its answers, since the way back from its last node gives them. */
static unsigned recall_answers(Memo *memo, const Node *last, uint32_t answer)
{
    memo->asked[last->number].answer = answer;
    for (const Node *node = last; node->number > 0;) {
        node = node_before(memo, node);
        memo->asked[node->number].answer = node->answer;
    }
    return last->number + 1u;
}

static bool is_paged(const Cpu *cpu, Stretch stretch)
{
    return !(stretch & STRETCH_IDLE) && block_mode(cpu->block) & MODE_PAGED;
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
    const Cpu *cpu = run->cpu;
    uint32_t place = bits(stretch, STRETCH_FIRST_SHIFT - 1, STRETCH_LAST_SHIFT);
    if (stretch & STRETCH_IDLE) {
        cpu_pipeline_idle(run, bits(stretch, 63, 32), (Reason)place);
        return 0;
    }
    unsigned number = bits(stretch, 31, STRETCH_FIRST_SHIFT);
    unsigned last = ((const Insn *)(cpu->blocks.arena + (place << STRETCH_LAST_SHIFT)))->number;
    Exit exit = {stretch & STRETCH_JUMPED, stretch & STRETCH_REPEATING, bits(stretch, 63, 32)};
    for (unsigned surprises = 0; number <= last && surprises < SURPRISES_IN_A_PIECE; number++) {
        unsigned asked = run->asked_count;
        cpu_pipeline_run(run, cpu->block, number, number == last ? &exit : NULL);
        surprises += was_surprised(run, asked);
    }
    return number <= last ? number : 0;
}

unsigned memo_explore(Cpu *cpu, Stretch stretch, Node *fork, uint32_t answer)
{
    Memo *memo = &cpu->timing.memo;
    Moment *start = memo->moment;
    Run run;
    begin_run(&run, cpu, fork ? recall_answers(memo, fork, answer) : 0);
    unsigned next = run_piece(&run, stretch);
    bool loose = !(stretch & STRETCH_IDLE) && cpu->block == cpu->blocks.loose;
    if (!end_run(cpu, &run) || start == &memo->spare || loose || run.asked_count > MAX_QUESTIONS)
        return next;
    if (fork) {
        Node *sign = allocate(memo, sizeof *sign);
        *sign = (Node){.kind = NODE_FORK,
                       .link = fork->number ? link_to(memo, node_before(memo, fork)) : 0};
        fork->link = link_to(memo, sign + 1);
    } else {
        uint32_t *list = courses_like(start, stretch);
        Course *course = allocate(memo, sizeof *course);
        *course = (Course){.stretch = stretch, .next = *list};
        *list = link_to(memo, course);
    }
    record(memo, &run, fork ? fork->number : 0, is_paged(cpu, stretch), next);
    return next;
}

/* What is found moves to the front. */
Course *memo_find_course(Memo *memo, Stretch stretch)
{
    uint32_t *list = courses_like(memo->moment, stretch), *link = list;
    for (unsigned seen = 1; *link; seen++) {
        Course *course = memo_at(memo, *link);
        if (course->stretch == stretch) {
            *link = course->next;
            course->next = *list;
            *list = link_to(memo, course);
            return course;
        }
        if (seen == MAX_COURSES_IN_LIST)
            course->next = 0;
        link = &course->next;
    }
    return NULL;
}

void memo_time(Cpu *cpu, Stretch stretch)
{
    if (is_paged(cpu, stretch))
        replay(cpu, stretch, true);
    else
        replay(cpu, stretch, false);
}

void memo_time_handler_entry(Cpu *cpu)
{
    Run run;
    begin_run(&run, cpu, 0);
    cpu_pipeline_enter_handler(&run, (Exit){.next_linear = cpu->segments[CS].base + cpu->eip});
    end_run(cpu, &run);
}
