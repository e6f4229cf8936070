#include "debug/commands.h"

#include <strings.h>

#include "debug/debugger_commands.h"

#define KEY_GAP_CLK     (10 * CLOCKS_PER_MS) /* after each press or release of `type` and `key` */
#define TEXT_PERIOD_CLK (5 * CLOCKS_PER_MS)  /* between looks at the screen */

enum { ALL_BUTTONS = MOUSE_LEFT | MOUSE_RIGHT | MOUSE_MIDDLE };

static Outcome run_wait(Session *session, const Argument *arguments, UNUSED Error *error)
{
    session_run(session, arguments[0].time);
    return OUTCOME_DONE;
}

/* The machine drops a row's trailing blanks, but a prompt that ends in one is still on screen. */
static bool screen_shows(Machine *machine, const char *text)
{
    const char *screen = z486xl_machine_text(machine);
    size_t length = strlen(text), bare = length;
    while (bare && text[bare - 1] == ' ')
        bare--;
    for (const char *at = screen; *at; at++)
        if (strncmp(at, text, bare) == 0) {
            size_t blanks = strspn(at + bare, " ");
            if (bare + blanks >= length || at[bare + blanks] == '\n')
                return true;
        }
    return false;
}

static Outcome run_wait_text(Session *session, const Argument *arguments, Error *error)
{
    const char *text = arguments[0].text;
    Clock left = arguments[1].time;
    while (!screen_shows(session->machine, text)) {
        if (!session_going(session)) {
            error_set(error, "the run stopped (%s) before the screen showed \"%s\"",
                      session->stop ? session_stop_name(session) : "break", text);
            return OUTCOME_UNMET;
        }
        if (!left) {
            error_set(error, "the screen did not show \"%s\" within %s", text, arguments[1].text);
            return OUTCOME_UNMET;
        }
        Clock step = MIN(left, TEXT_PERIOD_CLK);
        session_run(session, step);
        left -= step;
    }
    return OUTCOME_DONE;
}

/* Keys go down in order, and come up in the opposite order. */
static unsigned chord_inputs(const Chord *chord, bool down, Input inputs[CHORD_MAX_KEYS])
{
    for (unsigned i = 0; i < chord->count; i++)
        inputs[i] = (Input){INPUT_KEY, .usage = chord->usages[down ? i : chord->count - 1 - i],
                            .down = down};
    return chord->count;
}

static void move_keys(Session *session, const Chord *chord, bool down)
{
    Input inputs[CHORD_MAX_KEYS];
    unsigned count = chord_inputs(chord, down, inputs);
    for (unsigned i = 0; i < count && !session->stop; i++) {
        session_input(session, inputs[i]);
        session_run(session, KEY_GAP_CLK);
    }
}

static void press(Session *session, const Chord *chord, Clock hold)
{
    move_keys(session, chord, true);
    session_run(session, MAX(hold, KEY_GAP_CLK) - KEY_GAP_CLK);
    move_keys(session, chord, false);
}

static Outcome run_type(Session *session, const Argument *arguments, UNUSED Error *error)
{
    Chord chord;
    for (const char *c = arguments[0].text; chord_for_character(*c, &chord); c++)
        press(session, &chord, 0);
    return OUTCOME_DONE;
}

static Outcome run_key(Session *session, const Argument *arguments, UNUSED Error *error)
{
    press(session, &arguments[0].chord, arguments[1].time);
    return OUTCOME_DONE;
}

static unsigned keys_down(const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    return chord_inputs(&arguments[0].chord, true, inputs);
}

static unsigned keys_up(const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    return chord_inputs(&arguments[0].chord, false, inputs);
}

static unsigned pointing(InputKind kind, const Argument *arguments, Input *input)
{
    *input = (Input){kind, .x = arguments[0].integer, .y = arguments[1].integer,
                     .buttons = (unsigned)arguments[2].integer};
    return 1;
}

static unsigned mouse(const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    return pointing(INPUT_MOUSE, arguments, inputs);
}

static unsigned joystick(const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    return pointing(INPUT_JOYSTICK, arguments, inputs);
}

static unsigned release_all(UNUSED const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    *inputs = (Input){.kind = INPUT_RELEASE_ALL};
    return 1;
}

static unsigned reset(UNUSED const Argument *arguments, Input inputs[CHORD_MAX_KEYS])
{
    *inputs = (Input){.kind = INPUT_RESET};
    return 1;
}

static Outcome run_floppy(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_change_floppy(session, arguments[0].text, error));
}

static Outcome run_cd(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_change_cd(session, arguments[0].text, error));
}

