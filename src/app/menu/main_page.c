#include "app/menu/pages.h"
#include "base/host/process.h"
#include "base/path.h"

#define LOSS "What you have not saved in the game or in a slot will be lost."

void page_report(Menu *menu, const char *title, const Error *error)
{
    const Player *player = menu->context;
    log_line(session_log(player->session), "%s", error->message);
    menu_tell(menu, title, "%s", error->message);
}

static void add_cancel(Menu *menu)
{
    menu_add(menu, (MenuItem){{"Cancel"}, .choose = menu_go_back});
}

void page_ask_restart(Menu *menu, const char *change, MenuAction *restart, int argument)
{
    menu->title = phrase("Restart the PC?");
    menu_say(menu, "%s " LOSS, change);
    menu_add(menu, (MenuItem){{"Restart now"}, .choose = restart, .argument = argument});
    add_cancel(menu);
}

static void resume(Menu *menu, UNUSED int unused)
{
    menu_close(menu);
}

static void restart(Menu *menu, int asks_for_program)
{
    Player *player = menu->context;
    if (asks_for_program)
        player->game->asks_for_program = true;
    player_restart(player);
    menu_close(menu);
}

static void restart_page(Menu *menu, int asks_for_program)
{
    page_ask_restart(menu,
                     asks_for_program ? "The PC restarts with the program that you choose."
                                      : "The PC is switched off and on again.",
                     restart, asks_for_program);
}

static void quit(Menu *menu, int plays_dropped)
{
    Player *player = menu->context;
    player->plays_dropped = plays_dropped;
    session_stop(player->session, STOP_QUIT);
    menu_close(menu);
}

static void quit_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Quit?");
    menu_say(menu, LOSS);
    menu_add(menu, (MenuItem){{"Quit"}, .choose = quit});
    add_cancel(menu);
}

void dropped_page(Menu *menu, UNUSED int unused)
{
    const Player *player = menu->context;
    menu->title = phrase("Play %s?", path_name(player->dropped));
    menu_say(menu, "That ends what is running now. " LOSS);
    menu_add(menu, (MenuItem){{"Play it"}, .choose = quit, .argument = true});
    add_cancel(menu);
    menu->first_selected = 1; /* a key that was meant for the game must not end it */
}

static void show_saves(Menu *menu, UNUSED int unused)
{
    const Player *player = menu->context;
    const PlayedGame *game = player->game;
    Error error;
    if (!game->copy_saves(game->context, disk_image(machine_disk(player->session->machine)),
                          &error)) {
        page_report(menu, "The saved games could not be copied", &error);
        return;
    }
    bool shown = host_show_folder(game->saves_folder, &error);
    menu_tell(menu, "Saved games", "A copy of each file that the game has written is in\n\n%s%s",
              game->saves_folder, shown ? "\n\nYour file manager opens there." : "");
}

static void message_page(Menu *menu, int index)
{
    const Player *player = menu->context;
    menu->title = phrase("Message");
    menu_say(menu, "%s", player->notes->recent[index]);
    menu_add(menu, (MenuItem){{"OK"}, .choose = menu_go_back});
}

static void messages_page(Menu *menu, UNUSED int unused)
{
    const Notes *notes = ((Player *)menu->context)->notes;
    menu->title = phrase("Messages");
    menu_say(menu, *notes->recent[0] ? "The newest comes first." : "There have been none.");
    for (int i = 0; i < NOTES_RECENT && *notes->recent[i]; i++)
        menu_add(menu,
                 (MenuItem){phrase("%s", notes->recent[i]), .opens = message_page, .argument = i});
}

static void add_game_items(Menu *menu)
{
    menu_add(menu, (MenuItem){{"Show saved games"},
                              .help = {"Copies the game's own saves out, and opens their folder."},
                              .choose = show_saves});
    menu_add(menu, (MenuItem){{"Start another program"},
                              .help = {"For example, the game's set-up program."},
                              .opens = restart_page,
                              .argument = true});
}

void main_page(Menu *menu, UNUSED int unused)
{
    const Player *player = menu->context;
    const char *disk = player->config->disk;
    menu->title = phrase("%s", player->game ? player->game->name
                               : *disk      ? path_name(disk)
                                            : "z486xl");
    menu_add(menu,
             (MenuItem){{"Resume"},
                        .help = phrase(player->settings
                                           ? "Changes that you make here are kept for this game."
                                           : "Changes that you make here last for this run."),
                        .choose = resume});
    menu_add(menu, (MenuItem){{"Save state"},
                              .help = {"Saves the whole PC as it is at this moment."},
                              .opens = save_page});
    menu_add(menu, (MenuItem){{"Load state"},
                              .help = {"Takes the PC and its disk back to a saved moment."},
                              .opens = load_page});
    page_add_speed_and_volume(menu);
    menu_add(menu, (MenuItem){{"Picture"},
                              .help = {"Full screen, the window's size and scaling."},
                              .opens = picture_page});
    menu_add(menu, (MenuItem){{"Controls"},
                              .help = {"What the keys and a controller's buttons press."},
                              .opens = controls_page});
    menu_add(menu,
             (MenuItem){{"Discs"}, .help = {"Changes the CD or the floppy."}, .opens = discs_page});
    menu_add(menu,
             (MenuItem){{"PC"},
                        .help = {"EMS, the processor, memory, the sound card, and a restart."},
                        .opens = pc_page});
    if (player->game)
        add_game_items(menu);
    menu_add(menu, (MenuItem){{"Messages"},
                              .help = {"What z486xl has had to say. Look here if something fails."},
                              .opens = messages_page});
    menu_add(menu, (MenuItem){{"Quit"}, .opens = quit_page});
}

void page_add_restart(Menu *menu)
{
    menu_add(menu, (MenuItem){{"Restart"},
                              .help = {"Switches the PC off and on again."},
                              .opens = restart_page});
}
