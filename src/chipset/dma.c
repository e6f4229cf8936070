#include "chipset/dma.h"

enum {
    FIRST_PAGE_PORT = 0x80,
    FIRST_WORD_PORT = 0xC0,
    CHIP_CHANNELS = 4,
    ALL_CHANNELS = 0x0F,
    COMMAND_DISABLE = 0x04,
    MODE_AUTO_INITIALISE = 0x10,
    MODE_DECREMENT = 0x20,
};

enum {
    REG_STATUS = 8,
    REG_COMMAND = 8,
    REG_REQUEST,
    REG_SINGLE_MASK,
    REG_MODE,
    REG_CLEAR_FLIP_FLOP,
    REG_MASTER_CLEAR,
    REG_CLEAR_MASK,
    REG_ALL_MASKS,
};

enum { TRANSFER_VERIFY, TRANSFER_WRITE, TRANSFER_READ };
enum { MODE_CASCADE = 3 };

/* Each channel's page register, by its distance from port 80. */
static const uint8_t page_of[DMA_CHANNELS] = {0x7, 0x3, 0x1, 0x2, 0xF, 0xB, 0x9, 0xA};

/* The first chip is not made to wait for channel 4: not every BIOS sets up the cascade. */
static void update_open(Dma *dma, unsigned number)
{
    const DmaChip *chip = &dma->chips[number / CHIP_CHANNELS];
    DmaRegisters *channel = &dma->channels[number];
    bool open = !bit(chip->mask, number % CHIP_CHANNELS) && !(chip->command & COMMAND_DISABLE) &&
                bits(channel->mode, 7, 6) != MODE_CASCADE;
    if (open != channel->open) {
        channel->open = open;
        line_set(&dma->unmasked[number], open);
    }
}

static void update_all_open(Dma *dma)
{
    for (unsigned number = 0; number < DMA_CHANNELS; number++)
        update_open(dma, number);
}

static unsigned unit_bytes(unsigned number)
{
    return number < CHIP_CHANNELS ? 1 : 2;
}

/* Words are counted within 128 KiB, so their page's lowest bit is not used. */
static uint32_t physical_address(const Dma *dma, unsigned number)
{
    uint32_t page = dma->pages[page_of[number]], address = dma->channels[number].address;
    return unit_bytes(number) == 1 ? page << 16 | address : page / 2 << 17 | address << 1;
}

/* When the channel and the device disagree about the direction, nobody drives the bus. */
static void transfer(Dma *dma, unsigned number, DmaDirection direction, uint8_t *data,
                     uint32_t size)
{
    unsigned kind = bits(dma->channels[number].mode, 3, 2);
    uint32_t address = physical_address(dma, number);
    if (direction == DMA_TO_MEMORY && kind == TRANSFER_WRITE)
        dma->memory.write(dma->memory.context, address, data, size);
    else if (direction == DMA_FROM_MEMORY && kind == TRANSFER_READ)
        dma->memory.read(dma->memory.context, address, data, size);
    else if (direction == DMA_FROM_MEMORY)
        memset(data, 0xFF, size);
}

static void reach_terminal_count(Dma *dma, unsigned number)
{
    DmaChip *chip = &dma->chips[number / CHIP_CHANNELS];
    DmaRegisters *channel = &dma->channels[number];
    uint8_t own_bit = 1 << number % CHIP_CHANNELS;
    chip->terminal_counts |= own_bit;
    chip->requests &= ~own_bit;
    if (channel->mode & MODE_AUTO_INITIALISE) {
        channel->address = channel->base_address;
        channel->count = channel->base_count;
    } else {
        chip->mask |= own_bit;
        update_open(dma, number);
    }
}

static DmaResult move(void *context, unsigned number, DmaDirection direction, uint8_t *data,
                      size_t size)
{
    Dma *dma = context;
    DmaRegisters *channel = &dma->channels[number];
    unsigned unit = unit_bytes(number);
    bool down = channel->mode & MODE_DECREMENT;
    DmaResult result = {0};
    while (channel->open && !result.terminal && size - result.moved >= unit) {
        /* The address wraps within its page. */
        uint32_t units = down ? 1 : 0x10000 - channel->address;
        units = MIN(MIN(units, channel->count + 1U), (size - result.moved) / unit);
        transfer(dma, number, direction, data + result.moved, units * unit);
        result.moved += units * unit;
        result.terminal = units > channel->count;
        channel->address += down ? -units : units;
        channel->count -= units;
    }
    if (result.terminal)
        reach_terminal_count(dma, number);
    return result;
}

