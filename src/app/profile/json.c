/* The report, and the page, which draws itself from the same JSON. */
#include <stdlib.h>

#include "app/page.h"
#include "app/profile/profile.h"
#include "app/report.h"

enum { LISTED_SITES = 50 };

extern const uint8_t profile_page[];
extern const size_t profile_page_bytes;

static void put_in(json_t *object, const char *group, const char *name, uint64_t value)
{
    report_put_number(object, phrase("%s.%s", group, name).text, value);
}

static json_t *triangles_as_json(const CostlyTriangle *triangles, size_t count)
{
    json_t *list = json_array();
    for (const CostlyTriangle *at = triangles; at < triangles + count && at->clocks; at++) {
        json_t *entry = json_object();
        report_put_number(entry, "triangle", at->number);
        report_put_number(entry, "frame", at->frame);
        report_put_number(entry, "clock", at->clock);
        report_put_number(entry, "clocks", at->clocks);
        report_put_number(entry, "pixels", at->pixels);
        report_put(entry, "loss", json_string(sst_cause_name(at->loss)));
        report_put_number(entry, "loss_clocks", at->loss_clocks);
        if (at->pixels)
            report_put(entry, "box", json_pack("[iiii]", at->left, at->top, at->right, at->bottom));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *site_as_json(const CodeSite *site, Clock clocks)
{
    json_t *entry = json_pack("{ss sI ss sI}", "address", profile_site_address(site).text, "linear",
                              (json_int_t)site->place.linear, "instruction", site->text, "clocks",
                              (json_int_t)clocks);
    if (site->symbol.name)
        report_put(entry, "name", json_string(profile_site_name(site).text));
    if (site->symbol.file) {
        report_put(entry, "file", json_string(site->symbol.file));
        report_put_number(entry, "line", site->symbol.line);
    }
    return entry;
}

/* Leaves out calls of less than a ten-thousandth of the time, which no graph could show. */
static json_t *call_tree_as_json(const Profiler *profiler)
{
    CallTreeRows rows =
        call_tree_rows(hotspots_tree(profiler->hotspots), profiler->total.clocks / 10000);
    json_t *lists[CALL_STACK_FRAMES + 2] = {json_array()};
    for (const CallTreeRow *row = rows.list; row < rows.list + rows.count; row++) {
        const CodeSite *routine = hotspots_site(profiler->hotspots, row->routine);
        lists[row->depth + 1] = json_array();
        json_array_append_new(
            lists[row->depth],
            json_pack("{ss ss sI sI sI so}", "name", profile_site_name(routine).text, "address",
                      profile_site_address(routine).text, "calls", (json_int_t)row->calls, "clocks",
                      (json_int_t)row->self, "inclusive", (json_int_t)row->inclusive, "callees",
                      lists[row->depth + 1]));
    }
    free(rows.list);
    return lists[0];
}

typedef size_t SiteLister(const Hotspots *hotspots, CodeSite *list, size_t room);

static json_t *sites_as_json(const Hotspots *hotspots, SiteLister *list_sites)
{
    CodeSite sites[LISTED_SITES];
    size_t count = list_sites(hotspots, sites, LISTED_SITES);
    json_t *list = json_array();
    for (const CodeSite *site = sites; site < sites + count; site++) {
        json_t *entry = site_as_json(site, site->clocks);
        report_put_number(entry, "executions", site->executions);
        if (site->inclusive)
            report_put_number(entry, "inclusive", site->inclusive);
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            if (site->reasons[reason])
                put_in(entry, "reasons", cpu_reason_name(reason), site->reasons[reason]);
        json_array_append_new(list, entry);
    }
    return list;
}

static void put_pc(json_t *object, const ProfileCounts *sums)
{
    static const char *const ports[DDR_PORTS] = {"ddr.scanout", "ddr.pc", "ddr.renderer"};
    report_put_number(object, "cpu.instructions", sums->instructions);
    report_put_number(object, "cpu.contention", sums->cpu_contention);
    report_put(object, "cpu.polling", json_object());
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++) {
        put_in(object, "cpu.clocks", cpu_reason_name(reason), sums->cpu[reason]);
        if (sums->polling[reason])
            put_in(object, "cpu.polling", cpu_reason_name(reason), sums->polling[reason]);
    }
    for (DdrPortName port = 0; port < DDR_PORTS; port++) {
        put_in(object, ports[port], "requests", sums->ddr_requests[port]);
        put_in(object, ports[port], "waits", sums->ddr_waits[port]);
    }
}

static json_t *counts_as_json(const ProfileCounts *sums, Clock clock, bool has_cpu)
{
    ProfileVerdict verdict = profile_verdict(sums, has_cpu);
    json_t *object =
        json_pack("{ss ss? ss}", "verdict", profile_bottleneck_name(verdict.bottleneck), "reason",
                  verdict.reason, "sentence", verdict.sentence.text);
    report_put_number(object, "clock", clock);
    report_put_number(object, "clocks", sums->clocks);
    report_put_number(object, "frames", sums->frames);
    report_put_number(object, "swaps", sums->swaps);
    report_put_number(object, "flips", sums->flips);
    for (ProfileShare share = 0; share < SHARES; share++)
        put_in(object, "shares", profile_share_name(share), sums->shares[share]);
    report_put_number(object, "sst.triangles", sums->triangles);
    report_put_number(object, "sst.pixels", sums->pixels);
    report_put_number(object, "sst.texture_misses", sums->texture_misses);
    report_put_number(object, "sst.buffer_misses", sums->buffer_misses);
    report_put_number(object, "sst.contention", sums->voodoo_contention);
    for (VoodooCause cause = 0; cause < CAUSES; cause++)
        if (sums->voodoo[cause])
            put_in(object, "sst.clocks", sst_cause_name(cause), sums->voodoo[cause]);
    if (has_cpu)
        put_pc(object, sums);
    return object;
}

static json_t *row_as_json(const ProfileFrame *row, const Hotspots *hotspots)
{
    json_t *object = counts_as_json(&row->sums, row->clock, hotspots);
    report_put_number(object, "frame", row->frame);
    report_put(
        object, "whole",
        json_boolean(!row->is_partial && profile_frames_shown(&row->sums) == row->sums.frames));
    report_put(object, "triangles", triangles_as_json(row->triangles, FRAME_LISTED));
    if (!hotspots)
        return object;
    json_t *addresses = json_array();
    for (const HotAddress *at = row->addresses; at < row->addresses + FRAME_LISTED && at->clocks;
         at++)
        json_array_append_new(addresses,
                              site_as_json(hotspots_site(hotspots, at->site), at->clocks));
    report_put(object, "addresses", addresses);
    return object;
}

static json_t *total_as_json(const Profiler *profiler)
{
    json_t *total = counts_as_json(&profiler->total, profiler->began, profiler->hotspots);
    for (Bottleneck bottleneck = 0; bottleneck < BOTTLENECKS; bottleneck++)
        put_in(total, "verdicts", profile_bottleneck_name(bottleneck),
               profiler->verdicts[bottleneck]);
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            if (profiler->stages[stage][reason])
                put_in(total, phrase("sst.stages.%s", sst_stage_name(stage)).text,
                       sst_reason_name(reason), profiler->stages[stage][reason]);
    report_put(total, "triangles", triangles_as_json(profiler->triangles, PROFILE_TRIANGLES));
    if (profiler->hotspots) {
        report_put(total, "addresses", sites_as_json(profiler->hotspots, hotspots_addresses));
        report_put(total, "routines", sites_as_json(profiler->hotspots, hotspots_routines));
        report_put(total, "call_tree", call_tree_as_json(profiler));
    }
    return total;
}

static json_t *changed_params(const Config *config)
{
    json_t *params = json_object();
    for (const ParamGroup *group = config_param_groups; group->table; group++) {
        for (const Param *param = group->table; param->name; param++) {
            uint32_t value = load_le32((const char *)config + group->offset + param->offset);
            if (value != param->board)
                json_object_set_new(params, param->name, json_integer(value));
        }
    }
    return params;
}

json_t *profile_as_json(const ProfileResults *results)
{
    const Profiler *profiler = results->profiler;
    json_t *rows = json_array();
    for (size_t i = 0; i < profiler->row_count; i++)
        json_array_append_new(rows, row_as_json(&profiler->rows[i], profiler->hotspots));
    json_t *rate = profile_frames_shown(&profiler->total) > 1
                       ? json_real(profiler_frame_rate(profiler))
                       : json_null();
    return json_pack("{ss so so sI so so so}", "source", results->name, "absent",
                     profiler->hotspots ? json_array() : json_pack("[ss]", "cpu", "scanout"),
                     "params", changed_params(results->config), "origin",
                     (json_int_t)results->origin, "frames_per_second", rate, "total",
                     total_as_json(profiler), "frames", rows);
}

static json_t *heat_as_json(const HeatMap *map, unsigned columns, unsigned rows)
{
    json_t *maps = json_object();
    for (HeatKind kind = 0; kind < HEAT_KINDS; kind++) {
        json_t *cells = json_array();
        for (unsigned row = 0; row < rows; row++)
            for (unsigned column = 0; column < columns; column++)
                json_array_append_new(cells,
                                      json_integer((json_int_t)map->cells[row][column][kind]));
        report_put(maps, profile_heat_name(kind), cells);
    }
    return maps;
}

static void put_heat(json_t *data, const Profiler *profiler)
{
    const Bitmap *picture = &profiler->busiest_picture;
    unsigned columns = MIN((picture->width + HEAT_CELL_SIDE - 1) / HEAT_CELL_SIDE, HEAT_CELLS);
    unsigned rows = MIN((picture->height + HEAT_CELL_SIDE - 1) / HEAT_CELL_SIDE, HEAT_CELLS);
    report_put_number(data, "heat.side", HEAT_CELL_SIDE);
    report_put_number(data, "heat.columns", columns);
    report_put_number(data, "heat.rows", rows);
    report_put_number(data, "heat.frame", profiler->busiest_frame);
    report_put_number(data, "heat.frames", profiler->drawn_frames);
    report_put(data, "heat.busiest", heat_as_json(profiler->busiest_heat, columns, rows));
    if (profiler->drawn_frames > 1)
        report_put(data, "heat.all", heat_as_json(profiler->heat, columns, rows));
}

/* A script ends at the first "</script", even inside a string. */
static int put_script_text(const char *text, size_t size, void *to)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == '<')
            fputs("\\u003c", to);
        else
            fputc(text[i], to);
    return 0;
}

void profile_write_page(const void *content, FILE *to)
{
    const ProfileResults *results = content;
    const Profiler *profiler = results->profiler;
    json_t *data = profile_as_json(results);
    fwrite(profile_page, 1, profile_page_bytes, to);

    Bytes png;
    Error unused;
    if (profiler->drawn_frames && bitmap_encode_png(&profiler->busiest_picture, &png, &unused)) {
        put_heat(data, profiler);
        fputs("<img id=picture alt=\"\" hidden src=\"", to);
        put_png_uri(to, &png);
        fputs("\">\n", to);
        free(png.data);
    }
    fputs("<script id=data type=application/json>", to);
    json_dump_callback(data, put_script_text, to, JSON_COMPACT);
    fputs("</script>\n", to);
    json_decref(data);
}
