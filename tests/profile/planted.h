/* What the profiler's tests share. */
#pragma once

#include "app/program.h"

#define TRACE(name) "'" SOURCE_DIR "/traces/" name ".bin.gz'"
#define PLANTED     " --bios planted.rom --vga-bios none "

/* A name that would be markup, a formula or two cells if it were not kept as text. */
#define AWKWARD_NAME "=1+1,\"a\"<!--<script>&amp;.gz"

/* Writes planted.rom with one of planted.asm's loops; more options for nasm may follow its name. */
void plant(const char *loop);

/* The JSON in a scratch file, or that which a page holds. json_decref() it. */
json_t *json_in(const char *name);
json_t *json_in_page(const char *name);

/* Runs z486xl with these arguments, and returns its report. */
json_t *reported(const char *arguments);

/* By a path such as "frames/0/clocks". They fail the test if there is no such thing. */
json_t *member(json_t *json, const char *path);
json_int_t number_at(json_t *json, const char *path);
const char *text_at(json_t *json, const char *path);

/* Of an object's or an array's numbers. */
json_int_t sum_of(json_t *numbers);

/* What a command prints, as a number. */
long printed(const char *command);
