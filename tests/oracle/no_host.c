#include "oracle/host.h"

#include "support/test.h"

uint8_t *host_open(void)
{
    skip_because("the host is not x86-64 Linux");
    return NULL;
}

void host_close(void)
{
}

int host_step(UNUSED Context *context, UNUSED const uint8_t *bytes, UNUSED unsigned length,
              UNUSED bool branch)
{
    return NO_FAULT;
}
