/* What the host's libraries do with text. */
#pragma once

#include <stdio.h>

#include "base/bits.h"

/* Both return the length of the result, or -1 if the text is not valid or does not fit. */
ptrdiff_t host_to_utf16(const char *text, uint16_t *units, size_t room);
ptrdiff_t host_from_utf16(const uint16_t *units, size_t count, char *text, size_t room);

/* While on, the C library and others take this thread's multibyte text for UTF-8. */
void host_use_utf8(bool on);

/* With the wildcards *, ? and [set], in any letter case. */
bool host_name_matches(const char *name, const char *pattern);

/* A stream that collects what is written to it. It must not move while it is open. */
typedef struct TextStream {
    FILE *file;
    char *text; /* valid after closing; free() it even if that failed */
    size_t size;
} TextStream;

/* Both set errno if they fail. */
bool text_stream_open(TextStream *stream);
bool text_stream_close(TextStream *stream);
