/* Any accesses to the Voodoo, under both timings, both rules and any parameters. */
#include <stdlib.h>

#include "base/alloc.h"
#include "sst/frontend/registers.h"
#include "trace/reader.h"
#include "voodoo.h"

enum { FAST = 1, SST1_RULES = 2, ON_BOARD = 4, RELOAD = 8, OTHER_TIMING = 16, SHOW = 32 };
enum { RUN_CLK = 8000, SEED_ACCESSES = 240 };

/* An access is its offset with these above it, and then its data. */
enum { LANES_OFF_SHIFT = 24, IS_READ = 1 << 28, AFTER_A_REST = 1 << 29, REPEATED = 1 << 30 };
enum { ACCESS_BYTES = 8, REPEATS = 1500 /* more than the FIFO's ring holds */ };

/* Thins out uploads and LFB writes, which would crowd out the commands. */
void voodoo_put_trace(Seeds *seeds, const char *name, size_t most_accesses)
{
    enum { MOST_IN_A_ROW = 4 };
    TraceReader *reader = alloc_zeroed(sizeof *reader);
    char *path = alloc_printf(SOURCE_DIR "/traces/%s.bin.gz", name);
    Error error;
    must(trace_reader_open(reader, path, &(Log){0}, &error), &error);
    for (unsigned in_a_row = 0; reader->next < reader->end && most_accesses; reader->next++) {
        unsigned type = reader->next->type;
        bool is_lfb = type == RECORD_LFB_WRITE_32 || type == RECORD_LFB_WRITE_16 ||
                      type == RECORD_LFB_READ_32 || type == RECORD_LFB_READ_16;
        uint32_t region = is_lfb ? WINDOW_LFB : type == RECORD_TEXTURE_WRITE ? WINDOW_TEXTURE : 0;
        uint32_t offset = region | (reader->next->address & (MAX(region, WINDOW_LFB) - 4));
        in_a_row = region ? in_a_row + 1 : 0;
        /* Clearing the screen would take all of a run's clocks. */
        if (in_a_row > MOST_IN_A_ROW || host_register(offset) == HOST_FASTFILL_CMD)
            continue;
        uint32_t access[] = {offset | (type >= RECORD_REGISTER_READ_32) * IS_READ,
                             reader->next->data};
        seed_put(seeds, access, sizeof access);
        most_accesses--;
    }
    trace_reader_close(reader);
    free(reader);
    free(path);
}

Clock voodoo_play(Sst *sst, Clock now, Clock limit, Bytes accesses)
{
    while (accesses.size >= ACCESS_BYTES && now < limit) {
        uint32_t word = take_number(&accesses, 4), data = take_number(&accesses, 4);
        uint32_t offset = bits(word, 23, 2) << 2;
        if (word & AFTER_A_REST)
            now = MIN(sst_run_until_idle(sst, now, limit), limit - 1);
        for (unsigned left = word & REPEATED ? REPEATS : 1; left && now < limit; left--) {
            Clock done = word & IS_READ ? sst_read(sst, now, limit, offset, &data)
                                        : sst_write(sst, now, limit, offset, data,
                                                    ~word >> LANES_OFF_SHIFT & LANES_ALL);
            now = MIN(done, limit - 1) + 1;
        }
    }
    return now;
}

/* The SST-1's video timing and configuration word, and a memory FIFO that fills behind a swap. */
static void put_sst1_start(Seeds *seeds)
{
    static const uint32_t accesses[][2] = {
        {4 * REG_H_SYNC, 704 << 16 | 96}, {4 * REG_V_SYNC, 523 << 16 | 2},
        {4 * REG_DAC_DATA, 0x400},        {4 * REG_DAC_DATA, 0x556},
        {4 * REG_DAC_DATA, 0x563},        {4 * REG_DAC_DATA, 0x40E},
        {4 * REG_DAC_DATA, 0x520},        {4 * REG_FBI_INIT0, 0x6C403B51},
        {4 * REG_TREX_INIT1, 1 << 18},    {4 * REG_SWAPBUFFER_CMD, 1},
        {4 * REG_FBZ_MODE | REPEATED, 0}, {4 * REG_SWAPBUFFER_CMD, 0},
        {4 * REG_V_RETRACE | IS_READ, 0}, {4 * REG_STATUS | IS_READ, 0},
    };
    seed_put(seeds, accesses, sizeof accesses);
}

