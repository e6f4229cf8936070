/*
 * Finds each trace's row. A row belongs to the file at its path, which is relative to the baseline.
 * If no trace of the run lies there, it goes to one with the same name, so that traces can move.
 */
#include <stdlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/path.h"
#include "base/prose.h"
#include "trace/input.h"
#include "trace/reader.h"

typedef struct RowMatch {
    TableRow cells;
    char *path; /* NULL in a row of version 1 */
    char *name;
    RegressCase *test;
} RowMatch;

/* The matching of one baseline. */
typedef struct Matching {
    RegressRun *run;
    Baseline *baseline;
    RowMatch *rows;
    size_t row_count;
    char **names;   /* of each case, as a row would have it */
    bool *is_taken; /* for each case */
    size_t case_count;
} Matching;

const char *regress_baseline_name(const RegressOptions *options)
{
    return *options->actual ? "baseline-actual.tsv" : "baseline.tsv";
}

Baseline *regress_add_baseline(RegressRun *run, const char *path, Error *error)
{
    char *full = file_full_path(path);
    Baseline *baseline = NULL;
    for (size_t i = 0; i < run->baseline_count && !baseline; i++) {
        char *other = file_full_path(run->baselines[i]->path);
        baseline = strcmp(full, other) == 0 ? run->baselines[i] : NULL;
        free(other);
    }
    free(full);
    if (baseline || !(baseline = baseline_load(path, error)))
        return baseline;
    run->baselines = alloc_resize(run->baselines, (run->baseline_count + 1) * sizeof(Baseline *));
    return run->baselines[run->baseline_count++] = baseline;
}

/* The folder that was named, or the one that holds the trace that was named. */
static char *home_of(const char *operand)
{
    char *trace =
        file_is_folder(operand) ? trace_input_find(operand, "trace.bin") : alloc_string(operand);
    char *folder = trace ? path_folder(trace) : alloc_string(operand);
    if (trace && regress_is_folder_form(trace)) {
        char *above = path_above(folder);
        free(folder);
        folder = above;
    }
    free(trace);
    return folder;
}

/* A run of a subfolder, or of one trace in it, uses the baseline of the whole folder. */
static void add_baselines_above(RegressRun *run, const char *home)
{
    Log log = config_log(run->config);
    char *folder = file_full_path(home);
    for (bool is_root = false; !is_root;) {
        char *above = path_folder(folder);
        is_root = strcmp(above, folder) == 0;
        free(folder);
        folder = above;
        char *path = path_join(folder, regress_baseline_name(run->options));
        size_t known = run->baseline_count;
        Error error;
        if (file_exists(path) && !regress_add_baseline(run, path, &error))
            log_line(&log, "%s; it is not used", error.message);
        if (run->baseline_count > known)
            run->baselines[known]->is_above = true;
        free(path);
    }
    free(folder);
}

/* Gives each case the baseline that a new row would go into. */
static bool add_baselines(RegressRun *run, Error *error)
{
    const RegressOptions *options = run->options;
    char *last_home = NULL;
    Baseline *baseline = NULL;
    for (size_t operand = 0; operand < run->operand_count; operand++) {
        char *home = home_of(run->operands[operand]);
        if (!last_home || strcmp(home, last_home) != 0) {
            char *path = path_join(home, regress_baseline_name(options));
            baseline =
                regress_add_baseline(run, *options->baseline ? options->baseline : path, error);
            free(path);
            if (baseline && !*options->baseline)
                add_baselines_above(run, home);
        }
        free(last_home);
        last_home = home;
        if (!baseline)
            break;
        baseline->is_above = false;
        for (size_t i = 0; i < run->count; i++)
            if (run->cases[i].operand == operand)
                run->cases[i].baseline = baseline;
    }
    free(last_home);
    return baseline &&
           (baseline->table || !*options->baseline || options->update ||
            error_set(error, "%s: No such file or directory; --update makes it", baseline->path));
}

/* As trace_name(), but without looking at a file, which may be gone. */
static char *name_in_path(const char *path)
{
    char *folder = path_folder(path);
    const char *file = path_name(path);
    int stem = (int)path_stem_length(file, path_stem_length(file, strlen(file), ".gz"), ".bin");
    char *name = regress_is_folder_form(path) ? alloc_string(path_name(folder))
                                              : alloc_printf("%.*s", stem, file);
    free(folder);
    return name;
}

