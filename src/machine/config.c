#include "machine/config.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { MIN_MHZ = 1, MAX_MHZ = 2000, MAX_THREADS = 64 };

const ParamGroup config_param_groups[] = {
    {sst_params, offsetof(Config, sst_params)},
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
        if (param)
            return param_set(param, group_values(config, group), value, error);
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

#define FIELD(type, field) OPTION_FIELD(type, Config, field)

const Option config_common_options[] = {
    {"timing", "exact|fast", "Clock for clock as the RTL (default), or quicker on the host",
     FIELD(CHOICE, timing)},
    {"rules", "zsst|sst1", "Draw as the board does (default), or as the SST-1 is specified",
     FIELD(CHOICE, rules)},
    {"set", "NAME=VALUE", "Change a hardware parameter; `z486xl params` lists them",
     .kind = OPTION_CUSTOM, .set = set_param},
    {"sst-mhz", "N", "The Voodoo's clock rate (100); needs --timing fast", FIELD(NUMBER, sst_mhz),
     .min = MIN_MHZ, .max = MAX_MHZ},
    {"threads", "N", "Host threads that may draw; never changes a result", FIELD(NUMBER, threads),
     .min = 1, .max = MAX_THREADS},
    {0},
};

const Option config_pc_options[] = {
    {"disk", "FILE", "The hard disk's image; the same as DISK", FIELD(PATH, disk)},
    {"floppy", "FILE", "A floppy image for drive A", FIELD(PATH, floppy)},
    {"cd", "FILE", "A CD image", FIELD(PATH, cd)},
    {"boot", "auto|a|c", "The boot drive; auto takes the floppy if there is one",
     FIELD(CHOICE, boot)},
    {"no-write", NULL, "Keep the guest's writes to media in memory", FIELD(FLAG, no_write)},
    {"bios", "FILE", "The system BIOS", FIELD(PATH, bios)},
    {"vga-bios", "FILE", "The video BIOS, or none", FIELD(PATH, vga_bios)},
    {"ram-mb", "16|32|64|128", "Memory in MiB (16)", FIELD(CHOICE, ram)},
    {"cpu-profile", "xl|2026-08", "The z486's revision (xl)", FIELD(CHOICE, cpu_profile)},
    {"cpu-mhz", "N", "The CPU's clock rate (100); needs --timing fast", FIELD(NUMBER, cpu_mhz),
     .min = MIN_MHZ, .max = MAX_MHZ},
    {0},
};

void config_init(Config *config)
{
    *config = (Config){.cpu_mhz = BOARD_MHZ, .sst_mhz = BOARD_MHZ};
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

uint32_t config_ram_bytes(const Config *config)
{
    return UINT32_C(16) << 20 << config->ram;
}

CpuConfig config_for_cpu(const Config *config)
{
    return (CpuConfig){.timing = config->timing,
                       .profile = config->cpu_profile,
                       .mhz = config->cpu_mhz,
                       .params = config->cpu_params};
}

SstConfig config_for_sst(const Config *config, SstSurroundings surroundings)
{
    return (SstConfig){.timing = config->timing,
                       .rules = config->rules,
                       .surroundings = surroundings,
                       .mhz = config->sst_mhz,
                       .params = config->sst_params};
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
    const Option *found = option_find(config_common_options, option);
    if (!found)
        found = option_find(config_pc_options, option);
    if (!found)
        return error_set(error, "there is no option \"%s\"", option);
    return option_set(found, config, value, error);
}

void z486xl_config_set_log(Z486xlConfig *config, Z486xlLogFn *log, void *user)
{
    config->log = log;
    config->log_user = user;
}
