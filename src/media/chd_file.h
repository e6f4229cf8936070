/* A CHD file's decompressed bytes and track metadata, from libchdr if the build has it. */
#pragma once

#include "base/host/file.h"
#include "base/prose.h"

typedef struct ChdFile ChdFile;

/* Borrows the file. A build without the library fails here, and says so. */
ChdFile *chd_file_open(const HostFile *host, Error *error);
/* Takes NULL too. */
void chd_file_close(ChdFile *file);

/* `index` counts from 0. False if there is no such track. */
bool chd_file_track(ChdFile *file, unsigned index, Phrase *metadata);

uint64_t chd_file_size(const ChdFile *file);
/* The bytes must lie within one sector. */
bool chd_file_read(ChdFile *file, uint64_t offset, void *data, size_t size, Error *error);
