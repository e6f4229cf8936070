/* What `show pipeline`, the views of queues and caches, and `why` print, as data. */
#include "debug/views/cpu_stages.h"
#include "debug/views/why.h"
#include "debug/web/api.h"

static json_t *stage_json(const char *name, const char *state, bool stalled,
                          const SstOccupancy *holds)
{
    return json_pack("{ss ss sb si si so}", "name", name, "state", state, "stalled", stalled,
                     "level", (int)holds->level, "room", (int)holds->room, "holds",
                     web_json_text(holds->what.text));
}

static void add_cpu(Debugger *debugger, json_t *stages)
{
    CpuActivity activity = view_cpu_activity(debugger);
    bool stalled = activity.reason != REASON_EXECUTING && activity.reason != REASON_HALTED;
    json_array_append_new(stages, stage_json("cpu", cpu_reason_name(activity.reason), stalled,
                                             &(SstOccupancy){.what = activity.name}));
}

static json_t *list_cpu_stages(Debugger *debugger)
{
    CpuStageRow rows[CPU_STAGES];
    view_cpu_stage_rows(debugger, rows);
    json_t *list = json_array();
    for (CpuStage stage = 0; stage < CPU_STAGES; stage++)
        json_array_append_new(list, stage_json(cpu_stage_names[stage], rows[stage].state,
                                               rows[stage].stalled,
                                               &(SstOccupancy){.what = rows[stage].holds}));
    return list;
}

static json_t *list_ports(const Sst *sst)
{
    json_t *list = json_array();
    for (DdrPortName name = 0; name < DDR_PORTS; name++) {
        const DdrPort *port = sst_ddr_port(sst, name);
        json_array_append_new(list,
                              json_pack("{ss sI sI sb}", "name", sst_ddr_port_name(name), "reads",
                                        JSON_INT(port->reads), "writes", JSON_INT(port->writes),
                                        "active", port->occupies_until > sst_progress(sst).clock));
    }
    return list;
}

json_t *api_pipeline(ApiCall *call)
{
    const Sst *sst = target_sst(call->target);
    bool exact = sst_timing(sst) == TIMING_EXACT;
    json_t *stages = json_array();
    if (call->target->machine)
        add_cpu(call->debugger, stages);
    for (SstStage stage = 0; stage < (exact ? SST_STAGES : SST_STAGE_WALKER); stage++) {
        SstOccupancy holds = sst_occupancy(sst, stage);
        json_array_append_new(stages, stage_json(sst_stage_name(stage),
                                                 sst_cause_name(sst_stage_cause(sst, stage)),
                                                 sst_is_stall(sst_reason(sst, stage)), &holds));
    }
    return json_pack("{so so so}", "stages", stages, "cpuStages",
                     exact && call->target->machine ? list_cpu_stages(call->debugger)
                                                    : json_array(),
                     "ports", exact ? list_ports(sst) : json_array());
}

static void add_group(void *groups, const char *view, const char *name)
{
    json_array_append_new(groups, json_pack("{ss ss s[]}", "view", view, "name", name, "slots"));
}

static void add_slot(void *groups, SstSlotState state, const char *text)
{
    static const char *const states[] = {"empty", "working", "missed", "ready"};
    json_t *group = json_array_get(groups, json_array_size(groups) - 1);
    json_array_append_new(json_object_get(group, "slots"), json_pack("[ss]", states[state], text));
}

json_t *api_slots(ApiCall *call)
{
    const Sst *sst = target_sst(call->target);
    json_t *groups = json_array();
    if (sst_timing(sst) == TIMING_EXACT)
        sst_list_slots(sst, &(SstSlotVisitor){groups, add_group, add_slot});
    return groups;
}

static void add_paragraph(void *list, const char *label, const char *text)
{
    json_array_append_new(list, json_pack("{ss so}", "label", label, "text", web_json_text(text)));
}

json_t *api_why(ApiCall *call)
{
    const char *stage;
    size_t place = PLACE_ANY;
    if (!api_take_text(call, "stage", &stage) ||
        (*stage && !word_choose(stage, debug_motion_place_name, "stage", &place, &call->error)) ||
        (place == PLACE_CPU && !target_require_cpu(call->target, &call->error)))
        return NULL;
    json_t *paragraphs = json_array();
    view_why(call->debugger, (unsigned)place, &(Paragraphs){add_paragraph, paragraphs});
    return paragraphs;
}
