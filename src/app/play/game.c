#include "app/play/game.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "app/play/game_disk.h"
#include "app/play/programs.h"
#include "base/cp437.h"
#include "base/path.h"
#include "media/fat/names.h"

#define LAUNCHER      "AGAIN.BAT"
#define ANNOUNCER     "STARTING.COM"
#define TOMB_LAUNCHER "CALL C:\\PLAY.BAT\n"

enum { MAX_ROOT_FOLDERS = 16, NAMED_PROGRAMS = 6 };

/* One pass over the source and the disk. */
typedef struct Preparation {
    Game *game;
    json_t *record;
    Build build;
    bool has_unpacked;
    char *home; /* where the game's files begin on the disk, as a path of long names */
    GameDisk disk;
    Programs programs;
    bool has_listed;
    Error disc_trouble; /* why the disc's programs are not listed */
} Preparation;

static void take_alert(void *user, const char *line)
{
    PlayedGame *played = user;
    enum { MAX_NEWS_BYTES = 400 };
    if (!played->news || strlen(played->news) < MAX_NEWS_BYTES)
        alloc_append(&played->news, "%s%s", played->news ? "\n" : "", line);
}

static bool unpack_if_changed(Preparation *job, const char *folder, Error *error)
{
    const Source *source = &job->game->source;
    if (source->kind == SOURCE_FOLDER)
        return true;
    Phrase stamp = phrase("%llu %lld", (unsigned long long)file_size(source->path),
                          (long long)file_modified_ns(source->path));
    if (strcmp(stamp.text, record_text(job->record, "unpacked")) == 0 && file_is_folder(folder))
        return true;
    job->has_unpacked = source_unpack(source, folder, job->game->prompter, error);
    if (job->has_unpacked)
        json_object_set_new(job->record, "unpacked", json_string(stamp.text));
    return job->has_unpacked;
}

static bool has_program(const Node *node)
{
    bool found = !node->is_folder && is_program_name(node->name);
    for (size_t i = 0; !found && i < node->count; i++)
        found = has_program(node->children[i]);
    return found;
}

/* An archive that holds only folders names them itself. */
static bool belongs_in_root(const Source *source, const Node *files)
{
    bool only_folders = files->count <= MAX_ROOT_FOLDERS && !node_find(files, "DOS");
    for (size_t i = 0; i < files->count; i++)
        only_folders &= files->children[i]->is_folder;
    return source->kind != SOURCE_FOLDER && only_folders;
}

/* Games often expect the folder that they came in, so a name that DOS can spell is kept. */
static Phrase folder_name_for(const char *name)
{
    Phrase chosen = {""};
    bool is_short = name_is_short(name);
    for (const char *c = name; *c && (is_short || strlen(chosen.text) < 8); c++)
        if (is_short || isalnum((uint8_t)*c))
            phrase_add(&chosen, "%c", toupper((uint8_t)*c));
    return name_problem(chosen.text) || strcmp(chosen.text, "DOS") == 0 ? phrase("GAME") : chosen;
}

/* Takes the files over. Their place is recorded, since the saves lie there too. */
static void place_files(Preparation *job, Node *files)
{
    const Source *source = &job->game->source;
    if (!json_is_string(json_object_get(job->record, "place")))
        json_object_set_new(
            job->record, "place",
            json_string(belongs_in_root(source, files) ? "" : folder_name_for(source->name).text));
    node_rename(files, record_text(job->record, "place"));
    job->home = alloc_string(files->name);
    for (const Node *folder = files; folder->count == 1 && folder->children[0]->is_folder;) {
        folder = folder->children[0];
        alloc_append(&job->home, "/%s", folder->name);
    }
    place_operand(job->build.root, files);
}

static bool explain_no_program(const Source *source, const Node *files, Error *error)
{
    for (size_t i = 0; files && i < files->count; i++)
        if (node_matches(files->children[i], "*.zip") || is_gog_installer(files->children[i]))
            return error_set(error, "%s: holds no DOS program; play %s itself", source->path,
                             files->children[i]->origin);
    return error_set(error, "%s: holds no DOS program (.EXE, .COM or .BAT)", source->path);
}

static bool holds_only_installer(const Node *files)
{
    size_t installers = 0, programs = 0;
    for (size_t i = 0; i < files->count; i++) {
        installers += is_gog_installer(files->children[i]);
        programs += has_program(files->children[i]);
    }
    return installers && installers == programs;
}

