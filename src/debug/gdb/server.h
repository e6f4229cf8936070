/* The socket of the GDB stub. It serves one connection, of this user, on the loopback address. */
#pragma once

#include "session/session.h"

/*
 * Logs the port, and lets GDB drive the session until it leaves or the session is over. Port 0
 * takes any that is free.
 */
bool gdb_serve(uint16_t port, Session *session, Error *error);
