/*
 * libmicrohttpd runs without threads of its own. A request that needs the machine is suspended and
 * queued, and carried out between two calls of the library. The session's host hooks keep calling
 * the library meanwhile, so that the page can see a long command's progress and stop it.
 */
#include "debug/web/server.h"

#include <microhttpd.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/library.h"
#include "base/host/process.h"
#include "base/host/socket.h"
#include "base/host/system.h"
#include "debug/web/handler.h"

enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 30, POLL_NS = 2000000 };

// clang-format off
#define MHD_FUNCTIONS(X) \
    X(MHD_, start_daemon) X(MHD_, stop_daemon) X(MHD_, run_wait) X(MHD_, suspend_connection) \
    X(MHD_, resume_connection) X(MHD_, lookup_connection_value) X(MHD_, get_connection_info) \
    X(MHD_, create_response_from_buffer) X(MHD_, add_response_header) X(MHD_, queue_response) \
    X(MHD_, destroy_response)
// clang-format on

typedef struct HttpLibrary {
    MHD_FUNCTIONS(LIBRARY_POINTER)
} HttpLibrary;

typedef struct Exchange {
    struct MHD_Connection *connection;
    WebRequest request;
    WebRequestKind kind;
    WebResponse response; /* its status is 0 until the request is handled */
    struct Exchange *next;
    uint8_t body[WEB_MAX_BODY_BYTES + 1]; /* one more shows that there were too many */
} Exchange;

typedef struct WebServer {
    HttpLibrary api;
    struct MHD_Daemon *daemon;
    uint16_t port;
    WebSite site;
    SessionHost host;  /* the session's own */
    Exchange *waiting; /* in order of arrival */
    Exchange *current;
    uint64_t polled_ns;
} WebServer;

static const char *const response_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

