#include "debug/stepping/expression.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "debug/symbols/symbols.h"
#include "session/words.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define LETTERS    HEX_DIGITS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_"

enum { MAX_NESTING = 64 };

typedef struct ExpressionParser {
    const char *at;
    const Target *target; /* NULL where the value does not matter */
    Error *error;
    unsigned nesting;
    bool searches;       /* all of memory, for a program that is not placed yet */
    const Target *names; /* whose symbols may be named. With NULL, any name passes */
} ExpressionParser;

/* An operator comes before any that is a prefix of it. */
typedef enum {
    OR,
    AND,
    EQ,
    NE,
    LE,
    GE,
    SHL,
    SHR,
    LT,
    GT,
    BIT_OR,
    XOR,
    BIT_AND,
    ADD,
    SUB,
    MUL,
    DIV,
    MOD
} ExpressionOperator;

static const struct {
    const char *text;
    unsigned precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                 {"<<", 8}, {">>", 8}, {"<", 7},  {">", 7},  {"|", 3},  {"^", 4},
                 {"&", 5},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

enum {
    NAME_16 = CPU_GENERAL_REGISTERS,
    NAME_8 = 2 * CPU_GENERAL_REGISTERS,
    NAME_SEGMENT = 3 * CPU_GENERAL_REGISTERS,
    NAME_EIP = NAME_SEGMENT + SEGMENT_COUNT,
    NAME_EFLAGS,
    NAME_PC,
    NAME_CLOCK,
    NAME_COMMANDS,
    NAME_TRIANGLES,
    NAME_SWAPS,
};

const char *debug_expression_names(size_t index)
{
    static const char *const bytes[] = {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"};
    static const char *const others[] = {"eip",      "eflags",    "pc",   "clock",
                                         "commands", "triangles", "swaps"};
    return index < NAME_16        ? cpu_general_names[index]
           : index < NAME_8       ? cpu_general_names[index - NAME_16] + 1
           : index < NAME_SEGMENT ? bytes[index - NAME_8]
           : index < NAME_EIP     ? cpu_segment_names[index - NAME_SEGMENT]
                                  : CHOICE_IN(others, index - NAME_EIP);
}

static uint64_t value_of(const Target *target, size_t name)
{
    if (name >= NAME_CLOCK) {
        SstProgress progress = sst_progress(target_sst(target));
        return (uint64_t[]){target_clock(target), progress.commands, progress.triangles,
                            progress.swaps}[name - NAME_CLOCK];
    }
    CpuRegisters cpu = cpu_registers(target_cpu(target));
    return name < NAME_16        ? cpu.general[name]
           : name < NAME_8       ? (uint16_t)cpu.general[name - NAME_16]
           : name < NAME_SEGMENT ? (uint8_t)(cpu.general[name % 4] >> (bit(name, 2) ? 8 : 0))
           : name < NAME_EIP     ? cpu.selectors[name - NAME_SEGMENT]
           : name == NAME_EFLAGS ? cpu.eflags
                                 : cpu.eip + (name == NAME_PC ? cpu.bases[CS] : 0);
}

static bool skip(ExpressionParser *parser, const char *text)
{
    parser->at += strspn(parser->at, BLANKS);
    bool there = strncmp(parser->at, text, strlen(text)) == 0;
    parser->at += there ? strlen(text) : 0;
    return there;
}

static bool binary(ExpressionParser *parser, unsigned precedence, uint64_t *value);
static bool operand(ExpressionParser *parser, uint64_t *value);

static bool enclosed(ExpressionParser *parser, const char *closing, uint64_t *value)
{
    return binary(parser, 1, value) &&
           (skip(parser, closing) || error_set(parser->error, "a %s is missing", closing));
}

static bool has_cpu(const ExpressionParser *parser)
{
    return !parser->target || target_require_cpu(parser->target, parser->error);
}

static bool memory(ExpressionParser *parser, size_t size, uint64_t *value)
{
    uint8_t bytes[4] = {0};
    if (!enclosed(parser, "]", value) || !has_cpu(parser))
        return false;
    if (parser->target &&
        cpu_peek(target_cpu(parser->target), (uint32_t)*value, bytes, size) < size)
        return error_set(parser->error, "there is no RAM at 0x%" PRIX64, *value);
    *value = load_le32(bytes);
    return true;
}

/* As the views print it: both halves in hexadecimal. */
static bool far_address(ExpressionParser *parser, uint64_t *value)
{
    char *end;
    uint64_t selector = strtoull(parser->at, &end, 16);
    size_t digits = strspn(end + 1, HEX_DIGITS);
    if (selector > UINT16_MAX || !digits || digits > 8)
        return error_set(parser->error,
                         "an address is SEGMENT:OFFSET in hexadecimal, as F000:FFF0");
    uint32_t base = 0, offset = (uint32_t)strtoull(end + 1, &end, 16);
    parser->at = end;
    if (!has_cpu(parser))
        return false;
    if (parser->target && !cpu_segment_base(target_cpu(parser->target), (uint16_t)selector, &base))
        return error_set(parser->error, "selector %04" PRIX64 " names no descriptor", selector);
    *value = base + offset;
    return true;
}

static bool number(ExpressionParser *parser, const Phrase *word, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(word->text, &end, (word->text[1] | ' ') == 'x' ? 16 : 10);
    return (!*end && !errno) ||
           error_set(parser->error, "\"%s\" is not a number; hexadecimal begins with 0x",
                     word->text);
}

/* A function, a variable, or FILE:LINE. */
static bool symbol(ExpressionParser *parser, const Phrase *word, uint64_t *value)
{
    SymbolAddress address;
    uint32_t linear = 0;
    if (!parser->names)
        return true;
    Symbols *symbols = parser->names->symbols;
    if (!symbols_find(symbols, word->text, &address))
        return strchr(word->text, ':')
                   ? error_set(parser->error, "the symbols have no code for %s", word->text)
                   : word_choose(word->text, debug_expression_names, "name", &(size_t){0},
                                 parser->error);
    if (parser->target && !symbols_linear(symbols, address, &linear)) {
        if (parser->searches)
            symbols_search(symbols, target_cpu(parser->target));
        if (!symbols_linear(symbols, address, &linear))
            return error_set(parser->error, "%s is not in memory; `show symbols` says more",
                             word->text);
    }
    *value = linear;
    return true;
}

static bool named(ExpressionParser *parser, const Phrase *word, uint64_t *value)
{
    size_t name;
    if ((word_is(word, "byte") || word_is(word, "word")) && skip(parser, "["))
        return memory(parser, word_is(word, "byte") ? 1 : 2, value);
    if (!word_find(word->text, debug_expression_names, &name))
        return symbol(parser, word, value);
    if (name < NAME_CLOCK && !has_cpu(parser))
        return false;
    if (name < NAME_SEGMENT || name >= NAME_EIP || !skip(parser, ":")) {
        *value = parser->target ? value_of(parser->target, name) : 0;
        return true;
    }
    if (!operand(parser, value))
        return false;
    if (parser->target)
        *value = (uint32_t)(*value +
                            cpu_registers(target_cpu(parser->target)).bases[name - NAME_SEGMENT]);
    return true;
}

static bool plain_operand(ExpressionParser *parser, uint64_t *value)
{
    if (skip(parser, "("))
        return enclosed(parser, ")", value);
    if (skip(parser, "["))
        return memory(parser, 4, value);
    size_t length = strspn(parser->at, LETTERS);
    if (!length)
        return error_set(parser->error, "a number or a name is missing%s%s",
                         *parser->at ? " before " : "", parser->at);
    if (parser->at[length] == ':' && strspn(parser->at, HEX_DIGITS) == length)
        return far_address(parser, value);
    /* Compilers put dots in names, as in draw.part.0, and a file's name has one before its line. */
    if (*parser->at > '9' && parser->at[length] == '.') {
        length = strspn(parser->at, LETTERS ".");
        length += parser->at[length] == ':' ? 1 + strspn(parser->at + length + 1, "0123456789") : 0;
    }
    Phrase word = phrase("%.*s", (int)length, parser->at);
    parser->at += length;
    return *word.text <= '9' ? number(parser, &word, value) : named(parser, &word, value);
}

static bool operand(ExpressionParser *parser, uint64_t *value)
{
    *value = 0;
    if (++parser->nesting > MAX_NESTING)
        return error_set(parser->error, "the expression nests deeper than %d", MAX_NESTING);
    int sign = skip(parser, "!") ? '!' : skip(parser, "~") ? '~' : skip(parser, "-") ? '-' : 0;
    bool ok = sign ? operand(parser, value) : plain_operand(parser, value);
    *value = sign == '!' ? !*value : sign == '~' ? ~*value : sign == '-' ? -*value : *value;
    parser->nesting--;
    return ok;
}

static uint64_t apply(ExpressionOperator sign, uint64_t a, uint64_t b)
{
    switch (sign) {
    case OR: return a || b;
    case AND: return a && b;
    case EQ: return a == b;
    case NE: return a != b;
    case LE: return a <= b;
    case GE: return a >= b;
    case SHL: return b < 64 ? a << b : 0;
    case SHR: return b < 64 ? a >> b : 0;
    case LT: return a < b;
    case GT: return a > b;
    case BIT_OR: return a | b;
    case XOR: return a ^ b;
    case BIT_AND: return a & b;
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return b ? a / b : 0;
    default: return b ? a % b : 0;
    }
}

static bool binary(ExpressionParser *parser, unsigned precedence, uint64_t *value)
{
    if (!operand(parser, value))
        return false;
    for (;;) {
        const char *before = parser->at;
        ExpressionOperator sign = 0;
        while (sign < COUNT_OF(operators) && !skip(parser, operators[sign].text))
            sign++;
        if (sign == COUNT_OF(operators) || operators[sign].precedence < precedence) {
            parser->at = before;
            return true;
        }
        /* As in C, a right side that cannot matter reads no memory. */
        const Target *target = parser->target;
        if (sign == (*value ? OR : AND))
            parser->target = NULL;
        uint64_t right;
        if (!binary(parser, operators[sign].precedence + 1, &right))
            return false;
        if (parser->target && !right && sign >= DIV)
            return error_set(parser->error, "the expression divides by zero");
        parser->target = target;
        *value = apply(sign, *value, right);
    }
}

bool debug_expression_take(const char **at, const Target *target, uint64_t *value, Error *error)
{
    ExpressionParser parser = {*at, target, error, .searches = true, .names = target};
    bool ok = binary(&parser, 1, value);
    *at = parser.at;
    return ok;
}

bool debug_expression_evaluate(const char *text, const Target *target, uint64_t *value,
                               Error *error)
{
    return debug_expression_take(&text, target, value, error) && words_end(text, error);
}

bool debug_expression_check(const char *text, const Target *target, Error *error)
{
    ExpressionParser parser = {text, NULL, error, .names = target};
    return binary(&parser, 1, &(uint64_t){0}) && words_end(parser.at, error);
}

bool debug_expression_holds(const char *text, const Target *target)
{
    uint64_t value;
    Error unused;
    return binary(&(ExpressionParser){text, target, &unused, .names = target}, 1, &value) && value;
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
