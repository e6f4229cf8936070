#include <curl/curl.h>
#include <stdlib.h>

#include "app/mkdisk/dos.h"
#include "base/host/library.h"

enum { CONNECT_SECONDS = 30, STALL_SECONDS = 60, MAX_REDIRECTS = 5 };

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(curl_, easy_cleanup) X(curl_, easy_init) X(curl_, easy_perform) X(curl_, easy_setopt) \
    X(curl_, easy_strerror)
// clang-format on

typedef struct CurlLibrary {
    CURL_FUNCTIONS(LIBRARY_POINTER)
} CurlLibrary;

typedef struct Transfer {
    const Download *download;
    Bytes body;
    Error *error;
    bool stopped; /* by us, with `error` set */
} Transfer;

static size_t take_bytes(char *data, size_t size, size_t count, void *user)
{
    Transfer *transfer = user;
    Bytes *body = &transfer->body;
    size *= count;
    if (body->size + size > transfer->download->limit) {
        transfer->stopped = true;
        file_too_large(transfer->download->url, transfer->download->limit, transfer->error);
        return 0;
    }
    body->data = alloc_resize(body->data, body->size + size + 1);
    memcpy(body->data + body->size, data, size);
    body->size += size;
    return size;
}

static int take_progress(void *user, curl_off_t total, curl_off_t done, UNUSED curl_off_t to_send,
                         UNUSED curl_off_t sent)
{
    Transfer *transfer = user;
    const Download *download = transfer->download;
    transfer->stopped |= !download->progress(download->user, done, total, transfer->error);
    return transfer->stopped;
}

static CURLcode allow_only_https(const CurlLibrary *api, CURL *curl)
{
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    return api->easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https");
#else
    return api->easy_setopt(curl, CURLOPT_PROTOCOLS, (long)CURLPROTO_HTTPS);
#endif
}

static CURLcode perform(const CurlLibrary *api, CURL *curl, Transfer *transfer,
                        char cause[CURL_ERROR_SIZE])
{
    const Download *download = transfer->download;
    api->easy_setopt(curl, CURLOPT_URL, download->url);
    api->easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    api->easy_setopt(curl, CURLOPT_USERAGENT, "z486xl/" Z486XL_VERSION);
    api->easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    api->easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    api->easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    api->easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    api->easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    api->easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    api->easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    api->easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    api->easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    api->easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, take_progress);
    api->easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    api->easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (download->authorities)
        api->easy_setopt(curl, CURLOPT_CAINFO, download->authorities);
    CURLcode result = allow_only_https(api, curl);
    return result == CURLE_OK ? api->easy_perform(curl) : result;
}

bool https_is_available(void)
{
    return true;
}

bool https_get(const Download *download, Bytes *body, Error *error)
{
    static const char *const names[] = {CURL_FUNCTIONS(LIBRARY_NAME) NULL};
    CurlLibrary library, *api = &library;
    if (!host_library_load(LIBRARY_FILE, names, api, error))
        return false;
    Transfer transfer = {download, {alloc_zeroed(1), 0}, .error = error};
    char cause[CURL_ERROR_SIZE] = "";
    CURL *curl = api->easy_init();
    CURLcode result = curl ? perform(api, curl, &transfer, cause) : CURLE_FAILED_INIT;
    api->easy_cleanup(curl);
    if (result == CURLE_OK) {
        *body = transfer.body;
        return true;
    }
    free(transfer.body.data);
    return !transfer.stopped &&
           error_set(error, "%s: %s", download->url, *cause ? cause : api->easy_strerror(result));
}
