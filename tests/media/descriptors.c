#include "descriptors.h"

static const struct {
    uint32_t pregap, start, sectors;
} tracks[] = {{0, 0, 40}, {10, 50, 20}, {5, 75, 30}};

enum { LEAD_OUT = 105 };

void write_sample_sectors(const char *name, bool with_pregaps)
{
    write_text(name, "");
    append_data(name, NULL, tracks[0].sectors);
    for (unsigned i = 1; i < COUNT_OF(tracks); i++) {
        append_tone(name, 0, with_pregaps ? tracks[i].pregap : 0);
        append_tone(name, 100 * (i + 1), tracks[i].sectors);
    }
}

void write_sample_subchannels(const char *name)
{
    uint8_t sectors[LEAD_OUT][96] = {0};
    for (unsigned i = 0, lba = 0; i < COUNT_OF(tracks); i++)
        for (; lba < tracks[i].start + tracks[i].sectors; lba++)
            memcpy(&sectors[lba][12], (uint8_t[]){i ? 0x01 : 0x41, i + 1, lba >= tracks[i].start},
                   3);
    memcpy(&sectors[45][12], "\x02\x12\x34", 3); /* a catalogue number */
    write_scratch(name, sectors, sizeof sectors);
}

#define ENTRY(number, point, control, minute, second, frame, lba)                                  \
    "[Entry " #number "]\r\nSession=1\r\nPoint=" #point "\r\nADR=0x01\r\nControl=" #control        \
    "\r\nTrackNo=0\r\nAMin=0\r\nASec=0\r\nAFrame=0\r\nALBA=-150\r\nZero=0\r\nPMin=" #minute        \
    "\r\nPSec=" #second "\r\nPFrame=" #frame "\r\nPLBA=" #lba "\r\n"

/* clang-format off */
const char sample_ccd_entries[] =
    "[CloneCD]\r\nVersion=3\r\n[Disc]\r\nTocEntries=6\r\nSessions=1\r\nDataTracksScrambled=0\r\n"
    "CDTextLength=0\r\n[Session 1]\r\nPreGapMode=1\r\nPreGapSubC=0\r\n"
    ENTRY(0, 0xa0, 0x04, 1, 0, 0, 4350)
    ENTRY(1, 0xa1, 0x00, 3, 0, 0, 13350)
    ENTRY(2, 0xa2, 0x00, 0, 3, 30, 105)
    ENTRY(3, 0x01, 0x04, 0, 2, 0, 0)
    ENTRY(4, 0x02, 0x00, 0, 2, 50, 50)
    ENTRY(5, 0x03, 0x00, 0, 3, 0, 75);

const char sample_ccd_tracks[] =
    "[TRACK 1]\r\nMODE=1\r\nINDEX 1=0\r\n"
    "[TRACK 2]\r\nMODE=0\r\nINDEX 0=40\r\nINDEX 1=50\r\n"
    "[TRACK 3]\r\nMODE=0\r\nINDEX 0=70\r\nINDEX 1=75\r\n";
/* clang-format on */

MdsSample sample_mds(bool with_pregaps, unsigned sector_bytes)
{
    enum { SESSION_AT = 88, LENGTHS_AT = 600, FOOTER_AT = 680 };
    MdsSample mds = {"MEDIA DESCRIPTOR\1\3\0\0\1"};
    store_le32(mds.bytes + 80, SESSION_AT);
    mds.bytes[SESSION_AT + 10] = 3 + COUNT_OF(tracks);
    store_le32(mds.bytes + SESSION_AT + 20, MDS_SAMPLE_BLOCKS_AT);
    store_le32(mds.bytes + FOOTER_AT, MDS_SAMPLE_NAME_AT);
    memcpy(mds.bytes + MDS_SAMPLE_NAME_AT, "*.mdf", 6);

    uint8_t *block = mds.bytes + MDS_SAMPLE_BLOCKS_AT;
    for (unsigned point = 0xA0; point <= 0xA2; point++, block += 80)
        block[4] = point;
    for (size_t i = 0, stored = 0; i < COUNT_OF(tracks); i++, block += 80) {
        stored += with_pregaps ? tracks[i].pregap : 0;
        block[0] = i ? 0xA9 : 0xAA;
        block[1] = sector_bytes > CD_RAW_BYTES ? 8 : 0;
        block[4] = i + 1;
        store_le32(block + 12, LENGTHS_AT + 8 * i);
        store_le16(block + 16, sector_bytes);
        store_le32(block + 36, tracks[i].start);
        store_le32(block + 40, stored * sector_bytes);
        store_le32(block + 48, 1);
        store_le32(block + 52, FOOTER_AT);
        store_le32(mds.bytes + LENGTHS_AT + 8 * i, i ? tracks[i].pregap : CD_LEAD_IN_SECTORS);
        store_le32(mds.bytes + LENGTHS_AT + 8 * i + 4, tracks[i].sectors);
        stored += tracks[i].sectors;
    }
    return mds;
}