static enum MHD_Result send_response(const HttpLibrary *api, Exchange *exchange)
{
    const WebResponse *answer = &exchange->response;
    struct MHD_Response *response = api->create_response_from_buffer(
        answer->body.size, answer->body.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    api->add_response_header(response, "Content-Type", answer->type);
    if (*answer->location.text)
        api->add_response_header(response, "Location", answer->location.text);
    for (size_t i = 0; i < COUNT_OF(response_headers); i++)
        api->add_response_header(response, response_headers[i][0], response_headers[i][1]);
    enum MHD_Result result = api->queue_response(exchange->connection, answer->status, response);
    api->destroy_response(response);
    return result;
}

static Exchange *begin_exchange(const WebServer *server, struct MHD_Connection *connection,
                                const char *method, const char *path)
{
    const HttpLibrary *api = &server->api;
    HostSocket socket =
        api->get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    Exchange *exchange = alloc_zeroed(sizeof *exchange);
    exchange->connection = connection;
    exchange->request = (WebRequest){
        .method = method,
        .path = path,
        .host = api->lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
        .origin = api->lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
        .body = {.data = exchange->body},
        /* Only the ticket depends on it, and finding out is slow. */
        .from_user = *server->site.ticket.text && strstr(path, server->site.ticket.text) &&
                     host_socket_peer_is_user(socket),
    };
    exchange->kind = web_request_kind(&server->site, &exchange->request);
    return exchange;
}

/* Called for the headers, for each part of the body, at its end, and after a suspension. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, UNUSED const char *version, const char *part,
                                  size_t *part_bytes, void **context)
{
    WebServer *server = user;
    Exchange *exchange = *context;
    if (!exchange) {
        *context = begin_exchange(server, connection, method, path);
        return MHD_YES;
    }
    if (*part_bytes) {
        Bytes *body = &exchange->request.body;
        size_t taken = MIN(*part_bytes, sizeof exchange->body - body->size);
        memcpy(body->data + body->size, part, taken);
        body->size += taken;
        *part_bytes = 0;
        return MHD_YES;
    }
    if (exchange->kind == WEB_IMMEDIATE || !server->site.session->debugger)
        if (!exchange->response.status)
            exchange->response = web_handle(&server->site, &exchange->request);
    if (exchange->response.status)
        return send_response(&server->api, exchange);

    Exchange **last = &server->waiting;
    while (*last)
        last = &(*last)->next;
    *last = exchange;
    server->api.suspend_connection(connection);
    return MHD_YES;
}

static void on_completed(UNUSED void *user, UNUSED struct MHD_Connection *connection,
                         void **context, UNUSED enum MHD_RequestTerminationCode why)
{
    Exchange *exchange = *context;
    if (exchange)
        free(exchange->response.body.data);
    free(exchange);
}

/* A view gives way to a command, which is about to make it stale. */
static void poll_during_request(WebServer *server)
{
    uint64_t now = host_time_ns();
    if (now - server->polled_ns < POLL_NS)
        return;
    server->polled_ns = now;
    server->api.run_wait(server->daemon, 0);
    for (const Exchange *next = server->waiting; next; next = next->next)
        server->site.session->interrupted |=
            next->kind == WEB_COMMAND && server->current->kind == WEB_VIEW;
}

static Clock grant(void *context)
{
    WebServer *server = context;
    poll_during_request(server);
    return server->host.grant(server->host.context);
}

static void listen_to_both(void *context)
{
    WebServer *server = context;
    poll_during_request(server);
    if (server->host.listen)
        server->host.listen(server->host.context);
}

static void handle_first_waiting(WebServer *server)
{
    Session *session = server->site.session;
    Exchange *exchange = server->current = server->waiting;
    server->waiting = exchange->next;
    server->host = session->host;
    session->host = (SessionHost){server, grant, NULL, listen_to_both};
    session->interrupted = session->closing;
    exchange->response = web_handle(&server->site, &exchange->request);
    session->host = server->host;
    server->api.resume_connection(exchange->connection);
    server->api.run_wait(server->daemon, 0);
}

static bool make_secret(Phrase *secret, Error *error)
{
    uint8_t bytes[WEB_SECRET_BYTES];
    if (!host_random_bytes(bytes, sizeof bytes, error))
        return false;
    *secret = (Phrase){""};
    for (size_t i = 0; i < sizeof bytes; i++)
        phrase_add(secret, "%02x", bytes[i]);
    return true;
}

static void open_browser(WebServer *server)
{
    Error error;
    if (!make_secret(&server->site.ticket, &error) ||
        !host_show_page(
            phrase("http://127.0.0.1:%u/%s", server->port, server->site.ticket.text).text, &error))
        log_alert(session_log(server->site.session), "no browser was opened: %s", error.message);
}

static bool start(WebServer *server, uint16_t port, Error *error)
{
    static const char *const names[] = {MHD_FUNCTIONS(LIBRARY_NAME) NULL};
    if (!host_library_load(LIBRARY_FILE, names, &server->api, error) ||
        !make_secret(&server->site.token, error))
        return false;
    HostSocket listener = host_socket_listen(port, error);
    if (listener == HOST_NO_SOCKET)
        return false;
    server->port = host_socket_port(listener);
    server->daemon = server->api.start_daemon(
        MHD_USE_AUTO | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed,
        NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || error_set(error, "port %u: the web server did not start", port);
}

bool web_is_built_in(void)
{
    return true;
}

bool web_serve(const WebOptions *options, Session *session, Error *error)
{
    WebServer server = {.site = {.session = session, .title = options->title}};
    if (!start(&server, options->port, error))
        return false;
    fprintf(session->output, "The debugger is at http://127.0.0.1:%u/%s/\n", server.port,
            server.site.token.text);
    fflush(session->output);

    /* F12+D interrupts. While the debugger waits, that asks for the page again. */
    for (bool wanted = true; session->debugger && !session->closing;) {
        if (wanted && options->opens_browser)
            open_browser(&server);
        server.api.run_wait(server.daemon, SESSION_IDLE_MS);
        while (server.waiting)
            handle_first_waiting(&server);
        session->interrupted = false;
        if (session->debugger)
            session_idle(session);
        wanted = session->interrupted;
    }
    session->interrupted = false;
    server.api.stop_daemon(server.daemon);
    return true;
}
