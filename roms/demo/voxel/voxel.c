/*
 * The voxel terrain: a frame from start to end.
 *
 * A frame is computed in RAM and only then copied to the display, so the two can be timed apart.
 */
#include "gfx/fixed.h"
#include "gfx/rate.h"
#include "pc/io.h"
#include "pc/timer.h"
#include "play.h"
#include "scene.h"
#include "voodoo/lfb.h"
#include "voxel/render.h"

enum { CRUISING_HEIGHT = 190 << 8, CLEARANCE = 50 << 8, SWEEP_MS = 4000 };

typedef struct Times {
    uint32_t computing_us, bus_us;
} Times;

typedef struct State {
    Play play;
    Rate rate;
    Display display;
    Eye eye;
    int32_t wanted_height;
    bool steered, sweeping;
    uint32_t sweep_start_ms;
    Times shown;
} State;

static Terrain terrain;
static Colour palette[256];
static Shades shades[DISPLAYS];
static Canvas canvas;

static void take_off(State *state)
{
    state->eye = (Eye){.x = 40u << CELL_SHIFT, .height = CRUISING_HEIGHT, .yaw = DEGREES(20)};
    state->wanted_height = CRUISING_HEIGHT;
    state->steered = false;
}

/* It flies at 32 cells a second, and climbs by itself over whatever lies ahead. */
static void fly(State *state)
{
    const Play *play = &state->play;
    Eye *eye = &state->eye;
    state->steered |= play->right != 0;
    eye->yaw +=
        state->steered ? 10 * play->right : scale(2 * play->step_ms, sine(3 * play->age_ms));
    uint32_t cell_x = sine(eye->yaw) * (1 << (CELL_SHIFT - ONE_BITS));
    uint32_t cell_z = cosine(eye->yaw) * (1 << (CELL_SHIFT - ONE_BITS));
    eye->x += ((int32_t)cell_x >> 5) * play->step_ms;
    eye->z += ((int32_t)cell_z >> 5) * play->step_ms;

    state->wanted_height = clamp(state->wanted_height + 24 * play->up, CLEARANCE, HIGHEST_EYE);
    int32_t height = state->wanted_height;
    for (int ahead = 0; ahead <= 48; ahead += 8) {
        uint32_t cell = cell_at(eye->x + ahead * cell_x, eye->z + ahead * cell_z);
        height = max(height, terrain.heights[cell] * 256 + CLEARANCE);
    }
    eye->height += (height - eye->height) * max(play->step_ms, abs(play->up)) / 600;

    uint32_t swept_ms = (timer_ms() - state->sweep_start_ms) % SWEEP_MS;
    eye->range = state->sweeping ? RANGE * swept_ms / SWEEP_MS : RANGE;
}

/* In the font that suits the display. Rows below 0 count from the bottom. Returns the next column.
 */
static int print(Display display, int column, int row, Tint tint, const char *text)
{
    int height = display == DISPLAY_VGA ? SMALL_FONT_HEIGHT : FONT_HEIGHT;
    int top = row * (height + 2) + (row < 0 ? canvas_height(display) - 2 : 4);
    const Pixel *tints = shades[display].tints;
    for (; *text; text++, column++) {
        uint8_t glyph = *text;
        const uint8_t *rows = display == DISPLAY_VGA ? bios_small_font[glyph] : bios_font[glyph];
        for (int y = top; y < top + height; y++) {
            int x = column * FONT_WIDTH + FONT_WIDTH / 2;
            for (uint8_t bits = *rows++; bits; bits <<= 1, x++) {
                if (bits & 0x80) {
                    canvas_put(&canvas, display, x, y, tints[tint]);
                    canvas_put(&canvas, display, x + 1, y + 1, tints[TINT_SHADOW]);
                }
            }
        }
    }
    return column;
}

