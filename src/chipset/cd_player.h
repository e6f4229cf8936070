/*
 * The audio half of a CD drive. Where it is, and whether it has finished, follow from the clock
 * and the table of contents alone, so it has no events and does not care whether anyone listens.
 */
#pragma once

#include "base/scheduler.h"
#include "media/cd.h"

/* By their codes in READ SUB-CHANNEL. */
typedef enum { CD_PLAYING = 0x11, CD_PAUSED, CD_COMPLETED, CD_STOPPED = 0x15 } CdAudioStatus;

enum { CD_OUTPUTS = 4, CD_FROM_LEFT = 1, CD_FROM_RIGHT = 2 };

/* Only the first two outputs, left and right, are wired. */
typedef struct CdOutput {
    uint8_t sources, volume;
} CdOutput;

/* Hears just before the sound is changed, so that a mixer can catch up. */
typedef struct CdListener {
    void *context;
    void (*changing)(void *context); /* may be NULL */
} CdListener;

typedef struct CdPlayer {
    CdAudioStatus status;   /* CD_PLAYING stays past the end: ask cd_player_status() */
    uint64_t position, end; /* frames on the disc */
    uint64_t since;         /* cd_frame_at() when it was at `position` */
    CdOutput outputs[CD_OUTPUTS];

    Cd *disc; /* may be NULL */
    const Scheduler *scheduler;
    CdListener listener; /* set it after cdrom_init() */
} CdPlayer;

/* How many 44.1 kHz frames have begun before this clock. */
static inline uint64_t cd_frame_at(Clock clock)
{
    return scale_down(clock, CD_FRAME_HZ, CLOCK_HZ);
}

/*
 * What is heard over [from, to), at the drive's volume: cd_frame_at(to) - cd_frame_at(from)
 * frames. `from` is not before the listener was last told. It changes nothing that is saved.
 */
void cd_player_listen(const CdPlayer *player, Clock from, Clock to, CdFrame *frames);

void cd_player_init(CdPlayer *player, const Scheduler *scheduler);
void cd_player_reset(CdPlayer *player);
void cd_player_serialize(CdPlayer *player, State *state);

void cd_player_change_disc(CdPlayer *player, Cd *disc);
void cd_player_set_outputs(CdPlayer *player, const CdOutput outputs[CD_OUTPUTS]);

void cd_player_play(CdPlayer *player, uint32_t lba, uint32_t end_lba);
/* False unless it is playing or paused. */
bool cd_player_pause(CdPlayer *player, bool pause);
void cd_player_stop_at(CdPlayer *player, uint32_t lba);

CdAudioStatus cd_player_status(const CdPlayer *player);
uint32_t cd_player_lba(const CdPlayer *player);
