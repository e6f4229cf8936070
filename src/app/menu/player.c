#include "app/menu/player.h"

#include <stdlib.h>

#include "app/settings.h"
#include "base/alloc.h"
#include "base/path.h"

enum { THUMBNAIL_WIDTH = 480, THUMBNAIL_HEIGHT = 360 };

bool player_set(Player *player, const char *name, const char *value, Error *error)
{
    const Option *for_play = option_find(play_options, name);
    if (for_play ? !option_set(for_play, player->options, value, error)
                 : !z486xl_config_set(player->config, name, value, error))
        return false;
    machine_set_gamma(player->session->machine, !player->config->no_gamma);
    machine_set_upscale(player->session->machine, player->config->upscale);
    machine_set_loudness(player->session->machine, player->options->loudness);
    return true;
}

bool player_reconfigure(Player *player, Error *error)
{
    Config *wanted = player->config, config = *machine_config(player->session->machine);
    config.timing = wanted->timing;
    config.cpu_mhz = wanted->cpu_mhz;
    config.sst_mhz = wanted->sst_mhz;
    return session_change_config(player->session, &config, error);
}

void player_keep(Player *player, const char *name, const char *value)
{
    Error error;
    if (player->settings && !settings_keep(player->settings, name, value, &error))
        log_alert(session_log(player->session), "the change lasts for this run only: %s",
                  error.message);
}

void player_restart(Player *player)
{
    const Config *running = machine_config(player->session->machine);
    Config *config = player->config;
    memcpy(config->cd, running->cd, sizeof config->cd);
    memcpy(config->floppy, running->floppy, sizeof config->floppy);
    config->start_time += (int64_t)(player->session->elapsed / CLOCK_HZ);
    player->restarts = true;
    session_stop(player->session, STOP_QUIT);
}

char *player_slot_path(const Player *player, int slot)
{
    const char *quick = player->quick_state;
    if (slot == QUICK_SLOT)
        return alloc_string(quick);
    int stem = (int)path_stem_length(quick, strlen(quick), ".state");
    return alloc_printf("%.*s.%d.state", stem, quick, slot);
}

char *player_slot_picture(const Player *player, int slot)
{
    char *state = player_slot_path(player, slot), *picture = alloc_printf("%s.png", state);
    bool fits = file_exists(state) && file_modified_ns(picture) >= file_modified_ns(state);
    free(state);
    if (fits)
        return picture;
    free(picture);
    return NULL;
}

/* A slot without its picture still loads, so a failure is only logged. */
static void save_thumbnail(Session *session, const char *state)
{
    char *path = alloc_printf("%s.png", state);
    Frame frame = session_frame(session);
    Frame thumbnail = picture_resize(&frame, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
    Error error;
    if (!session_check_output(session, path, OUTPUT_PNG, &error) ||
        !picture_write_png(&thumbnail, path, &error))
        log_line(session_log(session), "%s", error.message);
    free((void *)thumbnail.pixels);
    free(path);
}

bool player_save(Player *player, int slot, Error *error)
{
    char *path = player_slot_path(player, slot);
    bool ok = session_save_state(player->session, path, error);
    if (ok) {
        save_thumbnail(player->session, path);
        player->notice = slot == QUICK_SLOT ? phrase("Saved in the quick slot")
                                            : phrase("Saved in slot %d", slot);
    }
    free(path);
    return ok;
}

bool player_load(Player *player, int slot, Error *error)
{
    char *path = player_slot_path(player, slot);
    bool ok = session_load_state(player->session, path, error);
    if (ok) {
        session_input(player->session, (Input){.kind = INPUT_RELEASE_ALL});
        player->starts_dos = false;
        player->notice =
            slot == QUICK_SLOT ? phrase("Loaded the quick slot") : phrase("Loaded slot %d", slot);
    }
    free(path);
    return ok;
}
