/* An SVG plot: the first --set along the bottom, and a line for each choice of the others. */
#include <math.h>

#include "app/page.h"
#include "app/sweep/sweep.h"

enum {
    MARGIN = 70,
    TOP = 60,
    WIDTH = 560,
    HEIGHT = 320,
    BELOW = 60,
    LEGEND_ROW = 20,
    CHARACTER = 8
};

typedef struct PlotMetric {
    const char *title;
    double (*of)(const SweepRow *row); /* 0 where a row has none */
} PlotMetric;

typedef struct Plot {
    const Sweep *sweep;
    PlotMetric measure;
    size_t lines;
    double step, top;
    unsigned legend_rows;
    FILE *to;
} Plot;

static double milliseconds(const SweepRow *row)
{
    return row->finished ? 1000.0 * (double)row->clocks / CLOCK_HZ : 0;
}

static double instruction_rate(const SweepRow *row)
{
    return row->clocks ? (double)row->instructions * BOARD_MHZ / (double)row->clocks : 0;
}

static double triangles(const SweepRow *row)
{
    return (double)row->triangles;
}

static PlotMetric measure_for(const Sweep *sweep)
{
    const SweepRow *baseline = &sweep->rows[sweep->baseline];
    if (baseline->finished)
        return (PlotMetric){"Milliseconds to the end; less is better", milliseconds};
    if (sweep_row_frame_rate(baseline) > 0)
        return (PlotMetric){"Frames a second", sweep_row_frame_rate};
    if (baseline->instructions)
        return (PlotMetric){"Million instructions a second", instruction_rate};
    return (PlotMetric){"Triangles", triangles};
}

static double x_of(const Plot *plot, size_t value)
{
    return MARGIN + WIDTH * ((double)value + 0.5) / (double)plot->sweep->grid->axes[0].count;
}

static double y_of(const Plot *plot, double figure)
{
    return TOP + HEIGHT * (1 - figure / plot->top);
}

static void choose_scale(Plot *plot)
{
    double most = 1e-6;
    for (size_t i = 0; i < plot->sweep->count; i++)
        most = fmax(most, plot->measure.of(&plot->sweep->rows[i]));
    double decade = pow(10, floor(log10(most)));
    plot->step = decade * (most / decade > 5 ? 2 : most / decade > 2 ? 1 : 0.5);
    plot->top = plot->step * (floor(most / plot->step) + 1);
}

static void put_axes(const Plot *plot)
{
    const SweepAxis *axis = &plot->sweep->grid->axes[0];
    for (int i = 0; i <= lround(plot->top / plot->step); i++)
        fprintf(plot->to,
                "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/>"
                "<text x=\"%d\" y=\"%.1f\" dy=\"4\" text-anchor=\"end\">%g</text>\n",
                MARGIN, y_of(plot, i * plot->step), WIDTH, MARGIN - 8, y_of(plot, i * plot->step),
                i * plot->step);
    for (size_t i = 0; i < axis->count; i += 1 + axis->count / 16)
        fprintf(plot->to, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                x_of(plot, i), TOP + HEIGHT + 20, axis->values[i]);
    fprintf(plot->to, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
            MARGIN + WIDTH / 2, TOP + HEIGHT + 44, axis->name);
}

/* Returns the height of the row, for its sample. */
static int put_legend(Plot *plot, const char *text)
{
    int y = TOP + LEGEND_ROW * (int)plot->legend_rows++;
    fprintf(plot->to, "<text x=\"%d\" y=\"%d\" dy=\"4\">%s</text>\n", MARGIN + WIDTH + 56, y, text);
    return y;
}

static void put_line(Plot *plot, size_t line)
{
    static const char *const colors[] = {"#3b78c8", "#dd7f26", "#3f9a6b", "#cf3f45",
                                         "#7a6fc2", "#96493c", "#c2578f", "#b09a1c"};
    static const char *const dashes[] = {"none", "7 3", "2 3"};
    const Sweep *sweep = plot->sweep;
    const char *color = colors[line % COUNT_OF(colors)];
    const SweepRow *first = &sweep->rows[sweep->first_in_grid + line];
    size_t count = sweep->grid->axes[0].count;
    int legend = plot->lines > 1 ? put_legend(plot, sweep_row_label(sweep, first, 1).text) : 0;

    fprintf(plot->to, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" ", color);
    fprintf(plot->to, "stroke-dasharray=\"%s\" d=\"",
            dashes[line / COUNT_OF(colors) % COUNT_OF(dashes)]);
    if (legend)
        fprintf(plot->to, "M%d %dh28", MARGIN + WIDTH + 20, legend);
    char pen = 'M';
    for (size_t i = 0; i < count; i++) {
        double figure = plot->measure.of(first + i * plot->lines);
        if (figure > 0)
            fprintf(plot->to, "%c%.1f %.1f", pen, x_of(plot, i), y_of(plot, figure));
        pen = figure > 0 ? 'L' : 'M';
    }
    fputs("\"/>\n", plot->to);

    for (size_t i = 0; i < count; i++) {
        const SweepRow *row = first + i * plot->lines;
        double figure = plot->measure.of(row);
        if (figure > 0)
            fprintf(plot->to,
                    "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" stroke=\"%s\" stroke-width=\"2\" "
                    "fill=\"%s\"><title>%s: %.4g</title></circle>\n",
                    x_of(plot, i), y_of(plot, figure), color,
                    row->comparison == COMPARED_COMMANDS_DIFFER ? "#fff" : color,
                    sweep_row_label(sweep, row, 0).text, figure);
    }
}

static void put_baseline(Plot *plot)
{
    const Sweep *sweep = plot->sweep;
    int legend = put_legend(plot, "baseline");
    fprintf(plot->to, "<path d=\"M%d %.1fh%dM%d %dh28\" stroke=\"#555\" stroke-dasharray=\"4\"/>\n",
            MARGIN, y_of(plot, plot->measure.of(&sweep->rows[sweep->baseline])), WIDTH,
            MARGIN + WIDTH + 20, legend);
    bool any_differs = false;
    for (size_t i = 0; i < sweep->count; i++)
        any_differs |= sweep->rows[i].comparison == COMPARED_COMMANDS_DIFFER;
    if (!any_differs)
        return;
    legend = put_legend(plot, "other Voodoo commands");
    fprintf(
        plot->to,
        "<circle cx=\"%d\" cy=\"%d\" r=\"4\" stroke=\"#555\" stroke-width=\"2\" fill=\"#fff\"/>\n",
        MARGIN + WIDTH + 34, legend);
}

void sweep_write_plot(const void *content, FILE *to)
{
    const Sweep *sweep = content;
    Plot plot = {.sweep = sweep,
                 .measure = measure_for(sweep),
                 .lines = (sweep->count - sweep->first_in_grid) / sweep->grid->axes[0].count,
                 .to = to};
    choose_scale(&plot);
    size_t characters = MAX(strlen(sweep_row_label(sweep, sweep->rows, 1).text), 21);
    fprintf(to,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
            "font-family=\"sans-serif\" font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"24\" font-size=\"16\" font-weight=\"bold\">",
            MARGIN + WIDTH + 80 + CHARACTER * characters,
            TOP + MAX(HEIGHT + BELOW, LEGEND_ROW * (plot.lines + 2)), MARGIN);
    put_markup(to, sweep->name);
    fprintf(to, "</text>\n<text x=\"%d\" y=\"44\">%s</text>\n", MARGIN, plot.measure.title);
    put_axes(&plot);
    put_baseline(&plot);
    for (size_t line = 0; line < plot.lines; line++)
        put_line(&plot, line);
    fputs("</svg>\n", to);
}
