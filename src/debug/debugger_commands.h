/*
 * The debugger's rows of the table in commands.c. A check_ function sees only the text, so that a
 * script can be checked before it runs; a describe_ function serves `help`.
 */
#pragma once

#include "debug/commands.h"
#include "debug/stepping/expression.h"
#include "debug/views/show.h"

typedef Outcome CommandFn(Session *session, const Argument *arguments, Error *error);
CommandFn run_step, run_back, run_continue, run_reverse_continue, run_goto, run_break, run_delete,
    run_why, run_show, run_print, run_dump, run_disassemble, run_picture, run_timing, run_detach;

typedef bool CheckFn(const char *text, Error *error);
CheckFn check_motion, check_clock, check_break, check_why, check_print, check_dump,
    check_disassemble;

typedef void DescribeFn(FILE *out);
DescribeFn describe_motion, describe_clock, describe_break, describe_places, describe_expressions,
    describe_pictures;

Choices timing_names, picture_names;
