/* A pixel's history, and any other properties, as JSON. */
#pragma once

#include <jansson.h>

#include "sst/inspect/history.h"

/* Makes an object in `object` for each group. A colour is [red, green, blue, alpha]. */
Properties json_properties(json_t *object);

json_t *fragment_origin_json(const FragmentOrigin *origin);
json_t *pixel_history_json(const PixelHistory *history);
