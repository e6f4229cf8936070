#include "app/man_page.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/arguments.h"

/* Text that stays text for roff, even at the start of a line. */
static void put_text(const char *font, const char *text)
{
    printf("\\f%s", font);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '`')
            fputs("\\(ga", stdout);
        else
            putchar(*text);
    }
    fputs("\\fR", stdout);
}

static void put_after_space(const char *font, const char *text)
{
    if (!text || !*text)
        return;
    putchar(' ');
    put_text(font, text);
}

static void put_usage(const Command *command)
{
    put_text("B", "z486xl");
    put_after_space("B", command->name);
    put_after_space("I", arguments_table(command, 0) ? "[OPTION...]" : NULL);
    put_after_space("I", command->operands);
    putchar('\n');
}

static void put_option_name(const Option *option)
{
    put_text("B", "--");
    put_text("B", option->name);
}

static void put_options(const Option *table)
{
    for (const Option *option = table; option->name; option++) {
        puts(".TP");
        put_option_name(option);
        put_after_space("I", option->argument);
        putchar('\n');
        put_text("R", option->help);
        puts(".");
    }
}

static bool described_before(CommandList commands, size_t place, const Option *table)
{
    const Option *other;
    for (size_t earlier = 0; earlier < place; earlier++)
        for (unsigned i = 0; (other = arguments_table(commands.list[earlier], i)); i++)
            if (other == table)
                return true;
    return false;
}

static void put_command(CommandList commands, size_t place)
{
    const Command *command = commands.list[place];
    const Option *table;
    puts(".SS");
    put_usage(command);
    put_text("R", command->summary);
    puts(".");

    bool shares = false;
    for (unsigned i = 0; (table = arguments_table(command, i)); i++) {
        if (!described_before(commands, place, table))
            continue;
        for (const Option *option = table; option->name; option++) {
            if (arguments_overridden(command, option))
                continue;
            fputs(shares ? ",\n" : "It takes these as above:\n", stdout);
            put_option_name(option);
            shares = true;
        }
    }
    if (shares)
        puts(".");
    for (unsigned i = 0; (table = arguments_table(command, i)); i++)
        if (!described_before(commands, place, table))
            put_options(table);
}

void man_page_fill(CommandList commands)
{
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "%synopsis\n") == 0) {
            for (size_t i = 0; i < commands.count; i++) {
                put_usage(commands.list[i]);
                puts(".br");
            }
        } else if (strcmp(line, "%commands\n") == 0) {
            for (size_t i = 0; i < commands.count; i++)
                put_command(commands, i);
        } else {
            fputs(line, stdout);
        }
    }
}
