/*
 * ASan would spend most of each run marking the machine's memories, which the run hardly touches.
 * The linker sends them here instead, to lie between wide gaps in which any access faults.
 */
#include <sys/mman.h>

#include "fuzz.h"

enum { LEAST_BYTES = 1 << 20, MOST_BYTES = 1 << 30, GAP_BYTES = 1 << 24, ALIGNMENT = 64 };

typedef struct Block {
    uint8_t *start, *mapping;
    size_t size, mapped;
} Block;

static Block blocks[64];

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *start, size_t size), *__wrap_realloc(void *start, size_t size);
void __real_free(void *start), __wrap_free(void *start);

static Block *find(const void *start)
{
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (blocks[i].start == start)
            return &blocks[i];
    return NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    if (count != 1 || size < LEAST_BYTES || size > MOST_BYTES)
        return __real_calloc(count, size);
    Block *block = find(NULL);
    must(block, &(Error){"large blocks leak"});
    size_t pages = (size + UINT16_MAX) & ~(size_t)UINT16_MAX, mapped = pages + 2 * GAP_BYTES;
    uint8_t *mapping = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + GAP_BYTES, pages, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    *block = (Block){mapping + GAP_BYTES + (pages - size) / ALIGNMENT * ALIGNMENT, mapping, size,
                     mapped};
    return block->start;
}

void __wrap_free(void *start)
{
    Block *block = start ? find(start) : NULL;
    if (!block) {
        __real_free(start);
        return;
    }
    munmap(block->mapping, block->mapped);
    *block = (Block){0};
}

void *__wrap_realloc(void *start, size_t size)
{
    Block *block = start ? find(start) : NULL;
    void *moved = __real_realloc(block ? NULL : start, size);
    if (block && moved) {
        memcpy(moved, start, MIN(size, block->size));
        __wrap_free(start);
    }
    return moved;
}
/* NOLINTEND(bugprone-reserved-identifier) */