static bool is_at_path(const RowMatch *row, const RegressCase *test)
{
    return row->path &&
           (strcmp(row->path, test->full_path) == 0 || file_same(row->path, test->path));
}

static bool is_zipped_twin(const RowMatch *row, const RegressCase *test)
{
    size_t length = row->path ? path_stem_length(row->path, strlen(row->path), ".gz") : 0;
    return length == path_stem_length(test->full_path, strlen(test->full_path), ".gz") &&
           row->path && strncmp(row->path, test->full_path, length) == 0;
}

static bool has_crc(const Matching *matching, const RowMatch *row, const RegressCase *test)
{
    uint64_t wanted;
    uint32_t crc;
    return table_parse("crc_trace", table_cell(matching->baseline->table, row->cells, "crc_trace"),
                       &wanted) &&
           trace_input_crc(test->path, &crc) && crc == wanted;
}

static bool has_other_namesake(const Matching *matching, const RowMatch *row, size_t index)
{
    for (size_t i = 0; i < matching->case_count; i++)
        if (i != index && !matching->is_taken[i] && strcmp(matching->names[i], row->name) == 0)
            return true;
    for (const RowMatch *other = matching->rows; other < matching->rows + matching->row_count;
         other++)
        if (other != row && !other->test && strcmp(other->name, row->name) == 0)
            return true;
    return false;
}

typedef enum { BY_PATH, BY_TWIN, BY_ONLY_NAME, BY_CONTENTS, BY_NAME, MATCH_RULES } MatchRule;

/* For a row and a case of one name. */
static bool matches(const Matching *matching, MatchRule rule, const RowMatch *row, size_t index)
{
    const RegressCase *test = &matching->run->cases[index];
    const Baseline *baseline = matching->baseline;
    if (rule <= BY_TWIN)
        return rule == BY_PATH ? is_at_path(row, test) : is_zipped_twin(row, test);
    /* Version 1 put the rows of several folders into the baseline of the first. */
    bool in_reach = *matching->run->options->baseline ||
                    path_is_inside(test->full_path, baseline->folder) ||
                    (!row->path && !baseline->is_above);
    if (!in_reach || (baseline->is_above && row->path))
        return false;
    if (rule == BY_CONTENTS)
        return has_crc(matching, row, test);
    bool is_free = !baseline->is_above && !(row->path && file_exists(row->path));
    return is_free && (rule == BY_NAME || !has_other_namesake(matching, row, index));
}

static void match_by(Matching *matching, MatchRule rule)
{
    for (size_t i = 0; i < matching->case_count; i++) {
        RegressCase *test = &matching->run->cases[i];
        for (size_t k = 0; k < matching->row_count && !matching->is_taken[i]; k++) {
            RowMatch *row = &matching->rows[k];
            if (row->test || strcmp(row->name, matching->names[i]) != 0 ||
                !matches(matching, rule, row, i))
                continue;
            row->test = test;
            matching->is_taken[i] = matching->run->has_any_row = true;
            /* Of two baselines that have the trace, the nearer one counts. */
            if (test->row && strlen(test->baseline->folder) >= strlen(matching->baseline->folder))
                continue;
            test->baseline = matching->baseline;
            test->row = row->cells;
            test->shares_row = rule > BY_TWIN && row->path && file_exists(row->path);
        }
    }
}

/* The folders that the run searched whole, and what they were called when the rows were written. */
typedef struct Scope {
    char **folders;
    size_t count;
} Scope;

static void add_folder(Scope *scope, char *folder)
{
    for (size_t i = 0; i < scope->count; i++)
        if (strcmp(scope->folders[i], folder) == 0) {
            free(folder);
            return;
        }
    scope->folders = alloc_resize(scope->folders, (scope->count + 1) * sizeof folder);
    scope->folders[scope->count++] = folder;
}

