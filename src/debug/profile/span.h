/* A few clocks in which neither the CPU nor the Voodoo changes what it does. */
#pragma once

#include "debug/views/disassembly.h"
#include "sst/inspect.h"
#include "sst/interval.h"

/* Who works. Every clock has one of these. In a trace, the host's port stands for the CPU. */
typedef enum {
    SHARE_CPU_ONLY, /* the Voodoo has nothing to draw */
    SHARE_BOTH_BUSY,
    SHARE_VOODOO_ONLY, /* the CPU waits for it, polls it or has halted */
    SHARE_RETRACE_WAIT,
    SHARE_IDLE,
    SHARES
} Share;

/* What the Voodoo as a whole does: the SstReason at the root of a stall, or one of these. */
typedef enum {
    CAUSE_EMPTY_WALK = SST_REASONS, /* the walker crosses a part of the box that is not covered */
    CAUSE_FASTFILL,
    CAUSE_LFB,
    CAUSE_UPLOAD,
    CAUSE_HOST_WRITES, /* only the front end moves */
    CAUSES
} Cause;

/* One of the Voodoo's intervals, with the events of its first clock. */
typedef struct VoodooSpan {
    SstInterval interval;
    uint32_t events;  /* a bit for each SstEventKind */
    uint32_t command; /* its register's address */
    uint32_t offset;  /* of the host's access */
    int16_t x, y;     /* of the issued pixel, on the screen */
    uint8_t verdict;  /* of the retired one */
    bool host_reads;
} VoodooSpan;

/* How the CPU came to an instruction. An interrupt is a call. */
typedef enum { ARRIVAL_OTHER, ARRIVAL_CALL, ARRIVAL_RETURN } Arrival;

/* The clocks that one of the CPU's steps spends for one reason. */
typedef struct CpuSpan {
    Clock until;
    CodePlace place;
    int16_t vector;  /* of the handler that the step enters, or CPU_NO_VECTOR */
    uint8_t reason;  /* a Reason */
    uint8_t kind;    /* a CpuStepKind */
    bool first;      /* of its step */
    bool counts;     /* as an instruction, which only a REP's last element does */
    uint8_t arrival; /* an Arrival */
    bool inherited;  /* it waits for the load of the step before */
    int port;
} CpuSpan;

typedef struct Span {
    Clock clock;
    uint32_t clocks; /* 0 only in a last span, for the sake of its events */
    uint32_t events; /* the Voodoo's, unless an earlier span has had them */
    const VoodooSpan *voodoo;
    const CpuSpan *cpu; /* NULL in a trace */
    bool step_begins;
    bool polling; /* the CPU reads a status register over and over */
    Share share;
    Cause cause;
} Span;

static inline bool span_has_event(const Span *span, SstEventKind kind)
{
    return bit(span->events, kind);
}

bool span_starts_triangle(const Span *span);

Cause cause_of(const VoodooSpan *voodoo);

/* Whether the FBI or the TMU has work. */
static inline bool cause_is_busy(Cause cause)
{
    return cause != (Cause)SST_IDLE && cause != (Cause)SST_SWAP_PENDING &&
           cause != CAUSE_HOST_WRITES;
}

static inline bool cause_is_stall(Cause cause)
{
    return cause_is_busy(cause) && cause != (Cause)SST_WORKING && cause < CAUSE_EMPTY_WALK;
}

static inline bool reason_is_wait(CpuReason reason)
{
    return reason == REASON_VOODOO_FIFO || reason == REASON_VOODOO_READ || reason == REASON_HALTED;
}

/* As in reports. */
const char *cause_name(Cause cause);
const char *share_name(Share share);

/* Watches for loops that only read a status register. Zeroed, it has seen nothing. */
typedef struct Poll {
    uint32_t what; /* the register or port that was read last, if nothing came after */
    Clock read_at, until;
} Poll;

typedef struct Polls {
    Poll voodoo, vga;
} Polls;

/* Fills in `polling`, `share` and `cause`. Spans must come in order. */
void span_classify(Span *span, Polls *polls);
