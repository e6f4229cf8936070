#include "debug/stepping/expression.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "session/words.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define LETTERS    HEX_DIGITS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_"

typedef struct ExpressionParser {
    const char *text, *at;
    const Target *names; /* whose symbols may be named. With NULL, any name passes */
    ExpressionOp *ops;   /* with room for one for each character */
    size_t count;
    unsigned nesting;
    Error *error;
} ExpressionParser;

/* By ExpressionOpKind. */
static const struct {
    const char *text;
    unsigned precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                 {"<<", 8}, {">>", 8}, {"<", 7},  {">", 7},  {"|", 3},  {"^", 4},
                 {"&", 5},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

const char *debug_expression_names(size_t index)
{
    static const char *const bytes[] = {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"};
    static const char *const others[] = {"eip",      "eflags",    "pc",   "clock",
                                         "commands", "triangles", "swaps"};
    return index < EXPR_NAME_16        ? cpu_general_names[index]
           : index < EXPR_NAME_8       ? cpu_general_names[index - EXPR_NAME_16] + 1
           : index < EXPR_NAME_SEGMENT ? bytes[index - EXPR_NAME_8]
           : index < EXPR_NAME_EIP     ? cpu_segment_names[index - EXPR_NAME_SEGMENT]
                                       : CHOICE_IN(others, index - EXPR_NAME_EIP);
}

static bool emit(ExpressionParser *parser, ExpressionOpKind kind, uint64_t number)
{
    parser->ops[parser->count++] = (ExpressionOp){kind, .number = number};
    return true;
}

static bool skip(ExpressionParser *parser, const char *text)
{
    parser->at += strspn(parser->at, BLANKS);
    bool there = strncmp(parser->at, text, strlen(text)) == 0;
    parser->at += there ? strlen(text) : 0;
    return there;
}

static bool binary(ExpressionParser *parser, unsigned precedence);
static bool operand(ExpressionParser *parser);

static bool enclosed(ExpressionParser *parser, const char *closing)
{
    return binary(parser, 1) &&
           (skip(parser, closing) || error_set(parser->error, "a %s is missing", closing));
}

static bool memory(ExpressionParser *parser, size_t size)
{
    return enclosed(parser, "]") && emit(parser, EXPR_MEMORY, size);
}

/* As the views print it: both halves in hexadecimal. */
static bool far_address(ExpressionParser *parser)
{
    char *end;
    uint64_t selector = strtoull(parser->at, &end, 16);
    size_t digits = strspn(end + 1, HEX_DIGITS);
    if (selector > UINT16_MAX || !digits || digits > 8)
        return error_set(parser->error,
                         "an address is SEGMENT:OFFSET in hexadecimal, as F000:FFF0");
    emit(parser, EXPR_NUMBER, (uint32_t)strtoull(end + 1, &end, 16));
    parser->at = end;
    return emit(parser, EXPR_IN_SELECTOR, selector);
}

static bool number(ExpressionParser *parser, const Phrase *word)
{
    char *end;
    errno = 0;
    emit(parser, EXPR_NUMBER, strtoull(word->text, &end, (word->text[1] | ' ') == 'x' ? 16 : 10));
    return (!*end && !errno) ||
           error_set(parser->error, "\"%s\" is not a number; hexadecimal begins with 0x",
                     word->text);
}

/* A function, a variable, or FILE:LINE. */
static bool symbol(ExpressionParser *parser, const Phrase *word, const char *start)
{
    ExpressionOp op = {EXPR_SYMBOL,
                       .name = {(uint32_t)(start - parser->text), (uint32_t)strlen(word->text)}};
    if (parser->names && !symbols_find(parser->names->symbols, word->text, &op.symbol))
        return strchr(word->text, ':')
                   ? error_set(parser->error, "the symbols have no code for %s", word->text)
                   : word_choose(word->text, debug_expression_names, "name", &(size_t){0},
                                 parser->error);
    parser->ops[parser->count++] = op;
    return true;
}

static bool named(ExpressionParser *parser, const Phrase *word, const char *start)
{
    size_t name;
    if ((word_is(word, "byte") || word_is(word, "word")) && skip(parser, "["))
        return memory(parser, word_is(word, "byte") ? 1 : 2);
    if (!word_find(word->text, debug_expression_names, &name))
        return symbol(parser, word, start);
    if (name < EXPR_NAME_SEGMENT || name >= EXPR_NAME_EIP || !skip(parser, ":"))
        return emit(parser, EXPR_NAME, name);
    return operand(parser) && emit(parser, EXPR_IN_SEGMENT, name - EXPR_NAME_SEGMENT);
}

static bool plain_operand(ExpressionParser *parser)
{
    if (skip(parser, "("))
        return enclosed(parser, ")");
    if (skip(parser, "["))
        return memory(parser, 4);
    const char *start = parser->at;
    size_t length = strspn(start, LETTERS);
    if (!length)
        return error_set(parser->error, "a number or a name is missing%s%s",
                         *start ? " before " : "", start);
    if (start[length] == ':' && strspn(start, HEX_DIGITS) == length)
        return far_address(parser);
    /* Compilers put dots in names, as in draw.part.0, and a file's name has one before its line. */
    if (*start > '9' && start[length] == '.') {
        length = strspn(start, LETTERS ".");
        length += start[length] == ':' ? 1 + strspn(start + length + 1, "0123456789") : 0;
    }
    Phrase word = phrase("%.*s", (int)length, start);
    parser->at += length;
    return *word.text <= '9' ? number(parser, &word) : named(parser, &word, start);
}

static bool operand(ExpressionParser *parser)
{
    if (++parser->nesting > EXPR_MAX_NESTING)
        return error_set(parser->error, "the expression nests deeper than %d", EXPR_MAX_NESTING);
    bool ok = skip(parser, "!")   ? operand(parser) && emit(parser, EXPR_NOT, 0)
              : skip(parser, "~") ? operand(parser) && emit(parser, EXPR_INVERT, 0)
              : skip(parser, "-") ? operand(parser) && emit(parser, EXPR_NEGATE, 0)
                                  : plain_operand(parser);
    parser->nesting--;
    return ok;
}

static bool binary(ExpressionParser *parser, unsigned precedence)
{
    if (!operand(parser))
        return false;
    for (;;) {
        const char *before = parser->at;
        ExpressionOpKind sign = 0;
        while (sign < COUNT_OF(operators) && !skip(parser, operators[sign].text))
            sign++;
        if (sign == COUNT_OF(operators) || operators[sign].precedence < precedence) {
            parser->at = before;
            return true;
        }
        size_t skip_at = parser->count;
        if (sign <= EXPR_AND)
            emit(parser, sign == EXPR_OR ? EXPR_SKIP_IF_TRUE : EXPR_SKIP_IF_FALSE, 0);
        if (!binary(parser, operators[sign].precedence + 1))
            return false;
        if (sign <= EXPR_AND)
            parser->ops[skip_at].number = parser->count;
        emit(parser, sign, 0);
    }
}

/* Runs the expression on `target`, unless `value` is NULL. */
static bool take(const char **at, const Target *target, uint64_t *value, Error *error)
{
    ExpressionOp *ops = alloc_zeroed((strlen(*at) + 1) * sizeof *ops);
    ExpressionParser parser = {*at, *at, target, ops, .error = error};
    bool ok = binary(&parser, 1) &&
              (!value || debug_expression_run(&(ExpressionCode){*at, ops, parser.count, true},
                                              target, value, error));
    *at = parser.at;
    free(ops);
    return ok;
}

bool debug_expression_take(const char **at, const Target *target, uint64_t *value, Error *error)
{
    *value = 0;
    return take(at, target, value, error);
}

bool debug_expression_evaluate(const char *text, const Target *target, uint64_t *value,
                               Error *error)
{
    return debug_expression_take(&text, target, value, error) && words_end(text, error);
}

bool debug_expression_check(const char *text, const Target *target, Error *error)
{
    return take(&text, target, NULL, error) && words_end(text, error);
}

bool debug_condition_parse(const char *text, const Target *target, BreakCondition *condition,
                           Error *error)
{
    *condition = (BreakCondition){.source = phrase("%s", text)};
    if (strlen(text) >= sizeof(Phrase))
        return error_set(error, "a condition may have %zu characters", sizeof(Phrase) - 1);
    ExpressionParser parser = {text, text, target, condition->ops, .error = error};
    if (!binary(&parser, 1) || !words_end(parser.at, error))
        return false;
    condition->count = parser.count;
    for (const ExpressionOp *op = parser.ops; op < parser.ops + parser.count; op++)
        condition->reads_counts |= op->kind == EXPR_NAME && op->number >= EXPR_NAME_CLOCK;
    return true;
}

bool debug_condition_holds(const BreakCondition *condition, const Target *target)
{
    ExpressionCode code = {condition->source.text, condition->ops, condition->count, false};
    uint64_t value;
    return !code.count || (debug_expression_run(&code, target, &value, NULL) && value);
}

bool debug_expression_take_up_to(const char **at, const Target *target, const char *what,
                                 uint32_t most, uint32_t *value, Error *error)
{
    uint64_t wide;
    if (!debug_expression_take(at, target, &wide, error))
        return false;
    *value = (uint32_t)wide;
    return !target || wide <= most || error_set(error, "%s must not exceed 0x%" PRIX32, what, most);
}