/* Takes the files over. */
static bool gather_files(Preparation *job, Node *files, Error *error)
{
    Build *build = &job->build;
    Place place = tomb_raider_find(files);
    if (place.game) {
        job->home = alloc_string("TOMBRAID");
        bool ok = tomb_raider_import(build, place, error);
        source_tidy(build->root, &build->log);
        node_free(files);
        return ok;
    }
    source_tidy(files, &build->log);
    source_take_discs(files, build->cd, &build->log);
    if ((!has_program(files) || holds_only_installer(files)) && !*build->cd &&
        !*job->game->options->run) {
        explain_no_program(&job->game->source, files, error);
        node_free(files);
        return false;
    }
    glide_check(files, &build->log);
    place_files(job, files);
    return true;
}

static bool gather_source(Preparation *job, Error *error)
{
    Game *game = job->game;
    bool is_disc = game->source.kind == SOURCE_DISC;
    snprintf(job->build.cd, sizeof job->build.cd, "%s",
             is_disc ? game->source.path : game->given_cd);
    if (is_disc)
        return true;
    char *unpacked = library_path(&game->entry, "unpacked");
    Node *files = unpack_if_changed(job, unpacked, error)
                      ? source_take_files(&game->source, unpacked, error)
                      : NULL;
    free(unpacked);
    return files && gather_files(job, files, error);
}

static bool gather_dos(Preparation *job, Error *error)
{
    Game *game = job->game;
    MkdiskOptions *options = alloc_zeroed(sizeof *options);
    *options = *game->options;
    options->with_ems = game->played.ems;
    snprintf(options->run, sizeof options->run, "CALL C:\\DOS\\" LAUNCHER "\n");
    Node *parts[PARTS];
    bool ok = dos_obtain(&(DosRequest){options, game->disk, game->prompter, .for_play = true},
                         parts, &job->build.log, error);
    job->build.options = options;
    if (ok)
        startup_install(&job->build, parts);
    job->build.options = game->options;
    free(options);
    return ok;
}

static void list_programs(Preparation *job)
{
    Game *game = job->game;
    if (job->has_listed)
        return;
    job->has_listed = true;
    programs_add_disk(&job->programs, job->disk.volume, &job->disk.manifest);
    if (*game->cd)
        programs_add_disc(&job->programs, game->cd, &job->disc_trouble);
    programs_sort(&job->programs);
    json_object_set_new(job->record, "glide",
                        json_boolean(job->programs.has_glide || job->build.has_game));
}

/* The node at a path of long names, or NULL. `*dos_path`, unless NULL, gains the aliases. */
static const Node *find_on_disk(const Preparation *job, const char *path, char **dos_path)
{
    const Node *node = fat_root(job->disk.volume);
    for (size_t length; node && *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        node = node_find(node, phrase("%.*s", (int)length, path).text);
        if (node && dos_path)
            alloc_append(dos_path, "\\%s", node->alias);
    }
    return node;
}

static char *commands_given(const Preparation *job)
{
    char *folder = alloc_string("");
    if (job->home)
        find_on_disk(job, job->home, &folder);
    char *commands = alloc_printf("%s:\nCD %s\n%s", job->home ? "C" : "D", *folder ? folder : "\\",
                                  job->game->options->run);
    free(folder);
    return commands;
}

static bool remembers_program(const Preparation *job)
{
    const char *key = record_text(job->record, "program");
    return *record_text(job->record, "commands") && find_on_disk(job, key, NULL) &&
           !manifest_has_lost(&job->disk.manifest, key);
}

static void remember_program(Preparation *job, const char *key, const char *commands)
{
    json_object_set_new(job->record, "program", json_string(key));
    json_object_set_new(job->record, "commands", json_string(commands));
}

/* Returns NULL. */
static const Program *refuse_to_guess(const Preparation *job, Error *error)
{
    const Programs *programs = &job->programs;
    Phrase names = {""};
    for (size_t i = 0; i < MIN(programs->count, NAMED_PROGRAMS); i++)
        phrase_add(&names, "%s%s", i ? ", " : "", programs->list[i].path.text);
    error_set(error, "%s: has several programs (%s%s); name one with --run", job->game->source.path,
              names.text, programs->count > NAMED_PROGRAMS ? " and more" : "");
    return NULL;
}

