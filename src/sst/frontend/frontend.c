#include "sst/frontend/frontend.h"

#include <zlib.h>

#include "sst/device.h"

enum { ENABLE_INIT_WRITES = 0, ENABLE_DAC_REMAP = 2, REGISTER_READ_CLK = 2 };

static bool is_register(const Access *access)
{
    return access->offset < LFB_WINDOW;
}

static bool is_lfb(const Access *access)
{
    return access->offset >= LFB_WINDOW && access->offset < TEXTURE_WINDOW;
}

static bool is_register_that(const Access *access, unsigned trait)
{
    return is_register(access) && register_traits[access->reg] & trait;
}

static uint32_t fifo_level(const Frontend *frontend)
{
    return frontend->fifo_in - frontend->fifo_out;
}

static uint32_t status(const Sst *sst, Gates gates)
{
    uint32_t depth = sst->config.params.fifo, level = fifo_level(&sst->frontend);
    uint32_t room = MIN(depth - MIN(level, depth), 63), memory_fifo_room = 0xFFFF;
    bool retrace = video_line(&sst->video, sst->now) >= VIDEO_VISIBLE_LINES;
    uint32_t busy = frontend_busy(&sst->frontend, gates) ? 7 : 0; /* FBI, TMU and either */
    return room | retrace << 6 | busy << 7 | sst->video.displayed << 10 | memory_fifo_room << 12 |
           gates.swap_pending << 28;
}

static uint32_t read_register(const Sst *sst, Gates gates, unsigned number)
{
    const Frontend *frontend = &sst->frontend;
    bool remapped = bit(frontend->init_enable, ENABLE_DAC_REMAP);
    if (number == REG_STATUS)
        return status(sst, gates);
    if (number == REG_V_RETRACE)
        return video_line(&sst->video, sst->now);
    if (number >= REG_PIXELS_IN && number <= REG_PIXELS_OUT) {
        painter_finish(sst->painter);
        return bits(sst->draw.counts[number - REG_PIXELS_IN], 23, 0);
    }
    if (number == REG_STIPPLE)
        return sst->draw.stipple;
    if (remapped && number == REG_FBI_INIT2)
        return frontend->dac.latch;
    if (remapped && number == REG_FBI_INIT3)
        return 0;
    return register_traits[number] & REG_IS_READABLE ? frontend->registers.word[number] : 0;
}

void frontend_write_register(Sst *sst, const Access *access)
{
    Frontend *frontend = &sst->frontend;
    registers_write_chips(&frontend->registers, access->reg, access->offset, access->data,
                          access->lanes);
    if (access->reg < REG_STIPPLE)
        return;
    if (access->reg == REG_STIPPLE)
        sst->draw.stipple = frontend->registers.word[REG_STIPPLE];
    else if (access->reg == REG_CLUT_DATA)
        video_write_gamma(&sst->video, &frontend->registers, access->data);
    else if (access->reg == REG_DAC_DATA)
        dac_command(&frontend->dac, access->data);
    else if (register_traits[access->reg] & REG_IS_TABLE)
        texel_tables_write(&sst->draw.tables, access->reg - REG_NCC_TABLE, access->data,
                           access->lanes);
}

static SstReason pass_gates(Gates gates)
{
    return !gates.units_idle    ? SST_PIPELINE_BUSY
           : !gates.writes_idle ? SST_WRITE_DRAIN
           : gates.swap_pending ? SST_SWAP_PENDING
                                : SST_WORKING;
}

/* Fast timing has none of the races. */
static bool prevents(const Sst *sst, Mend race)
{
    return sst->config.timing == TIMING_FAST || mended(&sst->frontend.registers, race);
}

static SstReason command_reason(const Sst *sst, Gates gates)
{
    gates.swap_pending &= prevents(sst, MEND_SWAP_RACE);
    return sst->frontend.has_command ? pass_gates(gates) : SST_IDLE;
}

static SstReason memory_write_reason(const Sst *sst, Gates gates, const Access *write)
{
    if (!gates.units_idle)
        return SST_PIPELINE_BUSY;
    if (gates.swap_pending && is_lfb(write) && prevents(sst, MEND_SWAP_RACE))
        return SST_SWAP_PENDING;
    bool waits = prevents(sst, is_lfb(write) ? MEND_LFB_RACE : MEND_TEXTURE_RACE);
    return waits && sst->frontend.has_command ? SST_COMMAND_FULL : SST_WORKING;
}

