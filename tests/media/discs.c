#include "discs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef HAVE_SNDFILE
#include <sndfile.h>
#endif

CdFrame tone_frame(unsigned hz, unsigned rate, uint64_t index)
{
    double value = 16384 * sin(2 * M_PI * hz * (double)index / rate);
    return (CdFrame){(int16_t)value, (int16_t)(value / 2)};
}

bool sounds_like(const CdFrame *frames, size_t count, unsigned hz, uint64_t first)
{
    double error = 0;
    for (size_t i = 0; i < count; i++) {
        CdFrame wanted = tone_frame(hz, CD_FRAME_HZ, first + i);
        error += abs(frames[i].left - wanted.left) + abs(frames[i].right - wanted.right);
    }
    return error < 300.0 * (double)count;
}

static FILE *open_to_append(const char *name)
{
    FILE *file = fopen(scratch_path(name).text, "ab");
    assert_non_null(file);
    return file;
}

void append_tone(const char *name, unsigned hz, uint32_t sectors)
{
    FILE *file = open_to_append(name);
    for (uint32_t i = 0; i < sectors * CD_SECTOR_FRAMES; i++)
        fwrite((CdFrame[]){tone_frame(hz, CD_FRAME_HZ, i)}, sizeof(CdFrame), 1, file);
    fclose(file);
}

#ifdef HAVE_SNDFILE
void write_sound_file(const char *name, SoundFormat format, unsigned rate, unsigned hz,
                      uint32_t frames)
{
    enum { MPEG_LAYER_3 = 0x230082 }; /* headers before 1.1 have no name for it */
    static const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16,
                                  SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                                  SF_FORMAT_OGG | SF_FORMAT_VORBIS, MPEG_LAYER_3};
    SF_INFO info = {.samplerate = (int)rate, .channels = 2, .format = formats[format]};
    SNDFILE *file = sf_open(scratch_path(name).text, SFM_WRITE, &info);
    if (!file)
        skip_because("needs a libsndfile that can write %s", name);
    for (uint32_t i = 0; i < frames; i++) {
        CdFrame frame = tone_frame(hz, rate, i);
        /* Given shorts, libsndfile 1.2.0 spoils the right channel of an MP3 file. */
        sf_writef_float(file, (float[]){frame.left / 32768.0F, frame.right / 32768.0F}, 1);
    }
    sf_close(file);
}
#else
void write_sound_file(const char *name, UNUSED SoundFormat format, UNUSED unsigned rate,
                      UNUSED unsigned hz, UNUSED uint32_t frames)
{
    skip_because("needs libsndfile to write %s", name);
}
#endif

void append_data(const char *name, const uint8_t *data, uint32_t sectors)
{
    FILE *file = open_to_append(name);
    for (uint32_t lba = 0; lba < sectors; lba++) {
        uint8_t raw[CD_RAW_BYTES] = {[15] = 1};
        memset(raw + 1, 0xFF, 10);
        cd_store_msf(raw + 12, lba + CD_LEAD_IN_SECTORS);
        for (int i = 12; i < 15; i++)
            raw[i] += raw[i] / 10 * 6;
        if (data)
            memcpy(raw + 16, data + (size_t)lba * CD_DATA_BYTES, CD_DATA_BYTES);
        else
            memset(raw + 16, (int)lba, CD_DATA_BYTES);
        fwrite(raw, sizeof raw, 1, file);
    }
    fclose(file);
}

void make_shop_disc(const uint8_t *data, uint32_t sectors)
{
    char sheet[1024] = "FILE \"GAME.GOG\" BINARY\r\n  TRACK 01 MODE1/2352\r\n    INDEX 01 00:00:00";
    remove(scratch_path("GAME.GOG").text);
    append_data("GAME.GOG", data, sectors);
    for (unsigned track = 2; track <= SHOP_TRACKS; track++) {
        char name[16];
        snprintf(name, sizeof name, "%02u.mp3", track);
        write_sound_file(name, SOUND_MP3, CD_FRAME_HZ, track * SHOP_HZ_EACH,
                         track * SHOP_SECTORS_EACH * CD_SECTOR_FRAMES);
        snprintf(sheet + strlen(sheet), sizeof sheet - strlen(sheet),
                 "\r\nFILE %s MP3\r\n TRACK %02u AUDIO\r\n   INDEX %02u 00:00:00%s", name, track,
                 track, track == SHOP_TRACKS ? "  " : "");
    }
    write_text("GAME.DAT", sheet);
}
