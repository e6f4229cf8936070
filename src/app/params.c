/* `z486xl params`: what --set can change. */
#include <stdio.h>

#include "app/command.h"

static Status list_params(UNUSED Invocation *invocation, UNUSED Error *error)
{
    printf("%-26s %7s  %-14s %s\n", "NAME", "BOARD", "RANGE", "MEANING");
    for (const ParamGroup *group = config_param_groups; group->table; group++)
        for (const Param *param = group->table; param->name; param++) {
            char range[32];
            snprintf(range, sizeof range, "%u-%u", param->min, param->max);
            printf("%-26s %7u  %-14s %s%s\n", param->name, param->board, range, param->help,
                   param->power_of_two ? " (a power of two)" : "");
        }
    return STATUS_DONE;
}

const Command params_command = {
    .name = "params",
    .operands = "",
    .summary = "List the hardware parameters that --set changes",
    .run = list_params,
};
