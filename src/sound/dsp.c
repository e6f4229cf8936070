/* The DSP's ports and commands. */
#include "sound/dsp_transfer.h"

/* All from sound_dsp.v. */
enum {
    BUSY_CLK = 3 * CLOCKS_PER_US, /* after a command's first byte, and after the Pro's samples */
    IDLE_CYCLE_US = 4,            /* an SB16 looks busy for the first microsecond of each */
    TEST_IRQ_CLK = 256,           /* from command F2 to its interrupt */
};

enum { PORT_RESET = 0x6, PORT_DATA = 0xA, PORT_COMMAND = 0xC, PORT_STATUS = 0xE, PORT_ACK_16 };
enum { FLAG_SET = 0xFF, FLAG_CLEAR = 0x7F, OPEN_BUS = 0xFF };
enum { READY = 0xAA, MIDPOINT = 0x80, FIRST_TIME_CONSTANT = 0x9C, FIRST_BLOCK_SIZE = 0x7FF };
enum { FIRST_ID_SUM = 0xAA, FIRST_ID_KEY = 0x96 };

enum {
    CSP_SET_MODE = 0x04,
    CSP_SET_PARAMETER = 0x05,
    CSP_VERSION = 0x08,
    CSP_WRITE = 0x0E,
    CSP_READ = 0x0F,
    PLAY_DIRECT = 0x10,
    RECORD_DIRECT = 0x20,
    MIDI_POLL = 0x30,
    MIDI_INTERRUPT = 0x31,
    MIDI_UART_FIRST = 0x34,
    MIDI_UART_LAST = 0x37,
    MIDI_WRITE = 0x38,
    SET_TIME_CONSTANT = 0x40,
    SET_PLAY_RATE = 0x41,
    SET_RECORD_RATE = 0x42,
    CONTINUE_AUTO_8 = 0x45,
    CONTINUE_AUTO_16 = 0x47,
    SET_BLOCK_SIZE = 0x48,
    RECORD_MONO = 0xA0,
    RECORD_STEREO = 0xA8,
    TRANSFER_16_FIRST = 0xB0,
    TRANSFER_8_FIRST = 0xC0,
    TRANSFER_8_LAST = 0xCF,
    PAUSE_8 = 0xD0,
    SPEAKER_ON = 0xD1,
    SPEAKER_OFF = 0xD3,
    RESUME_8 = 0xD4,
    PAUSE_16 = 0xD5,
    RESUME_16 = 0xD6,
    SPEAKER_STATUS = 0xD8,
    EXIT_AUTO_16 = 0xD9,
    EXIT_AUTO_8 = 0xDA,
    INVERT = 0xE0,
    VERSION = 0xE1,
    IDENTIFY_BY_DMA = 0xE2,
    COPYRIGHT = 0xE3,
    WRITE_TEST = 0xE4,
    READ_TEST = 0xE8,
    RAISE_IRQ_8 = 0xF2,
    RAISE_IRQ_16 = 0xF3,
    TEST_RAM = 0xF8,
    READ_RAM = 0xF9,
    WRITE_RAM = 0xFA,
};

/* The transfers from before the SB16, by command. */
static const DspTransfer legacy_transfers[UINT8_MAX + 1] = {
    [0x14] = {.activity = DSP_PLAY, .sample_bits = 8},
    [0x16] = {.activity = DSP_ADPCM, .sample_bits = 2},
    [0x17] = {.activity = DSP_ADPCM, .sample_bits = 2, .reference = true},
    [0x1C] = {.activity = DSP_PLAY, .sample_bits = 8, .auto_init = true},
    [0x1F] = {.activity = DSP_ADPCM, .sample_bits = 2, .reference = true, .auto_init = true},
    [0x24] = {.activity = DSP_RECORD, .sample_bits = 8},
    [0x2C] = {.activity = DSP_RECORD, .sample_bits = 8, .auto_init = true},
    [0x74] = {.activity = DSP_ADPCM, .sample_bits = 4},
    [0x75] = {.activity = DSP_ADPCM, .sample_bits = 4, .reference = true},
    [0x76] = {.activity = DSP_ADPCM, .sample_bits = 3},
    [0x77] = {.activity = DSP_ADPCM, .sample_bits = 3, .reference = true},
    [0x7D] = {.activity = DSP_ADPCM, .sample_bits = 4, .reference = true, .auto_init = true},
    [0x7F] = {.activity = DSP_ADPCM, .sample_bits = 3, .reference = true, .auto_init = true},
    [0x80] = {.activity = DSP_SILENCE, .sample_bits = 8},
    [0x90] = {.activity = DSP_PLAY, .sample_bits = 8, .high_speed = true, .auto_init = true},
    [0x91] = {.activity = DSP_PLAY, .sample_bits = 8, .high_speed = true},
    [0x98] = {.activity = DSP_RECORD, .sample_bits = 8, .high_speed = true, .auto_init = true},
    [0x99] = {.activity = DSP_RECORD, .sample_bits = 8, .high_speed = true},
};

