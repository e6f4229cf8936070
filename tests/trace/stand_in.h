/* A stand-in for someone else's design: our own Voodoo, given a scene with one fault planted in it.
 */
#pragma once

#include "files.h"

typedef enum {
    NO_FAULT,
    FAULT_CLEAR_COLOR,
    FAULT_DITHER,
    FAULT_DROPPED,
    FAULT_MIP,
    FAULT_BLEND,
    FAULT_VERTEX,
    FAULT_DEPTH_FUNCTION,
    FAULT_FOG,
    FAULT_ALPHA_REFERENCE,
    FAULT_HIDDEN_COLOR, /* these three change no picture */
    FAULT_HIDDEN_DEPTH,
    FAULT_HIDDEN_DROPPED,
    FAULTS
} Fault;

/* The command that it is planted in. */
unsigned fault_command(Fault fault);

/* Two frames. The second draws over all of the first, so no fault shows at the end. */
Path put_scene(const char *name, Fault fault);

/* NAME.png, NAME_0001.png and NAME_0002.png. */
void put_pictures(const char *name, Fault fault);

/*
 * Its clocks are not ours, and it walks triangles backwards. If it overlaps commands, it accepts
 * each while it is halfway through the one before.
 */
void put_event_log(const char *name, Fault fault, bool overlaps);

/* In the form of SpinalVoodoo's ref_trace.jsonl. */
void put_stage_log(const char *name, Fault fault);
