#include "app/audio.h"

#include <stdlib.h>

#include "app/playback.h"
#include "app/wav.h"
#include "base/alloc.h"
#include "sound/midi_synth.h"

struct Audio {
    Machine *machine;
    Playback *playback; /* either may be NULL */
    Wav *wav;
};

static void take_sound(void *user, const int16_t *samples, size_t frames)
{
    Audio *audio = user;
    if (audio->playback)
        playback_write(audio->playback, samples, frames);
    if (audio->wav)
        wav_write(audio->wav, samples, frames);
}

Audio *audio_open(Machine *machine, bool play, const char *wav_path, Error *error)
{
    const char *font = machine_config(machine)->sound_font;
    if (*font && (play || *wav_path) && !midi_synth_check_font(font, error))
        return NULL;
    Wav *wav = NULL;
    if (*wav_path && !(wav = wav_open(wav_path, error)))
        return NULL;
    Audio *audio = alloc_zeroed(sizeof *audio);
    *audio = (Audio){machine, play ? playback_open(machine_log(machine)) : NULL, wav};
    if (audio->playback || wav)
        z486xl_machine_listen(machine, take_sound, audio);
    return audio;
}

void audio_set_loudness(Audio *audio, Loudness loudness)
{
    machine_set_loudness(audio->machine, loudness);
}

bool audio_close(Audio *audio, Error *error)
{
    z486xl_machine_listen(audio->machine, NULL, NULL);
    if (audio->playback)
        playback_close(audio->playback);
    bool ok = !audio->wav || wav_close(audio->wav, error);
    free(audio);
    return ok;
}
