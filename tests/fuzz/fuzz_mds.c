/* Alcohol's descriptor, over fixed sectors. */
#include "disc.h"
#include "media/descriptors.h"

static void prepare(Seeds *seeds)
{
    write_sample_sectors("disc.mdf", true);
    for (unsigned with_pregaps = false; with_pregaps <= true; with_pregaps++) {
        MdsSample mds = sample_mds(with_pregaps, CD_RAW_BYTES);
        seed_begin(seeds);
        seed_put(seeds, &mds, sizeof mds);
    }
}

/* Without slashes, the name in it cannot lead to another of the host's folders. */
static bool run(Bytes input)
{
    return !memchr(input.data, '/', input.size) && !memchr(input.data, '\\', input.size) &&
           disc_open_and_read(input);
}

const FuzzTarget fuzz_mds = {prepare, run, .max_bytes = 2048, .quick_runs = 1500};