static Outcome run_screenshot(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_screenshot(session, arguments[0].text, error));
}

static Outcome run_print_text(Session *session, UNUSED const Argument *arguments,
                              UNUSED Error *error)
{
    fputs(z486xl_machine_text(session->machine), session->output);
    return OUTCOME_DONE;
}

static Outcome run_save_state(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_save_state(session, arguments[0].text, error));
}

static Outcome run_load_state(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_load_state(session, arguments[0].text, error));
}

static bool check_help(const char *name, Error *error)
{
    return !*name || debug_command_find(name, error);
}

static Outcome run_help(Session *session, const Argument *arguments, Error *error)
{
    FILE *out = session->output;
    const DebugCommand *chosen = debug_command_find(arguments[0].text, error);
    for (const DebugCommand *command = debug_commands; command->name; command++)
        if (!chosen || command == chosen)
            fprintf(out, "%-29s %s\n", debug_command_usage(command).text, command->help);
    if (chosen && chosen->alias)
        fprintf(out, "Short form: %s\n", chosen->alias);
    if (chosen && chosen->describe)
        chosen->describe(out);
    *error = (Error){0};
    return OUTCOME_DONE;
}

static Outcome run_quit(Session *session, UNUSED const Argument *arguments, UNUSED Error *error)
{
    session_stop(session, STOP_QUIT);
    return OUTCOME_DONE;
}

#define NEEDS(type, title)                                                                         \
    {                                                                                              \
        .kind = ARGUMENT_##type, .name = (title)                                                   \
    }
#define MAY_HAVE(type, title, text)                                                                \
    {                                                                                              \
        .kind = ARGUMENT_##type, .name = (title), .preset = (text)                                 \
    }
#define INTEGER(title, text, low, high)                                                            \
    {                                                                                              \
        ARGUMENT_INTEGER, title, text, .min = (low), .max = (high)                                 \
    }
#define CHOICE(title, what, choices)                                                               \
    {                                                                                              \
        .kind = ARGUMENT_CHOICE, .name = (title), .noun = (what), .words = (choices)               \
    }
#define WORDS(title, checker, choices)                                                             \
    {                                                                                              \
        .kind = ARGUMENT_WORDS, .name = (title), .words = (choices), .check = (checker)            \
    }

