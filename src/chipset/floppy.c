#include "chipset/floppy.h"

/* Latencies, both assumed: the board's controller never has a disk. A real one takes 11 ms. */
enum { SECTOR_CLOCKS = 500 * CLOCKS_PER_US, SEEK_CLOCKS = 1 * CLOCKS_PER_MS };

enum {
    REG_DIGITAL_OUTPUT = 2,
    REG_MAIN_STATUS = 4,
    REG_DATA_RATE = 4,
    REG_FIFO = 5,
    REG_DIGITAL_INPUT = 7,

    OUTPUT_RUN = 0x04,
    OUTPUT_IRQ_AND_DMA = 0x08,
    RATE_RESET = 0x80,
    INPUT_DISK_CHANGED = 0x80,
    MAIN_BUSY = 0x10,
    MAIN_TO_HOST = 0x40,
    MAIN_READY = 0x80,

    ST0_SEEK_END = 0x20,
    ST0_ABNORMAL = 0x40,
    ST0_INVALID = 0x80,
    ST0_POLLED = 0xC0,
    ST1_NO_ADDRESS_MARK = 0x01,
    ST1_NO_DATA = 0x04,
    ST1_DATA_ERROR = 0x20,
    ST1_END_OF_CYLINDER = 0x80,
    ST3_TRACK_0 = 0x10,
    ST3_ALWAYS_SET = 0x28,

    SPECIFY_NO_DMA = 0x01,
    CONFIGURE_DEFAULT = 0x20,
    VERSION_82077 = 0x90,
    SIZE_512 = 2,
    SECTOR_ID_BYTES = 4,
};

enum {
    READ_TRACK = 0x02,
    SPECIFY = 0x03,
    SENSE_DRIVE = 0x04,
    WRITE_DATA = 0x05,
    READ_DATA = 0x06,
    RECALIBRATE = 0x07,
    SENSE_INTERRUPT = 0x08,
    READ_ID = 0x0A,
    FORMAT_TRACK = 0x0D,
    DUMP_REGISTERS = 0x0E,
    SEEK = 0x0F,
    VERSION = 0x10,
    PERPENDICULAR = 0x12,
    CONFIGURE = 0x13,
    LOCK = 0x14,
    VERIFY = 0x16,
    OPCODES = 0x20,
    MULTI_TRACK = 0x80,
};

/* The bytes of a command. A transfer counts in its own cylinder, head and sector. */
enum { OPCODE, SELECT, CYLINDER, HEAD, SECTOR, SIZE, LAST_SECTOR };
enum { FORMAT_SECTORS = 3, FORMAT_FILLER = 5, SELECT_HEAD = 0x04 };

static const uint8_t parameter_counts[OPCODES] = {
    [READ_TRACK] = 8, [SPECIFY] = 2,       [SENSE_DRIVE] = 1, [WRITE_DATA] = 8,
    [READ_DATA] = 8,  [RECALIBRATE] = 1,   [READ_ID] = 1,     [FORMAT_TRACK] = 5,
    [SEEK] = 2,       [PERPENDICULAR] = 1, [CONFIGURE] = 3,   [VERIFY] = 8,
};

static unsigned opcode(const Floppy *floppy)
{
    return floppy->command[OPCODE] % OPCODES;
}

static unsigned unit(const Floppy *floppy)
{
    return floppy->command[SELECT] % FLOPPY_UNITS;
}

static unsigned head_and_unit(const Floppy *floppy)
{
    return bits(floppy->command[SELECT], 2, 0);
}

static void set_interrupting(Floppy *floppy, bool interrupting)
{
    floppy->interrupting = interrupting;
    line_set(&floppy->irq, interrupting && floppy->digital_output & OUTPUT_IRQ_AND_DMA);
}

static void work(Floppy *floppy, Clock clocks)
{
    scheduler_post(floppy->scheduler, &floppy->done, floppy->scheduler->now + clocks);
}

static void give_result(Floppy *floppy, const uint8_t *bytes, size_t count)
{
    memcpy(floppy->result, bytes, count);
    floppy->result_length = count;
    floppy->result_position = 0;
}

