#include "debug/debugger_commands.h"

#include <inttypes.h>
#include <stdlib.h>

#include "debug/stepping/expression.h"
#include "debug/views/backtrace.h"
#include "debug/views/code.h"
#include "debug/views/show.h"
#include "debug/views/why.h"

enum { USUAL_BYTES = 64, USUAL_INSNS = 10, MOST_LISTED = 0x10000 };

typedef void MoveFunction(Debugger *debugger, const Motion *motion);

static Outcome go(Session *session, MoveFunction *move, const Motion *motion, Error *error)
{
    Debugger *debugger = session->debugger;
    const Target *target = debugger_target(debugger);
    if (!debug_motion_check(motion, target, error) ||
        !debug_breakpoints_check(&debugger->breakpoints, target, error))
        return OUTCOME_FAILED;
    move(debugger, motion);
    debugger_print_stop(debugger);
    return OUTCOME_DONE;
}

static Outcome go_as_told(Session *session, MoveFunction *move, const char *text, Error *error)
{
    Motion motion;
    return debug_motion_parse(text, &motion, error) ? go(session, move, &motion, error)
                                                    : OUTCOME_FAILED;
}

static bool check_motion(const char *text, Error *error)
{
    return debug_motion_parse(text, &(Motion){0}, error);
}

static Outcome run_step(Session *session, const Argument *arguments, Error *error)
{
    return go_as_told(session, debugger_step, arguments[0].text, error);
}

static Outcome run_back(Session *session, const Argument *arguments, Error *error)
{
    return go_as_told(session, debugger_back, arguments[0].text, error);
}

static Outcome run_continue(Session *session, UNUSED const Argument *arguments, Error *error)
{
    return go(session, debugger_step, &MOTION_ENDLESS, error);
}

static Outcome run_reverse_continue(Session *session, UNUSED const Argument *arguments,
                                    Error *error)
{
    return go(session, debugger_back, &MOTION_ENDLESS, error);
}

static void describe_places(FILE *out)
{
    words_print(out, "stages", debug_motion_place_name);
}

static void describe_motion(FILE *out)
{
    prose(out, "clock",
          "One clock of the 100 MHz board. This is the default. A time may stand for so many: step "
          "2ms.");
    prose(out, "insn", "An instruction, or the way into an interrupt's handler.");
    prose(out, "call", "An instruction, with all that it calls and any interrupt.");
    prose(out, "return", "Out of the present routine.");
    prose(out, "command", "To where a Voodoo command begins; `triangle` counts only those.");
    prose(out, "pixel", "To where a triangle's pixel leaves the pipeline.");
    prose(out, "swap", "To where the buffers change places.");
    prose(out, "frame", "To the next swap, or to where a program flips the VGA's page.");
    prose(out, "stall",
          "To where a stall begins. Reasons, stages and a least length may follow: step stall "
          "join texture_miss 30clk.");
    words_print(out, "reasons", debug_motion_reason_name);
    describe_places(out);
}

/* A time since power-on, such as 2s, or an expression. */
static bool parse_clock(const char *text, const Target *target, Clock *clock, Error *error)
{
    Error unused;
    return parse_time(text, clock, &unused) ||
           debug_expression_evaluate(text, target, clock, error);
}

static bool check_clock(const char *text, Error *error)
{
    return parse_clock(text, NULL, &(Clock){0}, error);
}

static Outcome run_goto(Session *session, const Argument *arguments, Error *error)
{
    Clock clock;
    if (!parse_clock(arguments[0].text, debugger_target(session->debugger), &clock, error) ||
        (clock > LONGEST_TIME && !error_set(error, "there is no clock %" PRId64, (int64_t)clock)))
        return OUTCOME_FAILED;
    debugger_go_to(session->debugger, clock);
    debugger_print_stop(session->debugger);
    return OUTCOME_DONE;
}

