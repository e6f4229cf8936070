#include "base/host/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* The sanitizers do not watch such a block, so a page that faults lies on either side of it. */
void *host_map_pages(size_t bytes)
{
    size_t reserved = bytes + 3 * HUGE_PAGE_BYTES;
    char *start = mmap(NULL, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)start % HUGE_PAGE_BYTES;
    munmap(start, before);
    munmap(start + before + bytes + 2 * HUGE_PAGE_BYTES, HUGE_PAGE_BYTES - before);

    char *block = start + before + HUGE_PAGE_BYTES;
#ifdef MADV_HUGEPAGE
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return mprotect(block, bytes, PROT_READ | PROT_WRITE) == 0 ? block : NULL;
}

void host_unmap_pages(void *block, size_t bytes)
{
    munmap((char *)block - HUGE_PAGE_BYTES, bytes + 2 * HUGE_PAGE_BYTES);
}
