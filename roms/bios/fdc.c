#include "bios/fdc.h"

enum {
    MAIN_STATUS = 0x3F4,
    FIFO = 0x3F5,
    DIGITAL_INPUT = 0x3F7,
    DATA_RATE = 0x3F7,

    OUTPUT_MOTOR = 0x10,
    MAIN_SEEKING = 0x01,
    MAIN_TO_HOST = 0x40,
    MAIN_READY = 0x80,
    INPUT_CHANGED = 0x80,

    SPECIFY = 0x03,
    RECALIBRATE = 0x07,
    SENSE_INTERRUPT = 0x08,
    SEEK = 0x0F,
    FORMAT_TRACK = 0x4D,
    WRITE_BOTH_SIDES = 0xC5,
    READ_BOTH_SIDES = 0xE6,
    SIZE_512 = 2,

    ST0_FAILED = 0xC0,
    ST1_NO_ADDRESS_MARK = 0x01,
    ST1_WRITE_PROTECTED = 0x02,
    ST1_NO_DATA = 0x04,
    ST1_OVERRUN = 0x10,
    ST1_DATA_ERROR = 0x20,
    ST1_END_OF_CYLINDER = 0x80,

    DMA_VERIFY = 0x42,
    DMA_TO_MEMORY = 0x46,
    DMA_FROM_MEMORY = 0x4A,

    DRIVE_BIT = 0x01, /* in bda.floppy_calibration and bda.floppy_motors */
    FLOPPY_IRQ_BIT = 0x40,
    TIMEOUT_TICKS = 37,
};

static NOINLINE void send(uint8_t value)
{
    for (uint16_t polls = UINT16_MAX; polls && !(in8(MAIN_STATUS) & MAIN_READY); polls--)
        ;
    out8(FIFO, value);
}

static NOINLINE void read_result(void)
{
    for (size_t i = 0; i < sizeof bda.floppy_result && in8(MAIN_STATUS) & MAIN_TO_HOST; i++)
        bda.floppy_result[i] = in8(FIFO);
}

INLINE bool is_busy(void)
{
    return (in8(MAIN_STATUS) & (MAIN_READY | MAIN_SEEKING)) != MAIN_READY;
}

/* The controller's status decides, not its interrupt, which a program may have masked. */
static NOINLINE bool await_controller(void)
{
    run_foreign("movw $0x9001, %%ax; clc; int $0x15"); /* device busy */
    for (Timeout timeout = timeout_after(TIMEOUT_TICKS); is_busy();) {
        if (timed_out(&timeout))
            return false;
        if (in8(PIC1_DATA) & FLOPPY_IRQ_BIT || irq_is_in_service())
            take_pending_interrupts();
        else
            wait_for_interrupt();
    }
    take_pending_interrupts();
    bda.floppy_calibration &= ~FLOPPY_INTERRUPTED;
    return true;
}

INLINE void sense_interrupt(void)
{
    send(SENSE_INTERRUPT);
    read_result();
}

NOINLINE DiskStatus fdc_reset(void)
{
    enum { UNITS = 4 };
    uint8_t motor = bda.floppy_motors & DRIVE_BIT ? OUTPUT_MOTOR : 0;
    out8(FLOPPY_OUTPUT, motor);
    out8(FLOPPY_OUTPUT, motor | FLOPPY_RUN);
    bda.floppy_calibration = 0;
    if (!await_controller())
        return DISK_CONTROLLER_FAILED;
    for (unsigned unit = 0; unit < UNITS; unit++)
        sense_interrupt();
    send(SPECIFY);
    send(FLOPPY_PARAMETER(step_and_unload));
    send(FLOPPY_PARAMETER(load_and_dma) & ~1);
    return DISK_OK;
}

void fdc_start_motor(void)
{
    bda.floppy_motor_ticks = UINT8_MAX;
    bda.floppy_motors = DRIVE_BIT;
    out8(FLOPPY_OUTPUT, OUTPUT_MOTOR | FLOPPY_RUN);
}

void fdc_release_motor(void)
{
    bda.floppy_motor_ticks = FLOPPY_PARAMETER(motor_off_ticks);
}

void fdc_set_rate(uint8_t rate)
{
    out8(DATA_RATE, rate);
    bda.floppy_rate = (bda.floppy_rate & 0x3F) | rate << 6;
}

bool fdc_change_line(void)
{
    return in8(DIGITAL_INPUT) & INPUT_CHANGED;
}

static NOINLINE DiskStatus end_seek(void)
{
    if (!await_controller())
        return DISK_TIMEOUT;
    sense_interrupt();
    return DISK_OK;
}

NOINLINE DiskStatus fdc_recalibrate(void)
{
    send(RECALIBRATE);
    send(0);
    bda.floppy_calibration |= DRIVE_BIT;
    bda.floppy_cylinders[0] = 0;
    return end_seek();
}

