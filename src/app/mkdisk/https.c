#include <curl/curl.h>
#include <stdlib.h>

#include "app/mkdisk/dos.h"

enum { CONNECT_SECONDS = 30, STALL_SECONDS = 60, MAX_REDIRECTS = 5 };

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

static CURLcode allow_only_https(CURL *curl)
{
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    return curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https");
#else
    return curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)CURLPROTO_HTTPS);
#endif
}

static CURLcode perform(CURL *curl, Transfer *transfer, char cause[CURL_ERROR_SIZE])
{
    const Download *download = transfer->download;
    curl_easy_setopt(curl, CURLOPT_URL, download->url);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "z486xl/" Z486XL_VERSION);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, take_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (download->authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, download->authorities);
    CURLcode result = allow_only_https(curl);
    return result == CURLE_OK ? curl_easy_perform(curl) : result;
}

bool https_is_available(void)
{
    return true;
}

bool https_get(const Download *download, Bytes *body, Error *error)
{
    Transfer transfer = {download, {alloc_zeroed(1), 0}, .error = error};
    char cause[CURL_ERROR_SIZE] = "";
    CURL *curl = curl_easy_init();
    CURLcode result = curl ? perform(curl, &transfer, cause) : CURLE_FAILED_INIT;
    curl_easy_cleanup(curl);
    if (result == CURLE_OK) {
        *body = transfer.body;
        return true;
    }
    free(transfer.body.data);
    return !transfer.stopped &&
           error_set(error, "%s: %s", download->url, *cause ? cause : curl_easy_strerror(result));
}
