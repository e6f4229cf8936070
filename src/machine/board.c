#include "machine/board.h"

#include <stdlib.h>

#include "base/alloc.h"

enum {
    IRQ_TIMER = 0,
    IRQ_KEYBOARD = 1,
    IRQ_FLOPPY = 6,
    IRQ_RTC = 8,
    IRQ_VGA_AND_MPU = 9,
    IRQ_MOUSE = 12,
    IRQ_X87 = 13,
    IRQ_IDE0 = 14,
    IRQ_IDE1 = 15,
    DMA_SOUND_8 = 1,
    DMA_FLOPPY = 2,
    DMA_SOUND_16 = 5,
};

static void set_interrupt(void *context, UNUSED unsigned pin, bool level)
{
    cpu_set_interrupt(((Board *)context)->cpu, level);
}

static uint8_t acknowledge(void *context)
{
    return pic_acknowledge(&((Board *)context)->pic);
}

static void set_x87_error(void *context, bool level)
{
    Line irq = pic_irq(&((Board *)context)->pic, IRQ_X87);
    line_set(&irq, level);
}

void board_acknowledge_x87_error(Board *board)
{
    set_x87_error(board, false);
    cpu_ignore_x87_error(board->cpu);
}

static void set_a20(void *memory, UNUSED unsigned pin, bool level)
{
    memory_set_a20(memory, level);
}

/* Only the CPU, as on an AT. The gate opens too, or the first fetch would miss the ROM. */
static void set_cpu_reset(void *context, UNUSED unsigned pin, bool level)
{
    Board *board = context;
    if (!level)
        return;
    board->kbc.a20 = true;
    memory_set_a20(&board->memory, true);
    cpu_reset(board->cpu);
}

static void dma_read_memory(void *memory, uint32_t address, uint8_t *data, uint32_t size)
{
    memory_dma_read(memory, address, data, size);
}

static void dma_write_memory(void *memory, uint32_t address, const uint8_t *data, uint32_t size)
{
    memory_dma_write(memory, address, data, size);
}

static void map_vga(void *memory, uint32_t base, uint32_t bytes, bool packed)
{
    memory_map_vga(memory, base, bytes, packed);
}

static void map_voodoo(void *context, uint32_t base, bool enabled)
{
    memory_map_window(&((Board *)context)->memory, base, enabled);
}

static void set_init_enable(void *context, uint32_t value)
{
    Board *board = context;
    sst_set_init_enable(board->sst, board->scheduler.now, value);
}

static Clock capture_if_done(Board *board, CapturedAccess access)
{
    access.init_enable = board->pci.init_enable;
    if (access.clock != CLOCK_NEVER)
        capture_access(board->capture, &access);
    return access.clock;
}

static Clock write_voodoo(void *context, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                          unsigned lanes)
{
    Board *board = context;
    Clock clock = sst_write(board->sst, offered, limit, offset, data, lanes);
    if (LIKELY(!board->capture))
        return clock;
    return capture_if_done(
        board, (CapturedAccess){.clock = clock, .offset = offset, .data = data, .lanes = lanes});
}

static Clock read_voodoo(void *context, Clock offered, Clock limit, uint32_t offset, uint32_t *data)
{
    Board *board = context;
    Clock clock = sst_read(board->sst, offered, limit, offset, data);
    if (LIKELY(!board->capture))
        return clock;
    return capture_if_done(
        board, (CapturedAccess){.clock = clock, .offset = offset, .data = *data, .is_read = true});
}

static uint32_t request_ddr(void *context, Clock at, bool write, unsigned beats)
{
    Board *board = context;
    sst_yield_ddr(board->sst, at);
    return ddr_pc_request(&board->ddr, at, write, beats);
}

static void wire_cpu(Board *board)
{
    CpuConfig config = config_for_cpu(board->config);
    CpuPins pins = {.context = board,
                    .port_read = board_port_read,
                    .port_steady = board_port_steady,
                    .port_write = board_port_write,
                    .acknowledge = acknowledge,
                    .x87_error = set_x87_error,
                    .window_write = write_voodoo,
                    .window_read = read_voodoo,
                    .ddr = {board, request_ddr, ddr_pc_worst_clk(&board->config->ddr_params)}};
    board->cpu = cpu_create(&config, &pins, &board->memory, &board->scheduler, board->log);
}

static void wire_voodoo(Board *board)
{
    SstConfig config = config_for_sst(board->config, SST_ON_BOARD);
    ddr_init(&board->ddr, &config.ddr);
    board->sst = sst_create(&config, &board->ddr, board->log);
}

static void remove_voodoo(Board *board)
{
    if (board->capture)
        capture_stop(board->capture, board->scheduler.now);
    sst_destroy(board->sst);
}

