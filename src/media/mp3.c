#include "media/mp3.h"

#include "base/big_endian.h"

enum { HEADER_BYTES = 4, ID3_HEADER_BYTES = 10, FRAMES_TO_BE_SURE = 3 };

typedef struct Mp3Frame {
    uint32_t bytes; /* 0 if there is no frame here */
    uint32_t samples, hz, side_bytes;
} Mp3Frame;

static Mp3Frame frame_at(Bytes file, size_t at)
{
    enum { SYNC = 0x7FF, LAYER_3 = 1, MONO = 3 };
    enum { MPEG_2_5, RESERVED, MPEG_2, MPEG_1 };
    static const uint16_t mpeg1_kbps[16] = {0,   32,  40,  48,  56,  64,  80, 96,
                                            112, 128, 160, 192, 224, 256, 320};
    static const uint16_t mpeg2_kbps[16] = {0,  8,  16, 24,  32,  40,  48, 56,
                                            64, 80, 96, 112, 128, 144, 160};
    static const uint16_t mpeg1_hz[4] = {44100, 48000, 32000};

    uint32_t header = at + HEADER_BYTES <= file.size ? load_be(file.data + at, HEADER_BYTES) : 0;
    unsigned version = bits(header, 20, 19);
    bool mpeg1 = version == MPEG_1, mono = bits(header, 7, 6) == MONO;
    uint32_t kbps = (mpeg1 ? mpeg1_kbps : mpeg2_kbps)[bits(header, 15, 12)];
    Mp3Frame frame = {
        .samples = mpeg1 ? 1152 : 576,
        .hz = mpeg1_hz[bits(header, 11, 10)] / (mpeg1               ? 1
                                                : version == MPEG_2 ? 2
                                                                    : 4),
        .side_bytes = mpeg1 ? (mono ? 17 : 32) : (mono ? 9 : 17),
    };
    if (bits(header, 31, 21) != SYNC || version == RESERVED || bits(header, 18, 17) != LAYER_3 ||
        !kbps || !frame.hz)
        return (Mp3Frame){0};
    frame.bytes = frame.samples / 8 * kbps * 1000 / frame.hz + bit(header, 9);
    return at + frame.bytes <= file.size ? frame : (Mp3Frame){0};
}

/* Any data has chance headers in it, but not several that each point at the next. */
static size_t find_stream(Bytes file, size_t from)
{
    for (; from < file.size; from++) {
        size_t at = from;
        unsigned found = 0;
        for (uint32_t bytes; found < FRAMES_TO_BE_SURE && (bytes = frame_at(file, at).bytes);
             at += bytes)
            found++;
        if (found == FRAMES_TO_BE_SURE)
            break;
    }
    return from;
}

static size_t skip_id3_tag(Bytes file)
{
    if (file.size < ID3_HEADER_BYTES || memcmp(file.data, "ID3", 3) != 0)
        return 0;
    size_t size = 0;
    for (int i = 6; i < ID3_HEADER_BYTES; i++)
        size = size << 7 | bits(file.data[i], 6, 0);
    return ID3_HEADER_BYTES + size;
}

/* An encoder's own first frame is not sound, and may say how much padding it added. */
static uint32_t samples_added(const uint8_t *data, Mp3Frame frame)
{
    enum { NAME_BYTES = 4, TAG_BYTES = 8, LAME_GAPS = 21, GAPS_BYTES = 3 };
    static const uint8_t optional_field_bytes[] = {4, 4, 100, 4};

    size_t at = HEADER_BYTES + frame.side_bytes;
    if (at + TAG_BYTES > frame.bytes ||
        (memcmp(data + at, "Xing", NAME_BYTES) != 0 && memcmp(data + at, "Info", NAME_BYTES) != 0))
        return 0;
    uint8_t fields = data[at + TAG_BYTES - 1];
    at += TAG_BYTES;
    for (unsigned i = 0; i < COUNT_OF(optional_field_bytes); i++)
        at += bit(fields, i) ? optional_field_bytes[i] : 0;
    if (at + LAME_GAPS + GAPS_BYTES > frame.bytes || !data[at])
        return frame.samples;
    uint32_t gaps = load_be(data + at + LAME_GAPS, GAPS_BYTES);
    return frame.samples + bits(gaps, 23, 12) + bits(gaps, 11, 0);
}

AudioLength mp3_measure(Bytes file)
{
    size_t at = find_stream(file, skip_id3_tag(file));
    Mp3Frame first = frame_at(file, at);
    if (!first.bytes)
        return (AudioLength){0};
    uint64_t samples = 0, added = samples_added(file.data + at, first);
    while (at < file.size) {
        Mp3Frame frame = frame_at(file, at);
        samples += frame.samples;
        at = frame.bytes ? at + frame.bytes : find_stream(file, at);
    }
    return (AudioLength){samples - MIN(added, samples), first.hz};
}
