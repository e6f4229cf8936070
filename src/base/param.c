#include "base/param.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static uint32_t *value_of(const Param *param, void *values)
{
    return (uint32_t *)((char *)values + param->offset);
}

static bool allowed(const Param *param, uint64_t value)
{
    return value >= param->min && value <= param->max &&
           !(param->power_of_two && (value & (value - 1)));
}

void params_reset(const Param *table, void *values)
{
    for (const Param *param = table; param->name; param++)
        *value_of(param, values) = param->board;
}

const Param *param_find(const Param *table, const char *name)
{
    for (const Param *param = table; param->name; param++)
        if (strcasecmp(param->name, name) == 0)
            return param;
    return NULL;
}

bool param_set(const Param *param, void *values, const char *text, Error *error)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || !allowed(param, value))
        return error_set(error, "%s must be %s from %u to %u, not \"%s\"", param->name,
                         param->power_of_two ? "a power of two" : "a whole number", param->min,
                         param->max, text);
    *value_of(param, values) = (uint32_t)value;
    return true;
}

void params_serialize(const Param *table, void *values, State *state)
{
    for (const Param *param = table; param->name; param++) {
        uint32_t *value = value_of(param, values);
        STATE_VALUE(state, param->name, *value);
        if (!state_require(state, allowed(param, *value), param->name))
            *value = param->board;
    }
}
