#include "mem/memory.h"

#include "base/alloc.h"

enum { A20 = 1 << 20, ROM_COPY_START = 0xFC0000 };

void memory_init(Memory *memory, uint32_t ram_bytes, const uint8_t rom[MEMORY_ROM_BYTES],
                 VgaPort vga)
{
    *memory = (Memory){
        .ram = alloc_pages(ram_bytes), .ram_bytes = ram_bytes, .a20_mask = UINT32_MAX, .vga = vga};
    memcpy(memory->ram + MEMORY_ROM_START, rom, MEMORY_ROM_BYTES);
    /* The board's reset loader leaves this copy behind. */
    if (ram_bytes >= ROM_COPY_START + MEMORY_ROM_BYTES)
        memcpy(memory->ram + ROM_COPY_START, rom, MEMORY_ROM_BYTES);
}

void memory_free(Memory *memory)
{
    free_pages(memory->ram, memory->ram_bytes);
}

static void announce_map(const Memory *memory)
{
    if (memory->listener.remapped)
        memory->listener.remapped(memory->listener.context);
}

void memory_serialize(Memory *memory, State *state)
{
    STATE_BUFFER(state, "ram", memory->ram, memory->ram_bytes);
    STATE_FIELD(state, memory, a20_mask);
    STATE_FIELD(state, memory, vga_base);
    STATE_FIELD(state, memory, vga_bytes);
    STATE_FIELD(state, memory, vga_packed);
    STATE_FIELD(state, memory, window_base);
    STATE_FIELD(state, memory, window_enabled);
    state_require(state, (memory->a20_mask | A20) == UINT32_MAX, "a20_mask");
    state_require(state, (memory->vga_base | memory->vga_bytes) % PAGE_BYTES == 0, "vga_base");
}

void memory_set_a20(Memory *memory, bool enabled)
{
    uint32_t mask = enabled ? UINT32_MAX : ~(uint32_t)A20;
    if (memory->a20_mask == mask)
        return;
    memory->a20_mask = mask;
    announce_map(memory);
}

void memory_map_vga(Memory *memory, uint32_t base, uint32_t bytes, bool packed)
{
    if (memory->vga_base == base && memory->vga_bytes == bytes && memory->vga_packed == packed)
        return;
    memory->vga_packed = packed;
    memory->vga_base = base;
    memory->vga_bytes = bytes;
    announce_map(memory);
}

/* Nobody keeps a pointer into the window, and RAM wins where the two overlap. */
void memory_map_window(Memory *memory, uint32_t base, bool enabled)
{
    memory->window_base = base;
    memory->window_enabled = enabled;
}

void memory_dma_read(Memory *memory, uint32_t address, uint8_t *data, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        uint32_t at = address + i;
        Region region = memory_region(memory, &at);
        if (region == REGION_VGA)
            data[i] =
                (uint8_t)memory->vga.read(memory->vga.context, memory_vga_offset(memory, at), 1);
        else
            data[i] = region_in_ram(region) ? memory->ram[at] : 0xFF;
    }
}

void memory_dma_write(Memory *memory, uint32_t address, const uint8_t *data, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        uint32_t at = address + i;
        Region region = memory_region(memory, &at);
        if (region == REGION_VGA) {
            memory->vga.write(memory->vga.context, memory_vga_offset(memory, at), 1, data[i]);
        } else if (region == REGION_RAM || region == REGION_UNCACHED) {
            memory->ram[at] = data[i];
            if (memory->listener.dma_wrote)
                memory->listener.dma_wrote(memory->listener.context, at, 1);
        }
    }
}
