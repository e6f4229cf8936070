/* Large blocks of memory, straight from the host. */
#pragma once

#include <stddef.h>

/* Whole megabytes of zeros, in huge pages if the host has them. NULL without memory. */
void *host_map_pages(size_t bytes);
void host_unmap_pages(void *block, size_t bytes);
