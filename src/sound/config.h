/* Which sound hardware is fitted. Zero is the board's. */
#pragma once

typedef enum { SOUND_CARD_SB16, SOUND_CARD_SBPRO } SoundCard;
typedef enum { SOUND_MPU_UART, SOUND_MPU_INTELLIGENT } SoundMpu;

typedef struct SoundConfig {
    SoundCard card;
    SoundMpu mpu;
} SoundConfig;
