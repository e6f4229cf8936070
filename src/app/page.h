/* What the commands' JSON, HTML, XML, SVG and CSV files have in common. */
#pragma once

#include <stdio.h>

#include "base/file.h"

/* Escapes printable text for XML and HTML. */
void put_markup(FILE *to, const char *text);

/* As an address that holds the picture itself. */
void put_png_uri(FILE *to, const Bytes *png);

/* Replaces the file in one step. "-" is standard output, and an empty path does nothing. */
typedef void PageWriter(const void *content, FILE *to);
bool page_write(const char *path, PageWriter *write, const void *content, Error *error);
