/*
 * How C runs in the two BIOS ROMs. gcc -m16 makes real-mode code that knows only one segment, so
 * entry.inc sets the registers up like this:
 *
 *   DS, SS   the stack. A plain pointer can point only to a local variable
 *   ES       segment 0: the vectors and the BIOS data area (bda.h)
 *   CS       the ROM: constants declared ROM_DATA, and pointers declared ROM
 *
 * The source calls the last two __seg_fs and __seg_gs, and assembler/as renames them. FS and GS
 * must not be loaded, even to restore them: programs keep a base there from protected mode, which
 * their value does not show.
 *
 * All other memory is reached through far.h. The link fails on a global variable, and on a constant
 * or string literal that is not marked, since the code would look for it in the stack's segment.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ROM      const __seg_gs
#define ROM_DATA __attribute__((section(".rom_data"))) ROM
#define ROM_TEXT(text)                                                                             \
    ({                                                                                             \
        static ROM_DATA char literal[] = text;                                                     \
        literal;                                                                                   \
    })

/* Marks a function that only assembly calls. */
#define ENTRY    __attribute__((used))
#define INLINE   static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define PACKED   __attribute__((packed))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)       ((a) < (b) ? (a) : (b))
#define MAX(a, b)       ((a) > (b) ? (a) : (b))
