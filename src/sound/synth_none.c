/* The OPL3 of a build without libadplug. */
#include "sound/synth.h"

#include <stdlib.h>

#include "base/alloc.h"

struct Synth {
    Log *log;
};

Synth *synth_create(Log *log)
{
    Synth *synth = alloc_zeroed(sizeof *synth);
    synth->log = log;
    return synth;
}

void synth_destroy(Synth *synth)
{
    free(synth);
}

void synth_restore(UNUSED Synth *synth, UNUSED const uint8_t registers[OPL_REGISTERS])
{
}

void synth_write(Synth *synth, UNUSED uint16_t address, UNUSED uint8_t value)
{
    log_once(synth->log, "built without libadplug, so FM music is silent; install libadplug-dev "
                         "and build again");
}

bool synth_sample(UNUSED Synth *synth, UNUSED Stereo *sample)
{
    return false;
}
