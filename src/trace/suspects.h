/* Which command made another design's picture differ from ours. docs/traces.md gives the method. */
#pragma once

#include "sst/inspect/history.h"
#include "trace/replay.h"

enum { LISTED_SUSPECTS = 4 };

typedef struct Suspects {
    bool is_named; /* `named` is wrong, and is the earliest if there are no others */
    FragmentOrigin named;
    FragmentOrigin others[LISTED_SUSPECTS]; /* the earliest of those that may be wrong, before it */
    size_t other_count;                     /* with those that are not listed */
} Suspects;

void suspects_add(Suspects *suspects, FragmentOrigin other);

typedef struct PictureBlame {
    Suspects suspects;
    bool may_be_stray; /* a command may have drawn where it has no pixels in our picture */
    unsigned x, y;     /* a pixel that differs: the named command's, or else a suspect's */
} PictureBlame;

/* `ours` is the replay's buffer as it is now. The pictures have one size, and differ. */
bool picture_find_suspects(Replay *replay, ColorBuffer buffer, const Bitmap *ours,
                           const Bitmap *theirs, unsigned tolerance, PictureBlame *blame,
                           Error *error);
