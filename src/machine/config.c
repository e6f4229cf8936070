#include "machine/config.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "base/alloc.h"
#include "base/host/system.h"
#include "chipset/rtc.h"

enum { MIN_MHZ = 1, MAX_MHZ = 2000, MAX_THREADS = 64 };
enum { FIRST_DOS_YEAR = 1980, LAST_DOS_YEAR = 2099 };

const ParamGroup config_param_groups[] = {
    {cpu_params, offsetof(Config, cpu_params)},
    {sst_params, offsetof(Config, sst_params)},
    {ddr_params, offsetof(Config, ddr_params)},
    {sst_card_params, offsetof(Config, sst_card)},
    {0},
};

static void *group_values(Config *config, const ParamGroup *group)
{
    return (char *)config + group->offset;
}

static bool set_named_param(Config *config, const char *name, const char *value, Error *error)
{
    for (const ParamGroup *group = config_param_groups; group->table; group++) {
        const Param *param = param_find(group->table, name);
        if (!param)
            continue;
        bool ok = param_set(param, group_values(config, group), value, error);
        if (ok)
            card_choices_add(&config->chosen, name);
        return ok;
    }
    return error_set(error, "there is no parameter \"%s\"; `z486xl params` lists them", name);
}

static bool set_param(void *config, const char *text, Error *error)
{
    char *name = alloc_string(text), *equals = strchr(name, '=');
    if (equals)
        *equals = 0;
    bool ok = equals ? set_named_param(config, name, equals + 1, error)
                     : error_set(error, "set needs NAME=VALUE, not \"%s\"", text);
    free(name);
    return ok;
}

static bool note_rules_chosen(void *config, UNUSED const char *text, UNUSED Error *error)
{
    ((Config *)config)->chosen.rules = true;
    return true;
}

static bool set_geometry(void *config, const char *text, Error *error)
{
    DiskShape shape;
    if (!disk_parse_shape(text, &shape, error))
        return false;
    ((Config *)config)->geometry = shape;
    return true;
}

/* Takes a number, and the character that must follow it unless that is 0. */
static bool take_field(const char **text, int *field, int least, int most, char after)
{
    char *end;
    long value = strtol(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || value < least || value > most ||
        (after && *end != after))
        return false;
    *field = (int)value;
    *text = end + (after != 0);
    return true;
}

static bool parse_date(const char *text, struct tm *date)
{
    if (strcasecmp(text, "now") == 0)
        return localtime_r(&(time_t){time(NULL)}, date);
    bool ok = take_field(&text, &date->tm_year, FIRST_DOS_YEAR, LAST_DOS_YEAR, '-') &&
              take_field(&text, &date->tm_mon, 1, 12, '-') &&
              take_field(&text, &date->tm_mday, 1, 31, 0);
    date->tm_year -= 1900;
    date->tm_mon--;
    if (ok && (*text == 'T' || *text == ' ')) {
        text += 1 + strspn(text + 1, " ");
        ok = take_field(&text, &date->tm_hour, 0, 23, ':') &&
             take_field(&text, &date->tm_min, 0, 59, ':') &&
             take_field(&text, &date->tm_sec, 0, 59, 0);
    }
    return ok && !*text;
}

static bool set_date(void *values, const char *text, Error *error)
{
    struct tm date = {0};
    bool parsed = parse_date(text, &date);
    int day = date.tm_mday;
    time_t seconds = timegm(&date); /* turns 30 February into a day of March */
    int year = 1900 + date.tm_year;
    if (!parsed || date.tm_mday != day || year < FIRST_DOS_YEAR || year > LAST_DOS_YEAR)
        return error_set(error,
                         "date must be now, or from %d to %d as in 1996-11-14 or "
                         "1996-11-14T20:30:00, not \"%s\"",
                         FIRST_DOS_YEAR, LAST_DOS_YEAR, text);
    ((Config *)values)->start_time = seconds;
    return true;
}

#define FIELD(type, field) OPTION_FIELD(type, Config, field)

const Option config_common_options[] = {
    {"timing", "exact|fast", "Clock for clock as the RTL (default), or quicker on the host",
     FIELD(CHOICE, timing)},
    {"rules", "zsst|sst1", "Draw as the board does (default), or as the SST-1 is specified",
     FIELD(CHOICE, rules), .set = note_rules_chosen},
    {"set", "NAME=VALUE", "Change a hardware parameter; `z486xl params` lists them",
     .kind = OPTION_CUSTOM, .set = set_param},
    {"sst-mhz", "N", "The Voodoo's clock rate (100); needs --timing fast", FIELD(NUMBER, sst_mhz),
     .min = MIN_MHZ, .max = MAX_MHZ},
    {"upscale", "N", "Draw the 3dfx picture 1 to 4 times as large; needs --timing fast",
     FIELD(NUMBER, upscale), .min = 1, .max = SST_MAX_UPSCALE, .unsaved = true},
    {"threads", "N", "Host threads that may draw; never changes a result", FIELD(NUMBER, threads),
     .min = 1, .max = MAX_THREADS, .unsaved = true},
    {"no-fast-paths", NULL, "Take the plain, slow path everywhere; never changes a result",
     FIELD(FLAG, no_fast_paths), .unsaved = true},
    {0},
};

