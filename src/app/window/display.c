#include "app/window/display.h"

#include <stdlib.h>

#include "app/sdl.h"
#include "base/alloc.h"

enum { ASPECT_WIDTH = 4, ASPECT_HEIGHT = 3, BASE_WIDTH = 320, BASE_HEIGHT = 240, USUAL_HZ = 60 };

struct Display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture, *enlarged, *panel;
    Scaling scaling;
    uint32_t window_scale;

    /* What is on the screen. */
    uint32_t *pixels;
    size_t pixel_bytes;
};

/* 1280 x 960 where the desktop has room, and else less. From then on only the user resizes it. */
static int scale_of(const PlayOptions *options)
{
    if (options->window_scale)
        return (int)options->window_scale;
    SDL_Rect desktop;
    int fits = sdl.GetDisplayUsableBounds(0, &desktop) == 0
                   ? MIN(desktop.w / BASE_WIDTH, desktop.h * 9 / 10 / BASE_HEIGHT)
                   : 0;
    return MIN(MAX(fits, 2), 4);
}

/* Of the renderer that was made last. These are the names of Mesa's drivers that use the CPU. */
static bool opengl_is_emulated(void)
{
    enum { GL_RENDERER = 0x1F01 };
    const char *(*get_string)(unsigned) =
        sdl.GL_GetCurrentContext() ? sdl.GL_GetProcAddress("glGetString") : NULL;
    const char *name = get_string ? get_string(GL_RENDERER) : NULL;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

/*
 * No vsync: waiting for it would take the guest's time. Without a graphics card, SDL's own renderer
 * shows a frame in a quarter to a twentieth of OpenGL's time, but only X11 lets it do without.
 */
static SDL_Renderer *create_renderer(SDL_Window *window)
{
    SDL_Renderer *renderer = sdl.CreateRenderer(window, -1, SDL_RENDERER_TARGETTEXTURE);
    if (!renderer || strcmp(sdl.GetCurrentVideoDriver(), "x11") != 0 ||
        getenv(SDL_HINT_RENDER_DRIVER) || !opengl_is_emulated())
        return renderer;
    sdl.DestroyRenderer(renderer);
    sdl.SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return sdl.CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE | SDL_RENDERER_TARGETTEXTURE);
}

