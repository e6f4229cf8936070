#include "pc/irq.h"

#include "pc/io.h"

enum { PIC_COMMAND = 0x20, PIC_DATA = 0x21 };
enum { ICW1_START = 0x11, ICW3_SLAVE_ON_2 = 0x04, ICW4_8086 = 0x01, END_OF_INTERRUPT = 0x20 };
enum { FIRST_VECTOR = 32, LINES = 8, IRQ_SPURIOUS = 7, INTERRUPT_GATE = 0x8E00 };

typedef struct Gate {
    uint16_t offset_low, selector, type, offset_high;
} Gate;

static Gate idt[FIRST_VECTOR + LINES];

static void set_gate(int irq, IrqHandler *handler)
{
    uint32_t offset = (uint32_t)handler;
    uint16_t selector;
    __asm__("mov %%cs, %0" : "=r"(selector));
    idt[FIRST_VECTOR + irq] = (Gate){offset, selector, INTERRUPT_GATE, offset >> 16};
    __asm__ volatile("" : : : "memory"); /* in place before its line is unmasked */
}

IRQ_HANDLER static void on_spurious(InterruptFrame *frame)
{
    (void)frame;
}

void irq_init(void)
{
    /* The BIOS leaves the lines on vectors 8 to 15, which protected mode needs for exceptions. */
    out8(PIC_COMMAND, ICW1_START);
    out8(PIC_DATA, FIRST_VECTOR);
    out8(PIC_DATA, ICW3_SLAVE_ON_2);
    out8(PIC_DATA, ICW4_8086);
    out8(PIC_DATA, 0xFF);
    set_gate(IRQ_SPURIOUS, on_spurious);

    struct __attribute__((packed)) {
        uint16_t limit;
        const Gate *base;
    } table = {sizeof idt - 1, idt};
    __asm__ volatile("lidt %0; sti" : : "m"(table));
}

void irq_attach(int irq, IrqHandler *handler)
{
    set_gate(irq, handler);
    out8(PIC_DATA, in8(PIC_DATA) & ~(1 << irq));
}

void irq_acknowledge(void)
{
    out8(PIC_COMMAND, END_OF_INTERRUPT);
}
