/* Descriptors, and the loading of segment registers. */
#pragma once

#include "cpu/access.h"

/* The fields of a descriptor's 64 bits, as arguments for bits(). */
#define DESCRIPTOR_LIMIT_LOW  15, 0
#define DESCRIPTOR_BASE_LOW   39, 16
#define DESCRIPTOR_RIGHTS     55, 40 /* with the limit's high bits in the middle */
#define DESCRIPTOR_LIMIT_HIGH 51, 48
#define DESCRIPTOR_BASE_HIGH  63, 56
#define GATE_OFFSET_LOW       15, 0
#define GATE_SELECTOR         31, 16
#define GATE_PARAMETERS       36, 32
#define GATE_OFFSET_HIGH      63, 48

/* Segment.rights */
#define RIGHTS_TYPE 4, 0
enum {
    RIGHTS_ACCESSED = 1 << 0,
    RIGHTS_READ_WRITE = 1 << 1, /* code may be read; data may be written */
    RIGHTS_CONFORMING = 1 << 2, /* for data: it expands down */
    RIGHTS_CODE = 1 << 3,
    RIGHTS_SEGMENT = 1 << 4, /* code or data, not one of the system's */
    RIGHTS_DPL_SHIFT = 5,
    RIGHTS_PRESENT = 1 << 7,
    RIGHTS_LIMIT_HIGH = 0xF << 8, /* always 0 here */
    RIGHTS_BIG = 1 << 14,
    RIGHTS_PAGES = 1 << 15,

    RIGHTS_PLAIN_DATA = RIGHTS_PRESENT | RIGHTS_SEGMENT | RIGHTS_READ_WRITE | RIGHTS_ACCESSED,
};

/* The types of system descriptors. TYPE_386 is added to a TSS or a gate for its 32-bit form. */
enum {
    TYPE_TSS = 1,
    TYPE_LDT = 2,
    TYPE_BUSY_TSS = 3,
    TYPE_CALL_GATE = 4,
    TYPE_TASK_GATE = 5,
    TYPE_INTERRUPT_GATE = 6,
    TYPE_TRAP_GATE = 7,
    TYPE_386 = 8,
    TYPE_BUSY = TYPE_BUSY_TSS ^ TYPE_TSS,
};

enum { SELECTOR_RPL = 3, SELECTOR_LOCAL = 4 };

/* A descriptor as it stands in its table, and read as a segment. */
typedef struct Descriptor {
    Segment segment;
    uint64_t raw;
    uint32_t linear;
} Descriptor;

typedef struct Gate {
    uint16_t selector;
    uint32_t offset;
    unsigned size; /* of what is pushed through it */
    unsigned parameters;
} Gate;

static inline bool is_null(uint16_t selector)
{
    return selector <= SELECTOR_RPL;
}

static inline unsigned rpl_of(uint16_t selector)
{
    return selector & SELECTOR_RPL;
}

static inline unsigned dpl_of(const Segment *segment)
{
    return segment->rights >> RIGHTS_DPL_SHIFT & 3;
}

/* For code and data this is 16 or more, and so equal to no system type. */
static inline unsigned type_of(const Segment *segment)
{
    return bits(segment->rights, RIGHTS_TYPE);
}

/* Whether it has this type in either its 16-bit or its 32-bit form. */
static inline bool has_type(const Segment *segment, unsigned type)
{
    return (type_of(segment) & ~TYPE_386) == type;
}

static inline bool is_present(const Segment *segment)
{
    return segment->rights & RIGHTS_PRESENT;
}

static inline bool is_code(const Segment *segment)
{
    return segment->rights & RIGHTS_SEGMENT && segment->rights & RIGHTS_CODE;
}

static inline bool is_data(const Segment *segment)
{
    return segment->rights & RIGHTS_SEGMENT && !(segment->rights & RIGHTS_CODE);
}

static inline bool is_conforming(const Segment *segment)
{
    return is_code(segment) && segment->rights & RIGHTS_CONFORMING;
}

static inline bool expands_down(const Segment *segment)
{
    return is_data(segment) && segment->rights & RIGHTS_CONFORMING;
}

static inline bool is_readable(const Segment *segment)
{
    return is_data(segment) || (is_code(segment) && segment->rights & RIGHTS_READ_WRITE);
}

static inline bool is_writable(const Segment *segment)
{
    return is_data(segment) && segment->rights & RIGHTS_READ_WRITE;
}

static inline uint32_t segment_mask(const Segment *segment)
{
    return segment->rights & RIGHTS_BIG ? UINT32_MAX : UINT16_MAX;
}

/* Whether the current ring, through the descriptor's selector, may use it as data or as a gate. */
static inline bool is_reachable(const Cpu *cpu, const Segment *segment)
{
    return is_conforming(segment) || dpl_of(segment) >= MAX(cpu->cpl, rpl_of(segment->selector));
}

/* Works out read_end and write_end. */
void cpu_segment_derive(Segment *segment);

Segment cpu_segment_of(uint64_t descriptor);
Descriptor cpu_descriptor_at(Cpu *cpu, uint32_t linear);
Gate cpu_gate_of(const Descriptor *descriptor);

/* False if the selector is null or beyond its table. */
bool cpu_find_descriptor(Cpu *cpu, uint16_t selector, Descriptor *descriptor);

/* The same, but it raises `vector` with the selector. */
Descriptor cpu_fetch_descriptor(Cpu *cpu, uint16_t selector, unsigned vector);

/* Raises `vector`, with the selector as its code, unless the condition holds. */
void cpu_require(Cpu *cpu, bool condition, unsigned vector, uint16_t selector);

/* Writes new rights to a descriptor's table, if they differ. */
void cpu_set_descriptor_rights(Cpu *cpu, Descriptor *descriptor, uint16_t rights);

/* The checks for SS in a ring, and for the other data registers. A violation raises `vector`. */
Segment cpu_fetch_stack_segment(Cpu *cpu, uint16_t selector, unsigned ring, unsigned vector);
Segment cpu_fetch_data_segment(Cpu *cpu, uint16_t selector, unsigned vector);

/* Loads any register but CS as the mode requires; CS too where there are no descriptors. */
void cpu_load_segment(Cpu *cpu, SegmentRegister name, uint16_t selector);

/* Enters a code segment that has passed its checks, to run in `ring`. */
void cpu_enter_code(Cpu *cpu, const Segment *code, unsigned ring, uint32_t eip);

Segment cpu_v86_segment(uint16_t selector);

/* LLDT's checks. A task switch makes them too, with other vectors. */
void cpu_load_ldtr(Cpu *cpu, uint16_t selector, unsigned invalid_vector, unsigned absent_vector);
