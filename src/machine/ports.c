/*
 * The I/O port map, after the board's system.sv and iobus_adapter.sv. All 16 address bits are
 * decoded, and a wide access reaches a device byte by byte, lowest first.
 */
#include "machine/board.h"

enum {
    PORT_POST = 0x80,
    PORT_BOCHS_TEXT = 0xE9,
    PORT_X87_ERROR = 0xF0,
    PORT_POST_ALTERNATE = 0x190,
    PORT_DEBUG_TEXT = 0x402,
    PORT_SPEED_SETTING = 0x8888,
    PORT_SPEED_KEY = 0x8889,
    PORT_IDE0_DATA = 0x1F0,
    PORT_IDE1_DATA = 0x170,
    PORT_IDE0_STATUS = 0x1F7,
    PORT_IDE1_STATUS = 0x177,
    PORT_KBC_STATUS = 0x64,
    PORT_PCI_FIRST = 0xCF8,
    PORT_PCI_LAST = 0xCFF,

    OPEN_BUS = 0xFF,
    DEBUG_TEXT_PRESENT = 0xE9,
    SPEED_KEY = 0xA1,
};

typedef enum {
    NOBODY,
    DMA,
    PIC,
    PIT,
    KBC,
    RTC,
    IDE0,
    IDE1,
    FLOPPY,
    GAMEPORT,
    SOUND,
    VGA,
    X87_ERROR,
    DEBUG_TEXT,
    SPEED
} Device;

static Device decode(uint16_t port)
{
    switch (port) {
    case 0x00 ... 0x0F:
    case 0x80 ... 0x8F:
    case 0xC0 ... 0xDF: return DMA;
    case 0x20 ... 0x21:
    case 0xA0 ... 0xA1: return PIC;
    case 0x40 ... 0x43:
    case 0x61: return PIT;
    case 0x60:
    case 0x64:
    case 0x92: return KBC;
    case 0x70 ... 0x71: return RTC;
    case 0x1F0 ... 0x1F7:
    case 0x3F6: return IDE0;
    case 0x170 ... 0x177:
    case 0x376: return IDE1;
    case 0x201: return GAMEPORT;
    case SOUND_PORT_SB_FIRST ... SOUND_PORT_SB_LAST:
    case SOUND_PORT_MPU_FIRST ... SOUND_PORT_MPU_LAST:
    case SOUND_PORT_FM_FIRST ... SOUND_PORT_FM_LAST: return SOUND;
    case 0x3F0 ... 0x3F5:
    case 0x3F7: return FLOPPY;
    case VGA_PORT_FIRST ... VGA_PORT_LAST: return VGA;
    case PORT_X87_ERROR: return X87_ERROR;
    case PORT_DEBUG_TEXT: return DEBUG_TEXT;
    case PORT_SPEED_SETTING ... PORT_SPEED_KEY: return SPEED;
    default: return NOBODY;
    }
}

/* A setting takes effect when the key follows it. The rates are those of cpu_throttle.sv. */
static void write_speed(Board *board, uint16_t port, uint8_t value)
{
    static const uint32_t rates_mhz[] = {0, 15, 30, 56};
    uint8_t setting = board->speed_setting;
    if (port == PORT_SPEED_SETTING)
        board->speed_setting = value;
    else if (value == SPEED_KEY)
        cpu_throttle(board->cpu, bit(setting, 7) ? rates_mhz[bits(setting, 1, 0)] : 0);
}

static uint8_t read_byte(Board *board, uint16_t port)
{
    switch (decode(port)) {
    case DMA: return dma_read(&board->dma, port);
    case PIC: return pic_read(&board->pic, port);
    case PIT: return pit_read(&board->pit, port);
    case KBC: return kbc_read(&board->kbc, port);
    case RTC: return rtc_read(&board->rtc, port);
    case IDE0: return ide_read(&board->ide[0], port);
    case IDE1: return ide_read(&board->ide[1], port);
    case FLOPPY: return floppy_read(&board->floppy, port);
    case SOUND: return sound_read(&board->sound, port);
    case GAMEPORT: return board->config->joystick ? gameport_read(&board->gameport) : OPEN_BUS;
    case VGA: return vga_port_read(&board->vga, port);
    case DEBUG_TEXT: return DEBUG_TEXT_PRESENT;
    case X87_ERROR:
    case SPEED:
    case NOBODY: break;
    }
    return OPEN_BUS;
}

