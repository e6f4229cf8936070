#include "app/pixel_report.h"

#include "app/report.h"

static json_t *property_json(const Property *property)
{
    json_int_t whole = (json_int_t)property->number;
    switch (property->kind) {
    case PROPERTY_FLAG: return json_boolean(whole);
    case PROPERTY_WORDS: return json_string(property->words);
    case PROPERTY_COLOR:
        return json_pack("[iiii]", (uint8_t)(whole >> 16), (uint8_t)(whole >> 8), (uint8_t)whole,
                         (uint8_t)(whole >> 24));
    default:
        return (double)whole == property->number ? json_integer(whole)
                                                 : json_real(property->number);
    }
}

static void put_json_property(void *object, const Property *property)
{
    report_put(object, phrase("%s.%s", property->group, property->name).text,
               property_json(property));
}

Properties json_properties(json_t *object)
{
    return (Properties){.sink = put_json_property, .user = object};
}

json_t *fragment_origin_json(const FragmentOrigin *origin)
{
    json_t *object = json_object();
    if (origin->source != SOURCE_NONE)
        report_put(object, "source", json_string(pixel_source_name(origin->source)));
    report_put_number(object, "command", origin->command);
    if (origin->source == SOURCE_TRIANGLE)
        report_put_number(object, "triangle", origin->triangle);
    if (origin->frame)
        report_put_number(object, "frame", origin->frame);
    return object;
}

static json_t *fragment_json(const FragmentRecord *record)
{
    json_t *object = fragment_origin_json(&record->origin);
    report_put_number(object, "access", record->origin.access);
    report_put_number(object, "clock", record->origin.clock);
    report_put(object, "x", json_integer(record->x));
    report_put(object, "y", json_integer(record->y));
    report_put(object, "result", json_string(fragment_result_name(record)));
    report_put_number(object, "before", record->before);
    report_put_number(object, "after", record->after);
    Properties to = json_properties(object);
    fragment_describe(record, &to);
    return object;
}

json_t *pixel_history_json(const PixelHistory *history)
{
    json_t *object = json_object(), *fragments = json_array();
    for (size_t i = 0; i < history->count; i++)
        json_array_append_new(fragments, fragment_json(&history->records[i]));
    report_put(object, "history", fragments);
    report_put_number(object, "history_omitted", history->omitted);
    return object;
}
