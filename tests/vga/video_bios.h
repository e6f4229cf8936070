/* A machine with a video BIOS and no other software, whose services the test calls directly. */
#pragma once

#include "machine/internal.h"
#include "support/test.h"

#define OUR_VIDEO_BIOS SOURCE_DIR "/roms/vga_bios/vga_bios.bin"

enum {
    /* ES during a call, unless the call names another. */
    BUFFER_SEGMENT = 0x2000,
    BDA_START = 0x400,
};

typedef struct Call {
    uint16_t ax, bx, cx, dx, si, di, bp, es;
} Call;

typedef struct VideoBios {
    Machine *machine;
    Vga *vga;
    uint8_t *ram, *buffer;
    /* Of the latest call. */
    unsigned stack_bytes;
    Clock clocks;
    bool kept_the_rest; /* the registers' upper halves, SP, DS, FS, GS and the flags */
} VideoBios;

/* Starts the ROM as a system BIOS would, and sets mode 3. */
VideoBios video_bios_start(const char *rom, const char *timing);
void video_bios_stop(VideoBios *bios);

/* Runs real-mode code, with rubbish in every register that the call does not name. */
Call video_bios_run(VideoBios *bios, const uint8_t *code, size_t bytes, Call call);
Call video_bios_call(VideoBios *bios, Call call);
#define INT10(bios, ...) video_bios_call(bios, (Call){__VA_ARGS__})

/* What the monitor shows a few frames later. */
Frame video_bios_picture(VideoBios *bios);

/* The host's address for a real-mode one, and for the far pointer stored at `pointer`. */
uint8_t *video_bios_at(const VideoBios *bios, uint16_t segment, uint16_t offset);
uint8_t *video_bios_follow(const VideoBios *bios, const uint8_t *pointer);

/* A cmocka test whose state is a VideoBios with our ROM. */
int video_bios_set_up(void **state);
int video_bios_tear_down(void **state);
#define VIDEO_BIOS_TEST(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, video_bios_set_up, video_bios_tear_down)
