/* The rows as a table, as CSV and as JSON. */
#include <inttypes.h>

#include "app/report.h"
#include "app/sweep/sweep.h"

typedef enum {
    COLUMN_CLOCKS,
    COLUMN_INSTRUCTIONS,
    COLUMN_TRIANGLES,
    COLUMN_SWAPS,
    COLUMN_FRAME_RATE,
    COLUMN_SPEED_UP,
    COLUMN_NOTE,
    COLUMNS
} SweepColumn;

static const char *const keys[COLUMNS] = {
    "clocks", "instructions", "triangles", "swaps", "frames_per_second", "speed_up", "note"};

static Phrase comparison_note(const SweepRow *row)
{
    switch (row->comparison) {
    case COMPARED_PIXELS_DIFFER: return phrase("other pixels from the same commands");
    case COMPARED_COMMANDS_DIFFER:
        return phrase("Voodoo commands differ from frame %" PRIu64, row->first_different_frame);
    case COMPARED_NOTHING: return phrase("no swap to compare");
    case COMPARED_FLIPS: return phrase("by page flips");
    case COMPARED_INSTRUCTIONS: return phrase("by instructions a second; no frames to compare");
    default: return (Phrase){""};
    }
}

static Phrase note_of(const Sweep *sweep, const SweepRow *row)
{
    if (row == &sweep->rows[sweep->baseline])
        return phrase("baseline");
    Phrase note = comparison_note(row);
    if (sweep->grid->axes[0].is_rank)
        note = phrase("%s%s%s", sweep_rank_settings(row->values[0]), *note.text ? "; " : "",
                      note.text);
    return note;
}

/* Empty where there is no figure. */
static Phrase cell(const Sweep *sweep, const SweepRow *row, SweepColumn column)
{
    Phrase none = {""};
    switch (column) {
    case COLUMN_CLOCKS: return phrase("%" PRIu64, row->clocks);
    case COLUMN_INSTRUCTIONS:
        return subject_is_trace(sweep->invocation) ? none : phrase("%" PRIu64, row->instructions);
    case COLUMN_TRIANGLES: return phrase("%" PRIu64, row->triangles);
    case COLUMN_SWAPS: return phrase("%zu", row->swaps.shown);
    case COLUMN_FRAME_RATE:
        return sweep_row_frame_rate(row) > 0 ? phrase("%.2f", sweep_row_frame_rate(row)) : none;
    case COLUMN_SPEED_UP: return row->speed_up > 0 ? phrase("%.3f", row->speed_up) : none;
    default: return note_of(sweep, row);
    }
}

/* The axes come before the columns, and the row before the first is the headings. */
static Phrase table_cell(const Sweep *sweep, size_t line, size_t place)
{
    static const char *const headings[COLUMNS] = {"clocks",   "instructions", "triangles", "swaps",
                                                  "frames/s", "speed-up",     ""};
    size_t axes = sweep->grid->count;
    if (!line)
        return phrase("%s", place < axes ? sweep->grid->axes[place].name : headings[place - axes]);
    const SweepRow *row = &sweep->rows[line - 1];
    return place < axes ? phrase("%s", row->values[place]) : cell(sweep, row, place - axes);
}

void sweep_write_table(const void *content, FILE *to)
{
    const Sweep *sweep = content;
    size_t axes = sweep->grid->count, note = axes + COLUMN_NOTE;
    int widths[MAX_AXES + COLUMNS] = {0};
    for (size_t place = 0; place < note; place++) {
        for (size_t line = 1; line <= sweep->count; line++)
            widths[place] = MAX(widths[place], (int)strlen(table_cell(sweep, line, place).text));
        if (widths[place] || place == axes + COLUMN_SPEED_UP)
            widths[place] = MAX(widths[place], (int)strlen(table_cell(sweep, 0, place).text));
    }
    for (size_t line = 0; line <= sweep->count; line++) {
        for (size_t place = 0; place < note; place++) {
            Phrase text = table_cell(sweep, line, place);
            if (widths[place])
                fprintf(to, "%s%*s", place ? "  " : "", widths[place],
                        *text.text ? text.text : "-");
        }
        Phrase text = table_cell(sweep, line, note);
        fprintf(to, "%s%s\n", *text.text ? "  " : "", text.text);
    }
}

/* A spreadsheet takes a cell such as =1+1 or 1e5 for a sum; with ./ it is the same file as text. */
static void put_file_name(const char *name, FILE *to)
{
    fputs(strchr("=+-@ 0123456789", *name) ? "\"./" : "\"", to);
    for (; *name; name++) {
        if (*name == '"')
            fputc('"', to);
        fputc(*name, to);
    }
    fputc('"', to);
}

void sweep_write_csv(const void *content, FILE *to)
{
    const Sweep *sweep = content;
    size_t axes = sweep->grid->count;
    fputs("source", to);
    for (size_t place = 0; place < axes + COLUMNS; place++)
        fprintf(to, ",%s", place < axes ? sweep->grid->axes[place].name : keys[place - axes]);
    fputs("\r\n", to);
    for (size_t line = 1; line <= sweep->count; line++) {
        put_file_name(sweep->name, to);
        for (size_t place = 0; place < axes + COLUMNS; place++)
            fprintf(to, ",%s", table_cell(sweep, line, place).text);
        fputs("\r\n", to);
    }
}

static json_t *row_as_json(const Sweep *sweep, const SweepRow *row)
{
    static const char *const commands[] = {[COMPARED_SAME] = "same",
                                           [COMPARED_PIXELS_DIFFER] = "same",
                                           [COMPARED_COMMANDS_DIFFER] = "differ",
                                           [COMPARED_NOTHING] = "unknown",
                                           [COMPARED_FLIPS] = "unknown",
                                           [COMPARED_INSTRUCTIONS] = "unknown"};
    json_t *values = json_object();
    for (size_t i = 0; i < sweep->grid->count; i++)
        json_object_set_new(values, sweep->grid->axes[i].name, json_string(row->values[i]));
    json_t *object =
        json_pack("{so sb ss}", "set", values, "baseline", row == &sweep->rows[sweep->baseline],
                  "commands", commands[row->comparison]);
    for (SweepColumn column = 0; column < COLUMN_NOTE; column++) {
        json_t *number = json_loads(cell(sweep, row, column).text, JSON_DECODE_ANY, NULL);
        report_put(object, keys[column], number ? number : json_null());
    }
    report_put(object, keys[COLUMN_NOTE], json_string(note_of(sweep, row).text));
    json_object_set(object, "counters", row->counters);
    return object;
}

json_t *sweep_as_json(const Sweep *sweep)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < sweep->count; i++)
        json_array_append_new(rows, row_as_json(sweep, &sweep->rows[i]));
    return json_pack("{ss so}", "source", sweep->name, "rows", rows);
}
