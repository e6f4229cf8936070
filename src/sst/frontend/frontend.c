#include "sst/frontend/frontend.h"

#include <zlib.h>

/* Bits of initEnable, in PCI configuration space. */
enum { ENABLE_INIT_WRITES = 0, ENABLE_DAC_REMAP = 2 };

static bool is_register_that(const SstAccess *access, unsigned trait)
{
    return access_is_register(access) && register_traits[access->reg] & trait;
}

static const SstAccess *fifo_head(const Frontend *frontend)
{
    return &frontend->fifo[frontend->fifo_out % MAX_FIFO];
}

static uint32_t status(const Frontend *frontend, Clock now, Interlocks locks)
{
    const SstVideo *video = frontend->ports.video;
    uint32_t depth = frontend->fifo_depth;
    return field_with(STATUS_FIFO_FREE, depth - MIN(frontend_fifo_level(frontend), depth)) |
           field_with(STATUS_RETRACE, video_line(video, now) >= VIDEO_VISIBLE_LINES) |
           field_with(STATUS_BUSY, frontend_busy(frontend, locks) ? UINT32_MAX : 0) |
           field_with(STATUS_DISPLAYED, video->displayed) |
           field_with(STATUS_MEMORY_FIFO_FREE, UINT32_MAX) |
           field_with(STATUS_SWAPS_PENDING, locks.swap_pending);
}

static uint32_t read_register(Frontend *frontend, Clock now, Interlocks locks, unsigned number)
{
    const FrontendPorts *ports = &frontend->ports;
    bool remapped = bit(frontend->init_enable, ENABLE_DAC_REMAP);
    if (number == REG_STATUS)
        return status(frontend, now, locks);
    if (number == REG_V_RETRACE)
        return video_line(ports->video, now);
    if (number >= REG_PIXELS_IN && number <= REG_PIXELS_OUT) {
        ports->sync(ports->device);
        return field_of(ports->draw->counts[number - REG_PIXELS_IN], COUNTER_VALUE);
    }
    if (number == REG_STIPPLE)
        return ports->draw->stipple;
    if (remapped && number == REG_FBI_INIT2)
        return frontend->dac.latch;
    if (remapped && number == REG_FBI_INIT3)
        return 0;
    return register_traits[number] & REG_IS_READABLE ? frontend->registers.word[number] : 0;
}

void frontend_write_register(Frontend *frontend, const SstAccess *write)
{
    const FrontendPorts *ports = &frontend->ports;
    registers_write_chips(&frontend->registers, write->reg, write->offset, write->data,
                          write->lanes);
    if (write->reg < REG_STIPPLE) /* most writes; nothing below this address has a side effect */
        return;
    if (write->reg == REG_STIPPLE)
        ports->draw->stipple = frontend->registers.word[REG_STIPPLE];
    else if (write->reg == REG_CLUT_DATA)
        video_write_gamma(ports->video, &frontend->registers, write->data);
    else if (write->reg == REG_DAC_DATA)
        ramdac_command(&frontend->dac, write->data);
    else if (register_traits[write->reg] & REG_IS_TABLE)
        texel_tables_write(&ports->draw->tables, write->reg - REG_NCC_TABLE, write->data,
                           write->lanes);
}

static SstReason interlock_reason(Interlocks locks)
{
    return !locks.units_idle    ? SST_PIPELINE_BUSY
           : !locks.writes_idle ? SST_WRITE_DRAIN
           : locks.swap_pending ? SST_SWAP_PENDING
                                : SST_WORKING;
}

static bool prevents(const Frontend *frontend, SstFix race)
{
    return frontend->in_order || has_fix(&frontend->registers, race);
}

static SstReason command_reason(const Frontend *frontend, Interlocks locks)
{
    locks.swap_pending &= prevents(frontend, SST_FIX_SWAP_RACE);
    return frontend->has_command ? interlock_reason(locks) : SST_IDLE;
}

static SstReason memory_write_reason(const Frontend *frontend, Interlocks locks, bool is_lfb)
{
    if (!locks.units_idle)
        return SST_PIPELINE_BUSY;
    if (locks.swap_pending && is_lfb && prevents(frontend, SST_FIX_SWAP_RACE))
        return SST_SWAP_PENDING;
    bool waits = prevents(frontend, is_lfb ? SST_FIX_LFB_RACE : SST_FIX_TEXTURE_RACE);
    return waits && frontend->has_command ? SST_COMMAND_FULL : SST_WORKING;
}

