#include <stdlib.h>

#include "app/menu/pages.h"
#include "base/alloc.h"
#include "base/path.h"
#include "media/fat/tree.h"

typedef enum { DRIVE_CD, DRIVE_FLOPPY, DRIVES } DriveId;

static const struct {
    const char *option, *label;
    bool (*change)(Session *session, const char *path, Error *error);
    const char *patterns[10];
} drives[DRIVES] = {
    {"cd",
     "CD",
     session_change_cd,
     {"*.cue", "*.iso", "*.ccd", "*.mds", "*.chd", "*.ins", "*.inst", "game.dat", "*.gog"}},
    {"floppy", "Floppy", session_change_floppy, {"*.img", "*.ima", "*.dsk", "*.flp", "*.vfd"}},
};

static const char *in_drive(const Player *player, DriveId drive)
{
    const Config *config = machine_config(player->session->machine);
    return drive == DRIVE_CD ? config->cd : config->floppy;
}

/* Only `play` can carry on if a disc that was kept has gone, so only its games keep one. */
static void insert(Menu *menu, DriveId drive, const char *path)
{
    Player *player = menu->context;
    Error error;
    if (!drives[drive].change(player->session, path, &error)) {
        page_report(menu, "The drive cannot read that", &error);
        return;
    }
    if (player->game && drive == DRIVE_CD)
        player_keep(player, drives[drive].option, path);
    menu_pop(menu);
}

static void eject(Menu *menu, int drive)
{
    insert(menu, drive, "none");
}

static void browse(Player *player, const char *folder)
{
    char *full = file_full_path(folder);
    snprintf(player->browsed, sizeof player->browsed, "%s", full);
    free(full);
}

/* The label is the name: no host has names that are longer than a Phrase. */
static void open_entry(Menu *menu, int drive)
{
    Player *player = menu->context;
    char *path = path_join(player->browsed, menu->items[menu_level(menu)->selected].label.text);
    if (file_is_folder(path)) {
        browse(player, path);
        menu_level(menu)->visited = false;
    } else {
        insert(menu, drive, path);
    }
    free(path);
}

static bool suits(const Node *file, DriveId drive)
{
    for (const char *const *pattern = drives[drive].patterns; *pattern; pattern++)
        if (node_matches(file, *pattern))
            return true;
    return false;
}

static void folder_page(Menu *menu, int drive)
{
    const Player *player = menu->context;
    menu->title = phrase("Choose a %s", drive == DRIVE_CD ? "disc" : "floppy");
    menu_say(menu, "%s", player->browsed);
    menu_add(menu, (MenuItem){{"Eject"}, .choose = eject, .argument = drive});
    menu_add(menu,
             (MenuItem){{".."}, {"The folder above"}, .choose = open_entry, .argument = drive});
    menu->first_selected = 1;
    Node *folder = node_from_host(player->browsed, 1);
    for (int folders = 0; folders <= 1; folders++) {
        for (size_t i = 0; i < folder->count; i++) {
            const Node *entry = folder->children[i];
            if (*entry->name != '.' && entry->is_folder == folders &&
                (folders || suits(entry, drive)))
                menu_add(menu,
                         (MenuItem){phrase("%s", entry->name), phrase(folders ? "Folder" : " "),
                                    .choose = open_entry, .argument = drive});
        }
    }
    node_free(folder);
}

static void open_drive(Menu *menu, int drive)
{
    Player *player = menu->context;
    const char *path = in_drive(player, drive);
    char *beside = path_folder(path);
    if (!option_path_is_none(path) || !*player->browsed)
        browse(player, beside);
    free(beside);
    menu_push(menu, folder_page, drive);
}

void discs_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Discs");
    for (DriveId drive = 0; drive < DRIVES; drive++) {
        const char *path = in_drive(menu->context, drive);
        MenuItem *item = menu_add(
            menu, (MenuItem){phrase("%s", drives[drive].label), {"No drive"}, .argument = drive});
        if (!*path) {
            item->help = phrase("To add one, start z486xl with --%s none.", drives[drive].option);
            continue;
        }
        item->value = phrase("%s", option_path_is_none(path) ? "Empty" : path_name(path));
        item->help = phrase("You can also drop an image on the window.");
        item->choose = open_drive;
    }
}