static void describe_clock(FILE *out)
{
    prose(out, "clock",
          "A time since power-on, such as 4s, or an expression, such as clock - 100.");
}

static bool check_break(const char *text, Error *error)
{
    return debug_breakpoint_parse(text, NULL, &(Breakpoint){0}, error);
}

static Outcome run_break(Session *session, const Argument *arguments, Error *error)
{
    Debugger *debugger = session->debugger;
    Breakpoint breakpoint;
    if (!debug_breakpoint_parse(arguments[0].text, debugger_target(debugger), &breakpoint, error) ||
        !debugger_add_breakpoint(debugger, &breakpoint, error))
        return OUTCOME_FAILED;
    uint32_t unused;
    bool is_pending = !debug_breakpoint_address(&breakpoint, debugger_target(debugger), &unused);
    fprintf(session->output, "Breakpoint %u: %s%s.\n", breakpoint.number,
            debug_breakpoint_describe(&breakpoint).text,
            is_pending ? ", once its program is loaded" : "");
    return OUTCOME_DONE;
}

static void describe_expressions(FILE *out)
{
    prose(out, "expressions",
          "As in C. [ADDRESS] is a dword of memory, beside word[...] and byte[...]. An address is "
          "linear, or else F000:FFF0 in hexadecimal, or ds:si. A symbol, or FILE:LINE, stands for "
          "its address.");
    words_print(out, "names", debug_expression_names);
}

static void describe_break(FILE *out)
{
    fputs("  [code] ADDRESS                  Before the instruction there\n"
          "  read|write|access ADDRESS [N]   After an instruction has used one of N bytes\n"
          "  port PORT [N]                   After one of N ports is read or written\n"
          "  int VECTOR                      At the first instruction of its handler\n"
          "  register NAME                   When the Voodoo accepts a write to it\n"
          "  pixel X,Y                       When the Voodoo writes it, in either buffer\n"
          "  triangle N                      When the Voodoo begins triangle N\n"
          "  if CONDITION                    When the condition becomes true\n",
          out);
    describe_expressions(out);
}

static Outcome run_delete(Session *session, const Argument *arguments, Error *error)
{
    Debugger *debugger = session->debugger;
    if (arguments[0].integer)
        return outcome_of(
            debugger_delete_breakpoint(debugger, (unsigned)arguments[0].integer, error));
    while (debugger->breakpoints.count)
        debugger_delete_breakpoint(debugger, debugger->breakpoints.list[0].number, error);
    return OUTCOME_DONE;
}

static bool parse_place(const char *text, size_t *place, Error *error)
{
    *place = PLACE_ANY;
    return !*text || word_choose(text, debug_motion_place_name, "stage", place, error);
}

static bool check_why(const char *text, Error *error)
{
    return parse_place(text, &(size_t){0}, error);
}

static Outcome run_why(Session *session, const Argument *arguments, Error *error)
{
    size_t place;
    if (!parse_place(arguments[0].text, &place, error) ||
        (place == PLACE_CPU && !target_require_cpu(debugger_target(session->debugger), error)))
        return OUTCOME_FAILED;
    Paragraphs printer = paragraphs_printer(session->output);
    view_why(session->debugger, (unsigned)place, &printer);
    return OUTCOME_DONE;
}

static Outcome run_backtrace(Session *session, UNUSED const Argument *arguments, Error *error)
{
    if (!target_require_cpu(debugger_target(session->debugger), error))
        return OUTCOME_FAILED;
    view_backtrace(session->debugger, session->output);
    return OUTCOME_DONE;
}

static Outcome run_show(Session *session, const Argument *arguments, Error *error)
{
    return outcome_of(
        view_show(session->debugger, (size_t)arguments[0].integer, arguments[1].text, error));
}

static bool check_print(const char *text, Error *error)
{
    return debug_expression_evaluate(text, NULL, &(uint64_t){0}, error);
}

