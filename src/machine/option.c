#include "machine/option.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const Option *option_find(const Option *table, const char *name)
{
    for (const Option *option = table; option->name; option++)
        if (strcasecmp(option->name, name) == 0)
            return option;
    return NULL;
}

/* The word's place in a list such as "this|that", or -1. */
static int find_choice(const char *choices, const char *word)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && strncasecmp(choices, word, length) == 0)
            return index;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

bool parse_number(const char *what, const char *text, uint32_t min, uint32_t max, uint32_t *number,
                  Error *error)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || value < min || value > max)
        return error_set(error, "%s must be a whole number from %u to %u, not \"%s\"", what, min,
                         max, text);
    *number = (uint32_t)value;
    return true;
}

static Clock find_unit(const char *name)
{
    static const struct {
        const char *name;
        Clock clocks;
    } units[] = {{"clk", 1},
                 {"us", CLOCKS_PER_US},
                 {"ms", CLOCKS_PER_MS},
                 {"s", CLOCK_HZ},
                 {"min", 60 * CLOCK_HZ}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(units[i].name, name) == 0)
            return units[i].clocks;
    return 0;
}

bool parse_time(const char *text, Clock *clocks, Error *error)
{
    size_t length = strspn(text, "0123456789.");
    Clock unit = find_unit(text + length);
    char *end;
    unsigned long long whole = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || !unit)
        return error_set(error, "\"%s\" is not a time such as 20s, 500ms or 1000000clk", text);
    if (whole > LONGEST_TIME / unit)
        return error_set(error, "\"%s\" is too long a time", text);

    /* In integers, since 0.1s must be the same clock on every host. */
    Clock total = whole * unit;
    for (const char *digit = end + (*end == '.'); digit < text + length; digit++) {
        unit = unit % 10 ? 0 : unit / 10;
        if (*digit == '.' || (!unit && *digit != '0'))
            return error_set(error, "\"%s\" is not a whole number of 10 ns clocks", text);
        total += unit * (Clock)(*digit - '0');
    }
    *clocks = total;
    return true;
}

static bool set_flag(const Option *option, bool *flag, const char *text, Error *error)
{
    int choice = find_choice("no|yes|off|on|false|true|0|1", text);
    if (choice < 0)
        return error_set(error, "%s must be yes or no, not \"%s\"", option->name, text);
    *flag = choice & 1;
    return true;
}

static bool set_choice(const Option *option, void *field, const char *text, Error *error)
{
    int choice = find_choice(option->argument, text);
    if (choice < 0)
        return error_set(error, "%s must be one of %s, not \"%s\"", option->name, option->argument,
                         text);
    memcpy(field, &choice, sizeof choice);
    return true;
}

static bool set_path(const Option *option, char *path, const char *text, Error *error)
{
    size_t length = strlen(text);
    if (length == 0 || length >= OPTION_PATH_BYTES)
        return error_set(error, "%s needs a file name of 1 to %d bytes", option->name,
                         OPTION_PATH_BYTES - 1);
    memmove(path, text, length + 1);
    return true;
}

static bool set_time(const Option *option, OptionTime *time, const char *text, Error *error)
{
    if (!parse_time(text, &time->clocks, error))
        return error_set(error, "%s: %s", option->name, error->message);
    time->given = true;
    return true;
}

bool option_set(const Option *option, void *values, const char *text, Error *error)
{
    void *field = (char *)values + option->offset;
    switch (option->kind) {
    case OPTION_FLAG: return set_flag(option, field, text, error);
    case OPTION_CHOICE:
        return set_choice(option, field, text, error) &&
               (!option->set || option->set(values, text, error));
    case OPTION_NUMBER:
        return parse_number(option->name, text, option->min, option->max, field, error);
    case OPTION_PATH: return set_path(option, field, text, error);
    case OPTION_TIME: return set_time(option, field, text, error);
    case OPTION_CUSTOM: break;
    }
    return option->set(values, text, error);
}

static Phrase choice_text(const char *choices, uint32_t index)
{
    while (index--)
        choices = strchr(choices, '|') + 1;
    return phrase("%.*s", (int)strcspn(choices, "|"), choices);
}

Phrase option_text(const Option *option, const void *values)
{
    const uint8_t *field = (const uint8_t *)values + option->offset;
    switch (option->kind) {
    case OPTION_FLAG: return phrase("%s", *field ? "yes" : "no");
    case OPTION_CHOICE: return choice_text(option->argument, load_le32(field));
    case OPTION_NUMBER: return phrase("%u", load_le32(field));
    default: return (Phrase){""};
    }
}

bool option_path_is_none(const char *path)
{
    return strcasecmp(path, "none") == 0;
}

static void serialize_path(const char *name, char *path, State *state)
{
    OptionPath stored = {0};
    char *real =
        !*path || option_path_is_none(path) || state_loading(state) ? NULL : file_full_path(path);
    snprintf(stored, sizeof stored, "%s", real ? real : path);
    free(real);
    STATE_BUFFER(state, name, stored, sizeof stored);
    if (state_loading(state) && state_require(state, !stored[sizeof stored - 1], name))
        memcpy(path, stored, sizeof stored);
}

static void serialize_number(const char *name, uint32_t *number, uint32_t min, uint32_t max,
                             State *state)
{
    STATE_VALUE(state, name, *number);
    state_require(state, *number >= min && *number <= max, name);
}

static uint32_t last_choice(const char *choices)
{
    uint32_t bars = 0;
    for (; *choices; choices++)
        bars += *choices == '|';
    return bars;
}

void options_serialize(const Option *table, void *values, State *state)
{
    for (const Option *option = table; option->name; option++) {
        void *field = (char *)values + option->offset;
        if (option->unsaved)
            continue;
        if (option->kind == OPTION_FLAG)
            STATE_VALUE(state, option->name, *(bool *)field);
        else if (option->kind == OPTION_CHOICE)
            serialize_number(option->name, field, 0, last_choice(option->argument), state);
        else if (option->kind == OPTION_NUMBER)
            serialize_number(option->name, field, option->min, option->max, state);
        else if (option->kind == OPTION_PATH)
            serialize_path(option->name, field, state);
    }
}