static RtcConfig cmos_for(const Config *config, const MediaSet *media)
{
    RtcConfig cmos = {
        .start_time = config->start_time,
        .ram_bytes = config_ram_bytes(config),
        .floppy_type = media->has_floppy_drive ? floppy_cmos_type(media->floppy) : 0,
        .disk_translation = media->disk ? disk_geometry(media->disk).translation : 0,
        .has_disk = media->disk,
    };
    uint8_t *next = cmos.boot_order;
    if (config->boot == BOOT_D)
        *next++ = RTC_BOOT_CD;
    else if (config->boot != BOOT_C && media->has_floppy_drive)
        *next++ = RTC_BOOT_FLOPPY;
    *next++ = RTC_BOOT_DISK;
    if (config->boot == BOOT_AUTO && media->has_cd_drive)
        *next = RTC_BOOT_CD;
    return cmos;
}

enum { FROM_VGA, FROM_MPU };

static void set_shared_irq(void *context, unsigned source, bool level)
{
    Board *board = context;
    bool other = source == FROM_VGA ? roland_mpu_interrupting(&board->sound.roland_mpu)
                                    : board->vga.beam.interrupt;
    Line irq = pic_irq(&board->pic, IRQ_VGA_AND_MPU);
    line_set(&irq, level || other);
}

/* Events that fall due together fire in this order. */
static void wire_chipset(Board *board)
{
    Scheduler *scheduler = &board->scheduler;
    Pic *pic = &board->pic;
    Log *log = board->log;
    RtcConfig cmos = cmos_for(board->config, &board->media);

    pic_init(pic, (Line){set_interrupt, board, 0});
    dma_init(&board->dma, (DmaMemory){&board->memory, dma_read_memory, dma_write_memory});
    pit_init(&board->pit, scheduler, pic_irq(pic, IRQ_TIMER));
    rtc_init(&board->rtc, scheduler, pic_irq(pic, IRQ_RTC), &cmos);
    kbc_init(&board->kbc, scheduler, log,
             (KbcLines){.keyboard_irq = pic_irq(pic, IRQ_KEYBOARD),
                        .mouse_irq = pic_irq(pic, IRQ_MOUSE),
                        .a20 = {set_a20, &board->memory, 0},
                        .reset = {set_cpu_reset, board, 0}});
    ide_init(&board->ide[0], "ide0", scheduler, log, pic_irq(pic, IRQ_IDE0));
    ide_init(&board->ide[1], "ide1", scheduler, log, pic_irq(pic, IRQ_IDE1));
    floppy_init(&board->floppy, scheduler, log, pic_irq(pic, IRQ_FLOPPY),
                dma_connect(&board->dma, DMA_FLOPPY, floppy_dma_unmasked(&board->floppy)));
    vga_init(&board->vga, scheduler, log, (Line){set_shared_irq, board, FROM_VGA},
             (VgaWindow){map_vga, &board->memory});
    cdrom_init(&board->cdrom, scheduler, log, board->media.cd);
    gameport_init(&board->gameport, scheduler);
    pci_init(&board->pci, (PciVoodoo){board, map_voodoo, set_init_enable});
    pci_reset(&board->pci);

    if (board->media.disk)
        ide_attach_disk(&board->ide[0], board->media.disk);
    if (board->media.has_cd_drive)
        ide_attach_cdrom(&board->ide[1], &board->cdrom);
    floppy_insert(&board->floppy, board->media.floppy);
}

static Clock speaker_high_clocks(void *context, Clock from, Clock to)
{
    return pit_speaker_high_clocks(&((Board *)context)->pit, from, to);
}

static bool cd_frames(void *context, Clock from, Clock to, CdFrame *frames)
{
    const CdPlayer *player = &((Board *)context)->cdrom.player;
    if (player->disc)
        cd_player_listen(player, from, to, frames);
    return player->disc;
}

static void wire_sound(Board *board)
{
    Sound *sound = &board->sound;
    SoundPins pins = {
        .irqs = {[MIXER_IRQ_5] = pic_irq(&board->pic, 5),
                 [MIXER_IRQ_7] = pic_irq(&board->pic, 7),
                 [MIXER_IRQ_10] = pic_irq(&board->pic, 10)},
        .mpu_irq = {set_shared_irq, board, FROM_MPU},
        .bytes = dma_connect(&board->dma, DMA_SOUND_8, sound_dma_unmasked(sound)),
        .words = dma_connect(&board->dma, DMA_SOUND_16, sound_dma_unmasked(sound)),
        .inputs = {board, speaker_high_clocks, cd_frames},
    };
    sound_init(sound, &board->scheduler, board->log, board->config->sound, &pins);
    board->dma.listener = (DmaListener){sound, sound_dma_accessing};
    board->pit.speaker = (PitSpeakerListener){sound, sound_render};
    board->cdrom.player.listener = (CdListener){sound, sound_render};
}

