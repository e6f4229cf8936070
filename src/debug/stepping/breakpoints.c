#include "debug/stepping/breakpoints.h"

#include <ctype.h>
#include <inttypes.h>

enum { REGISTER_ADDRESSES = 0x400 };

static const char *const kind_names[] = {"code", "read",     "write", "access",   "port",
                                         "int",  "register", "pixel", "triangle", "if"};

static const char *kinds(size_t index)
{
    return CHOICE_IN(kind_names, index);
}

static const char *registers(size_t index)
{
    const char *name = sst_register_name((uint32_t)index * 4);
    return name ? name : index * 4 < REGISTER_ADDRESSES ? "" : NULL;
}

const char *debug_breakpoint_words(size_t index)
{
    return index < COUNT_OF(kind_names) ? kind_names[index]
                                        : registers(index - COUNT_OF(kind_names));
}

static bool take_register(const char **at, const Target *target, uint32_t *address, Error *error)
{
    const char *rest = *at;
    Phrase word = word_take(&rest);
    if (*word.text >= '0' && *word.text <= '9')
        return debug_expression_take_up_to(at, target, "a register's address",
                                           REGISTER_ADDRESSES - 4, address, error) &&
               (*address % 4 == 0 || error_set(error, "a register's address is a multiple of 4"));
    size_t index;
    bool ok = word_choose(word.text, registers, "Voodoo register", &index, error);
    *address = (uint32_t)index * 4;
    *at = rest;
    return ok;
}

static bool more_before_if(const char *rest)
{
    Phrase word = word_take(&rest);
    return *word.text && !word_is(&word, "if");
}

/* A breakpoint on a plain symbol follows its program, which need not be loaded yet. */
static bool take_address(const char **at, const Target *target, Breakpoint *to, uint32_t most,
                         Error *error)
{
    const char *rest = *at;
    Phrase word = word_take(&rest);
    if (!target || to->kind == BREAK_PORT ||
        word_find(word.text, debug_expression_names, &(size_t){0}) ||
        (rest[strspn(rest, BLANKS)] && strchr("+-*/%&|^<>", rest[strspn(rest, BLANKS)])) ||
        !symbols_find(target->symbols, word.text, &to->symbol))
        return debug_expression_take_up_to(at, target, "an address", most, &to->first, error);
    symbols_search(target->symbols, target_cpu(target));
    to->name = word;
    *at = rest;
    return true;
}

static bool take_place(const char **at, const Target *target, Breakpoint *to, Error *error)
{
    uint32_t most = to->kind == BREAK_PORT ? UINT16_MAX : UINT32_MAX;
    switch (to->kind) {
    case BREAK_CODE: return take_address(at, target, to, most, error);
    case BREAK_TRIANGLE:
        return debug_expression_take_up_to(at, target, "a triangle's number", most, &to->first,
                                           error) &&
               (to->first || !target || error_set(error, "triangles count from 1"));
    case BREAK_INTERRUPT:
        return debug_expression_take_up_to(at, target, "a vector", UINT8_MAX, &to->first, error);
    case BREAK_REGISTER: return take_register(at, target, &to->first, error);
    case BREAK_PIXEL:
        if (!debug_expression_take_up_to(at, target, "X", BITMAP_MAX_SIDE - 1, &to->x, error))
            return false;
        *at += strspn(*at, BLANKS ",");
        return debug_expression_take_up_to(at, target, "Y", BITMAP_MAX_SIDE - 1, &to->y, error);
    default:
        return take_address(at, target, to, most, error) &&
               (!more_before_if(*at) ||
                debug_expression_take_up_to(at, target, "a length", most, &to->count, error)) &&
               (to->count || !target || error_set(error, "a length must be at least 1"));
    }
}

static bool take_condition(const char *text, const Target *target, Breakpoint *breakpoint,
                           Error *error)
{
    return debug_condition_parse(text + strspn(text, BLANKS), target, &breakpoint->condition,
                                 error);
}

