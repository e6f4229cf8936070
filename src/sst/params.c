#include "sst/device.h"

#define AT(field) offsetof(SstParams, field)

/*
 * The defaults are the RTL's and those of its DDR model; ddr.burst is assumed, at about one DDR4
 * row cycle. With a smaller texture cache or a longer prefetch than these ranges allow, the four
 * texels of one pixel could keep evicting each other.
 */
const Param sst_params[] = {
    {"sst.fifo", AT(fifo), 64, 1, MAX_FIFO, false, "Entries in the host FIFO"},
    {"sst.credits", AT(credits), 64, 1, MAX_TOKENS, false,
     "Pixels in flight: the depth of the join, read and retire queues"},
    {"sst.rob", AT(rob), 64, 1, MAX_TOKENS, false, "Slots in the TMU's reorder buffer"},
    {"sst.replay_queue", AT(replay_queue), 64, 1, MAX_TOKENS, false,
     "Texture look-ups that can wait for a fill"},
    {"sst.texture_cache_kib", AT(texture_cache_kib), 8, 2, MAX_TEXTURE_CACHE_KIB, true,
     "Size of the two-way texture cache"},
    {"sst.texture_fills", AT(texture_fills), 8, 1, MAX_FILLS, false, "Texture fills in flight"},
    {"sst.prefetch", AT(prefetch_lines), 2, 0, 3, false,
     "Lines from a texture miss to the one prefetched; 0 is off"},
    {"sst.read_cache_kib", AT(read_cache_kib), 4, 1, MAX_READ_CACHE_KIB, true,
     "Size of the colour cache, and of the depth cache"},
    {"sst.read_fills", AT(read_fills), 8, 1, MAX_FILLS, false,
     "Fills in flight for each of those two"},
    {"ddr.latency", AT(ddr.latency_clk), 26, 1, 1000, false, "Least clocks until a read is due"},
    {"ddr.jitter", AT(ddr.jitter_clk), 4, 0, 1000, false, "Most clocks that jitter adds to that"},
    {"ddr.slow_period", AT(ddr.slow_period), 64, 1, 1 << 16, true,
     "About one read in this many is slow"},
    {"ddr.slow_delay", AT(ddr.slow_clk), 48, 0, 1000, false, "Clocks that a slow read adds"},
    {"ddr.reads", AT(ddr.reads), 16, 1, DDR_MAX_READS, false, "The renderer's reads in flight"},
    {"ddr.writes", AT(ddr.writes), 8, 1, DDR_MAX_WRITES, false, "The renderer's queued writes"},
    {"ddr.write_interval", AT(ddr.write_clk), 2, 1, 1000, false,
     "Clocks between writes leaving that queue"},
    {"ddr.burst", AT(ddr.burst_clk), 4, 0, 100, false,
     "Clocks for which a burst keeps the other ports waiting"},
    {0},
};
