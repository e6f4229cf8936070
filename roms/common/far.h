/* Memory in any segment. Offsets wrap at 64 KiB. */
#pragma once

#include "common/rom.h"

typedef struct FarPointer {
    uint16_t offset, segment;
} FarPointer;

INLINE FarPointer far_pointer(uint16_t segment, uint16_t offset)
{
    return (FarPointer){offset, segment};
}

INLINE FarPointer far_add(FarPointer pointer, uint16_t bytes)
{
    return far_pointer(pointer.segment, pointer.offset + bytes);
}

INLINE uint32_t far_to_linear(FarPointer pointer)
{
    return ((uint32_t)pointer.segment << 4) + pointer.offset;
}

INLINE FarPointer far_from_stack(const void *local)
{
    uint16_t segment;
    __asm__("movw %%ss, %0" : "=r"(segment));
    return far_pointer(segment, (uintptr_t)local);
}

INLINE FarPointer far_from_rom(ROM void *constant)
{
    uint16_t segment;
    __asm__("movw %%cs, %0" : "=r"(segment));
    return far_pointer(segment, (uintptr_t)constant);
}

#define FAR_ACCESSORS(bits, constraint)                                                            \
    INLINE uint##bits##_t far_read##bits(uint16_t segment, uint16_t offset)                        \
    {                                                                                              \
        uint##bits##_t value;                                                                      \
        __asm__ volatile("pushw %%es; movw %w1, %%es; mov %%es:(%2), %0; popw %%es"                \
                         : "=" constraint(value)                                                   \
                         : "r"(segment), "r"((uint32_t)offset));                                   \
        return value;                                                                              \
    }                                                                                              \
    INLINE void far_write##bits(uint16_t segment, uint16_t offset, uint##bits##_t value)           \
    {                                                                                              \
        __asm__ volatile("pushw %%es; movw %w1, %%es; mov %0, %%es:(%2); popw %%es"                \
                         :                                                                         \
                         : constraint(value), "r"(segment), "r"((uint32_t)offset));                \
    }

/* far_read8(segment, offset), far_write8(segment, offset, value), and so on. */
FAR_ACCESSORS(8, "q")
FAR_ACCESSORS(16, "r")
FAR_ACCESSORS(32, "r")

/* An integer field of the structure of type `Type` at the far pointer `base`. */
#define FAR_FIELD_BYTES(Type, field) sizeof((Type *)0)->field
#define FAR_GET(base, Type, field)                                                                 \
    far_read_sized(far_add(base, offsetof(Type, field)), FAR_FIELD_BYTES(Type, field))
#define FAR_SET(base, Type, field, value)                                                          \
    far_write_sized(far_add(base, offsetof(Type, field)), FAR_FIELD_BYTES(Type, field), value)

INLINE uint32_t far_read_sized(FarPointer at, size_t bytes)
{
    return bytes == 1   ? far_read8(at.segment, at.offset)
           : bytes == 2 ? far_read16(at.segment, at.offset)
                        : far_read32(at.segment, at.offset);
}

INLINE void far_write_sized(FarPointer at, size_t bytes, uint32_t value)
{
    if (bytes == 1)
        far_write8(at.segment, at.offset, value);
    else if (bytes == 2)
        far_write16(at.segment, at.offset, value);
    else
        far_write32(at.segment, at.offset, value);
}

/* Copies upwards, a byte at a time. */
INLINE void far_copy(FarPointer to, FarPointer from, uint16_t bytes)
{
    __asm__ volatile("movw %w3, %%es; movw %w4, %%ds; rep movsb;"
                     "pushw %%ss; popw %%ds; pushw $0; popw %%es"
                     : "+D"(to.offset), "+S"(from.offset), "+c"(bytes)
                     : "r"(to.segment), "r"(from.segment)
                     : "memory");
}

INLINE void far_fill8(FarPointer to, uint8_t value, uint16_t count)
{
    __asm__ volatile("movw %w3, %%es; rep stosb; pushw $0; popw %%es"
                     : "+D"(to.offset), "+c"(count)
                     : "a"(value), "r"(to.segment)
                     : "memory");
}

INLINE void far_fill16(FarPointer to, uint16_t value, uint16_t count)
{
    __asm__ volatile("movw %w3, %%es; rep stosw; pushw $0; popw %%es"
                     : "+D"(to.offset), "+c"(count)
                     : "a"(value), "r"(to.segment)
                     : "memory");
}
