#include <fts.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/path.h"
#include "base/prose.h"
#include "trace/reader.h"

static bool is_named(const char *file, const char *name)
{
    size_t length = path_stem_length(file, strlen(file), ".gz");
    return length == strlen(name) && strncasecmp(file, name, length) == 0;
}

bool case_is_folder_form(const Case *test)
{
    return is_named(path_name(test->path), "trace.bin");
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

/* `gunzip -k` leaves both forms of one trace. */
static bool has_unzipped_twin(const char *path)
{
    size_t stem = path_stem_length(path, strlen(path), ".gz");
    char *twin = alloc_printf("%.*s", (int)stem, path);
    struct stat status;
    bool found = path[stem] && stat(twin, &status) == 0;
    free(twin);
    return found;
}

static void add_case(Run *run, const char *path)
{
    run->cases = alloc_resize(run->cases, (run->count + 1) * sizeof(Case));
    run->cases[run->count++] = (Case){.path = alloc_string(path), .name = trace_name(path)};
}

static bool take_entry(Run *run, FTS *walk, FTSENT *entry, Error *error)
{
    bool named = entry->fts_level == FTS_ROOTLEVEL;
    if (!named && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    switch (entry->fts_info) {
    case FTS_D:
    case FTS_DC:
    case FTS_DP: return true;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS: return error_set(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    default: break;
    }
    if (named || (looks_like_trace(entry->fts_name) && !has_unzipped_twin(entry->fts_path) &&
                  !file_is_special(entry->fts_path)))
        add_case(run, entry->fts_path);
    return true;
}

static bool add_path(Run *run, char *path, Error *error)
{
    FTS *walk = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return error_from_errno(error, path);
    size_t before = run->count;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = take_entry(run, walk, entry, error);
    fts_close(walk);
    return ok && (run->count > before ||
                  error_set(error, "%s: the folder holds no trace (*.bin or *.bin.gz)", path));
}

static int by_name(const void *first, const void *second)
{
    const Case *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

static void drop_repeats(Run *run)
{
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++) {
        Case *test = &run->cases[i];
        bool repeat = false;
        for (size_t k = kept; k > 0 && strcmp(run->cases[k - 1].name, test->name) == 0; k--)
            repeat |= file_same(run->cases[k - 1].path, test->path);
        if (repeat)
            case_free(test);
        else
            run->cases[kept++] = *test;
    }
    run->count = kept;
}

/* Traces that share a name go by their paths, as does one that a spreadsheet would work out. */
static void label_cases(Run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        Case *test = &run->cases[i];
        bool shared = (i > 0 && strcmp(test[-1].name, test->name) == 0) ||
                      (i + 1 < run->count && strcmp(test[1].name, test->name) == 0);
        const char *name = shared ? test->path : test->name;
        test->label = alloc_printf("%s%s", looks_like_formula(name) ? "./" : "", name);
        keep_printable(test->label);
    }
}

static void keep_shard(Run *run)
{
    const RegressOptions *options = run->options;
    size_t kept = 0;
    for (size_t i = 0; i < run->count; i++)
        if (options->shard_count && i % options->shard_count != options->shard - 1)
            case_free(&run->cases[i]);
        else
            run->cases[kept++] = run->cases[i];
    run->count = kept;
}

static const Table *load_golden(Run *run, const char *path, Error *error)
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

static char *folder_above(const char *folder)
{
    const char *last = path_name(folder);
    bool relative = strcmp(last, ".") == 0 || strcmp(last, "..") == 0;
    return relative ? path_join(folder, "..") : path_folder(folder);
}

/* The nearest golden.tsv with a row for the trace: beside it, or one folder up. */
static bool find_golden(Run *run, Case *test, Error *error)
{
    char *folder = path_folder(test->path);
    bool ok = true;
    for (int left = case_is_folder_form(test) ? 3 : 2; left > 0 && ok && !test->golden; left--) {
        char *path = input_find(folder, "golden.tsv"), *above = folder_above(folder);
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

static bool attach_goldens(Run *run, Error *error)
{
    const Table *given = NULL;
    bool any_row = false;
    if (*run->options->golden && !(given = load_golden(run, run->options->golden, error)))
        return false;
    for (Case *test = run->cases; test < run->cases + run->count; test++) {
        if (given)
            test->golden = table_find(given, test->name) ? given : NULL;
        else if (!find_golden(run, test, error))
            return false;
        any_row |= test->golden != NULL;
    }
    return !given || any_row || run->options->shard_count ||
           error_set(error, "%s: has no row for any of the traces", table_path(given));
}

/* Beside the traces: in the first folder named, or in the one that holds the first trace named. */
static char *default_baseline(const Run *run, const char *first)
{
    char *trace = file_is_folder(first) ? input_find(first, "trace.bin") : alloc_string(first);
    char *folder = trace ? path_folder(trace) : alloc_string(first);
    if (trace && is_named(path_name(trace), "trace.bin")) {
        char *above = folder_above(folder);
        free(folder);
        folder = above;
    }
    char *path = path_join(folder, *run->options->actual ? "baseline-actual.tsv" : "baseline.tsv");
    free(folder);
    free(trace);
    return path;
}

bool discover(Run *run, char **paths, size_t path_count, Error *error)
{
    for (size_t i = 0; i < path_count; i++)
        if (!add_path(run, paths[i], error))
            return false;
    qsort(run->cases, run->count, sizeof(Case), by_name);
    drop_repeats(run);
    label_cases(run);
    keep_shard(run);
    const char *baseline = run->options->baseline;
    run->baseline_path = *baseline ? alloc_string(baseline) : default_baseline(run, paths[0]);
    return *run->options->actual || attach_goldens(run, error);
}

void case_free(Case *test)
{
    free(test->path);
    free(test->name);
    free(test->label);
    free(test->detail);
    free(test->against);
    free(test->state);
    standing_free(&test->before);
    standing_free(&test->now);
    free(test->differences.list);
    for (size_t i = 0; i < PICTURE_COUNT; i++)
        free(test->pictures[i].data);
}
