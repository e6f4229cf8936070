/*
 * Answers the page's HTTP requests, with no socket in sight. Every path begins with the token:
 *
 *     GET  /TOKEN/FILE        a file of page/
 *     POST /TOKEN/api/NAME    a call from api.h, with a JSON object of arguments
 *     GET  /TICKET            once, and only for the user's own programs: leads to /TOKEN/
 *
 * The browser is started with the ticket, because other users can read a command line.
 */
#pragma once

#include "session/session.h"

enum { WEB_SECRET_BYTES = 16, WEB_MAX_BODY_BYTES = 16384 };

typedef struct WebSite {
    Session *session; /* with a debugger */
    const char *title;
    Phrase token, ticket; /* the ticket is empty once it is used */
} WebSite;

typedef struct WebRequest {
    const char *method, *path;
    const char *host, *origin; /* NULL without that header */
    Bytes body;
    bool from_user; /* the other end is a process of this user */
} WebRequest;

typedef struct WebResponse {
    unsigned status;
    const char *type;
    Phrase location; /* of a redirect */
    Bytes body;      /* the caller frees it */
} WebResponse;

typedef enum {
    WEB_IMMEDIATE, /* it can be answered even in the middle of another request */
    WEB_VIEW,      /* it reads the machine; when interrupted it answers null */
    WEB_COMMAND,
} WebRequestKind;

WebRequestKind web_request_kind(const WebSite *site, const WebRequest *request);
WebResponse web_handle(WebSite *site, const WebRequest *request);
