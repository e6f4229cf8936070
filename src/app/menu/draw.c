#include "app/menu/draw.h"

#include <limits.h>
#include <stdlib.h>

#define SHADE     0xA0000000u
#define EDGE      0xFF39445Cu
#define PANEL     0xFF161B29u
#define WELL      0xFF0C0F18u
#define SELECTION 0xFF2B5BB5u
#define NOTICE    0xE0161B29u
#define BRIGHT    0xFFFFFFFFu
#define INK       0xFFDCE1ECu
#define FAINT     0xFF8E99B0u
#define ACCENT    0xFFFFC75Au

enum { PANEL_COLUMNS = 64, VALUE_COLUMNS = 18, ARROW_WIDTH = 2 * GLYPH_WIDTH, RADIUS = 6 };

/* All in dots. The small font gets half the spacing. */
typedef struct Drawing {
    Canvas *canvas;
    Menu *menu;
    MenuLayout layout;
    int gap;
    int left, columns; /* of text across the panel */
    Box text, bar, picture, help, foot;
} Drawing;

static int rows_of(const Drawing *drawing, const char *text)
{
    return canvas_paragraph(NULL, 0, 0, (TextSize){drawing->columns, INT_MAX}, 0, text).rows;
}

static int help_height(const Drawing *drawing)
{
    enum { MOST_ROWS = 5 };
    int rows = 0;
    for (size_t i = 0; i < drawing->menu->count; i++)
        rows = MAX(rows, rows_of(drawing, drawing->menu->items[i].help.text));
    return rows ? MIN(rows, MOST_ROWS) * canvas_leading(drawing->canvas) + drawing->gap : 0;
}

/* The list gives way to the text, down to two rows. */
static void measure(Drawing *drawing)
{
    const Canvas *canvas = drawing->canvas;
    const Menu *menu = drawing->menu;
    MenuLayout *layout = &drawing->layout;
    int gap = drawing->gap, row = layout->row_height = canvas->line * 11 / 8;
    layout->title.height = canvas->line + 3 * gap + gap / 2;
    drawing->foot.height = canvas->line + 2 * gap;
    drawing->help.height = help_height(drawing);
    drawing->bar.height = menu->progress_pct == MENU_NO_PROGRESS ? 0 : 3 * gap;
    int fixed = layout->title.height + drawing->foot.height + drawing->help.height +
                drawing->bar.height + gap;
    int room = canvas->height - gap - fixed;
    if (menu->text)
        drawing->text.height = MIN(rows_of(drawing, menu->text) * canvas_leading(canvas) + gap,
                                   room - row * (int)MIN(menu->count, 2));
    layout->rows = MIN(menu->count, (size_t)MAX((room - drawing->text.height) / row, 1));
    layout->list.height = (int)layout->rows * row;
    layout->panel.height = fixed + drawing->text.height + layout->list.height;
}

static void scroll_to_selected(Menu *menu, size_t rows)
{
    MenuLevel *level = menu_level(menu);
    level->top = MIN(MIN(level->top, level->selected), menu->count - rows);
    if (rows && level->selected >= level->top + rows)
        level->top = level->selected + 1 - rows;
}

static void lay_out(Drawing *drawing)
{
    const Canvas *canvas = drawing->canvas;
    MenuLayout *layout = &drawing->layout;
    Box *panel = &layout->panel;
    int gap = drawing->gap = canvas->line / 2;
    drawing->columns = MIN((canvas->width - 5 * gap) / GLYPH_WIDTH, PANEL_COLUMNS);
    measure(drawing);
    scroll_to_selected(drawing->menu, layout->rows);
    panel->width = drawing->columns * GLYPH_WIDTH + 4 * gap;
    panel->x = (canvas->width - panel->width) / 2;
    panel->y = MAX((canvas->height - panel->height) / 2, 0);
    drawing->left = panel->x + 2 * gap;

    Box *stack[] = {&layout->title, &drawing->text, &drawing->bar,
                    &layout->list,  &drawing->help, &drawing->foot};
    for (int i = 0, y = panel->y; i < (int)COUNT_OF(stack); i++) {
        *stack[i] = (Box){panel->x + gap, y, panel->width - 2 * gap, stack[i]->height};
        y += stack[i]->height + (stack[i] == &layout->list ? gap : 0);
    }
    if (drawing->menu->has_pictures) {
        int width = MIN(layout->list.width * 2 / 5, layout->list.height * 4 / 3);
        layout->list.width -= width + 2 * gap;
        drawing->picture =
            (Box){layout->list.x + layout->list.width + gap, layout->list.y, width, width * 3 / 4};
    }
    layout->right_arrow = layout->list.x + layout->list.width - gap - ARROW_WIDTH;
    layout->left_arrow = layout->right_arrow - VALUE_COLUMNS * GLYPH_WIDTH - ARROW_WIDTH;
}

