/*
 * Requests to the debugger's page, one a line: method, path, Host, Origin and body, between blanks.
 * Only a command may change the state. fuzz_debugger.c covers the commands, which can write files,
 * so here they are left out.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/debugger.h"
#include "debug/web/handler.h"
#include "guest.h"

enum { ON_TRACE = 1, FAST = 2, RUN_CLK = 6000, MOST_REQUESTS = 12, HTTP_ERROR = 400 };

#define CALL(name, body) "POST /t/api/" name " localhost http://localhost " body "\n"

static void prepare(Seeds *seeds)
{
    guest_prepare();
    // clang-format off
    seed_add_text(seeds, 0,
                  "GET /t/main.js 127.0.0.1:80 - \n" CALL("state", "{}") CALL("code", "{}")
                  CALL("backtrace", "{}") CALL("memory", "{\"address\":\"ds:si\"}")
                  CALL("why", "{\"stage\":\"cpu\"}") CALL("sender", "{\"access\":0}"));
    seed_add_text(seeds, ON_TRACE,
                  CALL("timeline", "{\"from\":90,\"bucket\":4,\"buckets\":50,\"cpuStages\":true}")
                  CALL("commands", "{\"from\":0,\"clocks\":900}") CALL("pipeline", "{}")
                  CALL("heat", "{\"from\":10,\"clocks\":900}") CALL("show", "{\"view\":\"rob\"}")
                  CALL("slots", "{}"));
    seed_add_text(seeds, ON_TRACE | FAST,
                  "GET /k localhost - \n" CALL("picture", "{\"which\":\"depth\"}")
                  CALL("pixel", "{\"x\":5,\"y\":5,\"which\":\"front\"}") CALL("stop", "{}")
                  CALL("complete", "{\"line\":\"show p\"}") CALL("progress", "{}"));
    // clang-format on
}

static bool take_request(WebSite *site, char *line)
{
    const char *words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = line ? strsep(&line, " ") : "";
    WebRequest request = {.method = words[0],
                          .path = words[1],
                          .host = strcmp(words[2], "-") != 0 ? words[2] : NULL,
                          .origin = strcmp(words[3], "-") != 0 ? words[3] : NULL,
                          .body = {(uint8_t *)line, line ? strlen(line) : 0},
                          .from_user = true};
    if (web_request_kind(site, &request) == WEB_COMMAND)
        return false;
    WebResponse response = web_handle(site, &request);
    free(response.body.data);
    return response.status < HTTP_ERROR;
}

static Clock grant_all(UNUSED void *context)
{
    return RUN_CLK;
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1);
    Config config = guest_config(choice & FAST ? TIMING_FAST : TIMING_EXACT, false);
    Session session = {.host.grant = grant_all, .limit = CLOCK_NEVER};
    Log log = {0};
    Error error;
    if (choice & ON_TRACE)
        session.replay = replay_open(SOURCE_DIR "/traces/d05_gouraud.bin.gz",
                                     &(ReplayConfig){.sst = config_for_sst(&config, SST_ON_BENCH)},
                                     &log, &error);
    else
        session.machine = guest_create(&config);
    must((session.replay || session.machine) && debugger_attach(&session, &error), &error);
    debugger_go_to(session.debugger, RUN_CLK);
    uint32_t crc = target_crc_state(debugger_target(session.debugger));

    WebSite site = {&session, "", {"t"}, {"k"}};
    char *text = memcpy(alloc_zeroed(input.size + 1), input.data, input.size), *rest = text;
    unsigned count = 0, answered = 0;
    for (; rest && *rest && count < MOST_REQUESTS; count++)
        answered += take_request(&site, strsep(&rest, "\n"));
    must(target_crc_state(debugger_target(session.debugger)) == crc,
         &(Error){"a view changed the state"});

    free(text);
    debugger_detach(&session);
    session_close(&session);
    return 2 * answered > count;
}

const FuzzTarget fuzz_web = {prepare, run, .max_bytes = 700, .quick_runs = 6};
