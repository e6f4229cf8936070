/*
 * The z486 XL's blocks and the wires between them, after the board's system.sv. This is the only
 * place that knows them all. A Board is everything that a saved state holds.
 */
#pragma once

#include "chipset/dma.h"
#include "chipset/floppy.h"
#include "chipset/gameport.h"
#include "chipset/ide.h"
#include "chipset/kbc.h"
#include "chipset/pci.h"
#include "chipset/pic.h"
#include "chipset/pit.h"
#include "chipset/rtc.h"
#include "machine/machine.h"
#include "machine/media_set.h"
#include "machine/roms.h"
#include "sound/sound.h"
#include "trace/capture.h"
#include "vga/vga.h"

typedef struct Board {
    Scheduler scheduler;
    Memory memory;
    Ddr ddr;
    Cpu *cpu;
    Sst *sst;
    Vga vga;
    Pic pic;
    Pit pit;
    Dma dma;
    Rtc rtc;
    Kbc kbc;
    Ide ide[2];
    Cdrom cdrom; /* on the second channel, if there is a CD drive */
    Floppy floppy;
    Gameport gameport;
    Pci pci;
    Sound sound;
    MediaSet media;

    RomHashes rom_hashes;
    uint8_t speed_setting; /* port 8888 */

    const Config *config;
    Log *log;
    PortListener port_listener;
    Capture *capture; /* borrowed, and stopped when this Voodoo goes; may be NULL */
} Board;

/* At power-on. It takes the media over, and borrows the configuration and the log. */
Board *board_create(const Config *config, const Roms *roms, MediaSet media, Log *log);
void board_destroy(Board *board);
void board_serialize(Board *board, State *state);

/* As cpu_run(), but every block has caught up when it returns. */
bool board_run(Board *board, Clock until, bool stop_on_halt);

/* The one door for what comes from outside. It takes effect at the present clock. */
void board_input(Board *board, const Input *input);

void board_counters(Board *board, const Counters *counters);

/* A write to port F0: as on an AT, it drops IRQ 13 and lets the x87 go on. */
void board_acknowledge_x87_error(Board *board);

/* The port map, in ports.c. The context is the Board. */
uint32_t board_port_read(void *context, uint16_t port, unsigned size);
Clock board_port_steady(void *context, uint16_t port);
void board_port_write(void *context, uint16_t port, unsigned size, uint32_t value);
