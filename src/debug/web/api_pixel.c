/* A pixel's history in the frame that drew it last, and the instruction that sent a fragment. */
#include "debug/history/past.h"
#include "debug/web/api.h"
#include "debug/web/rerun.h"
#include "sst/inspect/history.h"

enum {
    PART_CLK = 1 << 20,
    SLICE_CLK = 20000,
    LONGEST_SEARCH_CLK = CLOCK_HZ / 2,
    MOST_FRAGMENTS = 64,
    LARGEST_COORDINATE = 1023,
};

typedef struct PixelSearch {
    json_t *fragments; /* the newest first */
    uint64_t frame;    /* of the newest */
    bool is_complete;
} PixelSearch;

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

/* Nothing that came before a clear has any effect on the pixel. */
static void add_fragments(PixelSearch *search, const PixelHistory *history)
{
    for (size_t i = history->count; i-- && !search->is_complete;) {
        const FragmentRecord *record = &history->records[i];
        if (!json_array_size(search->fragments))
            search->frame = record->origin.frame;
        if (record->origin.frame == search->frame)
            json_array_append_new(search->fragments, fragment_json(record));
        search->is_complete =
            record->origin.frame != search->frame ||
            json_array_size(search->fragments) == MOST_FRAGMENTS ||
            (record->origin.source == SOURCE_FASTFILL && record->writes[BUFFER_COLOR]);
    }
}

static bool take_address(ApiCall *call, uint32_t *address)
{
    uint64_t x, y;
    const char *name;
    size_t which;
    if (!api_take_number(call, "x", 0, LARGEST_COORDINATE, &x) ||
        !api_take_number(call, "y", 0, LARGEST_COORDINATE, &y) ||
        !api_take_text(call, "which", &name) ||
        !word_choose(name, sst_picture_name, "picture", &which, &call->error))
        return false;
    const Sst *sst = target_sst(call->target);
    *address = sst_pixel_address(sst, sst_picture_buffer(sst, which), (unsigned)x, (unsigned)y);
    return true;
}

json_t *api_pixel(ApiCall *call)
{
    uint32_t address;
    if (!take_address(call, &address))
        return NULL;
    Clock now = target_clock(call->target), until = now;
    Clock first = now - MIN(now - timeline_start(&call->debugger->timeline), LONGEST_SEARCH_CLK);
    PixelSearch search = {.fragments = json_array()};
    PixelHistory history = {0};
    while (until > first && !search.is_complete && debugger_poll_host(call->debugger)) {
        Rerun rerun = rerun_begin(call->debugger, until - MIN(until - first, PART_CLK), until, 0);
        pixel_history_begin(&history, target_sst(rerun.twin), address);
        while (rerun_slice(&rerun, SLICE_CLK)) {
        }
        sst_observe_fragments(target_sst(rerun.twin), (SstFragmentObserver){0});
        add_fragments(&search, &history);
        until = rerun.from;
    }
    pixel_history_free(&history);
    return json_pack("{so sI}", "fragments", search.fragments, "searched", JSON_INT(now - until));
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
