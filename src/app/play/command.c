/* `z486xl play PATH`: from a game as the user has it to a running machine, set up for a player. */
#include <stdlib.h>
#include <strings.h>

#include "app/arguments.h"
#include "app/boot.h"
#include "app/play/game.h"
#include "app/play/installed.h"
#include "base/host/folders.h"
#include "base/host/signals.h"
#include "base/host/system.h"
#include "base/path.h"

/* Long enough to be noticed, after which a caller with nobody at the screen gets its status. */
enum { FAILURE_PATIENCE_S = 15 };

typedef enum { EMS_AS_BEFORE, EMS_ON, EMS_OFF } EmsChoice;

typedef struct GameOptions {
    BootOptions boot;
    MkdiskOptions disk;
    EmsChoice ems;
    bool choose;
} GameOptions;

static bool add_dos(void *values, const char *text, Error *error)
{
    return mkdisk_add_dos_source(&((GameOptions *)values)->disk, text, error);
}

static bool add_command(void *values, const char *text, Error *error)
{
    return mkdisk_add_command(&((GameOptions *)values)->disk, text, error);
}

static bool set_ems(GameOptions *options, EmsChoice choice, const char *text, Error *error)
{
    options->ems = choice;
    return strcasecmp(text, "ems") == 0 ||
           error_set(error, "--with and --without take ems here, not \"%s\"", text);
}

static bool set_with(void *values, const char *text, Error *error)
{
    return set_ems(values, EMS_ON, text, error);
}

static bool set_without(void *values, const char *text, Error *error)
{
    return set_ems(values, EMS_OFF, text, error);
}

#define FIELD(type, field) OPTION_FIELD(type, GameOptions, field)

static const Option game_options[] = {
    {"run", "COMMAND", "Start this in the game's folder, without asking; may be repeated",
     .kind = OPTION_CUSTOM, .set = add_command},
    {"choose", NULL, "Ask again which program to start, or remember --run", FIELD(FLAG, choose)},
    {"with", "ems", "Give the game expanded memory from now on", .kind = OPTION_CUSTOM,
     .set = set_with},
    {"without", "ems", "Take it away again", .kind = OPTION_CUSTOM, .set = set_without},
    {"dos", "PATH", DOS_OPTION_HELP, .kind = OPTION_CUSTOM, .set = add_dos},
    {"download-dos", NULL, DOWNLOAD_OPTION_HELP, FIELD(FLAG, disk.download_dos)},
    {0},
};

/* This pass only finds the game. The rest of a player's settings depend on what that is. */
static bool preset_timing(UNUSED const Invocation *given, Invocation *blank, UNUSED Error *error)
{
    blank->config.timing = TIMING_FAST;
    return true;
}

static bool name_media(const Game *game, Config *config, Error *error)
{
    if (!game->source.path)
        return true;
    if (!game_has_own_disk(game))
        return z486xl_config_set(config, game->source.kind == SOURCE_FLOPPY ? "floppy" : "disk",
                                 game->source.path, error);
    return z486xl_config_set(config, "disk", game->disk, error);
}

/* A game's own disk has both drives, so that a disc can go in at any time. */
static bool set_players_defaults(const Game *game, Invocation *blank, Error *error)
{
    Config *config = &blank->config;
    config->timing = TIMING_FAST;
    blank->play.loudness.levels = LEVELS_DOSBOX;
    return z486xl_config_set(config, "rules", "sst1", error) &&
           z486xl_config_set(config, "mpu", "intelligent", error) &&
           z486xl_config_set(config, "date", "now", error) &&
           (!game->uses_glide || mkdisk_set_for_glide(config, error)) &&
           (!game_has_own_disk(game) ||
            (z486xl_config_set(config, "cd", *game->cd ? game->cd : "none", error) &&
             z486xl_config_set(config, "floppy", "none", error) &&
             z486xl_config_set(config, "boot", "c", error))) &&
           name_media(game, config, error);
}

/* A player's defaults lie under every other source of options. */
static bool preset_for_game(const void *context, const Invocation *given, Invocation *blank,
                            Error *error)
{
    const Game *game = context;
    Invocation with_media = *given;
    with_media.operand_count = 0;
    if (!name_media(game, &with_media.config, error) || !set_players_defaults(game, blank, error))
        return false;
    const Config defaults = blank->config;
    Config *config = &blank->config;
    if (!boot_preset(&with_media, blank, error))
        return false;
    if (config->timing == TIMING_EXACT && config->cpu_mhz == defaults.cpu_mhz)
        config->cpu_mhz = BOARD_MHZ;
    if (config->timing == TIMING_EXACT && config->sst_mhz == defaults.sst_mhz)
        config->sst_mhz = BOARD_MHZ;
    if (game_has_own_disk(game) && !option_path_is_none(config->cd) && !file_exists(config->cd)) {
        notes_add(&blank->notes, phrase("%s: the disc has gone", config->cd).text);
        memcpy(config->cd, defaults.cd, sizeof config->cd);
    }
    return name_media(game, config, error);
}

