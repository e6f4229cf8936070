/* The design under test. Implement these over your simulator, in place of stand_in.c. */
#pragma once

#include <z486xl/voodoo.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Rtl Rtl;

/* Just after reset. `variant` is the bench's argument, or NULL. Says why if it returns NULL. */
Rtl *rtl_create(const char *variant);
void rtl_destroy(Rtl *rtl);

bool rtl_busy(const Rtl *rtl);

/* Drives the host port's inputs, samples its outputs, and gives one rising edge. */
Z486xlVoodooReply rtl_tick(Rtl *rtl, const Z486xlVoodooAccess *access);

/* From the memory model, in the displayed buffer. */
uint16_t rtl_pixel(const Rtl *rtl, unsigned x, unsigned y);

uint32_t rtl_pixels_out(const Rtl *rtl);

#ifdef __cplusplus
}
#endif
