/* The caller's registers, as CALL_SERVICE in entry.inc saves them. A service answers in place. */
#pragma once

#include "common/rom.h"

#define INDEX_REGISTER(name)                                                                       \
    union {                                                                                        \
        uint32_t e##name;                                                                          \
        uint16_t name;                                                                             \
    }
#define DATA_REGISTER(letter)                                                                      \
    union {                                                                                        \
        uint32_t e##letter##x;                                                                     \
        uint16_t letter##x;                                                                        \
        struct {                                                                                   \
            uint8_t letter##l, letter##h;                                                          \
        };                                                                                         \
    }

typedef struct Registers {
    INDEX_REGISTER(di);
    INDEX_REGISTER(si);
    INDEX_REGISTER(bp);
    uint32_t esp; /* only its upper half goes back to the caller */
    DATA_REGISTER(b);
    DATA_REGISTER(d);
    DATA_REGISTER(c);
    DATA_REGISTER(a);
    uint16_t es, ds;
    /*
     * These are there if CALL_SERVICE came straight after the INT. They can be the segment's last
     * bytes, and gcc would read past its end if they were not volatile.
     */
    volatile uint16_t ip, cs, flags;
} Registers;

enum { FLAG_CARRY = 1 << 0, FLAG_ZERO = 1 << 6, FLAG_INTERRUPT = 1 << 9 };

INLINE void set_flag(Registers *regs, uint16_t flag, bool on)
{
    regs->flags = on ? regs->flags | flag : regs->flags & ~flag;
}
