/* Discs made of tones, in the scratch folder. */
#pragma once

#include "files.h"
#include "media/cd.h"

/* A sine at half of full scale on the left, and at half of that on the right. */
CdFrame tone_frame(unsigned hz, unsigned rate, uint64_t index);
/* True if the frames are that tone at 44.1 kHz from `first` on, but for a lossy format's noise. */
bool sounds_like(const CdFrame *frames, size_t count, unsigned hz, uint64_t first);

/* Writes raw audio sectors at the end of a file. 0 Hz is silence. */
void append_tone(const char *name, unsigned hz, uint32_t sectors);

typedef enum { SOUND_WAV, SOUND_FLAC, SOUND_OGG, SOUND_MP3 } SoundFormat;

/* Skips the test if libsndfile cannot write the format. */
void write_sound_file(const char *name, SoundFormat format, unsigned rate, unsigned hz,
                      uint32_t frames);

/* Writes raw mode 1 sectors at the end of a file, with `data` in them, or else their numbers. */
void append_data(const char *name, const uint8_t *data, uint32_t sectors);

/* Audio track N of the shop's disc lasts N * 30 sectors, and sounds at N * 100 Hz. */
enum { SHOP_TRACKS = 10, SHOP_SECTORS_EACH = 30, SHOP_HZ_EACH = 100 };

/* GAME.DAT, GAME.GOG and 02.mp3 to 10.mp3, as GOG and Steam lay out Tomb Raider. */
void make_shop_disc(const uint8_t *data, uint32_t sectors);
