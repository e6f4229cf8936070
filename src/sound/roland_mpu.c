#include "sound/roland_mpu.h"

#include "sound/mpu.h"

enum {
    LAST_TRANSPORT = 0x2F, /* up to here, bits 3 and 2 stop or start playing */
    ENTER_UART_MODE = 0x3F,
    CONDUCTOR_OFF = 0x8E,
    CONDUCTOR_ON,
    CLOCK_TO_HOST_OFF = 0x94,
    CLOCK_TO_HOST_ON,
    GET_PLAY_COUNTER = 0xA0, /* plus the track */
    GET_RECORD_COUNTER = 0xAB,
    GET_VERSION,
    GET_REVISION,
    GET_TEMPO = 0xAF,
    RESET_RELATIVE_TEMPO = 0xB1,
    CLEAR_PLAY_COUNTERS = 0xB8,
    CLEAR_PLAY_MAP,
    FIRST_TIMEBASE = 0xC2, /* the low half counts 24 ticks to a beat */
    LAST_TIMEBASE = 0xC8,
    SEND_MESSAGE = 0xD0, /* plus the track */
    SEND_SYSTEM_MESSAGE = 0xDF,
    SET_TEMPO = 0xE0,
    SET_RELATIVE_TEMPO,
    SET_HOST_CLOCK = 0xE7,
    SET_ACTIVE_TRACKS = 0xEC,
    LAST_WITH_PARAMETER = 0xEF,
    RESET = 0xFF,
};

enum { TRANSPORT_STOP = 1, TRANSPORT_START = 2 };

/* To the host. Message F0+n is bit n of `requests`. */
enum { FIRST_REQUEST = 0xF0, ALL_END_BIT = 12, HOST_CLOCK_BIT = 13 };
/* From the host. */
enum { OVERFLOW_TICKS = 240, NO_OPERATION = 0xF8, DATA_END = 0xFC };

enum { MIDI_TRACKS = 8, TRACK_BITS = 0xFF | 1 << ROLAND_MPU_CONDUCTOR };
enum { VERSION = 0x15, REVISION = 1 };
enum { LOWEST_TEMPO = 8, HIGHEST_TEMPO = 250, SAME_TEMPO = 0x40, TIMEBASE_STEP = 24 };

static void reply(RolandMpu *mpu, uint8_t byte)
{
    if (mpu->reply_count < ROLAND_MPU_MAX_REPLIES)
        mpu->replies[mpu->reply_count++] = byte;
    line_set(&mpu->irq, true);
}

/* A request waits until the host has finished with the one before, and with any command. */
static void send_next_request(RolandMpu *mpu)
{
    unsigned waiting = mpu->playing ? mpu->requests : mpu->requests & ~TRACK_BITS;
    if (!waiting || mpu->reply_count || mpu->request || mpu->command)
        return;
    unsigned number = __builtin_ctz(waiting);
    if (bit(TRACK_BITS, number)) {
        mpu->request = FIRST_REQUEST + number;
        mpu->has_timing = false;
    } else {
        mpu->requests &= ~(1 << number);
    }
    reply(mpu, FIRST_REQUEST + number);
}

static Clock tick_period(const RolandMpu *mpu)
{
    unsigned tempo = mpu->tempo * mpu->relative_tempo / SAME_TEMPO;
    return 60 * CLOCK_HZ / MIN(MAX(tempo, LOWEST_TEMPO), HIGHEST_TEMPO) /
           MAX(mpu->ticks_per_beat, TIMEBASE_STEP);
}

/* Follows every access and every tick. */
static void update(RolandMpu *mpu)
{
    if (mpu->uart_mode || !(mpu->playing || mpu->clock_to_host))
        scheduler_cancel(mpu->scheduler, &mpu->tick);
    else if (!event_pending(&mpu->tick))
        scheduler_post(mpu->scheduler, &mpu->tick, mpu->scheduler->now + tick_period(mpu));
    if (!mpu->uart_mode)
        send_next_request(mpu);
}