static void prepare(Seeds *seeds)
{
    static const char *const traces[] = {"d02_registers",
                                         "d05_gouraud",
                                         "d06_float_registers",
                                         "d07_clip_and_flip",
                                         "d10_depth_w",
                                         "d15_blend",
                                         "d17_fog",
                                         "d19_lfb_write",
                                         "d20_lfb_read",
                                         "d21_lfb_pipeline",
                                         "d22_swap",
                                         "d25_texture_tables",
                                         "d28_texture_mipmap",
                                         "d30_texture_multibase",
                                         "d32_texture_thrash"};
    for (size_t i = 0; i < 2 * COUNT_OF(traces); i++) {
        seed_add(seeds, i % RELOAD, (uint8_t[6]){0}, 6);
        voodoo_put_trace(seeds, traces[i / 2], SEED_ACCESSES);
    }
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        seed_add(seeds, FAST | SHOW | (i & 1 ? SST1_RULES : 0), (uint8_t[6]){1 + i % 3}, 6);
        voodoo_put_trace(seeds, traces[i], SEED_ACCESSES);
    }
    for (unsigned i = 0; i < 4; i++) {
        seed_add(seeds, SST1_RULES | RELOAD | (i & 1 ? FAST : 0) | (i & 2 ? ON_BOARD : 0),
                 (uint8_t[6]){0}, 6);
        put_sst1_start(seeds);
        voodoo_put_trace(seeds, "d25_texture_tables", SEED_ACCESSES);
    }
}

static void serialize(void *sst, State *state)
{
    sst_serialize(sst, state);
}

/* Whatever a guest has done, the state that it leaves must load. */
static Sst *reload(Sst *old, const SstConfig *config, Ddr *ddr, Log *log)
{
    Bytes fields = guest_fields(serialize, old);
    sst_destroy(old);
    ddr_init(ddr, &config->ddr);
    Sst *sst = sst_create(config, ddr, log);
    State *loader = state_create_loader(fields.data, fields.size);
    sst_serialize(sst, loader);
    Error error;
    must(state_ok(loader, &error), &error);
    state_destroy(loader);
    free(fields.data);
    return sst;
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1);
    Config config;
    config_init(&config);
    config.threads = 1;
    config.timing = choice & FAST ? TIMING_FAST : TIMING_EXACT;
    config.rules = choice & SST1_RULES ? SST_RULES_SST1 : SST_RULES_ZSST;
    uint32_t variation = take_number(&input, 3);
    config.upscale = 1 + variation % SST_MAX_UPSCALE; /* the parameters are mostly exact timing's */
    vary_params(sst_params, &config.sst_params, variation);
    vary_params(ddr_params, &config.ddr_params, take_number(&input, 2));
    vary_params(sst_card_params, &config.sst_card, take_number(&input, 1));
    SstConfig card = config_for_sst(&config, choice & ON_BOARD ? SST_ON_BOARD : SST_ON_BENCH);
    Log log = {0};
    Ddr ddr;
    ddr_init(&ddr, &card.ddr);
    Sst *sst = sst_create(&card, &ddr, &log);
    sst_set_init_enable(sst, 0, bits(choice, 7, 6) << 1 | 1);

    Clock now = voodoo_play(sst, 0, RUN_CLK, input);
    if (choice & RELOAD) {
        /* Only fast timing is left, since leaving exact timing drains a triangle of any size. */
        if (choice & OTHER_TIMING)
            card.timing = TIMING_EXACT;
        sst = reload(sst, &card, &ddr, &log);
    }
    sst_run(sst, now + RUN_CLK / 4);
    if (choice & SHOW)
        sst_frame(sst, true);
    sst_destroy(sst);
    return true;
}

const FuzzTarget fuzz_voodoo = {prepare, run, .max_bytes = 4096, .quick_runs = 90};
