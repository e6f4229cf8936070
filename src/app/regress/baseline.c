/* The baseline: how each trace stood when a person last accepted the results. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/path.h"
#include "trace/input.h"

/* Columns are found by name, so a later release may add some, and a person may too. */
static const char *const own_columns[] = {"trace",  "crc_trace",  "crc_frame", "host",
                                          "clocks", "mismatches", "columns",   "reason"};

static bool read_if_there(const char *path, Table **table, Error *error)
{
    bool missing = access(path, F_OK) != 0 && errno == ENOENT;
    *table = NULL;
    if (file_is_special(path))
        return error_set(error, "%s: not an ordinary file", path);
    if (!missing)
        *table = table_read(path, error);
    return missing || *table;
}

bool baseline_load(Run *run, Error *error)
{
    if (!read_if_there(run->baseline_path, &run->baseline, error))
        return false;
    if (!run->baseline)
        return !*run->options->baseline || run->options->update ||
               error_set(error, "%s: %s; --update makes it", run->baseline_path, strerror(ENOENT));
    /* Above all, --update must not overwrite a golden table that was named by mistake. */
    return table_has_column(run->baseline, "mismatches") ||
           error_set(error, "%s: not a baseline: it has no column \"mismatches\"",
                     run->baseline_path);
}

static bool read_figure(const Table *table, TableRow row, const char *column, Figure *figure,
                        Error *error)
{
    const char *cell = table_cell(table, row, column);
    figure->known = *cell;
    return !*cell || column_parse(column, cell, &figure->value) ||
           error_set(error, "%s: %s of %s is \"%s\", which is not a number", table_path(table),
                     column, table_cell(table, row, "trace"), cell);
}

static char *read_text(const Table *table, TableRow row, const char *column)
{
    const char *cell = table_cell(table, row, column);
    return *cell ? printable(cell) : NULL;
}

static TableRow find_exactly(const Table *table, const char *label)
{
    TableRow row = table_find(table, label);
    return strcmp(table_cell(table, row, "trace"), label) == 0 ? row : NULL;
}

bool baseline_standing(const Run *run, const char *label, Standing *standing, Error *error)
{
    const Table *table = run->baseline;
    TableRow row = find_exactly(table, label);
    bool patient = strcasecmp(table_cell(table, row, "host"), "patient") == 0;
    standing->host = patient ? HOST_PATIENT : HOST_EAGER;
    standing->columns = read_text(table, row, "columns");
    standing->reason = read_text(table, row, "reason");
    return read_figure(table, row, "crc_trace", &standing->crc_trace, error) &&
           read_figure(table, row, "crc_frame", &standing->crc_frame, error) &&
           read_figure(table, row, "clocks", &standing->clocks, error) &&
           read_figure(table, row, "mismatches", &standing->mismatches, error);
}

void standing_free(Standing *standing)
{
    free(standing->columns);
    free(standing->reason);
    *standing = (Standing){0};
}

static bool is_own_column(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        if (column_is(name, own_columns[i]))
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
    append(line, "\t", quoted ? "\"%s\"" : "%s", cell);
    free(cell);
}

static void add_figure(char **line, const char *column, Figure figure)
{
    add_text(line, figure.known ? column_format(column, figure.value).text : NULL);
}

static void add_other_columns(char **line, const Table *old, TableRow row)
{
    for (size_t i = 0; old && i < table_column_count(old); i++)
        if (!is_own_column(table_heading(old)[i]))
            add_text(line, row ? row[i] : NULL);
}

static char *line_of_case(const Case *test, const Table *old)
{
    /* Fast timing counts no clocks, so those of the last exact run stay. */
    const Standing *now = &test->now, *timed = now->clocks.known ? now : &test->before;
    char *line = NULL;
    add_text(&line, test->label);
    add_figure(&line, "crc_trace", now->crc_trace);
    add_figure(&line, "crc_frame", now->crc_frame);
    add_text(&line, timed->clocks.known ? replay_host_name(timed->host) : NULL);
    add_figure(&line, "clocks", timed->clocks);
    add_figure(&line, "mismatches", now->mismatches);
    add_text(&line, now->columns);
    /* A spreadsheet takes what begins with a blank for text. */
    const char *reason = now->reason ? now->reason : "";
    char *guarded = alloc_printf("%s%s", looks_like_formula(reason) ? " " : "", reason);
    add_text(&line, guarded);
    free(guarded);
    add_other_columns(&line, old, find_exactly(old, test->label));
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

static bool is_recorded(const Case *test)
{
    return test->verdict != VERDICT_ERROR && test->now.crc_trace.known;
}

static bool is_replaced(const Run *run, const char *label)
{
    for (size_t i = 0; i < run->count; i++)
        if (strcmp(run->cases[i].label, label) == 0)
            return is_recorded(&run->cases[i]);
    return false;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Ends the text's last line and each of these, which it frees. append() would be quadratic. */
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

static bool write_merged(const Run *run, const Table *old, Error *error)
{
    char **lines = alloc_zeroed((run->count + table_row_count(old) + 1) * sizeof *lines);
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        if (is_recorded(&run->cases[i]))
            lines[count++] = line_of_case(&run->cases[i], old);
    for (size_t i = 0; i < table_row_count(old); i++)
        if (!is_replaced(run, table_cell(old, table_row(old, i), "trace")))
            lines[count++] = line_of_row(old, table_row(old, i));
    qsort(lines, count, sizeof *lines, by_text);

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        add_text(&text, own_columns[i]);
    add_other_columns(&text, old, old ? table_heading(old) : NULL);
    add_lines(&text, lines, count);
    bool ok = file_replace(run->baseline_path, text, strlen(text), error);
    free(text);
    free(lines);
    return ok;
}

/* Reads the file afresh under a lock on its folder, since shards may finish together. */
bool baseline_update(const Run *run, Error *error)
{
    char *folder = path_folder(run->baseline_path);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    free(folder);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    Table *old;
    bool ok = read_if_there(run->baseline_path, &old, error) && write_merged(run, old, error);
    table_destroy(old);
    if (lock >= 0)
        close(lock);
    return ok;
}