/* The other transfers take their length from SET_BLOCK_SIZE. */
static bool has_length_argument(const DspTransfer *transfer)
{
    return transfer->activity != DSP_IDLE && !transfer->auto_init && !transfer->high_speed;
}

static unsigned count_arguments(uint8_t command)
{
    switch (command) {
    case CSP_SET_MODE:
    case CSP_VERSION:
    case CSP_READ:
    case PLAY_DIRECT:
    case MIDI_WRITE:
    case SET_TIME_CONSTANT:
    case INVERT:
    case IDENTIFY_BY_DMA:
    case WRITE_TEST:
    case READ_RAM: return 1;
    case CSP_SET_PARAMETER:
    case CSP_WRITE:
    case SET_PLAY_RATE:
    case SET_RECORD_RATE:
    case SET_BLOCK_SIZE:
    case WRITE_RAM: return 2;
    case TRANSFER_16_FIRST ... TRANSFER_8_LAST: return 3;
    default: return has_length_argument(&legacy_transfers[command]) ? 2 : 0;
    }
}

static void reply(Dsp *dsp, uint8_t byte)
{
    dsp->reply[dsp->reply_size++] = byte;
}

static void start_legacy_transfer(Dsp *dsp, DspTransfer transfer)
{
    transfer.left =
        (has_length_argument(&transfer) ? load_le16(dsp->command + 1) : dsp->block_size) + 1;
    dsp_start(dsp, transfer);
}

static void start_sb16_transfer(Dsp *dsp)
{
    uint8_t command = dsp->command[0], mode = dsp->command[1];
    dsp->block_size = load_le16(dsp->command + 2);
    dsp_start(dsp, (DspTransfer){.activity = bit(command, 3) ? DSP_RECORD : DSP_PLAY,
                                 .sample_bits = command < TRANSFER_8_FIRST ? 16 : 8,
                                 .auto_init = bit(command, 2),
                                 .is_signed = bit(mode, 4),
                                 .stereo = bit(mode, 5),
                                 .left = dsp->block_size + 1});
}

/* Creative's drivers check this sum to tell a real card. */
static void identify_by_dma(Dsp *dsp, uint8_t challenge)
{
    dsp->id_sum += challenge ^ dsp->id_key;
    dsp->id_key = dsp->id_key >> 2 | dsp->id_key << 6;
    dsp->id_waiting = true;
    dsp_retry(dsp);
}

/* The three bytes of the DSP's own memory that drivers look at. */
static uint8_t read_ram(uint8_t address)
{
    return address == 0x0E ? 0xFF : address == 0x0F ? 0x07 : address == 0x37 ? 0x38 : 0;
}

static bool run_sb16_command(Dsp *dsp)
{
    static const char copyright[] = "COPYRIGHT (C) CREATIVE TECHNOLOGY LTD, 1992.";
    _Static_assert(sizeof copyright <= DSP_MAX_REPLY, "the longest reply fits");
    uint8_t argument = dsp->command[1];
    switch (dsp->command[0]) {
    case CSP_SET_MODE:
    case CSP_SET_PARAMETER:
    case CSP_WRITE:
    case WRITE_RAM: break;
    case CSP_VERSION: reply(dsp, 0xFF); break;
    case CSP_READ: reply(dsp, argument == 0x09 ? 0xF8 : 0xFF); break;
    case READ_RAM: reply(dsp, read_ram(argument)); break;
    case SET_PLAY_RATE:
    case SET_RECORD_RATE:
        dsp_set_rate(dsp, dsp->time_constant, MAX(argument << 8 | dsp->command[2], DSP_LOWEST_HZ));
        break;
    case TRANSFER_16_FIRST ... TRANSFER_8_LAST: start_sb16_transfer(dsp); break;
    case CONTINUE_AUTO_8:
    case CONTINUE_AUTO_16: dsp->transfer.auto_init = true; break;
    case EXIT_AUTO_16: dsp->transfer.auto_init = false; break;
    case PAUSE_16: dsp_pause(dsp, true); break;
    case RESUME_16: dsp_pause(dsp, false); break;
    case RAISE_IRQ_16: dsp_set_irqs(dsp, dsp->irqs | DSP_IRQ_16); break;
    case COPYRIGHT:
        for (size_t i = 0; i < sizeof copyright; i++)
            reply(dsp, copyright[i]);
        break;
    default: return false;
    }
    return true;
}

