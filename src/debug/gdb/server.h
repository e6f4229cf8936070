/* The socket of the GDB stub. It listens on the loopback address only, for one connection. */
#pragma once

#include "debug/session.h"

/* Port 0 takes any that is free. Returns the socket for the caller to close, or -1. */
int gdb_listen(uint16_t port, Error *error);

/* Logs the port, and gives GDB the say until it leaves or the session is over. */
void gdb_serve(int listener, Session *session);
