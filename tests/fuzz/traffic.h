/* Bytes as a guest's accesses to the devices, made past a halted CPU. */
#pragma once

#include "guest.h"

typedef struct PortRange {
    uint16_t first, last;
} PortRange;

typedef struct Traffic {
    PortRange ports[16]; /* ends with zeros */
    Clock most_clk;      /* for one input */
    bool has_drives, is_seen, is_heard;
    SoundConfig sound;
    /*
     * Words in hex, which end with NULL. "21=8,4" writes two bytes to a port, "1F0:A55A" a word,
     * and "1F0*100" that many words; "60?" reads a byte and "1F0?100" that many words. "0@8" writes
     * to the VGA's memory, "0!4" gives input, and "0+64" waits that many microseconds.
     */
    const char *seeds[12];
} Traffic;

extern const Traffic chipset_traffic, drives_traffic, vga_traffic, sound_traffic;

/* Calls guest_prepare() too. */
void traffic_prepare(const Traffic *traffic, Seeds *seeds);
/* Adds one seed. */
void traffic_compile(const Traffic *traffic, const char *words, Seeds *seeds);

Machine *traffic_machine(const Traffic *traffic, Timing timing);
void traffic_play(const Traffic *traffic, Machine *machine, Bytes steps);

/* The whole of a target's run. */
bool traffic_run(const Traffic *traffic, Bytes input);