static ALWAYS_INLINE SstReason fifo_reason(const Sst *sst, Gates gates, bool command_starts)
{
    const Frontend *frontend = &sst->frontend;
    if (fifo_level(frontend) == 0)
        return SST_IDLE;
    const Access *head = &frontend->fifo[frontend->fifo_out % MAX_FIFO];
    bool in_order = sst->config.timing == TIMING_FAST;
    /* The RTL gives LFB and texture addresses this test too. */
    if (register_traits[head->reg] & REG_IS_SYNC || (in_order && !is_register(head)))
        return gates_idle(gates) && frontend->has_command ? SST_COMMAND_FULL : pass_gates(gates);
    if (!is_register(head))
        return memory_write_reason(sst, gates, head);
    bool blocked = is_register_that(head, REG_IS_COMMAND) && frontend->has_command;
    return blocked && !command_starts ? SST_COMMAND_FULL : SST_WORKING;
}

/* `lost` if an LFB write starts in the same clock: the FBI then takes only the write. */
static void start_command(Sst *sst, bool lost)
{
    Frontend *frontend = &sst->frontend;
    const Access *command = &frontend->command;
    WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_COMMAND, command->number, command->reg * 4u);
    uint32_t clock = (uint32_t)sst->now;
    frontend->command_clocks_crc =
        (uint32_t)crc32_z(frontend->command_clocks_crc, (const Bytef *)&clock, sizeof clock);
    frontend->commands++;
    frontend->has_command = false;

    if (command->reg == REG_SWAPBUFFER_CMD) {
        video_request_swap(&sst->video, sst->now, command->data);
    } else if (!lost) {
        frontend->triangles += command->reg <= REG_FTRIANGLE_CMD;
        device_start_command(sst, command, &frontend->command_registers);
    }
}

/* `port_taken` if a direct write has the register file's one port in this clock. */
static void pop(Sst *sst, bool port_taken)
{
    Frontend *frontend = &sst->frontend;
    const Access *head = &frontend->fifo[frontend->fifo_out++ % MAX_FIFO];
    WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_POP, head->number);
    if (is_lfb(head)) {
        WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_LFB, head->number);
        device_start_lfb_write(sst, head);
    } else if (!is_register(head)) {
        device_start_upload(sst, head);
    } else if (!register_selected(head->reg, head->offset)) {
        return;
    } else if (is_register_that(head, REG_IS_COMMAND)) {
        frontend->has_command = true;
        frontend->command = *head;
        frontend->command_registers = frontend->registers;
        if (head->reg <= REG_FTRIANGLE_CMD && mended(&frontend->registers, MEND_SUBPIXEL) &&
            registers_ask_for_correction(&frontend->registers))
            registers_correct_starts(&frontend->registers);
    } else if (!port_taken || is_register_that(head, REG_IS_TABLE)) {
        frontend_write_register(sst, head);
    }
}

static bool goes_through_fifo(const Access *access)
{
    return !is_register(access) || is_register_that(access, REG_IS_QUEUED);
}

static SstReason offer_reason(const Sst *sst, Gates gates, const Offer *offer, bool head_leaves)
{
    const Frontend *frontend = &sst->frontend;
    if (frontend->read.open && sst->now <= frontend->read.answered)
        return SST_LATENCY;
    if (!offer)
        return SST_IDLE;
    const Access *access = &offer->access;
    if (offer->is_write) {
        bool has_room = fifo_level(frontend) < sst->config.params.fifo || head_leaves;
        return has_room || !goes_through_fifo(access) ? SST_WORKING : SST_FIFO_FULL;
    }
    bool waits = is_lfb(access) || (is_register(access) && access->reg != REG_STATUS);
    return waits && frontend_busy(frontend, gates) ? SST_PIPELINE_BUSY : SST_WORKING;
}

