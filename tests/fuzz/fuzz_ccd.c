/* CloneCD's descriptor, over fixed sectors and subchannels. */
#include "disc.h"
#include "media/descriptors.h"

static void prepare(Seeds *seeds)
{
    write_sample_sectors("disc.img", true);
    write_sample_subchannels("disc.sub");
    for (unsigned i = 0; i < 2; i++) {
        seed_begin(seeds);
        seed_put(seeds, sample_ccd_entries, strlen(sample_ccd_entries));
    }
    seed_put(seeds, sample_ccd_tracks, strlen(sample_ccd_tracks));
}

/* A CUE sheet could name any of the host's files. */
static bool run(Bytes input)
{
    return input.size && *input.data == '[' && disc_open_and_read(input);
}

const FuzzTarget fuzz_ccd = {prepare, run, .max_bytes = 4096, .quick_runs = 1500};
