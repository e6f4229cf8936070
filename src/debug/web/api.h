/* The calls that the page can make. page/api.js has the types of their arguments and answers. */
#pragma once

#include "debug/debugger.h"
#include "debug/web/handler.h"
#include "debug/web/json.h"

typedef struct ApiCall {
    const WebSite *site;
    Debugger *debugger;
    Target *target;
    json_t *arguments;
    Bytes binary; /* if it is set, it is sent in place of the JSON */
    Error error;
} ApiCall;

/* Returns NULL, with the error set, for a call that it refuses. */
typedef json_t *ApiFunction(ApiCall *call);

ApiFunction api_run, api_stop, api_progress, api_state, api_complete, api_show;
ApiFunction api_pipeline, api_slots, api_why;
ApiFunction api_timeline;
ApiFunction api_picture, api_commands, api_heat;
ApiFunction api_pixel, api_sender;
ApiFunction api_code, api_backtrace, api_memory;

static inline bool api_take_text(ApiCall *call, const char *name, const char **text)
{
    *text = json_string_value(json_object_get(call->arguments, name));
    return *text || error_set(&call->error, "\"%s\" must be a string", name);
}

static inline bool api_take_number(ApiCall *call, const char *name, uint64_t least, uint64_t most,
                                   uint64_t *number)
{
    const json_t *value = json_object_get(call->arguments, name);
    *number = (uint64_t)json_integer_value(value);
    return (json_is_integer(value) && *number >= least && *number <= most) ||
           error_set(&call->error, "\"%s\" must be a whole number from %ju to %ju", name,
                     (uintmax_t)least, (uintmax_t)most);
}
