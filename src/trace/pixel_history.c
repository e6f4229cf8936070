#include "trace/pixel_history.h"

static void begin(void *user, Sst *sst)
{
    PixelHistory *history = user;
    pixel_history_begin(history, sst, history->address);
}

bool replay_pixel_history(const Replay *replay, uint32_t address, PixelHistory *history,
                          Error *error)
{
    history->address = address;
    bool ok = replay_again(replay, begin, history, error);
    history->sst = NULL;
    return ok;
}
