/*
 * The debugger as GDB's remote target, fed with bytes. GDB knows no segments, so every address is
 * linear, and so are its EIP and ESP.
 */
#pragma once

#include "session/statement.h"

typedef struct GdbLink {
    void *user;
    void (*send)(void *user, const char *bytes, size_t count);
    /* Runs what follows `monitor`. */
    Outcome (*monitor)(const char *line, Session *session, Error *error);
} GdbLink;

typedef struct GdbStub GdbStub;

/* For a session that has a machine and a debugger. */
GdbStub *gdb_stub_create(Session *session, GdbLink link);
void gdb_stub_destroy(GdbStub *stub);

/* The byte that ends a packet has it carried out and answered. False once GDB has left. */
bool gdb_stub_feed(GdbStub *stub, uint8_t byte);
