/*
 * The Voodoo's latencies. "Measured" means on zSST's RTL in Verilator. Queue depths and the DDR's
 * latencies are parameters instead: see params.c and mem/ddr.c.
 */
#pragma once

/* clang-format off */
enum {
    /* The front end, in both timings. */
    REGISTER_READ_CLK   = 2,  /* accepted -> answered; sst1_frontend.sv */
    TEXTURE_READ_CLK    = 1,  /* the same for texture space, which reads 0; sst1_frontend.sv */
    SLOWEST_POLL_CLK    = 500, /* what SST_FIX_SLOW_POLLING adds at most; assumed */
    TAG_CLEARING_CLK    = 64, /* reset -> the TMU is idle; measured */

    /* Exact timing: stages of fixed length. */
    TMU_FRONT_CLK       = 6,  /* sample accepted -> cache look-up; sst1_tmu_front_staged.sv */
    TMU_BACK_CLK        = 5,  /* cache read -> result (decode, filter, combine); measured */
    PIXEL_PIPELINE_CLK  = 7,  /* join -> retire, through F0 to F4; measured */
    LFB_ANSWER_CLK      = 2,  /* an LFB read's beat arrives -> answered; sst1_fbi.sv */

    /*
     * Exact timing: register boundaries. On the clocked path these follow from the order in which
     * the stages run, so only the schedule's equations use them by name.
     */
    ISSUE_CLK           = 1,  /* the walker issues a pixel -> dispatch; sst1_fbi.sv */
    READ_QUEUE_CLK      = 1,  /* dispatch -> a queued read is answered; sst1_fb_read_cache.sv */
    ANSWER_CLK          = 1,  /* a read is answered -> join; sst1_fb_read_cache.sv */
    CREDIT_CLK          = 2,  /* retire -> dispatch of the pixel that gets the credit; sst1_fbi.sv */
    FLUSH_DELAY_CLK     = 2,  /* the last candidate or retirement -> the flush begins; measured */

    /* Fast timing, in cycles of --sst-mhz. Measured with no stalls, unless stated otherwise. */
    NOP_CYCLES          = 1,
    TRIANGLE_CYCLES     = 14, /* plus one for each candidate */
    TEXTURE_CYCLES      = 12, /* what the TMU adds to a pixel's latency */
    MEMORY_READ_CYCLES  = 29, /* the mean of sst1_ddr_model.sv */
    SERIAL_PIXEL_CYCLES = 10,
    FILL_CYCLES         = 4,  /* plus one for each pixel of each buffer */
    LFB_WRITE_CYCLES    = 8,
    LFB_READ_CYCLES     = 3 + MEMORY_READ_CYCLES,
    UPLOAD_CYCLES       = 2,
};
/* clang-format on */
