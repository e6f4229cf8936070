/* The keyboard, the mouse and the controller, while the menu is open. */
#include "app/menu/pages.h"
#include "app/window/internal.h"

void menu_input_open(Window *window, MenuPage *page)
{
    input_let_go(window);
    window->player->options->fullscreen = display_is_fullscreen(window->display);
    menu_close(&window->menu);
    window->menu.context = window->player;
    menu_push(&window->menu, page, 0);
    window->layout = (MenuLayout){0};
    window->redraws = true;
}

/* A click must find the page that is now open, and not the one that was last drawn. */
static void after_input(Window *window)
{
    window->redraws = true;
    if (menu_is_open(&window->menu) && window->canvas.pixels)
        window->layout = menu_lay_out(&window->canvas, &window->menu);
    if (window->player)
        window_follow_player(window);
}

static MenuKey key_for(SDL_Scancode key)
{
    switch (key) {
    case SDL_SCANCODE_UP: return MENU_UP;
    case SDL_SCANCODE_DOWN: return MENU_DOWN;
    case SDL_SCANCODE_LEFT: return MENU_LEFT;
    case SDL_SCANCODE_RIGHT: return MENU_RIGHT;
    case SDL_SCANCODE_PAGEUP: return MENU_PAGE_UP;
    case SDL_SCANCODE_PAGEDOWN: return MENU_PAGE_DOWN;
    case SDL_SCANCODE_HOME: return MENU_FIRST;
    case SDL_SCANCODE_END: return MENU_LAST;
    case SDL_SCANCODE_RETURN:
    case SDL_SCANCODE_KP_ENTER:
    case SDL_SCANCODE_SPACE: return MENU_CHOOSE;
    case SDL_SCANCODE_ESCAPE:
    case SDL_SCANCODE_BACKSPACE:
    case HOST_KEY: return MENU_BACK;
    default: return MENU_NOTHING;
    }
}

/* A key that is held repeats only a move, so that it cannot answer the next question too. */
static void take_key(Window *window, const SDL_KeyboardEvent *event)
{
    Menu *menu = &window->menu;
    SDL_Scancode code = event->keysym.scancode;
    MenuKey key = key_for(code);
    window->hints = HINTS_KEYBOARD;
    if (event->repeat && (menu->take_key || key == MENU_CHOOSE || key == MENU_BACK))
        return;
    if (code != HOST_KEY && (int)code < KEY_CODES && menu_offer_key(menu, (uint8_t)code))
        return;
    if (key)
        menu_press(menu, key);
    else if (event->keysym.sym > ' ' && event->keysym.sym <= '~')
        menu_jump(menu, (char)event->keysym.sym);
}

static MenuKey point(Window *window, int x, int y)
{
    const Canvas *canvas = &window->canvas;
    if (!canvas->pixels)
        return MENU_NOTHING;
    display_to_pixels(window->display, &x, &y);
    return menu_point(&window->menu, &window->layout, canvas_dots(canvas, x),
                      canvas_dots(canvas, y));
}

static void take_button(Window *window, const SDL_MouseButtonEvent *event)
{
    if (event->button == SDL_BUTTON_LEFT)
        menu_press(&window->menu, point(window, event->x, event->y));
    else if (event->button == SDL_BUTTON_RIGHT)
        menu_press(&window->menu, MENU_BACK);
}

/* Unlike the keys, the wheel stops at the ends of the list. */
static void take_wheel(Menu *menu, int up)
{
    size_t selected = menu_level(menu)->selected;
    if (up > 0 && selected > 0)
        menu_press(menu, MENU_UP);
    else if (up < 0 && selected + 1 < menu->count)
        menu_press(menu, MENU_DOWN);
}

bool menu_input_take(Window *window, const SDL_Event *event)
{
    size_t selected = menu_level(&window->menu)->selected;
    switch (event->type) {
    case SDL_KEYDOWN: take_key(window, &event->key); break;
    case SDL_MOUSEBUTTONDOWN: take_button(window, &event->button); break;
    case SDL_MOUSEWHEEL: take_wheel(&window->menu, event->wheel.y); break;
    case SDL_MOUSEMOTION:
        /* A pointer that only lies where the menu appears must not move the selection. */
        if (!event->motion.xrel && !event->motion.yrel)
            return false;
        point(window, event->motion.x, event->motion.y);
        window->redraws |= menu_level(&window->menu)->selected != selected;
        return true;
    default: return false;
    }
    after_input(window);
    return true;
}

bool menu_input_poll_gamepad(Window *window)
{
    static const MenuKey keys[PAD_BUTTONS] = {
        [PAD_UP] = MENU_UP,
        [PAD_DOWN] = MENU_DOWN,
        [PAD_LEFT] = MENU_LEFT,
        [PAD_RIGHT] = MENU_RIGHT,
        [PAD_LEFT_SHOULDER] = MENU_PAGE_UP,
        [PAD_RIGHT_SHOULDER] = MENU_PAGE_DOWN,
        [PAD_A] = MENU_CHOOSE,
        [PAD_START] = MENU_CHOOSE,
        [PAD_B] = MENU_BACK,
        [PAD_BACK] = MENU_BACK,
    };
    PadButton button = gamepad_next_press(&window->gamepad, sdl.GetTicks());
    if (button == PAD_BUTTONS)
        return false;
    Player *player = window->player;
    bool toggles = player && play_options_opens_menu(player->options, button) && !keys[button];
    if (menu_is_open(&window->menu) && toggles)
        menu_close(&window->menu);
    else if (menu_is_open(&window->menu))
        menu_press(&window->menu, keys[button]);
    else if (toggles)
        menu_input_open(window, main_page);
    else
        return false;
    gamepad_withhold(&window->gamepad);
    window->hints = HINTS_CONTROLLER;
    after_input(window);
    return true;
}
