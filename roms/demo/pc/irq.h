/* The first 8259 and the interrupt table. Exceptions have no handlers: one resets the CPU. */
#pragma once

#define IRQ_HANDLER __attribute__((interrupt))

enum { IRQ_TIMER = 0, IRQ_KEYBOARD = 1 };

typedef struct InterruptFrame InterruptFrame;
typedef void IrqHandler(InterruptFrame *frame);

/* Enables interrupts, with every line masked. */
void irq_init(void);
void irq_attach(int irq, IrqHandler *handler);

/* Every handler ends with this. */
__attribute__((no_caller_saved_registers)) void irq_acknowledge(void);
