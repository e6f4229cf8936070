/* The build defines TARGETS, from the names of the files. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "fuzz.h"

#define X(name) extern const FuzzTarget fuzz_##name;
TARGETS
#undef X

static const struct {
    const char *name;
    const FuzzTarget *target;
} targets[] = {
#define X(name) {#name, &fuzz_##name},
    TARGETS
#undef X
};

const FuzzTarget *fuzz_choose(const char *name)
{
    /* Each run makes a new machine and hardly touches it, so clearing huge pages would dominate. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (!name)
            puts(targets[i].name);
        else if (strcmp(name, targets[i].name) == 0)
            return targets[i].target;
    }
    if (name)
        fprintf(stderr, "fuzzer: there is no target \"%s\"\n", name);
    exit(name ? 2 : 0);
}