static Outcome run_print(Session *session, const Argument *arguments, Error *error)
{
    uint64_t value;
    if (!debug_expression_evaluate(arguments[0].text, debugger_target(session->debugger), &value,
                                   error))
        return OUTCOME_FAILED;
    fprintf(session->output, "%" PRId64 " (0x%" PRIX64 ")\n", (int64_t)value, value);
    return OUTCOME_DONE;
}

typedef struct MemoryRange {
    uint32_t address, count;
} MemoryRange;

static bool parse_listing(const char *text, const Target *target, MemoryRange *listing,
                          Error *error)
{
    return (!target || target_require_cpu(target, error)) &&
           debug_expression_take_up_to(&text, target, "an address", UINT32_MAX, &listing->address,
                                       error) &&
           (!*text ||
            debug_expression_take_up_to(&text, target, "N", MOST_LISTED, &listing->count, error)) &&
           words_end(text, error);
}

static bool check_dump(const char *text, Error *error)
{
    return parse_listing(text, NULL, &(MemoryRange){0}, error);
}

static Outcome run_dump(Session *session, const Argument *arguments, Error *error)
{
    const Target *target = debugger_target(session->debugger);
    MemoryRange listing = {.count = USUAL_BYTES};
    if (!parse_listing(arguments[0].text, target, &listing, error))
        return OUTCOME_FAILED;
    view_memory(target_cpu(target), listing.address, listing.count, session->output);
    return OUTCOME_DONE;
}

static bool check_disassemble(const char *text, Error *error)
{
    return !*text || check_dump(text, error);
}

static Outcome run_disassemble(Session *session, const Argument *arguments, Error *error)
{
    const Target *target = debugger_target(session->debugger);
    MemoryRange listing = {.count = USUAL_INSNS};
    if (!parse_listing(*arguments[0].text ? arguments[0].text : "pc", target, &listing, error))
        return OUTCOME_FAILED;
    view_code(target, listing.address, listing.count, session->output);
    return OUTCOME_DONE;
}

static Outcome run_picture(Session *session, const Argument *arguments, Error *error)
{
    const Target *target = debugger_target(session->debugger);
    uint32_t *pixels;
    Frame frame = sst_picture(target_sst(target), (SstPicture)arguments[0].integer, &pixels);
    bool ok = session_check_output(session, arguments[1].text, OUTPUT_PNG, error) &&
              picture_write_png(&frame, arguments[1].text, error);
    free(pixels);
    return outcome_of(ok);
}

static void describe_pictures(FILE *out)
{
    prose(out, "front, back", "The two colour buffers, as memory holds them.");
    prose(out, "drawn", "Whichever of them is being drawn to.");
    prose(out, "depth", "The auxiliary buffer, in grey.");
    prose(out, "texture", "The last triangle's, with its mip levels side by side.");
}

static Outcome run_detach(Session *session, UNUSED const Argument *arguments, UNUSED Error *error)
{
    debugger_detach(session);
    return OUTCOME_DONE;
}

static Choices command_name;

static bool check_help(const char *name, Error *error)
{
    return !*name || command_find(&all_commands, name, error);
}

static Outcome run_help(Session *session, const Argument *arguments, Error *error)
{
    FILE *out = session->output;
    const ScriptCommand *chosen = command_find(&all_commands, arguments[0].text, error);
    const ScriptCommand *command;
    for (size_t i = 0; (command = all_commands.at(i)); i++)
        if (!chosen || command == chosen)
            fprintf(out, "%-29s %s\n", command_usage(command).text, command->help);
    if (chosen && chosen->alias)
        fprintf(out, "Short form: %s\n", chosen->alias);
    if (chosen && chosen->describe)
        chosen->describe(out);
    *error = (Error){0};
    return OUTCOME_DONE;
}

/* A session that has no debugger gets one. */
#define IN_DEBUGGER .on_trace = true, .prepare = debugger_attach

