/* What users type: scripts, recordings, settings, and a game's HMISET.CFG. No script is run. */
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"
#include "app/settings.h"
#include "debug/debugger_commands.h"
#include "guest.h"
#include "session/recording.h"
#include "session/script.h"

enum { SCRIPT, RECORDING, SETTINGS, HMI, PARSERS };

static Machine *machine; /* which a recording is compared with; it never runs */

static void prepare(Seeds *seeds)
{
    guest_prepare();
    machine = guest_until_exit();
    seed_add_text(seeds, SCRIPT,
                  "\xEF\xBB\xBFwait 1.5ms # a remark\r\nwait-text \"C:\\\\>\" 30s\n"
                  "type \"Dir\\r\\n\\t\"\rkey ctrl+alt+del 2min\nscreenshot a.png\n"
                  "load-state \"a b\"\ncd none\nhelp\nquit");
    seed_add_text(seeds, RECORDING,
                  "# z486xl recording 1 from clock 0\n# with disk 0123\n# with timing fast\n"
                  "wait 100clk\nkey-down shift+a\nwait 2us\n"
                  "key-up a\nmouse -3 4 1\njoystick 100 -100 15\nrelease-all\nreset\nquit\n");
#ifdef HAVE_INIH
    seed_add_text(seeds, SETTINGS,
                  "version = 1\r\n[machine]\n timing = fast ; a remark\ncpu-mhz = 200\n"
                  "set = sst.rob=32\ngeometry = 10/16/63\ndate = 1996-11-14T20:30:00\n"
                  "cd = \"a b.cue\"\n--no-write = yes\nscaling: smooth\npad = a=ctrl+c\nkey = "
                  "w=up\nvolume = 3\n");
#endif
    seed_add_text(seeds, HMI,
                  "[DIGITAL]\r\nDeviceName = Sound Blaster 16\r\nDeviceIRQ = 9\r\nDeviceDMA = 7\r\n"
                  "DevicePort = 0x240\r\n[MIDI]\r\nDevicePort = 0x330\r\n");
}

static bool take_any(UNUSED void *user, UNUSED const char *line, UNUSED const Statement *statement,
                     UNUSED Error *error)
{
    return true;
}

static bool read_recording(const char *path, Error *error)
{
    InputLog log = {0};
    Clock length;
    bool ok = recording_read(path, machine, &log, &length, error);
    input_log_free(&log);
    return ok;
}

static bool read_settings(const char *path, Error *error)
{
    Config config;
    config_init(&config);
    PlayOptions play = {0};
    if (!settings_read(path, &config, &play, error))
        return false;
    /* Whatever file can be read must still be readable after the menu has changed it. */
    must(settings_keep(path, "volume", "7", error) && settings_read(path, &config, &play, error) &&
             (play.loudness.volume == 7 || error_set(error, "the new volume was not kept")),
         error);
    return config_check(&config, error);
}

static bool read_hmi(const char *path, Error *error)
{
    Node *game = node_create("GAME", "GAME", true);
    node_append(game, node_from_host(path, 0));
    bool ok = hmi_agree(&(Build){0}, game, error);
    node_free(game);
    return ok;
}

static bool run(Bytes input)
{
    unsigned parser = take_number(&input, 1) % PARSERS;
    Path path = file_of(parser == HMI ? "HMISET.CFG" : "text", input);
    Error error;
    switch (parser) {
    case SCRIPT: return script_read(path.text, &all_commands, take_any, NULL, &error);
    case RECORDING: return read_recording(path.text, &error);
    case SETTINGS: return read_settings(path.text, &error);
    default: return read_hmi(path.text, &error);
    }
}

const FuzzTarget fuzz_text = {prepare, run, .max_bytes = 10000, .quick_runs = 2000};
