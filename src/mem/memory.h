/*
 * The physical address map: RAM, the ROM area, the VGA's window and the Voodoo's.
 *
 * Follows the board, with three exceptions. The top 256 KiB of the address space shows the ROM
 * itself, not the copy in RAM at FC0000, so that a reset still works once DOS has used that RAM.
 * The VGA has a linear frame buffer, and RAM for its BIOS's stack (docs/vga.md).
 */
#pragma once

#include "base/clock.h"
#include "base/state.h"

enum {
    PAGE_BITS = 12,
    PAGE_BYTES = 1 << PAGE_BITS,
    MEMORY_VGA_START = 0xA0000,
    MEMORY_ROM_START = 0xC0000,
    MEMORY_ROM_BYTES = 0x40000,
    MEMORY_WINDOW_BYTES = 1 << 24,
    MEMORY_VGA_BIOS_RAM_START = 0xC7E00,
    MEMORY_VGA_BIOS_RAM_BYTES = 512,
    MEMORY_LFB_BYTES = 4 << 20,
};

/* The linear frame buffer answers here while the VGA uses its packed memory. */
#define MEMORY_LFB_START UINT32_C(0xD0000000)

/*
 * The VGA's memory. An access is 1 to 4 bytes within one dword, at an offset into its window or at
 * an address in the linear frame buffer.
 */
typedef struct VgaPort {
    void *context;
    uint32_t (*read)(void *context, uint32_t offset, unsigned size);
    void (*write)(void *context, uint32_t offset, unsigned size, uint32_t value);
} VgaPort;

/* The CPU listens, since it keeps decoded code and pointers into RAM. */
typedef struct MemoryListener {
    void *context;
    void (*remapped)(void *context);
    void (*dma_wrote)(void *context, uint32_t address, uint32_t size);
} MemoryListener;

typedef struct Memory {
    uint8_t *ram; /* the ROM area too */
    uint32_t ram_bytes;
    uint32_t a20_mask;
    uint32_t vga_base, vga_bytes;
    bool vga_packed;
    uint32_t window_base;
    bool window_enabled;
    VgaPort vga;
    MemoryListener listener;
} Memory;

/* `rom` is the image of C0000-FFFFF. A20 starts enabled, and both windows closed. */
void memory_init(Memory *memory, uint32_t ram_bytes, const uint8_t rom[MEMORY_ROM_BYTES],
                 VgaPort vga);
void memory_free(Memory *memory);
void memory_serialize(Memory *memory, State *state);

/* These cost nothing when they change nothing. */
void memory_set_a20(Memory *memory, bool enabled);
void memory_map_vga(Memory *memory, uint32_t base, uint32_t bytes, bool packed);
void memory_map_window(Memory *memory, uint32_t base, bool enabled);

/* ISA DMA, which A20 does not mask. */
void memory_dma_read(Memory *memory, uint32_t address, uint8_t *data, uint32_t size);
void memory_dma_write(Memory *memory, uint32_t address, const uint8_t *data, uint32_t size);

typedef enum {
    REGION_RAM,
    REGION_ROM,      /* reads like RAM; stores are dropped */
    REGION_UNCACHED, /* the part of A0000-BFFFF that the VGA leaves alone */
    REGION_VGA,
    REGION_WINDOW,
    REGION_VOID, /* reads all ones */
} Region;

static inline bool memory_is_lfb(const Memory *memory, uint32_t address)
{
    return address - MEMORY_LFB_START < MEMORY_LFB_BYTES && memory->vga_packed;
}

/* Tells an address of REGION_VGA from one of REGION_WINDOW. */
static inline bool memory_is_vga(const Memory *memory, uint32_t address)
{
    return address < MEMORY_ROM_START || memory_is_lfb(memory, address);
}

/* What VgaPort takes for an address of REGION_VGA. */
static inline uint32_t memory_vga_offset(const Memory *memory, uint32_t address)
{
    return address < MEMORY_ROM_START ? address - memory->vga_base : address;
}

static inline bool memory_in_rom_area(uint32_t address)
{
    return address - MEMORY_ROM_START < MEMORY_ROM_BYTES;
}

/* The RAM is there only if the video BIOS's header says that the ROM ends where it begins. */
static inline bool memory_is_vga_bios_ram(const Memory *memory, uint32_t address)
{
    enum { HEADER_BLOCKS = MEMORY_ROM_START + 2, BLOCK_BYTES = 512 };
    return address - MEMORY_VGA_BIOS_RAM_START < MEMORY_VGA_BIOS_RAM_BYTES &&
           MEMORY_ROM_START + memory->ram[HEADER_BLOCKS] * BLOCK_BYTES == MEMORY_VGA_BIOS_RAM_START;
}

/* Says what answers at an address, and moves an address in the ROM's alias down to the ROM. */
static inline Region memory_region(const Memory *memory, uint32_t *address)
{
    if (*address >= 0u - MEMORY_ROM_BYTES)
        *address += MEMORY_ROM_START + MEMORY_ROM_BYTES;
    if (*address >= memory->ram_bytes) {
        if (memory_is_lfb(memory, *address))
            return REGION_VGA;
        return memory->window_enabled && *address - memory->window_base < MEMORY_WINDOW_BYTES
                   ? REGION_WINDOW
                   : REGION_VOID;
    }
    if (*address < MEMORY_VGA_START || *address >= MEMORY_ROM_START + MEMORY_ROM_BYTES)
        return REGION_RAM;
    if (*address >= MEMORY_ROM_START)
        return memory_is_vga_bios_ram(memory, *address) ? REGION_RAM : REGION_ROM;
    return *address - memory->vga_base < memory->vga_bytes ? REGION_VGA : REGION_UNCACHED;
}

/* Whether the region's bytes are those of Memory.ram. */
static inline bool region_in_ram(Region region)
{
    return region == REGION_RAM || region == REGION_ROM || region == REGION_UNCACHED;
}
