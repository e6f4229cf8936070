#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/arguments.h"
#include "app/completion.h"
#include "app/man_page.h"
#include "app/window/window.h"
#include "base/host/signals.h"
#include "base/host/system.h"

/* The first runs when the command line names no other. */
static const Command *const commands[] = {
    &boot_command,   &play_command,    &debug_command,       &profile_command, &sweep_command,
    &replay_command, &regress_command, &diff_events_command, &mkdisk_command,  &params_command,
};

static const Command *find_command(const char *word)
{
    for (size_t i = 0; word && i < COUNT_OF(commands); i++)
        if (commands[i]->name && strcmp(commands[i]->name, word) == 0)
            return commands[i];
    return NULL;
}

static bool has_word(char **words, const char *wanted)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, wanted) == 0)
            return true;
    return false;
}

static void print_usage(const Command *command)
{
    enum { SUMMARY_COLUMN = 30 };
    int width = command->name ? printf("  z486xl %s %s", command->name, command->operands)
                              : printf("  z486xl %s", command->operands);
    printf("%*s %s\n", MAX(SUMMARY_COLUMN - width, 0), "", command->summary);
}

static void print_help(const Command *command)
{
    puts("Usage:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!command->name || commands[i] == command)
            print_usage(commands[i]);
    if (!command->name)
        puts("\nEach command has its own --help. The options for booting:");
    arguments_print_help(command);
}

/* Such as a mistyped command, which would else be taken for the disk. */
static bool is_unknown_word(const char *word)
{
    return word && *word && *word != '-' && !strpbrk(word, "./") && !file_exists(word);
}

static Status run_command(const Command *command, char **words, Window **window, Error *error)
{
    Invocation invocation;
    Status status = STATUS_UNUSABLE;
    if (!command->name && is_unknown_word(*words)) {
        error_set(error, "%s: no such file or command; --help lists the commands", *words);
        return status;
    }
    if (arguments_parse(command, words, &invocation, error)) {
        invocation.window = window;
        status = command->run(&invocation, error);
    }
    arguments_free(&invocation);
    return status;
}

/* A game that is dropped on the window is played in that window, after the command has ended. */
static Status run_in_one_window(const Command *command, char **words, Error *error)
{
    Window *window = NULL;
    Status status = run_command(command, words, &window, error);
    for (char *path; window && (path = window_take_next_game(window)); free(path)) {
        if (status != STATUS_DONE && *error->message)
            fprintf(stderr, "z486xl: %s\n", error->message);
        char *next[] = {"--mute", "--", path, NULL};
        status = run_command(&play_command, next + !has_word(words, "--mute"), &window, error);
    }
    window_close(window);
    return status;
}

/* What the files in packaging/ ask for. Neither form is for users, so --help leaves them out. */
static bool serve_packaging(int argc, char **argv)
{
    CommandList all = {commands, COUNT_OF(commands)};
    if (argc == 2 && strcmp(argv[1], "--fill-man-page") == 0) {
        man_page_fill(all);
        return true;
    }
    if (argc == 5 && strcmp(argv[1], "--complete") == 0) {
        const Command *command = find_command(argv[2]);
        completion_print(all, command ? command : commands[0], argv[3], argv[4]);
        return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    host_start_program();
    if (serve_packaging(argc, argv))
        return STATUS_DONE;

    char **words = argv + (argc > 0);
    const Command *command = find_command(*words);
    if (command)
        words++;
    else if (host_is_desktop_program() && argc == 2 && file_exists(*words))
        command = &play_command; /* it was dropped on the program */
    else
        command = commands[0];

    if (has_word(words, "--help") || has_word(words, "-h")) {
        print_help(command);
        return STATUS_DONE;
    }
    if (has_word(words, "--version")) {
        puts("z486xl " Z486XL_VERSION);
        return STATUS_DONE;
    }

    host_survive_write_errors();
    Error error = {0};
    Status status = run_in_one_window(command, words, &error);
    /* A reader that has closed its pipe has had all that it wanted. */
    const char *cause = fflush(stdout) != 0 ? strerror(errno) : "part of it was lost";
    if (ferror(stdout) && status != STATUS_UNUSABLE && host_caught_signal() != HOST_SIGNAL_END) {
        error_set(&error, "standard output could not be written: %s", cause);
        status = STATUS_UNUSABLE;
    }
    if (status != STATUS_DONE && error.message[0])
        host_report_failure(error.message);
    return (int)status;
}
