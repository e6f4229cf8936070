/*
 * Tab-separated tables with one row a trace: goldens and baselines. Whatever stands above the
 * heading, which is the first line with a cell "trace", is ignored, as are blank lines.
 */
#pragma once

#include "base/error.h"

typedef struct Table Table;

/* The cells of one line. NULL stands for a row that is not there. */
typedef const char *const *TableRow;

Table *table_read(const char *path, Error *error);
void table_destroy(Table *table);

const char *table_path(const Table *table);
size_t table_column_count(const Table *table);
size_t table_row_count(const Table *table);
bool table_has_column(const Table *table, const char *column);
TableRow table_heading(const Table *table);
TableRow table_row(const Table *table, size_t index);

/* The row of a trace. The exact spelling is preferred to one in another letter case. */
TableRow table_find(const Table *table, const char *trace);

/* Empty if there is no such row or column, or if the cell is "-". */
const char *table_cell(const Table *table, TableRow row, const char *column);

/* Letter case, spaces and underscores are ignored. */
bool table_heading_is(const char *heading, const char *name);

/* A column's value: in hex if its name has "crc" in it, else in decimal. */
bool table_is_crc(const char *column);
bool table_parse(const char *column, const char *text, uint64_t *value);

typedef struct CellText {
    char text[24];
} CellText;

CellText table_format(const char *column, uint64_t value);

/*
 * Cuts a line into cells in place, less their spaces and a spreadsheet's quotes. Returns how many
 * there are up to the last that is not empty, but stores no more than `room`.
 */
size_t table_split_cells(char *line, const char **cells, size_t room);
