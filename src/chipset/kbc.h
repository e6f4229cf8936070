/*
 * The 8042 keyboard controller at ports 60 and 64, with its keyboard and mouse, and port 92.
 *
 * Follows IBM's PS/2 technical reference. A command takes effect at once, and a device's byte
 * takes its time on the wire. As in the board's ps2.v, the output port and port 92 write one A20
 * gate, which starts open. Unlike on the board, both can reset the CPU. There is no password.
 */
#pragma once

#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "chipset/keyboard.h"
#include "chipset/mouse.h"

enum { KBC_RAM_BYTES = 32 };

typedef enum { KBC_EMPTY, KBC_CONTROLLER, KBC_KEYBOARD, KBC_MOUSE } KbcSource;

typedef struct KbcLines {
    Line keyboard_irq, mouse_irq;
    Line a20;
    Line reset; /* pulsed high, then low, in the middle of a port write */
} KbcLines;

typedef struct Kbc {
    Keyboard keyboard;
    Mouse mouse;
    uint8_t ram[KBC_RAM_BYTES]; /* the first is the command byte */
    uint8_t output;
    KbcSource output_source;
    uint8_t displaced; /* a device's byte that the controller's own answer pushed aside */
    KbcSource displaced_source;
    uint8_t command; /* the one that awaits its argument, or 0 */
    bool wrote_command, a20;
    Scheduler *scheduler;
    Log *log;
    Event wire, input;
    KbcLines lines;
} Kbc;

void kbc_init(Kbc *kbc, Scheduler *scheduler, Log *log, KbcLines lines);
void kbc_reset(Kbc *kbc);
void kbc_serialize(Kbc *kbc, State *state);

uint8_t kbc_read(Kbc *kbc, uint16_t port);
void kbc_write(Kbc *kbc, uint16_t port, uint8_t value);

/* `usage` is a code of the USB HID keyboard page. One that has no PS/2 key is ignored. */
void kbc_key(Kbc *kbc, uint8_t usage, bool down);
/* Movement as on the screen, and the MOUSE_ buttons that are now down. */
void kbc_mouse(Kbc *kbc, int right, int down, unsigned buttons);
/* Lets go of every key and button. */
void kbc_release_all(Kbc *kbc);
