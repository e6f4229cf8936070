/* The frame as it is drawn: its pictures, its commands and its heat maps. */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/profile/heat.h"
#include "debug/web/api.h"
#include "debug/web/rerun.h"
#include "trace/format.h"

/* The page asks for a frame in parts, and keeps them. */
enum { LONGEST_PART_CLK = 1 << 20, SLICE_CLK = 20000, LEAD_CLK = 1000 };

/* Two dwords for the width and the height, and then the pixels as a canvas holds them. */
static Bytes encode_picture(const Frame *frame)
{
    size_t count = (size_t)frame->width * frame->height, size = (2 + count) * sizeof(uint32_t);
    uint32_t *words = alloc_zeroed(size);
    words[0] = frame->width;
    words[1] = frame->height;
    for (size_t i = 0; i < count; i++)
        words[2 + i] = __builtin_bswap32(frame->pixels[i] << 8 | 0xFF);
    return (Bytes){(uint8_t *)words, size};
}

static const char *picture_names(size_t index)
{
    return index == SST_PICTURES ? "monitor" : sst_picture_name(index);
}

json_t *api_picture(ApiCall *call)
{
    const char *name;
    size_t which;
    if (!api_take_text(call, "which", &name) ||
        !word_choose(name, picture_names, "picture", &which, &call->error))
        return NULL;
    uint32_t *pixels = NULL;
    Frame frame = which == SST_PICTURES ? session_frame(call->site->session)
                                        : sst_picture(target_sst(call->target), which, &pixels);
    call->binary = encode_picture(&frame);
    free(pixels);
    return NULL;
}

static bool begin_part(ApiCall *call, Clock lead, Rerun *rerun)
{
    uint64_t from, clocks;
    if (!api_take_number(call, "from", 0, LONGEST_TIME, &from) ||
        !api_take_number(call, "clocks", 1, LONGEST_PART_CLK, &clocks))
        return false;
    *rerun = rerun_begin(call->debugger, from, from + clocks, lead);
    return true;
}

static json_t *part_json(const Rerun *rerun, json_t *items)
{
    return json_pack("{sI sb so}", "reached", JSON_INT(target_clock(rerun->twin)), "ended",
                     rerun->ended, "items", items);
}

typedef struct FrameCommands {
    SstProgress counts;
    json_t *items;
} FrameCommands;

/* A command has a number and a name. The end of one's drawing has only a clock. */
static void add_command(void *user, const SstEvent *event)
{
    FrameCommands *list = user;
    if (event->kind == SST_EVENT_END)
        json_array_append_new(list->items, json_pack("{sI}", "clock", JSON_INT(event->clock)));
    if (event->kind != SST_EVENT_COMMAND)
        return;
    Phrase name = host_register_is_triangle(event->value)
                      ? phrase("triangle %ju", (uintmax_t)++list->counts.triangles)
                      : phrase("%s", sst_register_name(event->value));
    json_array_append_new(list->items,
                          json_pack("{sI sI ss}", "clock", JSON_INT(event->clock), "number",
                                    JSON_INT(++list->counts.commands), "name", name.text));
}

json_t *api_commands(ApiCall *call)
{
    Rerun rerun;
    if (!begin_part(call, 0, &rerun))
        return NULL;
    FrameCommands list = {sst_progress(target_sst(rerun.twin)), json_array()};
    /* The reset button puts another Voodoo in place, so each slice attaches anew. */
    do
        sst_observe_front(target_sst(rerun.twin), (SstObserver){&list, .event = add_command});
    while (rerun_slice(&rerun, SLICE_CLK));
    sst_observe(target_sst(rerun.twin), (SstObserver){0});
    return part_json(&rerun, list.items);
}

typedef struct HeatSearch {
    Rerun rerun;
    PixelsInFlight flight;
    HeatMap map, before; /* the lead only fills `flight` */
} HeatSearch;

static void add_heat(void *user, const ProfileSpan *span)
{
    HeatSearch *search = user;
    profile_heat_add_span(span->clock < search->rerun.from ? &search->before : &search->map,
                          &search->flight, span);
}

static json_t *list_cells(const HeatMap *map)
{
    json_t *cells = json_array();
    for (unsigned row = 0; row < map->rows; row++)
        for (unsigned column = 0; column < HEAT_CELLS; column++) {
            const uint64_t *amounts = map->cells[row][column];
            if (memcmp(amounts, (uint64_t[HEAT_KINDS]){0}, sizeof map->cells[0][0]) == 0)
                continue;
            json_t *by_kind = json_object();
            for (HeatKind kind = 0; kind < HEAT_KINDS; kind++)
                if (amounts[kind])
                    json_object_set_new(by_kind, profile_heat_name(kind),
                                        json_integer(JSON_INT(amounts[kind])));
            json_array_append_new(cells,
                                  json_pack("[iiio]", (int)column * HEAT_CELL_SIDE,
                                            (int)row * HEAT_CELL_SIDE, HEAT_CELL_SIDE, by_kind));
        }
    return cells;
}

json_t *api_heat(ApiCall *call)
{
    Rerun rerun;
    if (!target_require_exact(call->target, "a heat map", &call->error) ||
        !begin_part(call, LEAD_CLK, &rerun))
        return NULL;
    HeatSearch *search = alloc_zeroed(sizeof *search);
    search->rerun = rerun;
    rerun_spans(&search->rerun, (SpanListener){search, .on_span = add_heat}, NULL);
    json_t *answer = part_json(&search->rerun, list_cells(&search->map));
    free(search);
    return answer;
}
