#include "chipset/rtc.h"

#include <time.h>

enum {
    SECOND = 0x00,
    MINUTE = 0x02,
    HOUR = 0x04,
    ALARM = 1, /* each of those three is followed by its alarm */
    WEEKDAY = 0x06,
    DAY,
    MONTH,
    YEAR,
    REG_A,
    REG_B,
    REG_C,
    REG_D,

    CMOS_FLOPPY_TYPES = 0x10,
    CMOS_DISK_TYPES = 0x12,
    CMOS_EQUIPMENT = 0x14,
    CMOS_BASE_KIB = 0x15,
    CMOS_EXTENDED_KIB = 0x17,
    CMOS_DISK_EXTENDED_TYPE = 0x19,
    CMOS_CHECKSUM = 0x2E,
    CMOS_FOUND_EXTENDED_KIB = 0x30,
    CMOS_CENTURY = 0x32,
    CMOS_HIGH_MEMORY = 0x34, /* above 16 MiB, in units of 64 KiB */
    CMOS_PS2_CENTURY = 0x37,
    CMOS_BOOT_FLAGS = 0x38,
    CMOS_DISK_TRANSLATION = 0x39,
    CMOS_BOOT_ORDER = 0x3D,
    CMOS_FAST_BOOT = 0x3F,
};

enum {
    A_UPDATING = 0x80,
    DIVIDER_32768_HZ = 2,
    B_24_HOURS = 0x02,
    B_BINARY = 0x04,
    B_SET = 0x80,
    /* These three are enables in register B and flags in register C. */
    UPDATE = 0x10,
    ALARM_MATCH = 0x20,
    PERIODIC = 0x40,
    INTERRUPTS = UPDATE | ALARM_MATCH | PERIODIC,
    C_IRQ = 0x80,
    D_BATTERY_GOOD = 0x80,
    HOUR_PM = 0x80,
    ALARM_ANY = 0xC0,

    UPDATE_WARNING = 244 * CLOCKS_PER_US,
    MAX_SECONDS_AT_ONCE = 1 << 24, /* half a year; it bounds the work after a damaged state */
};

static uint8_t to_bcd(unsigned value)
{
    return value / 10 << 4 | value % 10;
}

static uint8_t encode(const Rtc *rtc, unsigned value)
{
    return rtc->bytes[REG_B] & B_BINARY ? value : to_bcd(value);
}

static unsigned decode(const Rtc *rtc, uint8_t value)
{
    return rtc->bytes[REG_B] & B_BINARY ? value : bits(value, 7, 4) * 10 + bits(value, 3, 0);
}

/* Returns the carry. */
static bool count_up(Rtc *rtc, unsigned index, unsigned first, unsigned last)
{
    unsigned value = decode(rtc, rtc->bytes[index]);
    rtc->bytes[index] = encode(rtc, value >= last ? first : value + 1);
    return value >= last;
}

static bool count_hour(Rtc *rtc)
{
    if (rtc->bytes[REG_B] & B_24_HOURS)
        return count_up(rtc, HOUR, 0, 23);
    uint8_t pm = rtc->bytes[HOUR] & HOUR_PM;
    rtc->bytes[HOUR] &= ~HOUR_PM;
    count_up(rtc, HOUR, 1, 12);
    bool twelve = decode(rtc, rtc->bytes[HOUR]) == 12;
    rtc->bytes[HOUR] |= twelve ? pm ^ HOUR_PM : pm;
    return twelve && pm;
}

static unsigned days_in_month(const Rtc *rtc)
{
    switch (decode(rtc, rtc->bytes[MONTH])) {
    case 2: return decode(rtc, rtc->bytes[YEAR]) % 4 ? 28 : 29;
    case 4:
    case 6:
    case 9:
    case 11: return 30;
    default: return 31;
    }
}

static bool alarm_matches(const Rtc *rtc, unsigned index)
{
    uint8_t alarm = rtc->bytes[index + ALARM];
    return alarm >= ALARM_ANY || alarm == rtc->bytes[index];
}

