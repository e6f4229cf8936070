#include "base/host/pages.h"

#include "base/host/windows/errors.h"

/* Large pages need a privilege that users do not have. */
void *host_map_pages(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void host_unmap_pages(void *block, size_t bytes)
{
    (void)bytes;
    VirtualFree(block, 0, MEM_RELEASE);
}
