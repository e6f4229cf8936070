#include "app/mkdisk/dos.h"

bool https_is_available(void)
{
    return false;
}

bool https_get(const Download *download, UNUSED Bytes *body, Error *error)
{
    return error_set(error, "%s: built without libcurl, so nothing can be downloaded",
                     download->url);
}
