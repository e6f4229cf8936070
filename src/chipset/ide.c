#include "chipset/ide_drive.h"

enum {
    REG_DATA,
    REG_ERROR,
    REG_FEATURES = REG_ERROR,
    REG_COUNT,
    REG_SECTOR,
    REG_CYLINDER_LOW,
    REG_CYLINDER_HIGH,
    REG_DRIVE_HEAD,
    REG_STATUS,
    REG_COMMAND = REG_STATUS,
};

enum {
    CONTROL_PORT_BIT = 9,
    CONTROL_NO_INTERRUPT = 0x02,
    CONTROL_RESET = 0x04,
    DRIVE_HEAD_ALWAYS_SET = 0xA0,

    FEATURE_TRANSFER_MODE = 0x03,
    FIRST_DMA_MODE = 0x10,
    POWER_ACTIVE = 0xFF,
};

static bool slave_selected(const Ide *ide)
{
    return ide->drive_head & IDE_DRIVE_HEAD_SLAVE;
}

static void update_irq(const Ide *ide)
{
    line_set(&ide->irq,
             ide->interrupting && !slave_selected(ide) && !(ide->control & CONTROL_NO_INTERRUPT));
}

static void set_interrupting(Ide *ide, bool interrupting)
{
    if (interrupting != ide->interrupting) {
        ide->interrupting = interrupting;
        update_irq(ide);
    }
}

void ide_interrupt(Ide *ide)
{
    set_interrupting(ide, true);
}

void ide_work(Ide *ide, Clock clocks)
{
    ide->status = IDE_BSY | IDE_READY;
    scheduler_post(ide->scheduler, &ide->done, ide->scheduler->now + clocks);
}

void ide_open_buffer(Ide *ide, unsigned position, unsigned end, bool to_drive)
{
    ide->status = IDE_READY | IDE_DRQ;
    ide->position = position;
    ide->end = end;
    ide->to_drive = to_drive;
}

void ide_finish(Ide *ide, uint8_t error)
{
    ide->error = error;
    ide->status = IDE_READY | (error ? IDE_ERR : 0);
    ide_interrupt(ide);
}

void ide_reset_drive(Ide *ide)
{
    ide->error = IDE_DIAGNOSTIC_PASSED;
    ide->count = ide->sector = 1;
    ide->cylinder_low = ide->cylinder_high = ide->drive_head = 0;
    ide->drive->reset(ide);
}

void ide_common_command(Ide *ide)
{
    switch (ide->command) {
    case IDE_DIAGNOSE:
        ide_reset_drive(ide);
        ide_interrupt(ide);
        break;
    case IDE_CHECK_POWER:
        ide->count = POWER_ACTIVE;
        ide_finish(ide, 0);
        break;
    case IDE_SET_FEATURES: {
        bool dma = ide->features == FEATURE_TRANSFER_MODE && ide->count >= FIRST_DMA_MODE;
        ide_finish(ide, dma ? IDE_ERROR_ABORTED : 0);
        break;
    }
    case IDE_STANDBY_NOW:
    case IDE_IDLE_NOW:
    case IDE_STANDBY:
    case IDE_IDLE:
    case IDE_SLEEP:
    case IDE_FLUSH_CACHE: ide_finish(ide, 0); break;
    default:
        log_once(ide->log, "IDE: unknown command %02X", ide->command);
        ide_finish(ide, IDE_ERROR_ABORTED);
    }
}

void ide_set_word(Ide *ide, unsigned word, uint16_t value)
{
    store_le16(ide->buffer + 2 * word, value);
}

/* Text is padded with spaces, and has the first of each two letters in the high byte. */
static void set_text(Ide *ide, unsigned word, unsigned words, const char *text)
{
    for (unsigned i = 0; i < 2 * words; i++)
        ide->buffer[2 * word + (i ^ 1)] = *text ? *text++ : ' ';
}

void ide_identify(Ide *ide, uint16_t configuration, const char *model)
{
    enum { CONFIGURATION = 0, SERIAL = 10, FIRMWARE = 23, MODEL = 27, CAPABILITIES = 49 };
    enum { PIO_MODE = 51, MAJOR_VERSION = 80, HAS_LBA = 0x200, ATA_1_TO_4 = 0x1E };

    memset(ide->buffer, 0, DISK_SECTOR_BYTES);
    ide_set_word(ide, CONFIGURATION, configuration);
    set_text(ide, SERIAL, 10, "1");
    set_text(ide, FIRMWARE, 4, "1.0");
    set_text(ide, MODEL, 20, model);
    ide_set_word(ide, CAPABILITIES, HAS_LBA);
    ide_set_word(ide, PIO_MODE, 2 << 8);
    ide_set_word(ide, MAJOR_VERSION, ATA_1_TO_4);
    ide_open_buffer(ide, 0, DISK_SECTOR_BYTES, false);
    ide_interrupt(ide);
}

static void work_done(void *context)
{
    Ide *ide = context;
    if (ide->drive)
        ide->drive->resume(ide);
}

static bool buffer_open(const Ide *ide, bool to_drive)
{
    return ide->status & IDE_DRQ && ide->to_drive == to_drive && !slave_selected(ide);
}

static void next_word(Ide *ide)
{
    ide->position += 2;
    if (ide->position >= ide->end) {
        ide->status &= ~IDE_DRQ;
        ide->drive->moved(ide);
    }
}