static void count_second(Rtc *rtc)
{
    if (count_up(rtc, SECOND, 0, 59) && count_up(rtc, MINUTE, 0, 59) && count_hour(rtc)) {
        count_up(rtc, WEEKDAY, 1, 7);
        if (count_up(rtc, DAY, 1, days_in_month(rtc)) && count_up(rtc, MONTH, 1, 12))
            count_up(rtc, YEAR, 0, 99);
    }
    rtc->bytes[REG_C] |= UPDATE;
    if (alarm_matches(rtc, SECOND) && alarm_matches(rtc, MINUTE) && alarm_matches(rtc, HOUR))
        rtc->bytes[REG_C] |= ALARM_MATCH;
}

/* Each of the divider's taps is a rate in hertz, which is 0 while the tap does nothing. */
static bool divider_runs(const Rtc *rtc)
{
    return bits(rtc->bytes[REG_A], 6, 4) == DIVIDER_32768_HZ;
}

static uint32_t update_hz(const Rtc *rtc)
{
    return divider_runs(rtc) && !(rtc->bytes[REG_B] & B_SET);
}

static uint32_t periodic_hz(const Rtc *rtc)
{
    unsigned rate = bits(rtc->bytes[REG_A], 3, 0);
    if (!divider_runs(rtc) || rate == 0)
        return 0;
    return 0x10000 >> (rate < 3 ? rate + 7 : rate);
}

static uint64_t ticks_by(const Rtc *rtc, Clock clock, uint32_t hz)
{
    return scale_down(clock - rtc->divider_start, hz, CLOCK_HZ);
}

static uint64_t new_ticks(const Rtc *rtc, uint32_t hz)
{
    return ticks_by(rtc, rtc->scheduler->now, hz) - ticks_by(rtc, rtc->caught_up, hz);
}

static Clock next_tick(const Rtc *rtc, uint32_t hz)
{
    if (hz == 0)
        return CLOCK_NEVER;
    return rtc->divider_start + scale_up(ticks_by(rtc, rtc->scheduler->now, hz) + 1, CLOCK_HZ, hz);
}

static void catch_up(Rtc *rtc)
{
    if (new_ticks(rtc, periodic_hz(rtc)))
        rtc->bytes[REG_C] |= PERIODIC;
    for (uint64_t left = MIN(new_ticks(rtc, update_hz(rtc)), MAX_SECONDS_AT_ONCE); left; left--)
        count_second(rtc);
    rtc->caught_up = rtc->scheduler->now;
}

/* Once the line is up there is nothing more to see until the guest reads register C. */
static void update_irq(Rtc *rtc)
{
    uint8_t enabled = rtc->bytes[REG_B] & INTERRUPTS;
    bool raised = rtc->bytes[REG_C] & enabled;
    rtc->bytes[REG_C] = (rtc->bytes[REG_C] & INTERRUPTS) | (raised ? C_IRQ : 0);
    line_set(&rtc->irq, raised);

    Clock due = CLOCK_NEVER;
    if (!raised && enabled & PERIODIC)
        due = next_tick(rtc, periodic_hz(rtc));
    if (!raised && enabled & (UPDATE | ALARM_MATCH))
        due = MIN(due, next_tick(rtc, update_hz(rtc)));
    scheduler_post(rtc->scheduler, &rtc->interrupt, due);
}

static void interrupt(void *context)
{
    catch_up(context);
    update_irq(context);
}

uint8_t rtc_read(Rtc *rtc, uint16_t port)
{
    if (!bit(port, 0))
        return 0xFF;
    catch_up(rtc);
    uint8_t value = rtc->bytes[rtc->index];
    if (rtc->index == REG_A && next_tick(rtc, update_hz(rtc)) - rtc->caught_up <= UPDATE_WARNING)
        value |= A_UPDATING;
    if (rtc->index == REG_C) {
        rtc->bytes[REG_C] = 0;
        update_irq(rtc);
    }
    return value;
}

void rtc_write(Rtc *rtc, uint16_t port, uint8_t value)
{
    /* The index's top bit masks NMI, which nothing on the board drives. */
    if (!bit(port, 0)) {
        rtc->index = value % RTC_BYTES;
        return;
    }
    catch_up(rtc);
    switch (rtc->index) {
    case REG_A:
        /* The first update comes half a second after the divider is let go. */
        if (!divider_runs(rtc))
            rtc->divider_start = rtc->scheduler->now - CLOCK_HZ / 2;
        rtc->bytes[REG_A] = value & ~A_UPDATING;
        break;
    case REG_B: rtc->bytes[REG_B] = value & B_SET ? value & ~UPDATE : value; break;
    case REG_C:
    case REG_D: break;
    default: rtc->bytes[rtc->index] = value; break;
    }
    update_irq(rtc);
}

