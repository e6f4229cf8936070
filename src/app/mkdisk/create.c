/* A new disk, its settings file, and the commands that start it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "app/settings.h"
#include "base/alloc.h"
#include "base/host/process.h"
#include "base/host/signals.h"
#include "base/host/system.h"
#include "base/path.h"
#include "base/prose.h"
#include "media/cd.h"

enum { SPARE_MEGABYTES = 128 };

/* 2.5 times the board's 12 frames a second is the 30 at which Tomb Raider stops. */
#define PLAY_MHZ "250"

static const char *const play_settings[][2] = {{"timing", "fast"},
                                               {"cpu", "pentium"},
                                               {"rules", "sst1"},
                                               {"cpu-mhz", PLAY_MHZ},
                                               {"sst-mhz", PLAY_MHZ}};

/* Built from roms/dos. */
extern const uint8_t dos_mbr[], dos_fat16[], dos_fat32[];

#define SETTINGS_HEADING "; Written by z486xl mkdisk."

static bool is_blank(const HostFile *file)
{
    static const uint8_t zeros[FAT_SECTOR_BYTES];
    uint8_t sector[FAT_SECTOR_BYTES];
    Error unused;
    for (uint64_t at = 0; (at = host_file_next_data(file, at)) < file->size; at += sizeof sector)
        if (!host_file_read(file, at, sector, sizeof sector, &unused) ||
            memcmp(sector, zeros, sizeof sector) != 0)
            return false;
    return true;
}

/* Opening it for writing also finds out whether an emulator is using it. */
static bool check_is_disk(const char *path, Error *error)
{
    Image *image = image_open(path, true, error);
    if (!image)
        return error_set(error, "%s; it was not replaced", error->message);
    FatDrives drives;
    bool is_disk = vhd_recognise(&image->file) || host_file_has(&image->file, 510, "\x55\xAA") ||
                   fat_find_drives(image, &drives, error) || is_blank(&image->file);
    bool writable = image->file.writable;
    image_close(image);
    if (!is_disk)
        return error_set(error, "%s: not a disk image, and --force replaces nothing else", path);
    return writable || error_set(error, "%s: the file is read-only", path);
}

static bool reads_back(const char *settings, const char *disc);

static bool check_is_settings(const char *path, Error *error)
{
    HostFile file = {0};
    bool ours =
        host_file_open(&file, path, false, error) && host_file_has(&file, 0, SETTINGS_HEADING);
    host_file_close(&file);
    return ours || reads_back(path, "") ||
           error_set(error,
                     "%s: not a z486xl settings file, and --force replaces nothing else; "
                     "give the disk another name",
                     path);
}

static bool check_not_an_input(const Invocation *invocation, const char *path, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    bool is_input = file_same(path, options->glide) || file_same(path, options->cd);
    for (unsigned i = 0; i < options->dos_count; i++)
        is_input |= file_same(path, options->dos[i]);
    for (unsigned i = 1; i < invocation->operand_count; i++)
        is_input |= file_same(path, invocation->operands[i]);
    return !is_input ||
           error_set(error, "%s: is an input of this run, and will not be overwritten", path);
}

typedef bool KindCheck(const char *path, Error *error);

static bool check_target(const Invocation *invocation, const char *path, KindCheck *check_kind,
                         Error *error)
{
    const MkdiskOptions *options = invocation->options;
    FileStatus status;
    if (file_is_folder(path))
        return error_set(error, "%s: is a folder; name the new disk first, such as dos.img", path);
    if (!file_check_writable(path, error))
        return false;
    if (!file_status(path, &status))
        return true;
    if (status.kind != HOST_ORDINARY)
        return error_set(error, "%s: not an ordinary file", path);
    if (!options->force)
        return error_set(error, "%s: exists; --force replaces it and all that it holds", path);
    return check_not_an_input(invocation, path, error) &&
           (status.size == 0 || check_kind(path, error));
}

static bool take_operand(Build *build, const char *operand, const char *disk, Error *error)
{
    Node *given = node_from_host(operand, TREE_MAX_DEPTH);
    node_leave_out(given, disk); /* the old disk may lie in a folder that is copied */
    bool plain = build->options->plain, ok = false;
    Place place = tomb_raider_find(given);
    if (!plain && place.game) {
        ok = tomb_raider_import(build, place, error) ||
             (!*build->cd &&
              error_set(error, "%s; --plain copies the folder as it is", error->message));
    } else if ((plain || refuse_installer(given, error)) && node_check(given, error)) {
        glide_check(given, &build->log);
        place_operand(build->root, given);
        return true;
    }
    node_free(given);
    return ok;
}

