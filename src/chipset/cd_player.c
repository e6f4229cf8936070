#include "chipset/cd_player.h"

enum { FULL_VOLUME = 0xFF };

static const CdOutput stereo[CD_OUTPUTS] = {{CD_FROM_LEFT, FULL_VOLUME},
                                            {CD_FROM_RIGHT, FULL_VOLUME}};

static uint64_t position_at(const CdPlayer *player, Clock clock)
{
    if (player->status != CD_PLAYING)
        return player->position;
    return player->position +
           MIN(cd_frame_at(clock) - player->since, player->end - player->position);
}

CdAudioStatus cd_player_status(const CdPlayer *player)
{
    bool ended = position_at(player, player->scheduler->now) == player->end;
    return player->status == CD_PLAYING && ended ? CD_COMPLETED : player->status;
}

/* At the end, the pickup rests on the last sector that it played. */
uint32_t cd_player_lba(const CdPlayer *player)
{
    uint64_t position = position_at(player, player->scheduler->now);
    return (position - (cd_player_status(player) == CD_COMPLETED)) / CD_SECTOR_FRAMES;
}

static void warn_listener(const CdPlayer *player)
{
    if (player->listener.changing)
        player->listener.changing(player->listener.context);
}

static void change(CdPlayer *player, CdAudioStatus status, uint64_t position, uint64_t end)
{
    if (player->status == CD_PLAYING || status == CD_PLAYING)
        warn_listener(player);
    player->status = status;
    player->position = position;
    player->end = end;
    player->since = cd_frame_at(player->scheduler->now);
}

void cd_player_play(CdPlayer *player, uint32_t lba, uint32_t end_lba)
{
    change(player, CD_PLAYING, (uint64_t)lba * CD_SECTOR_FRAMES,
           (uint64_t)end_lba * CD_SECTOR_FRAMES);
}

bool cd_player_pause(CdPlayer *player, bool pause)
{
    CdAudioStatus status = cd_player_status(player);
    if (status != CD_PLAYING && status != CD_PAUSED)
        return false;
    change(player, pause ? CD_PAUSED : CD_PLAYING, position_at(player, player->scheduler->now),
           player->end);
    return true;
}

void cd_player_stop_at(CdPlayer *player, uint32_t lba)
{
    uint64_t position = (uint64_t)lba * CD_SECTOR_FRAMES;
    change(player, CD_STOPPED, position, position);
}

void cd_player_change_disc(CdPlayer *player, Cd *disc)
{
    cd_player_stop_at(player, 0);
    player->disc = disc;
}

void cd_player_set_outputs(CdPlayer *player, const CdOutput outputs[CD_OUTPUTS])
{
    warn_listener(player);
    memcpy(player->outputs, outputs, sizeof player->outputs);
}

/* SFF-8020i makes the volume proportional to the setting. */
static int16_t route(CdFrame frame, CdOutput output)
{
    bool left = output.sources & CD_FROM_LEFT, right = output.sources & CD_FROM_RIGHT;
    int sum = (left ? frame.left : 0) + (right ? frame.right : 0);
    return (int16_t)(sum * output.volume / (left && right ? 2 * FULL_VOLUME : FULL_VOLUME));
}

void cd_player_listen(const CdPlayer *player, Clock from, Clock to, CdFrame *frames)
{
    memset(frames, 0, (cd_frame_at(to) - cd_frame_at(from)) * sizeof *frames);
    uint64_t first = position_at(player, from), last = position_at(player, to);
    if (!player->disc || last <= first)
        return;
    cd_read_audio(player->disc, first, frames, last - first);
    for (size_t i = 0; i < last - first; i++)
        frames[i] =
            (CdFrame){route(frames[i], player->outputs[0]), route(frames[i], player->outputs[1])};
}

void cd_player_init(CdPlayer *player, const Scheduler *scheduler)
{
    *player = (CdPlayer){.scheduler = scheduler};
    cd_player_reset(player);
}

void cd_player_reset(CdPlayer *player)
{
    cd_player_stop_at(player, 0);
    cd_player_set_outputs(player, stereo);
}

void cd_player_serialize(CdPlayer *player, State *state)
{
    STATE_FIELD(state, player, status);
    STATE_FIELD(state, player, position);
    STATE_FIELD(state, player, end);
    STATE_FIELD(state, player, since);
    STATE_COLUMN(state, player->outputs, CD_OUTPUTS, sources);
    STATE_COLUMN(state, player->outputs, CD_OUTPUTS, volume);
    state_require(state, player->position <= player->end, "position");
}
