/* The baseline's file: the result that a person last accepted for each trace. */
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"
#include "base/prose.h"

/* Columns are found by name, so a later release may add some, and a person may too. */
static const char *const own_columns[] = {"trace",         "crc_trace",  "crc_frame",  "host",
                                          "clocks",        "mismatches", "columns",    "trace_file",
                                          "compared_with", "crc_eager",  "crc_frames", "reason"};

static bool read_if_there(const char *path, Table **table, Error *error)
{
    bool missing = !file_exists(path) && errno == ENOENT;
    *table = NULL;
    if (file_is_special(path))
        return error_set(error, "%s: not an ordinary file", path);
    if (missing)
        return true;
    *table = table_read(path, error);
    /* Above all, --update must not overwrite a golden table that was named by mistake. */
    return *table &&
           (table_has_column(*table, "mismatches") ||
            error_set(error, "%s: not a baseline: it has no column \"mismatches\"", path));
}

Baseline *baseline_load(const char *path, Error *error)
{
    Baseline *baseline = alloc_zeroed(sizeof *baseline);
    char *folder = path_folder(path);
    baseline->path = alloc_string(path);
    baseline->folder = file_full_path(folder);
    keep_printable(baseline->folder);
    free(folder);
    if (!read_if_there(path, &baseline->table, error)) {
        baseline_free(baseline);
        return NULL;
    }
    baseline->is_gone = alloc_zeroed(table_row_count(baseline->table) + 1);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    table_destroy(baseline->table);
    free(baseline->is_gone);
    free(baseline->folder);
    free(baseline->path);
    free(baseline);
}

char *baseline_trace_path(const Baseline *baseline, TableRow row)
{
    const char *cell = table_cell(baseline->table, row, "trace_file");
    return *cell ? path_follow(baseline->folder, cell) : NULL;
}

static bool read_figure(const Table *table, TableRow row, const char *column, Figure *figure,
                        Error *error)
{
    const char *cell = table_cell(table, row, column);
    figure->known = *cell;
    return !*cell || table_parse(column, cell, &figure->value) ||
           error_set(error, "%s: %s of %s is \"%s\", which is not a number", table_path(table),
                     column, table_cell(table, row, "trace"), cell);
}

static bool read_crcs(const Table *table, TableRow row, CrcList *crcs, Error *error)
{
    char *text = alloc_string(table_cell(table, row, "crc_frames")), *rest;
    bool ok = true;
    for (char *word = strtok_r(text, ", ", &rest); word && ok; word = strtok_r(NULL, ", ", &rest)) {
        uint64_t crc;
        ok = table_parse("crc_frames", word, &crc) ||
             error_set(error, "%s: crc_frames of %s has \"%s\", which is not a CRC",
                       table_path(table), table_cell(table, row, "trace"), word);
        crcs->list = alloc_resize(crcs->list, (crcs->count + 1) * sizeof *crcs->list);
        crcs->list[crcs->count++] = (uint32_t)crc;
    }
    free(text);
    return ok;
}

bool baseline_read_entry(const Baseline *baseline, TableRow row, BaselineEntry *entry, Error *error)
{
    const Table *table = baseline->table;
    const char *reason = table_cell(table, row, "reason");
    bool patient = strcasecmp(table_cell(table, row, "host"), "patient") == 0;
    *entry = (BaselineEntry){.host = patient ? HOST_PATIENT : HOST_EAGER,
                             .references = pairs_parse(table_cell(table, row, "compared_with")),
                             .accepted = pairs_parse(table_cell(table, row, "columns")),
                             .reason = *reason ? printable(reason) : NULL,
                             .is_version_1 = row && !*table_cell(table, row, "trace_file")};
    bool ok = read_figure(table, row, "crc_trace", &entry->crc_trace, error) &&
              read_figure(table, row, "crc_frame", &entry->crc_frame, error) &&
              read_figure(table, row, "crc_eager", &entry->crc_eager, error) &&
              read_figure(table, row, "clocks", &entry->clocks, error) &&
              read_figure(table, row, "mismatches", &entry->mismatches, error) &&
              read_crcs(table, row, &entry->frames, error);
    if (entry->is_version_1 && entry->mismatches.value && !pairs_get(&entry->accepted, KEY_PICTURE))
        pairs_set(&entry->accepted, KEY_PICTURE, "");
    return ok;
}