NOINLINE DiskStatus fdc_seek(uint8_t cylinder)
{
    if (!(bda.floppy_calibration & DRIVE_BIT) && fdc_recalibrate() != DISK_OK)
        return DISK_TIMEOUT;
    if (cylinder == bda.floppy_cylinders[0])
        return DISK_OK;
    send(SEEK);
    send(0);
    send(cylinder);
    bda.floppy_cylinders[0] = cylinder;
    return end_seek();
}

/* False if the buffer crosses a multiple of 64 KiB, which the 8237 cannot count past. */
static NOINLINE bool start_dma(uint8_t mode, uint32_t address, uint32_t bytes)
{
    enum { ADDRESS = 0x04, COUNT = 0x05, MASK = 0x0A, MODE = 0x0B, FLIP_FLOP = 0x0C, PAGE = 0x81 };
    enum { CHANNEL = 2, MASKED = 4 };
    if ((address & 0xFFFF) + bytes > 0x10000)
        return false;
    out8(MASK, CHANNEL | MASKED);
    out8(FLIP_FLOP, 0);
    out8(MODE, mode);
    out8(ADDRESS, address);
    out8(ADDRESS, address >> 8);
    out8(PAGE, address >> 16);
    out8(COUNT, bytes - 1);
    out8(COUNT, (bytes - 1) >> 8);
    out8(MASK, CHANNEL);
    return true;
}

static NOINLINE DiskStatus end_command(void)
{
    if (!await_controller()) {
        fdc_reset();
        return DISK_TIMEOUT;
    }
    read_result();
    uint8_t st1 = bda.floppy_result[RESULT_ST1];
    return !(bda.floppy_result[RESULT_ST0] & ST0_FAILED) ? DISK_OK
           : st1 & (ST1_NO_DATA | ST1_END_OF_CYLINDER)   ? DISK_SECTOR_NOT_FOUND
           : st1 & ST1_DATA_ERROR                        ? DISK_BAD_DATA
           : st1 & ST1_OVERRUN                           ? DISK_DMA_OVERRUN
           : st1 & ST1_WRITE_PROTECTED                   ? DISK_WRITE_PROTECTED
           : st1 & ST1_NO_ADDRESS_MARK                   ? DISK_NO_ADDRESS_MARK
                                                         : DISK_CONTROLLER_FAILED;
}

/*
 * The controller changes sides at the end of the track, so the last sector's number does not come
 * from the table, which programs leave out of date.
 */
INLINE void start_command(uint8_t command, uint8_t head, uint8_t sector)
{
    send(command);
    send(head << 2);
    send(bda.floppy_cylinders[0]);
    send(head);
    send(sector);
    send(SIZE_512);
    send(UINT8_MAX);
    send(FLOPPY_PARAMETER(gap));
    send(UINT8_MAX);
}

NOINLINE DiskStatus fdc_transfer(const Registers *regs)
{
    uint8_t mode = regs->ah == DISK_READ    ? DMA_TO_MEMORY
                   : regs->ah == DISK_WRITE ? DMA_FROM_MEMORY
                                            : DMA_VERIFY;
    uint32_t address = mode == DMA_VERIFY ? 0 : far_to_linear(far_pointer(regs->es, regs->bx));
    if (!start_dma(mode, address, regs->al * SECTOR_BYTES))
        return DISK_DMA_BOUNDARY;
    start_command(regs->ah == DISK_WRITE ? WRITE_BOTH_SIDES : READ_BOTH_SIDES, regs->dh, regs->cl);
    return end_command();
}

NOINLINE bool fdc_has_sector(uint8_t sector)
{
    start_dma(DMA_VERIFY, 0, SECTOR_BYTES);
    start_command(READ_BOTH_SIDES, 0, sector);
    return end_command() == DISK_OK;
}

/* ES:BX has four bytes for each sector. Programs give their number in AL, or in the table. */
NOINLINE DiskStatus fdc_format(const Registers *regs)
{
    enum { ID_BYTES = 4, FEWEST_SECTORS = 8 };
    uint8_t sectors = regs->al >= FEWEST_SECTORS ? regs->al : FLOPPY_PARAMETER(sectors);
    if (!start_dma(DMA_FROM_MEMORY, far_to_linear(far_pointer(regs->es, regs->bx)),
                   sectors * ID_BYTES))
        return DISK_DMA_BOUNDARY;
    send(FORMAT_TRACK);
    send(regs->dh << 2);
    send(SIZE_512);
    send(sectors);
    send(FLOPPY_PARAMETER(format_gap));
    send(FLOPPY_PARAMETER(filler));
    return end_command();
}
