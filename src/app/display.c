#include "app/display.h"

#include <SDL.h>
#include <stdlib.h>

#include "app/overlay.h"
#include "base/alloc.h"

enum { ASPECT_WIDTH = 4, ASPECT_HEIGHT = 3, BASE_WIDTH = 320, BASE_HEIGHT = 240, USUAL_HZ = 60 };

struct Display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture, *enlarged, *panel;
    Scaling scaling;

    /* What is on the screen. */
    uint32_t *pixels;
    size_t pixel_bytes;
    char *message;
    Overlay overlay;
};

/* 1280 x 960 where the desktop has room, and else less. From then on only the user resizes it. */
static int first_scale(void)
{
    SDL_Rect desktop;
    int fits = SDL_GetDisplayUsableBounds(0, &desktop) == 0
                   ? MIN(desktop.w / BASE_WIDTH, desktop.h * 9 / 10 / BASE_HEIGHT)
                   : 0;
    return MIN(MAX(fits, 2), 4);
}

Display *display_open(const PlayOptions *options, Error *error)
{
    Display *display = alloc_zeroed(sizeof *display);
    display->scaling = options->scaling;
    display->message = alloc_string("");
    int scale = first_scale();
    display->window =
        SDL_CreateWindow("z486xl", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         scale * BASE_WIDTH, scale * BASE_HEIGHT,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                             (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    /* No vsync: waiting for it would take the guest's time. */
    if (display->window)
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_TARGETTEXTURE);
    if (!display->renderer) {
        error_set(error, "cannot open a window: %s", SDL_GetError());
        display_close(display);
        return NULL;
    }
    SDL_SetWindowMinimumSize(display->window, BASE_WIDTH, BASE_HEIGHT);
    return display;
}

void display_close(Display *display)
{
    if (display->renderer)
        SDL_DestroyRenderer(display->renderer);
    if (display->window)
        SDL_DestroyWindow(display->window);
    free(display->pixels);
    free(display->message);
    free(display);
}

/* Returns whether the texture had to be made anew. */
static bool size_texture(Display *display, SDL_Texture **texture, Uint32 format, int access,
                         int width, int height)
{
    int old_width, old_height;
    if (*texture && SDL_QueryTexture(*texture, NULL, NULL, &old_width, &old_height) == 0 &&
        old_width == width && old_height == height)
        return false;
    SDL_DestroyTexture(*texture);
    *texture = SDL_CreateTexture(display->renderer, format, access, width, height);
    return true;
}

static bool update_picture(Display *display, const Frame *frame)
{
    size_t bytes = sizeof *frame->pixels * frame->width * frame->height;
    bool resized = size_texture(display, &display->picture, SDL_PIXELFORMAT_RGB888,
                                SDL_TEXTUREACCESS_STREAMING, (int)frame->width, (int)frame->height);
    if (!resized && bytes == display->pixel_bytes && !memcmp(display->pixels, frame->pixels, bytes))
        return false;
    display->pixels = memcpy(alloc_resize(display->pixels, bytes), frame->pixels, bytes);
    display->pixel_bytes = bytes;
    SDL_UpdateTexture(display->picture, NULL, frame->pixels,
                      (int)(frame->width * sizeof *frame->pixels));
    return true;
}

static bool update_panel(Display *display, const char *message)
{
    bool fresh = size_texture(display, &display->panel, SDL_PIXELFORMAT_ARGB8888,
                              SDL_TEXTUREACCESS_STREAMING, OVERLAY_WIDTH, OVERLAY_HEIGHT);
    if (!fresh && strcmp(display->message, message) == 0)
        return false;
    free(display->message);
    display->message = alloc_string(message);
    overlay_draw(&display->overlay, message);
    SDL_UpdateTexture(display->panel, NULL, display->overlay.pixels,
                      OVERLAY_WIDTH * sizeof(uint32_t));
    SDL_SetTextureBlendMode(display->panel, SDL_BLENDMODE_BLEND);
    return true;
}

static SDL_Rect picture_area(const Display *display)
{
    int width, height;
    SDL_GetRendererOutputSize(display->renderer, &width, &height);
    int unit = MIN(width / ASPECT_WIDTH, height / ASPECT_HEIGHT);
    SDL_Rect area = {.w = unit * ASPECT_WIDTH, .h = unit * ASPECT_HEIGHT};
    area.x = (width - area.w) / 2;
    area.y = (height - area.h) / 2;
    return area;
}

static void copy(Display *display, SDL_Texture *texture, SDL_ScaleMode mode, const SDL_Rect *to)
{
    SDL_SetTextureScaleMode(texture, mode);
    SDL_RenderCopy(display->renderer, texture, NULL, to);
}

/*
 * Sharp scaling repeats pixels a whole number of times and blends only the rest of the way, so that
 * all pixels look the same size.
 */
static void draw_picture(Display *display, const Frame *frame, const SDL_Rect *area)
{
    int width = (int)frame->width, height = (int)frame->height;
    int sharp_width = MAX(area->w / width, 1) * width;
    int sharp_height = MAX(area->h / height, 1) * height;
    if (display->scaling == SCALING_SMOOTH || (sharp_width == width && sharp_height == height)) {
        copy(display, display->picture, SDL_ScaleModeLinear, area);
    } else if (sharp_width == area->w && sharp_height == area->h) {
        copy(display, display->picture, SDL_ScaleModeNearest, area);
    } else {
        size_texture(display, &display->enlarged, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                     sharp_width, sharp_height);
        SDL_SetRenderTarget(display->renderer, display->enlarged);
        copy(display, display->picture, SDL_ScaleModeNearest, NULL);
        SDL_SetRenderTarget(display->renderer, NULL);
        copy(display, display->enlarged, SDL_ScaleModeLinear, area);
    }
}

static void draw_panel(Display *display, const SDL_Rect *area)
{
    enum { MARGIN = 8 };
    int scale = MAX(area->w / (BASE_WIDTH * 3 / 2), 1);
    SDL_Rect from = {.w = display->overlay.width, .h = display->overlay.height};
    SDL_Rect to = {area->x + MARGIN * scale, area->y + area->h - (from.h + MARGIN) * scale,
                   from.w * scale, from.h * scale};
    SDL_RenderCopy(display->renderer, display->panel, &from, &to);
}

bool display_show(Display *display, const Frame *frame, const char *message)
{
    if (SDL_GetWindowFlags(display->window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED) ||
        !frame->width || !frame->height)
        return false;
    bool changed = update_picture(display, frame);
    changed |= update_panel(display, message);
    if (!changed)
        return false;

    SDL_Rect area = picture_area(display);
    SDL_SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(display->renderer);
    draw_picture(display, frame, &area);
    if (*message)
        draw_panel(display, &area);
    SDL_RenderPresent(display->renderer);
    return true;
}

void display_invalidate(Display *display)
{
    SDL_DestroyTexture(display->picture);
    SDL_DestroyTexture(display->enlarged);
    SDL_DestroyTexture(display->panel);
    display->picture = display->enlarged = display->panel = NULL;
}

void display_set_title(Display *display, const char *title)
{
    if (strcmp(SDL_GetWindowTitle(display->window), title) != 0)
        SDL_SetWindowTitle(display->window, title);
}

void display_leave_fullscreen(Display *display)
{
    SDL_SetWindowFullscreen(display->window, 0);
}

void display_toggle_fullscreen(Display *display)
{
    bool full = SDL_GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(display->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

Scaling display_toggle_scaling(Display *display)
{
    display_invalidate(display);
    return display->scaling = display->scaling == SCALING_SHARP ? SCALING_SMOOTH : SCALING_SHARP;
}

unsigned display_refresh_hz(const Display *display)
{
    SDL_DisplayMode mode;
    bool known = SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) == 0;
    return known && mode.refresh_rate > 0 ? (unsigned)mode.refresh_rate : USUAL_HZ;
}
