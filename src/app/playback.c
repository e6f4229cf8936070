#include "app/playback.h"

#include <stdlib.h>

#include "app/sdl.h"
#include "app/stretcher.h"
#include "base/alloc.h"

enum { DEVICE_FRAMES = 512 };

struct Playback {
    SDL_AudioDeviceID device;
    Stretcher stretcher; /* under the device's lock */
};

static void fill_device(void *stretcher, Uint8 *stream, int bytes)
{
    stretcher_read(stretcher, (int16_t *)stream, bytes / (STEREO_SIDES * sizeof(int16_t)));
}

Playback *playback_open(Log *log)
{
    Error error;
    if (!sdl_load(&error)) {
        log_alert(log, "%s, so nothing will be heard", error.message);
        return NULL;
    }
    Playback *playback = alloc_zeroed(sizeof *playback);
    SDL_AudioSpec format = {.freq = Z486XL_SOUND_HZ,
                            .format = AUDIO_S16SYS,
                            .channels = STEREO_SIDES,
                            .samples = DEVICE_FRAMES,
                            .callback = fill_device,
                            .userdata = &playback->stretcher};
    if (sdl.InitSubSystem(SDL_INIT_AUDIO) != 0 ||
        !(playback->device = sdl.OpenAudioDevice(NULL, false, &format, NULL, 0))) {
        log_alert(log, "there is no sound device (%s), so nothing will be heard", sdl.GetError());
        free(playback);
        return NULL;
    }
    sdl.PauseAudioDevice(playback->device, false);
    return playback;
}

void playback_close(Playback *playback)
{
    sdl.CloseAudioDevice(playback->device);
    free(playback);
}

void playback_write(Playback *playback, const int16_t *samples, size_t frames)
{
    sdl.LockAudioDevice(playback->device);
    stretcher_write(&playback->stretcher, samples, frames);
    sdl.UnlockAudioDevice(playback->device);
}
