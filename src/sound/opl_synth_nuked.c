#include "sound/opl_synth.h"

#include <adplug/nukedopl.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/library.h"

enum {
    NOMINAL_HZ = 49716, /* only for the library's resampler, which is not used */
    REG_FOUR_OPERATORS = 0x104,
    REG_OPL3_MODE = 0x105,
    REG_KEYS_FIRST = 0xB0,
    REG_KEYS_LAST = 0xBD,
    ENVELOPE_OFF = 0x1F8,
    /* Long enough for the library's queue of writes to drain. */
    IDLE_CHECK_SAMPLES = 2 * OPL_WRITEBUF_SIZE * OPL_WRITEBUF_DELAY,
};

// clang-format off
#define OPL3_FUNCTIONS(X) \
    X(OPL3_, Reset) X(OPL3_, WriteReg) X(OPL3_, WriteRegBuffered) X(OPL3_, Generate)
// clang-format on

typedef struct OplLibrary {
    OPL3_FUNCTIONS(LIBRARY_POINTER)
} OplLibrary;

struct OplSynth {
    OplLibrary api;
    bool is_loaded;
    opl3_chip chip;
    unsigned samples_left; /* until the next check for silence; 0 while it is silent */
};

OplSynth *opl_synth_create(Log *log)
{
    static const char *const names[] = {OPL3_FUNCTIONS(LIBRARY_NAME) NULL};
    OplSynth *synth = alloc_zeroed(sizeof *synth);
    Error error;
    synth->is_loaded = host_library_load(LIBRARY_FILE, names, &synth->api, &error);
    if (!synth->is_loaded)
        log_alert(log, "%s, so FM music is silent", error.message);
    return synth;
}

void opl_synth_destroy(OplSynth *synth)
{
    free(synth);
}

static bool is_sounding(const opl3_chip *chip)
{
    for (size_t i = 0; i < COUNT_OF(chip->slot); i++)
        if (chip->slot[i].key || chip->slot[i].eg_rout < ENVELOPE_OFF)
            return true;
    return false;
}

static bool has_key_on_bits(unsigned address)
{
    return (uint8_t)address >= REG_KEYS_FIRST && (uint8_t)address <= REG_KEYS_LAST;
}

/* The modes go first, since they change the meaning of other registers. Key-on bits go last. */
void opl_synth_restore(OplSynth *synth, const uint8_t registers[OPL_REGISTERS])
{
    if (!synth->is_loaded)
        return;
    opl3_chip *chip = &synth->chip;
    synth->api.Reset(chip, NOMINAL_HZ);
    synth->api.WriteReg(chip, REG_OPL3_MODE, registers[REG_OPL3_MODE]);
    synth->api.WriteReg(chip, REG_FOUR_OPERATORS, registers[REG_FOUR_OPERATORS]);
    for (int keys = false; keys <= true; keys++)
        for (unsigned address = 0; address < OPL_REGISTERS; address++)
            if (has_key_on_bits(address) == keys && registers[address])
                synth->api.WriteReg(chip, address, registers[address]);
    synth->samples_left = is_sounding(chip) ? IDLE_CHECK_SAMPLES : 0;
}

/* Writes are queued, so that a key-off and key-on within one sample still restart the note. */
void opl_synth_write(OplSynth *synth, uint16_t address, uint8_t value)
{
    if (!synth->is_loaded)
        return;
    synth->api.WriteRegBuffered(&synth->chip, address, value);
    synth->samples_left = IDLE_CHECK_SAMPLES;
}

bool opl_synth_sample(OplSynth *synth, Stereo *sample)
{
    if (!synth->samples_left)
        return false;
    int16_t sides[STEREO_SIDES];
    synth->api.Generate(&synth->chip, sides);
    if (!--synth->samples_left && is_sounding(&synth->chip))
        synth->samples_left = IDLE_CHECK_SAMPLES;
    *sample =
        synth->samples_left ? (Stereo){{sides[STEREO_LEFT], sides[STEREO_RIGHT]}} : (Stereo){{0}};
    return true;
}
