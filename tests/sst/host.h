/* A host for the Voodoo's tests. */
#pragma once

#include "sst/frontend/frontend.h"
#include "support/test.h"

enum { SCREEN_WIDTH = 64, SCREEN_HEIGHT = 48, ROW_BYTES = 128, BUFFER_BYTES = 16384 };
enum { CLIP_ON = 1, WRITE_COLOR = 1 << 9, WRITE_AUX = 1 << 10 }; /* in fbzMode */
enum { GLIDES_INIT0 = 0x6C403B51 }; /* on a card of 4 MiB, with the memory FIFO enabled */

typedef struct Host {
    Ddr ddr;
    Sst *sst;
    Log log;
    unsigned lines_logged;
    char last_line[160];
    Clock now;     /* the first clock in which it can offer an access */
    size_t next;   /* of a scene's steps */
    bool offering; /* that step has done its waiting */
    uint32_t status_crc;
    uint32_t reads_crc; /* of a scene's reads, status aside */
} Host;

SstConfig config_of(Timing timing, SstSurroundings surroundings);
void set_param(SstConfig *config, const char *name, const char *value);

/* Exact timing on the bench, with each parameter from its least to about twice the board's. */
SstConfig random_params(Random *random);

/* Fresh from power-on, or with init writes allowed and a small screen set up. */
Host *host_create(SstConfig config);
Host *host_with_screen(SstConfig config);
void host_destroy(Host *host);
void host_serialize(void *block, State *state);

void host_write(Host *host, unsigned reg, uint32_t data);
uint32_t host_read(Host *host, unsigned reg);
void host_wait(Host *host);

/* A request of the PC, as the board makes it. Returns its latency. */
uint32_t host_use_ddr(Host *host, Clock at, bool write);

/* Fails if the device reports no such counter. */
uint64_t host_counter(Host *host, const char *name);
uint32_t host_memory_crc(Host *host);
