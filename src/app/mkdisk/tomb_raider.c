/*
 * A Tomb Raider folder as GOG and Steam sell it: the programs in TOMBRAID, and beside that a CD
 * image, Glide overlays and a DOSBox for Windows. Only the programs go onto the disk.
 */
#include <stdio.h>
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "base/alloc.h"
#include "base/host/process.h"

#define GAME_FOLDER    "TOMBRAID"
#define MAIN_BUILD     "TOMB.EXE"
#define SOFTWARE_BUILD "TOMBno3Dfx.EXE"
#define SOFTWARE_ALIAS "TOMBNO~1.EXE"

enum { SEARCH_DEPTH = 3, MAX_SHEET_BYTES = 1 << 16, MAX_INSTALLER_HEAD = 4 << 20 };

bool is_gog_installer(const Node *file)
{
    if (file->is_folder || !node_matches(file, "setup*.exe"))
        return false;
    if (node_matches(file, "setup_tomb*"))
        return true;
    HostFile host;
    Error unused;
    Node *head = node_create(file->name, file->origin, false);
    head->size = MIN(file->size, MAX_INSTALLER_HEAD);
    head->data = alloc_zeroed(head->size);
    bool found = host_file_open(&host, file->origin, false, &unused) &&
                 host_file_read(&host, 0, head->data, head->size, &unused) &&
                 file_mentions(head, MAX_INSTALLER_HEAD, "Inno Setup");
    host_file_close(&host);
    node_free(head);
    return found;
}

bool refuse_installer(const Node *given, Error *error)
{
    const Node *installer = !given->problem && is_gog_installer(given) ? given : NULL;
    for (size_t i = 0; !installer && i < given->count; i++)
        if (is_gog_installer(given->children[i]))
            installer = given->children[i];
    if (!installer)
        return true;
    char *word = host_shell_word(installer->origin);
    error_set(error,
              "%s: an installer for Windows; unpack it with `innoextract -d unpacked %s`, and give "
              "that folder instead",
              installer->origin, word);
    free(word);
    return false;
}

static Node *software_build(const Node *game)
{
    Node *file = node_find(game, SOFTWARE_ALIAS);
    return file ? file : node_find(game, SOFTWARE_BUILD);
}

/* A program's name alone is too little to go by. */
static bool is_game(const Node *folder)
{
    return (node_find(folder, MAIN_BUILD) || software_build(folder)) &&
           (node_matches(folder, GAME_FOLDER) || node_find(folder, "HMISET.CFG") ||
            node_find(folder, "HMIDRV.386") || node_find(folder, "GAME.GOG"));
}

/* Exactly `depth` folders down. TOMBRAID is preferred to the copies that patches leave. */
static bool find_at(Node *folder, unsigned depth, Place *place)
{
    bool found = false;
    for (size_t i = 0; i < folder->count; i++) {
        Node *child = folder->children[i];
        if (depth > 1) {
            found = found || find_at(child, depth - 1, place);
        } else if (is_game(child) && (!found || node_matches(child, GAME_FOLDER))) {
            *place = (Place){child, folder};
            found = true;
        }
    }
    return found;
}

Place tomb_raider_find(Node *given)
{
    if (is_game(given) && !node_find(given, GAME_FOLDER))
        return (Place){given, NULL};
    Place place = {0};
    for (unsigned depth = 1; depth <= SEARCH_DEPTH; depth++)
        if (find_at(given, depth, &place))
            break;
    return place;
}

/* 0 for what is no disc. A sheet outranks a bare image, which has no music. */
static unsigned disc_rank(const Node *file)
{
    if (file->is_folder)
        return 0;
    if (node_matches(file, "game.dat"))
        return 7;
    if (node_matches(file, "*.cue"))
        return 6;
    if (file_mentions(file, MAX_SHEET_BYTES, "INDEX 0") &&
        file_mentions(file, MAX_SHEET_BYTES, " MODE1/2"))
        return 5;
    if (node_matches(file, "*.ccd") || node_matches(file, "*.mds"))
        return 4;
    if (node_matches(file, "*.chd"))
        return 3;
    if (node_matches(file, "game.gog"))
        return 2;
    return node_matches(file, "*.iso") || node_matches(file, "*.mdf");
}

static const Node *find_disc(const Node *folder)
{
    const Node *best = NULL;
    unsigned best_rank = 0;
    for (size_t i = 0; i < folder->count; i++) {
        unsigned rank = disc_rank(folder->children[i]);
        if (rank > best_rank) {
            best = folder->children[i];
            best_rank = rank;
        }
    }
    return best;
}

