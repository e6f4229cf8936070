/*
 * `fuzzer TARGET [FILE...]`, as any compiler can build it: runs the seeds, and then the same blind
 * changes to them every time. Given files, it runs those instead.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "fuzz.h"

enum { MAX_CHANGES = 4, MAX_COPIED_BYTES = 16 };

static void change(Bytes *input, Random *random)
{
    static const uint32_t edges[] = {0, 1, UINT8_MAX, UINT16_MAX, INT32_MAX, 1u << 31, UINT32_MAX};
    size_t at = random_below(random, input->size), from = random_below(random, input->size);
    size_t width = 1u << random_below(random, 3);
    uint32_t value = random_next(random);
    switch (random_below(random, 8)) {
    case 0: input->size = at + 1; break;
    case 1:
        memmove(input->data + at, input->data + from,
                MIN(value % MAX_COPIED_BYTES, input->size - MAX(at, from)));
        break;
    case 2 ... 3: input->data[at] ^= 1 << value % 8; break;
    case 4 ... 5: value = edges[value % COUNT_OF(edges)]; /* fall through */
    default: memcpy(input->data + at, &value, MIN(width, input->size - at));
    }
}

static bool run_changed(const FuzzTarget *target, Bytes seed, Random *random)
{
    Bytes input = {memcpy(alloc_zeroed(seed.size), seed.data, seed.size), seed.size};
    for (unsigned left = 1 + random_below(random, MAX_CHANGES); left; left--)
        change(&input, random);
    bool accepted = fuzz_run(target, input.data, input.size);
    free(input.data);
    return accepted;
}

static void run_file(const FuzzTarget *target, const char *path)
{
    Bytes input;
    Error error;
    must(file_read(path, target->max_bytes, &input, &error), &error);
    printf("%s: %s\n", path, fuzz_run(target, input.data, input.size) ? "accepted" : "refused");
    free(input.data);
}

static int search(const FuzzTarget *target, const Seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++) {
        Bytes seed = seeds->list[i];
        if (seed.size > target->max_bytes || !fuzz_run(target, seed.data, seed.size)) {
            fprintf(stderr, "seed %zu is too long or was refused, so it leads nowhere\n", i);
            return 1;
        }
    }
    Random random = {0};
    unsigned accepted = 0;
    for (unsigned run = 0; seeds->count && run < target->quick_runs; run++)
        accepted += run_changed(target, seeds->list[run % seeds->count], &random);
    printf("%zu seeds; %u of %u changed ones were accepted\n", seeds->count, accepted,
           target->quick_runs);
    return accepted == 0;
}

int main(int argc, char **argv)
{
    const FuzzTarget *target = fuzz_choose(argv[1]);
    Seeds seeds = {0};
    target->prepare(&seeds);
    for (int i = 2; i < argc; i++)
        run_file(target, argv[i]);
    int status = argc > 2 ? 0 : search(target, &seeds);
    seeds_free(&seeds);
    return status;
}