static ALWAYS_INLINE SstReason fifo_reason(const Frontend *frontend, Interlocks locks, bool starts)
{
    if (frontend_fifo_level(frontend) == 0)
        return SST_IDLE;
    const SstAccess *head = fifo_head(frontend);
    /* The RTL decodes a register from LFB and texture addresses too, and waits if that one would.
     */
    if (register_traits[head->reg] & REG_IS_SYNC ||
        (frontend->in_order && !access_is_register(head))) {
        SstReason reason = interlock_reason(locks);
        return reason == SST_WORKING && frontend->has_command ? SST_COMMAND_FULL : reason;
    }
    if (!access_is_register(head))
        return memory_write_reason(frontend, locks, access_is_lfb(head));
    bool blocked = is_register_that(head, REG_IS_COMMAND) && frontend->has_command;
    return blocked && !starts ? SST_COMMAND_FULL : SST_WORKING;
}

static void start_job(Frontend *frontend, Clock now, RenderJobKind kind, const SstAccess *access)
{
    const FrontendPorts *ports = &frontend->ports;
    RenderJob job = {kind, access, &frontend->registers, ports->draw, ports->video->displayed};
    if (kind == JOB_COMMAND)
        job.registers = &frontend->command_registers;
    else if (kind != JOB_UPLOAD)
        EMIT_EVENT(ports->observers, now, SST_EVENT_LFB, access->number);
    ports->start(ports->device, now, &job);
}

/* `lost` if an LFB write starts in the same clock: the FBI then takes only the write. */
static void start_command(Frontend *frontend, Clock now, bool lost)
{
    const SstAccess *command = &frontend->command;
    EMIT_EVENT(frontend->ports.observers, now, SST_EVENT_COMMAND, command->number,
               command->reg * 4u);
    uint32_t clock = (uint32_t)now;
    frontend->command_clocks_crc =
        (uint32_t)crc32_z(frontend->command_clocks_crc, (const Bytef *)&clock, sizeof clock);
    frontend->commands++;
    frontend->has_command = false;

    if (command->reg == REG_SWAPBUFFER_CMD) {
        video_request_swap(frontend->ports.video, now, command->data);
    } else if (!lost) {
        frontend->triangles += access_is_triangle(command);
        start_job(frontend, now, JOB_COMMAND, command);
    }
}

/* `port_taken` if a direct write has the register file's one port in this clock. */
static void pop(Frontend *frontend, Clock now, bool port_taken)
{
    const SstAccess *head = &frontend->fifo[frontend->fifo_out++ % MAX_FIFO];
    EMIT_EVENT(frontend->ports.observers, now, SST_EVENT_POP, head->number);
    if (!access_is_register(head)) {
        start_job(frontend, now, access_is_lfb(head) ? JOB_LFB_WRITE : JOB_UPLOAD, head);
    } else if (!register_selected(head->reg, head->offset)) {
        return;
    } else if (is_register_that(head, REG_IS_COMMAND)) {
        frontend->has_command = true;
        frontend->command = *head;
        frontend->command_registers = frontend->registers;
        if (access_is_triangle(head) && has_fix(&frontend->registers, SST_FIX_SUBPIXEL) &&
            reg_field(&frontend->registers, PATH_SUBPIXEL))
            registers_correct_starts(&frontend->registers);
    } else if (!port_taken || is_register_that(head, REG_IS_TABLE)) {
        frontend_write_register(frontend, head);
    }
}

static bool goes_through_fifo(const SstAccess *access)
{
    return !access_is_register(access) || is_register_that(access, REG_IS_QUEUED);
}

static bool fifo_has_room(const Frontend *frontend, bool head_leaves)
{
    return head_leaves || frontend_fifo_level(frontend) < frontend->fifo_depth;
}

