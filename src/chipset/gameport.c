#include "chipset/gameport.h"

enum { SECOND_STICK_ABSENT = 0x0C };

enum {
    READ_CLOCKS = 9,              /* a byte read and the idle clock after it, by iobus_adapter.sv */
    SHORTEST_PULSE_CLOCKS = 350,  /* assumed: a seventh of IBM's 24 us */
    LONGEST_PULSE_CLOCKS = 16000, /* and of its 1124 us */
};

void gameport_init(Gameport *port, const Scheduler *scheduler)
{
    *port = (Gameport){.scheduler = scheduler};
}

uint8_t gameport_read(Gameport *port)
{
    port->reads_reach += READ_CLOCKS;
    uint8_t value = (~port->joystick.buttons & GAMEPORT_ALL_BUTTONS) << 4 | SECOND_STICK_ABSENT;
    for (unsigned i = 0; i < GAMEPORT_AXES; i++)
        value |= (MAX(port->scheduler->now, port->reads_reach) < port->pulse_ends[i]) << i;
    return value;
}

void gameport_write(Gameport *port)
{
    Clock now = port->reads_reach = port->scheduler->now;
    for (unsigned i = 0; i < GAMEPORT_AXES; i++)
        port->pulse_ends[i] = now + SHORTEST_PULSE_CLOCKS +
                              scale_down(port->joystick.axes[i] - INT16_MIN,
                                         LONGEST_PULSE_CLOCKS - SHORTEST_PULSE_CLOCKS, UINT16_MAX);
}

void gameport_move(Gameport *port, Joystick joystick)
{
    port->joystick = joystick;
}

void gameport_serialize(Gameport *port, State *state)
{
    STATE_ARRAY(state, port, joystick.axes);
    STATE_FIELD(state, port, joystick.buttons);
    STATE_ARRAY(state, port, pulse_ends);
    STATE_FIELD(state, port, reads_reach);
}
