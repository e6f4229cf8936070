/* The prompt's commands and text views, and where the debugger stands. */
#include <stdlib.h>

#include "base/host/text.h"
#include "debug/debugger_commands.h"
#include "debug/views/show.h"
#include "debug/web/api.h"
#include "debug/web/rerun.h"
#include "session/statement.h"

/* What a command prints, and the message if it fails. */
static json_t *run_line(Session *session, const char *line)
{
    TextStream printed;
    FILE *before = session->output;
    Error error;
    if (!text_stream_open(&printed))
        abort();
    session->output = printed.file;
    bool ok = debugger_run_line(line, session, &error) == OUTCOME_DONE;
    text_stream_close(&printed);
    session->output = before;
    json_t *answer = json_pack("{so so sb}", "lines", web_json_lines(printed.text), "error",
                               web_json_text(ok ? "" : error.message), "over",
                               !session->debugger || session->closing);
    free(printed.text);
    return answer;
}

json_t *api_run(ApiCall *call)
{
    const char *line;
    return api_take_text(call, "line", &line) ? run_line(call->site->session, line) : NULL;
}

json_t *api_show(ApiCall *call)
{
    const char *name;
    size_t view;
    return api_take_text(call, "view", &name) &&
                   word_choose(name, view_names, "view", &view, &call->error)
               ? run_line(call->site->session, phrase("show %s", view_names(view)).text)
               : NULL;
}

json_t *api_stop(ApiCall *call)
{
    call->site->session->interrupted = true;
    return json_object();
}

/* A search backwards moves only the twin. */
json_t *api_progress(ApiCall *call)
{
    return json_pack("{sI sI}", "clock", JSON_INT(target_clock(call->target)), "searched",
                     JSON_INT(call->debugger->timeline.kept_clock));
}

static json_t *list_words(Choices *words, const char *begun)
{
    json_t *list = json_array();
    const char *word;
    for (size_t i = 0; words && (word = words(i)); i++)
        if (*word && strncasecmp(word, begun, strlen(begun)) == 0)
            json_array_append_new(list, web_json_text(word));
    return list;
}

json_t *api_complete(ApiCall *call)
{
    const char *line;
    if (!api_take_text(call, "line", &line))
        return NULL;
    Completion completion = statement_completion(&all_commands, line);
    return json_pack("{so so}", "begun", web_json_text(completion.begun), "words",
                     list_words(completion.words, completion.begun));
}

static json_t *list_breakpoints(const ApiCall *call)
{
    const Breakpoints *all = &call->debugger->breakpoints;
    json_t *list = json_array();
    for (const Breakpoint *one = all->list; one < all->list + all->count; one++) {
        uint32_t address;
        bool on_code =
            one->kind == BREAK_CODE && debug_breakpoint_address(one, call->target, &address);
        json_array_append_new(list,
                              json_pack("{si so so}", "number", (int)one->number, "text",
                                        web_json_text(debug_breakpoint_describe(one).text), "code",
                                        on_code ? json_integer(address) : json_null()));
    }
    return list;
}

/* As in the window: the buffer that is being drawn, unless the stop is between frames. */
static const char *picture_for_stop(const ApiCall *call)
{
    const Debugger *debugger = call->debugger;
    StepUnit unit = debugger->motion.unit;
    bool is_between_frames =
        (debugger->arrival == ARRIVAL_DONE && (unit == UNIT_SWAP || unit == UNIT_FRAME)) ||
        (debugger->arrival != ARRIVAL_DONE && debugger->arrival != ARRIVAL_BREAKPOINT &&
         sst_progress(target_sst(call->target)).swaps);
    return target_shows_vga(call->target)
               ? "monitor"
               : sst_picture_name(is_between_frames ? SST_PICTURE_FRONT : SST_PICTURE_DRAWN);
}

json_t *api_state(ApiCall *call)
{
    Debugger *debugger = call->debugger;
    const Target *target = call->target;
    const Sst *sst = target_sst(target);
    SstProgress progress = sst_progress(sst);
    Clock now = target_clock(target);
    Error unused;
    return json_pack(
        "{so sI so sI sI sI sb sb sb ss sI sI sI so so}", "title", web_json_text(call->site->title),
        "clock", JSON_INT(now), "stop", web_json_text(debugger_name_arrival(debugger).text),
        "start", JSON_INT(timeline_start(&debugger->timeline)), "horizon",
        JSON_INT(rerun_horizon(debugger)), "history", JSON_INT(debugger->history_number), "hasCpu",
        target->machine != NULL, "hasInsns", target_require_insns(target, &unused), "exact",
        sst_timing(sst) == TIMING_EXACT, "picture", picture_for_stop(call), "commands",
        JSON_INT(progress.commands), "triangles", JSON_INT(progress.triangles), "swaps",
        JSON_INT(progress.swaps), "breakpoints", list_breakpoints(call), "views",
        list_words(view_names, ""));
}
