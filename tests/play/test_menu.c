/* The menu's model and its drawing, without a window. */
#include <stdlib.h>

#include "app/menu/draw.h"
#include "app/menu/pages.h"
#include "app/program.h"
#include "app/settings.h"
#include "base/alloc.h"
#include "machine/looping_machine.h"

typedef struct Bench {
    Session session;
    PlayOptions options;
    Config config;
    Notes notes;
    PlayedGame game;
    Player player;
    Menu menu;
} Bench;

static bool refuse_to_copy(UNUSED void *context, UNUSED Image *disk, Error *error)
{
    return error_set(error, "there are no saves here");
}

static int set_up(void **state)
{
    Bench *bench = *state = alloc_zeroed(sizeof *bench);
    assert_done(shell("rm -f game.*"));
    bench->session.machine = looping_machine("cd", "none");
    bench->config = *machine_config(bench->session.machine);
    bench->options.loudness.volume = LOUDNESS_NORMAL_VOLUME;
    bench->game = (PlayedGame){"Café", .copy_saves = refuse_to_copy};
    bench->player = (Player){&bench->session,
                             &bench->options,
                             &bench->config,
                             &bench->notes,
                             &bench->game,
                             alloc_string(scratch_path("game.ini").text),
                             .quick_state = alloc_string(scratch_path("game.state").text)};
    snprintf(bench->player.browsed, sizeof bench->player.browsed, "%s", scratch_path("").text);
    bench->menu.context = &bench->player;
    return 0;
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    menu_close(&bench->menu);
    session_close(&bench->session);
    free(bench->player.settings);
    free(bench->player.quick_state);
    free(bench);
    return 0;
}

static MenuItem *select_item(Menu *menu, const char *label)
{
    for (size_t i = 0; i < menu->count; i++, menu_press(menu, MENU_DOWN))
        if (strcmp(menu->items[menu_level(menu)->selected].label.text, label) == 0)
            return &menu->items[menu_level(menu)->selected];
    fail_msg("\"%s\" has no item \"%s\"", menu->title.text, label);
    return NULL;
}

/* Opens the menu if need be, and chooses each of the labels in turn. */
#define CHOOSE(menu, ...) choose(menu, (const char *[]){__VA_ARGS__, NULL})
static void choose(Menu *menu, const char *const *labels)
{
    if (!menu_is_open(menu))
        menu_push(menu, main_page, 0);
    for (; *labels; labels++) {
        select_item(menu, *labels);
        menu_press(menu, MENU_CHOOSE);
    }
}

static void assert_kept(const char *lines)
{
    assert_string_equal(shell("cat game.ini").out, lines);
}

static void a_speed_reaches_the_running_machine_and_is_kept(void **state)
{
    Bench *bench = *state;
    Menu *menu = &bench->menu;
    CHOOSE(menu, "CPU speed", "10 MHz");
    menu_press(menu, MENU_LEFT);
    assert_string_equal(select_item(menu, "CPU speed")->value.text, "5 MHz");
    assert_int_equal(machine_config(bench->session.machine)->cpu_mhz, 5);
    assert_kept("version = 1\ntiming = fast\ncpu-mhz = 5\n");

    bench->config.cpu_mhz = 40;
    menu_press(menu, MENU_RIGHT);
    assert_int_equal(bench->config.cpu_mhz, 50);
    CHOOSE(menu, "Picture", "3dfx resolution", "2 times");
    assert_int_equal(machine_config(bench->session.machine)->upscale, 2);
    assert_false(bench->player.restarts);
}

static void keeping_a_setting_spares_the_users_other_lines(void **state)
{
    Menu *menu = &((Bench *)*state)->menu;
    write_text("game.ini", "; mine\r\n Volume: 10\r\npad = \"X=f1\"\r\npad = y=f2\r\nvolume-x = 1");
    CHOOSE(menu, "Volume", "200%", "Controls", "Controller", "X", "Choose it from a list", "Tab");
    assert_kept("; mine\r\npad = y=f2\r\nvolume-x = 1\r\nvolume = 200\r\npad = x=tab\r\n");
    CHOOSE(menu, "Restore all buttons");
    assert_kept("; mine\r\nvolume-x = 1\r\nvolume = 200\r\n");
}

static void a_key_can_stand_for_another_or_for_none(void **state)
{
    enum { KEY_W = 0x1A, KEY_UP = 0x52 };
    Bench *bench = *state;
    Menu *menu = &bench->menu;
    CHOOSE(menu, "Controls", "Keyboard", "Change a key", "Press the key");
    assert_true(menu_offer_key(menu, KEY_W));
    assert_false(menu_offer_key(menu, KEY_UP));
    CHOOSE(menu, "Press the key");
    assert_true(menu_offer_key(menu, KEY_UP));
    assert_string_equal(select_item(menu, "W")->value.text, "Up");
    assert_int_equal(play_options_keys(&bench->options, KEY_W).usages[0], KEY_UP);
    CHOOSE(menu, "W", "None");
    assert_int_equal(play_options_keys(&bench->options, KEY_W).count, 0);
    assert_kept("version = 1\nkey = w=none\n");
}

static void a_change_that_needs_a_restart_asks_first(void **state)
{
    Bench *bench = *state;
    CHOOSE(&bench->menu, "PC", "Expanded memory (EMS)", "Cancel", "Sound card");
    assert_contains(bench->menu.text, "Sound Blaster Pro.\n\nThis change needs a restart");
    assert_false(bench->game.ems || bench->config.sound.card || bench->session.stop);
    CHOOSE(&bench->menu, "Restart now");
    assert_true(bench->player.restarts && bench->config.sound.card && bench->session.stop);
    assert_kept("version = 1\nsound-card = sbpro\n");
}