static Status boot(const Invocation *first, Game *game, Error *error)
{
    Invocation settled;
    Status status = STATUS_UNUSABLE;
    if (arguments_parse_over(&play_command, first->words, (Preset){game, preset_for_game}, &settled,
                             error)) {
        settled.window = first->window;
        settled.operand_count = 0;
        memcpy(settled.notes.recent, first->notes.recent, sizeof settled.notes.recent);
        status = boot_game(&settled, game_has_own_disk(game) ? &game->played : NULL, error);
    }
    if (status != STATUS_UNUSABLE && game_has_own_disk(game) && !settled.config.no_write)
        game_finish(game);
    arguments_free(&settled);
    return status;
}

static bool open_game(Game *game, const Invocation *invocation, const char *path, Error *error)
{
    const GameOptions *options = invocation->options;
    if (!game_open(game, path, error))
        return false;
    if (*invocation->config.disk && game->source.kind != SOURCE_FLOPPY)
        return error_set(error, "%s: there is one hard disk, and --disk names another", path);
    if (!game_has_own_disk(game) && (*options->disk.run || options->ems || options->choose))
        return error_set(error,
                         "%s: a disk image starts as it is set up to; --run, --choose and --with "
                         "are for a folder, a zip or a disc",
                         path);
    game->played.asks_for_program = options->choose;
    if (options->ems)
        game->played.ems = options->ems == EMS_ON;
    bool ok = game_prepare(game, error);
    game->played.asks_for_program = false;
    return ok;
}

/* The games that were played before, then those that a shop has installed. */
static json_t *list_games(void)
{
    json_t *games = library_list();
    char **installed = installed_games();
    for (char **path = installed; path && *path; path++) {
        bool is_listed = false;
        for (size_t i = 0; i < json_array_size(games); i++)
            is_listed |= strcmp(record_text(json_array_get(games, i), "source"), *path) == 0;
        if (!is_listed)
            json_array_append_new(games,
                                  json_pack("{ssss}", "name", path_name(*path), "source", *path));
    }
    name_list_free(installed);
    return games;
}

/* Sets `*path` to one of those games, or leaves it NULL for the demo. */
static bool ask_for_game(Prompter *prompter, char **path, Error *error)
{
    if (!prompter->window || !prompter_can_ask(prompter))
        return error_set(error, "play needs PATH");
    json_t *games = list_games();
    size_t count = json_array_size(games);
    Answer *answers = alloc_zeroed((count + 1) * sizeof *answers);
    for (size_t i = 0; i < count; i++)
        answers[i].label = phrase("%s", record_text(json_array_get(games, i), "name"));
    answers[count].label = phrase("The built-in demo");
    Question question = {"Choose a game",
                         "To play a new game, drop it on this window: its folder, its zip, its GOG "
                         "installer, or an image of its disc.",
                         answers, .count = count + 1};
    int answer = prompter_ask(prompter, &question, error);
    if (answer != NO_ANSWER && (size_t)answer < count)
        *path = alloc_string(record_text(json_array_get(games, answer), "source"));
    free(answers);
    json_decref(games);
    return answer != NO_ANSWER;
}

/* Someone who came from a file manager has no terminal to read. */
static void show_failure(const Invocation *invocation, Prompter *prompter, Error *error)
{
    static const Answer close = {.label = {"Close"}};
    const BootOptions *options = invocation->options;
    if (!prompter->window || *options->script || options->stop_after.given ||
        (!*prompter->window && host_is_terminal(stderr)))
        return;
    Question question = {"The game cannot start", error->message, &close, 1, FAILURE_PATIENCE_S};
    prompter_tell(prompter, &question);
    if (*prompter->window) { /* or Windows would show it again, in a message box */
        fprintf(stderr, "z486xl: %s\n", error->message);
        *error->message = 0;
    }
}

static Status run_play(Invocation *invocation, Error *error)
{
    GameOptions *options = invocation->options;
    Prompter prompter = {invocation->output.headless ? NULL : invocation->window,
                         .options = &invocation->play};
    Game game = {&options->disk, &prompter, &invocation->notes, .given_cd = invocation->config.cd};
    char *path = invocation->operand_count ? alloc_string(invocation->operands[0]) : NULL;
    host_catch_signals();
    bool ok = (path || ask_for_game(&prompter, &path, error)) &&
              (!path || open_game(&game, invocation, path, error));
    Status status = ok ? boot(invocation, &game, error) : STATUS_UNUSABLE;
    game_close(&game);
    free(path);
    if (prompter.cancelled && prompter.window) {
        *error->message = 0;
        return STATUS_DONE;
    }
    if (status == STATUS_UNUSABLE)
        show_failure(invocation, &prompter, error);
    return status;
}

const Command play_command = {
    .name = "play",
    .operands = "[PATH]",
    .summary = "Play a game's folder, zip, installer, disc or disk",
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_PC | TAKES_PLAY | TAKES_OUTPUT,
    .options = boot_options,
    .more_options = game_options,
    .options_size = sizeof(GameOptions),
    .preset = preset_timing,
    .run = run_play,
};