static void set_time(uint8_t *bytes, int64_t seconds)
{
    time_t time = seconds;
    struct tm date = {0};
    gmtime_r(&time, &date);
    unsigned year = date.tm_year + 1900;
    bytes[SECOND] = to_bcd(date.tm_sec);
    bytes[MINUTE] = to_bcd(date.tm_min);
    bytes[HOUR] = to_bcd(date.tm_hour);
    bytes[HOUR + ALARM] = to_bcd(12);
    bytes[WEEKDAY] = date.tm_wday + 1;
    bytes[DAY] = to_bcd(date.tm_mday);
    bytes[MONTH] = to_bcd(date.tm_mon + 1);
    bytes[YEAR] = to_bcd(year % 100);
    bytes[CMOS_CENTURY] = bytes[CMOS_PS2_CENTURY] = to_bcd(year / 100 % 100);
    bytes[REG_A] = DIVIDER_32768_HZ << 4 | 6; /* 1024 Hz */
    bytes[REG_B] = B_24_HOURS;
    bytes[REG_D] = D_BATTERY_GOOD;
}

static void describe_machine(uint8_t *bytes, const RtcConfig *config)
{
    enum { SKIP_FLOPPY_SIGNATURE = 1 };
    enum { FIRST_DISK_HAS_EXTENDED_TYPE = 0xF0, USER_DEFINED_DISK = 47 };
    enum { EQUIPMENT = 0x4F }; /* the later rtc.v's, which has the bit for the x87 */

    uint32_t kib = config->ram_bytes / 1024;
    store_le16(bytes + CMOS_BASE_KIB, 640);
    store_le16(bytes + CMOS_EXTENDED_KIB, MIN(kib - 1024, 0xFFFF));
    store_le16(bytes + CMOS_FOUND_EXTENDED_KIB, MIN(kib - 1024, 0xFFFF));
    store_le16(bytes + CMOS_HIGH_MEMORY, (MAX(kib, 16384) - 16384) / 64);

    bytes[CMOS_EQUIPMENT] = EQUIPMENT;
    bytes[CMOS_FLOPPY_TYPES] = config->floppy_type << 4;
    if (config->has_disk) {
        bytes[CMOS_DISK_TYPES] = FIRST_DISK_HAS_EXTENDED_TYPE;
        bytes[CMOS_DISK_EXTENDED_TYPE] = USER_DEFINED_DISK;
        bytes[CMOS_DISK_TRANSLATION] = config->disk_translation;
    }
    bytes[CMOS_BOOT_FLAGS] = config->boot_order[2] << 4 | SKIP_FLOPPY_SIGNATURE;
    bytes[CMOS_BOOT_ORDER] = config->boot_order[1] << 4 | config->boot_order[0];
    bytes[CMOS_FAST_BOOT] = 1;

    unsigned sum = 0;
    for (unsigned i = CMOS_FLOPPY_TYPES; i < CMOS_CHECKSUM; i++)
        sum += bytes[i];
    bytes[CMOS_CHECKSUM] = sum >> 8;
    bytes[CMOS_CHECKSUM + 1] = sum;
}

void rtc_init(Rtc *rtc, Scheduler *scheduler, Line irq, const RtcConfig *config)
{
    *rtc = (Rtc){.scheduler = scheduler, .irq = irq};
    scheduler_add(scheduler, &rtc->interrupt, "rtc", interrupt, rtc);
    set_time(rtc->bytes, config->start_time);
    describe_machine(rtc->bytes, config);
}

void rtc_reset(Rtc *rtc)
{
    catch_up(rtc);
    rtc->bytes[REG_B] &= ~INTERRUPTS;
    rtc->bytes[REG_C] = 0;
    update_irq(rtc);
}

void rtc_serialize(Rtc *rtc, State *state)
{
    STATE_ARRAY(state, rtc, bytes);
    STATE_FIELD(state, rtc, index);
    STATE_FIELD(state, rtc, divider_start);
    STATE_FIELD(state, rtc, caught_up);
    state_require(state, rtc->index < RTC_BYTES, "index");
}
