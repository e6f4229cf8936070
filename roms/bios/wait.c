/* INT 15h: waits of CX:DX microseconds. The clock's interrupt, in clock.S, counts them down. */
#include "bios/bios.h"

enum {
    CASCADE_IRQ_BIT = 0x04,
    CLOCK_IRQ_BIT = 0x01,
    CLOCK_VECTOR = 0x70,
    REFRESH_NS = 15085,
    /* The clock's millisecond steps are too coarse for a shorter wait. */
    SHORTEST_SLEEP_US = 20000,
};

INLINE uint32_t requested_us(const Registers *regs)
{
    return (uint32_t)regs->cx << 16 | regs->dx;
}

INLINE void start_countdown(FarPointer flag, uint32_t us)
{
    bda.wait_state = WAIT_ACTIVE;
    bda.wait_flag = flag;
    bda.wait_us = us;
    out8(PIC2_DATA, in8(PIC2_DATA) & ~CLOCK_IRQ_BIT);
    cmos_write(RTC_A, RTC_A_1024_HZ);
    cmos_read(RTC_C); /* forgets a period that ended earlier */
    cmos_write(RTC_B, cmos_read(RTC_B) | RTC_PERIODIC);
}

/* Returns at once, and sets bit 7 of the byte at ES:BX when the time is up. */
NOINLINE void event_wait_service(Registers *regs)
{
    enum { START, CANCEL };
    if (regs->al == CANCEL) {
        cmos_write(RTC_B, cmos_read(RTC_B) & ~RTC_PERIODIC);
        bda.wait_state = 0;
    } else if (regs->al == START && !(bda.wait_state & WAIT_ACTIVE)) {
        start_countdown(far_pointer(regs->es, regs->bx), requested_us(regs));
    } else {
        set_status(regs, UNSUPPORTED);
        return;
    }
    succeed_with(regs, regs->ah);
}

/* Not if a program uses the clock's interrupt, nor inside a handler that keeps it out. */
INLINE bool can_use_clock(void)
{
    return !irq_is_in_service() && !(in8(PIC1_DATA) & CASCADE_IRQ_BIT) &&
           !(cmos_read(RTC_B) & RTC_PERIODIC) && vectors[CLOCK_VECTOR].segment == BIOS_SEGMENT;
}

static NOINLINE void sleep(uint32_t us)
{
    /* The first period is already under way, so it does not count. */
    start_countdown(far_pointer(BDA_SEGMENT, offsetof(Bda, wait_state)),
                    MAX(us, us + RTC_PERIOD_US));
    while (bda.wait_state & WAIT_ACTIVE)
        wait_for_interrupt();
    bda.wait_state = 0;
}

static NOINLINE void count_refreshes(uint32_t us)
{
    uint32_t left = us / REFRESH_NS * 1000 + (us % REFRESH_NS * 1000 + REFRESH_NS - 1) / REFRESH_NS;
    for (; left; left--) {
        uint8_t level = in8(SYSTEM_PORT_B) & REFRESH_BIT;
        do
            take_pending_interrupts();
        while ((in8(SYSTEM_PORT_B) & REFRESH_BIT) == level);
    }
}

NOINLINE void wait_service(Registers *regs)
{
    uint32_t us = requested_us(regs);
    succeed_with(regs, regs->ah);
    if (us >= SHORTEST_SLEEP_US && can_use_clock())
        sleep(us);
    else
        count_refreshes(us);
}
