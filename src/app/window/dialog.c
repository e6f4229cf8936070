/* Questions and progress, on the menu's panel, while the window has no session. */
#include <stdlib.h>

#include "app/window/internal.h"
#include "base/alloc.h"
#include "base/host/signals.h"

typedef struct Dialog {
    const Question *question;
    int progress_pct;
    int answer;
} Dialog;

static void take_answer(Menu *menu, int index)
{
    ((Dialog *)menu->context)->answer = index;
    menu_close(menu);
}

static void dialog_page(Menu *menu, UNUSED int unused)
{
    const Dialog *dialog = menu->context;
    const Question *question = dialog->question;
    menu->title = phrase("%s", question->title);
    menu->progress_pct = dialog->progress_pct;
    menu_say(menu, "%s", question->text);
    for (size_t i = 0; i < question->count; i++)
        menu_add(menu, (MenuItem){question->answers[i].label, question->answers[i].remark,
                                  .choose = take_answer, .argument = (int)i});
}

static void open_dialog(Window *window, Dialog *dialog)
{
    window->menu.context = dialog;
    menu_push(&window->menu, dialog_page, 0);
    window->layout = (MenuLayout){0};
    window->redraws = true;
    display_set_title(window->display, phrase("z486xl - %s", dialog->question->title).text);
}

/* Shows the dialog and takes its input. Returns whether the user did anything. */
static bool step(Window *window)
{
    static const uint32_t backdrop = 0x203050;
    window_show(window, &(Frame){1, 1, &backdrop}, "");
    bool acted = menu_input_poll_gamepad(window);
    for (SDL_Event event; menu_is_open(&window->menu) && sdl.PollEvent(&event);) {
        input_take_common(window, &event);
        acted |= menu_input_take(window, &event);
        if (event.type == SDL_DROPFILE) {
            free(window->next_game);
            window->next_game = alloc_string(event.drop.file);
            sdl.free(event.drop.file);
        }
        if (event.type == SDL_QUIT || event.type == SDL_DROPFILE) {
            window->leaving = true;
            menu_close(&window->menu);
        }
    }
    return acted;
}

int window_ask(Window *window, const Question *question)
{
    Dialog dialog = {question, MENU_NO_PROGRESS, NO_ANSWER};
    Uint32 began = sdl.GetTicks();
    bool waits = !question->patience_s;
    open_dialog(window, &dialog);
    while (menu_is_open(&window->menu) && !host_caught_signal() &&
           (waits || sdl.GetTicks() - began < question->patience_s * 1000)) {
        waits |= step(window);
        sdl.Delay(PAUSED_SLEEP_MS);
    }
    menu_close(&window->menu);
    return dialog.answer;
}

bool window_progress(Window *window, const char *work, int pct)
{
    static const Answer cancel = {.label = {"Cancel"}};
    Question question = {work, "This is needed only once.", &cancel, .count = 1};
    Dialog dialog = {&question, pct, NO_ANSWER};
    open_dialog(window, &dialog);
    step(window);
    bool goes_on = menu_is_open(&window->menu);
    menu_close(&window->menu);
    return goes_on;
}