static bool acts(const MenuItem *item)
{
    return item->opens || item->choose || item->adjust;
}

/* Returns where it begins. */
static int draw_value(const Drawing *drawing, const MenuItem *item, int y, bool selected)
{
    Canvas *canvas = drawing->canvas;
    const MenuLayout *layout = &drawing->layout;
    Colour arrows = selected ? BRIGHT : FAINT, colour = selected || !acts(item) ? arrows : ACCENT;
    if (item->adjust || item->opens)
        canvas_text(canvas, layout->right_arrow + GLYPH_WIDTH, y, 1, arrows,
                    item->adjust ? "►" : "»");
    int columns = text_columns(item->value.text);
    if (item->adjust) {
        columns = MIN(columns, VALUE_COLUMNS);
        canvas_text(canvas, layout->left_arrow, y, 1, arrows, "◄");
        canvas_text(canvas, layout->right_arrow - (VALUE_COLUMNS + columns) * GLYPH_WIDTH / 2, y,
                    columns, colour, item->value.text);
        return layout->left_arrow;
    }
    int end = layout->right_arrow + (item->opens ? 0 : ARROW_WIDTH);
    int room = (end - drawing->left) / GLYPH_WIDTH - 1;
    columns = MIN(columns, MAX(room - text_columns(item->label.text), room / 3));
    canvas_text(canvas, end - columns * GLYPH_WIDTH, y, columns, colour, item->value.text);
    return end - columns * GLYPH_WIDTH;
}

static void draw_item(const Drawing *drawing, const MenuItem *item, Box row, bool selected)
{
    Canvas *canvas = drawing->canvas;
    int y = row.y + (row.height - canvas->line + 1) / 2;
    if (selected)
        canvas_fill(canvas, row, RADIUS / 2, acts(item) ? SELECTION : EDGE);
    int end = draw_value(drawing, item, y, selected);
    canvas_text(canvas, drawing->left, y, MAX((end - drawing->left) / GLYPH_WIDTH - 1, 0),
                selected     ? BRIGHT
                : acts(item) ? INK
                             : FAINT,
                item->label.text);
}

static void draw_list(const Drawing *drawing)
{
    Menu *menu = drawing->menu;
    MenuLevel *level = menu_level(menu);
    const MenuLayout *layout = &drawing->layout;
    Box list = layout->list;
    size_t rows = layout->rows;
    for (size_t i = 0; i < rows; i++)
        draw_item(
            drawing, &menu->items[level->top + i],
            (Box){list.x, list.y + (int)i * layout->row_height, list.width, layout->row_height},
            level->top + i == level->selected);
    if (rows == menu->count)
        return;
    Box track = {list.x + list.width + drawing->gap / 4, list.y, drawing->gap / 2, list.height};
    Box thumb = track;
    thumb.height = MAX((int)(list.height * rows / menu->count), drawing->gap);
    thumb.y += (int)((list.height - thumb.height) * level->top / (menu->count - rows));
    canvas_fill(drawing->canvas, track, RADIUS, WELL);
    canvas_fill(drawing->canvas, thumb, RADIUS, FAINT);
}