static Scope scope_of(const Matching *matching)
{
    Scope scope = {0};
    for (size_t operand = 0; operand < matching->run->operand_count; operand++) {
        const char *named = matching->run->operands[operand];
        char *trace =
            file_is_folder(named) ? trace_input_find(named, "trace.bin") : alloc_string(named);
        char *folder = trace ? NULL : file_full_path(named);
        free(trace);
        if (!folder)
            continue;
        keep_printable(folder);
        for (const RowMatch *row = matching->rows; row < matching->rows + matching->row_count;
             row++) {
            if (!row->path || !row->test || !path_is_inside(row->test->full_path, folder))
                continue;
            size_t length = strlen(row->path);
            size_t root =
                path_stem_length(row->path, length, row->test->full_path + strlen(folder));
            if (root && root < length)
                add_folder(&scope, alloc_printf("%.*s", (int)root, row->path));
        }
        add_folder(&scope, folder);
    }
    return scope;
}

static bool is_gone(const Matching *matching, const Scope *scope, const RowMatch *row)
{
    bool covers_baseline = false;
    for (size_t i = 0; i < scope->count; i++) {
        if (row->path && path_is_inside(row->path, scope->folders[i]))
            return true;
        covers_baseline |= strcmp(matching->baseline->folder, scope->folders[i]) == 0 ||
                           path_is_inside(matching->baseline->folder, scope->folders[i]);
    }
    /* A row of version 1 does not say where its trace lay, so look beside the baseline too. */
    return !row->path && scope->count &&
           (covers_baseline ||
            (*matching->run->options->baseline &&
             !regress_has_other_trace(matching->run, matching->baseline->folder, row->name)));
}

static void match_baseline(RegressRun *run, Baseline *baseline, char **names, size_t case_count)
{
    size_t row_count = table_row_count(baseline->table);
    Matching matching = {run,       baseline, alloc_zeroed((row_count + 1) * sizeof(RowMatch)),
                         row_count, names,    alloc_zeroed(case_count),
                         case_count};
    for (size_t i = 0; i < row_count; i++) {
        RowMatch *row = &matching.rows[i];
        row->cells = table_row(baseline->table, i);
        row->path = baseline_trace_path(baseline, row->cells);
        const char *label = table_cell(baseline->table, row->cells, "trace");
        row->name = row->path || strchr(label, '/') ? name_in_path(row->path ? row->path : label)
                                                    : alloc_string(label);
    }
    for (MatchRule rule = 0; rule < MATCH_RULES; rule++)
        match_by(&matching, rule);
    Scope scope = scope_of(&matching);
    for (size_t i = 0; i < row_count; i++) {
        baseline->is_gone[i] =
            !matching.rows[i].test && is_gone(&matching, &scope, &matching.rows[i]);
        free(matching.rows[i].path);
        free(matching.rows[i].name);
    }
    while (scope.count)
        free(scope.folders[--scope.count]);
    free(scope.folders);
    free(matching.rows);
    free(matching.is_taken);
}

/* Only --update on the whole run drops a row, and never one whose file is still at its path. */
static void add_gone_cases(RegressRun *run, Baseline *baseline)
{
    for (size_t i = 0; i < table_row_count(baseline->table); i++) {
        if (!baseline->is_gone[i])
            continue;
        TableRow row = table_row(baseline->table, i);
        char *path = baseline_trace_path(baseline, row);
        bool exists = path && file_exists(path);
        free(path);
        baseline->is_gone[i] = run->options->update && run->options->shard_count <= 1 && !exists;
        if (baseline->is_gone[i] || (exists && run->options->update))
            continue;
        const char *label = table_cell(baseline->table, row, "trace");
        RegressCase *test = regress_add_case(run, "", label);
        test->label = printable(label);
        test->baseline = baseline;
        test->is_gone = true;
    }
}

bool regress_match_rows(RegressRun *run, Error *error)
{
    if (!add_baselines(run, error))
        return false;
    size_t count = run->count;
    char **names = alloc_zeroed(count * sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = name_in_path(run->cases[i].full_path);
    for (size_t i = 0; i < run->baseline_count; i++)
        match_baseline(run, run->baselines[i], names, count);
    for (size_t i = 0; i < run->baseline_count; i++)
        add_gone_cases(run, run->baselines[i]);
    while (count)
        free(names[--count]);
    free(names);
    return true;
}
