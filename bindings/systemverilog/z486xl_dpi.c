/*
 * The C side of z486xl_pkg.sv. DPI passes no structs, so these functions take them apart.
 * Simulators compile this file as C or as C++.
 */
#include <stdlib.h>
#include <string.h>
#include <z486xl/trace.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t Bit; /* svBit */

static Z486xlError last_error;

const char *z486xl_dpi_error(void)
{
    return last_error.message;
}

void *z486xl_dpi_create(const char *options)
{
    Z486xlConfig *config = z486xl_config_create();
    char *words = strdup(options);
    bool ok = words != NULL;
    for (char *name = strtok(words, " "); name && ok; name = strtok(NULL, " ")) {
        char *equals = strchr(name, '=');
        if (equals)
            *equals = 0;
        ok = z486xl_config_set(config, name, equals ? equals + 1 : "yes", &last_error);
    }
    Z486xlVoodoo *voodoo = ok ? z486xl_voodoo_create(config, &last_error) : NULL;
    free(words);
    z486xl_config_destroy(config);
    return voodoo;
}

void z486xl_dpi_destroy(void *voodoo)
{
    z486xl_voodoo_destroy((Z486xlVoodoo *)voodoo);
}

void z486xl_dpi_reset(void *voodoo)
{
    z486xl_voodoo_reset((Z486xlVoodoo *)voodoo);
}

Bit z486xl_dpi_load_state(void *voodoo, const char *path)
{
    return z486xl_voodoo_load_state((Z486xlVoodoo *)voodoo, path, &last_error);
}

unsigned long long z486xl_dpi_clock(void *voodoo)
{
    return z486xl_voodoo_clock((Z486xlVoodoo *)voodoo);
}

Bit z486xl_dpi_busy(void *voodoo)
{
    return z486xl_voodoo_busy((Z486xlVoodoo *)voodoo);
}

void z486xl_dpi_tick(void *voodoo, Bit valid, Bit write, unsigned char lanes, unsigned offset,
                     unsigned data, Bit *accepted, Bit *answered, unsigned *answer)
{
    Z486xlVoodooAccess access = {write != 0, lanes, offset, data};
    Z486xlVoodooReply reply = z486xl_voodoo_tick((Z486xlVoodoo *)voodoo, valid ? &access : NULL);
    *accepted = reply.accepted;
    *answered = reply.answered;
    *answer = reply.data;
}

int z486xl_dpi_pixel(void *voodoo, int buffer, int x, int y)
{
    Z486xlPixels found = z486xl_voodoo_buffer((Z486xlVoodoo *)voodoo, (Z486xlBuffer)buffer);
    bool inside = (unsigned)x < found.width && (unsigned)y < found.height;
    return inside ? found.pixels[(size_t)y * found.stride + (size_t)x] : -1;
}

Bit z486xl_dpi_read_memory(void *voodoo, int memory, unsigned offset, unsigned *data)
{
    return z486xl_voodoo_read_memory((Z486xlVoodoo *)voodoo, (Z486xlMemory)memory, offset, data,
                                     sizeof *data, &last_error);
}

Bit z486xl_dpi_write_memory(void *voodoo, int memory, unsigned offset, unsigned data)
{
    return z486xl_voodoo_write_memory((Z486xlVoodoo *)voodoo, (Z486xlMemory)memory, offset, &data,
                                      sizeof data, &last_error);
}

typedef struct WantedCounter {
    const char *name;
    long long value;
} WantedCounter;

static void take_if_wanted(void *user, const char *name, uint64_t value)
{
    WantedCounter *wanted = (WantedCounter *)user;
    if (strcmp(name, wanted->name) == 0)
        wanted->value = (long long)value;
}

long long z486xl_dpi_counter(void *voodoo, const char *name)
{
    WantedCounter wanted = {name, -1};
    z486xl_voodoo_counters((Z486xlVoodoo *)voodoo, take_if_wanted, &wanted);
    return wanted.value;
}

void *z486xl_dpi_trace_open(const char *path)
{
    return z486xl_trace_open(path, &last_error);
}

void z486xl_dpi_trace_close(void *trace)
{
    z486xl_trace_close((Z486xlTrace *)trace);
}

const char *z486xl_dpi_trace_state_path(void *trace)
{
    const char *path = z486xl_trace_state_path((Z486xlTrace *)trace);
    return path ? path : "";
}

int z486xl_dpi_trace_next(void *trace, Bit *write, unsigned char *lanes, unsigned *offset,
                          unsigned *data)
{
    Z486xlVoodooAccess access = {false, 0, 0, 0};
    Z486xlTraceStep step = z486xl_trace_next((Z486xlTrace *)trace, &access, &last_error);
    *write = access.write;
    *lanes = access.lanes;
    *offset = access.offset;
    *data = access.data;
    return step;
}

#ifdef __cplusplus
}
#endif
