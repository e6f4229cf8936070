#include "sst/frontend/frontend.h"

#include "base/gzip.h"

/* Bits of initEnable, in PCI configuration space. */
enum { ENABLE_INIT_WRITES = 0, ENABLE_DAC_REMAP = 2 };

static bool is_register_that(const SstAccess *access, unsigned trait)
{
    return access_is_register(access) && register_traits[access->reg] & trait;
}

/* Glide's mark leaves as many entries as fit in the frame buffer's spare rows. */
uint32_t frontend_memory_fifo_depth(const Frontend *frontend)
{
    const Registers *registers = &frontend->registers;
    if (!has_fix(registers, SST_FIX_MEMORY_FIFO) || !reg_field(registers, INIT0_MEMORY_FIFO))
        return 0;
    return MAX_MEMORY_FIFO - 32 * reg_field(registers, INIT0_HIGH_WATER_MARK);
}

static uint32_t swaps_pending(const Frontend *frontend, Interlocks locks)
{
    if (!has_fix(&frontend->registers, SST_FIX_SWAPS_PENDING))
        return locks.swap_pending;
    return frontend->fifo.swaps + (frontend->has_command && access_is_swap(&frontend->command)) +
           locks.swap_pending;
}

/* Entries move on to the memory FIFO at once, so the host FIFO fills only when that is full. */
static uint32_t status(const Frontend *frontend, Clock now, Interlocks locks)
{
    const SstVideo *video = frontend->ports.video;
    uint32_t level = frontend_fifo_level(frontend), depth = frontend->fifo_depth;
    uint32_t in_memory = MIN(level, frontend_memory_fifo_depth(frontend));
    bool inverted = has_fix(&frontend->registers, SST_FIX_RETRACE_BIT);
    return field_with(STATUS_FIFO_FREE, depth - MIN(level - in_memory, depth)) |
           field_with(STATUS_RETRACE, retrace_is_active(&video->retrace, now) != inverted) |
           field_with(STATUS_BUSY, frontend_busy(frontend, locks) ? UINT32_MAX : 0) |
           field_with(STATUS_DISPLAYED, video->displayed) |
           field_with(STATUS_MEMORY_FIFO_FREE, MAX_MEMORY_FIFO - in_memory) |
           field_with(STATUS_SWAPS_PENDING, swaps_pending(frontend, locks));
}