static bool is_logged(uint16_t port)
{
    return port == PORT_POST || port == PORT_BOCHS_TEXT || port == PORT_POST_ALTERNATE ||
           port == PORT_DEBUG_TEXT;
}

static void write_byte(Board *board, uint16_t port, uint8_t value)
{
    const PortListener *listener = &board->port_listener;
    if (listener->wrote && is_logged(port))
        listener->wrote(listener->context, board->scheduler.now, port, value);

    switch (decode(port)) {
    case DMA: dma_write(&board->dma, port, value); break;
    case PIC: pic_write(&board->pic, port, value); break;
    case PIT: pit_write(&board->pit, port, value); break;
    case KBC: kbc_write(&board->kbc, port, value); break;
    case RTC: rtc_write(&board->rtc, port, value); break;
    case IDE0: ide_write(&board->ide[0], port, value); break;
    case IDE1: ide_write(&board->ide[1], port, value); break;
    case FLOPPY: floppy_write(&board->floppy, port, value); break;
    case SOUND: sound_write(&board->sound, port, value); break;
    case GAMEPORT: gameport_write(&board->gameport); break;
    case VGA: vga_port_write(&board->vga, port, value); break;
    case X87_ERROR: board_acknowledge_x87_error(board); break;
    case SPEED: write_speed(board, port, value); break;
    case DEBUG_TEXT:
    case NOBODY: break;
    }
}

uint32_t board_port_read(void *context, uint16_t port, unsigned size)
{
    Board *board = context;
    switch (port) {
    case PORT_IDE0_DATA: return ide_read_data(&board->ide[0], size);
    case PORT_IDE1_DATA: return ide_read_data(&board->ide[1], size);
    case PORT_PCI_FIRST ... PORT_PCI_LAST: return pci_read(&board->pci, port, size);
    case VGA_PORT_VBE_INDEX:
    case VGA_PORT_VBE_DATA: return bits(vga_vbe_read(&board->vga, port), 8 * size - 1, 0);
    default: break;
    }
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint32_t)read_byte(board, (uint16_t)(port + i)) << 8 * i;
    return value;
}

/* The status ports that programs wait on. The 8042's and the drives' change only at events. */
Clock board_port_steady(void *context, uint16_t port)
{
    const Board *board = context;
    switch (port) {
    case PORT_KBC_STATUS:
    case PORT_IDE0_STATUS:
    case PORT_IDE1_STATUS: return CLOCK_NEVER;
    case PORT_PCI_FIRST ... PORT_PCI_LAST:
    case VGA_PORT_VBE_INDEX:
    case VGA_PORT_VBE_DATA: return 0;
    default: break;
    }
    switch (decode(port)) {
    case VGA: return vga_port_steady(&board->vga, port);
    /* CD drivers take an absent IDE channel for a busy one, and wait on it for seconds. */
    case NOBODY: return CLOCK_NEVER;
    default: return 0;
    }
}

void board_port_write(void *context, uint16_t port, unsigned size, uint32_t value)
{
    Board *board = context;
    switch (port) {
    case PORT_IDE0_DATA: ide_write_data(&board->ide[0], size, value); break;
    case PORT_IDE1_DATA: ide_write_data(&board->ide[1], size, value); break;
    case PORT_PCI_FIRST ... PORT_PCI_LAST: pci_write(&board->pci, port, size, value); break;
    case VGA_PORT_VBE_INDEX:
    case VGA_PORT_VBE_DATA: vga_vbe_write(&board->vga, port, (uint16_t)value); break;
    default:
        for (unsigned i = 0; i < size; i++)
            write_byte(board, (uint16_t)(port + i), (uint8_t)(value >> 8 * i));
    }
}
