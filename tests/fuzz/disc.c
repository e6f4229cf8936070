#include "disc.h"

#include "media/cd.h"

static void read_at(Cd *cd, uint32_t lba)
{
    uint8_t raw[CD_RAW_BYTES];
    CdFrame frames[8];
    if (lba < cd_toc(cd)->lead_out)
        cd_read_sector(cd, lba, raw);
    cd_read_audio(cd, (lba + UINT64_C(1)) * CD_SECTOR_FRAMES - 4, frames, COUNT_OF(frames));
}

bool disc_open_and_read(Bytes file)
{
    Log log = {0};
    Error error;
    Cd *cd = cd_open(file_of("disc", file).text, &log, &error);
    if (!cd)
        return false;
    cd_fingerprint(cd);
    const CdToc *toc = cd_toc(cd);
    for (const CdTrack *track = toc->tracks; track < toc->tracks + toc->count; track++) {
        read_at(cd, track->pregap);
        read_at(cd, track->start);
        read_at(cd, track->end - 1);
    }
    cd_close(cd);
    return true;
}