static const ScriptCommand commands[] = {
    {"step", "Go forwards by N clocks, or N of another unit", run_step,
     .rules = {RULE_WORDS("[N] [UNIT]", check_motion, debug_motion_words)}, IN_DEBUGGER,
     .alias = "s", .repeats = true, .describe = describe_motion},
    {"back", "Go backwards likewise", run_back,
     .rules = {RULE_WORDS("[N] [UNIT]", check_motion, debug_motion_words)}, IN_DEBUGGER,
     .alias = "r", .repeats = true, .describe = describe_motion},
    {"continue", "Run to a breakpoint", run_continue, IN_DEBUGGER, .alias = "c", .repeats = true},
    {"reverse-continue", "Run backwards to a breakpoint", run_reverse_continue, IN_DEBUGGER,
     .alias = "rc", .repeats = true},
    {"goto", "Go to a clock, past any breakpoint", run_goto,
     .rules = {RULE_WORDS("CLOCK", check_clock, NULL)}, IN_DEBUGGER, .describe = describe_clock},
    {"break", "Set a breakpoint", run_break,
     .rules = {RULE_WORDS("WHAT [if CONDITION]", check_break, debug_breakpoint_words)}, IN_DEBUGGER,
     .alias = "b", .describe = describe_break},
    {"delete", "Delete breakpoint N, or all", run_delete,
     .rules = {RULE_INTEGER("N", "0", 0, INT32_MAX)}, IN_DEBUGGER},
    {"why", "Follow the present stall to its root", run_why,
     .rules = {RULE_WORDS("[STAGE]", check_why, debug_motion_place_name)}, IN_DEBUGGER,
     .describe = describe_places},
    {"backtrace", "List the calls that led here", run_backtrace, IN_DEBUGGER, .alias = "bt"},
    {"show", "Print a view, such as pipeline", run_show,
     .rules = {RULE_CHOICE("VIEW", "view", view_names),
               RULE_WORDS("[X,Y]", view_check_position, NULL)},
     IN_DEBUGGER, .describe = view_list},
    {"print", "Work out an expression", run_print,
     .rules = {RULE_WORDS("EXPRESSION", check_print, debug_expression_names)}, IN_DEBUGGER,
     .alias = "p", .describe = describe_expressions},
    {"dump", "Print N bytes of memory (64)", run_dump,
     .rules = {RULE_WORDS("ADDRESS [N]", check_dump, debug_expression_names)}, IN_DEBUGGER,
     .alias = "x", .describe = describe_expressions},
    {"disassemble", "List N instructions (10)", run_disassemble,
     .rules = {RULE_WORDS("[ADDRESS [N]]", check_disassemble, debug_expression_names)}, IN_DEBUGGER,
     .alias = "u", .describe = describe_expressions},
    {"picture", "Write a Voodoo buffer or texture as PNG", run_picture,
     .rules = {RULE_CHOICE("WHICH", "picture", sst_picture_name), RULE_OUTPUT(OUTPUT_PNG)},
     IN_DEBUGGER, .describe = describe_pictures},
    {"detach", "Leave the debugger, and let the machine run", .run = run_detach},

    {"help", "List the commands, or describe one", run_help,
     .rules = {RULE_WORDS("[COMMAND]", check_help, command_name)}, .on_trace = true, .alias = "h"},
};

static const ScriptCommand *command_at(size_t index)
{
    if (index < session_command_count)
        return session_commands.at(index);
    index -= session_command_count;
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}

static const char *command_name(size_t index)
{
    const ScriptCommand *command = command_at(index);
    return command ? command->name : NULL;
}

const CommandSet all_commands = {command_at, command_name};

Outcome debugger_run_line(const char *line, Session *session, Error *error)
{
    Statement statement;
    Outcome outcome = !statement_parse(&all_commands, line, &statement, error) ? OUTCOME_FAILED
                      : statement.command ? statement_run(&statement, session, error)
                                          : OUTCOME_DONE;
    statement_free(&statement);
    return outcome;
}