void baseline_free_entry(BaselineEntry *entry)
{
    free(entry->frames.list);
    pairs_free(&entry->references);
    pairs_free(&entry->accepted);
    free(entry->reason);
    *entry = (BaselineEntry){0};
}

static bool is_own_column(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        if (table_heading_is(name, own_columns[i]))
            return true;
    return false;
}

/* Quotes what the reader would otherwise trim. */
static void add_text(char **line, const char *text)
{
    if (!text || !*text)
        text = "-";
    bool quoted = strchr("\" ", text[0]) || text[strlen(text) - 1] == ' ';
    char *cell = alloc_zeroed(2 * strlen(text) + 1), *end = cell;
    for (const char *c = text; *c; c++) {
        *end++ = *c;
        if (quoted && *c == '"')
            *end++ = '"';
    }
    regress_append(line, "\t", quoted ? "\"%s\"" : "%s", cell);
    free(cell);
}

static void add_figure(char **line, const char *column, Figure figure)
{
    add_text(line, figure.known ? table_format(column, figure.value).text : NULL);
}

static void add_other_columns(char **line, const Table *old, TableRow row)
{
    for (size_t i = 0; old && i < table_column_count(old); i++)
        if (!is_own_column(table_heading(old)[i]))
            add_text(line, row ? row[i] : NULL);
}

static void add_pairs(char **line, const Pairs *pairs)
{
    char *text = pairs_text(pairs);
    add_text(line, text);
    free(text);
}

static void add_crcs(char **line, const CrcList *crcs)
{
    char *text = NULL;
    for (size_t i = 0; i < crcs->count; i++)
        regress_append(&text, ",", "%08" PRIx32, crcs->list[i]);
    add_text(line, text);
    free(text);
}

/* What this run did not measure stays as it was. `file` is the trace's path from the baseline. */
static char *line_of_case(const RegressCase *test, const char *label, const char *file,
                          const Table *old, TableRow row)
{
    const BaselineEntry *now = &test->now, *before = &test->before;
    const BaselineEntry *timed = now->clocks.known ? now : before;
    char *line = NULL;
    add_text(&line, label);
    add_figure(&line, "crc_trace", now->crc_trace);
    add_figure(&line, "crc_frame", now->crc_frame);
    add_text(&line, timed->clocks.known ? replay_host_name(timed->host) : NULL);
    add_figure(&line, "clocks", timed->clocks);
    bool keeps_count = !now->mismatches.known ||
                       (!now->mismatches.value && pairs_get(&now->accepted, KEY_PICTURE));
    add_figure(&line, "mismatches", keeps_count ? before->mismatches : now->mismatches);
    add_pairs(&line, &now->accepted);
    add_text(&line, file);
    add_pairs(&line, &now->references);
    add_figure(&line, "crc_eager", now->crc_eager.known ? now->crc_eager : before->crc_eager);
    add_crcs(&line, &now->frames);
    /* A spreadsheet takes what begins with a blank for text. */
    const char *reason = now->reason ? now->reason : "";
    char *guarded = alloc_printf("%s%s", looks_like_formula(reason) ? " " : "", reason);
    add_text(&line, guarded);
    free(guarded);
    add_other_columns(&line, old, row);
    return line;
}

static char *line_of_row(const Table *old, TableRow row)
{
    char *line = NULL;
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        add_text(&line, table_cell(old, row, own_columns[i]));
    add_other_columns(&line, old, row);
    return line;
}

static bool is_recorded(const Baseline *baseline, const RegressCase *test)
{
    return test->baseline == baseline && test->verdict != VERDICT_ERROR &&
           test->now.crc_trace.known;
}