static uint16_t read_word(Ide *ide)
{
    if (!buffer_open(ide, false))
        return 0xFFFF;
    uint16_t word = load_le16(ide->buffer + ide->position);
    next_word(ide);
    return word;
}

static void write_word(Ide *ide, uint16_t word)
{
    if (buffer_open(ide, true)) {
        store_le16(ide->buffer + ide->position, word);
        next_word(ide);
    }
}

/* The cable is 16 bits wide, so a byte access moves a whole word. */
uint32_t ide_read_data(Ide *ide, unsigned size)
{
    uint32_t low = read_word(ide);
    if (size == 4)
        return low | (uint32_t)read_word(ide) << 16;
    return size == 1 ? bits(low, 7, 0) : low;
}

void ide_write_data(Ide *ide, unsigned size, uint32_t value)
{
    write_word(ide, value);
    if (size == 4)
        write_word(ide, value >> 16);
}

uint8_t ide_read(Ide *ide, uint16_t port)
{
    bool alternate = bit(port, CONTROL_PORT_BIT);
    unsigned reg = alternate ? REG_STATUS : port % 8;
    if (!ide->drive)
        return 0xFF;
    if (reg == REG_DRIVE_HEAD)
        return ide->drive_head | DRIVE_HEAD_ALWAYS_SET;
    /* The master answers for the slave that is not there. */
    if (slave_selected(ide))
        return 0;
    switch (reg) {
    case REG_DATA: return ide_read_data(ide, 1);
    case REG_ERROR: return ide->error;
    case REG_COUNT: return ide->count;
    case REG_SECTOR: return ide->sector;
    case REG_CYLINDER_LOW: return ide->cylinder_low;
    case REG_CYLINDER_HIGH: return ide->cylinder_high;
    default:
        if (!alternate)
            set_interrupting(ide, false);
        return ide->status;
    }
}

static void abandon_command(Ide *ide)
{
    scheduler_cancel(ide->scheduler, &ide->done);
    set_interrupting(ide, false);
}

static void write_control(Ide *ide, uint8_t value)
{
    if ((value | ide->control) & CONTROL_RESET) {
        abandon_command(ide);
        ide_reset_drive(ide);
    }
    if (value & CONTROL_RESET)
        ide->status = IDE_BSY;
    ide->control = value;
    update_irq(ide);
}

static void write_command(Ide *ide, uint8_t command)
{
    if (ide->control & CONTROL_RESET || (slave_selected(ide) && command != IDE_DIAGNOSE))
        return;
    abandon_command(ide);
    ide->command = command;
    ide->error = 0;
    ide->drive->start(ide);
}

void ide_write(Ide *ide, uint16_t port, uint8_t value)
{
    if (!ide->drive)
        return;
    if (bit(port, CONTROL_PORT_BIT)) {
        write_control(ide, value);
        return;
    }
    switch (port % 8) {
    case REG_DATA: ide_write_data(ide, 1, value); break;
    case REG_FEATURES: ide->features = value; break;
    case REG_COUNT: ide->count = value; break;
    case REG_SECTOR: ide->sector = value; break;
    case REG_CYLINDER_LOW: ide->cylinder_low = value; break;
    case REG_CYLINDER_HIGH: ide->cylinder_high = value; break;
    case REG_DRIVE_HEAD:
        ide->drive_head = value;
        update_irq(ide);
        break;
    default: write_command(ide, value); break;
    }
}

void ide_init(Ide *ide, const char *name, Scheduler *scheduler, Log *log, Line irq)
{
    *ide = (Ide){.scheduler = scheduler, .log = log, .irq = irq};
    scheduler_add(scheduler, &ide->done, name, work_done, ide);
}

void ide_attach(Ide *ide, const IdeDrive *drive)
{
    ide->drive = drive;
    drive->power_on(ide);
    ide_reset_drive(ide);
}

void ide_reset(Ide *ide)
{
    if (!ide->drive)
        return;
    abandon_command(ide);
    ide->control = 0;
    ide->drive->power_on(ide);
    ide_reset_drive(ide);
}

/* An empty channel has no state. */
void ide_serialize(Ide *ide, State *state)
{
    if (!ide->drive)
        return;
    STATE_FIELD(state, ide, features);
    STATE_FIELD(state, ide, count);
    STATE_FIELD(state, ide, sector);
    STATE_FIELD(state, ide, cylinder_low);
    STATE_FIELD(state, ide, cylinder_high);
    STATE_FIELD(state, ide, drive_head);
    STATE_FIELD(state, ide, command);
    STATE_FIELD(state, ide, status);
    STATE_FIELD(state, ide, error);
    STATE_FIELD(state, ide, control);
    STATE_FIELD(state, ide, interrupting);
    STATE_ARRAY(state, ide, buffer);
    STATE_FIELD(state, ide, position);
    STATE_FIELD(state, ide, end);
    STATE_FIELD(state, ide, to_drive);
    state_require(state, ide->end <= IDE_BUFFER_BYTES, "end");
    state_require(state,
                  ide->position % 2 == 0 && (ide->position < ide->end || !(ide->status & IDE_DRQ)),
                  "position");
    ide->drive->serialize(ide, state);
}
