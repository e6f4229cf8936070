#include "trace/capture_settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "trace/input.h"

#define SEPARATORS " \t="

enum { MAX_FILE_BYTES = 64 << 10 };

static const char *const rules_names[] = {[SST_RULES_ZSST] = "zsst", [SST_RULES_SST1] = "sst1"};

static const struct {
    const Param *table;
    size_t in_config, in_choices;
} groups[] = {
    {sst_params, offsetof(SstConfig, params), offsetof(CardChoices, params)},
    {ddr_params, offsetof(SstConfig, ddr), offsetof(CardChoices, ddr)},
    {sst_card_params, offsetof(SstConfig, card), offsetof(CardChoices, card)},
};

static uint32_t value_of(const void *whole, size_t group_offset, const Param *param)
{
    return load_le32((const uint8_t *)whole + group_offset + param->offset);
}

void card_choices_add(CardChoices *choices, const char *parameter)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const Param *param = param_find(groups[i].table, parameter);
        if (param)
            store_le32((uint8_t *)choices + groups[i].in_choices + param->offset, 1);
    }
}

bool capture_settings_save(const char *path, const SstConfig *config, Error *error)
{
    char *text = alloc_printf("; The card that z486xl made this capture on. A replay uses it too.\n"
                              "version = 1\nrules = %s\n",
                              rules_names[config->rules]);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const Param *param = groups[i].table; param->name; param++) {
            uint32_t value = value_of(config, groups[i].in_config, param);
            if (value != param->board)
                alloc_append(&text, "set = %s=%u\n", param->name, value);
        }
    bool ok = file_replace(path, text, strlen(text), error);
    free(text);
    return ok;
}

typedef struct SettingsLoad {
    const CardChoices *chosen;
    SstConfig *config;
    char *changes; /* as options */
} SettingsLoad;

static bool take_rules(SettingsLoad *load, const char *name, Error *error)
{
    for (SstRules rules = 0; rules < COUNT_OF(rules_names); rules++) {
        if (strcasecmp(name, rules_names[rules]) != 0)
            continue;
        if (!load->chosen->rules && load->config->rules != rules) {
            load->config->rules = rules;
            alloc_append(&load->changes, " --rules %s", rules_names[rules]);
        }
        return true;
    }
    return error_set(error, "rules must be zsst or sst1, not \"%s\"", name);
}

static bool take_parameter(SettingsLoad *load, const char *name, const char *value, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const Param *param = param_find(groups[i].table, name);
        if (!param)
            continue;
        if (value_of(load->chosen, groups[i].in_choices, param))
            return true;
        uint32_t before = value_of(load->config, groups[i].in_config, param);
        bool ok = param_set(param, (uint8_t *)load->config + groups[i].in_config, value, error);
        if (value_of(load->config, groups[i].in_config, param) != before)
            alloc_append(&load->changes, " --set %s=%s", param->name, value);
        return ok;
    }
    return error_set(error, "the Voodoo has no parameter \"%s\"", name);
}

static bool take_line(SettingsLoad *load, char *line, Error *error)
{
    const char *words[4];
    char *rest;
    size_t count = 0;
    line[strcspn(line, ";#")] = 0;
    while (count < COUNT_OF(words) &&
           (words[count] = strtok_r(count ? NULL : line, SEPARATORS, &rest)))
        count++;
    if (count == 2 && strcasecmp(words[0], "version") == 0)
        return strcmp(words[1], "1") == 0 ||
               error_set(error, "version %s, but only version 1 is known", words[1]);
    if (count == 2 && strcasecmp(words[0], "rules") == 0)
        return take_rules(load, words[1], error);
    if (count == 3 && strcasecmp(words[0], "set") == 0)
        return take_parameter(load, words[1], words[2], error);
    return count == 0 ||
           error_set(error, "a line must be \"rules = NAME\" or \"set = NAME=VALUE\"");
}

bool capture_settings_load(const char *path, const CardChoices *chosen, SstConfig *config, Log *log,
                           Error *error)
{
    Bytes file;
    if (!trace_input_read_file(path, MAX_FILE_BYTES, &file, error))
        return false;
    SettingsLoad load = {chosen, config, NULL};
    char *rest = (char *)file.data + byte_order_mark_bytes((char *)file.data);
    bool ok = !memchr(file.data, 0, file.size) || error_set(error, "not UTF-8 text");
    while (ok && rest)
        ok = take_line(&load, strsep(&rest, "\r\n"), error);
    if (ok && load.changes)
        log_once(log, "%s: replaying with%s, as it was captured", path, load.changes);
    free(load.changes);
    free(file.data);
    return ok || error_set(error, "%s: %s", path, error->message);
}