static void draw_picture(const Drawing *drawing, const char *path)
{
    static const char none[] = "No picture";
    Canvas *canvas = drawing->canvas;
    Box box = drawing->picture;
    Frame frame;
    canvas_fill(canvas, (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, 0, EDGE);
    if (path && picture_read_png(path, &frame, &(Error){0})) {
        canvas_picture(canvas, box, &frame);
        free((void *)frame.pixels);
        return;
    }
    canvas_fill(canvas, box, 0, WELL);
    canvas_text(canvas, box.x + (box.width - text_columns(none) * GLYPH_WIDTH) / 2,
                box.y + (box.height - canvas->line) / 2, box.width / GLYPH_WIDTH, FAINT, none);
}

static void draw_paragraph(const Drawing *drawing, Box box, Colour colour, const char *text)
{
    TextSize room = {drawing->columns, box.height / canvas_leading(drawing->canvas)};
    canvas_paragraph(drawing->canvas, drawing->left, box.y, room, colour, text);
}

static void draw_progress(const Drawing *drawing)
{
    Box bar = {drawing->left, drawing->bar.y, drawing->columns * GLYPH_WIDTH, 3 * drawing->gap / 2};
    canvas_fill(drawing->canvas, bar, RADIUS / 2, WELL);
    bar.width = bar.width * drawing->menu->progress_pct / 100;
    canvas_fill(drawing->canvas, bar, RADIUS / 2, ACCENT);
}

static void draw_rule(const Drawing *drawing, int y)
{
    const Box *panel = &drawing->layout.panel;
    canvas_fill(drawing->canvas, (Box){panel->x, y, panel->width, 1}, 0, EDGE);
}

static void draw_foot(const Drawing *drawing, MenuHints hints)
{
    static const char *const words[][6] = {
        [HINTS_KEYBOARD] = {"↑↓", "Move", "Enter", "Choose", "Esc", "Back"},
        [HINTS_CONTROLLER] = {"↑↓", "Move", "A", "Choose", "B", "Back"}};
    static const char *const waiting[6] = {"F12", "Back", "", "", "", ""};
    const char *const *word =
        drawing->menu->take_key && hints == HINTS_KEYBOARD ? waiting : words[hints];
    draw_rule(drawing, drawing->foot.y);
    for (int i = 0, x = drawing->left; i < (int)COUNT_OF(waiting); i++) {
        canvas_text(drawing->canvas, x, drawing->foot.y + drawing->gap, drawing->columns,
                    i % 2 ? FAINT : INK, word[i]);
        x += (text_columns(word[i]) + (i % 2 ? 3 : 1)) * GLYPH_WIDTH;
    }
}

MenuLayout menu_lay_out(Canvas *canvas, Menu *menu)
{
    Drawing drawing = {canvas, .menu = menu};
    lay_out(&drawing);
    return drawing.layout;
}

MenuLayout menu_draw(Canvas *canvas, Menu *menu, MenuHints hints)
{
    Drawing drawing = {canvas, .menu = menu};
    lay_out(&drawing);
    Box panel = drawing.layout.panel, title = drawing.layout.title;
    canvas_fill(canvas, (Box){0, 0, canvas->width + 1, canvas->height + 1}, 0, SHADE);
    canvas_fill(canvas, (Box){panel.x - 1, panel.y - 1, panel.width + 2, panel.height + 2},
                RADIUS + 1, EDGE);
    canvas_fill(canvas, panel, RADIUS, PANEL);
    canvas_text(canvas, drawing.left, title.y + drawing.gap * 5 / 4, drawing.columns, ACCENT,
                phrase("%s%s", menu->depth > 1 ? "◄ " : "", menu->title.text).text);
    draw_rule(&drawing, title.y + title.height - drawing.gap);
    draw_foot(&drawing, hints);
    if (menu->text)
        draw_paragraph(&drawing, drawing.text, INK, menu->text);
    if (drawing.bar.height)
        draw_progress(&drawing);
    if (menu->count) {
        const MenuItem *selected = &menu->items[menu_level(menu)->selected];
        draw_list(&drawing);
        draw_paragraph(&drawing, drawing.help, FAINT, selected->help.text);
        if (menu->has_pictures)
            draw_picture(&drawing, selected->picture);
    }
    return drawing.layout;
}

MenuKey menu_point(Menu *menu, const MenuLayout *layout, int x, int y)
{
    if (!box_has(layout->list, x, y))
        return menu->depth > 1 && box_has(layout->title, x, y) ? MENU_BACK : MENU_NOTHING;
    MenuLevel *level = menu_level(menu);
    size_t index = level->top + (size_t)((y - layout->list.y) / layout->row_height);
    if (index >= menu->count)
        return MENU_NOTHING;
    level->selected = index;
    if (!menu->items[index].adjust)
        return MENU_CHOOSE;
    return x >= layout->right_arrow                    ? MENU_RIGHT
           : abs(x - layout->left_arrow) < ARROW_WIDTH ? MENU_LEFT
                                                       : MENU_CHOOSE;
}

void notice_draw(Canvas *canvas, const char *text)
{
    int gap = canvas->line / 2, leading = canvas_leading(canvas);
    TextSize room = {MIN((canvas->width - 4 * gap) / GLYPH_WIDTH, PANEL_COLUMNS),
                     (canvas->height - 4 * gap) / leading};
    TextSize size = canvas_paragraph(NULL, 0, 0, room, 0, text);
    if (!size.rows)
        return;
    Box box = {gap, 0, size.columns * GLYPH_WIDTH + 2 * gap, size.rows * leading + 2 * gap};
    box.y = canvas->height - gap - box.height;
    canvas_fill(canvas, box, RADIUS, NOTICE);
    canvas_paragraph(canvas, box.x + gap, box.y + gap + 1, room, BRIGHT, text);
}
