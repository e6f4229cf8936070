#include <stdlib.h>

#include "app/sweep/sweep.h"
#include "base/alloc.h"
#include "session/words.h"

static bool name_axis(SweepAxis *axis, const char *name, Error *error)
{
    for (const ParamGroup *group = config_param_groups; group->table; group++) {
        const Param *param = param_find(group->table, name);
        if (param) {
            *axis = (SweepAxis){.name = param->name, .offset = group->offset + param->offset};
            return true;
        }
    }
    const Option *option = config_find_option(name);
    if (!option || option->unsaved ||
        (option->kind != OPTION_NUMBER && option->kind != OPTION_CHOICE))
        return error_set(error, "there is no parameter \"%s\"; `z486xl params` lists them", name);
    *axis = (SweepAxis){.name = option->name, .option = option, .offset = option->offset};
    return true;
}

static bool set_value(const SweepAxis *axis, const char *value, Config *config, Error *error)
{
    if (axis->is_rank) {
        const char *rest = sweep_rank_settings(value);
        while (*rest)
            if (!z486xl_config_set(config, "set", word_take(&rest).text, error))
                return false;
        return true;
    }
    if (axis->option)
        return option_set(axis->option, config, value, error);
    char *assignment = alloc_printf("%s=%s", axis->name, value);
    bool ok = z486xl_config_set(config, "set", assignment, error);
    free(assignment);
    return ok;
}

/* In one spelling, so that equal values are equal words. */
static void get_value(const SweepAxis *axis, const Config *config, SweepWord word)
{
    if (axis->is_rank) {
        snprintf(word, SWEEP_WORD_BYTES, "none");
        return;
    }
    uint32_t value = load_le32((const char *)config + axis->offset);
    if (!axis->option || axis->option->kind == OPTION_NUMBER) {
        snprintf(word, SWEEP_WORD_BYTES, "%u", value);
        return;
    }
    const char *choice = axis->option->argument;
    for (; value > 0; value--)
        choice += strcspn(choice, "|") + 1;
    snprintf(word, SWEEP_WORD_BYTES, "%.*s", (int)strcspn(choice, "|"), choice);
}

static bool add_values(SweepAxis *axis, char *list, Error *error)
{
    Config config;
    config_init(&config);
    for (char *value; (value = strsep(&list, ","));) {
        if (axis->count == MAX_AXIS_VALUES)
            return error_set(error, "%s has more than %d values", axis->name, MAX_AXIS_VALUES);
        if (!set_value(axis, value + strspn(value, " "), &config, error))
            return false;
        char *word = axis->values[axis->count];
        get_value(axis, &config, word);
        for (size_t i = 0; i < axis->count; i++)
            if (strcmp(axis->values[i], word) == 0)
                return error_set(error, "%s has the value %s twice", axis->name, word);
        axis->count++;
    }
    return true;
}

bool sweep_add_axis(SweepGrid *grid, const char *text, Error *error)
{
    if (!strchr(text, '='))
        return error_set(error, "set needs NAME=VALUE,VALUE..., not \"%s\"", text);
    if (grid->count == MAX_AXES)
        return error_set(error, "a sweep has at most %d of --set", MAX_AXES);
    char *name = alloc_string(text), *values = name;
    strsep(&values, "=");
    SweepAxis *axis = &grid->axes[grid->count];
    bool ok = name_axis(axis, name, error) && add_values(axis, values, error);
    free(name);
    for (size_t i = 0; ok && i < grid->count; i++)
        if (grid->axes[i].offset == axis->offset)
            return error_set(error, "%s is set twice; give its values in one list", axis->name);
    grid->count += ok;
    return ok;
}

bool sweep_wants_exact_timing(const SweepGrid *grid)
{
    bool has_param = false;
    for (const SweepAxis *axis = grid->axes; axis < grid->axes + grid->count; axis++) {
        if (axis->offset == offsetof(Config, timing) || axis->offset == offsetof(Config, cpu_mhz) ||
            axis->offset == offsetof(Config, sst_mhz))
            return false;
        has_param |= !axis->option;
    }
    return has_param;
}

bool sweep_row_config(const Sweep *sweep, const SweepRow *row, Config *config, Error *error)
{
    *config = sweep->invocation->config;
    for (size_t i = 0; i < sweep->grid->count; i++)
        if (!set_value(&sweep->grid->axes[i], row->values[i], config, error))
            return false;
    return config_check(config, error);
}

Phrase sweep_row_label(const Sweep *sweep, const SweepRow *row, size_t first_axis)
{
    Phrase label = {""};
    for (size_t i = first_axis; i < sweep->grid->count; i++)
        phrase_add(&label, "%s%s=%s", i > first_axis ? " " : "", sweep->grid->axes[i].name,
                   row->values[i]);
    return label;
}

bool sweep_begin_rank(SweepGrid *grid, Config *config, bool has_cpu, Error *error)
{
    for (const SweepAxis *axis = grid->axes; axis < grid->axes + grid->count; axis++) {
        if (axis->count > 1)
            return error_set(error,
                             "with --rank, --set changes the baseline, so %s takes one value",
                             axis->name);
        if (!set_value(axis, axis->values[0], config, error))
            return false;
    }
    grid->count = 1;
    sweep_rank_axis(grid->axes, has_cpu);
    return config->timing == TIMING_EXACT ||
           error_set(error, "--rank needs --timing exact: fast timing has no stalls");
}

bool sweep_make_rows(Sweep *sweep, Error *error)
{
    const SweepGrid *grid = sweep->grid;
    size_t count = 1;
    for (size_t i = 0; i < grid->count; i++)
        count *= grid->axes[i].count;
    if (!grid->count)
        return error_set(error,
                         "sweep needs values to try, as in --set sst.rob=16,32,64, or --rank");
    if (count > MAX_ROWS)
        return error_set(error, "the grid has %zu rows, and the limit is %d", count, MAX_ROWS);

    SweepRow *rows = sweep->rows = alloc_zeroed((count + 1) * sizeof *rows);
    for (size_t i = 0; i < grid->count; i++)
        get_value(&grid->axes[i], &sweep->invocation->config, rows[0].values[i]);
    for (size_t index = 1; index <= count; index++) {
        for (size_t i = grid->count, rest = index - 1; i-- > 0; rest /= grid->axes[i].count)
            snprintf(rows[index].values[i], SWEEP_WORD_BYTES, "%s",
                     grid->axes[i].values[rest % grid->axes[i].count]);
        if (memcmp(rows[index].values, rows[0].values, sizeof rows[0].values) == 0)
            sweep->baseline = index;
        Config config;
        if (!sweep_row_config(sweep, &rows[index], &config, error))
            return false;
    }
    sweep->first_in_grid = !sweep->baseline;
    sweep->count = count + sweep->first_in_grid;
    if (sweep->baseline) {
        memmove(rows, rows + 1, count * sizeof *rows);
        sweep->baseline--;
    }
    return true;
}
