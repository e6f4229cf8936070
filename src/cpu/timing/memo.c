#include "cpu/timing/memo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/timing/replay.h"

/* Courses through blocks that have been dropped sink to the end of a list, and are cut off. */
enum { ARENA_BYTES = 40 << 20, MAX_COURSES_IN_LIST = 128 };

enum { SURPRISES_IN_A_PIECE = 2 };

void memo_init(Memo *memo)
{
    memo->tables = alloc_pages(sizeof *memo->tables);
    memo->arena = alloc_pages(ARENA_BYTES);
    /* Place 0 is none: a course that matches nothing. */
    ((Course *)memo->arena)->stretch = UINT64_MAX;
    memo_clear(memo);
}

void memo_free(Memo *memo)
{
    free_pages(memo->tables, sizeof *memo->tables);
    free_pages(memo->arena, ARENA_BYTES);
}

void memo_total(Memo *memo)
{
    MemoTables *tables = memo->tables;
    for (unsigned tally = 1; tally < memo->tally_count; tally++) {
        for (unsigned i = 0; i < TALLY_COUNT && tables->tally_uses[tally]; i++)
            memo->totals[i] += tables->tally_uses[tally] * tables->tallies[tally].counts[i];
        tables->tally_uses[tally] = 0;
    }
}

Pipeline *memo_edit(Memo *memo)
{
    Pipeline *pipelines = memo->tables->pipelines;
    pipelines[0] = pipelines[memo->moment];
    memo->moment = 0;
    return pipelines;
}

uint32_t *memo_edit_latest(Memo *memo)
{
    Tally *tallies = memo->tables->tallies;
    tallies[0] = tallies[memo->latest];
    memo->latest = 0;
    return tallies->counts;
}

void memo_clear(Memo *memo)
{
    MemoTables *tables = memo->tables;
    memo_total(memo);
    memo_edit(memo);
    memo_edit_latest(memo);
    if (memo->moment_count > 1) {
        memset(tables->moment_index, 0, sizeof tables->moment_index);
        memset(tables->tally_index, 0, sizeof tables->tally_index);
        memset(tables->fork_guesses, 0, sizeof tables->fork_guesses);
    }
    memo->last_end = &memo->no_end;
    memo->full = false;
    memo->arena_used = sizeof(Course);
    memo->moment_count = memo->tally_count = 1;
}

static void *allocate(Memo *memo, size_t bytes)
{
    void *place = memo->arena + memo->arena_used;
    memo->arena_used += bytes;
    return place;
}

static uint32_t hash_of(const void *words, size_t bytes)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t))
        hash = (hash + load_le32((const uint8_t *)words + at)) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(hash >> 32);
}

/* An index's entry is an item's number, under the top of its hash, which spares most comparisons.
 */
static ALWAYS_INLINE uint32_t intern(const void *item, size_t bytes, void *items, uint32_t *count,
                                     uint32_t *index, uint32_t most)
{
    uint32_t hash = hash_of(item, bytes), slot = hash % (2 * most);
    for (; index[slot]; slot = (slot + 1) % (2 * most))
        if ((index[slot] ^ hash) < most &&
            memcmp((uint8_t *)items + index[slot] % most * bytes, item, bytes) == 0)
            return index[slot] % most;
    memcpy((uint8_t *)items + *count * bytes, item, bytes);
    index[slot] = (hash & -most) | *count;
    return (*count)++;
}

static uint32_t intern_tally(Memo *memo, const uint32_t counts[TALLY_COUNT])
{
    MemoTables *tables = memo->tables;
    return intern(counts, sizeof(Tally), tables->tallies, &memo->tally_count, tables->tally_index,
                  MAX_TALLIES);
}

static uint32_t intern_moment(Memo *memo, const Pipeline *pipeline)
{
    MemoTables *tables = memo->tables;
    tables->moments[memo->moment_count] = (Moment){0};
    return intern(pipeline, sizeof *pipeline, tables->pipelines, &memo->moment_count,
                  tables->moment_index, MAX_MOMENTS);
}

static void begin_run(Run *run, Cpu *cpu, unsigned answered)
{
    Memo *memo = &cpu->timing.memo;
    *run = (Run){.pipeline = *memo_pipeline(memo),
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
    uint32_t *latest = memo_edit_latest(memo);
    for (unsigned i = 0; i < TALLY_COUNT; i++)
        memo->totals[i] += latest[i] = run->tally[i];
    cpu->cycles += run->elapsed;

    if (memo->arena_used + sizeof(Course) + (MAX_QUESTIONS + 1) * sizeof(Node) > ARENA_BYTES ||
        memo->moment_count == MAX_MOMENTS || memo->tally_count == MAX_TALLIES)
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
    *node = (Node){.rest = next_insn,
                   .tally = intern_tally(memo, run->tally),
                   .clocks = run->elapsed,
                   .moment = memo->moment};
    node->kind = NODE_END;
}

static const Node *node_before(const Memo *memo, const Node *node)
{
    return node[-1].kind == NODE_FORK ? memo_at(memo, node[-1].previous) : node - 1;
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
    bool from_moment = memo->moment;
    uint32_t *list = courses_like(memo, stretch);
    Run run;
    begin_run(&run, cpu, fork ? recall_answers(memo, fork, answer) : 0);
    unsigned next = run_piece(&run, stretch);
    bool loose = !(stretch & STRETCH_IDLE) && cpu->block == cpu->blocks.loose;
    if (!end_run(cpu, &run) || !from_moment || loose || run.asked_count > MAX_QUESTIONS)
        return next;
    if (fork) {
        Node *sign = allocate(memo, sizeof *sign), *last = fork;
        *sign = (Node){.kind = NODE_FORK,
                       .previous = fork->number ? place_in(memo, node_before(memo, fork)) : 0,
                       .origin = place_in(memo, fork)};
        while (last->link)
            last = memo_at(memo, last->link);
        last->link = place_in(memo, sign + 1);
    } else {
        Course *course = allocate(memo, sizeof *course);
        *course = (Course){.stretch = stretch, .next = *list};
        *list = place_in(memo, course);
    }
    record(memo, &run, fork ? fork->number : 0, is_paged(cpu, stretch), next);
    return next;
}

/* What is found moves to the front. */
Course *memo_find_course(Memo *memo, Stretch stretch)
{
    uint32_t *list = courses_like(memo, stretch), *link = list;
    for (unsigned seen = 1; *link; seen++) {
        Course *course = memo_at(memo, *link);
        if (course->stretch == stretch) {
            *link = course->next;
            course->next = *list;
            *list = place_in(memo, course);
            return course;
        }
        if (seen == MAX_COURSES_IN_LIST)
            course->next = 0;
        link = &course->next;
    }
    return NULL;
}

/* A cost that depends on values has many answers, and walking their list would be slow. */
Node *memo_find_fork(Memo *memo, const Node *node, uint32_t answer)
{
    uint32_t origin = place_in(memo, node);
    uint32_t *guess =
        &memo->tables->fork_guesses[hash_to_bits((uint64_t)origin << 32 | answer, FORK_GUESS_BITS)];
    Node *fork = memo_at(memo, *guess);
    if (*guess && fork->answer == answer && fork[-1].origin == origin)
        return fork;
    for (uint32_t link = node->link; link; link = fork->link) {
        fork = memo_at(memo, link);
        if (fork->answer == answer) {
            *guess = link;
            return fork;
        }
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
