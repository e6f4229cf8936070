/*
 * One disc in CloneCD's and Alcohol's forms: 40 sectors of data, a pregap of 10 and 20 of a tone at
 * 200 Hz, then a pregap of 5 and 30 at 300 Hz.
 */
#pragma once

#include "discs.h"

/* Writes its raw sectors, with the pregaps or without, into a new file in the scratch folder. */
void write_sample_sectors(const char *name, bool with_pregaps);
/* The same disc's subchannels, as CloneCD stores them. */
void write_sample_subchannels(const char *name);

/* Version 2 of the format has only the first part. */
extern const char sample_ccd_entries[], sample_ccd_tracks[];

typedef struct MdsSample {
    uint8_t bytes[768];
} MdsSample;

enum { MDS_SAMPLE_BLOCKS_AT = 112, MDS_SAMPLE_NAME_AT = 700 };

/* It names "*.mdf". `sector_bytes` is 2352, or 2448 with subchannels. */
MdsSample sample_mds(bool with_pregaps, unsigned sector_bytes);
