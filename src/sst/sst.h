/*
 * zSST, the Voodoo 1, as its host sees it: the PC's bus or the replay of a trace.
 *
 * It is never ticked from outside. Each call first brings it up to the clock that it names, and
 * how an interval is cut into calls never changes the result.
 *
 * Exact timing is the RTL (nand2mario/zSST at ee5e0a9) clock for clock. Fast timing has the same
 * front end and pixel arithmetic, but draws each command at once. See docs/voodoo.md.
 */
#pragma once

#include "base/clock.h"
#include "base/counters.h"
#include "base/log.h"
#include "base/param.h"
#include "base/picture.h"
#include "mem/ddr.h"
#include "sst/card.h"

enum { SST_FBI_BYTES = 8 << 20, SST_TMU_BYTES = 8 << 20, SST_MAX_UPSCALE = 4 };

/* What is around the device: the board's 60 Hz output, or the test bench's fast retrace. */
typedef enum { SST_ON_BOARD, SST_ON_BENCH } SstSurroundings;

typedef struct SstParams {
    uint32_t fifo, credits, rob, replay_queue;
    uint32_t texture_cache_kib, texture_fills, prefetch_lines;
    uint32_t read_cache_kib, read_fills;
} SstParams;

extern const Param sst_params[];

typedef struct SstConfig {
    Timing timing;
    SstRules rules;
    SstSurroundings surroundings;
    uint32_t mhz;     /* 100 on the board */
    uint32_t threads; /* that draw under fast timing, the caller's included; 0 is as 1 */
    uint32_t upscale; /* of the picture under fast timing; 0 is as 1 */
    bool plain;       /* take no fast path; the results are the same */
    SstParams params;
    SstCard card;
    DdrParams ddr; /* for the caller of sst_create(), which makes the DDR */
} SstConfig;

/* The picture's place in memory, from the init registers. */
typedef struct SstLayout {
    uint32_t width, height, row_bytes, buffer_bytes;
    unsigned displayed, back;
    unsigned aux; /* follows the colour buffers, so it is also their number */
} SstLayout;

typedef struct Sst Sst;

/* The card borrows the DDR, which must be fresh from ddr_init(), and drives two of its ports. */
Sst *sst_create(const SstConfig *config, Ddr *ddr, Log *log);
void sst_destroy(Sst *sst);

/*
 * This includes the DDR, whose queues hold the card's requests. A state of another configuration is
 * drained as it loads, and that is logged.
 */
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

typedef struct SstRegisterWrite {
    uint32_t offset, data;
} SstRegisterWrite;

/*
 * sst_write() for several whole dwords, each offered in the clock after the one before it was
 * accepted. Returns how many were accepted, and moves `*offered` on past the last of those.
 */
size_t sst_write_burst(Sst *sst, Clock *offered, Clock limit, const SstRegisterWrite *writes,
                       size_t count);

/* Whether a read has been accepted, and sst_read() has yet to return its answer. */
bool sst_read_is_open(const Sst *sst);

/* The status register's busy bit, at the start of the first clock that is not carried out yet. */
bool sst_busy(const Sst *sst);

/* Carries out every clock before `until`. */
void sst_run(Sst *sst, Clock until);

/* Runs to the first clock from `from` on that is not busy, or returns CLOCK_NEVER at `limit`. */
Clock sst_run_until_idle(Sst *sst, Clock from, Clock limit);

/* Whether the pass-through shows the Voodoo rather than the VGA. */
bool sst_drives_display(const Sst *sst);
Frame sst_frame(Sst *sst, bool gamma);

/*
 * The picture can be larger than the guest's buffers, by a whole factor. sst_upscale() gives the
 * one in effect, which is 1 under exact timing. A row has `width` times that many pixels.
 */
void sst_set_upscale(Sst *sst, unsigned scale);
unsigned sst_upscale(const Sst *sst);
void sst_upscaled_row(Sst *sst, unsigned buffer, unsigned y, unsigned width, uint16_t *pixels);

SstLayout sst_layout(const Sst *sst);
const uint8_t *sst_fbi_memory(Sst *sst);
const uint8_t *sst_tmu_memory(Sst *sst);
/* For a card that is not busy. The TMU's memory follows the FBI's. It takes no clocks. */
void sst_write_memory(Sst *sst, uint32_t address, const uint8_t *data, size_t size);

/* The CRC-32 of the displayed buffer as it was just after the last swap. */
uint32_t sst_crc_display(Sst *sst);

/* The DDR takes requests in order of time. This makes the card's that precede the PC's at `at`. */
void sst_yield_ddr(Sst *sst, Clock at);

/*
 * Puts "swaps", "triangles", "commands" and the pixel counters, by their bare names. Exact timing
 * adds "crc_cmd_clocks", the RTL's counters "p02_cycles" to "p77_aux_slots_max", and the clocks
 * of each "stages.STAGE.REASON".
 */
void sst_counters(Sst *sst, const Counters *counters);

