#include "session/keys.h"

#include <strings.h>

typedef struct Key {
    const char *name, *alias;
    char plain, shifted;
} Key;

/* clang-format off */
static const Key keys[] = {
    [0x04] = {"a", 0, 'a', 'A'}, {"b", 0, 'b', 'B'}, {"c", 0, 'c', 'C'}, {"d", 0, 'd', 'D'},
    {"e", 0, 'e', 'E'}, {"f", 0, 'f', 'F'}, {"g", 0, 'g', 'G'}, {"h", 0, 'h', 'H'},
    {"i", 0, 'i', 'I'}, {"j", 0, 'j', 'J'}, {"k", 0, 'k', 'K'}, {"l", 0, 'l', 'L'},
    {"m", 0, 'm', 'M'}, {"n", 0, 'n', 'N'}, {"o", 0, 'o', 'O'}, {"p", 0, 'p', 'P'},
    {"q", 0, 'q', 'Q'}, {"r", 0, 'r', 'R'}, {"s", 0, 's', 'S'}, {"t", 0, 't', 'T'},
    {"u", 0, 'u', 'U'}, {"v", 0, 'v', 'V'}, {"w", 0, 'w', 'W'}, {"x", 0, 'x', 'X'},
    {"y", 0, 'y', 'Y'}, {"z", 0, 'z', 'Z'},
    [0x1E] = {"1", 0, '1', '!'}, {"2", 0, '2', '@'}, {"3", 0, '3', '#'}, {"4", 0, '4', '$'},
    {"5", 0, '5', '%'}, {"6", 0, '6', '^'}, {"7", 0, '7', '&'}, {"8", 0, '8', '*'},
    {"9", 0, '9', '('}, {"0", 0, '0', ')'},
    [0x28] = {"enter", "return", '\n', 0}, {"esc", "escape", '\033', 0},
    {"backspace", 0, '\b', 0}, {"tab", 0, '\t', 0}, {"space", 0, ' ', 0},
    {"minus", "-", '-', '_'}, {"equals", "=", '=', '+'}, {"leftbracket", "[", '[', '{'},
    {"rightbracket", "]", ']', '}'}, {"backslash", "\\", '\\', '|'}, {.name = "nonushash"},
    {"semicolon", ";", ';', ':'}, {"apostrophe", "'", '\'', '"'}, {"grave", "`", '`', '~'},
    {"comma", ",", ',', '<'}, {"period", ".", '.', '>'}, {"slash", "/", '/', '?'},
#define KEY(text)        {.name = (text)}
#define ALIAS(text, too) {.name = (text), .alias = (too)}
    [0x39] = KEY("capslock"), KEY("f1"), KEY("f2"), KEY("f3"), KEY("f4"), KEY("f5"), KEY("f6"),
    KEY("f7"), KEY("f8"), KEY("f9"), KEY("f10"), KEY("f11"), KEY("f12"),
    [0x46] = ALIAS("printscreen", "sysrq"), KEY("scrolllock"), ALIAS("pause", "break"),
    ALIAS("insert", "ins"), KEY("home"), ALIAS("pageup", "pgup"), ALIAS("delete", "del"),
    KEY("end"), ALIAS("pagedown", "pgdn"), KEY("right"), KEY("left"), KEY("down"), KEY("up"),
    [0x53] = KEY("numlock"), KEY("kpdivide"), KEY("kpmultiply"), KEY("kpminus"), KEY("kpplus"),
    KEY("kpenter"), KEY("kp1"), KEY("kp2"), KEY("kp3"), KEY("kp4"), KEY("kp5"), KEY("kp6"),
    KEY("kp7"), KEY("kp8"), KEY("kp9"), KEY("kp0"), KEY("kpperiod"), KEY("nonusbackslash"),
    KEY("menu"),
    [0xE0] = ALIAS("ctrl", "lctrl"), ALIAS("shift", "lshift"), ALIAS("alt", "lalt"),
    ALIAS("win", "lwin"), KEY("rctrl"), KEY("rshift"), ALIAS("ralt", "altgr"), KEY("rwin"),
};
/* clang-format on */

const char *key_name(unsigned usage)
{
    return usage < COUNT_OF(keys) ? keys[usage].name : NULL;
}

static bool is_named(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && strncasecmp(name, word, length) == 0;
}

/* 0, which is no key, if there is none. */
static uint8_t find_key(const char *word, size_t length)
{
    for (size_t usage = 0; usage < COUNT_OF(keys); usage++)
        if (is_named(keys[usage].name, word, length) || is_named(keys[usage].alias, word, length))
            return (uint8_t)usage;
    return 0;
}

bool chord_parse(const char *text, Chord *chord, Error *error)
{
    Chord parsed = {0};
    for (const char *word = text;; word++) {
        size_t length = strcspn(word, "+");
        uint8_t usage = find_key(word, length);
        if (!usage)
            return error_set(error, "there is no key \"%.*s\"; keys read as in ctrl+c, enter or f1",
                             (int)length, word);
        if (parsed.count == CHORD_MAX_KEYS)
            return error_set(error, "\"%s\" is more than %d keys at once", text, CHORD_MAX_KEYS);
        parsed.usages[parsed.count++] = usage;
        word += length;
        if (!*word)
            break;
    }
    *chord = parsed;
    return true;
}

bool chord_for_character(char character, Chord *chord)
{
    for (size_t usage = 0; character && usage < COUNT_OF(keys); usage++) {
        if (keys[usage].plain == character)
            *chord = (Chord){{(uint8_t)usage}, 1};
        else if (keys[usage].shifted == character)
            *chord = (Chord){{KEY_LEFT_SHIFT, (uint8_t)usage}, 2};
        else
            continue;
        return true;
    }
    return false;
}
