#include "gfx/rate.h"

#include "gfx/fixed.h"
#include "pc/timer.h"

enum { LAP_MS = 500 };

static uint32_t tenths_of(uint32_t frames, uint32_t ms)
{
    return divide(wide_multiply(frames, 10000) + ms / 2, max(ms, 1));
}

Rate rate_start(void)
{
    uint32_t now = timer_ms();
    return (Rate){.start_ms = now, .lap_ms = now};
}

bool rate_count(Rate *rate)
{
    uint32_t now = timer_ms();
    if (rate->frames++ && now - rate->lap_ms < LAP_MS)
        return false;
    rate->tenths = tenths_of(rate->frames - rate->lap_frames, now - rate->lap_ms);
    rate->lap_ms = now;
    rate->lap_frames = rate->frames;
    return true;
}

Line rate_now(const Rate *rate)
{
    return format("%u.%u fps", rate->tenths / 10, rate->tenths % 10);
}

Line rate_summary(const Rate *rate)
{
    uint32_t tenths = tenths_of(rate->frames, timer_ms() - rate->start_ms);
    return format("%u frames at %u.%u fps", rate->frames, tenths / 10, tenths % 10);
}

Line format_us(uint32_t us)
{
    return format("%u.%u ms", (us + 50) / 1000, (us + 50) / 100 % 10);
}