const DebugCommand debug_commands[] = {
    {"wait", "Let guest time pass", run_wait, .rules = {NEEDS(TIME, "TIME")},
     .needs = NEEDS_NOTHING},
    {"wait-text", "Run until the screen shows TEXT, up to TIME (60s)", run_wait_text,
     .rules = {NEEDS(TEXT, "TEXT"), MAY_HAVE(TIME, "TIME", "60s")}, .expects = true},
    {"type", "Type TEXT on a US keyboard", run_type, .rules = {NEEDS(TYPING, "TEXT")}},
    {"key", "Press KEYS, such as ctrl+c, for TIME (100ms)", run_key,
     .rules = {NEEDS(KEYS, "KEYS"), MAY_HAVE(TIME, "TIME", "100ms")}},
    {"key-down", "Press KEYS and keep them down", .inputs = keys_down,
     .rules = {NEEDS(KEYS, "KEYS")}},
    {"key-up", "Let go of KEYS", .inputs = keys_up, .rules = {NEEDS(KEYS, "KEYS")}},
    {"mouse", "Move the mouse; 1 left + 2 right + 4 middle", .inputs = mouse,
     .rules = {INTEGER("RIGHT", NULL, INT16_MIN, INT16_MAX),
               INTEGER("DOWN", NULL, INT16_MIN, INT16_MAX),
               INTEGER("BUTTONS", "0", 0, ALL_BUTTONS)}},
    {"joystick", "Hold the stick there; buttons 1 + 2 + 4 + 8", .inputs = joystick,
     .rules = {INTEGER("RIGHT", NULL, INT16_MIN, INT16_MAX),
               INTEGER("BACK", NULL, INT16_MIN, INT16_MAX),
               INTEGER("BUTTONS", "0", 0, GAMEPORT_ALL_BUTTONS)}},
    {"release-all", "Let go of every key and button", .inputs = release_all},
    {"reset", "Press the reset button", .inputs = reset},
    {"floppy", "Put another image in drive A, or none", run_floppy,
     .rules = {NEEDS(INPUT, "FILE")}},
    {"cd", "Put another disc in the CD drive, or none", run_cd, .rules = {NEEDS(INPUT, "FILE")}},
    {"screenshot", "Write the picture as PNG", run_screenshot, .rules = {NEEDS(OUTPUT, "FILE")},
     .needs = NEEDS_NOTHING},
    {"print-text", "Print the text screen", .run = run_print_text},
    {"save-state", "Save the machine", run_save_state, .rules = {NEEDS(OUTPUT, "FILE")}},
    {"load-state", "Load a saved machine", run_load_state, .rules = {NEEDS(INPUT, "FILE")}},
    {"timing", "Go on under the other timing", run_timing,
     .rules = {CHOICE("exact|fast", "timing", timing_names)}},

    {"step", "Go forwards by N clocks, or N of another unit", run_step,
     .rules = {WORDS("[N] [UNIT]", check_motion, motion_words)}, .needs = NEEDS_DEBUGGER,
     .alias = "s", .repeats = true, .describe = describe_motion},
    {"back", "Go backwards likewise", run_back,
     .rules = {WORDS("[N] [UNIT]", check_motion, motion_words)}, .needs = NEEDS_DEBUGGER,
     .alias = "r", .repeats = true, .describe = describe_motion},
    {"continue", "Run to a breakpoint", run_continue, .needs = NEEDS_DEBUGGER, .alias = "c",
     .repeats = true},
    {"reverse-continue", "Run backwards to a breakpoint", run_reverse_continue,
     .needs = NEEDS_DEBUGGER, .alias = "rc", .repeats = true},
    {"goto", "Go to a clock, past any breakpoint", run_goto,
     .rules = {WORDS("CLOCK", check_clock, NULL)}, .needs = NEEDS_DEBUGGER,
     .describe = describe_clock},
    {"break", "Set a breakpoint", run_break,
     .rules = {WORDS("WHAT [if CONDITION]", check_break, breakpoint_words)},
     .needs = NEEDS_DEBUGGER, .alias = "b", .describe = describe_break},
    {"delete", "Delete breakpoint N, or all", run_delete,
     .rules = {INTEGER("N", "0", 0, INT32_MAX)}, .needs = NEEDS_DEBUGGER},
    {"why", "Follow the present stall to its root", run_why,
     .rules = {WORDS("[STAGE]", check_why, motion_place_name)}, .needs = NEEDS_DEBUGGER,
     .describe = describe_places},
    {"show", "Print a view, such as pipeline", run_show,
     .rules = {CHOICE("VIEW", "view", view_names)}, .needs = NEEDS_DEBUGGER, .describe = view_list},
    {"print", "Work out an expression", run_print,
     .rules = {WORDS("EXPRESSION", check_print, expression_names)}, .needs = NEEDS_DEBUGGER,
     .alias = "p", .describe = describe_expressions},
    {"dump", "Print N bytes of memory (64)", run_dump,
     .rules = {WORDS("ADDRESS [N]", check_dump, expression_names)}, .needs = NEEDS_DEBUGGER,
     .alias = "x", .describe = describe_expressions},
    {"disassemble", "List N instructions (10)", run_disassemble,
     .rules = {WORDS("[ADDRESS [N]]", check_disassemble, expression_names)},
     .needs = NEEDS_DEBUGGER, .alias = "u", .describe = describe_expressions},
    {"picture", "Write a Voodoo buffer or texture as PNG", run_picture,
     .rules = {CHOICE("WHICH", "picture", picture_names), NEEDS(OUTPUT, "FILE")},
     .needs = NEEDS_DEBUGGER, .describe = describe_pictures},
    {"detach", "Leave the debugger, and let the machine run", .run = run_detach},

    {"help", "List the commands, or describe one", run_help,
     .rules = {WORDS("[COMMAND]", check_help, debug_command_names)}, .needs = NEEDS_NOTHING,
     .alias = "h"},
    {"quit", "End the run", .run = run_quit, .needs = NEEDS_NOTHING, .alias = "q"},
    {0},
};

const char *debug_command_names(size_t index)
{
    return debug_commands[index].name;
}

const DebugCommand *debug_command_find(const char *name, Error *error)
{
    for (const DebugCommand *command = debug_commands; command->name; command++)
        if (command->alias && strcasecmp(command->alias, name) == 0)
            return command;
    size_t index;
    if (word_choose(name, debug_command_names, "command", &index, error))
        return &debug_commands[index];
    point_to_help("", error);
    return NULL;
}

Usage debug_command_usage(const DebugCommand *command)
{
    Usage usage;
    int length = snprintf(usage.text, sizeof usage.text, "%s", command->name);
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS && command->rules[i].kind; i++)
        length += snprintf(usage.text + length, sizeof usage.text - (size_t)length,
                           command->rules[i].preset ? " [%s]" : " %s", command->rules[i].name);
    return usage;
}
