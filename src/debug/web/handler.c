#include "debug/web/handler.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "debug/web/api.h"

enum {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_GONE = 410,
    HTTP_TOO_LARGE = 413,
};

#define TYPE_html "text/html; charset=utf-8"
#define TYPE_css  "text/css; charset=utf-8"
#define TYPE_js   "text/javascript; charset=utf-8"
#define TYPE_svg  "image/svg+xml"

#define X(name, extension)                                                                         \
    extern const uint8_t page_##name##_##extension[];                                              \
    extern const size_t page_##name##_##extension##_bytes;
PAGE_FILES
#undef X

static const struct {
    const char *name, *type;
    const uint8_t *data;
    const size_t *size;
} files[] = {
#define X(name, extension)                                                                         \
    {#name "." #extension, TYPE_##extension, page_##name##_##extension,                            \
     &page_##name##_##extension##_bytes},
    PAGE_FILES
#undef X
};

typedef struct Route {
    const char *path;
    WebRequestKind kind;
    ApiFunction *function;
} Route;

static const Route routes[] = {
    {"api/run", WEB_COMMAND, api_run},
    {"api/stop", WEB_IMMEDIATE, api_stop},
    {"api/progress", WEB_IMMEDIATE, api_progress},
    {"api/state", WEB_VIEW, api_state},
    {"api/complete", WEB_VIEW, api_complete},
    {"api/show", WEB_VIEW, api_show},
    {"api/pipeline", WEB_VIEW, api_pipeline},
    {"api/slots", WEB_VIEW, api_slots},
    {"api/why", WEB_VIEW, api_why},
    {"api/timeline", WEB_VIEW, api_timeline},
    {"api/picture", WEB_VIEW, api_picture},
    {"api/commands", WEB_VIEW, api_commands},
    {"api/heat", WEB_VIEW, api_heat},
    {"api/code", WEB_VIEW, api_code},
    {"api/backtrace", WEB_VIEW, api_backtrace},
    {"api/memory", WEB_VIEW, api_memory},
    {"api/pixel", WEB_VIEW, api_pixel},
    {"api/sender", WEB_VIEW, api_sender},
};

static WebResponse text_response(unsigned status, const char *text)
{
    return (WebResponse){status, "text/plain; charset=utf-8",
                         .body = {(uint8_t *)alloc_string(text), strlen(text)}};
}

/* What follows "/SECRET" in the path, or NULL. Its time does not tell how much matched. */
static const char *after_secret(const char *path, const char *secret)
{
    size_t length = strlen(secret);
    if (!length || *path++ != '/' || strlen(path) < length)
        return NULL;
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (uint8_t)(path[i] ^ secret[i]);
    return difference ? NULL : path + length;
}

/* Any other name may be a stranger's that resolves to us. A tunnel may change the port. */
static bool is_loopback_name(const char *host)
{
    size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    Phrase name = phrase("%.*s", (int)length, host);
    return !port[strspn(port, "0123456789")] &&
           (strcmp(name.text, "127.0.0.1") == 0 || strcasecmp(name.text, "localhost") == 0);
}

static bool is_from_our_page(const WebRequest *request)
{
    return request->host && is_loopback_name(request->host) &&
           (!request->origin ||
            strcasecmp(request->origin, phrase("http://%s", request->host).text) == 0);
}

/* The path below the token's folder, or NULL for a request that must be refused. */
static const char *admitted_path(const WebSite *site, const WebRequest *request)
{
    const char *rest = after_secret(request->path, site->token.text);
    return is_from_our_page(request) && rest && *rest == '/' ? rest + 1 : NULL;
}

static const Route *find_route(const char *path)
{
    for (const Route *route = routes; path && route < routes + COUNT_OF(routes); route++)
        if (strcmp(path, route->path) == 0)
            return route;
    return NULL;
}

WebRequestKind web_request_kind(const WebSite *site, const WebRequest *request)
{
    const Route *route = find_route(admitted_path(site, request));
    return route ? route->kind : WEB_IMMEDIATE;
}

static WebResponse serve_file(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size = *files[i].size;
        if (strcmp(name, files[i].name) == 0)
            return (WebResponse){HTTP_OK, files[i].type,
                                 .body = {memcpy(alloc_zeroed(size), files[i].data, size), size}};
    }
    return text_response(HTTP_NOT_FOUND, "There is no such file.");
}

static WebResponse call_api(WebSite *site, const Route *route, json_t *arguments)
{
    Session *session = site->session;
    ApiCall call = {site, session->debugger, debugger_target(session->debugger),
                    .arguments = arguments};
    call.debugger->drops_interrupted_answers |= route->kind == WEB_VIEW;
    json_t *answer = route->function(&call);
    if (route->kind == WEB_VIEW) {
        call.debugger->drops_interrupted_answers = false;
        if (session->interrupted) {
            json_decref(answer);
            answer = json_null();
        }
    }
    if (route->kind != WEB_IMMEDIATE)
        session->interrupted = false;
    if (call.binary.data) {
        json_decref(answer);
        return (WebResponse){HTTP_OK, "application/octet-stream", .body = call.binary};
    }
    if (!answer)
        return text_response(HTTP_BAD_REQUEST, call.error.message);
    char *text = json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(answer);
    return (WebResponse){HTTP_OK, "application/json", .body = {(uint8_t *)text, strlen(text)}};
}

static WebResponse serve_api(WebSite *site, const Route *route, Bytes body)
{
    if (body.size > WEB_MAX_BODY_BYTES)
        return text_response(
            HTTP_TOO_LARGE,
            phrase("The request is longer than the limit of %d bytes.", WEB_MAX_BODY_BYTES).text);
    if (!site->session->debugger)
        return text_response(HTTP_GONE, "The debugger has detached.");
    json_t *arguments = json_loadb((const char *)body.data, body.size, 0, NULL);
    WebResponse response = json_is_object(arguments)
                               ? call_api(site, route, arguments)
                               : text_response(HTTP_BAD_REQUEST, "The body is not a JSON object.");
    json_decref(arguments);
    return response;
}

static bool takes_ticket(WebSite *site, const WebRequest *request)
{
    const char *rest = after_secret(request->path, site->ticket.text);
    if (!rest || *rest || !request->from_user || !is_from_our_page(request))
        return false;
    site->ticket = (Phrase){""};
    return true;
}

WebResponse web_handle(WebSite *site, const WebRequest *request)
{
    if (takes_ticket(site, request)) {
        WebResponse redirect = text_response(HTTP_SEE_OTHER, "");
        redirect.location = phrase("/%s/", site->token.text);
        return redirect;
    }
    const char *path = admitted_path(site, request);
    if (!path)
        return text_response(HTTP_FORBIDDEN, "Open the whole address that z486xl printed.");
    const Route *route = find_route(path);
    if (strcmp(request->method, route ? "POST" : "GET") != 0)
        return text_response(HTTP_BAD_METHOD, route ? "Use POST." : "Use GET.");
    return route ? serve_api(site, route, request->body) : serve_file(*path ? path : "index.html");
}