static void dispatch_command(Dsp *dsp)
{
    uint8_t command = dsp->command[0], argument = dsp->command[1];
    bool pro = dsp->switches.pro;
    switch (command) {
    case MIDI_POLL:
    case MIDI_INTERRUPT:
    case MIDI_WRITE:
    case RECORD_MONO:
    case RECORD_STEREO: break;
    case MIDI_UART_FIRST ... MIDI_UART_LAST: dsp->midi_mode = true; break;
    case PLAY_DIRECT: dsp_write_dac(dsp, argument); break;
    case RECORD_DIRECT: reply(dsp, MIDPOINT); break;
    case SET_TIME_CONSTANT: dsp_set_rate(dsp, argument, 0); break;
    case SET_BLOCK_SIZE: dsp->block_size = load_le16(dsp->command + 1); break;
    case PAUSE_8: dsp_pause(dsp, true); break;
    case RESUME_8: dsp_pause(dsp, false); break;
    case EXIT_AUTO_8: dsp->transfer.auto_init = false; break;
    case SPEAKER_ON:
    case SPEAKER_OFF:
        dsp->speaker_on = command == SPEAKER_ON;
        if (pro)
            dsp_write_dac(dsp, MIDPOINT);
        break;
    case SPEAKER_STATUS: reply(dsp, dsp->speaker_on ? 0xFF : 0); break;
    case INVERT: reply(dsp, ~argument); break;
    case VERSION:
        reply(dsp, pro ? 3 : 4);
        reply(dsp, pro ? 2 : 5);
        break;
    case IDENTIFY_BY_DMA: identify_by_dma(dsp, argument); break;
    case WRITE_TEST: dsp->test_register = argument; break;
    case READ_TEST: reply(dsp, dsp->test_register); break;
    case TEST_RAM: reply(dsp, 0); break;
    case RAISE_IRQ_8:
        scheduler_post(dsp->scheduler, &dsp->test_irq, dsp->scheduler->now + TEST_IRQ_CLK);
        break;
    default:
        if (legacy_transfers[command].activity != DSP_IDLE)
            start_legacy_transfer(dsp, legacy_transfers[command]);
        else if (pro || !run_sb16_command(dsp))
            log_once(dsp->log, "the Sound Blaster has no command %02X", command);
    }
}

/* An unread reply stays until a command gives another. */
static void run_command(Dsp *dsp)
{
    uint8_t old_size = dsp->reply_size;
    dsp->reply_size = 0;
    dispatch_command(dsp);
    if (dsp->reply_size)
        dsp->reply_read = 0;
    else
        dsp->reply_size = old_size;
}

static void raise_test_irq(void *context)
{
    Dsp *dsp = context;
    dsp_set_irqs(dsp, dsp->irqs | DSP_IRQ_8);
}

/* In high-speed mode a Pro accepts no command until the block ends. An SB16 accepts them. */
static bool ignores_commands(const Dsp *dsp)
{
    return dsp->switches.pro && dsp->transfer.high_speed;
}

/* Some drivers wait for the busy flag before they pause a sound, so it must be set at times. */
static bool is_busy(const Dsp *dsp)
{
    Clock now = dsp->scheduler->now;
    if (now < dsp->busy_until || ignores_commands(dsp))
        return true;
    return dsp->switches.pro ? dsp_since_sample(dsp) < BUSY_CLK
                             : now / CLOCKS_PER_US % IDLE_CYCLE_US == 0;
}

uint8_t dsp_read(Dsp *dsp, unsigned offset)
{
    dsp_catch_up(dsp);
    switch (offset) {
    case PORT_DATA:
        if (dsp->reply_read < dsp->reply_size)
            dsp->data = dsp->reply[dsp->reply_read++];
        return dsp->data;
    case PORT_COMMAND: return is_busy(dsp) ? FLAG_SET : FLAG_CLEAR;
    case PORT_STATUS:
        dsp_set_irqs(dsp, dsp->irqs & ~DSP_IRQ_8);
        return dsp->reply_read < dsp->reply_size ? FLAG_SET : FLAG_CLEAR;
    case PORT_ACK_16: dsp_set_irqs(dsp, dsp->irqs & ~DSP_IRQ_16); return OPEN_BUS;
    default: return OPEN_BUS;
    }
}

/* A reset that only ends high speed or MIDI mode keeps the settings. */
static void restart(Dsp *dsp, bool keep_settings)
{
    dsp_stop(dsp);
    dsp_set_irqs(dsp, 0);
    scheduler_cancel(dsp->scheduler, &dsp->test_irq);
    dsp_write_dac(dsp, MIDPOINT);
    dsp->command_size = dsp->reply_size = dsp->reply_read = 0;
    dsp->midi_mode = dsp->id_waiting = false;
    dsp->id_sum = FIRST_ID_SUM;
    dsp->id_key = FIRST_ID_KEY;
    if (keep_settings)
        return;
    dsp_set_rate(dsp, FIRST_TIME_CONSTANT, 0);
    dsp->block_size = FIRST_BLOCK_SIZE;
    dsp->speaker_on = false;
}

