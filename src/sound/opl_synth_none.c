/* The OPL3 of a build without libadplug. */
#include "sound/opl_synth.h"

#include <stdlib.h>

#include "base/alloc.h"

struct OplSynth {
    Log *log;
};

OplSynth *opl_synth_create(Log *log)
{
    OplSynth *synth = alloc_zeroed(sizeof *synth);
    synth->log = log;
    return synth;
}

void opl_synth_destroy(OplSynth *synth)
{
    free(synth);
}

void opl_synth_restore(UNUSED OplSynth *synth, UNUSED const uint8_t registers[OPL_REGISTERS])
{
}

void opl_synth_write(OplSynth *synth, UNUSED uint16_t address, UNUSED uint8_t value)
{
    log_once(synth->log, "built without libadplug, so FM music is silent; install libadplug-dev "
                         "and build again");
}

bool opl_synth_sample(UNUSED OplSynth *synth, UNUSED Stereo *sample)
{
    return false;
}
