/* A device's end of an ISA DMA channel. The machine connects it, so neither knows the other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { DMA_FROM_MEMORY, DMA_TO_MEMORY } DmaDirection;

typedef struct DmaResult {
    size_t moved;  /* bytes; none while the channel is masked */
    bool terminal; /* the last of them ended the channel's count */
} DmaResult;

typedef struct DmaChannel {
    DmaResult (*move)(void *context, unsigned number, DmaDirection direction, uint8_t *data,
                      size_t size);
    void *context;
    unsigned number;
} DmaChannel;

/*
 * Moves up to `size` bytes at once, and stops early at the terminal count, even on a channel that
 * then starts again by itself. Channels 5 to 7 move whole words.
 */
static inline DmaResult dma_move(const DmaChannel *channel, DmaDirection direction, uint8_t *data,
                                 size_t size)
{
    return channel->move(channel->context, channel->number, direction, data, size);
}
