#include "app/page.h"

#include <stdlib.h>

#include "app/outputs.h"
#include "base/host/text.h"

void put_markup(FILE *to, const char *text)
{
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            fprintf(to, "&#%d;", *text);
        else
            fputc(*text, to);
}

void put_png_uri(FILE *to, const Bytes *png)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("data:image/png;base64,", to);
    for (size_t at = 0; at < png->size; at += 3) {
        size_t count = MIN(png->size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)png->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', to);
    }
}

bool page_write(const char *path, PageWriter *write, const void *content, Error *error)
{
    if (!*path)
        return true;
    if (is_stdout(path)) {
        write(content, stdout);
        return (fflush(stdout) == 0 && !ferror(stdout)) ||
               error_from_errno(error, "standard output");
    }
    TextStream page;
    if (!text_stream_open(&page))
        return error_from_errno(error, path);
    write(content, page.file);
    bool ok = text_stream_close(&page) ? file_replace(path, page.text, page.size, error)
                                       : error_from_errno(error, path);
    free(page.text);
    return ok;
}
