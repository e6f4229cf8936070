/* The drive's commands, which cdrom.c looks up. Byte offsets are those of SFF-8020i's tables. */
#pragma once

#include "base/big_endian.h"
#include "chipset/cdrom.h"

typedef struct CdromRequest {
    Cdrom *cdrom;
    Cd *disc; /* NULL if there is none, or the tray is open */
    const uint8_t *packet;
    uint8_t *data; /* zeros, unless the command has parameters */
    size_t size;   /* of the parameters, and then of the answer */
} CdromRequest;

typedef Sense CdromCommandFn(CdromRequest *request);

/* cdrom_disc.c */
CdromCommandFn cdrom_read_capacity, cdrom_read_toc, cdrom_read_header, cdrom_read_sub_channel;
CdromCommandFn cdrom_seek, cdrom_read_10, cdrom_read_12, cdrom_read_cd, cdrom_read_cd_msf;
CdromCommandFn cdrom_play_10, cdrom_play_12, cdrom_play_msf, cdrom_play_tracks;
CdromCommandFn cdrom_pause_or_resume, cdrom_stop;

/* cdrom_mode.c */
CdromCommandFn cdrom_mode_sense, cdrom_mode_select;