bool debug_breakpoint_parse(const char *text, const Target *target, Breakpoint *breakpoint,
                            Error *error)
{
    const char *rest = text;
    Phrase word = word_take(&rest);
    size_t kind = BREAK_CODE;
    if (!word_find(word.text, kinds, &kind)) {
        /* A name is a mistyped kind if an operand follows it, or if it is no symbol. */
        bool has_operand = more_before_if(rest) && isalnum((uint8_t)rest[strspn(rest, BLANKS)]);
        if (!strpbrk(word.text, "0123456789:[(+-*/&|") &&
            (has_operand || !debug_expression_check(word.text, target, error)))
            return word_choose(word.text, kinds,
                               has_operand ? "kind of breakpoint" : "symbol or kind of breakpoint",
                               &kind, error);
        rest = text;
        kind = BREAK_CODE;
    }
    *breakpoint = (Breakpoint){.kind = kind, .count = 1};
    if (kind == BREAK_CONDITION)
        return take_condition(rest, target, breakpoint, error);
    if (!take_place(&rest, target, breakpoint, error))
        return false;
    if (more_before_if(rest) || !*word_take(&rest).text)
        return words_end(rest, error);
    return take_condition(rest, target, breakpoint, error);
}

Phrase debug_breakpoint_describe(const Breakpoint *breakpoint)
{
    Phrase text = phrase("%s", kind_names[breakpoint->kind]);
    const char *name = sst_register_name(breakpoint->first);
    if (breakpoint->kind == BREAK_CONDITION)
        return phrase("if %s", breakpoint->condition.source.text);
    if (breakpoint->kind == BREAK_PIXEL)
        phrase_add(&text, " %" PRIu32 ",%" PRIu32, breakpoint->x, breakpoint->y);
    else if (breakpoint->kind == BREAK_TRIANGLE)
        phrase_add(&text, " %" PRIu32, breakpoint->first);
    else if (*breakpoint->name.text)
        phrase_add(&text, " %s", breakpoint->name.text);
    else if (breakpoint->kind == BREAK_REGISTER && name)
        phrase_add(&text, " %s", name);
    else
        phrase_add(&text, " 0x%" PRIX32, breakpoint->first);
    if (breakpoint->count > 1)
        phrase_add(&text, " %" PRIu32, breakpoint->count);
    if (*breakpoint->condition.source.text)
        phrase_add(&text, " if %s", breakpoint->condition.source.text);
    return text;
}

static bool can_stop(const Breakpoint *breakpoint, const Target *target, Error *error)
{
    switch (breakpoint->kind) {
    case BREAK_CODE: return target_require_insns(target, error);
    case BREAK_READ ... BREAK_ACCESS:
        return target_require_cpu(target, error) &&
               target_require_exact(target, "a breakpoint on memory", error);
    case BREAK_PORT ... BREAK_INTERRUPT: return target_require_cpu(target, error);
    default: return true;
    }
}

bool debug_breakpoints_check(const Breakpoints *breakpoints, const Target *target, Error *error)
{
    for (const Breakpoint *one = breakpoints->list; one < breakpoints->list + breakpoints->count;
         one++)
        if (!can_stop(one, target, error))
            return error_set(error, "breakpoint %u: %s", one->number, error->message);
    return true;
}

bool debug_breakpoints_add(Breakpoints *breakpoints, Breakpoint *breakpoint, const Target *target,
                           Error *error)
{
    if (breakpoints->count == MAX_BREAKPOINTS)
        return error_set(error, "there may be %d breakpoints; delete one", MAX_BREAKPOINTS);
    /* On a trace, a condition that names the CPU would never hold. */
    if (!can_stop(breakpoint, target, error) ||
        (!target->machine && *breakpoint->condition.source.text &&
         !debug_expression_evaluate(breakpoint->condition.source.text, target, &(uint64_t){0},
                                    error)))
        return false;
    breakpoint->number = ++breakpoints->last_number;
    breakpoints->list[breakpoints->count++] = *breakpoint;
    return true;
}

bool debug_breakpoints_delete(Breakpoints *breakpoints, unsigned number, Error *error)
{
    for (unsigned i = 0; i < breakpoints->count; i++) {
        Breakpoint *breakpoint = &breakpoints->list[i];
        if (breakpoint->number == number) {
            memmove(breakpoint, breakpoint + 1, (--breakpoints->count - i) * sizeof *breakpoint);
            return true;
        }
    }
    return error_set(error, "there is no breakpoint %u; `show breakpoints` lists them", number);
}