Display *display_open(const PlayOptions *options, Error *error)
{
    Display *display = alloc_zeroed(sizeof *display);
    display->scaling = options->scaling;
    display->window_scale = options->window_scale;
    int scale = scale_of(options);
    display->window =
        sdl.CreateWindow("z486xl", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         scale * BASE_WIDTH, scale * BASE_HEIGHT,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                             (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    if (display->window)
        display->renderer = create_renderer(display->window);
    if (!display->renderer) {
        error_set(error, "cannot open a window: %s", sdl.GetError());
        display_close(display);
        return NULL;
    }
    sdl.SetWindowMinimumSize(display->window, BASE_WIDTH, BASE_HEIGHT);
    return display;
}

void display_close(Display *display)
{
    if (display->renderer)
        sdl.DestroyRenderer(display->renderer);
    if (display->window)
        sdl.DestroyWindow(display->window);
    free(display->pixels);
    free(display);
}

/* Returns whether the texture had to be made anew. */
static bool size_texture(Display *display, SDL_Texture **texture, Uint32 format, int access,
                         int width, int height)
{
    int old_width, old_height;
    if (*texture && sdl.QueryTexture(*texture, NULL, NULL, &old_width, &old_height) == 0 &&
        old_width == width && old_height == height)
        return false;
    sdl.DestroyTexture(*texture);
    *texture = sdl.CreateTexture(display->renderer, format, access, width, height);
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
    sdl.UpdateTexture(display->picture, NULL, frame->pixels,
                      (int)(frame->width * sizeof *frame->pixels));
    return true;
}

static SDL_Rect drawn_part(const Canvas *canvas)
{
    return (SDL_Rect){canvas->drawn.x, canvas->drawn.y, canvas->drawn.width, canvas->drawn.height};
}

static void update_panel(Display *display, const Canvas *canvas, bool changed)
{
    SDL_Rect part = drawn_part(canvas);
    if (SDL_RectEmpty(&part))
        return;
    changed |= size_texture(display, &display->panel, SDL_PIXELFORMAT_ARGB8888,
                            SDL_TEXTUREACCESS_STREAMING, canvas->pixel_width, canvas->pixel_height);
    if (!changed)
        return;
    sdl.UpdateTexture(display->panel, &part,
                      canvas->pixels + (size_t)part.y * canvas->pixel_width + part.x,
                      canvas->pixel_width * (int)sizeof(Colour));
    sdl.SetTextureBlendMode(display->panel, SDL_BLENDMODE_BLEND);
}

bool display_fit(const Display *display, Canvas *canvas)
{
    int width, height;
    sdl.GetRendererOutputSize(display->renderer, &width, &height);
    return canvas_resize(canvas, MAX(width, 1), MAX(height, 1));
}

void display_to_pixels(const Display *display, int *x, int *y)
{
    int width, height, pixel_width, pixel_height;
    sdl.GetWindowSize(display->window, &width, &height);
    sdl.GetRendererOutputSize(display->renderer, &pixel_width, &pixel_height);
    *x = *x * pixel_width / MAX(width, 1);
    *y = *y * pixel_height / MAX(height, 1);
}

static SDL_Rect picture_area(const Display *display)
{
    int width, height;
    sdl.GetRendererOutputSize(display->renderer, &width, &height);
    int unit = MIN(width / ASPECT_WIDTH, height / ASPECT_HEIGHT);
    SDL_Rect area = {.w = unit * ASPECT_WIDTH, .h = unit * ASPECT_HEIGHT};
    area.x = (width - area.w) / 2;
    area.y = (height - area.h) / 2;
    return area;
}

static void copy(Display *display, SDL_Texture *texture, SDL_ScaleMode mode, const SDL_Rect *to)
{
    sdl.SetTextureScaleMode(texture, mode);
    sdl.RenderCopy(display->renderer, texture, NULL, to);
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
        sdl.SetRenderTarget(display->renderer, display->enlarged);
        copy(display, display->picture, SDL_ScaleModeNearest, NULL);
        sdl.SetRenderTarget(display->renderer, NULL);
        copy(display, display->enlarged, SDL_ScaleModeLinear, area);
    }
}

bool display_show(Display *display, const Frame *frame, const Canvas *canvas, bool canvas_changed)
{
    static const uint32_t black;
    const Frame blank = {1, 1, &black};
    if (sdl.GetWindowFlags(display->window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) {
        display_invalidate(display);
        return false;
    }
    if (!frame->width || !frame->height)
        frame = &blank;
    if (!update_picture(display, frame) && !canvas_changed)
        return false;
    update_panel(display, canvas, canvas_changed);

    SDL_Rect area = picture_area(display), part = drawn_part(canvas);
    sdl.SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    sdl.RenderClear(display->renderer);
    draw_picture(display, frame, &area);
    if (!SDL_RectEmpty(&part))
        sdl.RenderCopy(display->renderer, display->panel, &part, &part);
    sdl.RenderPresent(display->renderer);
    return true;
}

void display_invalidate(Display *display)
{
    sdl.DestroyTexture(display->picture);
    sdl.DestroyTexture(display->enlarged);
    sdl.DestroyTexture(display->panel);
    display->picture = display->enlarged = display->panel = NULL;
}

void display_set_title(Display *display, const char *title)
{
    if (strcmp(sdl.GetWindowTitle(display->window), title) != 0)
        sdl.SetWindowTitle(display->window, title);
}

bool display_is_fullscreen(const Display *display)
{
    return sdl.GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN;
}

void display_follow(Display *display, const PlayOptions *options)
{
    if (options->fullscreen != display_is_fullscreen(display))
        sdl.SetWindowFullscreen(display->window,
                                options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    if (options->window_scale != display->window_scale) {
        int scale = scale_of(options);
        sdl.SetWindowSize(display->window, scale * BASE_WIDTH, scale * BASE_HEIGHT);
    }
    if (options->scaling != display->scaling)
        display_invalidate(display);
    display->window_scale = options->window_scale;
    display->scaling = options->scaling;
}

void display_grab_keyboard(Display *display, bool grabbed)
{
    sdl.SetWindowKeyboardGrab(display->window, grabbed);
    sdl.ShowCursor(!grabbed);
}

unsigned display_refresh_hz(const Display *display)
{
    SDL_DisplayMode mode;
    bool known = sdl.GetCurrentDisplayMode(sdl.GetWindowDisplayIndex(display->window), &mode) == 0;
    return known && mode.refresh_rate > 0 ? (unsigned)mode.refresh_rate : USUAL_HZ;
}
