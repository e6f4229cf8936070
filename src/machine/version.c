#include "z486xl/common.h"

const char *z486xl_version(void)
{
    return Z486XL_VERSION;
}