static void release_notes(RolandMpu *mpu)
{
    for (unsigned channel = 0; mpu->output->used && channel < MIDI_CHANNELS; channel++) {
        midi_receive(mpu->output, MIDI_CONTROL | channel);
        midi_receive(mpu->output, MIDI_ALL_NOTES_OFF);
        midi_receive(mpu->output, 0);
    }
}

static void rewind_tracks(RolandMpu *mpu)
{
    mpu->active = mpu->requests = mpu->selected;
    mpu->request = 0;
    for (unsigned i = 0; i < ROLAND_MPU_TRACKS; i++)
        mpu->tracks[i].ticks_left = 0;
}

static void run_transport(RolandMpu *mpu, unsigned action)
{
    if (action == TRANSPORT_STOP) {
        mpu->playing = false;
        mpu->request = 0;
        release_notes(mpu);
    } else if (action == TRANSPORT_START) {
        mpu->playing = true;
        if (!mpu->active)
            rewind_tracks(mpu);
    }
}

/* The commands that the conductor can give too. */
static void run_command(RolandMpu *mpu, uint8_t command, uint8_t parameter)
{
    switch (command) {
    case 0 ... LAST_TRANSPORT: run_transport(mpu, bits(command, 3, 2)); break;
    case CONDUCTOR_OFF: mpu->selected &= ~(1 << ROLAND_MPU_CONDUCTOR); break;
    case CONDUCTOR_ON: mpu->selected |= 1 << ROLAND_MPU_CONDUCTOR; break;
    case CLOCK_TO_HOST_OFF:
    case CLOCK_TO_HOST_ON: mpu->clock_to_host = command == CLOCK_TO_HOST_ON; break;
    case RESET_RELATIVE_TEMPO: mpu->relative_tempo = SAME_TEMPO; break;
    case CLEAR_PLAY_COUNTERS: rewind_tracks(mpu); break;
    case CLEAR_PLAY_MAP: release_notes(mpu); break;
    case FIRST_TIMEBASE ... LAST_TIMEBASE:
        mpu->ticks_per_beat = bits(command, 3, 0) * TIMEBASE_STEP;
        break;
    case SET_TEMPO: mpu->tempo = parameter; break;
    case SET_RELATIVE_TEMPO: mpu->relative_tempo = parameter; break;
    case SET_HOST_CLOCK: mpu->host_clock_period = parameter / 4; break;
    case SET_ACTIVE_TRACKS: mpu->selected = (mpu->selected & ~0xFF) | parameter; break;
    default: break;
    }
}

static bool has_parameter(uint8_t command)
{
    return command >= SET_TEMPO && command <= LAST_WITH_PARAMETER;
}

static void send_event(RolandMpu *mpu, const MpuEvent *event)
{
    for (unsigned i = 0; i < event->size; i++)
        midi_receive(mpu->output, event->bytes[i]);
}

static void play_event_if_due(RolandMpu *mpu, unsigned number)
{
    const MpuEvent *event = &mpu->tracks[number].event;
    if (mpu->tracks[number].ticks_left > 0 || bit(mpu->requests, number))
        return;
    if (event->bytes[0] == DATA_END) {
        mpu->active &= ~(1 << number);
        mpu->requests |= !mpu->active << ALL_END_BIT;
        return;
    }
    mpu->requests |= 1 << number;
    if (number == ROLAND_MPU_CONDUCTOR)
        run_command(mpu, event->bytes[0], event->bytes[1]);
    else if (event->bytes[0] < MIDI_SYSEX)
        send_event(mpu, event);
}

static void tick(void *context)
{
    RolandMpu *mpu = context;
    for (unsigned i = 0; mpu->playing && i < ROLAND_MPU_TRACKS; i++) {
        if (!bit(mpu->active, i))
            continue;
        mpu->tracks[i].ticks_left -= mpu->tracks[i].ticks_left > -OVERFLOW_TICKS;
        play_event_if_due(mpu, i);
    }
    if (mpu->clock_to_host && ++mpu->host_clock_ticks >= mpu->host_clock_period) {
        mpu->host_clock_ticks = 0;
        mpu->requests |= 1 << HOST_CLOCK_BIT;
    }
    update(mpu);
}

