/* What `show pixel` prints, as data, and the instruction that sent a fragment. */
#include "debug/history/past.h"
#include "debug/views/pixel.h"
#include "debug/web/api.h"

enum { MOST_FRAGMENTS = 200, LARGEST_COORDINATE = 1023 };

static void add_property(void *groups, const Property *property)
{
    json_t *group = json_object_get(groups, property->group);
    if (!group)
        json_object_set_new(groups, property->group, group = json_array());
    Phrase text = property_text(property);
    if (*text.text)
        json_array_append_new(group, web_json_text(text.text));
}

static json_t *fragment_json(const FragmentRecord *record)
{
    const FragmentOrigin *origin = &record->origin;
    json_t *groups = json_object();
    fragment_describe(record, &(Properties){.sink = add_property, .user = groups});
    return json_pack("{ss sb sI sI ss si si so}", "name", fragment_origin_name(origin).text,
                     "isCommand", origin->source != SOURCE_LFB, "clock", JSON_INT(origin->clock),
                     "access", JSON_INT(origin->access), "result", fragment_result_name(record),
                     "before", (int)rgb888_from_565(record->before), "after",
                     (int)rgb888_from_565(record->after), "groups", groups);
}

json_t *api_pixel(ApiCall *call)
{
    uint64_t x, y;
    const char *name;
    size_t which;
    if (!api_take_number(call, "x", 0, LARGEST_COORDINATE, &x) ||
        !api_take_number(call, "y", 0, LARGEST_COORDINATE, &y) ||
        !api_take_text(call, "which", &name) ||
        !word_choose(name, sst_picture_name, "picture", &which, &call->error))
        return NULL;
    const Sst *sst = target_sst(call->target);
    PixelHistory histories[PIXEL_BUFFERS] = {0};
    Clock since = debugger_pixel_history(call->debugger, (unsigned)x, (unsigned)y, histories);
    bool is_displayed = sst_picture_buffer(sst, which) == sst_layout(sst).displayed;
    const PixelHistory *history = &histories[is_displayed ? BUFFER_DISPLAYED : BUFFER_BACK];
    json_t *newest_first = json_array();
    for (size_t i = 1; i <= MIN(history->count, MOST_FRAGMENTS); i++)
        json_array_append_new(newest_first, fragment_json(&history->records[history->count - i]));
    json_t *answer =
        json_pack("{so sI sI}", "fragments", newest_first, "count",
                  JSON_INT(history->count + history->omitted), "since", JSON_INT(since));
    for (size_t i = 0; i < PIXEL_BUFFERS; i++)
        pixel_history_free(&histories[i]);
    return answer;
}

json_t *api_sender(ApiCall *call)
{
    uint64_t access;
    if (!api_take_number(call, "access", 0, LONGEST_TIME, &access) ||
        !target_require_cpu(call->target, &call->error))
        return NULL;
    PastSender sender = history_sender(call->debugger, access);
    return json_pack("{so}", "clock",
                     sender.found ? json_integer(JSON_INT(sender.clock)) : json_null());
}
