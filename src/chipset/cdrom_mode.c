/* The drive's mode pages. Only the audio outputs can be changed. */
#include "chipset/cdrom_commands.h"

enum {
    PAGE_ERROR_RECOVERY = 0x01,
    PAGE_TIMES = 0x0D,
    PAGE_AUDIO = 0x0E,
    PAGE_CAPABILITIES = 0x2A,
    ALL_PAGES = 0x3F,

    PAGE_HEAD_BYTES = 2,
    AUDIO_OUTPUTS_AT = 8,
    AUDIO_PAGE_BYTES = 16,
    KB_A_SECOND = 9173, /* 52 times audio's rate: about what the latency comes to */
};

static const struct {
    uint8_t code, bytes;
} pages[] = {{PAGE_ERROR_RECOVERY, 8},
             {PAGE_TIMES, 8},
             {PAGE_AUDIO, AUDIO_PAGE_BYTES},
             {PAGE_CAPABILITIES, 20}};

static size_t header_bytes(const CdromRequest *request)
{
    enum { FIRST_TEN_BYTE_COMMAND = 0x20 };
    return request->packet[0] < FIRST_TEN_BYTE_COMMAND ? 4 : 8;
}

static uint8_t medium_type(const CdromRequest *request)
{
    enum { HAS_DATA = 1, HAS_AUDIO = 2, NO_DISC = 0x70, TRAY_OPEN };
    if (!request->disc)
        return request->cdrom->tray_open ? TRAY_OPEN : NO_DISC;
    const CdToc *toc = cd_toc(request->disc);
    uint8_t type = 0;
    for (unsigned i = 0; i < toc->count; i++)
        type |= toc->tracks[i].mode ? HAS_DATA : HAS_AUDIO;
    return type;
}

static void fill_page(const Cdrom *cdrom, uint8_t *page)
{
    enum { IMMEDIATE = 0x04, PLAYS_AUDIO = 0x01, READS_MODE_2 = 0x10, READS_AUDIO_EXACTLY = 0x03 };
    enum { LOCKS = 0x01, LOCKED = 0x02, EJECTS = 0x08, HAS_TRAY = 0x20, SEPARATE_OUTPUTS = 0x03 };
    switch (page[0]) {
    case PAGE_TIMES:
        store_be(page + 4, 2, 60);
        store_be(page + 6, 2, CD_SECTORS_PER_SECOND);
        break;
    case PAGE_AUDIO:
        page[2] = IMMEDIATE;
        store_be(page + 6, 2, CD_SECTORS_PER_SECOND);
        memcpy(page + AUDIO_OUTPUTS_AT, cdrom->player.outputs, sizeof cdrom->player.outputs);
        break;
    case PAGE_CAPABILITIES:
        page[4] = PLAYS_AUDIO | READS_MODE_2;
        page[5] = READS_AUDIO_EXACTLY;
        page[6] = HAS_TRAY | EJECTS | LOCKS | (cdrom->locked ? LOCKED : 0);
        page[7] = SEPARATE_OUTPUTS;
        store_be(page + 8, 2, KB_A_SECOND);
        store_be(page + 10, 2, 256); /* levels of volume */
        store_be(page + 14, 2, KB_A_SECOND);
        break;
    default: break;
    }
}

/* Default and saved values are given as the present ones. */
Sense cdrom_mode_sense(CdromRequest *request)
{
    enum { CHANGEABLE = 1 };
    unsigned wanted = bits(request->packet[2], 5, 0), header = header_bytes(request);
    request->size = header;
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        if (wanted != pages[i].code && wanted != ALL_PAGES)
            continue;
        uint8_t *page = request->data + request->size;
        page[0] = pages[i].code;
        page[1] = pages[i].bytes - PAGE_HEAD_BYTES;
        if (bits(request->packet[2], 7, 6) != CHANGEABLE)
            fill_page(request->cdrom, page);
        else if (pages[i].code == PAGE_AUDIO)
            memset(page + AUDIO_OUTPUTS_AT, 0xFF, sizeof request->cdrom->player.outputs);
        request->size += pages[i].bytes;
    }
    unsigned length_bytes = header / 4;
    store_be(request->data, length_bytes, request->size - length_bytes);
    request->data[length_bytes] = medium_type(request);
    return request->size > header ? SENSE_NONE : SENSE_BAD_FIELD;
}

/* The header ends with the length of the block descriptors, which come before the pages. */
Sense cdrom_mode_select(CdromRequest *request)
{
    size_t header = header_bytes(request), length_bytes = header / 4;
    size_t at = header + load_be(request->data + header - length_bytes, length_bytes);
    while (at + PAGE_HEAD_BYTES <= request->size) {
        const uint8_t *page = request->data + at;
        if (bits(page[0], 5, 0) == PAGE_AUDIO) {
            if (at + AUDIO_PAGE_BYTES > request->size)
                return SENSE_BAD_PARAMETER;
            cd_player_set_outputs(&request->cdrom->player,
                                  (const CdOutput *)(page + AUDIO_OUTPUTS_AT));
        }
        at += PAGE_HEAD_BYTES + page[1];
    }
    return SENSE_NONE;
}
