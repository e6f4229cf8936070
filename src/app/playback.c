#include "app/playback.h"

#include <SDL.h>
#include <stdlib.h>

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
    Playback *playback = alloc_zeroed(sizeof *playback);
    SDL_AudioSpec format = {.freq = Z486XL_SOUND_HZ,
                            .format = AUDIO_S16SYS,
                            .channels = STEREO_SIDES,
                            .samples = DEVICE_FRAMES,
                            .callback = fill_device,
                            .userdata = &playback->stretcher};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0 ||
        !(playback->device = SDL_OpenAudioDevice(NULL, false, &format, NULL, 0))) {
        log_alert(log, "there is no sound device (%s), so nothing will be heard", SDL_GetError());
        free(playback);
        return NULL;
    }
    SDL_PauseAudioDevice(playback->device, false);
    return playback;
}

void playback_close(Playback *playback)
{
    SDL_CloseAudioDevice(playback->device);
    free(playback);
}

void playback_write(Playback *playback, const int16_t *samples, size_t frames)
{
    SDL_LockAudioDevice(playback->device);
    stretcher_write(&playback->stretcher, samples, frames);
    SDL_UnlockAudioDevice(playback->device);
}
