#include "trace/table.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "trace/input.h"

enum { MAX_TABLE_BYTES = 64 << 20, MAX_LINE_BYTES = 64 << 10, MAX_COLUMNS = 1024 };
enum { MAX_LINES = 100000, MAX_CELLS = 8 << 20 };

struct Table {
    char *path;
    Bytes text;
    const char **cells; /* the heading, then the rows */
    size_t columns, lines, key;
    void *names; /* a tsearch() tree of the traces so far */
};

static char *clean_cell(char *cell)
{
    cell += strspn(cell, " ");
    size_t length = strlen(cell);
    while (length > 0 && isspace((unsigned char)cell[length - 1]))
        cell[--length] = 0;
    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"')
        return cell;
    char *to = cell;
    for (size_t i = 1; i < length - 1; i += cell[i] == '"' && cell[i + 1] == '"' ? 2 : 1)
        *to++ = cell[i];
    *to = 0;
    return cell;
}

size_t table_split_cells(char *line, const char **cells, size_t room)
{
    size_t count = 0;
    for (size_t i = 0; i < room || line; i++) {
        const char *cell = line ? clean_cell(strsep(&line, "\t")) : "";
        if (i < room)
            cells[i] = cell;
        if (*cell)
            count = i + 1;
    }
    return count;
}

bool table_heading_is(const char *heading, const char *name)
{
    for (;; heading++, name++) {
        heading += strspn(heading, " _");
        name += strspn(name, " _");
        if (!*name || tolower((unsigned char)*heading) != tolower((unsigned char)*name))
            return *heading == *name;
    }
}

static size_t find_column(TableRow heading, size_t count, const char *name)
{
    size_t column = 0;
    while (column < count && !table_heading_is(heading[column], name))
        column++;
    return column;
}

static void append_line(Table *table, const char **cells)
{
    size_t line_bytes = table->columns * sizeof *cells;
    bool is_power_of_two = (table->lines & (table->lines - 1)) == 0;
    if (is_power_of_two)
        table->cells = alloc_resize(table->cells, (2 * table->lines + 1) * line_bytes);
    memcpy(table->cells + table->lines++ * table->columns, cells, line_bytes);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

static void keep_name(UNUSED void *name)
{
}

static bool take_line(Table *table, char *line, Error *error)
{
    const char *cells[MAX_COLUMNS];
    if (strlen(line) > MAX_LINE_BYTES)
        return error_set(error, "longer than the limit of %d bytes", MAX_LINE_BYTES);
    size_t tabs = 0;
    for (const char *c = line; *c; c++)
        tabs += *c == '\t';
    size_t count = table_split_cells(line, cells, MAX_COLUMNS);
    if (count > MAX_COLUMNS)
        return error_set(error, "more than the limit of %d columns", MAX_COLUMNS);
    if (table->lines == 0) {
        table->columns = count;
        table->key = find_column(cells, count, "trace");
        if (table->key == count)
            return true;
        for (size_t i = 0; i < count; i++)
            if (*cells[i] && find_column(cells, count, cells[i]) < i)
                return error_set(error, "two columns are called \"%s\"", cells[i]);
        append_line(table, cells);
        return true;
    }
    if (count == 0)
        return true;
    /* Only the last cell may be left out, so that a file cut short does not pass for whole. */
    if (count > table->columns || tabs + 2 < table->columns)
        return error_set(error, "%zu cells under a heading of %zu", count, table->columns);
    if (!*cells[table->key])
        return error_set(error, "the row names no trace");
    if (tfind(cells[table->key], &table->names, compare_names))
        return error_set(error, "a second row for %s", cells[table->key]);
    if (table->lines * table->columns >= MAX_CELLS)
        return error_set(error, "more than the limit of %d cells", MAX_CELLS);
    tsearch(cells[table->key], &table->names, compare_names);
    append_line(table, cells);
    return true;
}

static bool parse(Table *table, Error *error)
{
    char *rest = (char *)table->text.data;
    if (strlen(rest) != table->text.size)
        return error_set(error, "%s: not UTF-8 text", table->path);
    rest += byte_order_mark_bytes(rest);
    const char *line_end = strchr(rest, '\n') ? "\n" : "\r";
    for (size_t number = 1; rest && *rest; number++) {
        if (number > MAX_LINES)
            return error_set(error, "%s: more than the limit of %d lines", table->path, MAX_LINES);
        if (!take_line(table, strsep(&rest, line_end), error))
            return error_set(error, "%s:%zu: %s", table->path, number, error->message);
    }
    return table->lines > 0 ||
           error_set(
               error,
               "%s: no heading with a column \"trace\"; the columns must be separated by tabs",
               table->path);
}

Table *table_read(const char *path, Error *error)
{
    Table *table = alloc_zeroed(sizeof *table);
    table->path = alloc_string(path);
    if (trace_input_read_file(path, MAX_TABLE_BYTES, &table->text, error) && parse(table, error))
        return table;
    table_destroy(table);
    return NULL;
}

void table_destroy(Table *table)
{
    if (!table)
        return;
    tdestroy(table->names, keep_name);
    free(table->cells);
    free(table->text.data);
    free(table->path);
    free(table);
}

const char *table_path(const Table *table)
{
    return table->path;
}

size_t table_column_count(const Table *table)
{
    return table->columns;
}

size_t table_row_count(const Table *table)
{
    return table ? table->lines - 1 : 0;
}

bool table_has_column(const Table *table, const char *column)
{
    return find_column(table->cells, table->columns, column) < table->columns;
}

TableRow table_heading(const Table *table)
{
    return table->cells;
}

TableRow table_row(const Table *table, size_t index)
{
    return table->cells + (index + 1) * table->columns;
}

TableRow table_find(const Table *table, const char *trace)
{
    TableRow found = NULL;
    for (size_t i = 0; i < table_row_count(table); i++) {
        TableRow row = table_row(table, i);
        if (strcmp(row[table->key], trace) == 0)
            return row;
        if (!found && strcasecmp(row[table->key], trace) == 0)
            found = row;
    }
    return found;
}

const char *table_cell(const Table *table, TableRow row, const char *column)
{
    if (!row)
        return "";
    size_t index = find_column(table->cells, table->columns, column);
    return index == table->columns || strcmp(row[index], "-") == 0 ? "" : row[index];
}

bool table_is_crc(const char *column)
{
    return strcasestr(column, "crc");
}

bool table_parse(const char *column, const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, table_is_crc(column) ? 16 : 10);
    /* Tools for tables turn a column of whole numbers that has gaps into fractions. */
    bool whole = !*end || (strcmp(end, ".0") == 0 && !table_is_crc(column));
    return isxdigit((unsigned char)*text) && whole && errno == 0;
}

CellText table_format(const char *column, uint64_t value)
{
    CellText cell;
    snprintf(cell.text, sizeof cell.text, table_is_crc(column) ? "%08" PRIx64 : "%" PRIu64, value);
    return cell;
}