/* True once the event is whole. Each track has a running status of its own. */
static bool add_midi_byte(MpuTrack *track, MpuEvent *event, uint8_t byte)
{
    if (!event->size && !midi_is_status(byte))
        event->bytes[event->size++] = track->running_status;
    else if (!event->size && byte < MIDI_SYSEX)
        track->running_status = byte;
    if (event->size < sizeof event->bytes)
        event->bytes[event->size++] = byte;
    return event->size >= midi_message_bytes(event->bytes[0]);
}

static bool add_command_byte(MpuEvent *event, uint8_t byte)
{
    event->bytes[event->size ? 1 : 0] = byte;
    event->size = event->size ? 2 : 1;
    return event->size > has_parameter(event->bytes[0]);
}

static void take_answer(RolandMpu *mpu, uint8_t byte)
{
    unsigned number = mpu->request - FIRST_REQUEST;
    MpuTrack *track = &mpu->tracks[number];
    if (!mpu->has_timing) {
        mpu->has_timing = true;
        track->ticks_left = (int16_t)(MIN(track->ticks_left, 0) + MIN(byte, OVERFLOW_TICKS));
        track->event = (MpuEvent){.bytes = {NO_OPERATION}};
        if (byte < OVERFLOW_TICKS)
            return;
    } else if (number == ROLAND_MPU_CONDUCTOR ? !add_command_byte(&track->event, byte)
                                              : !add_midi_byte(track, &track->event, byte)) {
        return;
    }
    mpu->request = 0;
    mpu->requests &= ~(1 << number);
    play_event_if_due(mpu, number);
}

/* True once the message is whole. A system exclusive is too long to collect. */
static bool pass_system_byte(RolandMpu *mpu, uint8_t byte)
{
    MpuEvent *message = &mpu->direct;
    midi_receive(mpu->output, byte);
    if (message->size && message->bytes[0] == MIDI_SYSEX)
        return midi_is_status(byte);
    if (!message->size++)
        message->bytes[0] = byte;
    return message->bytes[0] != MIDI_SYSEX &&
           message->size >= midi_message_bytes(message->bytes[0]);
}

static void take_command_data(RolandMpu *mpu, uint8_t byte)
{
    if (has_parameter(mpu->command)) {
        run_command(mpu, mpu->command, byte);
    } else if (mpu->command == SEND_SYSTEM_MESSAGE) {
        if (!pass_system_byte(mpu, byte))
            return;
    } else {
        if (!add_midi_byte(&mpu->tracks[mpu->command % MIDI_TRACKS], &mpu->direct, byte))
            return;
        send_event(mpu, &mpu->direct);
    }
    mpu->command = 0;
}

/* A host that meets a request while it waits for an acknowledgement answers the request first. */
static void write_data(RolandMpu *mpu, uint8_t byte)
{
    if (mpu->uart_mode)
        midi_receive(mpu->output, byte);
    else if (mpu->request && (!mpu->command || mpu->reply_count))
        take_answer(mpu, byte);
    else if (mpu->command)
        take_command_data(mpu, byte);
}

static void write_command(RolandMpu *mpu, uint8_t command)
{
    if (command == RESET) {
        release_notes(mpu);
        roland_mpu_reset(mpu);
    }
    reply(mpu, MPU_ACKNOWLEDGE);
    if (mpu->uart_mode)
        return;
    mpu->command = 0;
    switch (command) {
    case ENTER_UART_MODE: mpu->uart_mode = true; break;
    case GET_PLAY_COUNTER ... GET_PLAY_COUNTER + MIDI_TRACKS - 1:
        reply(mpu, MAX(mpu->tracks[command % MIDI_TRACKS].ticks_left, 0));
        break;
    case GET_RECORD_COUNTER: reply(mpu, 0); break;
    case GET_VERSION: reply(mpu, VERSION); break;
    case GET_REVISION: reply(mpu, REVISION); break;
    case GET_TEMPO: reply(mpu, mpu->tempo); break;
    case SEND_MESSAGE ... SEND_MESSAGE + MIDI_TRACKS - 1:
    case SEND_SYSTEM_MESSAGE ... LAST_WITH_PARAMETER:
        mpu->command = command;
        mpu->direct = (MpuEvent){0};
        break;
    default: run_command(mpu, command, 0);
    }
}