Board *board_create(const Config *config, const Roms *roms, MediaSet media, Log *log)
{
    Board *board = alloc_zeroed(sizeof *board);
    board->config = config;
    board->log = log;
    board->media = media;
    board->rom_hashes = roms->hashes;
    scheduler_init(&board->scheduler);
    memory_init(&board->memory, config_ram_bytes(config), roms->image,
                (VgaPort){&board->vga, vga_memory_read, vga_memory_write});
    wire_cpu(board);
    wire_voodoo(board);
    wire_chipset(board);
    wire_sound(board);
    return board;
}

void board_destroy(Board *board)
{
    cpu_destroy(board->cpu);
    remove_voodoo(board);
    vga_free(&board->vga);
    memory_free(&board->memory);
    media_set_close(&board->media);
    free(board);
}

#define SECTION(name, serialize, block)                                                            \
    (state_enter(state, name), serialize(block, state), state_leave(state))

void board_serialize(Board *board, State *state)
{
    state_enter(state, "board");
    STATE_FIELD(state, board, rom_hashes.bios);
    STATE_FIELD(state, board, rom_hashes.vga_bios);
    STATE_FIELD(state, board, speed_setting);
    state_leave(state);

    media_set_serialize(&board->media, state);
    SECTION("memory", memory_serialize, &board->memory);
    SECTION("pic", pic_serialize, &board->pic);
    SECTION("pit", pit_serialize, &board->pit);
    SECTION("dma", dma_serialize, &board->dma);
    SECTION("rtc", rtc_serialize, &board->rtc);
    SECTION("kbc", kbc_serialize, &board->kbc);
    SECTION("ide0", ide_serialize, &board->ide[0]);
    SECTION("ide1", ide_serialize, &board->ide[1]);
    SECTION("floppy", floppy_serialize, &board->floppy);
    SECTION("gameport", gameport_serialize, &board->gameport);
    SECTION("pci", pci_serialize, &board->pci);
    SECTION("vga", vga_serialize, &board->vga);
    SECTION("sound", sound_serialize, &board->sound);
    SECTION("scheduler", scheduler_serialize, &board->scheduler);
    state_require(state, board->scheduler.now < LONGEST_TIME, "scheduler.now");
    SECTION("sst", sst_serialize, board->sst);
    SECTION("cpu", cpu_serialize, board->cpu);
}

bool board_run(Board *board, Clock until, bool stop_on_halt)
{
    bool reached = cpu_run(board->cpu, MAX(until, board->scheduler.now), stop_on_halt);
    sst_run(board->sst, board->scheduler.now);
    sound_render(&board->sound);
    return reached;
}

/* Memory and the CMOS keep their contents. The Voodoo starts over, and gives the monitor back. */
static void press_reset(Board *board)
{
    cpu_reset(board->cpu);
    cpu_throttle(board->cpu, 0);
    set_x87_error(board, false);
    board->speed_setting = 0;
    remove_voodoo(board);
    wire_voodoo(board);

    sound_reset(&board->sound);
    pit_reset(&board->pit);
    dma_reset(&board->dma);
    rtc_reset(&board->rtc);
    kbc_reset(&board->kbc);
    ide_reset(&board->ide[0]);
    ide_reset(&board->ide[1]);
    floppy_reset(&board->floppy);
    vga_reset(&board->vga);
    pci_reset(&board->pci);
    pic_reset(&board->pic);
}

void board_input(Board *board, const Input *input)
{
    switch (input->kind) {
    case INPUT_KEY: kbc_key(&board->kbc, input->usage, input->down); break;
    case INPUT_MOUSE: kbc_mouse(&board->kbc, input->x, input->y, input->buttons); break;
    case INPUT_JOYSTICK:
        gameport_move(&board->gameport, (Joystick){{input->x, input->y}, input->buttons});
        break;
    case INPUT_RELEASE_ALL:
        kbc_release_all(&board->kbc);
        gameport_move(&board->gameport, (Joystick){0});
        break;
    case INPUT_RESET: press_reset(board); break;
    }
}

static void put_sst_counter(void *user, const char *name, uint64_t value)
{
    if (strcmp(name, "swaps") == 0 || strcmp(name, "triangles") == 0)
        counters_put(user, value, "%s", name);
    counters_put(user, value, "sst.%s", name);
}

void board_counters(Board *board, const Counters *counters)
{
    Counters outer = *counters;
    counters_put(counters, board->scheduler.now, "clocks");
    cpu_counters(board->cpu, counters);
    ddr_counters(&board->ddr, counters);
    sst_counters(board->sst, &(Counters){put_sst_counter, &outer});
}
