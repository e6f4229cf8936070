/* Lays the two BIOS images, built in or found, out in C0000-FFFFF as the board's z486-main.c does.
 */
#pragma once

#include "machine/config.h"

typedef struct RomHashes {
    uint32_t bios, vga_bios; /* CRC-32; 0 for an empty slot */
} RomHashes;

typedef struct Roms {
    uint8_t image[MEMORY_ROM_BYTES];
    RomHashes hashes;
} Roms;

bool roms_load(Roms *roms, const Config *config, Error *error);
