#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "app/words.h"
#include "base/alloc.h"

bool file_mentions(const Node *file, size_t limit, const char *text)
{
    Bytes bytes;
    Error unused;
    if (file->is_folder || !node_load(file, limit, &bytes, &unused))
        return false;
    bool found = false;
    for (const char *at = (char *)bytes.data; !found && at < (char *)bytes.data + bytes.size;
         at += strlen(at) + 1)
        found = strcasestr(at, text);
    free(bytes.data);
    return found;
}
