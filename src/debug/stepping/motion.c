#include "debug/stepping/motion.h"

#include <errno.h>
#include <stdlib.h>

#define EVERY(count) ((1u << (count)) - 1)

/* `empty_walk` is no stall, but it is lost time, so a filter may name it. */
enum { VOODOO_WORDS = CAUSE_EMPTY_WALK + 1 };
enum { UNITS = UNIT_STALL + 1, FIRST_PLACE_WORD = VOODOO_WORDS + REASON_COUNT };

const char *debug_motion_unit_name(size_t unit)
{
    static const char *const names[UNITS] = {"clock",    "insn",  "call", "return", "command",
                                             "triangle", "pixel", "swap", "frame",  "stall"};
    return CHOICE_IN(names, unit);
}

const char *debug_motion_place_name(size_t place)
{
    static const char *const others[] = {"cpu", "voodoo"};
    return place < SST_STAGES ? sst_stage_name(place) : CHOICE_IN(others, place - SST_STAGES);
}

const char *debug_motion_reason_name(size_t index)
{
    if (index < VOODOO_WORDS)
        return sst_is_stall(index) ? sst_cause_name(index) : "";
    if (index >= FIRST_PLACE_WORD)
        return NULL;
    return index - VOODOO_WORDS == REASON_EXECUTING ? "" : cpu_reason_name(index - VOODOO_WORDS);
}

static const char *filter_words(size_t index)
{
    return index < FIRST_PLACE_WORD ? debug_motion_reason_name(index)
                                    : debug_motion_place_name(index - FIRST_PLACE_WORD);
}

const char *debug_motion_words(size_t index)
{
    return index < UNITS ? debug_motion_unit_name(index) : filter_words(index - UNITS);
}

static bool begins_with_digit(const Phrase *word)
{
    return *word->text >= '0' && *word->text <= '9';
}

static bool parse_least(const Phrase *word, StallFilter *filter, Error *error)
{
    Clock clocks;
    if (!parse_time(word->text, &clocks, error))
        return false;
    filter->least_clk = (uint32_t)MAX(clocks, 1);
    return clocks <= CLOCK_HZ || error_set(error, "a stall's least length may be up to 1s");
}

static bool parse_filter(const char *rest, StallFilter *filter, Error *error)
{
    uint64_t reasons = 0, places = 0;
    *filter = (StallFilter){.least_clk = 1};
    for (Phrase word; *(word = word_take(&rest)).text;) {
        size_t index;
        if (begins_with_digit(&word)) {
            if (!parse_least(&word, filter, error))
                return false;
        } else if (!word_choose(word.text, filter_words, "stall reason or stage", &index, error)) {
            return false;
        } else if (index < FIRST_PLACE_WORD) {
            reasons |= UINT64_C(1) << index;
        } else {
            places |= UINT64_C(1) << (index - FIRST_PLACE_WORD);
        }
    }
    /* A halted CPU is idle, not stalled, unless somebody asks for that. */
    if (!reasons)
        reasons = ~(UINT64_C(1) << (VOODOO_WORDS + REASON_HALTED) |
                    UINT64_C(1) << (VOODOO_WORDS + REASON_EXECUTING) |
                    UINT64_C(1) << CAUSE_EMPTY_WALK | EVERY(SST_LATENCY + 1));
    if (!places || bit(places, PLACE_VOODOO))
        places |= EVERY(places ? SST_STAGES : PLACE_ANY);
    filter->sst_reasons = reasons & EVERY(VOODOO_WORDS);
    filter->stages = filter->sst_reasons ? places & EVERY(SST_STAGES) : 0;
    filter->cpu_reasons =
        bit(places, PLACE_CPU) ? reasons >> VOODOO_WORDS & EVERY(REASON_COUNT) : 0;
    return filter->stages || filter->cpu_reasons ||
           error_set(error, "the CPU and the Voodoo do not stall for each other's reasons");
}

bool debug_motion_parse(const char *text, Motion *motion, Error *error)
{
    *motion = (Motion){.unit = UNIT_CLOCK, .count = 1};
    Phrase word = word_take(&text);
    Clock time;
    Error unused;
    if (parse_time(word.text, &time, &unused)) {
        motion->count = time;
        return words_end(text, error);
    }
    if (begins_with_digit(&word) || *word.text == '-') {
        char *end;
        errno = 0;
        motion->count = strtoull(word.text, &end, 10);
        if (*end || errno || *word.text == '-')
            return error_set(error, "N must be a whole number from 0 on, or a time, not \"%s\"",
                             word.text);
        word = word_take(&text);
    }
    if (!*word.text)
        return true;

    size_t unit;
    Phrase singular = phrase("%.*s", (int)strlen(word.text) - 1, word.text);
    bool plural = (word.text[strlen(singular.text)] | ' ') == 's' &&
                  word_find(singular.text, debug_motion_unit_name, &unit);
    if (!plural && !word_choose(word.text, debug_motion_unit_name, "unit", &unit, error))
        return false;
    motion->unit = unit;
    return unit == UNIT_STALL ? parse_filter(text, &motion->stalls, error) : words_end(text, error);
}

bool debug_motion_check(const Motion *motion, const Target *target, Error *error)
{
    const StallFilter *stalls = &motion->stalls;
    if (unit_is_code(motion->unit))
        return target_require_insns(target, error);
    if (motion->unit == UNIT_PIXEL)
        return target_require_exact(target, "the pixel pipeline", error);
    if (motion->unit != UNIT_STALL)
        return true;
    bool fast_timing_has_it =
        stalls->cpu_reasons >> REASON_VOODOO_FIFO ||
        (stalls->stages & EVERY(SST_STAGE_WALKER) && stalls->sst_reasons & EVERY(SST_NO_CREDIT));
    return (stalls->stages || target_require_cpu(target, error)) &&
           (fast_timing_has_it || target_require_exact(target, "that stall", error));
}