typedef enum {
    SST_STAGE_HOST,
    SST_STAGE_FIFO,
    SST_STAGE_COMMAND,
    SST_STAGE_WALKER, /* the FBI's controller, which also does fills and LFB accesses */
    SST_STAGE_ISSUE,
    SST_STAGE_TEXTURE_CACHE,
    SST_STAGE_COLOR_CACHE,
    SST_STAGE_AUX_CACHE,
    SST_STAGE_JOIN,
    SST_STAGE_RETIRE,
    SST_STAGE_MEMORY,
    SST_STAGES
} SstStage;

/* What a stage does in a clock. See docs/voodoo.md. */
typedef enum {
    SST_IDLE,
    SST_WORKING,
    SST_LATENCY,
    SST_FIFO_FULL,
    SST_COMMAND_FULL,
    SST_PIPELINE_BUSY,
    SST_SWAP_PENDING,
    SST_WRITE_DRAIN,
    SST_NO_CREDIT,
    SST_ISSUE_FULL,
    SST_PIXEL_DRAIN,
    SST_ROB_FULL,
    SST_JOIN_WAIT,
    SST_TEXTURE_MISS,
    SST_COLOR_MISS,
    SST_AUX_MISS,
    SST_READS_FULL,
    SST_WRITE_BACKPRESSURE,
    SST_REASONS
} SstReason;

const char *sst_stage_name(SstStage stage);
const char *sst_reason_name(SstReason reason);

/* What a stage did in the last clock. Under fast timing, the stages from the walker on are idle. */
SstReason sst_reason(const Sst *sst, SstStage stage);

/*
 * The card's contents as SpinalVoodoo's state.bin holds them. Preloading is for a device that has
 * not run yet: it takes no clocks and moves no counter. Commands are skipped.
 */
void sst_preload_register(Sst *sst, SstRegisterWrite write);
void sst_preload_displayed(Sst *sst, unsigned buffer);

/* Lists writes that give a new device this idle one's registers and tables. Returns how many. */
enum { SST_MAX_REGISTER_WRITES = 512 };
size_t sst_list_registers(const Sst *sst, SstRegisterWrite writes[SST_MAX_REGISTER_WRITES]);

typedef enum {
    SST_PIXEL_PASSED,
    SST_PIXEL_CHROMA,
    SST_PIXEL_DEPTH,
    SST_PIXEL_ALPHA,
    SST_PIXEL_MASKED, /* by stipple, or an LFB write by clipping */
    SST_VERDICTS
} SstVerdict;

/* Within a clock, events arrive in this order. Fast timing has only those up to LFB. */
typedef enum {
    SST_EVENT_END,     /* the FBI is idle again */
    SST_EVENT_SHOW,    /* `value` is the buffer that is displayed from now on */
    SST_EVENT_ANSWER,  /* `access`, and the data in `value` */
    SST_EVENT_HOST,    /* `access` is accepted; if it writes a register, see below */
    SST_EVENT_POP,     /* `access` leaves the FIFO */
    SST_EVENT_COMMAND, /* `access` is accepted as a command; `value` is its register's address */
    SST_EVENT_LFB,     /* `access` starts in the FBI */
    SST_EVENT_ISSUE,   /* `x`, `y` */
    SST_EVENT_TEXTURE_HIT,
    SST_EVENT_TEXTURE_MISS,
    SST_EVENT_TEXTURE_REPLAY,
    SST_EVENT_COLOR_HIT,
    SST_EVENT_COLOR_MISS,
    SST_EVENT_COLOR_REPLAY,
    SST_EVENT_AUX_HIT,
    SST_EVENT_AUX_MISS,
    SST_EVENT_AUX_REPLAY,
    SST_EVENT_JOIN,
    SST_EVENT_RETIRE, /* `x`, `y`, `verdict`, and `color` and `aux`, which are -1 unless written */
    SST_EVENT_WRITE,  /* `tag`, `address`, and the byte strobes in `value` */
    SST_EVENT_READ,   /* `tag`, `address`, and the beats in `value` */
    SST_EVENT_BEAT,   /* `tag`, `address` */
    SST_EVENT_KINDS
} SstEventKind;

typedef struct SstEvent {
    Clock clock;
    SstEventKind kind;
    uint64_t access; /* reads and writes are numbered together, from 0 */
    uint32_t value, tag, address;
    int x, y, color, aux;
    SstVerdict verdict;
    bool writes_register; /* then `address` is the register's, and `value` the data */
    uint32_t offset;      /* in the window, of the access that the host makes */
    unsigned lanes;       /* that it writes; 0 for a read */
} SstEvent;

/* Either function may be NULL. They change nothing in a run, and must not call the device. */
typedef struct SstObserver {
    void *user;
    void (*event)(void *user, const SstEvent *event);
    /* A triangle, fastfill or LFB write stores a pixel. `access` is the one that started it. */
    void (*store)(void *user, uint64_t access, uint32_t address, uint16_t value);
} SstObserver;

void sst_observe(Sst *sst, SstObserver observer);

const char *sst_event_name(SstEventKind kind);

/* The event's values as an event log spells them. Those that it does not have are empty. */
enum { SST_EVENT_VALUES = 3, SST_EVENT_VALUE_BYTES = 24 };
void sst_event_values(const SstEvent *event, char values[SST_EVENT_VALUES][SST_EVENT_VALUE_BYTES]);
