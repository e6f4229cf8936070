/* Lists the traces of a run, and finds their golden tables. */
#include <stdlib.h>
#include <strings.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"
#include "base/prose.h"
#include "trace/reader.h"

static bool is_named(const char *file, const char *name)
{
    size_t length = path_stem_length(file, strlen(file), ".gz");
    return length == strlen(name) && strncasecmp(file, name, length) == 0;
}

bool regress_is_folder_form(const char *path)
{
    return is_named(path_name(path), "trace.bin");
}

/* NAME.bin or NAME.bin.gz, but neither state.bin nor the state_NNNN.bin of an older recorder. */
static bool looks_like_trace(const char *file)
{
    size_t length = path_stem_length(file, strlen(file), ".gz");
    size_t stem = path_stem_length(file, length, ".bin"), prefix = strlen("state_");
    bool numbered_state = strncasecmp(file, "state_", prefix) == 0 &&
                          prefix + strspn(file + prefix, "0123456789") == stem;
    return stem < length && !numbered_state && !is_named(file, "state.bin");
}

/* `gunzip -k` leaves both forms of one trace. If they differ, they are two traces. */
static bool has_unzipped_twin(const char *path)
{
    size_t stem = path_stem_length(path, strlen(path), ".gz");
    char *twin = alloc_printf("%.*s", (int)stem, path);
    uint32_t zipped, plain;
    bool found = path[stem] && file_exists(twin) && !file_is_special(twin) &&
                 trace_input_crc(path, &zipped) && trace_input_crc(twin, &plain) && zipped == plain;
    free(twin);
    return found;
}

RegressCase *regress_add_case(RegressRun *run, const char *path, const char *name)
{
    run->cases = alloc_resize(run->cases, (run->count + 1) * sizeof(RegressCase));
    run->cases[run->count] = (RegressCase){.path = alloc_string(path), .name = alloc_string(name)};
    return &run->cases[run->count++];
}

/* Links are followed only as far as the folder that was named, since they vary between hosts. */
static void add_trace(RegressRun *run, size_t operand, const char *path)
{
    const char *named = run->operands[operand];
    bool is_inside = strcmp(named, path) != 0;
    char *name = trace_name(path), *folder = is_inside ? alloc_string(named) : path_folder(path);
    char *root = file_full_path(folder);
    RegressCase *test = regress_add_case(run, path, name);
    test->operand = operand;
    test->full_path = path_follow(root, is_inside ? path + strlen(named) : path_name(path));
    keep_printable(test->full_path);
    free(root);
    free(folder);
    free(name);
}

/* A folder on the way down from an operand, so that a link back to one of them is noticed. */
typedef struct WalkedFolder {
    const struct WalkedFolder *above;
    FileStatus status;
} WalkedFolder;

static bool take_file(RegressRun *run, size_t operand, const char *path, bool named, Error *error)
{
    const char *name = path_name(path);
    if (named || (looks_like_trace(name) && !file_is_special(path) && !has_unzipped_twin(path)))
        add_trace(run, operand, path);
    bool is_baseline =
        !*run->options->baseline && strcmp(name, regress_baseline_name(run->options)) == 0;
    return !is_baseline || regress_add_baseline(run, path, error);
}

static bool walk(RegressRun *run, size_t operand, const char *path, const WalkedFolder *above,
                 Error *error)
{
    WalkedFolder here = {.above = above};
    /* A broken link is taken for a file, which fails later if it is a trace. */
    if (!file_status(path, &here.status) && !file_link_status(path, &here.status))
        return error_from_errno(error, path);
    if (here.status.kind != HOST_FOLDER)
        return take_file(run, operand, path, !above, error);
    for (; above; above = above->above)
        if (file_status_same(&above->status, &here.status))
            return true;
    char **names = folder_list(path);
    bool ok = names || error_from_errno(error, path);
    for (char **name = names; ok && name && *name; name++) {
        char *inner = path_join(path, *name);
        ok = **name == '.' || walk(run, operand, inner, &here, error);
        free(inner);
    }
    name_list_free(names);
    return ok;
}

bool regress_has_other_trace(const RegressRun *run, char *folder, const char *name)
{
    char *its_name = looks_like_trace(path_name(folder)) ? trace_name(folder) : NULL;
    bool found = its_name && strcmp(its_name, name) == 0;
    free(its_name);
    for (size_t i = 0; found && i < run->count; i++)
        found = !file_same(run->cases[i].path, folder);

    FileStatus status;
    char **entries = file_link_status(folder, &status) && status.kind == HOST_FOLDER
                         ? folder_list(folder)
                         : NULL;
    for (char **entry = entries; !found && entry && *entry; entry++) {
        char *inner = path_join(folder, *entry);
        found = regress_has_other_trace(run, inner, name);
        free(inner);
    }
    name_list_free(entries);
    return found;
}

static bool add_operand(RegressRun *run, size_t operand, Error *error)
{
    const char *path = run->operands[operand];
    size_t before = run->count;
    bool ok = walk(run, operand, path, NULL, error);
    return ok && (run->count > before ||
                  error_set(error, "%s: the folder holds no trace (*.bin or *.bin.gz)", path));
}