bool baseline_is_affected(const Baseline *baseline, const RegressRun *run)
{
    for (size_t i = 0; i < run->count; i++)
        if (is_recorded(baseline, &run->cases[i]))
            return true;
    return memchr(baseline->is_gone, true, table_row_count(baseline->table));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Ends the text's last line and each of these, which it frees. Appending each would be quadratic.
 */
static void add_lines(char **text, char **lines, size_t count)
{
    size_t length = strlen(*text), total = length + 1;
    for (size_t i = 0; i < count; i++)
        total += strlen(lines[i]) + 1;
    *text = alloc_resize(*text, total + 1);
    char *end = stpcpy(*text + length, "\n");
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(stpcpy(end, lines[i]), "\n");
        free(lines[i]);
    }
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* The labels of the rows that this run replaces or drops, as a tsearch() tree. */
static void *labels_to_remove(const Baseline *baseline, const RegressRun *run)
{
    const Table *table = baseline->table;
    void *labels = NULL;
    for (size_t i = 0; i < table_row_count(table); i++)
        if (baseline->is_gone[i])
            tsearch(table_cell(table, table_row(table, i), "trace"), &labels, compare_labels);
    for (const RegressCase *test = run->cases; test < run->cases + run->count; test++)
        if (is_recorded(baseline, test) && test->row && !test->shares_row)
            tsearch(table_cell(table, test->row, "trace"), &labels, compare_labels);
    return labels;
}

static void keep_label(UNUSED void *label)
{
}

/* The trace's path from the baseline. free() it. */
static char *file_of(const Baseline *baseline, const RegressCase *test)
{
    char *relative = path_relative(test->full_path, baseline->folder);
    char *file = alloc_printf("%s%s", looks_like_formula(relative) ? "./" : "", relative);
    free(relative);
    return file;
}

/* Another run may have added rows for these since this one read the baseline. */
static void *files_to_replace(const Baseline *baseline, const RegressRun *run)
{
    void *files = NULL;
    for (const RegressCase *test = run->cases; test < run->cases + run->count; test++) {
        char *file = is_recorded(baseline, test) ? file_of(baseline, test) : NULL;
        if (file && !tfind(file, &files, compare_labels))
            tsearch(file, &files, compare_labels);
        else
            free(file);
    }
    return files;
}

/* A row is called by its trace's name, or by its path if another row has that name. */
static const char *take_label(void **taken, const char *name, const char *file)
{
    char *label = alloc_printf("%s%s", looks_like_formula(name) ? "./" : "", name);
    keep_printable(label);
    for (unsigned tries = 0; tfind(label, taken, compare_labels); tries++) {
        free(label);
        label = tries ? alloc_printf("%s (%u)", file, tries + 1) : alloc_string(file);
    }
    tsearch(label, taken, compare_labels);
    return label;
}

static char *new_line(const Baseline *baseline, const RegressCase *test, const Table *old,
                      void **taken)
{
    char *file = file_of(baseline, test);
    TableRow row =
        test->row ? table_find(old, table_cell(baseline->table, test->row, "trace")) : NULL;
    char *line = line_of_case(test, take_label(taken, test->name, file), file, old, row);
    free(file);
    return line;
}

static bool write_merged(const Baseline *baseline, const RegressRun *run, const Table *old,
                         Error *error)
{
    char **lines = alloc_zeroed((run->count + table_row_count(old) + 1) * sizeof *lines);
    size_t count = 0;
    void *removed = labels_to_remove(baseline, run), *taken = NULL;
    void *replaced = files_to_replace(baseline, run);
    for (size_t i = 0; i < table_row_count(old); i++) {
        const char *label = table_cell(old, table_row(old, i), "trace");
        if (tfind(label, &removed, compare_labels) ||
            tfind(table_cell(old, table_row(old, i), "trace_file"), &replaced, compare_labels))
            continue;
        lines[count++] = line_of_row(old, table_row(old, i));
        if (!tfind(label, &taken, compare_labels))
            tsearch(alloc_string(label), &taken, compare_labels);
    }
    for (size_t i = 0; i < run->count; i++)
        if (is_recorded(baseline, &run->cases[i]))
            lines[count++] = new_line(baseline, &run->cases[i], old, &taken);
    tdestroy(removed, keep_label);
    tdestroy(replaced, free);
    tdestroy(taken, free);
    qsort(lines, count, sizeof *lines, by_text);

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        add_text(&text, own_columns[i]);
    add_other_columns(&text, old, old ? table_heading(old) : NULL);
    add_lines(&text, lines, count);
    bool ok = file_replace(baseline->path, text, strlen(text), error);
    free(text);
    free(lines);
    return ok;
}

/* Reads the file afresh under a lock on its folder, since shards may finish together. */
bool baseline_update(const Baseline *baseline, const RegressRun *run, Error *error)
{
    char *folder = path_folder(baseline->path);
    HostFolder *lock = folder_open(folder);
    free(folder);
    if (lock)
        folder_lock(lock);
    Table *old;
    bool ok = read_if_there(baseline->path, &old, error) && write_merged(baseline, run, old, error);
    table_destroy(old);
    folder_close(lock);
    return ok;
}