static SstReason host_reason(const Frontend *frontend, Clock now, Interlocks locks,
                             const HostRequest *request, bool head_leaves)
{
    if (frontend->read.open && now <= frontend->read.answered)
        return SST_LATENCY;
    if (!request)
        return SST_IDLE;
    const SstAccess *access = &request->access;
    if (request->is_write)
        return fifo_has_room(frontend, head_leaves) || !goes_through_fifo(access) ? SST_WORKING
                                                                                  : SST_FIFO_FULL;
    bool waits = access_is_lfb(access) || (access_is_register(access) && access->reg != REG_STATUS);
    return waits && frontend_busy(frontend, locks) ? SST_PIPELINE_BUSY : SST_WORKING;
}

static void start_read(Frontend *frontend, Clock now, Interlocks locks, const SstAccess *access)
{
    HostRead *read = &frontend->read;
    *read = (HostRead){true, now + TEXTURE_READ_CLK, access->number, access->offset, 0};
    if (access_is_register(access)) {
        read->data = read_register(frontend, now, locks, access->reg);
        read->answered = now + REGISTER_READ_CLK;
    } else if (access_is_lfb(access)) {
        read->answered = CLOCK_NEVER;
        start_job(frontend, now, JOB_LFB_READ, access);
    }
}

/* Returns whether the access is a direct write that takes effect. */
static bool accept(Frontend *frontend, Clock now, Interlocks locks, HostRequest *request)
{
    SstAccess *access = &request->access;
    request->accepted = true;
    access->number = frontend->accesses++;
    EMIT_EVENT(frontend->ports.observers, now, SST_EVENT_HOST, access->number, access->data,
               .address = access->reg * 4u, .offset = access->offset, .lanes = access->lanes,
               .writes_register = request->is_write && access_is_register(access));
    frontend->read.open = false;
    if (!request->is_write)
        start_read(frontend, now, locks, access);
    return request->is_write && is_register_that(access, REG_IS_DIRECT) &&
           bit(frontend->init_enable, ENABLE_INIT_WRITES) &&
           register_selected(access->reg, access->offset);
}

bool frontend_clock(Frontend *frontend, Clock now, Interlocks locks, HostRequest *request)
{
    const HostRead *read = &frontend->read;
    bool answers = read->open && read->answered == now;
    SstReason *reasons = frontend->ports.stages->front;
    reasons[SST_STAGE_COMMAND] = command_reason(frontend, locks);
    bool command_starts = reasons[SST_STAGE_COMMAND] == SST_WORKING;
    reasons[SST_STAGE_FIFO] = fifo_reason(frontend, locks, command_starts);
    bool head_leaves = reasons[SST_STAGE_FIFO] == SST_WORKING;
    reasons[SST_STAGE_HOST] = host_reason(frontend, now, locks, request, head_leaves);
    bool accepts = request && reasons[SST_STAGE_HOST] == SST_WORKING;

    frontend->quiet.until = 0;
    if (answers)
        EMIT_EVENT(frontend->ports.observers, now, SST_EVENT_ANSWER, read->number, read->data);
    bool direct = accepts && accept(frontend, now, locks, request);
    if (command_starts)
        start_command(frontend, now, head_leaves && access_is_lfb(fifo_head(frontend)));
    if (head_leaves)
        pop(frontend, now, direct && !prevents(frontend, SST_FIX_INIT_RACE));
    if (direct)
        frontend_write_register(frontend, &request->access);
    else if (accepts && request->is_write && goes_through_fifo(&request->access))
        frontend->fifo[frontend->fifo_in++ % MAX_FIFO] = request->access;
    return answers || command_starts || head_leaves || accepts;
}

/* ---- The fast path. ---- */

void frontend_expect_quiet(Frontend *frontend, Interlocks locks, Clock until)
{
    SstReason command = command_reason(frontend, locks);
    frontend->quiet = (QuietInterval){command == SST_WORKING ? 0 : until, locks, command};
}

/* Whether the FIFO's head only sets a register. It then leaves whatever the interlocks say. */
static ALWAYS_INLINE bool head_is_simple(const Frontend *frontend)
{
    return frontend_fifo_level(frontend) > 0 && access_is_register(fifo_head(frontend)) &&
           !(register_traits[fifo_head(frontend)->reg] & (REG_IS_SYNC | REG_IS_COMMAND));
}