static int by_name(const void *first, const void *second)
{
    const RegressCase *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->full_path, b->full_path);
}

static void drop_repeats(RegressRun *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++) {
        RegressCase *test = &run->cases[i];
        bool repeat = false;
        for (size_t k = kept; k > 0 && strcmp(run->cases[k - 1].name, test->name) == 0; k--)
            repeat |= file_same(run->cases[k - 1].path, test->path);
        if (repeat)
            regress_free_case(test);
        else
            run->cases[kept++] = *test;
    }
    run->count = kept;
}

/* Traces that share a name go by their paths, and ./ keeps a name from being taken for a formula.
 */
static void label_cases(RegressRun *run)
{
    for (size_t i = 0; i < run->count; i++) {
        RegressCase *test = &run->cases[i];
        bool shared = (i > 0 && strcmp(test[-1].name, test->name) == 0) ||
                      (i + 1 < run->count && strcmp(test[1].name, test->name) == 0);
        const char *name = shared ? test->path : test->name;
        test->label = alloc_printf("%s%s", looks_like_formula(name) ? "./" : "", name);
        keep_printable(test->label);
    }
}

static void keep_shard(RegressRun *run)
{
    const RegressOptions *options = run->options;
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++)
        if (options->shard_count && i % options->shard_count != options->shard - 1)
            regress_free_case(&run->cases[i]);
        else
            run->cases[kept++] = run->cases[i];
    run->count = kept;
}

static const Table *load_golden(RegressRun *run, const char *path, Error *error)
{
    for (size_t i = 0; i < run->golden_count; i++)
        if (strcmp(table_path(run->goldens[i]), path) == 0)
            return run->goldens[i];
    Table *table = table_read(path, error);
    if (table) {
        run->goldens = alloc_resize(run->goldens, (run->golden_count + 1) * sizeof(Table *));
        run->goldens[run->golden_count++] = table;
    }
    return table;
}

/* The nearest golden.tsv with a row for the trace: beside it, or one folder up. */
static bool find_golden(RegressRun *run, RegressCase *test, Error *error)
{
    char *folder = path_folder(test->path);
    bool ok = true;
    for (int left = regress_is_folder_form(test->path) ? 3 : 2; left > 0 && ok && !test->golden;
         left--) {
        char *path = trace_input_find(folder, "golden.tsv"), *above = path_above(folder);
        const Table *table = path ? load_golden(run, path, error) : NULL;
        ok = !path || table;
        if (table_find(table, test->name))
            test->golden = table;
        free(path);
        free(folder);
        folder = above;
    }
    free(folder);
    return ok;
}

/* A table often serves a subset of its traces, so this is no failure. */
static void note_unused_rows(const RegressRun *run, const Table *golden)
{
    size_t used = 0;
    for (size_t i = 0; i < run->count; i++)
        used += run->cases[i].golden == golden;
    bool names_folder =
        file_is_folder(run->operands[0]) && !regress_is_folder_form(run->cases->path);
    Log log = config_log(run->config);
    if (names_folder && used && used < table_row_count(golden))
        log_line(&log, "%s: no trace was found for %zu of its %zu rows", table_path(golden),
                 table_row_count(golden) - used, table_row_count(golden));
}

static bool attach_goldens(RegressRun *run, Error *error)
{
    const Table *given = NULL;
    bool any_row = false;
    if (*run->options->golden && !(given = load_golden(run, run->options->golden, error)))
        return false;
    for (RegressCase *test = run->cases; test < run->cases + run->count; test++) {
        if (given)
            test->golden = table_find(given, test->name) ? given : NULL;
        else if (!find_golden(run, test, error))
            return false;
        any_row |= test->golden != NULL;
    }
    for (size_t i = 0; i < run->golden_count; i++)
        note_unused_rows(run, run->goldens[i]);
    return !given || any_row ||
           error_set(error, "%s: has no row for any of the traces", table_path(given));
}

/* Every shard checks the whole set, so none mistakes another's traces for lost ones. */
bool regress_discover(RegressRun *run, Error *error)
{
    for (size_t i = 0; i < run->operand_count; i++)
        if (!add_operand(run, i, error))
            return false;
    qsort(run->cases, run->count, sizeof(RegressCase), by_name);
    drop_repeats(run);
    label_cases(run);
    if ((!*run->options->actual && !attach_goldens(run, error)) || !regress_match_rows(run, error))
        return false;
    /* With a baseline, each trace that has lost its simulator's output fails by itself. */
    if (!(*run->options->actual && run->has_any_row && !run->options->pixels_only) &&
        !regress_check_named_folder(run, error))
        return false;
    keep_shard(run);
    return true;
}

void regress_free_case(RegressCase *test)
{
    free(test->path);
    free(test->full_path);
    free(test->name);
    free(test->label);
    free(test->detail);
    free(test->against);
    free(test->state);
    diagnosis_free(&test->diagnosis);
    baseline_free_entry(&test->before);
    baseline_free_entry(&test->now);
    golden_free_differences(&test->differences);
    for (size_t i = 0; i < PICTURE_COUNT; i++)
        free(test->pictures[i].data);
}
