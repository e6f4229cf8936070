#include "cpu/devices.h"

#include "cpu/interrupt.h"

static void enqueue(Cpu *cpu, DeviceAccess access)
{
    Devices *devices = &cpu->devices;
    if (devices->queued < DEVICE_QUEUE_DEPTH)
        devices->queue[devices->queued++] = access;
    else
        log_once(cpu->log, "cpu: one instruction wrote too often to the Voodoo; dropping the rest");
    cpu->exit_block = true;
}

static void note_port(Cpu *cpu, uint16_t port, unsigned size, bool written)
{
    CpuStep *step = &cpu->observation.step;
    step->port = port;
    step->port_bytes = (uint8_t)size;
    step->port_written = written;
}

/* An instruction that reads a port is alone in its block, so the CPU's clock is its own. */
uint32_t cpu_port_read(Cpu *cpu, uint16_t port, unsigned size)
{
    scheduler_advance(cpu->scheduler, cpu_clock(cpu));
    cpu->exit_block = true;
    note_port(cpu, port, size, false);
    uint32_t value = cpu->pins.port_read(cpu->pins.context, port, size) & size_mask(size);
    cpu_idle_note_poll(cpu, port, size, value);
    return value;
}

void cpu_port_write(Cpu *cpu, uint16_t port, unsigned size, uint32_t value)
{
    note_port(cpu, port, size, true);
    enqueue(cpu, (DeviceAccess){port, value, DEVICE_PORT_WRITE, (uint8_t)size});
}

uint32_t cpu_window_read(Cpu *cpu, uint32_t offset, unsigned size)
{
    Devices *devices = &cpu->devices;
    if (devices->used < devices->answered)
        return devices->answers[devices->used++] >> 8 * (offset % 4) & size_mask(size);
    /* Entering a handler is not an instruction, and cannot be run again. */
    if (cpu->entering != ENTERING_NOTHING || devices->answered == DEVICE_MAX_ANSWERS) {
        log_once(cpu->log, "cpu: system tables in the Voodoo's window read as all ones");
        return size_mask(size);
    }
    enqueue(cpu, (DeviceAccess){offset, 0, DEVICE_WINDOW_READ, (uint8_t)size});
    cpu_suspend_instruction(cpu);
}

void cpu_window_write(Cpu *cpu, uint32_t offset, unsigned size, uint32_t value)
{
    enqueue(cpu, (DeviceAccess){offset, value, DEVICE_WINDOW_WRITE, (uint8_t)size});
}

static Clock offer(Cpu *cpu, const DeviceAccess *access, Clock offered, Clock limit)
{
    Devices *devices = &cpu->devices;
    unsigned lane = access->address % 4;
    uint32_t offset = access->address - lane;
    if (access->kind == DEVICE_WINDOW_WRITE)
        return cpu->pins.window_write(cpu->pins.context, offered, limit, offset,
                                      access->data << 8 * lane, ((1u << access->size) - 1) << lane);
    uint32_t data;
    Clock done = cpu->pins.window_read(cpu->pins.context, offered, limit, offset, &data);
    if (done != CLOCK_NEVER && devices->answered < DEVICE_MAX_ANSWERS)
        devices->answers[devices->answered++] = data;
    return done;
}

static bool finish_window_access(Cpu *cpu, const DeviceAccess *access, Clock until)
{
    bool read = access->kind == DEVICE_WINDOW_READ;
    Clock offered = clock_of_cycle(cpu, cpu->cycles + (read ? WINDOW_READ_OFFER_CLK : 0));
    if (offered >= until)
        return false;
    scheduler_advance(cpu->scheduler, offered);
    for (;;) {
        Clock limit = MIN(until, cpu->scheduler->deadline);
        Clock done = offer(cpu, access, offered, limit);
        if (done != CLOCK_NEVER) {
            /* A read's instruction runs again afterwards, and covers the wait's last clock. */
            cpu_timing_stall(cpu, cycle_of_clock(cpu, done) - read,
                             read ? REASON_VOODOO_READ : REASON_VOODOO_FIFO);
            return true;
        }
        if (limit == until)
            return false;
        scheduler_advance(cpu->scheduler, limit);
    }
}

static bool finish_port_write(Cpu *cpu, const DeviceAccess *access, Clock until)
{
    Clock done = cpu_clock(cpu);
    if (done > until)
        return false;
    scheduler_advance(cpu->scheduler, done);
    bool was_asserted = cpu->interrupt_line;
    cpu->pins.port_write(cpu->pins.context, (uint16_t)access->address, access->size, access->data);
    /* The board's device sees a write some clocks before it completes, so its request is pending.
     */
    if (!was_asserted)
        cpu->timing.interrupt_cycle = 0;
    return true;
}

bool cpu_devices_drain(Cpu *cpu, Clock until)
{
    Devices *devices = &cpu->devices;
    while (devices->queued) {
        DeviceAccess *head = devices->queue;
        if (!(head->kind == DEVICE_PORT_WRITE ? finish_port_write(cpu, head, until)
                                              : finish_window_access(cpu, head, until)))
            return false;
        if (--devices->queued)
            memmove(head, head + 1, devices->queued * sizeof *head);
        head[devices->queued] = (DeviceAccess){0};
    }
    return true;
}

void cpu_devices_forget_answers(Devices *devices)
{
    while (devices->answered)
        devices->answers[--devices->answered] = 0;
    devices->used = 0;
}

void cpu_devices_serialize(Devices *devices, State *state)
{
    state_enter(state, "devices");
    STATE_COLUMN(state, devices->queue, DEVICE_QUEUE_DEPTH, address);
    STATE_COLUMN(state, devices->queue, DEVICE_QUEUE_DEPTH, data);
    STATE_COLUMN(state, devices->queue, DEVICE_QUEUE_DEPTH, kind);
    STATE_COLUMN(state, devices->queue, DEVICE_QUEUE_DEPTH, size);
    STATE_FIELD(state, devices, queued);
    STATE_ARRAY(state, devices, answers);
    STATE_FIELD(state, devices, answered);
    state_require(state, devices->answered <= DEVICE_MAX_ANSWERS, "answered");
    if (state_require(state, devices->queued <= DEVICE_QUEUE_DEPTH, "queued"))
        for (unsigned i = 0; i < devices->queued; i++) {
            const DeviceAccess *access = &devices->queue[i];
            state_require(state, access->kind < DEVICE_KINDS, "kind");
            state_require(state, access->size >= 1 && access->size <= 4, "size");
            state_require(state, access->address < MEMORY_WINDOW_BYTES, "address");
        }
    state_leave(state);
}
