#include "pc/timer.h"

#include "pc/io.h"
#include "pc/irq.h"

enum { PIT_CHANNEL_0 = 0x40, PIT_CONTROL = 0x43, CHANNEL_0_RATE_GENERATOR = 0x34 };
enum { CHANNEL_0_LATCH = 0x00 };

/*
 * Ticks wake the CPU from HLT, so they should be frequent. But a write to the Voodoo's full FIFO
 * holds the CPU for as long as a triangle takes, and a second tick in that time would be lost.
 */
enum { PIT_HZ = 1193182, TICK_MS = 2, DIVISOR = PIT_HZ * TICK_MS / 1000 };

static volatile uint32_t now_ms;

IRQ_HANDLER static void on_tick(InterruptFrame *frame)
{
    (void)frame;
    now_ms += TICK_MS;
    irq_acknowledge();
}

void timer_init(void)
{
    out8(PIT_CONTROL, CHANNEL_0_RATE_GENERATOR);
    out8(PIT_CHANNEL_0, DIVISOR & 0xFF);
    out8(PIT_CHANNEL_0, DIVISOR >> 8);
    irq_attach(IRQ_TIMER, on_tick);
}

uint32_t timer_ms(void)
{
    return now_ms;
}

uint32_t timer_us(void)
{
    /* The counter runs down to the next tick. If that comes meanwhile, the two do not agree. */
    uint32_t ms, left;
    do {
        ms = now_ms;
        out8(PIT_CONTROL, CHANNEL_0_LATCH);
        left = in8(PIT_CHANNEL_0);
        left |= in8(PIT_CHANNEL_0) << 8;
    } while (ms != now_ms);
    return ms * 1000 + (DIVISOR - left) * (TICK_MS * 1000) / DIVISOR;
}