static void start_read(Sst *sst, Gates gates, const Access *access)
{
    PendingRead *read = &sst->frontend.read;
    *read = (PendingRead){.open = true, .number = access->number, .offset = access->offset};
    if (is_register(access)) {
        read->data = read_register(sst, gates, access->reg);
        read->answered = sst->now + REGISTER_READ_CLK;
    } else if (is_lfb(access)) {
        WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_LFB, access->number);
        read->answered = CLOCK_NEVER;
        device_start_lfb_read(sst, access);
    } else {
        read->answered = sst->now + 1; /* texture space reads 0 */
    }
}

/* Returns whether the access is a direct write that takes effect. */
static bool accept(Sst *sst, Gates gates, Offer *offer)
{
    Frontend *frontend = &sst->frontend;
    Access *access = &offer->access;
    offer->accepted = true;
    access->number = frontend->accesses++;
    WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_HOST, access->number, access->data,
                .address = access->reg * 4u,
                .writes_register = offer->is_write && is_register(access), .offset = access->offset,
                .lanes = access->lanes);
    frontend->read.open = false;
    if (!offer->is_write)
        start_read(sst, gates, access);
    return offer->is_write && is_register_that(access, REG_IS_DIRECT) &&
           bit(frontend->init_enable, ENABLE_INIT_WRITES) &&
           register_selected(access->reg, access->offset);
}

bool frontend_clock(Sst *sst, Gates gates, Offer *offer)
{
    Frontend *frontend = &sst->frontend;
    bool answers = frontend->read.open && frontend->read.answered == sst->now;
    SstReason *reasons = sst->stages.front;
    reasons[SST_STAGE_COMMAND] = command_reason(sst, gates);
    bool command_starts = reasons[SST_STAGE_COMMAND] == SST_WORKING;
    reasons[SST_STAGE_FIFO] = fifo_reason(sst, gates, command_starts);
    bool head_leaves = reasons[SST_STAGE_FIFO] == SST_WORKING;
    reasons[SST_STAGE_HOST] = offer_reason(sst, gates, offer, head_leaves);
    bool accepts = offer && reasons[SST_STAGE_HOST] == SST_WORKING;

    if (answers)
        WATCH_EVENT(&sst->watch, sst->now, SST_EVENT_ANSWER, frontend->read.number,
                    frontend->read.data);
    bool direct = accepts && accept(sst, gates, offer);
    if (command_starts)
        start_command(sst, head_leaves && is_lfb(&frontend->fifo[frontend->fifo_out % MAX_FIFO]));
    if (head_leaves)
        pop(sst, direct && !prevents(sst, MEND_INIT_RACE));
    if (direct)
        frontend_write_register(sst, &offer->access);
    else if (accepts && offer->is_write && goes_through_fifo(&offer->access))
        frontend->fifo[frontend->fifo_in++ % MAX_FIFO] = offer->access;
    return answers || command_starts || head_leaves || accepts;
}

Calm frontend_calm(const Sst *sst, Gates gates, Clock until)
{
    SstReason command = command_reason(sst, gates);
    return (Calm){command == SST_WORKING ? 0 : until, gates, command};
}

/* Whether all that the FIFO's head does is to set a register, whatever the gates say. */
static ALWAYS_INLINE bool head_is_plain(const Frontend *frontend)
{
    const Access *head = &frontend->fifo[frontend->fifo_out % MAX_FIFO];
    return fifo_level(frontend) > 0 && is_register(head) &&
           !(register_traits[head->reg] & (REG_IS_SYNC | REG_IS_COMMAND));
}

static ALWAYS_INLINE void count_calm(Sst *sst, SstReason host, SstReason fifo, uint64_t clocks)
{
    sst->stages.front[SST_STAGE_HOST] = host;
    sst->stages.front[SST_STAGE_FIFO] = fifo;
    sst->stages.front[SST_STAGE_COMMAND] = sst->calm.command;
    stages_count_front(&sst->stages, frontend_busy(&sst->frontend, sst->calm.gates), clocks);
}

static ALWAYS_INLINE void stream_plain_head(Sst *sst, SstReason host)
{
    count_calm(sst, host, SST_WORKING, 1);
    sst->now++;
    const Access *head = &sst->frontend.fifo[sst->frontend.fifo_out++ % MAX_FIFO];
    if (register_selected(head->reg, head->offset))
        frontend_write_register(sst, head);
}