static const Program *ask_for_program(Preparation *job, Error *error)
{
    static const char *const remarks[] = {[PROGRAM_GAME] = "", "Set-up", "Information or a tool"};
    const Programs *programs = &job->programs;
    if (!prompter_can_ask(job->game->prompter))
        return refuse_to_guess(job, error);
    Answer *answers = alloc_zeroed(programs->count * sizeof *answers);
    for (size_t i = 0; i < programs->count; i++) {
        const Program *program = &programs->list[i];
        answers[i] = (Answer){program->path,
                              phrase("%s", program->uses_glide ? "3dfx" : remarks[program->kind])};
    }
    Question question = {job->game->source.name,
                         "Which program starts the game? The likeliest comes first. Your choice is "
                         "remembered, and the menu can change it.",
                         answers, .count = programs->count};
    int answer = prompter_ask(job->game->prompter, &question, error);
    free(answers);
    return answer == NO_ANSWER ? NULL : &programs->list[answer];
}

/* A set-up program runs once, and is not remembered. */
static char *choose_program(Preparation *job, Error *error)
{
    Game *game = job->game;
    bool asks = game->played.asks_for_program, remembers = remembers_program(job);
    if (*game->options->run) {
        char *commands = commands_given(job);
        const char *run = game->options->run;
        Phrase first = phrase("%.*s.", (int)strcspn(run, ". \n"), run);
        if (asks ||
            (!remembers && !job->build.has_game && program_kind(first.text) == PROGRAM_GAME))
            remember_program(job, "", commands);
        return commands;
    }
    if (!asks && (remembers || job->build.has_game))
        return alloc_string(remembers ? record_text(job->record, "commands") : TOMB_LAUNCHER);

    list_programs(job);
    if (!job->programs.count) {
        if (*job->disc_trouble.message)
            *error = job->disc_trouble;
        else
            explain_no_program(&game->source, NULL, error);
        return NULL;
    }
    const Program *program = asks ? NULL : programs_obvious(&job->programs);
    if (!program && !(program = ask_for_program(job, error)))
        return NULL;
    char *commands = program_commands(program);
    if (program->kind == PROGRAM_GAME)
        remember_program(job, program->key.text, commands);
    return commands;
}

/* Nothing clears the screen after the game, so that what it said on failing can be read. */
static Node *make_launcher(const char *commands)
{
    char *text = alloc_string("@ECHO OFF\nC:\\DOS\\" ANNOUNCER "\n");
    for (const char *rest = commands; *rest;)
        alloc_append(&text, "%c", cp437_take(&rest));
    alloc_append(&text,
                 "%sECHO F12+M opens the menu, which can turn EMS on or slow the CPU down.\n",
                 strcmp(commands, TOMB_LAUNCHER) == 0
                     ? ""
                     : "ECHO.\nECHO Type AGAIN to start the program again.\n");
    Node *file = dos_text_file(LAUNCHER, text);
    free(text);
    return file;
}

static Node *make_announcer(void)
{
    static const uint8_t code[] = {
        0xBA, GAME_STARTS_PORT & 0xFF, GAME_STARTS_PORT >> 8, /* mov dx, port */
        0xEE,                                                 /* out dx, al */
        0xC3,                                                 /* ret */
    };
    return node_from_memory(ANNOUNCER, code, sizeof code);
}

static bool prepare(Preparation *job, Error *error)
{
    Game *game = job->game;
    Build *build = &job->build;
    if (!gather_source(job, error) || !gather_dos(job, error))
        return false;
    snprintf(game->cd, sizeof game->cd, "%s", option_path_is_none(build->cd) ? "" : build->cd);
    if (!game_disk_open(&job->disk, game->disk, build->root, *game->cd && !build->has_game,
                        game->prompter, error) ||
        !game_disk_update(&job->disk, build->root, job->has_unpacked, &build->log, error))
        return false;
    if (job->disk.manifest.changed)
        list_programs(job);
    char *commands = choose_program(job, error);
    bool ok = commands && game_disk_put(&job->disk, make_announcer(), error) &&
              game_disk_put(&job->disk, make_launcher(commands), error);
    free(commands);
    json_object_set_new(job->record, "ems", json_boolean(game->played.ems));
    return ok && library_save(&game->entry, error);
}

