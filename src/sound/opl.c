#include "sound/opl.h"

enum { REG_TIMER_1 = 2, REG_TIMER_2, REG_CONTROL };
enum { CONTROL_CLEAR = 0x80, STATUS_ANY = 0x80, FLAG_TIMER_1 = 0x40, OPEN_BUS = 0xFF };
enum { DETECTION_READS = 50, DETECTION_PRESET = 0xFF };

static const Clock timer_step_clk[OPL_TIMERS] = {80 * CLOCKS_PER_US, 320 * CLOCKS_PER_US};

static Clock period_of(const Opl *opl, unsigned timer)
{
    return (256 - opl->registers[REG_TIMER_1 + timer]) * timer_step_clk[timer];
}

/* A timer's mask in the control register is the same bit as its flag in the status. */
static void overflow(Opl *opl, unsigned timer)
{
    opl->flags |= FLAG_TIMER_1 >> timer & ~opl->registers[REG_CONTROL];
}

static void catch_up(Opl *opl, Clock now)
{
    for (unsigned timer = 0; timer < OPL_TIMERS; timer++) {
        if (!bit(opl->registers[REG_CONTROL], timer) || now < opl->overflow_at[timer])
            continue;
        Clock period = period_of(opl, timer);
        opl->overflow_at[timer] = now + period - (now - opl->overflow_at[timer]) % period;
        overflow(opl, timer);
    }
}

uint8_t opl_read(Opl *opl, Clock now, uint16_t port)
{
    catch_up(opl, now);
    if (opl->reads_left && !--opl->reads_left)
        overflow(opl, 0);
    return port % 4 ? OPEN_BUS : opl->flags | (opl->flags ? STATUS_ANY : 0);
}

static void write_control(Opl *opl, Clock now, uint8_t value)
{
    if (value & CONTROL_CLEAR) {
        opl->flags = 0;
        return;
    }
    for (unsigned timer = 0; timer < OPL_TIMERS; timer++)
        if (bit(value & ~opl->registers[REG_CONTROL], timer))
            opl->overflow_at[timer] = now + period_of(opl, timer);
    opl->registers[REG_CONTROL] = value;
    if (bit(value, 0) && opl->registers[REG_TIMER_1] == DETECTION_PRESET)
        opl->reads_left = DETECTION_READS;
}

bool opl_write(Opl *opl, Clock now, uint16_t port, uint8_t value)
{
    if (!bit(port, 0)) {
        opl->address = bit(port, 1) << 8 | value;
        return false;
    }
    catch_up(opl, now);
    opl->reads_left = 0;
    if (opl->address == REG_CONTROL)
        write_control(opl, now, value);
    else
        opl->registers[opl->address] = value;
    return opl->address < REG_TIMER_1 || opl->address > REG_CONTROL;
}

void opl_serialize(Opl *opl, State *state)
{
    STATE_FIELD(state, opl, address);
    state_require(state, opl->address < OPL_REGISTERS, "address");
    STATE_ARRAY(state, opl, registers);
    STATE_FIELD(state, opl, flags);
    STATE_ARRAY(state, opl, overflow_at);
    STATE_FIELD(state, opl, reads_left);
}
