/* Serves the debugger's page on the loopback address, from the session's own thread. */
#pragma once

#include "session/session.h"

typedef struct WebOptions {
    uint16_t port; /* 0 takes any that is free */
    const char *title;
    bool opens_browser;
} WebOptions;

/* False in a build without libmicrohttpd. */
bool web_is_built_in(void);

/* Prints the page's address, and returns when the debugger detaches or the session closes. */
bool web_serve(const WebOptions *options, Session *session, Error *error);