static uint32_t read_register(Frontend *frontend, Clock now, Interlocks locks, unsigned number)
{
    const FrontendPorts *ports = &frontend->ports;
    bool remapped = bit(frontend->init_enable, ENABLE_DAC_REMAP);
    if (number == REG_STATUS)
        return status(frontend, now, locks);
    if (number == REG_V_RETRACE)
        return retrace_counter(&ports->video->retrace, now);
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

static void set_video_timing(Frontend *frontend)
{
    video_set_timing(frontend->ports.video, &frontend->registers, ramdac_video_hz(&frontend->dac));
}

void frontend_set_straps(Frontend *frontend, SstStraps straps)
{
    frontend->registers.straps = straps;
    set_video_timing(frontend);
}

static NEVER_INLINE void apply_side_effects(Frontend *frontend, const SstAccess *write)
{
    const FrontendPorts *ports = &frontend->ports;
    if (write->reg == REG_STIPPLE)
        ports->draw->stipple = frontend->registers.word[REG_STIPPLE];
    else if (write->reg == REG_CLUT_DATA)
        video_write_gamma(ports->video, &frontend->registers, write->data);
    else if (write->reg == REG_DAC_DATA)
        ramdac_command(&frontend->dac, write->data);
    else if (register_traits[write->reg] & REG_IS_TABLE)
        texel_tables_write(&ports->draw->tables, write->reg - REG_NCC_TABLE, write->data,
                           write->lanes);
    if (register_traits[write->reg] & REG_IS_DIRECT)
        set_video_timing(frontend);
}

static ALWAYS_INLINE void write_register(Frontend *frontend, const SstAccess *write)
{
    registers_write_chips(&frontend->registers, write->reg, write->offset, write->data,
                          write->lanes);
    if (write->reg >= REG_STIPPLE) /* most writes lie below, where there are none */
        apply_side_effects(frontend, write);
}

void frontend_write_register(Frontend *frontend, const SstAccess *write)
{
    write_register(frontend, write);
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
    const SstAccess *head = fifo_head(&frontend->fifo);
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

/* `lost` is a race in the RTL: if an LFB write starts in the same clock, the FBI takes only that.
 */
static void start_command(Frontend *frontend, Clock now, bool lost)
{
    const SstAccess *command = &frontend->command;
    EMIT_EVENT(frontend->ports.observers, now, SST_EVENT_COMMAND, command->number,
               command->reg * 4u);
    uint32_t clock = (uint32_t)now;
    frontend->command_clocks_crc = gzip_crc(frontend->command_clocks_crc, &clock, sizeof clock);
    frontend->commands++;
    frontend->has_command = false;

    if (command->reg == REG_SWAPBUFFER_CMD) {
        video_request_swap(frontend->ports.video, &frontend->registers, now, command->data);
    } else if (!lost) {
        frontend->triangles += access_is_triangle(command);
        start_job(frontend, now, JOB_COMMAND, command);
    }
}

/* `port_taken` if a direct write has the register file's one port in this clock. */
static void pop(Frontend *frontend, Clock now, bool port_taken)
{
    const SstAccess entry = *fifo_head(&frontend->fifo), *head = &entry;
    fifo_pop(&frontend->fifo);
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

static bool may_enter_memory_fifo(const Registers *registers, const SstAccess *write)
{
    return access_is_register(write) ||
           reg_field(registers,
                     access_is_lfb(write) ? INIT0_LFB_TO_MEMORY : INIT0_TEXTURE_TO_MEMORY);
}

static ALWAYS_INLINE bool fifo_has_room(const Frontend *frontend, const SstAccess *write,
                                        bool head_leaves)
{
    uint32_t level = frontend_fifo_level(frontend);
    return head_leaves || level < frontend->fifo_depth ||
           (level < frontend->fifo_depth + frontend_memory_fifo_depth(frontend) &&
            may_enter_memory_fifo(&frontend->registers, write));
}

/* Whether a read waits until the card is idle. */
static bool read_waits(const Frontend *frontend, const SstAccess *read)
{
    if (!access_is_register(read))
        return access_is_lfb(read);
    bool is_direct = read->reg == REG_V_RETRACE || register_traits[read->reg] & REG_IS_DIRECT;
    return read->reg != REG_STATUS &&
           !(is_direct && has_fix(&frontend->registers, SST_FIX_DIRECT_READ));
}

static bool host_awaits_read(const Frontend *frontend, Clock now)
{
    return frontend->read.open && now <= frontend->read.answered;
}

static SstReason host_reason(const Frontend *frontend, Clock now, Interlocks locks,
                             const HostRequest *request, bool head_leaves)
{
    if (host_awaits_read(frontend, now))
        return SST_LATENCY;
    if (!request)
        return SST_IDLE;
    const SstAccess *access = &request->access;
    if (request->is_write)
        return fifo_has_room(frontend, access, head_leaves) || !goes_through_fifo(access)
                   ? SST_WORKING
                   : SST_FIFO_FULL;
    return read_waits(frontend, access) && frontend_busy(frontend, locks) ? SST_PIPELINE_BUSY
                                                                          : SST_WORKING;
}

/*
 * With a memory FIFO, a game waits for the card by polling the status, which costs the host far
 * more than a stalled write. So each poll in a row that finds the card busy takes a clock longer.
 */
static uint32_t poll_delay(const Frontend *frontend, Interlocks locks, const SstAccess *access)
{
    const HostRead *last = &frontend->read;
    bool polls_again = access->reg == REG_STATUS && access->offset == last->offset &&
                       access->number == last->number + 1;
    bool slows = has_fix(&frontend->registers, SST_FIX_SLOW_POLLING) && polls_again &&
                 frontend_busy(frontend, locks);
    return slows ? MIN(frontend->poll_delay_clk + 1, SLOWEST_POLL_CLK) : 0;
}

static void start_read(Frontend *frontend, Clock now, Interlocks locks, const SstAccess *access)
{
    HostRead *read = &frontend->read;
    frontend->poll_delay_clk = poll_delay(frontend, locks, access);
    *read = (HostRead){true, now + TEXTURE_READ_CLK, access->number, access->offset, 0};
    if (access_is_register(access)) {
        read->data = read_register(frontend, now, locks, access->reg);
        read->answered = now + REGISTER_READ_CLK + frontend->poll_delay_clk;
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
        start_command(frontend, now, head_leaves && access_is_lfb(fifo_head(&frontend->fifo)));
    if (head_leaves)
        pop(frontend, now, direct && !prevents(frontend, SST_FIX_INIT_RACE));
    if (direct)
        frontend_write_register(frontend, &request->access);
    else if (accepts && request->is_write && goes_through_fifo(&request->access))
        fifo_push(&frontend->fifo, request->access);
    return answers || command_starts || head_leaves || accepts;
}

/* ---- The fast path. ---- */

void frontend_expect_quiet(Frontend *frontend, Interlocks locks, Clock until)
{
    SstReason command = command_reason(frontend, locks);
    frontend->quiet = (QuietInterval){command == SST_WORKING ? 0 : until, locks, command};
}

/* Whether a write only sets a register. It then leaves the FIFO whatever the interlocks say. */
static ALWAYS_INLINE bool is_simple(const SstAccess *write)
{
    return access_is_register(write) &&
           !(register_traits[write->reg] & (REG_IS_SYNC | REG_IS_COMMAND));
}

static ALWAYS_INLINE bool head_is_simple(const Frontend *frontend)
{
    return frontend_fifo_level(frontend) > 0 && is_simple(fifo_head(&frontend->fifo));
}

static ALWAYS_INLINE void write_simple(Frontend *frontend, const SstAccess *write)
{
    if (register_selected(write->reg, write->offset))
        write_register(frontend, write);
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
        write_simple(frontend, fifo_head(&frontend->fifo));
        fifo_pop(&frontend->fifo);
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

static ALWAYS_INLINE void push(Frontend *frontend, const SstAccess *write)
{
    fifo_push(&frontend->fifo, (SstAccess){frontend->accesses++, write->offset, write->data,
                                           write->lanes, write->reg});
}

Clock frontend_quiet_write(Frontend *frontend, Clock now, HostRequest *request, Clock offered,
                           Clock limit)
{
    const SstAccess *write = &request->access;
    if (!goes_through_fifo(write) || !run_quiet(frontend, &now, SST_IDLE, offered, limit))
        return now;
    if (!fifo_has_room(frontend, write, head_is_simple(frontend)) &&
        fifo_reason(frontend, frontend->quiet.locks, false) != SST_WORKING)
        return quiet_step(frontend, now, SST_FIFO_FULL, MIN(limit, frontend->quiet.until));
    now = quiet_step(frontend, now, SST_WORKING, now + 1);
    request->accepted = true;
    frontend->read.open = false;
    push(frontend, write);
    return now;
}

static ALWAYS_INLINE SstAccess access_of(const Frontend *frontend, SstRegisterWrite write)
{
    return frontend_access(frontend, write.offset, write.data, ALL_LANES);
}

FLATTEN size_t frontend_quiet_burst(Frontend *frontend, Clock now, Clock limit,
                                    const SstRegisterWrite *writes, size_t count)
{
    WriteFifo *fifo = &frontend->fifo;
    size_t done = 0, most = MIN(count, MIN(limit, frontend->quiet.until) - now);
    for (; done < most && is_simple(fifo_head(fifo)); done++) {
        SstAccess write = access_of(frontend, writes[done]);
        if (!goes_through_fifo(&write))
            break;
        write_simple(frontend, fifo_head(fifo));
        fifo_pop(fifo);
        push(frontend, &write);
    }
    if (done)
        count_quiet(frontend, SST_WORKING, SST_WORKING, done);
    return done;
}

size_t frontend_upload_burst(Frontend *frontend, Clock *now, const Clock *busy_until, Clock limit,
                             const SstRegisterWrite *writes, size_t count)
{
    WriteFifo *fifo = &frontend->fifo;
    size_t done = 0;
    Clock from = *now, starts;
    for (; done < count && (starts = MAX(*now, *busy_until)) < limit; done++) {
        SstAccess write = access_of(frontend, writes[done]);
        if (!access_is_texture(fifo_head(fifo)) || !access_is_texture(&write) ||
            fifo_has_room(frontend, &write, false))
            break;
        start_job(frontend, starts, JOB_UPLOAD, fifo_head(fifo));
        fifo_pop(fifo);
        push(frontend, &write);
        *now = starts + 1;
    }
    if (done) {
        count_quiet(frontend, SST_FIFO_FULL, SST_PIPELINE_BUSY, *now - from - done);
        count_quiet(frontend, SST_WORKING, SST_WORKING, done);
        frontend->quiet.until = 0;
    }
    return done;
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

Clock frontend_quiet_drain(Frontend *frontend, Clock now, Clock limit)
{
    bool awaits = host_awaits_read(frontend, now);
    Clock until = awaits ? MIN(limit - 1, frontend->read.answered) + 1 : limit;
    run_quiet(frontend, &now, awaits ? SST_LATENCY : SST_IDLE, until, until);
    return now;
}

void frontend_serialize(Frontend *frontend, State *state)
{
    state_enter(state, "frontend");
    STATE_FIELD(state, frontend, init_enable);
    registers_serialize(&frontend->registers, state, "registers");
    ramdac_serialize(&frontend->dac, state, has_fix(&frontend->registers, SST_FIX_VIDEO_TIMING));
    STATE_FIELD(state, frontend, accesses);
    STATE_FIELD(state, frontend, read.open);
    STATE_FIELD(state, frontend, read.answered);
    STATE_FIELD(state, frontend, read.number);
    STATE_FIELD(state, frontend, read.offset);
    STATE_FIELD(state, frontend, read.data);
    if (state_includes(state, has_fix(&frontend->registers, SST_FIX_SLOW_POLLING)))
        STATE_FIELD(state, frontend, poll_delay_clk);
    fifo_serialize(&frontend->fifo, state);
    STATE_FIELD(state, frontend, has_command);
    accesses_serialize(&frontend->command, 1, state, "command");
    registers_serialize(&frontend->command_registers, state, "command_registers");
    STATE_FIELD(state, frontend, commands);
    STATE_FIELD(state, frontend, triangles);
    STATE_FIELD(state, frontend, command_clocks_crc);
    state_leave(state);
}