void roland_mpu_write(RolandMpu *mpu, uint16_t port, uint8_t value)
{
    if (bit(port, 0))
        write_command(mpu, value);
    else
        write_data(mpu, value);
    update(mpu);
}

uint8_t roland_mpu_read(RolandMpu *mpu, uint16_t port)
{
    if (bit(port, 0))
        return mpu->reply_count ? 0 : MPU_STATUS_NO_DATA;
    if (!mpu->reply_count)
        return MPU_ACKNOWLEDGE;
    uint8_t byte = mpu->replies[0];
    memmove(mpu->replies, mpu->replies + 1, --mpu->reply_count);
    /* Each byte has an interrupt of its own. */
    line_set(&mpu->irq, false);
    line_set(&mpu->irq, mpu->reply_count);
    update(mpu);
    return byte;
}

void roland_mpu_init(RolandMpu *mpu, Scheduler *scheduler, Line irq, Midi *output)
{
    *mpu = (RolandMpu){.scheduler = scheduler, .irq = irq, .output = output};
    scheduler_add(scheduler, &mpu->tick, "roland_mpu", tick, mpu);
    roland_mpu_reset(mpu);
}

void roland_mpu_reset(RolandMpu *mpu)
{
    scheduler_cancel(mpu->scheduler, &mpu->tick);
    *mpu = (RolandMpu){.tempo = 100,
                       .relative_tempo = SAME_TEMPO,
                       .ticks_per_beat = 120,
                       .host_clock_period = 60,
                       .scheduler = mpu->scheduler,
                       .tick = mpu->tick,
                       .irq = mpu->irq,
                       .output = mpu->output};
    line_set(&mpu->irq, false);
}

static void serialize_event(MpuEvent *event, State *state)
{
    STATE_ARRAY(state, event, bytes);
    STATE_FIELD(state, event, size);
    state_require(state, event->size <= sizeof event->bytes, "size");
}

void roland_mpu_serialize(RolandMpu *mpu, State *state)
{
    /* A state from the board's MPU lacks these records, and was in UART mode. */
    mpu->uart_mode |= state_loading(state);
    STATE_FIELD(state, mpu, uart_mode);
    STATE_FIELD(state, mpu, playing);
    STATE_FIELD(state, mpu, clock_to_host);
    STATE_ARRAY(state, mpu, replies);
    STATE_FIELD(state, mpu, reply_count);
    state_require(state, mpu->reply_count <= ROLAND_MPU_MAX_REPLIES, "reply_count");
    STATE_FIELD(state, mpu, command);
    serialize_event(&mpu->direct, state);
    STATE_FIELD(state, mpu, request);
    state_require(state,
                  !mpu->request || (mpu->request >= FIRST_REQUEST &&
                                    mpu->request < FIRST_REQUEST + ROLAND_MPU_TRACKS),
                  "request");
    STATE_FIELD(state, mpu, has_timing);
    STATE_FIELD(state, mpu, selected);
    STATE_FIELD(state, mpu, active);
    STATE_FIELD(state, mpu, requests);
    STATE_FIELD(state, mpu, tempo);
    STATE_FIELD(state, mpu, relative_tempo);
    STATE_FIELD(state, mpu, ticks_per_beat);
    STATE_FIELD(state, mpu, host_clock_period);
    STATE_FIELD(state, mpu, host_clock_ticks);
    for (unsigned i = 0; i < ROLAND_MPU_TRACKS; i++) {
        MpuTrack *track = &mpu->tracks[i];
        state_enter(state, "track%u", i);
        STATE_FIELD(state, track, ticks_left);
        STATE_FIELD(state, track, running_status);
        serialize_event(&track->event, state);
        state_leave(state);
    }
}
