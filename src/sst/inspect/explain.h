/* An explanation goes from stage to stage in explain.c, and ends in memory in explain_memory.c. */
#pragma once

#include "sst/inspect/names.h"

typedef struct Explanation {
    const Sst *sst;
    const SstPast *past;
    const Paragraphs *out;
    bool told[SST_STAGES];
} Explanation;

/* Each returns the stage to go on with, or SST_STAGES at the root. */
SstStage explain_texel(const Explanation *why, const RobSlot *slot);
SstStage explain_read_cache(const Explanation *why, BufferKind kind);
SstStage explain_serial_read(const Explanation *why, BufferKind kind);
SstStage explain_combiners(const Explanation *why);
SstStage explain_write_queue(const Explanation *why);

/* These say what kind of miss it is, in explain_misses.c. */
void explain_texture_miss(const Explanation *why, uint32_t line);
void explain_read_miss(const Explanation *why, BufferKind buffer, uint32_t line);
