#include "app/completion.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/arguments.h"
#include "base/alloc.h"

static void offer(const char *partial, const char *before, const char *name, const char *after,
                  const char *meaning)
{
    char *word = alloc_printf("%s%s%s", before, name, after);
    if (strncmp(word, partial, strlen(partial)) == 0)
        printf("%s\t%s\n", word, meaning);
    free(word);
}

static void offer_options(const Command *command, const char *partial)
{
    const Option *table;
    for (unsigned i = 0; (table = arguments_table(command, i)); i++)
        for (const Option *option = table; option->name; option++)
            if (!arguments_overridden(command, option))
                offer(partial, "--", option->name, "", option->help);
    offer(partial, "--", "help", "", "List the options");
    offer(partial, "--", "version", "", "Print the version");
}

static void offer_parameters(const char *partial)
{
    for (const ParamGroup *group = config_param_groups; group->table; group++)
        for (const Param *param = group->table; param->name; param++)
            offer(partial, "", param->name, "=", param->help);
}

/* In an argument as --help shows it, capitals stand for a kind of value, and other words are one.
 */
static void offer_values(const Option *option, const char *partial)
{
    char *forms = alloc_string(option->argument), *rest = forms;
    for (const char *form; (form = strsep(&rest, "|"));) {
        if (strcmp(form, "FILE") == 0 || strcmp(form, "PATH") == 0)
            puts(":files");
        else if (strcmp(form, "DIR") == 0 || strcmp(form, "FOLDER") == 0)
            puts(":folders");
        else if (strncmp(form, "NAME=", strlen("NAME=")) == 0)
            offer_parameters(partial);
        else if (!strpbrk(form, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            offer(partial, "", form, "", "");
    }
    free(forms);
}

void completion_print(CommandList commands, const Command *command, const char *previous,
                      const char *partial)
{
    const Option *option = arguments_find_option(command, previous);
    if (option && option->argument) {
        offer_values(option, partial);
        return;
    }
    if (partial[0] == '-') {
        offer_options(command, partial);
        return;
    }
    for (size_t i = 0; !*previous && i < commands.count; i++)
        if (commands.list[i]->name)
            offer(partial, "", commands.list[i]->name, "", commands.list[i]->summary);
    if (command->max_operands)
        puts(":files");
}
