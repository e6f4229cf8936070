/*
 * Hardware parameters, as `--set NAME=VALUE` reaches them. A block keeps its parameters in a
 * struct of uint32_t and describes that struct in one table, which ends with a NULL name.
 */
#pragma once

#include "base/error.h"
#include "base/state.h"

typedef struct Param {
    const char *name; /* with its block: "sst.rob" */
    size_t offset;
    uint32_t board; /* the default */
    uint32_t min, max;
    bool power_of_two;
    const char *help;
} Param;

void params_reset(const Param *table, void *values);

/* NULL if the table has no such name. Letter case is ignored. */
const Param *param_find(const Param *table, const char *name);

/* Parses a decimal value and checks its range. */
bool param_set(const Param *param, void *values, const char *text, Error *error);

/* Loading checks every range. */
void params_serialize(const Param *table, void *values, State *state);