static void write_reset(Dsp *dsp, bool level)
{
    if (level && !dsp->in_reset)
        restart(dsp, dsp->midi_mode || dsp->transfer.high_speed);
    if (!level && dsp->in_reset) {
        dsp->reply_size = dsp->reply_read = 0;
        reply(dsp, READY);
    }
    dsp->in_reset = level;
}

static void write_command(Dsp *dsp, uint8_t value)
{
    if (dsp->in_reset || dsp->midi_mode || ignores_commands(dsp))
        return;
    if (!dsp->command_size)
        dsp->busy_until = dsp->scheduler->now + BUSY_CLK;
    dsp->command[dsp->command_size++] = value;
    if (dsp->command_size > count_arguments(dsp->command[0])) {
        dsp->command_size = 0;
        run_command(dsp);
    }
}

void dsp_write(Dsp *dsp, unsigned offset, uint8_t value)
{
    dsp_catch_up(dsp);
    if (offset == PORT_RESET)
        write_reset(dsp, bit(value, 0));
    else if (offset == PORT_COMMAND)
        write_command(dsp, value);
}

void dsp_init(Dsp *dsp, Scheduler *scheduler, Log *log, DspPins pins)
{
    *dsp = (Dsp){.scheduler = scheduler, .log = log, .pins = pins};
    scheduler_add(scheduler, &dsp->batch, "dsp", dsp_run_batch, dsp);
    scheduler_add(scheduler, &dsp->test_irq, "dsp_test_irq", raise_test_irq, dsp);
    dsp_reset(dsp);
}

void dsp_reset(Dsp *dsp)
{
    dsp_catch_up(dsp);
    restart(dsp, false);
    dsp->in_reset = dsp->pro_left_next = false;
    dsp->test_register = 0;
}

static bool is_possible(const DspTransfer *transfer)
{
    unsigned width = transfer->sample_bits;
    if (transfer->activity == DSP_IDLE)
        return true;
    return transfer->activity <= DSP_SILENCE && transfer->left >= 1 && transfer->left <= 0x10000 &&
           (transfer->activity == DSP_ADPCM ? width >= 2 && width <= 4 : width == 8 || width == 16);
}

static void serialize_transfer(DspTransfer *transfer, const char *name, State *state)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, transfer, activity);
    STATE_FIELD(state, transfer, sample_bits);
    STATE_FIELD(state, transfer, is_signed);
    STATE_FIELD(state, transfer, stereo);
    STATE_FIELD(state, transfer, auto_init);
    STATE_FIELD(state, transfer, high_speed);
    STATE_FIELD(state, transfer, reference);
    STATE_FIELD(state, transfer, left);
    state_require(state, is_possible(transfer), "activity");
    state_leave(state);
}

void dsp_serialize(Dsp *dsp, State *state)
{
    STATE_ARRAY(state, dsp, command);
    STATE_FIELD(state, dsp, command_size);
    state_require(state, dsp->command_size < DSP_MAX_COMMAND, "command_size");
    STATE_ARRAY(state, dsp, reply);
    STATE_FIELD(state, dsp, reply_size);
    state_require(state, dsp->reply_size <= DSP_MAX_REPLY, "reply_size");
    STATE_FIELD(state, dsp, reply_read);
    STATE_FIELD(state, dsp, data);
    STATE_FIELD(state, dsp, in_reset);
    STATE_FIELD(state, dsp, midi_mode);
    STATE_FIELD(state, dsp, speaker_on);
    STATE_FIELD(state, dsp, test_register);
    STATE_FIELD(state, dsp, irqs);
    STATE_FIELD(state, dsp, id_sum);
    STATE_FIELD(state, dsp, id_key);
    STATE_FIELD(state, dsp, id_waiting);
    STATE_FIELD(state, dsp, busy_until);

    STATE_FIELD(state, dsp, time_constant);
    STATE_FIELD(state, dsp, rate_hz);
    state_require(state, !dsp->rate_hz || dsp->rate_hz >= DSP_LOWEST_HZ, "rate_hz");
    STATE_FIELD(state, dsp, block_size);
    serialize_transfer(&dsp->transfer, "transfer", state);
    serialize_transfer(&dsp->queued, "queued", state);
    STATE_FIELD(state, dsp, paused);
    STATE_FIELD(state, dsp, starved);
    STATE_FIELD(state, dsp, origin);
    STATE_FIELD(state, dsp, ticks);
    STATE_FIELD(state, dsp, right_next);
    STATE_FIELD(state, dsp, pro_left_next);
    STATE_ARRAY(state, dsp, dac);
    state_enter(state, "adpcm");
    adpcm_serialize(&dsp->adpcm, state);
    state_leave(state);
}
