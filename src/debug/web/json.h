/* The debugger's values as JSON. */
#pragma once

#include <jansson.h>

#include "base/prose.h"

/* One line of any bytes, such as a file's name or a guest's symbol. */
json_t *web_json_text(const char *text);
/* A list of the lines of a text. */
json_t *web_json_lines(const char *text);

/* For json_pack()'s "I". */
#define JSON_INT(number) ((json_int_t)(number))
