#include "app/arguments.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/boot.h"
#include "app/settings.h"
#include "base/alloc.h"

enum { MAX_GROUPS = 7, HELP_COLUMN = 26 };

typedef struct Group {
    const Option *table;
    void *values;
} Group;

/* Ends with a NULL table. */
typedef struct Groups {
    Group list[MAX_GROUPS + 1];
} Groups;

static const Option output_options[] = {
    {"headless", NULL, "No window, sound or pacing: as fast as the host goes",
     OPTION_FIELD(FLAG, OutputOptions, headless)},
    {"report", "FILE", "Write one JSON object at the end; - is standard output",
     OPTION_FIELD(PATH, OutputOptions, report)},
    {"screenshot", "FILE", "Write the last frame as PNG",
     OPTION_FIELD(PATH, OutputOptions, screenshot)},
    {0},
};

static Groups groups_of(const Command *command, Invocation *invocation)
{
    Groups groups = {0};
    Group *next = groups.list;
    if (command->takes & TAKES_PC)
        *next++ = (Group){config_pc_options, &invocation->config};
    if (command->takes & TAKES_COMMON)
        *next++ = (Group){config_common_options, &invocation->config};
    if (command->takes & TAKES_PLAY)
        *next++ = (Group){play_options, &invocation->play};
    if (command->takes & TAKES_OUTPUT)
        *next++ = (Group){output_options, &invocation->output};
    if (command->takes & TAKES_PC)
        *next++ = (Group){run_options, invocation->options};
    *next++ = (Group){command->options, invocation->options};
    *next = (Group){command->more_options, invocation->options};
    return groups;
}

/* A command's own option, which comes later, takes the place of a shared one. */
static const Option *find_option(const Groups *groups, const char *name, void **values)
{
    const Option *found = NULL;
    for (const Group *group = groups->list; group->table; group++) {
        const Option *option = option_find(group->table, name);
        if (option) {
            found = option;
            *values = group->values;
        }
    }
    return found;
}

/* Takes `--name`, `--name=value` or `--name value`, and leaves `*word` on the last word used. */
static bool parse_option(const Groups *groups, char ***word, Error *error)
{
    const char *text = **word, *equals = strchr(text, '=');
    int length = (int)strcspn(text, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", length, text);

    void *values = NULL;
    const Option *option = name[1] == '-' ? find_option(groups, name + 2, &values) : NULL;
    if (!option)
        return error_set(error, "there is no option %.*s here; --help lists them", length, text);
    if (equals)
        return option_set(option, values, equals + 1, error);
    if (option->kind == OPTION_FLAG)
        return option_set(option, values, "yes", error);

    /* A forgotten value must not turn the next option into the name of a file to write. */
    const char *value = (*word)[1];
    if (!value || strncmp(value, "--", 2) == 0)
        return error_set(error, "--%s needs a value: %s", option->name, option->argument);
    ++*word;
    return option_set(option, values, value, error);
}

static void start_blank(const Command *command, char **words, Invocation *invocation)
{
    size_t word_count = 0;
    while (words[word_count])
        word_count++;
    *invocation = (Invocation){.words = words,
                               .options = alloc_zeroed(command->options_size + 1),
                               .operands = alloc_zeroed((word_count + 1) * sizeof *words)};
    config_init(&invocation->config);
    invocation->play.loudness.volume = LOUDNESS_NORMAL_VOLUME;
    z486xl_config_set_log(&invocation->config, notes_add, &invocation->notes);
}

static bool apply_words(const Command *command, char **words, Invocation *invocation, Error *error)
{
    Groups groups = groups_of(command, invocation);
    bool options_ended = false;
    for (char **word = words; *word; word++) {
        if (options_ended || (*word)[0] != '-' || !(*word)[1])
            invocation->operands[invocation->operand_count++] = *word;
        else if (strcmp(*word, "--") == 0)
            options_ended = true;
        else if (!parse_option(&groups, &word, error))
            return false;
    }

    if (invocation->operand_count < command->min_operands)
        return error_set(error, "%s needs %s", command->name, command->operands);
    if (invocation->operand_count > command->max_operands)
        return error_set(error, "%s: one argument too many; --help shows the usage",
                         invocation->operands[command->max_operands]);
    return true;
}

static bool apply_over_preset(const Command *command, char **words, Preset preset,
                              Invocation *invocation, Error *error)
{
    Invocation given = *invocation;
    start_blank(command, words, invocation);
    bool ok = preset.fill(preset.context, &given, invocation, error);
    Config *config = &invocation->config;
    Timing preset_timing = config->timing;
    ok = ok && apply_words(command, words, invocation, error);

    /* Asking for exact timing drops the rates that a file chose for fast timing. */
    if (preset_timing == TIMING_FAST && config->timing == TIMING_EXACT) {
        config->cpu_mhz = given.config.cpu_mhz;
        config->sst_mhz = given.config.sst_mhz;
    }
    invocation->no_write_typed = given.config.no_write;
    arguments_free(&given);
    return ok;
}

bool arguments_parse_over(const Command *command, char **words, Preset preset,
                          Invocation *invocation, Error *error)
{
    start_blank(command, words, invocation);
    if (!apply_words(command, words, invocation, error))
        return false;
    bool upscale_typed = invocation->config.upscale > 1;
    if (preset.fill && !apply_over_preset(command, words, preset, invocation, error))
        return false;
    /* A file's --upscale waits for fast timing instead. */
    if (upscale_typed && invocation->config.timing == TIMING_EXACT)
        return error_set(error, "--upscale needs --timing fast");
    return config_check(&invocation->config, error) || settings_blame(invocation, error);
}

static bool fill_by_command(const void *command, const Invocation *given, Invocation *blank,
                            Error *error)
{
    return ((const Command *)command)->preset(given, blank, error);
}

bool arguments_parse(const Command *command, char **words, Invocation *invocation, Error *error)
{
    Preset preset = {command, command->preset ? fill_by_command : NULL};
    return arguments_parse_over(command, words, preset, invocation, error);
}

void arguments_free(Invocation *invocation)
{
    notes_drop(&invocation->notes);
    file_set_free(&invocation->settings_files);
    free(invocation->options);
    free(invocation->operands);
}

const Option *arguments_table(const Command *command, unsigned index)
{
    return groups_of(command, &(Invocation){0}).list[index].table;
}

const Option *arguments_find_option(const Command *command, const char *word)
{
    Invocation unused = {0};
    Groups groups = groups_of(command, &unused);
    void *values;
    return strncmp(word, "--", 2) == 0 ? find_option(&groups, word + 2, &values) : NULL;
}

bool arguments_overridden(const Command *command, const Option *option)
{
    Invocation unused = {0};
    Groups groups = groups_of(command, &unused);
    void *values;
    return find_option(&groups, option->name, &values) != option;
}

void arguments_print_help(const Command *command)
{
    const Option *table;
    for (unsigned i = 0; (table = arguments_table(command, i)); i++) {
        putchar('\n');
        for (const Option *option = table; option->name; option++) {
            if (arguments_overridden(command, option))
                continue;
            int width = printf("  --%s %s", option->name, option->argument ? option->argument : "");
            printf("%*s %s\n", MAX(HELP_COLUMN - width, 0), "", option->help);
        }
    }
}
