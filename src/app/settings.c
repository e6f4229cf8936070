#include "app/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"

enum { SETTINGS_VERSION = 1, MAX_SETTINGS_BYTES = 1 << 20, MAX_LINE_BYTES = 199 };

#ifdef HAVE_INIH
#include <ini.h>

typedef struct Reader {
    const char *path;
    Config *config;
    PlayOptions *play;
    bool failed;
    Error error;
} Reader;

/* Less its quotes, and a comment: a # with blanks on both sides, unlike that in "Disc #1". */
static char *bare_value(const char *value)
{
    const char *end = *value == '"' ? strrchr(value, '"') : value;
    while (*end && !(isblank((unsigned char)end[0]) && end[1] == '#' &&
                     (!end[2] || isblank((unsigned char)end[2]))))
        end++;
    while (end > value && isblank((unsigned char)end[-1]))
        end--;
    bool quoted = end - value >= 2 && *value == '"' && end[-1] == '"';
    return alloc_printf("%.*s", (int)(end - value) - 2 * quoted, value + quoted);
}

static char *full_value(const Reader *reader, const Option *option, const char *value)
{
    int folder = (int)(path_name(reader->path) - reader->path);
    if (option->kind != OPTION_PATH || !*value || host_root_length(value) ||
        option_path_is_none(value))
        return alloc_string(value);
    return alloc_printf("%.*s%s", folder, reader->path, value);
}

static bool apply(Reader *reader, const char *name, const char *value, Error *error)
{
    uint32_t version;
    if (strcasecmp(name, "version") == 0)
        return parse_number("this z486xl's settings version", value, 1, SETTINGS_VERSION, &version,
                            error);

    name += strspn(name, "-");
    const Option *for_play = option_find(play_options, name);
    const Option *option = for_play ? for_play : config_find_option(name);
    if (!option)
        return error_set(error, "\"%s\" is not an option of the machine or the window", name);
    char *text = full_value(reader, option, value);
    bool ok = option_set(option, for_play ? (void *)reader->play : reader->config, text, error);
    free(text);
    return ok;
}

static int take_setting(void *context, UNUSED const char *section, const char *name,
                        const char *value)
{
    Reader *reader = context;
    char *bare = bare_value(value);
    if (!apply(reader, name, bare, &reader->error))
        reader->failed = true;
    free(bare);
    return true;
}

/*
 * inih gets one line at a time, and no comment. Else it would join an indented line to the one
 * before, and each of its versions treats a long line in its own way.
 */
static bool take_line(Reader *reader, const char *text, size_t length)
{
    if (!length || strchr("#;", *text))
        return true;
    if (length > MAX_LINE_BYTES)
        return error_set(&reader->error, "longer than the limit of %d bytes", MAX_LINE_BYTES);
    if (ini_parse_string(phrase("%.*s", (int)length, text).text, take_setting, reader) != 0)
        return error_set(&reader->error, "not of the form NAME = VALUE");
    return !reader->failed;
}

bool settings_read(const char *path, Config *config, PlayOptions *play, Error *error)
{
    Bytes file;
    if (!file_read(path, MAX_SETTINGS_BYTES, &file, error))
        return false;
    Reader reader = {.path = path, .config = config, .play = play};
    const char *text = (char *)file.data;
    bool ok = strlen(text) == file.size ||
              error_set(error, "%s: not UTF-8 text; if it is UTF-16, save it again as UTF-8", path);
    text += byte_order_mark_bytes(text);
    for (int line = 1; ok && *text; line++) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\r\n");
        ok = take_line(&reader, text, length) ||
             error_set(error, "%s:%d: %s", path, line, reader.error.message);
        text += length + (strncmp(text + length, "\r\n", 2) == 0) + (text[length] != 0);
    }
    free(file.data);
    return ok;
}
#else
bool settings_read(const char *path, UNUSED Config *config, UNUSED PlayOptions *play, Error *error)
{
    return error_set(error,
                     "%s: built without inih, so settings cannot be read; use --settings "
                     "none, or install libinih-dev and build again",
                     path);
}
#endif

/* Whether the line sets this option, to a value that begins with `subject`. */
static bool line_sets(const char *line, const char *name, const char *subject)
{
    line += byte_order_mark_bytes(line);
    line += strspn(line, " \t-");
    if (strncasecmp(line, name, strlen(name)) != 0)
        return false;
    line += strlen(name);
    line += strspn(line, " \t");
    if (*line != '=' && *line != ':')
        return false;
    line += 1 + strspn(line + 1, " \t\"");
    return strncasecmp(line, subject, strlen(subject)) == 0;
}

static char *without_setting(const char *text, const char *name, const char *subject)
{
    char *kept = alloc_zeroed(strlen(text) + 1), *end = kept;
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\r\n");
        length += strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != 0;
        if (!line_sets(text, name, subject))
            end = (char *)memcpy(end, text, length) + length;
    }
    return kept;
}

