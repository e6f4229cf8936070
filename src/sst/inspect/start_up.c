/* How far a driver has come in starting the card, from the marks that each step leaves on it. */
#include <inttypes.h>

#include "sst/inspect/names.h"

static Phrase pci_step(const Frontend *frontend)
{
    if (!frontend->init_enable && !frontend->accesses)
        return phrase("no: nothing has touched the card, so no driver has loaded or found it");
    return phrase("yes: initEnable is %" PRIX32 ", after %" PRIu64 " accesses",
                  frontend->init_enable, frontend->accesses);
}

static Phrase dac_step(const SstDac *dac)
{
    SstDac fresh;
    ramdac_reset(&fresh);
    if (dac->write_index || memcmp(dac->pll, fresh.pll, sizeof fresh.pll) != 0)
        return phrase("yes: its clocks have been set");
    return phrase("%s", dac->read_index ? "begun: probed, but its clocks have not been set"
                                        : "no: it has not been probed");
}

/* Glide measures the texture memory by drawing from it. */
static Phrase memory_step(const Sst *sst)
{
    if (!sst->frontend.triangles)
        return phrase("no: no triangle has been drawn, which is how Glide measures it");
    return phrase("yes: %s so far", phrase_count(sst->frontend.triangles, "triangle").text);
}

static Phrase video_step(const Sst *sst)
{
    SstLayout layout = sst_layout(sst);
    if (sst_drives_display(sst))
        return phrase("yes: %" PRIu32 "x%" PRIu32 " on the screen, after %s", layout.width,
                      layout.height, phrase_count(sst->video.swaps, "swap").text);
    if (sst->frontend.registers.word[REG_VIDEO_DIMENSIONS])
        return phrase("begun: a mode is set, but the VGA has the screen");
    return phrase("no: no mode is set");
}

void sst_show_start_up(const Sst *sst, FILE *out)
{
    prose(out, "PCI", "%s", pci_step(&sst->frontend).text);
    prose(out, "DAC", "%s", dac_step(&sst->frontend.dac).text);
    prose(out, "memory", "%s", memory_step(sst).text);
    prose(out, "video", "%s", video_step(sst).text);
}
