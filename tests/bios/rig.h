/* A machine that has booted caller.asm, through which a test calls the system BIOS. */
#pragma once

#include "dos/dos.h"
#include "machine/internal.h"

#define RIG_REGISTER(name)                                                                         \
    union {                                                                                        \
        uint32_t e##name##x;                                                                       \
        uint16_t name##x;                                                                          \
        struct {                                                                                   \
            uint8_t name##l, name##h;                                                              \
        };                                                                                         \
    }

typedef struct Regs {
    uint32_t edi, esi, ebp, esp;
    RIG_REGISTER(b);
    RIG_REGISTER(d);
    RIG_REGISTER(c);
    RIG_REGISTER(a);
    uint16_t gs, fs, es, ds, flags;
} Regs;

enum { CARRY = 0x0001, ZERO = 0x0040, INTERRUPTS = 0x0200, DIRECTION = 0x0400 };
enum { BDA = 0x400, CODE = 0x1000, BUFFER = 0x20000, BUFFER_SEGMENT = BUFFER >> 4, SECTOR = 512 };
enum { DISK_CYLINDERS = 20, DISK_SECTORS = DISK_CYLINDERS * 16 * 63 };

/*
 * Writes an image in the scratch folder. Its first sector is caller.asm, and each other one of the
 * first 2880 or DISK_SECTORS is filled with its own number, as dwords.
 */
void write_image(const char *name, uint32_t sectors);

/* Options come in pairs, and end with NULL. Media are named within the scratch folder. */
Machine *rig_create(const char *option, ...);
void rig_await_boot(Machine *machine);
/* The same as both, with a hard disk of DISK_SECTORS. */
#define RIG_BOOT(...)                                                                              \
    rig_booted((write_image("disk.img", DISK_SECTORS),                                             \
                rig_create("disk", "disk.img", "boot", "c", __VA_ARGS__)))
Machine *rig_booted(Machine *machine);
uint8_t rig_boot_drive(Machine *machine);

/* ESP's upper half is never 0. Its lower half is the rig's to choose. */
Regs rig_call(Machine *machine, uint8_t vector, Regs regs);
#define CALL(machine, vector, ...) rig_call(machine, vector, (Regs){__VA_ARGS__})
/* The same in two halves. The second fails the test if the call takes five seconds. */
void rig_start(Machine *machine, uint8_t vector, Regs regs);
Regs rig_finish(Machine *machine);
bool rig_is_busy(Machine *machine);

/* Assembles a handler at CODE + `offset`, and points a vector at it. */
void rig_hook(Machine *machine, uint8_t vector, unsigned offset, const char *source);

/* The most stack that was used since the last time of asking, with the 6 bytes of the INT. */
unsigned rig_stack_used(Machine *machine);

void rig_wait(Machine *machine, unsigned microseconds);
/* Presses keys in order and releases them in reverse, by their USB codes. The list ends with 0. */
void rig_press(Machine *machine, const uint8_t *usages);
#define PRESS(machine, ...) rig_press(machine, (const uint8_t[]){__VA_ARGS__, 0})

const uint8_t *rig_memory(Machine *machine, uint32_t address);
uint32_t peek(Machine *machine, uint32_t address, unsigned bytes);
void poke(Machine *machine, uint32_t address, unsigned bytes, uint64_t value);
void rig_out(Machine *machine, uint16_t port, uint8_t value);
uint8_t rig_in(Machine *machine, uint16_t port);
