/* SDL2, which is loaded only for a window or a sound device. sdl.Init() is SDL_Init(). */
#pragma once

#include <SDL.h>

#include "base/host/library.h"

// clang-format off
#define SDL_FUNCTIONS(X) \
    X(SDL_, CloseAudioDevice) X(SDL_, CreateRenderer) X(SDL_, CreateTexture) \
    X(SDL_, CreateWindow) X(SDL_, Delay) X(SDL_, DestroyRenderer) X(SDL_, DestroyTexture) \
    X(SDL_, DestroyWindow) X(SDL_, GameControllerClose) X(SDL_, GameControllerGetAttached) \
    X(SDL_, GameControllerGetAxis) X(SDL_, GameControllerGetButton) X(SDL_, GameControllerOpen) \
    X(SDL_, GL_GetCurrentContext) X(SDL_, GL_GetProcAddress) \
    X(SDL_, GetCurrentDisplayMode) X(SDL_, GetCurrentVideoDriver) X(SDL_, GetDisplayUsableBounds) \
    X(SDL_, GetError) X(SDL_, GetRelativeMouseMode) X(SDL_, GetRendererOutputSize) \
    X(SDL_, GetTicks) X(SDL_, GetWindowDisplayIndex) X(SDL_, GetWindowFlags) \
    X(SDL_, GetWindowSize) X(SDL_, GetWindowTitle) X(SDL_, HasEvent) X(SDL_, Init) \
    X(SDL_, InitSubSystem) X(SDL_, IsGameController) X(SDL_, LockAudioDevice) \
    X(SDL_, NumJoysticks) X(SDL_, OpenAudioDevice) X(SDL_, PauseAudioDevice) X(SDL_, PollEvent) \
    X(SDL_, PumpEvents) X(SDL_, QueryTexture) X(SDL_, Quit) X(SDL_, RenderClear) \
    X(SDL_, RenderCopy) X(SDL_, RenderPresent) X(SDL_, SetHint) X(SDL_, SetRelativeMouseMode) \
    X(SDL_, SetRenderDrawColor) X(SDL_, SetRenderTarget) X(SDL_, SetTextureBlendMode) \
    X(SDL_, SetTextureScaleMode) X(SDL_, SetWindowFullscreen) X(SDL_, SetWindowKeyboardGrab) \
    X(SDL_, SetWindowMinimumSize) X(SDL_, SetWindowSize) X(SDL_, SetWindowTitle) \
    X(SDL_, ShowCursor) X(SDL_, StopTextInput) X(SDL_, UnlockAudioDevice) X(SDL_, UpdateTexture) \
    X(SDL_, free)
// clang-format on

typedef struct SdlLibrary {
    SDL_FUNCTIONS(LIBRARY_POINTER)
} SdlLibrary;

/* There is one for the process, as with all of SDL's own state. */
extern SdlLibrary sdl;

/* Must succeed before any other call. It may be repeated. */
bool sdl_load(Error *error);
