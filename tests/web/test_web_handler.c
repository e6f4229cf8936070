/* The page's requests, without a socket. page.test.js drives the page itself. */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/rig.h"
#include "debug/web/handler.h"

#define TOKEN "0123456789abcdef"
#define TRACE "d05_gouraud"

static WebSite site_of(Rig *rig)
{
    return (WebSite){&rig->session, "a\xFF<b>", {TOKEN}, {"ticket"}};
}

static WebRequest post(const char *path, const char *body)
{
    return (WebRequest){"POST", path, "127.0.0.1:8486", "http://127.0.0.1:8486",
                        .body = {(uint8_t *)body, strlen(body)}};
}

static unsigned status_of(WebSite *site, WebRequest request)
{
    WebResponse response = web_handle(site, &request);
    free(response.body.data);
    return response.status;
}

static json_t *answer_of(Rig *rig, const char *name, const char *body)
{
    WebSite site = site_of(rig);
    Phrase path = phrase("/" TOKEN "/api/%s", name);
    WebRequest request = post(path.text, body);
    WebResponse response = web_handle(&site, &request);
    assert_int_equal(response.status, 200);
    json_t *answer =
        json_loadb((char *)response.body.data, response.body.size, JSON_DECODE_ANY, NULL);
    free(response.body.data);
    assert_non_null(answer);
    return answer;
}

static void a_request_needs_the_token_the_host_and_the_origin(UNUSED void **state)
{
    Rig *rig = rig_on_trace(TRACE, "");
    WebSite site = site_of(rig);
    const WebRequest good = post("/" TOKEN "/api/run", "{\"line\":\"step 10\"}");
    static const char *const paths[] = {"",
                                        "/",
                                        "/api/run",
                                        "//api/run",
                                        "/" TOKEN,
                                        "/0123456789abcdee/api/run",
                                        "/" TOKEN "0/api/run"};
    static const char *const hosts[] = {NULL, "", "example.test", "127.0.0.1.example.test",
                                        "localhost:1@example.test"};
    static const char *const origins[] = {"null", "", "http://example.test", "http://127.0.0.1:1",
                                          "https://127.0.0.1:8486"};
    WebRequest bad = good;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        bad.path = paths[i];
        assert_int_equal(status_of(&site, bad), 403);
    }
    bad = good;
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        bad.origin = origins[i];
        assert_int_equal(status_of(&site, bad), 403);
    }
    bad.origin = NULL;
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        bad.host = hosts[i];
        assert_int_equal(status_of(&site, bad), 403);
    }
    assert_int_equal(clock_of(rig), 0);
    assert_int_equal(status_of(&site, good), 200);
    assert_int_equal(clock_of(rig), 10);
    rig_close(rig);
}

static void the_ticket_works_once_and_only_for_the_user(UNUSED void **state)
{
    WebSite site = {.token = {TOKEN}, .ticket = {"ticket"}};
    WebRequest request = {"GET", "/ticket", .host = "localhost:1"};
    assert_int_equal(status_of(&site, request), 403);
    request.from_user = true;
    WebResponse response = web_handle(&site, &request);
    assert_int_equal(response.status, 303);
    assert_string_equal(response.location.text, "/" TOKEN "/");
    free(response.body.data);
    assert_int_equal(status_of(&site, request), 403);
    request.path = "/";
    assert_int_equal(status_of(&site, request), 403);
    request.path = response.location.text;
    assert_int_equal(status_of(&site, request), 200);
    request.path = "/" TOKEN "/../handler.c";
    assert_int_equal(status_of(&site, request), 404);
}