#define GIVE_RESULT(floppy, ...)                                                                   \
    give_result(floppy, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void finish(Floppy *floppy, uint8_t st1)
{
    const uint8_t *command = floppy->command;
    floppy->executing = false;
    GIVE_RESULT(floppy, (st1 ? ST0_ABNORMAL : 0) | head_and_unit(floppy), st1, 0, command[CYLINDER],
                command[HEAD], command[SECTOR], SIZE_512);
    set_interrupting(floppy, true);
}

static bool find_sector(const Floppy *floppy, unsigned cylinder, unsigned sector, uint32_t *lba)
{
    DiskGeometry geometry = disk_geometry(floppy->disk);
    unsigned head = !!(floppy->command[SELECT] & SELECT_HEAD);
    *lba = (cylinder * geometry.heads + head) * geometry.sectors + sector - 1;
    return cylinder < geometry.cylinders && head < geometry.heads && sector >= 1 &&
           sector <= geometry.sectors;
}

/* False while the channel is masked: the command goes on when it opens. */
static bool move_by_dma(Floppy *floppy, DmaDirection direction, unsigned size, bool *terminal)
{
    unsigned position = MIN(floppy->sector_position, size);
    DmaResult result =
        dma_move(&floppy->dma, direction, floppy->sector + position, size - position);
    floppy->sector_position = position += result.moved;
    *terminal = result.terminal;
    if (position < size && !result.terminal)
        return false;
    memset(floppy->sector + position, 0, size - position);
    floppy->sector_position = 0;
    return true;
}

/* Returns false at the end of the cylinder. */
static bool next_sector(Floppy *floppy)
{
    uint8_t *command = floppy->command;
    DiskGeometry geometry = disk_geometry(floppy->disk);
    if (command[SECTOR] != command[LAST_SECTOR] && command[SECTOR] != geometry.sectors) {
        command[SECTOR]++;
        return true;
    }
    command[SECTOR] = 1;
    if (command[OPCODE] & MULTI_TRACK && geometry.heads > 1) {
        command[HEAD] ^= 1;
        if (!(command[SELECT] & SELECT_HEAD)) {
            command[SELECT] |= SELECT_HEAD;
            return true;
        }
    }
    command[CYLINDER]++;
    return false;
}

static void transfer_sector(Floppy *floppy)
{
    const uint8_t *command = floppy->command;
    bool write = opcode(floppy) == WRITE_DATA, verify = opcode(floppy) == VERIFY, terminal = false;
    uint32_t lba;
    if (!find_sector(floppy, command[CYLINDER], command[SECTOR], &lba) ||
        command[SIZE] != SIZE_512) {
        finish(floppy, ST1_NO_DATA);
        return;
    }
    floppy->cylinders[0] = command[CYLINDER];
    bool good = write || disk_read(floppy->disk, lba, floppy->sector);
    if (good && !verify &&
        !move_by_dma(floppy, write ? DMA_FROM_MEMORY : DMA_TO_MEMORY, DISK_SECTOR_BYTES, &terminal))
        return;
    if (!good || (write && !disk_write(floppy->disk, lba, floppy->sector)))
        finish(floppy, ST1_DATA_ERROR);
    else if (next_sector(floppy) && !terminal)
        work(floppy, SECTOR_CLOCKS);
    else
        finish(floppy, terminal || verify ? 0 : ST1_END_OF_CYLINDER);
}

/* The guest gives each sector's cylinder, head, number and size by DMA. */
static void format_sector(Floppy *floppy)
{
    bool terminal;
    uint32_t lba;
    if (!move_by_dma(floppy, DMA_FROM_MEMORY, SECTOR_ID_BYTES, &terminal))
        return;
    bool fits = find_sector(floppy, floppy->sector[0], floppy->sector[2], &lba);
    memset(floppy->sector, floppy->command[FORMAT_FILLER], DISK_SECTOR_BYTES);
    if (!fits || !disk_write(floppy->disk, lba, floppy->sector))
        finish(floppy, ST1_NO_DATA);
    else if (++floppy->formatted < floppy->command[FORMAT_SECTORS] && !terminal)
        work(floppy, SECTOR_CLOCKS);
    else
        finish(floppy, 0);
}

/* The disk turns once in as many sector times as it has sectors. */
static void read_id(Floppy *floppy)
{
    uint8_t *command = floppy->command;
    uint32_t lba;
    command[CYLINDER] = floppy->cylinders[0];
    command[HEAD] = !!(command[SELECT] & SELECT_HEAD);
    command[SECTOR] =
        floppy->scheduler->now / SECTOR_CLOCKS % disk_geometry(floppy->disk).sectors + 1;
    bool found = find_sector(floppy, command[CYLINDER], command[SECTOR], &lba);
    finish(floppy, found ? 0 : ST1_NO_ADDRESS_MARK);
}

static void end_seeks(Floppy *floppy)
{
    for (unsigned i = 0; i < FLOPPY_UNITS; i++)
        if (bit(floppy->seeking, i))
            floppy->pending_status[i] = ST0_SEEK_END | i;
    if (bit(floppy->seeking, 0) && floppy->disk)
        floppy->changed = false;
    floppy->seeking = 0;
    set_interrupting(floppy, true);
}

/* With no disk there are no index pulses, and the controller waits until it is reset. */
static void work_done(void *context)
{
    Floppy *floppy = context;
    if (floppy->seeking)
        end_seeks(floppy);
    if (!floppy->executing || !floppy->disk || unit(floppy) != 0)
        return;
    switch (opcode(floppy)) {
    case READ_ID: read_id(floppy); break;
    case FORMAT_TRACK: format_sector(floppy); break;
    default: transfer_sector(floppy); break;
    }
}

static void retry(Floppy *floppy)
{
    if (floppy->executing && !event_pending(&floppy->done))
        work(floppy, SECTOR_CLOCKS);
}

static void dma_unmasked(void *context, UNUSED unsigned pin, bool level)
{
    if (level)
        retry(context);
}

Line floppy_dma_unmasked(Floppy *floppy)
{
    return (Line){dma_unmasked, floppy, 0};
}

static void seek(Floppy *floppy, uint8_t cylinder)
{
    floppy->cylinders[unit(floppy)] = cylinder;
    floppy->seeking |= 1 << unit(floppy);
    work(floppy, SEEK_CLOCKS);
}

static void sense_interrupt(Floppy *floppy)
{
    set_interrupting(floppy, false);
    for (unsigned i = 0; i < FLOPPY_UNITS; i++) {
        if (floppy->pending_status[i]) {
            GIVE_RESULT(floppy, floppy->pending_status[i], floppy->cylinders[i]);
            floppy->pending_status[i] = 0;
            return;
        }
    }
    GIVE_RESULT(floppy, ST0_INVALID);
}

static void begin_execution(Floppy *floppy)
{
    if (floppy->specify[1] & SPECIFY_NO_DMA)
        log_once(floppy->log, "floppy: transfers without DMA are not modelled");
    if (opcode(floppy) == READ_TRACK)
        floppy->command[SECTOR] = 1;
    floppy->executing = true;
    floppy->sector_position = floppy->formatted = 0;
    set_interrupting(floppy, false);
    work(floppy, SECTOR_CLOCKS);
}

static void run_command(Floppy *floppy)
{
    const uint8_t *command = floppy->command, *cylinders = floppy->cylinders;
    switch (opcode(floppy)) {
    case READ_TRACK:
    case READ_DATA:
    case WRITE_DATA:
    case VERIFY:
    case READ_ID:
    case FORMAT_TRACK: begin_execution(floppy); break;
    case RECALIBRATE: seek(floppy, 0); break;
    case SEEK: seek(floppy, command[CYLINDER]); break;
    case SENSE_INTERRUPT: sense_interrupt(floppy); break;
    case SENSE_DRIVE:
        GIVE_RESULT(floppy, ST3_ALWAYS_SET | (cylinders[unit(floppy)] ? 0 : ST3_TRACK_0) |
                                head_and_unit(floppy));
        break;
    case SPECIFY: memcpy(floppy->specify, command + 1, sizeof floppy->specify); break;
    case CONFIGURE: memcpy(floppy->configure, command + 2, sizeof floppy->configure); break;
    case PERPENDICULAR: floppy->perpendicular = bits(command[1], 5, 0); break;
    case VERSION: GIVE_RESULT(floppy, VERSION_82077); break;
    case LOCK:
        floppy->locked = bit(command[OPCODE], 7);
        GIVE_RESULT(floppy, floppy->locked << 4);
        break;
    case DUMP_REGISTERS:
        GIVE_RESULT(floppy, cylinders[0], cylinders[1], cylinders[2], cylinders[3],
                    floppy->specify[0], floppy->specify[1], command[LAST_SECTOR],
                    floppy->locked << 7 | floppy->perpendicular, floppy->configure[0],
                    floppy->configure[1]);
        break;
    default: GIVE_RESULT(floppy, ST0_INVALID); break;
    }
}

static bool has_result(const Floppy *floppy)
{
    return floppy->result_position < floppy->result_length;
}

static uint8_t main_status(const Floppy *floppy)
{
    if (!(floppy->digital_output & OUTPUT_RUN))
        return 0;
    if (floppy->executing)
        return floppy->seeking | MAIN_BUSY;
    if (has_result(floppy))
        return floppy->seeking | MAIN_READY | MAIN_TO_HOST | MAIN_BUSY;
    return floppy->seeking | MAIN_READY | (floppy->command_length ? MAIN_BUSY : 0);
}

static void write_fifo(Floppy *floppy, uint8_t value)
{
    if ((main_status(floppy) & (MAIN_READY | MAIN_TO_HOST)) != MAIN_READY)
        return;
    floppy->command[floppy->command_length++] = value;
    if (floppy->command_length > parameter_counts[opcode(floppy)]) {
        floppy->command_length = 0;
        run_command(floppy);
    }
}

static void enter_reset(Floppy *floppy)
{
    floppy->command_length = floppy->result_length = floppy->seeking = 0;
    floppy->executing = false;
    memset(floppy->pending_status, 0, sizeof floppy->pending_status);
    if (!floppy->locked) {
        floppy->configure[0] = CONFIGURE_DEFAULT;
        floppy->configure[1] = 0;
    }
    scheduler_cancel(floppy->scheduler, &floppy->done);
    set_interrupting(floppy, false);
}

/* The controller polls its four units, and reports that each has become ready. */
static void leave_reset(Floppy *floppy)
{
    for (unsigned i = 0; i < FLOPPY_UNITS; i++)
        floppy->pending_status[i] = ST0_POLLED | i;
    set_interrupting(floppy, true);
}

static void write_digital_output(Floppy *floppy, uint8_t value)
{
    bool was_running = floppy->digital_output & OUTPUT_RUN;
    floppy->digital_output = value;
    if (!(value & OUTPUT_RUN))
        enter_reset(floppy);
    else if (!was_running)
        leave_reset(floppy);
    else
        set_interrupting(floppy, floppy->interrupting);
}

void floppy_write(Floppy *floppy, uint16_t port, uint8_t value)
{
    if (port % 8 == REG_DIGITAL_OUTPUT) {
        write_digital_output(floppy, value);
    } else if (port % 8 == REG_FIFO) {
        write_fifo(floppy, value);
    } else if (port % 8 == REG_DATA_RATE && value & RATE_RESET) {
        enter_reset(floppy);
        leave_reset(floppy);
    }
}

uint8_t floppy_read(Floppy *floppy, uint16_t port)
{
    switch (port % 8) {
    case REG_DIGITAL_OUTPUT: return floppy->digital_output;
    case REG_MAIN_STATUS: return main_status(floppy);
    case REG_FIFO:
        if (!has_result(floppy))
            return 0;
        set_interrupting(floppy, false);
        return floppy->result[floppy->result_position++];
    case REG_DIGITAL_INPUT:
        return floppy->changed && floppy->digital_output % FLOPPY_UNITS == 0 ? INPUT_DISK_CHANGED
                                                                             : 0;
    default: return 0xFF;
    }
}

/* A command that was under way must not go on to write to another disk. */
void floppy_insert(Floppy *floppy, Disk *disk)
{
    if (floppy->executing && floppy->disk)
        finish(floppy, ST1_NO_DATA);
    floppy->disk = disk;
    floppy->changed = true;
    retry(floppy);
}

uint8_t floppy_cmos_type(const Disk *disk)
{
    enum { DRIVE_1200K = 2, DRIVE_1440K = 4, DRIVE_2880K = 5 };
    if (!disk)
        return DRIVE_1440K;
    DiskGeometry geometry = disk_geometry(disk);
    if (geometry.sectors >= 36)
        return DRIVE_2880K;
    return geometry.cylinders < 80 || geometry.sectors == 15 ? DRIVE_1200K : DRIVE_1440K;
}

void floppy_init(Floppy *floppy, Scheduler *scheduler, Log *log, Line irq, DmaChannel dma)
{
    *floppy = (Floppy){
        .configure = {CONFIGURE_DEFAULT},
        .changed = true,
        .scheduler = scheduler,
        .log = log,
        .irq = irq,
        .dma = dma,
    };
    scheduler_add(scheduler, &floppy->done, "floppy", work_done, floppy);
}

void floppy_reset(Floppy *floppy)
{
    floppy->locked = false;
    write_digital_output(floppy, 0);
}

void floppy_serialize(Floppy *floppy, State *state)
{
    STATE_FIELD(state, floppy, digital_output);
    STATE_ARRAY(state, floppy, specify);
    STATE_ARRAY(state, floppy, configure);
    STATE_FIELD(state, floppy, perpendicular);
    STATE_FIELD(state, floppy, locked);
    STATE_FIELD(state, floppy, interrupting);
    STATE_ARRAY(state, floppy, command);
    STATE_FIELD(state, floppy, command_length);
    STATE_ARRAY(state, floppy, result);
    STATE_FIELD(state, floppy, result_length);
    STATE_FIELD(state, floppy, result_position);
    STATE_FIELD(state, floppy, executing);
    STATE_ARRAY(state, floppy, sector);
    STATE_FIELD(state, floppy, sector_position);
    STATE_FIELD(state, floppy, formatted);
    STATE_ARRAY(state, floppy, cylinders);
    STATE_ARRAY(state, floppy, pending_status);
    STATE_FIELD(state, floppy, seeking);
    STATE_FIELD(state, floppy, changed);
    state_require(state, floppy->command_length < FLOPPY_MAX_COMMAND, "command_length");
    state_require(state, floppy->result_length <= FLOPPY_MAX_RESULT, "result_length");
}
