/*
 * zSST, the Voodoo 1, as its host sees it: the PC's bus or the replay of a trace.
 *
 * It is never ticked from outside. Each call first brings it up to the clock that it names, and
 * how a stretch of time is cut into calls never changes the result.
 */
#pragma once

#include "base/clock.h"
#include "base/counters.h"
#include "base/log.h"
#include "base/param.h"
#include "base/picture.h"

enum { SST_FBI_BYTES = 8 << 20, SST_TMU_BYTES = 8 << 20 };

typedef enum { SST_RULES_ZSST, SST_RULES_SST1 } SstRules;

/* What is around the device: the board's 60 Hz output, or the test bench's fast retrace. */
typedef enum { SST_ON_BOARD, SST_ON_BENCH } SstSurroundings;

typedef struct SstParams {
    uint32_t fifo;
} SstParams;

extern const Param sst_params[];

typedef struct SstConfig {
    Timing timing;
    SstRules rules;
    SstSurroundings surroundings;
    uint32_t mhz; /* 100 on the board */
    SstParams params;
} SstConfig;

/* The picture's place in memory, from the init registers. */
typedef struct SstLayout {
    uint32_t width, height, row_bytes, buffer_bytes;
    unsigned displayed;
} SstLayout;

typedef struct Sst Sst;

Sst *sst_create(const SstConfig *config, Log *log);
void sst_destroy(Sst *sst);

/* A state of another configuration is drained as it loads, and that is logged. */
void sst_serialize(Sst *sst, State *state);

/* initEnable, from PCI configuration space. */
void sst_set_init_enable(Sst *sst, Clock now, uint32_t value);

/*
 * One dword of the 16 MiB window, offered from a clock on; bit n of `lanes` enables byte n.
 * Returns the clock in which a write was accepted or a read answered, or CLOCK_NEVER if that is
 * not before `limit`. The same access must then be offered again, with a later limit.
 */
Clock sst_write(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                unsigned lanes);
Clock sst_read(Sst *sst, Clock offered, Clock limit, uint32_t offset, uint32_t *data);

/* Carries out every clock before `until`. */
void sst_run(Sst *sst, Clock until);

/* Runs to the first clock from `from` on that is not busy, or returns CLOCK_NEVER at `limit`. */
Clock sst_run_until_idle(Sst *sst, Clock from, Clock limit);

/* Whether the pass-through shows the Voodoo rather than the VGA. */
bool sst_drives_display(const Sst *sst);
Frame sst_frame(Sst *sst, bool gamma);

SstLayout sst_layout(const Sst *sst);
const uint8_t *sst_fbi_memory(Sst *sst);
const uint8_t *sst_tmu_memory(Sst *sst);

/* Of the displayed buffer as it was just after the last swap. */
uint32_t sst_crc_display(Sst *sst);

/* Puts "swaps", "triangles", "commands" and the pixel counters, by their bare names. */
void sst_counters(Sst *sst, const Counters *counters);