DmaChannel dma_connect(Dma *dma, unsigned number, Line unmasked)
{
    dma->unmasked[number] = unmasked;
    return (DmaChannel){move, dma, number};
}

static bool is_page_port(uint16_t port)
{
    return port >= FIRST_PAGE_PORT && port < FIRST_WORD_PORT;
}

typedef struct DmaTarget {
    DmaChip *chip;
    DmaRegisters *channels; /* the chip's four */
    unsigned reg;
} DmaTarget;

static DmaTarget begin_access(Dma *dma, uint16_t port)
{
    if (dma->listener.accessing)
        dma->listener.accessing(dma->listener.context);
    unsigned second = port >= FIRST_WORD_PORT;
    return (DmaTarget){&dma->chips[second], &dma->channels[second * CHIP_CHANNELS],
                       bits(port >> second, 3, 0)};
}

/* The shift of the byte that the flip-flop selects. */
static unsigned next_byte(DmaChip *chip)
{
    chip->high_byte = !chip->high_byte;
    return chip->high_byte ? 0 : 8;
}

uint8_t dma_read(Dma *dma, uint16_t port)
{
    if (is_page_port(port))
        return dma->pages[port % DMA_PAGE_REGISTERS];
    DmaTarget target = begin_access(dma, port);
    DmaChip *chip = target.chip;
    if (target.reg < REG_STATUS) {
        const DmaRegisters *channel = &target.channels[target.reg / 2];
        return (target.reg % 2 ? channel->count : channel->address) >> next_byte(chip);
    }
    if (target.reg == REG_STATUS) {
        uint8_t status = chip->requests << CHIP_CHANNELS | chip->terminal_counts;
        chip->terminal_counts = 0;
        return status;
    }
    return target.reg == REG_ALL_MASKS ? chip->mask | ~ALL_CHANNELS : 0;
}

static void write_byte(uint16_t *base, uint16_t *current, unsigned shift, uint8_t value)
{
    *base = (*base & ~(0xFF << shift)) | value << shift;
    *current = (*current & ~(0xFF << shift)) | value << shift;
}

/* Bits 1:0 name a channel, and bit 2 is its new value. */
static void write_channel_bit(uint8_t *set, uint8_t value)
{
    *set = (*set & ~(1 << bits(value, 1, 0))) | bit(value, 2) << bits(value, 1, 0);
}

void dma_write(Dma *dma, uint16_t port, uint8_t value)
{
    if (is_page_port(port)) {
        dma->pages[port % DMA_PAGE_REGISTERS] = value;
        return;
    }
    DmaTarget target = begin_access(dma, port);
    DmaChip *chip = target.chip;
    switch (target.reg) {
    case REG_COMMAND: chip->command = value; break;
    case REG_REQUEST: write_channel_bit(&chip->requests, value); break;
    case REG_SINGLE_MASK: write_channel_bit(&chip->mask, value); break;
    case REG_MODE: target.channels[bits(value, 1, 0)].mode = value; break;
    case REG_CLEAR_FLIP_FLOP: chip->high_byte = false; break;
    case REG_MASTER_CLEAR: *chip = (DmaChip){.mask = ALL_CHANNELS}; break;
    case REG_CLEAR_MASK: chip->mask = 0; break;
    case REG_ALL_MASKS: chip->mask = value & ALL_CHANNELS; break;
    default: {
        DmaRegisters *channel = &target.channels[target.reg / 2];
        if (target.reg % 2)
            write_byte(&channel->base_count, &channel->count, next_byte(chip), value);
        else
            write_byte(&channel->base_address, &channel->address, next_byte(chip), value);
    }
    }
    update_all_open(dma);
}

void dma_init(Dma *dma, DmaMemory memory)
{
    *dma = (Dma){.memory = memory};
    dma_reset(dma);
}

void dma_reset(Dma *dma)
{
    dma->chips[0] = dma->chips[1] = (DmaChip){.mask = ALL_CHANNELS};
    update_all_open(dma);
}

void dma_serialize(Dma *dma, State *state)
{
    STATE_COLUMN(state, dma->chips, 2, command);
    STATE_COLUMN(state, dma->chips, 2, mask);
    STATE_COLUMN(state, dma->chips, 2, requests);
    STATE_COLUMN(state, dma->chips, 2, terminal_counts);
    STATE_COLUMN(state, dma->chips, 2, high_byte);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, base_address);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, base_count);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, address);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, count);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, mode);
    STATE_COLUMN(state, dma->channels, DMA_CHANNELS, open);
    STATE_ARRAY(state, dma, pages);
}
