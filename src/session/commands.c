#include "session/commands.h"

#include <strings.h>

#include "chipset/gameport.h"

#define KEY_GAP_CLK     (10 * CLOCKS_PER_MS) /* after each press or release of `type` and `key` */
#define TEXT_PERIOD_CLK (5 * CLOCKS_PER_MS)  /* between looks at the screen */

enum { ALL_BUTTONS = Z486XL_MOUSE_LEFT | Z486XL_MOUSE_RIGHT | Z486XL_MOUSE_MIDDLE };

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

static Outcome run_quit(Session *session, UNUSED const Argument *arguments, UNUSED Error *error)
{
    session_stop(session, STOP_QUIT);
    return OUTCOME_DONE;
}

static const char *timing_names(size_t index)
{
    static const char *const names[] = {[TIMING_EXACT] = "exact", [TIMING_FAST] = "fast"};
    return CHOICE_IN(names, index);
}

static Outcome run_timing(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(session_change_timing(session, (Timing)arguments[0].integer, error));
}

static const ScriptCommand commands[] = {
    {"wait", "Let guest time pass", run_wait, .rules = {RULE_NEEDS(TIME, "TIME")},
     .on_trace = true},
    {"wait-text", "Run until the screen shows TEXT, up to TIME (60s)", run_wait_text,
     .rules = {RULE_NEEDS(TEXT, "TEXT"), RULE_MAY_HAVE(TIME, "TIME", "60s")}, .expects = true},
    {"type", "Type TEXT on a US keyboard", run_type, .rules = {RULE_NEEDS(TYPING, "TEXT")}},
    {"key", "Press KEYS, such as ctrl+c, for TIME (100ms)", run_key,
     .rules = {RULE_NEEDS(KEYS, "KEYS"), RULE_MAY_HAVE(TIME, "TIME", "100ms")}},
    {"key-down", "Press KEYS and keep them down", .inputs = keys_down,
     .rules = {RULE_NEEDS(KEYS, "KEYS")}},
    {"key-up", "Let go of KEYS", .inputs = keys_up, .rules = {RULE_NEEDS(KEYS, "KEYS")}},
    {"mouse", "Move the mouse; 1 left + 2 right + 4 middle", .inputs = mouse,
     .rules = {RULE_INTEGER("RIGHT", NULL, INT16_MIN, INT16_MAX),
               RULE_INTEGER("DOWN", NULL, INT16_MIN, INT16_MAX),
               RULE_INTEGER("BUTTONS", "0", 0, ALL_BUTTONS)}},
    {"joystick", "Hold the stick there; buttons 1 + 2 + 4 + 8", .inputs = joystick,
     .rules = {RULE_INTEGER("RIGHT", NULL, INT16_MIN, INT16_MAX),
               RULE_INTEGER("BACK", NULL, INT16_MIN, INT16_MAX),
               RULE_INTEGER("BUTTONS", "0", 0, GAMEPORT_ALL_BUTTONS)}},
    {"release-all", "Let go of every key and button", .inputs = release_all},
    {"reset", "Press the reset button", .inputs = reset},
    {"floppy", "Put another image in drive A, or none", run_floppy,
     .rules = {RULE_NEEDS(INPUT, "FILE")}},
    {"cd", "Put another disc in the CD drive, or none", run_cd,
     .rules = {RULE_NEEDS(INPUT, "FILE")}},
    {"screenshot", "Write the picture as PNG", run_screenshot, .rules = {RULE_OUTPUT(OUTPUT_PNG)},
     .on_trace = true},
    {"print-text", "Print the text screen", .run = run_print_text},
    {"save-state", "Save the machine", run_save_state, .rules = {RULE_OUTPUT(OUTPUT_STATE)}},
    {"load-state", "Load a saved machine", run_load_state, .rules = {RULE_NEEDS(INPUT, "FILE")}},
    {"timing", "Go on under the other timing", run_timing,
     .rules = {RULE_CHOICE("exact|fast", "timing", timing_names)}},

    {"quit", "End the run", .run = run_quit, .on_trace = true, .alias = "q"},
};

static const ScriptCommand *session_command(size_t index)
{
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}

static const char *session_command_name(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index].name : NULL;
}

const CommandSet session_commands = {session_command, session_command_name};
const size_t session_command_count = COUNT_OF(commands);

const ScriptCommand *command_find(const CommandSet *set, const char *name, Error *error)
{
    size_t index = 0;
    for (const ScriptCommand *command; (command = set->at(index)); index++)
        if (command->alias && strcasecmp(command->alias, name) == 0)
            return command;
    if (word_choose(name, set->names, "command", &index, error))
        return set->at(index);
    point_to_help("", error);
    return NULL;
}

Usage command_usage(const ScriptCommand *command)
{
    Usage usage;
    int length = snprintf(usage.text, sizeof usage.text, "%s", command->name);
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS && command->rules[i].kind; i++)
        length += snprintf(usage.text + length, sizeof usage.text - (size_t)length,
                           command->rules[i].preset ? " [%s]" : " %s", command->rules[i].name);
    return usage;
}
