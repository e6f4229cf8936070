/* A machine with the demo disk, and a person's eyes and fingers. */
#pragma once

#include "support/test.h"

#include "z486xl/machine.h"

enum { MS = Z486XL_CLOCK_HZ / 1000 };

/* Codes on USB's keyboard page. */
enum { KEY_C = 0x06, KEY_D = 0x07, KEY_F = 0x09, KEY_P = 0x13, KEY_R = 0x15, KEY_V = 0x19 };
enum { KEY_W = 0x1A, KEY_1 = 0x1E, KEY_ENTER = 0x28, KEY_ESCAPE = 0x29, KEY_SPACE = 0x2C };
enum { KEY_HOME = 0x4A, KEY_RIGHT = 0x4F, KEY_LEFT = 0x50, KEY_DOWN = 0x51, KEY_UP = 0x52 };

typedef struct Setup {
    const char *timing, *mhz, *geometry, *rules;
} Setup;

static const Setup fast = {"fast", "100", "16/63", "zsst"};
static const Setup exact = {"exact", "100", "16/63", "zsst"};

typedef struct Counts {
    uint64_t swaps, triangles, pixels;
} Counts;

Z486xlMachine *boot_to_menu(Setup setup);
void run_ms(Z486xlMachine *machine, uint64_t ms);
void tap(Z486xlMachine *machine, uint8_t key);

bool text_has(Z486xlMachine *machine, const char *text);
bool shows_voodoo(Z486xlMachine *machine);
Counts counts_of(Z486xlMachine *machine);

/* The card counts each frame's pixels from 0, and keeps the count while it clears for the next. */
Counts run_to_swap(Z486xlMachine *machine);
