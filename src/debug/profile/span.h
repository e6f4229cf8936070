/* A span is a run of clocks in which the state of neither the CPU nor the Voodoo changes. */
#pragma once

#include "debug/symbols/call_stack.h"
#include "sst/inspect.h"
#include "sst/interval.h"

/* Which of the two is busy in a clock. In a trace, the host's port stands for the CPU. */
typedef enum {
    SHARE_CPU_ONLY, /* the Voodoo has nothing to draw */
    SHARE_BOTH_BUSY,
    SHARE_VOODOO_ONLY, /* the CPU waits for it, polls it or has halted */
    SHARE_RETRACE_WAIT,
    SHARE_IDLE,
    SHARES
} ProfileShare;

/* One of the Voodoo's intervals, with the events of its first clock and their values. */
typedef struct VoodooSpan {
    SstInterval interval;
    uint32_t events;  /* a bit for each SstEventKind */
    uint32_t command; /* its register's address */
    uint32_t offset;  /* of the host's access */
    int16_t x, y;     /* of the issued pixel, on the screen */
    uint8_t verdict;  /* of the retired one */
    bool host_reads;
} VoodooSpan;

/* The clocks that one of the CPU's steps spends for one reason. */
typedef struct CpuSpan {
    Clock until;
    CodePlace place;
    int16_t vector;   /* of the handler that the step enters, or CPU_NO_VECTOR */
    uint8_t reason;   /* a CpuReason */
    uint8_t kind;     /* a CpuStepKind */
    bool first;       /* of its step */
    bool counts;      /* as an instruction, which only a REP's last element does */
    uint8_t transfer; /* the ControlTransfer that led to its step */
    uint8_t depth;    /* of the call stack */
    bool load_wait;   /* it waits for the load of the step before */
    bool x87_wait;    /* it waits for the x87 to do the work of the last step that `leads_x87` */
    bool leads_x87;
    int port;
} CpuSpan;

typedef struct ProfileSpan {
    Clock clock;
    uint32_t clocks; /* 0 only in the last span, which just carries events */
    uint32_t events; /* the Voodoo's, unless an earlier span has had them */
    const VoodooSpan *voodoo;
    const CpuSpan *cpu; /* NULL in a trace */
    Clock flipped_at;   /* the VGA's latest flip, which can be up to a slice later than this */
    bool step_begins;
    bool voodoo_begins; /* false only if the span before had the same interval */
    bool polling;       /* the CPU reads a status register over and over */
    ProfileShare share;
    VoodooCause cause;
} ProfileSpan;

static inline bool span_has_event(const ProfileSpan *span, SstEventKind kind)
{
    return bit(span->events, kind);
}

bool profile_span_starts_triangle(const ProfileSpan *span);

/* What the Voodoo as a whole does. For a stall, that is the reason at its root. */
VoodooCause profile_cause_of(const SstInterval *interval, uint32_t events);

/* Whether the FBI or the TMU has work. */
static inline bool cause_is_busy(VoodooCause cause)
{
    return cause != (VoodooCause)SST_IDLE && cause != (VoodooCause)SST_SWAP_PENDING &&
           cause != CAUSE_HOST_WRITES;
}

static inline bool cause_is_stall(VoodooCause cause)
{
    return cause_is_busy(cause) && cause != (VoodooCause)SST_WORKING && cause < CAUSE_EMPTY_WALK;
}

static inline bool reason_is_wait(CpuReason reason)
{
    return reason == REASON_VOODOO_FIFO || reason == REASON_VOODOO_READ || reason == REASON_HALTED;
}

/* As in reports. */
const char *profile_share_name(ProfileShare share);

/* Detects loops that only read a status register. It starts zeroed. */
typedef struct PollDetector {
    uint32_t what; /* the register or port that was read last, if nothing came after */
    Clock read_at, until;
} PollDetector;

typedef struct PollDetectors {
    PollDetector voodoo, vga;
} PollDetectors;

/* Fills in `polling` and `share`. Spans must come in order. */
void profile_span_classify(ProfileSpan *span, PollDetectors *polls);
