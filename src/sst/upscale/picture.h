/* The larger picture as the display shows it. */
#pragma once

#include "sst/device.h"

/* The pixels last until the next call. */
Frame upscaled_frame(Sst *sst, bool gamma);
