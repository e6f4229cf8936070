/* Ports, and the other instructions that C has no words for. */
#pragma once

#include "common/rom.h"

INLINE uint8_t in8(uint16_t port)
{
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

INLINE uint16_t in16(uint16_t port)
{
    uint16_t value;
    __asm__ volatile("inw %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

INLINE uint32_t in32(uint16_t port)
{
    uint32_t value;
    __asm__ volatile("inl %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

INLINE void out8(uint16_t port, uint8_t value)
{
    __asm__ volatile("outb %0, %1" : : "a"(value), "Nd"(port));
}

INLINE void out16(uint16_t port, uint16_t value)
{
    __asm__ volatile("outw %0, %1" : : "a"(value), "Nd"(port));
}

INLINE void out32(uint16_t port, uint32_t value)
{
    __asm__ volatile("outl %0, %1" : : "a"(value), "Nd"(port));
}

/*
 * C runs with interrupts off, and lets them in only through run_foreign(). A program's handler may
 * return with other values in the registers' upper halves, even in ESP's.
 */
#define RESTORE_C_STATE                                                                            \
    "cli; cld; movzwl %%sp, %%esp; movw %%ss, %%bx; movw %%bx, %%ds;"                              \
    "xorw %%bx, %%bx; movw %%bx, %%es"
#define run_foreign(instructions)                                                                  \
    __asm__ volatile(instructions ";" RESTORE_C_STATE                                              \
                     :                                                                             \
                     :                                                                             \
                     : "eax", "ebx", "ecx", "edx", "esi", "edi", "ebp", "cc", "memory")

INLINE void take_pending_interrupts(void)
{
    run_foreign("sti; nop");
}

/* STI takes effect after the next instruction, so no interrupt slips in before the HLT. */
INLINE void wait_for_interrupt(void)
{
    run_foreign("sti; hlt");
}
