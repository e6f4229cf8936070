#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"

SstConfig config_of(Timing timing, SstSurroundings surroundings)
{
    SstConfig config = {.timing = timing, .surroundings = surroundings, .mhz = 100};
    params_reset(sst_params, &config.params);
    params_reset(ddr_params, &config.ddr);
    params_reset(sst_card_params, &config.card);
    return config;
}

void set_param(SstConfig *config, const char *name, const char *value)
{
    Error error;
    const Param *param = param_find(sst_params, name);
    const Param *of_ddr = param_find(ddr_params, name);
    const Param *of_card = param_find(sst_card_params, name);
    assert_true(param    ? param_set(param, &config->params, value, &error)
                : of_ddr ? param_set(of_ddr, &config->ddr, value, &error)
                         : of_card && param_set(of_card, &config->card, value, &error));
}

static void randomize(SstConfig *config, const Param *table, Random *random)
{
    for (const Param *param = table; param->name; param++) {
        uint32_t highest = MIN(param->max, 2 * param->board + 1);
        uint32_t value = param->min + random_below(random, highest - param->min + 1);
        value = random_below(random, 4) ? value : param->min;
        char text[16];
        snprintf(text, sizeof text, "%u",
                 param->power_of_two ? 1u << (31 - __builtin_clz(value)) : value);
        set_param(config, param->name, text);
    }
}

SstConfig random_params(Random *random)
{
    SstConfig config = config_of(TIMING_EXACT, SST_ON_BENCH);
    randomize(&config, sst_params, random);
    randomize(&config, ddr_params, random);
    return config;
}

static void count_line(void *user, const char *line)
{
    Host *host = user;
    host->lines_logged++;
    snprintf(host->last_line, sizeof host->last_line, "%s", line);
}

Host *host_create(SstConfig config)
{
    Host *host = alloc_zeroed(sizeof *host);
    host->log = (Log){.sink = count_line, .user = host};
    ddr_init(&host->ddr, &config.ddr);
    host->sst = sst_create(&config, &host->ddr, &host->log);
    return host;
}

Host *host_with_screen(SstConfig config)
{
    Host *host = host_create(config);
    sst_set_init_enable(host->sst, 0, 1);
    host_write(host, REG_FBI_INIT0, 1);
    host_write(host, REG_FBI_INIT1, ROW_BYTES / 128 << 4);
    host_write(host, REG_FBI_INIT2, BUFFER_BYTES / 4096 << 11);
    host_write(host, REG_VIDEO_DIMENSIONS, SCREEN_HEIGHT << 16 | (SCREEN_WIDTH - 1));
    host_write(host, REG_CLIP_LEFT_RIGHT, SCREEN_WIDTH);
    host_write(host, REG_CLIP_LOW_HIGH, SCREEN_HEIGHT);
    host_wait(host);
    return host;
}

void host_destroy(Host *host)
{
    sst_destroy(host->sst);
    free(host);
}

void host_serialize(void *block, State *state)
{
    Host *host = block;
    state_enter(state, "host");
    STATE_FIELD(state, host, now);
    STATE_FIELD(state, host, next);
    STATE_FIELD(state, host, offering);
    STATE_FIELD(state, host, reads_crc);
    STATE_FIELD(state, host, status_crc);
    state_leave(state);
    sst_serialize(host->sst, state);
}

void host_write(Host *host, unsigned reg, uint32_t data)
{
    host->now = sst_write(host->sst, host->now, CLOCK_NEVER, 4 * reg, data, ALL_LANES) + 1;
}

uint32_t host_read(Host *host, unsigned reg)
{
    uint32_t data = 0;
    host->now = sst_read(host->sst, host->now, CLOCK_NEVER, 4 * reg, &data) + 1;
    return data;
}

void host_wait(Host *host)
{
    host->now = sst_run_until_idle(host->sst, host->now, CLOCK_NEVER);
    assert_true(host->now != CLOCK_NEVER);
}

uint32_t host_use_ddr(Host *host, Clock at, bool write)
{
    sst_yield_ddr(host->sst, at);
    return ddr_pc_request(&host->ddr, at, write, 4);
}

typedef struct Wanted {
    const char *name;
    bool found;
    uint64_t value;
} Wanted;

static void pick(void *user, const char *name, uint64_t value)
{
    Wanted *wanted = user;
    if (strcmp(name, wanted->name) == 0)
        *wanted = (Wanted){wanted->name, true, value};
}

uint64_t host_counter(Host *host, const char *name)
{
    Wanted wanted = {.name = name};
    sst_counters(host->sst, &(Counters){pick, &wanted});
    ddr_counters(&host->ddr, &(Counters){pick, &wanted});
    if (!wanted.found)
        fail_msg("no counter %s", name);
    return wanted.value;
}

uint32_t host_memory_crc(Host *host)
{
    uLong crc = crc32_z(0, sst_fbi_memory(host->sst), 3 * BUFFER_BYTES);
    return (uint32_t)crc32_z(crc, sst_tmu_memory(host->sst), 256 << 10);
}
