/* The program's entry, and the menu of scenes. */
#include "gfx/fixed.h"
#include "pc/io.h"
#include "pc/irq.h"
#include "pc/keyboard.h"
#include "pc/timer.h"
#include "scene.h"
#include "voodoo/voodoo.h"

/* The first is the default. */
static const Scene *const scenes[] = {&cave_scene, &wireframe_scene, &voxel_scene, &meshes_scene};

enum { SCENES = COUNT(scenes), COUNTDOWN_MS = 3000 };
enum { LEFT = 6, WIDTH = TEXT_COLUMNS - 2 * LEFT };
enum { LOGO_ROW = 1, TITLE_ROW = 8, SCENES_ROW = 12, KEYS_ROW = 17, RESULT_ROW = 19 };
enum { CARD_ROW = 22, PROMPT_ROW = 23 };

/* Code page 437. */
#define UPPER_HALF '\xDF'
#define LOWER_HALF '\xDC'
#define FULL_BLOCK '\xDB'
#define RULE       '\xC4'

typedef struct Menu {
    uint32_t voodoo_address; /* 0 if there is none */
    int selected;
    bool prepared[SCENES];
    Line result;
} Menu;

static void print_row(int row, Ink ink, const char *text)
{
    text_fill(0, row, TEXT_COLUMNS, INK_PLAIN, ' ');
    text_print(LEFT, row, ink, text);
}

/* A letter of the BIOS's font, enlarged: each character cell shows two of its pixels. */
static void draw_large_letter(int column, Ink ink, char letter)
{
    static const char cells[] = {' ', UPPER_HALF, LOWER_HALF, FULL_BLOCK};
    for (int y = 0; y < TITLE_ROW - LOGO_ROW; y++) {
        const uint8_t *rows = &bios_font[(uint8_t)letter][2 * y];
        for (int x = 0; x < FONT_WIDTH; x++) {
            int upper = rows[0] >> (7 - x) & 1, lower = rows[1] >> (7 - x) & 1;
            text_fill(column + x, LOGO_ROW + y, 1, ink, cells[2 * lower + upper]);
        }
    }
}

static void draw_heading(const Menu *menu)
{
    for (int i = 0; i < 6; i++)
        draw_large_letter(LEFT + i * FONT_WIDTH, i < 4 ? INK_CYAN : INK_YELLOW, "z486xl"[i]);
    print_row(TITLE_ROW, INK_BRIGHT, "z486xl demo disk");
    text_fill(LEFT, SCENES_ROW - 2, WIDTH, INK_FAINT, RULE);
    text_fill(LEFT, CARD_ROW - 1, WIDTH, INK_FAINT, RULE);
    if (menu->voodoo_address)
        print_row(CARD_ROW, INK_PLAIN,
                  format("3dfx Voodoo Graphics found at %X", menu->voodoo_address).text);
    else
        print_row(CARD_ROW, INK_RED, "No 3dfx Voodoo Graphics was found on the PCI bus.");
}

static bool can_run(const Menu *menu, int index)
{
    return menu->voodoo_address || !scenes[index]->needs_voodoo;
}

static void draw_scenes(const Menu *menu)
{
    for (int i = 0; i < SCENES; i++) {
        Ink ink = !can_run(menu, i) ? INK_FAINT : i == menu->selected ? INK_SELECTED : INK_PLAIN;
        const char *summary = can_run(menu, i) ? scenes[i]->summary : "Needs the Voodoo";
        text_fill(LEFT, SCENES_ROW + i, WIDTH, ink, ' ');
        text_print(LEFT + 1, SCENES_ROW + i, ink, format("%u  %s", i + 1, scenes[i]->name).text);
        text_print(LEFT + 19, SCENES_ROW + i, ink, summary);
    }
    print_row(KEYS_ROW, INK_PLAIN, scenes[menu->selected]->keys);
    print_row(RESULT_ROW, INK_CYAN, menu->result.text);
}

static void prepare_selected(Menu *menu)
{
    if (!menu->prepared[menu->selected])
        scenes[menu->selected]->prepare();
    menu->prepared[menu->selected] = true;
}

/* Returns the key that stopped the count, or Enter if none did. */
static Key count_down(Menu *menu)
{
    uint32_t start = timer_ms(), shown = 0;
    for (uint32_t passed = 0; passed < COUNTDOWN_MS; passed = timer_ms() - start) {
        uint32_t seconds = (COUNTDOWN_MS - passed + 999) / 1000;
        if (seconds != shown)
            print_row(PROMPT_ROW, INK_YELLOW,
                      format("%s starts in %u s. Press Enter to start now, or Space to wait.",
                             scenes[menu->selected]->name, seconds)
                          .text);
        shown = seconds;
        prepare_selected(menu); /* in time that would be spent waiting anyway */

        Key key = keyboard_take();
        if (key != KEY_NONE)
            return key;
        wait_for_interrupt();
    }
    return KEY_ENTER;
}

static Key wait_for_key(void)
{
    print_row(PROMPT_ROW, INK_YELLOW,
              "Choose a scene with the arrows and Enter, or by its number.");
    Key key;
    while ((key = keyboard_take()) == KEY_NONE)
        wait_for_interrupt();
    return key;
}

static void obey(Menu *menu, Key key)
{
    bool is_number = key >= KEY_1 && key < KEY_1 + SCENES;
    if (is_number)
        menu->selected = key - KEY_1;
    else if (key == KEY_UP || key == KEY_DOWN)
        menu->selected = (menu->selected + (key == KEY_UP ? SCENES - 1 : 1)) % SCENES;

    if ((is_number || key == KEY_ENTER) && can_run(menu, menu->selected)) {
        draw_scenes(menu);
        print_row(PROMPT_ROW, INK_YELLOW,
                  format("Starting %s.", scenes[menu->selected]->name).text);
        prepare_selected(menu);
        menu->result = scenes[menu->selected]->run();
    }
    draw_scenes(menu);
}

int main(void)
{
    static Menu menu;
    irq_init();
    timer_init();
    keyboard_init();
    menu.voodoo_address = voodoo_find();

    draw_heading(&menu);
    draw_scenes(&menu);
    if (can_run(&menu, menu.selected))
        obey(&menu, count_down(&menu));
    for (;;)
        obey(&menu, wait_for_key());
}
