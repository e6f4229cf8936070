#include "sound/tape.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

void need_recording(bool fm)
{
    /* mov dx, 389h; out dx, al; hlt */
    static const uint8_t code[] = {0xBA, 0x89, 0x03, 0xEE, 0xF4};
    uint8_t rom[1 << 16] = {0};
    memcpy(rom + 0xFFF0, code, sizeof code);
    write_scratch("probe.rom", rom, sizeof rom);
    Run run =
        shell("z486xl --bios probe.rom --vga-bios none --headless --stop-on-halt --wav probe.wav");
    if (strstr(run.err, fm ? "built without" : "built without libsndfile"))
        skip_because("%s", run.err);
}

Tape tape_load(const char *name)
{
    enum { HEADER_BYTES = 44 };
    static const uint8_t format[] =
        "WAVEfmt \x10\0\0\0\1\0\2\0\x80\xBB\0\0\0\xEE\2\0\4\0\x10\0data";
    Bytes file;
    assert_true(file_read(scratch_path(name).text, 1 << 28, &file, &(Error){0}));
    assert_true(file.size >= HEADER_BYTES);
    assert_memory_equal(file.data + 8, format, sizeof format - 1);
    size_t bytes = file.size - HEADER_BYTES;
    assert_int_equal(load_le32(file.data + HEADER_BYTES - 4), bytes);
    return (Tape){memmove(file.data, file.data + HEADER_BYTES, bytes),
                  bytes / sizeof(int16_t[SIDES])};
}

static Tape cut(Tape tape, Span span)
{
    size_t first = lround(span.start * Z486XL_SOUND_HZ),
           count = lround(span.length * Z486XL_SOUND_HZ);
    assert_in_range(first + count, first + 1, tape.count);
    return (Tape){tape.frames + first, count};
}

double tape_tone(Tape tape, unsigned side, Span span, double hz)
{
    Tape part = cut(tape, span);
    double complex sum = 0;
    for (size_t i = 0; i < part.count; i++)
        sum += part.frames[i][side] * (1 - cos(2 * M_PI * i / part.count)) *
               cexp(2 * I * M_PI * hz * i / Z486XL_SOUND_HZ);
    return 2 * cabs(sum) / part.count;
}

double tape_rms(Tape tape, unsigned side, Span span)
{
    Tape part = cut(tape, span);
    double sum = 0;
    for (size_t i = 0; i < part.count; i++)
        sum += part.frames[i][side] * part.frames[i][side];
    return sqrt(sum / part.count);
}

double tape_onset(Tape tape, double start, int level)
{
    for (size_t i = lround(start * Z486XL_SOUND_HZ); i < tape.count; i++)
        if (abs(tape.frames[i][LEFT]) > level)
            return (double)i / Z486XL_SOUND_HZ;
    fail_msg("nothing is louder than %d after %g s", level, start);
    return 0;
}

double tape_likeness(Tape tape, Span starts, const uint8_t *samples, size_t count, double hz)
{
    Tape part = cut(tape, (Span){starts.start, starts.length + count / hz});
    double best = 0;
    for (size_t first = 0; first < starts.length * Z486XL_SOUND_HZ - 1; first++) {
        double product = 0, heard_energy = 1, energy = 1;
        for (size_t i = 0; i < count; i++) {
            double heard = part.frames[first + (size_t)(i * Z486XL_SOUND_HZ / hz)][LEFT];
            double sample = samples[i] - 128;
            product += heard * sample;
            heard_energy += heard * heard;
            energy += sample * sample;
        }
        best = MAX(best, product / sqrt(heard_energy * energy));
    }
    return best;
}

int tape_steepest(Tape tape)
{
    int steepest = 0;
    for (size_t i = 1; i < tape.count; i++)
        steepest = MAX(steepest, abs(tape.frames[i][LEFT] - tape.frames[i - 1][LEFT]));
    return steepest;
}

double attenuated(double level, double decibels)
{
    return level * pow(10, -decibels / 20);
}