static bool choose_disc(Build *build, Place place, Error *error)
{
    if (*build->cd)
        return true;
    const Node *inside = find_disc(place.game), *beside = find_disc(place.shop);
    const Node *disc =
        inside && (!beside || disc_rank(inside) >= disc_rank(beside)) ? inside : beside;
    if (!disc)
        return error_set(error,
                         "%s: Tomb Raider needs its disc, and no CD image such as GAME.DAT is in "
                         "or beside this folder; put one there, or give it with --cd FILE",
                         place.game->origin);
    snprintf(build->cd, sizeof build->cd, "%s", disc->origin);
    log_line(&build->log, "%s: the disc; it is used where it is, and not copied", disc->origin);
    return true;
}

static void drop_host_files(Node *game)
{
    static const char *const patterns[] = {"*.gog",  "*.iso", "*.cue",   "*.bin", "*.ccd", "*.img",
                                           "*.sub",  "*.mds", "*.mdf",   "*.chd", "*.mp3", "*.ogg",
                                           "*.flac", "*.wav", "dosbox*", ".*"};
    for (size_t i = game->count; i--;) {
        bool unwanted = false;
        for (size_t k = 0; k < COUNT_OF(patterns); k++)
            unwanted |= node_matches(game->children[i], patterns[k]);
        if (unwanted)
            node_free(node_detach(game, game->children[i]));
    }
}

/* Aliases are numbered in the folder's order, and launchers count on this one being the first. */
static void put_first(Node *game, Node *file)
{
    node_append(game, node_detach(game, file));
    memmove(game->children + 1, game->children, (game->count - 1) * sizeof(Node *));
    game->children[0] = file;
}

/* Nothing clears the screen after the game, so that what it said on failing can be read. */
static void add_launcher(Build *build, const char *name, const char *program, const char *hints)
{
    char *text = alloc_printf("@ECHO OFF\nC:\nCD \\" GAME_FOLDER "\n%s %%1 %%2 %%3\nECHO.\n%s",
                              program, hints);
    node_merge(build->root, dos_text_file(name, text), true);
    free(text);
}

static void add_launchers(Build *build, Node *game)
{
    Node *software = software_build(game);
    bool has_main = node_find(game, MAIN_BUILD);
    char *hints =
        alloc_printf("ECHO Type PLAY to start the game again%s.\n",
                     software && has_main ? ", or SOFTWARE to play without the Voodoo" : "");
    if (!node_find(game, "GLIDE2X.OVL"))
        alloc_append(&hints, "IF NOT EXIST GLIDE2X.OVL ECHO The 3dfx build needs 3dfx's own "
                             "GLIDE2X.OVL in C:\\" GAME_FOLDER ".\n");
    add_launcher(build, "PLAY.BAT", has_main ? MAIN_BUILD : SOFTWARE_ALIAS, hints);
    if (software) {
        put_first(game, software);
        add_launcher(build, "SOFTWARE.BAT", SOFTWARE_ALIAS, hints);
    }
    if (!has_main)
        log_line(&build->log, "%s: has no " MAIN_BUILD ", so only the software build can be played",
                 game->origin);
    free(hints);
}

/* The game's own folder may be what was given; the shop's is then the one above it. */
static Node *folder_above(const Node *game)
{
    char *path = alloc_printf("%s/..", game->origin), *real = file_real_path(path);
    Node *above = node_from_host(real ? real : path, 1);
    if (!node_find(above, "GAME.GOG")) {
        node_free(above);
        above = node_create("", path, true);
    }
    free(path);
    free(real);
    return above;
}

bool tomb_raider_import(Build *build, Place place, Error *error)
{
    static const char game_path[] = "C:\\" GAME_FOLDER;
    if (build->has_game)
        return error_set(error, "%s: a second Tomb Raider; give each a disk", place.game->origin);
    build->has_game = true;
    log_line(&build->log, "%s: Tomb Raider; this folder alone goes onto the disk, as %s",
             place.game->origin, game_path);

    /* The files move to a node of their own, so that the shop's folder no longer holds them. */
    Node *game = node_create(GAME_FOLDER, place.game->origin, true);
    game->modified = place.game->modified;
    for (size_t i = 0; i < place.game->count; i++)
        node_append(game, place.game->children[i]);
    node_release_children(place.game);
    Node *above = place.shop ? NULL : folder_above(game);
    place = (Place){game, place.shop ? place.shop : above};

    bool ok = choose_disc(build, place, error) && glide_install(build, place.shop, game, error) &&
              hmi_agree(build, game, error);
    drop_host_files(game);
    add_launchers(build, game);
    node_merge(build->root, game, false);
    node_merge(build->root, node_from_memory("TOMBPATH.TXT", game_path, strlen(game_path)), true);
    node_free(above);
    return ok;
}
