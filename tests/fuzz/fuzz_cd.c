/* CUE sheets over a few fixed files, the start of a disc's image, and MP3 framing. */
#include <stdlib.h>

#include "disc.h"
#include "media/discs.h"
#include "media/mp3.h"

enum { SHEET, IMAGE, MP3, PARSERS };
enum { MP3_FRAME_BYTES = 104, MP3_FRAMES = 4, DESCRIPTOR_AT = 16 * CD_DATA_BYTES };

static void prepare(Seeds *seeds)
{
    static const uint8_t header[] = {0xFF, 0xFB, 0x10, 0xC0}, tag[] = "Info\0\0\0\0LAME";
    uint8_t mp3[MP3_FRAMES][MP3_FRAME_BYTES] = {0};
    for (size_t i = 0; i < MP3_FRAMES; i++)
        memcpy(mp3[i], header, sizeof header);
    memcpy(&mp3[0][21], tag, sizeof tag);
    seed_add(seeds, MP3, "ID3\3\0\0\0\0\0\1x", 11);
    seed_put(seeds, mp3, sizeof mp3);

    append_data("data.bin", NULL, 20);
    append_tone("data.bin", 440, 4);
    append_tone("a tone.bin", 440, 3);
    file_of("2.mp3", (Bytes){mp3[0], sizeof mp3});
    seed_add_text(seeds, SHEET,
                  "REM a remark\r\nFILE \"DATA.BIN\" BINARY\r\n TRACK 01 MODE1/2352\r\n"
                  "  INDEX 01 00:00:00\r\n  POSTGAP 00:02:00\r\n TRACK 02 AUDIO\r\n"
                  "  PREGAP 00:00:02\r\n  INDEX 00 00:00:20\r\n  INDEX 01 00:00:21\r\n"
                  "FILE C:\\rips\\a tone.bin MOTOROLA\r\n TRACK 03 AUDIO\r\n INDEX 03 00:00:01\r\n"
                  "FILE 2.mp3 MP3\nTRACK 4 AUDIO\nINDEX 1 0:0:0\n\x1A");
    seed_add(seeds, IMAGE, "\1CD001\1", 7);
}

/* Such a sheet could name any of the host's files. */
static bool leaves_the_folder(Bytes sheet)
{
    static const char *const ways[] = {"..", "\"/", " /", "\t/"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (memmem(sheet.data, sheet.size, ways[i], 2))
            return true;
    return false;
}

static bool read_disc(Bytes file)
{
    return !leaves_the_folder(file) && disc_open_and_read(file);
}

static bool run(Bytes input)
{
    unsigned parser = take_number(&input, 1) % PARSERS;
    if (parser == MP3)
        return mp3_measure(input).frames;
    if (parser == SHEET)
        return read_disc(input);
    uint8_t image[DESCRIPTOR_AT + CD_DATA_BYTES] = {0};
    memcpy(image + DESCRIPTOR_AT, input.data, MIN(input.size, CD_DATA_BYTES));
    return read_disc((Bytes){image, sizeof image});
}

const FuzzTarget fuzz_cd = {prepare, run, .max_bytes = 8192, .quick_runs = 1500};
