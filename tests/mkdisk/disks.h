/* What the tests of mkdisk share. mtools and fsck.fat are the judges. */
#pragma once

#include "media/files.h"

/* `dos` holds stand-ins for FreeDOS's files, each with its own name as its contents. */
#define MKDISK    "z486xl mkdisk disk.img --dos dos "
#define ON_DISK   "z486xl mkdisk disk.img "
#define PARTITION "disk.img@@32256"
#define MTOOLS    "LC_ALL=C.UTF-8 "

/* A cmocka set-up: empties the scratch folder but for `dos`. */
int start_afresh(void **state);

/* Runs a shell command that must succeed. */
#define MUST(...) assert_done(shell(__VA_ARGS__))

/* fsck.fat has nothing to say of disk.img. */
void assert_disk_is_sound(void);
/* As mtools reads it. */
Run disk_file(const char *path);
void assert_disk_has(const char *path, const char *contents);
/* The same as assert_refused(), and there is no disk, settings file or draft. */
void assert_nothing_written(Run run, const char *file, const char *cause);

/* Skips the test if z486xl was built without libarchive, or zips cannot be made. */
void need_zips(void);

/*
 * `shop`, laid out as Steam sells Tomb Raider, with stand-ins for the programs and overlays. The
 * CUE sheet GAME.DAT and its files are the caller's to add.
 */
void make_shop_folder(void);
/* The same with its disc, and a TOMB.EXE that checks the machine and plays a tone from track 10. */
void make_playable_shop(void);
enum { SHOP_MUSIC_HZ = 1234 };
#define STUB_OVERLAY "glidedll: Unsupported GLIDE call!"
#define REAL_OVERLAY "sst1InitMapBoard"
#define HMISET(irq, dma, port)                                                                     \
    "\r\n[DIGITAL]\r\nDeviceName  = Sound Blaster 16/AWE32  \r\nDeviceIRQ   = " irq                \
    "\r\nDeviceDMA   = " dma "\r\nDevicePort  = " port "\r\nDeviceID    = 0xe016\r\n\r\n"          \
    "[MIDI]\r\nDeviceName  = No MIDI Device\r\nDevicePort  = 0xffffffff\r\n"