/* Opens it as the machine will, so that a broken sheet or a missing track shows now. */
static bool check_disc(Build *build, const char *disk, Error *error)
{
    if (option_path_is_none(build->cd))
        *build->cd = 0;
    if (!*build->cd)
        return true;
    if (build->options->without[PART_CD])
        return error_set(error, "%s: cannot be read --without cd", build->cd);
    if (file_same(build->cd, disk))
        return error_set(error, "%s: cannot be both the disc and the disk", disk);
    Cd *cd = cd_open(build->cd, &build->log, error);
    if (!cd)
        return false;
    unsigned music = 0;
    for (unsigned i = 0; i < cd_toc(cd)->count; i++)
        music += cd_toc(cd)->tracks[i].mode == 0;
    if (build->has_game && !music)
        log_line(&build->log, "%s: has no audio tracks, so there will be no music", build->cd);
    FileSet tracks = {0};
    cd_list_files(cd, &tracks);
    bool ok = file_set_spares(&tracks, disk, error);
    file_set_free(&tracks);
    cd_close(cd);
    return ok;
}

/* A shell turns `--dos *.zip` into one source and some files to copy. Returns false. */
static bool explain_loose_zip(const Node *root, Error *error)
{
    for (size_t i = 0; i < root->count; i++)
        if (node_matches(root->children[i], "*.zip"))
            return error_set(error, "%s; %s has no --dos before it, so it was not searched",
                             error->message, root->children[i]->origin);
    return false;
}

static bool gather(Build *build, const Invocation *invocation, Error *error)
{
    const char *disk = invocation->operands[0];
    for (unsigned i = 1; i < invocation->operand_count; i++)
        if (!take_operand(build, invocation->operands[i], disk, error))
            return false;
    if (*build->options->glide && !build->has_game)
        return error_set(error, "--glide needs a Tomb Raider folder");
    Node *parts[PARTS];
    if (!check_disc(build, disk, error))
        return false;
    if (!dos_obtain(&(DosRequest){build->options, disk, .prompter = &(Prompter){0}}, parts,
                    &build->log, error))
        return explain_loose_zip(build->root, error);
    startup_install(build, parts);
    return true;
}

/* An upper bound, since no size that mkdisk chooses has larger clusters than these. */
static uint64_t bytes_needed(const Node *node)
{
    enum { CLUSTER_BYTES = 32768 };
    uint64_t bytes = node->size + node->size / 128 + CLUSTER_BYTES;
    for (size_t i = 0; i < node->count; i++)
        bytes += bytes_needed(node->children[i]);
    return bytes;
}

uint64_t mkdisk_megabytes_for(const Node *root)
{
    return bytes_needed(root) >> 20;
}

static FatFormat format_of(uint32_t megabytes, FatChoice fat)
{
    static const unsigned fat_bits[] = {[FAT_16] = 16, [FAT_32] = 32};
    return (FatFormat){megabytes, fat_bits[fat], dos_mbr, dos_fat16, dos_fat32};
}

static bool fill_draft(const char *draft, const char *path, const FatFormat *format,
                       const Node *root, Error *error)
{
    HostFile file;
    if (!host_file_create(&file, draft))
        return error_from_errno(error, path);
    Error unnamed; /* it would name the draft */
    bool sized = host_file_resize(&file, fat_format_bytes(format), &unnamed) ||
                 error_from_errno(error, path);
    Image *image = sized ? image_open(draft, true, error) : NULL;
    FatVolume *volume = image && fat_format(image, format, error) ? fat_open(image, error) : NULL;
    bool ok = volume && fat_add(volume, root, false, error) &&
              (host_file_sync(&file, &unnamed) || error_from_errno(error, path));
    fat_close(volume);
    if (image)
        image_close(image);
    host_file_close(&file);
    return ok;
}

/* Relative to the settings file if it lies under that file's folder, so that both can move. */
static char *disc_from(const char *settings, const char *disc)
{
    char *settings_folder = path_folder(settings), *disc_folder = path_folder(disc);
    char *base = file_real_path(settings_folder), *place = file_real_path(disc_folder);
    char *full = path_join(place ? place : disc_folder, path_name(disc));
    size_t length = base ? strlen(base) : 0;
    if (length && strncmp(full, base, length) == 0 && full[length] == '/')
        memmove(full, full + length + 1, strlen(full + length));
    free(settings_folder);
    free(disc_folder);
    free(base);
    free(place);
    return full;
}

static bool reads_back(const char *settings, const char *disc)
{
    Config *config = alloc_zeroed(sizeof *config);
    PlayOptions play = {0};
    Error unused;
    config_init(config);
    bool same =
        settings_read(settings, config, &play, &unused) && (!*disc || file_same(config->cd, disc));
    free(config);
    return same;
}

/* A path may be too long or too odd for a settings file; the printed commands then carry it. */
static bool write_settings(const Build *build, const char *draft, bool *has_disc, Error *error)
{
    char *text = alloc_string(SETTINGS_HEADING " The names are those of `z486xl --help`.\n"
                                               "version = 1\n");
    for (size_t i = 0; build->has_game && i < COUNT_OF(play_settings); i++)
        alloc_append(&text, "%s = %s\n", play_settings[i][0], play_settings[i][1]);
    size_t without_disc = strlen(text);
    if (*build->cd) {
        char *disc = disc_from(draft, build->cd);
        alloc_append(&text, "cd = \"%s\"\n", disc);
        free(disc);
    }
    bool ok = file_replace(draft, text, strlen(text), error);
    *has_disc = ok && reads_back(draft, build->cd);
    ok = ok && (*has_disc || file_replace(draft, text, without_disc, error));
    free(text);
    return ok;
}

