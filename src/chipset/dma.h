/*
 * Two 8237A DMA controllers and their page registers. Ports 00-0F, 80-8F and C0-DF.
 *
 * Follows Intel's data sheet as the PC/AT wires it. A device moves a block in no time and paces
 * itself, so demand, single and block mode are alike. Memory-to-memory transfers and software
 * requests, which do not work on an AT, move nothing.
 */
#pragma once

#include "base/dma_channel.h"
#include "base/line.h"
#include "base/state.h"

enum { DMA_CHANNELS = 8, DMA_PAGE_REGISTERS = 16 };

typedef struct DmaMemory {
    void *context;
    void (*read)(void *context, uint32_t address, uint8_t *data, uint32_t size);
    void (*write)(void *context, uint32_t address, const uint8_t *data, uint32_t size);
} DmaMemory;

/* Hears just before the guest touches a controller, so that a device that moves late catches up. */
typedef struct DmaListener {
    void *context;
    void (*accessing)(void *context); /* may be NULL */
} DmaListener;

typedef struct DmaRegisters {
    uint16_t base_address, base_count, address, count;
    uint8_t mode;
    bool open; /* the level of its `unmasked` line */
} DmaRegisters;

typedef struct DmaChip {
    uint8_t command, mask, requests, terminal_counts;
    bool high_byte;
} DmaChip;

typedef struct Dma {
    DmaChip chips[2];
    DmaRegisters channels[DMA_CHANNELS];
    uint8_t pages[DMA_PAGE_REGISTERS];
    DmaMemory memory;
    Line unmasked[DMA_CHANNELS];
    DmaListener listener; /* set it after dma_init() */
} Dma;

void dma_init(Dma *dma, DmaMemory memory);
void dma_reset(Dma *dma);
void dma_serialize(Dma *dma, State *state);

uint8_t dma_read(Dma *dma, uint16_t port);
void dma_write(Dma *dma, uint16_t port, uint8_t value);

/* Gives a device its channel. `unmasked` follows whether the channel would move anything. */
DmaChannel dma_connect(Dma *dma, unsigned number, Line unmasked);
