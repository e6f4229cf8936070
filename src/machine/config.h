/* The configuration of a machine, or of a Voodoo alone. It is plain data: copy it freely. */
#pragma once

#include "cpu/cpu.h"
#include "machine/option.h"
#include "media/disk.h"
#include "sound/config.h"
#include "sst/sst.h"
#include "trace/replay.h"

enum { BOARD_MHZ = 100 };

typedef enum { RAM_16_MB, RAM_32_MB, RAM_64_MB, RAM_128_MB } RamSize;
typedef enum { BOOT_AUTO, BOOT_A, BOOT_C, BOOT_D } BootDrive;

typedef struct Z486xlConfig {
    Timing timing;
    SstRules rules;
    uint32_t threads; /* 0 for as many as the host has */
    uint32_t upscale; /* exact timing ignores it */
    bool no_fast_paths;
    uint32_t sst_mhz, cpu_mhz;
    CpuModel cpu;
    CpuProfile cpu_profile;
    RamSize ram;

    OptionPath disk, floppy, cd, bios, vga_bios;
    BootDrive boot;
    bool no_write;
    bool joystick;
    SoundConfig sound;
    OptionPath sound_font;
    DiskShape geometry; /* zero to take it from the image */
    int64_t start_time; /* of the real-time clock, in seconds since 1970 */
    bool no_gamma;

    CpuParams cpu_params;
    SstParams sst_params;
    DdrParams ddr_params;
    SstCard sst_card;
    CardChoices chosen; /* these outrank what a capture was made with */

    Z486xlLogFn *log;
    void *log_user;
} Config;

/* The options that matter to a Voodoo alone, and those that need the PC around it. */
extern const Option config_common_options[], config_pc_options[];

/* In either table, or NULL. */
const Option *config_find_option(const char *name);

/* Every block's parameters, and where they lie in a Config. Ends with a NULL table. */
typedef struct ParamGroup {
    const Param *table;
    size_t offset;
} ParamGroup;

extern const ParamGroup config_param_groups[];

/* The board as it is. */
void config_init(Config *config);

/* Whether the options agree with each other. */
bool config_check(const Config *config, Error *error);

/* Adds the images and ROMs that it names. */
void config_list_files(const Config *config, FileSet *files);

void config_serialize(Config *config, State *state);

uint32_t config_ram_bytes(const Config *config);
CpuConfig config_for_cpu(const Config *config);
SstConfig config_for_sst(const Config *config, SstSurroundings surroundings);
ReplayConfig config_for_replay(const Config *config, ReplayHost host);
Log config_log(const Config *config);