static void a_slot_has_a_time_and_a_picture_and_is_not_replaced_unasked(void **state)
{
    Bench *bench = *state;
    Menu *menu = &bench->menu;
    Machine *machine = bench->session.machine;
    z486xl_machine_run(machine, 1000, false);
    Clock saved = z486xl_machine_clock(machine);
    CHOOSE(menu, "Save state", "Slot 3");
    z486xl_machine_run(machine, 5000, false);
    CHOOSE(menu, "Save state", "Slot 3", "Cancel");
    menu_press(menu, MENU_BACK);
    CHOOSE(menu, "Load state");
    assert_int_equal(menu_level(menu)->selected, 3);
    assert_contains(menu->items[3].value.text, ":");
    assert_contains(menu->items[3].picture, "game.3.state.png");
    assert_null(menu->items[4].picture);
    CHOOSE(menu, "Slot 4", "Slot 3");
    assert_false(menu_is_open(menu));
    assert_int_equal(z486xl_machine_clock(machine), saved);

    write_text("game.5.state", "damaged");
    CHOOSE(menu, "Load state", "Slot 5");
    assert_contains(menu->text, "not a saved state");
}

static void a_disc_is_chosen_by_browsing(void **state)
{
    Bench *bench = *state;
    assert_done(shell("mkdir -p discs && cd discs && truncate -s 23520 a.bin && : > bad.iso &&"
                      "printf 'FILE a.bin BINARY\\nTRACK 1 AUDIO\\nINDEX 1 0:0:0' > 'CD #2.cue'"));
    CHOOSE(&bench->menu, "Discs", "CD", "discs", "bad.iso", "OK", "CD #2.cue");
    assert_non_null(machine_cd(bench->session.machine));
    assert_string_equal(select_item(&bench->menu, "CD")->value.text, "CD #2.cue");
#ifdef HAVE_INIH
    assert_true(
        settings_read(bench->player.settings, &bench->config, &bench->options, &(Error){0}));
    assert_true(file_same(bench->config.cd, scratch_path("discs/CD #2.cue").text));
#endif
    CHOOSE(&bench->menu, "CD", "Eject");
    assert_null(machine_cd(bench->session.machine));
}

/* The selected item is where the mouse would find it, and nothing falls off the window. */
static void assert_usable(Canvas *canvas, Menu *menu)
{
    canvas_clear(canvas);
    MenuLayout layout = menu_draw(canvas, menu, HINTS_KEYBOARD);
    assert_true(layout.panel.x >= 0 && layout.panel.x + layout.panel.width <= canvas->width);
    assert_true(layout.panel.y >= 0 && layout.panel.y + layout.panel.height <= canvas->height);
    if (!menu->count)
        return;
    size_t selected = menu_level(menu)->selected;
    int y = layout.list.y + (int)(selected - menu_level(menu)->top) * layout.row_height;
    assert_int_equal(menu_point(menu, &layout, layout.list.x, y), MENU_CHOOSE);
    assert_int_equal(menu_level(menu)->selected, selected);
}

static void walk(Canvas *canvas, Menu *menu, unsigned *pages)
{
    assert_usable(canvas, menu);
    ++*pages;
    menu_press(menu, MENU_LAST);
    assert_usable(canvas, menu);
    MenuPage *last = NULL;
    for (size_t i = 0; i < menu->count; i++) {
        MenuItem item = menu->items[i];
        if (!item.opens || item.opens == last)
            continue;
        last = item.opens;
        menu_push(menu, item.opens, item.argument);
        walk(canvas, menu, pages);
        menu_pop(menu);
    }
}

static void every_page_fits_every_window(void **state)
{
    static const int sizes[][2] = {{320, 240}, {481, 381}, {320, 900}, {1000, 250}, {960, 720}};
    Bench *bench = *state;
    memset(bench->notes.recent[0], 'x', NOTES_RECENT_BYTES - 1);
    menu_push(&bench->menu, main_page, 0);
    Canvas canvas = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        unsigned pages = 0;
        canvas_resize(&canvas, sizes[i][0], sizes[i][1]);
        walk(&canvas, &bench->menu, &pages);
        assert_true(pages > 20);
    }
    canvas_free(&canvas);
}

static size_t lit_pixels(const char *text, Colour *copy)
{
    Canvas canvas = {0};
    canvas_resize(&canvas, 640, 480);
    canvas_text(&canvas, 0, 0, 1, UINT32_MAX, text);
    size_t lit = 0;
    for (int i = 0; i < 8 * 16; i++)
        lit += (copy[i] = canvas.pixels[i / 8 * 640 + i % 8]) != 0;
    canvas_free(&canvas);
    return lit;
}

static void text_has_both_cases_and_accents(UNUSED void **state)
{
    Colour one[8 * 16], other[8 * 16];
    assert_int_equal(lit_pixels(" ", one), 0);
    assert_int_equal(lit_pixels("█", one), 8 * 16);
    assert_true(lit_pixels("é", one) > lit_pixels("e", other));
    assert_int_not_equal(lit_pixels("E", one), lit_pixels("e", other));
    lit_pixels("日", one);
    lit_pixels("?", other);
    assert_memory_equal(one, other, sizeof one);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_speed_reaches_the_running_machine_and_is_kept),
        TEST(keeping_a_setting_spares_the_users_other_lines),
        TEST(a_key_can_stand_for_another_or_for_none),
        TEST(a_change_that_needs_a_restart_asks_first),
        TEST(a_slot_has_a_time_and_a_picture_and_is_not_replaced_unasked),
        TEST(a_disc_is_chosen_by_browsing),
        TEST(every_page_fits_every_window),
        cmocka_unit_test(text_has_both_cases_and_accents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
