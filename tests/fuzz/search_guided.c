/* `fuzzer TARGET [ARGUMENT...]` for libFuzzer. A folder that comes first receives the seeds. */
#include <stdlib.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "trace/input.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer passes no context. */
static const FuzzTarget *chosen;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(chosen, data, size);
    return 0;
}

static void write_seeds(const Seeds *seeds, const char *folder)
{
    for (size_t i = 0; i < seeds->count; i++) {
        char *path = alloc_printf("%s/seed-%zu", folder, i);
        Error error;
        must(file_replace(path, seeds->list[i].data, seeds->list[i].size, &error), &error);
        free(path);
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    char **arguments = *argv;
    chosen = fuzz_choose(arguments[1]);
    Seeds seeds = {0};
    chosen->prepare(&seeds);
    if (*argc > 2 && file_is_folder(arguments[2]))
        write_seeds(&seeds, arguments[2]);
    seeds_free(&seeds);
    arguments[1] = alloc_printf("-max_len=%zu", chosen->max_bytes);
    return 0;
}