const Option config_pc_options[] = {
    {"disk", "FILE", "The hard disk's image; the same as DISK", FIELD(PATH, disk)},
    {"floppy", "FILE", "A floppy image for drive A, or none for an empty drive",
     FIELD(PATH, floppy)},
    {"cd", "FILE", "An ISO, CUE, CCD, MDS or CHD image, or none for an empty drive",
     FIELD(PATH, cd)},
    {"boot", "auto|a|c|d", "Boot from the floppy, hard disk or CD; auto tries them in this order",
     FIELD(CHOICE, boot)},
    {"no-write", NULL, "Keep the guest's writes to media in memory", FIELD(FLAG, no_write)},
    {"geometry", "H/S", "The hard disk's heads and sectors, if the image misleads",
     .kind = OPTION_CUSTOM, .set = set_geometry},
    {"joystick", NULL, "Plug a joystick into the game port", FIELD(FLAG, joystick)},
    {"sound-card", "sb16|sbpro", "A Sound Blaster 16 (default), or a Sound Blaster Pro",
     FIELD(CHOICE, sound.card)},
    {"mpu", "uart|intelligent", "The board's MPU-401 (default), or Roland's, which has both modes",
     FIELD(CHOICE, sound.mpu)},
    {"sound-font", "FILE", "The instruments for General MIDI (the system's)",
     FIELD(PATH, sound_font), .unsaved = true},
    {"date", "DATE|now", "The date at power-on (2024-01-01, as on the board)",
     .kind = OPTION_CUSTOM, .set = set_date},
    {"no-gamma", NULL, "Leave out the Voodoo's gamma table, as the board does",
     FIELD(FLAG, no_gamma), .unsaved = true},
    {"bios", "FILE", "A system BIOS in place of the built-in one", FIELD(PATH, bios)},
    {"vga-bios", "FILE", "A video BIOS in place of the built-in one, or none",
     FIELD(PATH, vga_bios)},
    {"ram-mb", "16|32|64|128", "Memory in MiB (16)", FIELD(CHOICE, ram)},
    {"cpu", "486|pentium", "The instruction set and identity (486, as on the board)",
     FIELD(CHOICE, cpu)},
    {"cpu-profile", "xl|2026-08", "The z486's revision (xl)", FIELD(CHOICE, cpu_profile)},
    {"cpu-mhz", "N", "The CPU's clock rate (100); needs --timing fast", FIELD(NUMBER, cpu_mhz),
     .min = MIN_MHZ, .max = MAX_MHZ},
    {0},
};

const Option *config_find_option(const char *name)
{
    const Option *common = option_find(config_common_options, name);
    return common ? common : option_find(config_pc_options, name);
}

void config_init(Config *config)
{
    *config = (Config){
        .cpu_mhz = BOARD_MHZ, .sst_mhz = BOARD_MHZ, .upscale = 1, .start_time = RTC_BOARD_START};
    for (const ParamGroup *group = config_param_groups; group->table; group++)
        params_reset(group->table, group_values(config, group));
}

bool config_check(const Config *config, Error *error)
{
    if (config->timing == TIMING_EXACT && config->cpu_mhz != BOARD_MHZ)
        return error_set(error, "--cpu-mhz needs --timing fast");
    if (config->timing == TIMING_EXACT && config->sst_mhz != BOARD_MHZ)
        return error_set(error, "--sst-mhz needs --timing fast");
    return true;
}

void config_list_files(const Config *config, FileSet *files)
{
    for (const Option *option = config_pc_options; option->name; option++)
        if (option->kind == OPTION_PATH)
            file_set_add_option(files, (const char *)config + option->offset, option->name);
}

void config_serialize(Config *config, State *state)
{
    state_enter(state, "config");
    options_serialize(config_common_options, config, state);
    options_serialize(config_pc_options, config, state);
    STATE_FIELD(state, config, geometry.heads);
    STATE_FIELD(state, config, geometry.sectors);
    for (const ParamGroup *group = config_param_groups; group->table; group++)
        params_serialize(group->table, group_values(config, group), state);
    state_leave(state);
}

uint32_t config_ram_bytes(const Config *config)
{
    return UINT32_C(16) << 20 << config->ram;
}

CpuConfig config_for_cpu(const Config *config)
{
    return (CpuConfig){.timing = config->timing,
                       .model = config->cpu,
                       .profile = config->cpu_profile,
                       .mhz = config->cpu_mhz,
                       .params = config->cpu_params,
                       .plain = config->no_fast_paths};
}

SstConfig config_for_sst(const Config *config, SstSurroundings surroundings)
{
    return (SstConfig){.timing = config->timing,
                       .rules = config->rules,
                       .surroundings = surroundings,
                       .mhz = config->sst_mhz,
                       .threads = config->threads ? config->threads : host_core_count(),
                       .upscale = config->upscale,
                       .plain = config->no_fast_paths,
                       .params = config->sst_params,
                       .card = config->sst_card,
                       .ddr = config->ddr_params};
}

ReplayConfig config_for_replay(const Config *config, ReplayHost host)
{
    return (ReplayConfig){config_for_sst(config, SST_ON_BENCH), host, .chosen = config->chosen};
}

Log config_log(const Config *config)
{
    return (Log){.sink = config->log, .user = config->log_user};
}

Z486xlConfig *z486xl_config_create(void)
{
    Config *config = alloc_zeroed(sizeof *config);
    config_init(config);
    return config;
}

void z486xl_config_destroy(Z486xlConfig *config)
{
    free(config);
}

bool z486xl_config_set(Z486xlConfig *config, const char *option, const char *value,
                       Z486xlError *error)
{
    const Option *found = config_find_option(option);
    if (!found)
        return error_set(error, "there is no option \"%s\"", option);
    return option_set(found, config, value, error);
}

void z486xl_config_set_log(Z486xlConfig *config, Z486xlLogFn *log, void *user)
{
    config->log = log;
    config->log_user = user;
}
