/* Compares a replay's pictures with files. */
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "app/regress/regress.h"
#include "base/prose.h"

/* The page shows the first picture that differs. */
bool regress_keep_picture(const RegressOptions *options, RegressCase *test, PictureRole role,
                          const Bitmap *image, Error *error)
{
    Bytes *png = &test->pictures[role];
    return !*options->html || png->data || bitmap_encode_png(image, png, error);
}

/* With only the last picture to compare, the result is that picture's own CRC. */
static void add_crc(uint32_t *crc, uint64_t frame, const Bitmap *image)
{
    uint64_t words[] = {frame, bitmap_crc(image)};
    *crc = *crc || frame ? (uint32_t)crc32_z(*crc, (const Bytef *)words, sizeof words)
                         : (uint32_t)words[1];
}

static void describe(char **text, uint64_t frame, const BitmapComparison *found,
                     const Bitmap *expected, const Bitmap *actual)
{
    Phrase where = frame ? phrase("frame %" PRIu64 ": ", frame) : (Phrase){""};
    if (expected->width != actual->width || expected->height != actual->height)
        phrase_add(&where, "the picture is %ux%u, expected %ux%u; ", actual->width, actual->height,
                   expected->width, expected->height);
    regress_append(text, "; ", "%s%" PRIu32 " %s, by up to %u, first at %u,%u", where.text,
                   found->mismatches, found->mismatches == 1 ? "pixel differs" : "pixels differ",
                   found->largest_step, found->first_x, found->first_y);
}

static bool compare(PictureCheck *check, uint64_t frame, const Bitmap *ours, const Bitmap *theirs,
                    Error *error)
{
    const RegressOptions *options = check->options;
    PictureTotals *totals = &check->totals;
    const Bitmap *expected = *options->actual ? ours : theirs;
    const Bitmap *actual = *options->actual ? theirs : ours;
    BitmapComparison found = bitmap_compare(expected, actual, check->tolerance);
    totals->unequal++;
    totals->mismatches += found.mismatches;
    add_crc(&totals->crc_ours, frame, ours);
    add_crc(&totals->crc_theirs, frame, theirs);
    bool ok = true;
    if (found.mismatches && totals->failed++ == 0) {
        describe(&check->findings->text, frame, &found, expected, actual);
        ok = regress_keep_picture(options, check->test, PICTURE_EXPECTED, expected, error) &&
             regress_keep_picture(options, check->test, PICTURE_ACTUAL, actual, error) &&
             regress_keep_picture(options, check->test, PICTURE_DIFFERENCE, &found.difference,
                                  error);
    }
    free(found.difference.pixels);
    return ok;
}

static void count_extra_frame(PictureCheck *check, uint64_t frame, const Bitmap *theirs)
{
    check->totals.unequal++;
    add_crc(&check->totals.crc_theirs, frame, theirs);
    if (check->totals.failed++ == 0)
        regress_append(&check->findings->text, "; ", "the trace has no frame %" PRIu64 "%s", frame,
                       frame ? "" : ": frames count from 1");
}

/* SpinalVoodoo chooses the buffer in its own way. */
static ColorBuffer our_buffer(const Replay *replay, const ReferencePicture *reference)
{
    return reference->encoding == ENCODING_SRGB && !reference->frame
               ? replay_last_drawn_buffer(replay)
               : BUFFER_DISPLAYED;
}

/*
 * SpinalVoodoo takes 640 x 480 pixels unless it has a state.
 * Any other size must be the trace's own, or a cropped picture would pass.
 */
static Bitmap our_picture(Replay *replay, const ReferencePicture *reference, const Bitmap *theirs)
{
    Sst *sst = replay_sst(replay);
    if (reference->encoding != ENCODING_SRGB)
        return bitmap_of_buffer(sst, BUFFER_DISPLAYED);
    ColorBuffer buffer = our_buffer(replay, reference);
    bool is_usual =
        theirs->width == BITMAP_DEFAULT_WIDTH && theirs->height == BITMAP_DEFAULT_HEIGHT;
    return is_usual || !sst_layout(sst).height
               ? bitmap_of_buffer_sized(sst, buffer, theirs->width, theirs->height)
               : bitmap_of_buffer(sst, buffer);
}

bool regress_compare_picture(PictureCheck *check, const ReferencePicture *reference, Replay *replay,
                             Error *error)
{
    Bitmap theirs, ours = {0};
    if (!bitmap_read(reference->path, reference->encoding, &theirs, error))
        return false;
    bool ok = true;
    size_t failed = check->totals.failed;
    if (replay) {
        ours = our_picture(replay, reference, &theirs);
        ok =
            bitmap_equal(&ours, &theirs) || compare(check, reference->frame, &ours, &theirs, error);
    } else {
        count_extra_frame(check, reference->frame, &theirs);
    }
    WrongPicture *wrong = &check->findings->wrong_picture;
    if (*check->options->actual && !wrong->path && check->totals.failed > failed &&
        ours.width == theirs.width && ours.height == theirs.height) {
        *wrong = (WrongPicture){
            reference->path,     ours, theirs, replay_host(replay), our_buffer(replay, reference),
            replay_clock(replay)};
        return ok;
    }
    free(ours.pixels);
    free(theirs.pixels);
    return ok;
}

void regress_note_pictures(const PictureCheck *check, const char *key)
{
    const PictureTotals *totals = &check->totals;
    RegressFindings *findings = check->findings;
    Phrase crcs = phrase("%08" PRIx32 "/%08" PRIx32, totals->crc_ours, totals->crc_theirs);
    pairs_set(&findings->compared, key, totals->unequal ? crcs.text : "");
    if (totals->failed)
        pairs_set(&findings->differing, key, crcs.text);
    if (totals->failed > 1)
        regress_append(&findings->text, "; ", "%zu pictures differ in all", totals->failed);
}
