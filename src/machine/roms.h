/* Finds the two BIOS images, and lays them out in C0000-FFFFF as the board's z486-main.c does. */
#pragma once

#include "machine/config.h"

typedef struct RomHashes {
    uint32_t bios, vga_bios; /* CRC-32; 0 for an empty slot */
} RomHashes;

typedef struct Roms {
    uint8_t image[MEMORY_ROM_BYTES];
    RomHashes hashes;
} Roms;

/* roms/shim/shim.bin */
extern const uint8_t shim_rom[];
extern const size_t shim_rom_bytes;

bool roms_load(Roms *roms, const Config *config, Error *error);
