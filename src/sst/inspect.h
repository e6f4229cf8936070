/*
 * The Voodoo as a debugger sees it. Nothing here changes a run. A stage's reason is that of the
 * last clock carried out, and what it holds is what that clock left.
 */
#pragma once

#include "base/properties.h"
#include "sst/cause.h"

typedef struct SstProgress {
    Clock clock;                  /* on the board it can be an instruction ahead of the machine's */
    uint64_t commands, triangles; /* begun */
    uint64_t pixels;              /* retired from the streamed path, so none under fast timing */
    uint64_t swaps;               /* completed */
    Clock last_swap;              /* 0 if none has completed since a state was loaded */
    bool at_rest;                 /* nothing will change until the host makes an access */
} SstProgress;

SstProgress sst_progress(const Sst *sst);
Timing sst_timing(const Sst *sst);

static inline bool sst_is_stall(SstReason reason)
{
    return reason != SST_IDLE && reason != SST_WORKING && reason != SST_LATENCY;
}

/* The specification's name for the register at an address, or NULL. */
const char *sst_register_name(uint32_t address);

/*
 * The registers, field by field: those of the job under way, or else as they have been written. The
 * second gives a sentence that says which.
 */
void sst_describe_registers(const Sst *sst, Properties *to);
Phrase sst_name_register_owner(const Sst *sst);

/* Such as "triangle 12", for the command that began last. */
Phrase sst_name_last_command(const Sst *sst);
Phrase sst_name_last_pixel(const Sst *sst);

/*
 * Looks at the device at one clock after another of an interval that ends now. `first` begins a new
 * interval. Returns whether the findings are complete so far; if not, a longer interval may follow.
 */
typedef bool SstLook(void *findings, const Sst *sst, bool first);

/* What the device cannot say of itself, and a debugger finds out by running the past again. */
typedef struct SstPast {
    void *user;
    /* Returns the longest interval's length. */
    Clock (*search)(void *user, SstLook *look, void *findings);
    /* Who made an access, as the end of a sentence: "by the instruction at ...". */
    Phrase (*sender)(void *user, uint64_t access);
} SstPast;

/* Follows a stage's stall to its root. SST_STAGES asks for the first that is stalled. */
void sst_explain(const Sst *sst, SstStage stage, const SstPast *past, const Paragraphs *out);

/* How full a stage is, of room for how many, and with what. */
typedef struct SstOccupancy {
    uint32_t level, room;
    Phrase what;
} SstOccupancy;

SstOccupancy sst_occupancy(const Sst *sst, SstStage stage);

typedef enum {
    SST_SLOT_EMPTY,
    SST_SLOT_WORKING,
    SST_SLOT_MISSED, /* it waits for the DDR */
    SST_SLOT_READY,
} SstSlotState;

/* `view` is the one that `show` prints the group in. */
typedef struct SstSlotVisitor {
    void *user;
    void (*group)(void *user, const char *view, const char *name);
    void (*slot)(void *user, SstSlotState state, const char *text);
} SstSlotVisitor;

/* Every slot of the ROB, the replay queue, the fills, the caches and the write combiners. */
void sst_list_slots(const Sst *sst, const SstSlotVisitor *to);

const char *sst_ddr_port_name(DdrPortName port);

void sst_show_pipeline(const Sst *sst, FILE *out);
void sst_show_stalls(const Sst *sst, FILE *out);
void sst_show_fifo(const Sst *sst, FILE *out);
void sst_show_rob(const Sst *sst, FILE *out);
void sst_show_replay(const Sst *sst, FILE *out);
void sst_show_fills(const Sst *sst, FILE *out);
void sst_show_caches(const Sst *sst, FILE *out);
void sst_show_combiners(const Sst *sst, FILE *out);
void sst_show_ddr(const Sst *sst, FILE *out);
void sst_show_registers(const Sst *sst, FILE *out);
/* How far a driver has come: PCI, DAC, memory, video. */
void sst_show_start_up(const Sst *sst, FILE *out);
/* The last two triangles, and where their clocks went. */
void sst_show_triangles(const Sst *sst, const SstPast *past, FILE *out);

typedef enum {
    SST_PICTURE_FRONT,
    SST_PICTURE_BACK,
    SST_PICTURE_DRAWN, /* whichever of those fbzMode draws to */
    SST_PICTURE_DEPTH,
    SST_PICTURE_TEXTURE, /* the last triangle's, with its mip levels side by side */
    SST_PICTURES
} SstPicture;

/* NULL past the last. */
const char *sst_picture_name(size_t which);

/* The colour buffer that a picture shows, or for the last two, the one that is being drawn. */
unsigned sst_picture_buffer(const Sst *sst, SstPicture which);

/* The caller frees `*pixels`, which the frame points to. */
Frame sst_picture(Sst *sst, SstPicture which, uint32_t **pixels);