static ALWAYS_INLINE void count_quiet(Frontend *frontend, SstReason host, SstReason fifo,
                                      Clock clocks)
{
    StageCounters *stages = frontend->ports.stages;
    stages->front[SST_STAGE_HOST] = host;
    stages->front[SST_STAGE_FIFO] = fifo;
    stages->front[SST_STAGE_COMMAND] = frontend->quiet.command;
    stages_count_front(stages, frontend_busy(frontend, frontend->quiet.locks), clocks);
}

/* One clock if the FIFO's head leaves, and otherwise all those before `until`. */
static ALWAYS_INLINE Clock quiet_step(Frontend *frontend, Clock now, SstReason host, Clock until)
{
    if (head_is_simple(frontend)) {
        count_quiet(frontend, host, SST_WORKING, 1);
        const SstAccess *head = &frontend->fifo[frontend->fifo_out++ % MAX_FIFO];
        if (register_selected(head->reg, head->offset))
            frontend_write_register(frontend, head);
        return now + 1;
    }
    SstReason fifo = fifo_reason(frontend, frontend->quiet.locks, false);
    count_quiet(frontend, host, fifo, fifo == SST_WORKING ? 1 : until - now);
    if (fifo != SST_WORKING)
        return until;
    pop(frontend, now, false);
    frontend->quiet.until = 0; /* a job or a command is under way */
    return now + 1;
}

/* Moves `*now` towards `goal`. Returns whether it got there, and that clock is quiet too. */
static ALWAYS_INLINE bool run_quiet(Frontend *frontend, Clock *now, SstReason host, Clock goal,
                                    Clock limit)
{
    for (Clock end; *now < (end = MIN(limit, frontend->quiet.until));) {
        if (*now >= goal)
            return true;
        *now = quiet_step(frontend, *now, host, MIN(goal, end));
    }
    return false;
}

Clock frontend_quiet_write(Frontend *frontend, Clock now, HostRequest *request, Clock offered,
                           Clock limit)
{
    const SstAccess *write = &request->access;
    if (!goes_through_fifo(write) || !run_quiet(frontend, &now, SST_IDLE, offered, limit))
        return now;
    if (!fifo_has_room(frontend, head_is_simple(frontend)) &&
        fifo_reason(frontend, frontend->quiet.locks, false) != SST_WORKING)
        return quiet_step(frontend, now, SST_FIFO_FULL, MIN(limit, frontend->quiet.until));
    now = quiet_step(frontend, now, SST_WORKING, now + 1);
    request->accepted = true;
    frontend->read.open = false;
    frontend->fifo[frontend->fifo_in++ % MAX_FIFO] =
        (SstAccess){frontend->accesses++, write->offset, write->data, write->lanes, write->reg};
    return now;
}

Clock frontend_quiet_read(Frontend *frontend, Clock now, HostRequest *request, Clock offered,
                          Clock limit)
{
    bool is_status = access_is_register(&request->access) && request->access.reg == REG_STATUS;
    if (!is_status || !run_quiet(frontend, &now, SST_IDLE, offered, limit))
        return now;
    accept(frontend, now, frontend->quiet.locks, request);
    now = quiet_step(frontend, now, SST_WORKING, now + 1);
    run_quiet(frontend, &now, SST_LATENCY, frontend->read.answered + 1, limit);
    return now;
}

void accesses_serialize(SstAccess *accesses, size_t count, State *state, const char *name)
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
    ramdac_serialize(&frontend->dac, state);
    STATE_FIELD(state, frontend, accesses);
    STATE_FIELD(state, frontend, read.open);
    STATE_FIELD(state, frontend, read.answered);
    STATE_FIELD(state, frontend, read.number);
    STATE_FIELD(state, frontend, read.offset);
    STATE_FIELD(state, frontend, read.data);
    STATE_FIELD(state, frontend, fifo_in);
    STATE_FIELD(state, frontend, fifo_out);
    state_require(state, frontend_fifo_level(frontend) <= MAX_FIFO, "fifo_in");
    accesses_serialize(frontend->fifo, MAX_FIFO, state, "fifo");
    STATE_FIELD(state, frontend, has_command);
    accesses_serialize(&frontend->command, 1, state, "command");
    registers_serialize(&frontend->command_registers, state, "command_registers");
    STATE_FIELD(state, frontend, commands);
    STATE_FIELD(state, frontend, triangles);
    STATE_FIELD(state, frontend, command_clocks_crc);
    state_leave(state);
}