static void print_commands(const Build *build, const char *path, const char *settings,
                           bool has_disc)
{
    char *command = host_shell_word(host_program_name()), *disk = host_shell_word(path);
    bool could_be_a_command = !strpbrk(path, "./");
    alloc_append(&command, " %s%s", could_be_a_command ? "--disk " : "", disk);
    if (*build->cd && !has_disc) {
        char *disc = host_shell_word(build->cd);
        alloc_append(&command, " --cd %s", disc);
        free(disc);
    }
    bool unreadable = settings && !reads_back(settings, "");
    alloc_append(&command, "%s", unreadable ? " --settings none" : "");

    printf("\n%s:\n  %s", build->has_game ? "To play" : "To start it", command);
    for (size_t i = 0; build->has_game && unreadable && i < COUNT_OF(play_settings); i++)
        printf(" --%s %s", play_settings[i][0], play_settings[i][1]);
    putchar('\n');
    if (build->has_game)
        printf("On the board as it is:\n  %s --timing exact --cpu 486 --rules zsst --no-gamma\n",
               command);
    free(command);
    free(disk);
}

/* Both files get their real names only when both are whole. Ctrl+C is held off meanwhile. */
static bool write_files(const Build *build, const FatFormat *format, const char *path,
                        const char *settings, bool *has_disc, Error *error)
{
    host_hold_signals(true);
    char *linked = file_real_path(path);
    const char *target = linked ? linked : path;
    char *draft = file_draft_path(target);
    char *settings_draft = settings ? file_draft_path(settings) : NULL;
    bool ok =
        fill_draft(draft, path, format, build->root, error) &&
        (!settings || write_settings(build, settings_draft, has_disc, error)) &&
        (rename(draft, target) == 0 || error_from_errno(error, path)) &&
        (!settings || rename(settings_draft, settings) == 0 || error_from_errno(error, settings));
    remove(draft);
    if (settings)
        remove(settings_draft);
    free(draft);
    free(settings_draft);
    free(linked);
    host_hold_signals(false);
    return ok;
}

static bool write_build(Build *build, Invocation *invocation, const char *settings, Error *error)
{
    const MkdiskOptions *options = build->options;
    const char *path = invocation->operands[0];
    uint64_t roomy = MIN(mkdisk_megabytes_for(build->root) + SPARE_MEGABYTES, MAX_MEGABYTES);
    FatFormat format = format_of(options->size ? options->size : roomy, options->fat);
    if (!fat_format_bytes(&format))
        return error_set(error, "%s: cannot be %u MB: FAT16 takes 3 to 2047, and FAT32 33 or more",
                         path, format.megabytes);
    if (settings && strcmp(settings, path) == 0)
        return error_set(error, "%s: is the name of the disk's settings file; end it in .img",
                         path);

    bool has_disc = false;
    if (settings && !check_target(invocation, settings, check_is_settings, error))
        return false;
    if (settings)
        node_leave_out(build->root, settings);
    if (!write_files(build, &format, path, settings, &has_disc, error))
        return false;
    notes_release(&invocation->notes);
    char *news = alloc_printf("Wrote %s (%u MB)%s%s.", path, format.megabytes,
                              settings ? " and " : "", settings ? settings : "");
    keep_printable(news);
    puts(news);
    free(news);
    print_aliases(path, 'C', build->root, 1);
    print_commands(build, path, settings, has_disc);
    return true;
}

Build mkdisk_begin(const MkdiskOptions *options, const char *path, Log log)
{
    return (Build){options, node_create("", path, true), log, .sound_irq = BOARD_SOUND_IRQ};
}

bool mkdisk_create_empty(const char *path, uint32_t megabytes, FatChoice fat, Error *error)
{
    Build build = mkdisk_begin(NULL, path, (Log){0});
    FatFormat format = format_of(megabytes, fat);
    bool ok = write_files(&build, &format, path, NULL, NULL, error);
    node_free(build.root);
    return ok;
}

bool mkdisk_set_for_glide(Config *config, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(play_settings); i++)
        if (!z486xl_config_set(config, play_settings[i][0], play_settings[i][1], error))
            return false;
    return true;
}

bool mkdisk_create(Invocation *invocation, Error *error)
{
    const MkdiskOptions *options = invocation->options;
    const char *path = invocation->operands[0];
    Build build = mkdisk_begin(options, path, config_log(&invocation->config));
    memcpy(build.cd, options->cd, sizeof build.cd);
    bool ok =
        check_target(invocation, path, check_is_disk, error) && gather(&build, invocation, error);
    char *settings = build.has_game || *build.cd ? settings_path_beside(path) : NULL;
    ok = ok && write_build(&build, invocation, settings, error);
    free(settings);
    node_free(build.root);
    return ok;
}
