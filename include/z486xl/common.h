/* What every part of libz486xl's API shares: errors, pictures, counters and the configuration. */
#ifndef Z486XL_COMMON_H
#define Z486XL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All times are counts of the board's clock. */
#define Z486XL_CLOCK_HZ 100000000u

/* Sound comes in frames of a left and a right sample, at this rate. */
#define Z486XL_SOUND_HZ 48000u

/* That of the library in use, such as "0.1.0". */
const char *z486xl_version(void);

/* Filled in by a function that returns false or NULL: one line with the file and the cause. */
typedef struct Z486xlError {
    char message[1024];
} Z486xlError;

/* A picture that its producer owns. It is valid until the producer is next called. */
typedef struct Z486xlFrame {
    unsigned width, height;
    const uint32_t *pixels; /* 0x00RRGGBB, top row first, no padding */
} Z486xlFrame;

/* Receives one counter. Dots in the name separate its groups: "cpu.clocks.fetch". */
typedef void Z486xlCounterFn(void *user, const char *name, uint64_t value);

/* Receives one line about something odd that the guest or a file did. */
typedef void Z486xlLogFn(void *user, const char *line);

/* Receives the next frames of sound. */
typedef void Z486xlSoundFn(void *user, const int16_t *samples, size_t frames);

/* Options, by the names that they have on the command line less the dashes. */
typedef struct Z486xlConfig Z486xlConfig;

Z486xlConfig *z486xl_config_create(void);
void z486xl_config_destroy(Z486xlConfig *config);

/* For instance ("timing", "fast"), ("disk", "dos.img") or ("set", "sst.rob=32"). */
bool z486xl_config_set(Z486xlConfig *config, const char *option, const char *value,
                       Z486xlError *error);
void z486xl_config_set_log(Z486xlConfig *config, Z486xlLogFn *log, void *user);

#ifdef __cplusplus
}
#endif

#endif