static void print_text(const State *state)
{
    Display display = state->display;
    print(display, 0, 0, TINT_KEY, rate_now(&state->rate).text);
    print(display, 10, 0, TINT_TEXT,
          display == DISPLAY_VGA ? "320x240 on the VGA" : "640x480 through the Voodoo's LFB");
    print(display, 0, 1, TINT_COMPUTING,
          format("computing %s", format_us(state->shown.computing_us).text).text);
    print(display, 20, 1, TINT_BUS, format("bus %s", format_us(state->shown.bus_us).text).text);

    static const char *const keys[][2] = {{"Arrows", " fly"},      {"V", " display"},
                                          {"F", " front to back"}, {"Space", " pause"},
                                          {"Home", " restart"},    {"Esc", " menu"}};
    for (int i = 0, column = 0; i < COUNT(keys); i++) {
        int row = i / 3 - 2;
        column = print(display, i % 3 ? column + 2 : 0, row, TINT_KEY, keys[i][0]);
        column = print(display, column, row, TINT_TEXT, keys[i][1]);
    }
}

static void cross_the_bus(Display display)
{
    if (display == DISPLAY_VOODOO) {
        lfb_write(canvas.rows[0]);
        return;
    }
    for (int plane = 0; plane < VGA_PLANES; plane++) {
        vga_select_plane(plane);
        copy_dwords(vga_hidden_page(), canvas.planes[plane], sizeof canvas.planes[plane] / 4);
    }
}

/* Waiting for the retrace is in neither time. */
static Times draw_frame(const State *state)
{
    Display display = state->display;
    Times times;
    uint32_t start = timer_us();
    shades_ripple(&shades[display], state->play.age_ms);
    render(&canvas, display, &terrain, &shades[display], &state->eye);
    print_text(state);
    times.computing_us = timer_us() - start;

    if (display == DISPLAY_VOODOO)
        voodoo_wait();
    start = timer_us();
    cross_the_bus(display);
    times.bus_us = timer_us() - start;

    if (display == DISPLAY_VOODOO)
        voodoo_swap();
    else
        vga_flip();
    return times;
}

static void open_display(State *state, Display display)
{
    if (display == DISPLAY_VOODOO) {
        voodoo_open();
        lfb_open();
    } else {
        vga_open(VGA_MODE_X, palette, COUNT(palette));
    }
    state->display = display;
    state->rate = rate_start();
}

static void close_display(Display display)
{
    if (display == DISPLAY_VOODOO)
        voodoo_close();
    else
        vga_close();
}

/* False once Esc is pressed. */
static bool read_keys(State *state)
{
    for (Key key; (key = play_take_key(&state->play)) != KEY_NONE;) {
        if (key == KEY_ESCAPE)
            return false;
        if (key == KEY_HOME)
            take_off(state);
        if (key == KEY_F) {
            state->sweeping = !state->sweeping;
            state->sweep_start_ms = timer_ms();
        }
        if (key == KEY_V && voodoo_found()) {
            close_display(state->display);
            open_display(state, state->display == DISPLAY_VGA ? DISPLAY_VOODOO : DISPLAY_VGA);
        }
    }
    return true;
}

static void prepare(void)
{
    terrain_build(&terrain);
    shades_choose_palette(palette);
    for (Display display = 0; display < DISPLAYS; display++)
        shades_build(&shades[display], display, palette);
}

static Line run(void)
{
    State state = {.play = play_start()};
    take_off(&state);
    open_display(&state, DISPLAY_VGA);
    do {
        play_advance(&state.play);
        fly(&state);
        Times times = draw_frame(&state);
        if (rate_count(&state.rate))
            state.shown = times;
    } while (read_keys(&state));

    Line summary =
        format("%s; lately computing %s, bus %s", rate_summary(&state.rate).text,
               format_us(state.shown.computing_us).text, format_us(state.shown.bus_us).text);
    close_display(state.display);
    return summary;
}

const Scene voxel_scene = {
    .name = "Voxel terrain",
    .summary = "Drawn by the CPU, for the VGA or the Voodoo",
    .keys = "The arrows fly, V changes the display, and F shows the drawing order.",
    .prepare = prepare,
    .run = run,
};
