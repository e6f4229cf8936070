/* Task state segments: switching between them, and the I/O permission bitmap. */
#pragma once

#include "cpu/segments.h"

typedef enum { TASK_JUMP, TASK_CALL /* or an interrupt */, TASK_RETURN } TaskSwitch;

void cpu_switch_task(Cpu *cpu, uint16_t selector, TaskSwitch reason);

/* Faults unless the program may use these ports. */
void cpu_check_port_permission(Cpu *cpu, uint16_t port, unsigned size);

static inline unsigned tss_word_size(const Segment *tss)
{
    return tss->rights & TYPE_386 ? 4 : 2;
}
