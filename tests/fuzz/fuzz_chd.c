/* A CHD's track metadata, a line for each track. The container is libchdr's to parse. */
#include <stdlib.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "media/cd_layout.h"

enum { FILE_BYTES = 1 << 20 };

static void prepare(Seeds *seeds)
{
    static const char tracks[] =
        "TRACK:1 TYPE:MODE1 SUBTYPE:NONE FRAMES:41\n"
        "TRACK:2 TYPE:AUDIO SUBTYPE:RW FRAMES:30 PREGAP:10 PGTYPE:VAUDIO PGSUB:RW POSTGAP:0\n"
        "TRACK:3 TYPE:MODE2_RAW SUBTYPE:NONE FRAMES:30 PREGAP:5 PGTYPE:MODE1 PGSUB:RW POSTGAP:2\n";
    seed_begin(seeds);
    seed_put(seeds, tracks, strlen(tracks));
}

static bool run(Bytes input)
{
    CdLayout *layout = alloc_zeroed(sizeof *layout);
    layout->files[0].host = (HostFile){.path = "disc", .size = FILE_BYTES};
    char *text = alloc_printf("%.*s", (int)input.size, (char *)input.data);
    uint64_t offset = 0;
    bool accepted = true;
    for (char *rest = text; accepted && *rest;)
        accepted = chd_add_track(layout, cd_text_next_line(&rest), &offset, &(Error){0});

    uint64_t lba = 0;
    for (const CdExtent *extent = layout->extents; extent < layout->extents + layout->extent_count;
         extent++) {
        must(extent->lba == lba &&
                 extent->offset + (uint64_t)extent->sectors * extent->sector_bytes <= FILE_BYTES,
             &(Error){"an extent is out of place"});
        lba += extent->sectors;
    }
    must(lba == layout->toc.lead_out, &(Error){"the extents do not cover the disc"});
    free(text);
    free(layout);
    return accepted;
}

const FuzzTarget fuzz_chd = {prepare, run, .max_bytes = 4096, .quick_runs = 3000};
