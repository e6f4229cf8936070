#include "base/host/libc.h"

#include <search.h>

void *memrchr(const void *block, int byte, size_t size)
{
    while (size--)
        if (((const unsigned char *)block)[size] == (unsigned char)byte)
            return (char *)block + size;
    return NULL;
}

static int always_equal(const void *one, const void *other)
{
    (void)one, (void)other;
    return 0;
}

/* POSIX promises only that a node begins with its key. */
void tdestroy(void *root, void (*release)(void *key))
{
    while (root) {
        void *key = *(void **)root;
        tdelete(key, &root, always_equal);
        release(key);
    }
}