/* One clock if the head leaves, and otherwise all those before `until`. */
static ALWAYS_INLINE void stream_other_head(Sst *sst, SstReason host, SstReason fifo, Clock until)
{
    until = fifo == SST_WORKING ? sst->now + 1 : until;
    count_calm(sst, host, fifo, until - sst->now);
    if (fifo == SST_WORKING) {
        pop(sst, false);
        sst->calm.until = 0;
    }
    sst->now = until;
}

static ALWAYS_INLINE void stream_step(Sst *sst, SstReason host, Clock until)
{
    if (head_is_plain(&sst->frontend))
        stream_plain_head(sst, host);
    else
        stream_other_head(sst, host, fifo_reason(sst, sst->calm.gates, false), until);
}

/* Returns whether it has reached `until`, and that clock is calm and before `limit`. */
static ALWAYS_INLINE bool stream(Sst *sst, SstReason host, Clock until, Clock limit)
{
    for (Clock end; sst->now < (end = MIN(limit, sst->calm.until));) {
        if (sst->now >= until)
            return true;
        stream_step(sst, host, MIN(until, end));
    }
    return false;
}

void frontend_stream_write(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    Frontend *frontend = &sst->frontend;
    const Access *write = &offer->access;
    if (!goes_through_fifo(write) || !stream(sst, SST_IDLE, offered, limit))
        return;
    if (head_is_plain(frontend)) {
        stream_plain_head(sst, SST_WORKING);
    } else {
        SstReason fifo = fifo_reason(sst, sst->calm.gates, false);
        if (fifo != SST_WORKING && fifo_level(frontend) >= sst->config.params.fifo) {
            stream_other_head(sst, SST_FIFO_FULL, fifo, MIN(limit, sst->calm.until));
            return;
        }
        stream_other_head(sst, SST_WORKING, fifo, sst->now + 1);
    }
    offer->accepted = true;
    frontend->read.open = false;
    frontend->fifo[frontend->fifo_in++ % MAX_FIFO] =
        (Access){frontend->accesses++, write->offset, write->data, write->lanes, write->reg};
}

void frontend_stream_read(Sst *sst, Offer *offer, Clock offered, Clock limit)
{
    const Access *read = &offer->access;
    if (!is_register(read) || read->reg != REG_STATUS || !stream(sst, SST_IDLE, offered, limit))
        return;
    accept(sst, sst->calm.gates, offer);
    stream_step(sst, SST_WORKING, sst->now + 1);
    stream(sst, SST_LATENCY, sst->frontend.read.answered + 1, limit);
}

void accesses_serialize(Access *accesses, size_t count, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_COLUMN(state, accesses, count, number);
    STATE_COLUMN(state, accesses, count, offset);
    STATE_COLUMN(state, accesses, count, data);
    STATE_COLUMN(state, accesses, count, lanes);
    STATE_COLUMN(state, accesses, count, reg);
    state_leave(state);
}

void frontend_serialize(Frontend *frontend, State *state)
{
    state_enter(state, "frontend");
    STATE_FIELD(state, frontend, init_enable);
    registers_serialize(&frontend->registers, state, "registers");
    dac_serialize(&frontend->dac, state);
    STATE_FIELD(state, frontend, accesses);
    STATE_FIELD(state, frontend, read.open);
    STATE_FIELD(state, frontend, read.answered);
    STATE_FIELD(state, frontend, read.number);
    STATE_FIELD(state, frontend, read.offset);
    STATE_FIELD(state, frontend, read.data);
    STATE_FIELD(state, frontend, fifo_in);
    STATE_FIELD(state, frontend, fifo_out);
    state_require(state, fifo_level(frontend) <= MAX_FIFO, "fifo_in");
    accesses_serialize(frontend->fifo, MAX_FIFO, state, "fifo");
    STATE_FIELD(state, frontend, has_command);
    accesses_serialize(&frontend->command, 1, state, "command");
    registers_serialize(&frontend->command_registers, state, "command_registers");
    STATE_FIELD(state, frontend, commands);
    STATE_FIELD(state, frontend, triangles);
    STATE_FIELD(state, frontend, command_clocks_crc);
    state_leave(state);
}
