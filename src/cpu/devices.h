/*
 * Accesses to ports and to the device window, which take time that an instruction cannot wait for.
 *
 * A write is queued, and carried out after its instruction, before the next may start. A read of
 * the window suspends its instruction; the read is queued likewise, and the instruction then runs
 * again from its start and finds the answer waiting. A run can therefore stop at any clock of a
 * stall. Ports answer at once, so their reads need none of this.
 */
#pragma once

#include "cpu/cpu.h"

enum { DEVICE_QUEUE_DEPTH = 128, DEVICE_MAX_ANSWERS = 64 };

typedef enum {
    DEVICE_PORT_WRITE,
    DEVICE_WINDOW_WRITE,
    DEVICE_WINDOW_READ,
    DEVICE_KINDS
} DeviceAccessKind;

typedef struct DeviceAccess {
    uint32_t address, data;
    uint8_t kind, size;
} DeviceAccess;

typedef struct Devices {
    DeviceAccess queue[DEVICE_QUEUE_DEPTH];
    uint8_t queued;
    /* The answers to the suspended instruction's reads so far, and how many this attempt used. */
    uint32_t answers[DEVICE_MAX_ANSWERS];
    uint8_t answered, used;
} Devices;

uint32_t cpu_port_read(Cpu *cpu, uint16_t port, unsigned size);
void cpu_port_write(Cpu *cpu, uint16_t port, unsigned size, uint32_t value);

/* 1 to 4 bytes within one dword. */
uint32_t cpu_window_read(Cpu *cpu, uint32_t offset, unsigned size);
void cpu_window_write(Cpu *cpu, uint32_t offset, unsigned size, uint32_t value);

/* Carries out the queue, stalling the CPU as it must. Returns false if `until` came first. */
bool cpu_devices_drain(Cpu *cpu, Clock until);

/* The instruction has ended, so the answers to its reads are spent. */
void cpu_devices_forget_answers(Devices *devices);

void cpu_devices_serialize(Devices *devices, State *state);
