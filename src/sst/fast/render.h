/*
 * Fast timing's jobs. Each returns the cycles that the FBI would take over it if no cache
 * missed after the first. That time depends only on the command's geometry and mode, never on a
 * pixel's value, so the rasterizer may draw the pixels later.
 */
#pragma once

#include "sst/fast/rasterizer.h"

/* An LFB read's answer goes to `read_data`. */
uint64_t fast_run_job(Rasterizer *raster, const RenderJob *job, uint32_t *read_data);

/* Leaves out the rows before `first_row`. */
uint64_t fast_triangle(Rasterizer *raster, const RenderJob *job, int first_row);