static void a_bad_request_changes_nothing(UNUSED void **state)
{
    static const char *const calls[][2] = {
        {"run", ""},
        {"run", "[]"},
        {"run", "{\"line\":7}"},
        {"run", "{\"line\":\"step\\u0000\"}"},
        {"show", "{\"view\":\"rob\\nstep\"}"},
        {"why", "{\"stage\":\"cpu\"}"},
        {"code", "{}"},
        {"timeline", "{\"from\":-1,\"bucket\":1,\"buckets\":1}"},
        {"timeline", "{\"from\":0,\"bucket\":0,\"buckets\":1}"},
        {"timeline", "{\"from\":0,\"bucket\":1,\"buckets\":513}"},
        {"pixel", "{\"x\":1024,\"y\":0,\"which\":\"front\"}"},
    };
    Rig *rig = rig_on_trace(TRACE, "");
    WebSite site = site_of(rig);
    uint32_t crc = crc_of(rig);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_int_equal(
            status_of(&site, post(phrase("/" TOKEN "/api/%s", calls[i][0]).text, calls[i][1])),
            400);
    char *padded = alloc_printf("{\"line\":\"step\"}%*s", WEB_MAX_BODY_BYTES, "");
    assert_int_equal(status_of(&site, post("/" TOKEN "/api/run", padded)), 413);
    free(padded);
    WebRequest get = post("/" TOKEN "/api/run", "{\"line\":\"step\"}");
    get.method = "GET";
    assert_int_equal(status_of(&site, get), 405);
    assert_int_equal(crc_of(rig), crc);
    rig_close(rig);
}

static void a_name_that_is_not_utf8_stays_text(UNUSED void **state)
{
    Rig *rig = rig_on_trace(TRACE, "");
    json_t *answer = answer_of(rig, "state", "{}");
    assert_string_equal(report_text(answer, "title"), "a?<b>");
    json_decref(answer);
    rig_close(rig);
}

static void the_timeline_agrees_with_each_clock(UNUSED void **state)
{
    enum { CLOCKS = 300 };
    Rig *rig = rig_on_trace(TRACE, "set=sst.credits=4");
    say(rig, "step triangle");
    json_t *tile = answer_of(
        rig, "timeline",
        phrase("{\"from\":%ju,\"bucket\":1,\"buckets\":%d}", (uintmax_t)clock_of(rig), CLOCKS)
            .text);
    json_int_t stalls = 0;
    for (size_t clock = 0; clock < CLOCKS; clock++) {
        say(rig, "step");
        for (SstStage stage = 0; stage < SST_STAGES; stage++) {
            SstReason reason = sst_reason(replay_sst(rig->session.replay), stage);
            json_t *lane = json_object_get(json_object_get(tile, "lanes"), sst_stage_name(stage));
            json_t *cells = json_object_get(lane, "cells");
            json_int_t stalled = json_integer_value(json_array_get(cells, 3 * clock + 1));
            assert_int_equal(stalled, sst_is_stall(reason));
            if (stalled)
                assert_int_equal(json_integer_value(json_array_get(cells, 3 * clock + 2)), reason);
            stalls += stalled;
        }
    }
    assert_true(stalls > 0);
    json_decref(tile);
    rig_close(rig);
}

static void parts_list_each_command_once(void **state)
{
    enum { PART_CLK = 97 };
    Rig *rig = rig_on_trace(TRACE, *state);
    say(rig, "step 4 commands");
    json_int_t listed = 0;
    for (Clock from = 0; listed < 4; from += PART_CLK * (from < 5000 ? 1 : 100)) {
        assert_true(from <= clock_of(rig));
        json_t *part = answer_of(rig, "commands",
                                 phrase("{\"from\":%ju,\"clocks\":%d}", (uintmax_t)from,
                                        PART_CLK * (from < 5000 ? 1 : 100))
                                     .text);
        json_t *items = json_object_get(part, "items");
        for (size_t i = 0; i < json_array_size(items); i++) {
            json_t *item = json_array_get(items, i);
            if (!json_object_get(item, "number"))
                continue;
            assert_int_equal(report_number(item, "number"), ++listed);
            if (listed == 4)
                assert_int_equal(report_number(item, "clock") + 1, clock_of(rig));
        }
        json_decref(part);
    }
    rig_close(rig);
}

static void an_interrupted_view_answers_null(UNUSED void **state)
{
    Rig *rig = rig_on_trace(TRACE, "");
    json_decref(answer_of(rig, "stop", "{}"));
    assert_ptr_equal(answer_of(rig, "heat", "{\"from\":0,\"clocks\":1000}"), json_null());
    assert_false(rig->session.interrupted);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_needs_the_token_the_host_and_the_origin),
        cmocka_unit_test(the_ticket_works_once_and_only_for_the_user),
        cmocka_unit_test(a_bad_request_changes_nothing),
        cmocka_unit_test(a_name_that_is_not_utf8_stays_text),
        cmocka_unit_test(the_timeline_agrees_with_each_clock),
        IN_BOTH_TIMINGS(parts_list_each_command_once),
        cmocka_unit_test(an_interrupted_view_answers_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