/* What there is to say of the source is said when the disk changes, and not at every start. */
static bool prepare_own_disk(Game *game, Error *error)
{
    Log log = {notes_add, game->notes, take_alert, .alert_user = &game->played};
    Preparation job = {game, game->entry.record,
                       .build = mkdisk_begin(game->options, game->source.path, log),
                       .programs.game_name = game->source.name};
    free(game->played.news);
    game->played.news = NULL;
    notes_hold(game->notes);
    bool ok = prepare(&job, error);
    prompter_end_progress(game->prompter);
    if (ok && job.disk.manifest.changed) {
        if (game->entry.is_new)
            log_line(&log, "the game's disk, settings and saves are in %s", game->entry.folder);
        notes_release(game->notes);
    } else {
        notes_drop(game->notes);
        free(game->played.news);
        game->played.news = NULL;
    }
    game->entry.is_new &= !ok;
    game->uses_glide = json_is_true(json_object_get(job.record, "glide"));
    programs_free(&job.programs);
    game_disk_close(&job.disk);
    node_free(job.build.root);
    free(job.home);
    return ok;
}

static void look_into_image(Game *game)
{
    Error unused;
    Image *image = image_open(game->source.path, false, &unused);
    FatVolume *volume = image ? fat_open(image, &unused) : NULL;
    Programs programs = {.game_name = ""};
    if (volume)
        programs_add_disk(&programs, volume, NULL);
    game->uses_glide = programs.has_glide;
    programs_free(&programs);
    fat_close(volume);
    if (image)
        image_close(image);
}

bool game_prepare(Game *game, Error *error)
{
    if (game_has_own_disk(game))
        return prepare_own_disk(game, error);
    look_into_image(game);
    return true;
}

static bool copy_saves(void *context, Image *disk, Error *error)
{
    const Game *game = context;
    return game_disk_copy_saves(disk, game->saves_folder, &(size_t){0}, error);
}

/* If the change is refused or cancelled, the game starts again as it was. */
static bool prepare_restart(void *context, Error *error)
{
    Game *game = context;
    PlayedGame *played = &game->played;
    bool had_ems = json_is_true(json_object_get(game->entry.record, "ems"));
    game->options->dos_count = 0;
    if (played->asks_for_program)
        *game->options->run = 0;
    bool ok = game_prepare(game, error);
    bool retries = !ok && (played->asks_for_program || played->ems != had_ems);
    played->asks_for_program = false;
    if (!retries)
        return ok;
    Error cause = *error;
    bool cancelled = game->prompter->cancelled;
    game->prompter->cancelled = false;
    played->ems = had_ems;
    ok = game_prepare(game, error);
    if (ok && !cancelled) {
        notes_add(game->notes, cause.message);
        take_alert(played, cause.message);
    }
    return ok;
}

bool game_open(Game *game, const char *path, Error *error)
{
    if (!source_open(&game->source, path, error))
        return false;
    if (game->source.kind == SOURCE_HARD_DISK || game->source.kind == SOURCE_FLOPPY)
        return true;
    if (!library_open(&game->entry, &game->source, error))
        return false;
    game->disk = library_path(&game->entry, LIBRARY_DISK);
    game->saves_folder = library_path(&game->entry, "saves");
    game->played = (PlayedGame){
        .name = game->source.name,
        .folder = game->entry.folder,
        .saves_folder = game->saves_folder,
        .ems = json_is_true(json_object_get(game->entry.record, "ems")),
        .context = game,
        .copy_saves = copy_saves,
        .prepare_restart = prepare_restart,
    };
    return true;
}

void game_close(Game *game)
{
    library_close(&game->entry);
    source_close(&game->source);
    free(game->disk);
    free(game->saves_folder);
    free(game->played.news);
}

void game_finish(Game *game)
{
    Log log = {notes_add, .user = game->notes};
    Error error;
    size_t copied = 0;
    Image *image = image_open(game->disk, false, &error);
    if (!image || !game_disk_copy_saves(image, game->saves_folder, &copied, &error))
        log_line(&log, "the saves are on the game's disk, but were not copied out: %s",
                 error.message);
    else if (copied)
        log_line(&log, "a copy of what the game has saved is in %s", game->saves_folder);
    if (image)
        image_close(image);
}
