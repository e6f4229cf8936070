#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "trace/input.h"

void seed_begin(Seeds *seeds)
{
    seeds->list = alloc_resize(seeds->list, (seeds->count + 1) * sizeof *seeds->list);
    seeds->list[seeds->count++] = (Bytes){alloc_zeroed(0), 0};
}

void seed_put(Seeds *seeds, const void *data, size_t size)
{
    Bytes *seed = &seeds->list[seeds->count - 1];
    seed->data = alloc_resize(seed->data, seed->size + size);
    memcpy(seed->data + seed->size, data, size);
    seed->size += size;
}

void seeds_free(Seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        free(seeds->list[i].data);
    free(seeds->list);
}

void seed_add(Seeds *seeds, uint8_t choice, const void *data, size_t size)
{
    seed_begin(seeds);
    seed_put(seeds, &choice, 1);
    seed_put(seeds, data, size);
}

void seed_add_text(Seeds *seeds, uint8_t choice, const char *text)
{
    seed_add(seeds, choice, text, strlen(text));
}

void seed_add_file(Seeds *seeds, uint8_t choice, const char *path, size_t size)
{
    InputFile input;
    Error error;
    uint8_t *data = alloc_zeroed(size);
    must(trace_input_open(&input, path, &error) &&
             trace_input_read(&input, data, size, &size, &error),
         &error);
    seed_add(seeds, choice, data, size);
    trace_input_close(&input);
    free(data);
}

Bytes take_bytes(Bytes *input, size_t size)
{
    Bytes front = {input->data, MIN(size, input->size)};
    *input = (Bytes){input->data + front.size, input->size - front.size};
    return front;
}

uint64_t take_number(Bytes *input, size_t size)
{
    uint64_t number = 0;
    Bytes front = take_bytes(input, size);
    memcpy(&number, front.data, front.size);
    return number;
}

/* A new file each time, since some file systems flush one that is truncated and written again. */
Path file_of(const char *name, Bytes contents)
{
    Path path = scratch_path(name);
    remove(path.text);
    FILE *file = fopen(path.text, "wb");
    Error error;
    must((file && fwrite(contents.data, 1, contents.size, file) == contents.size &&
          fclose(file) == 0) ||
             error_from_errno(&error, path.text),
         &error);
    return path;
}

void must(bool ok, const Error *error)
{
    if (ok)
        return;
    fprintf(stderr, "must not fail: %s\n", error->message);
    abort();
}

bool fuzz_run(const FuzzTarget *target, const uint8_t *data, size_t size)
{
    Bytes copy = {memcpy(alloc_zeroed(size), data, size), size};
    bool accepted = target->run(copy);
    free(copy.data);
    return accepted;
}