bool settings_keep(const char *path, const char *name, const char *value, Error *error)
{
    const Option *option = option_find(play_options, name);
    bool is_binding = value && option && option->kind == OPTION_CUSTOM;
    const char *quote = value && strchr(value, '#') ? "\"" : "";
    Phrase subject =
        phrase("%.*s", is_binding ? (int)strcspn(value, "=") + 1 : 0, value ? value : "");
    Phrase line = phrase("%s = %s%s%s", name, quote, value ? value : "", quote);
    if (strlen(line.text) > MAX_LINE_BYTES || strpbrk(line.text, ";\r\n"))
        return error_set(error, "%s: a settings file cannot hold this name", value);
    Bytes old = {0};
    if (file_exists(path) && !file_read(path, MAX_SETTINGS_BYTES, &old, error))
        return false;
    char *text = old.size ? without_setting((char *)old.data, name, subject.text)
                          : alloc_printf("version = %d\n", SETTINGS_VERSION);
    const char *line_end = strstr(text, "\r\n") ? "\r\n" : "\n";
    bool ends_line = !*text || strchr("\r\n", text[strlen(text) - 1]);
    if (value)
        alloc_append(&text, "%s%s%s", ends_line ? "" : line_end, line.text, line_end);
    bool ok = file_replace(path, text, strlen(text), error);
    free(text);
    free(old.data);
    return ok;
}

static bool read_into(Invocation *blank, const char *path, Error *error)
{
    file_set_add(&blank->settings_files, path);
    return settings_read(path, &blank->config, &blank->play, error);
}

/* Frees the path, which may be NULL. */
static bool read_if_present(Invocation *blank, char *path, Error *error)
{
    bool present = path && file_exists(path) && !file_is_special(path);
    bool ok = !present || read_into(blank, path, error);
    Log log = config_log(&blank->config);
    if (present && ok)
        log_line(&log, "settings from %s", path);
    free(path);
    return ok;
}

static char *users_file(void)
{
    char *folder = host_config_folder(), *path = folder ? path_join(folder, "settings.ini") : NULL;
    free(folder);
    return path;
}

char *settings_path_beside(const char *image)
{
    const char *dot = strrchr(path_name(image), '.');
    size_t stem = dot ? (size_t)(dot - image) : strlen(image);
    return *image ? alloc_printf("%.*s.ini", (int)stem, image) : NULL;
}

char *settings_path_to_keep(const Invocation *invocation, const char *image)
{
    char *path = settings_path_beside(image);
    if (path && strcmp(path, invocation->foreign.settings) == 0 && !file_is_special(path))
        return path;
    free(path);
    return NULL;
}

/* A link inside the folder counts as the file that it leads to. */
static void note_if_outside(char *foreign, const char *before, const char *path,
                            const char *settings)
{
    char *named = path_folder(settings), *folder = file_full_path(named),
         *full = file_full_path(path);
    if (strcmp(before, path) != 0 && !option_path_is_none(path) && !path_is_inside(full, folder))
        snprintf(foreign, OPTION_PATH_BYTES, "%s", path);
    free(full);
    free(folder);
    free(named);
}

/* This file may have come with a downloaded disk, so it is trusted less than the user's own. */
static bool read_disks_file(Invocation *blank, const char *image, Error *error)
{
    const Invocation users = *blank;
    ForeignPaths *foreign = &blank->foreign;
    char *path = settings_path_beside(image);
    if (!path)
        return true;
    snprintf(foreign->settings, sizeof foreign->settings, "%s", path);
    if (!read_if_present(blank, path, error))
        return false;
    blank->config.no_write |= users.config.no_write;
    note_if_outside(foreign->disk, users.config.disk, blank->config.disk, foreign->settings);
    note_if_outside(foreign->floppy, users.config.floppy, blank->config.floppy, foreign->settings);
    note_if_outside(foreign->quick_state, users.play.quick_state, blank->play.quick_state,
                    foreign->settings);
    return true;
}

bool settings_load(Invocation *blank, const char *named, const char *image, Error *error)
{
    if (*named)
        return option_path_is_none(named) || read_into(blank, named, error);
    return read_if_present(blank, users_file(), error) && read_disks_file(blank, image, error);
}

static bool refuse_foreign(const ForeignPaths *foreign, const char *option, const char *outside,
                           const char *in_force, Error *error)
{
    return !*outside || strcmp(outside, in_force) != 0 ||
           error_set(error,
                     "%s: would have %s written, which is outside its folder; if you want that, "
                     "give the file with --%s, or these settings with --settings",
                     foreign->settings, outside, option);
}

bool settings_check_writes(const Invocation *invocation, Error *error)
{
    const ForeignPaths *foreign = &invocation->foreign;
    const Config *config = &invocation->config;
    return (config->no_write ||
            (refuse_foreign(foreign, "disk", foreign->disk, config->disk, error) &&
             refuse_foreign(foreign, "floppy", foreign->floppy, config->floppy, error))) &&
           (invocation->output.headless ||
            refuse_foreign(foreign, "quick-state", foreign->quick_state,
                           invocation->play.quick_state, error));
}

void settings_allow_typed(Invocation *blank, const Invocation *given)
{
    if (*given->config.disk || given->operand_count)
        *blank->foreign.disk = 0;
    if (*given->config.floppy)
        *blank->foreign.floppy = 0;
    if (*given->play.quick_state)
        *blank->foreign.quick_state = 0;
}

bool settings_blame(const Invocation *invocation, Error *error)
{
    const FileSet *files = &invocation->settings_files;
    return files->count && error_set(error, "%s (with the settings in %s%s%s)", error->message,
                                     files->files[0].path, files->count > 1 ? " and " : "",
                                     files->count > 1 ? files->files[1].path : "");
}
