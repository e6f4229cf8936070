#include "voxel/shades.h"

#include "gfx/fixed.h"

static const Colour haze = {196, 212, 228}, zenith = {56, 112, 204};
static const Colour tints[TINTS] = {
    {8, 16, 32}, {240, 244, 248}, {255, 224, 150}, {140, 255, 160}, {255, 168, 144}};

static Colour blend(Colour from, Colour to, int32_t share)
{
    return (Colour){mix(from.r, to.r, share), mix(from.g, to.g, share), mix(from.b, to.b, share)};
}

/* Thin fog needs many colours. In thick fog they have run together, and a few will do. */
void shades_choose_palette(Colour palette[256])
{
    static const struct {
        int fog, cover_step, lights;
    } stages[] = {
        {0, 1, 6}, {ONE / 6, 1, 3}, {ONE / 3, 2, 4}, {ONE / 2, 2, 3}, {ONE * 7 / 10, 3, 2}};

    int count = 0;
    for (Tint tint = 0; tint < TINTS; tint++)
        palette[count++] = tints[tint];
    for (int i = 0; i < COUNT(stages); i++) {
        for (int cover = 0; cover < COVERS; cover += stages[i].cover_step) {
            for (int n = 0; n < stages[i].lights; n++) {
                int light = LIGHTS * (2 * n + 1) / (2 * stages[i].lights);
                palette[count++] = blend(terrain_colour(cover, light), haze, stages[i].fog);
            }
        }
    }
    for (int i = 1; i <= 4; i++)
        palette[count++] = blend(haze, terrain_colour(COVERS / 2, LIGHTS / 2), ONE * i / 20);
    for (int i = 0, rest = 256 - count; i < rest; i++)
        palette[count++] = blend(haze, zenith, ONE * i / (rest - 1));
}

static int nearest_in(const Colour palette[256], Colour colour)
{
    int best = 0, least = INT32_MAX;
    for (int i = 0; i < 256; i++) {
        int g = palette[i].g - colour.g;
        if (g * g >= least)
            continue;
        int r = palette[i].r - colour.r, b = palette[i].b - colour.b;
        int distance = r * r + g * g + b * b;
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

static Pixel pixel_of(Colour colour, Display display, const Colour palette[256])
{
    if (display == DISPLAY_VGA)
        return nearest_in(palette, colour);
    return colour.r >> 3 << 11 | colour.g >> 2 << 5 | colour.b >> 3;
}

void shades_build(Shades *shades, Display display, const Colour palette[256])
{
    for (int level = 0; level < FOG_LEVELS; level++) {
        for (int i = 0; i < GROUND_COLOURS; i++) {
            int cover = i / LIGHTS, light = i % LIGHTS;
            Colour colour = blend(terrain_colour(cover, light), haze, ONE * level / FOG_LEVELS);
            shades->ground[level][i] = pixel_of(colour, display, palette);
            if (cover < WATER_COVERS)
                shades->waves[level][cover][light] = shades->ground[level][i];
        }
    }

    int height = canvas_height(display), horizon = canvas_horizon(display);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < 2; x++) {
            int dither = (2 * ((x ^ y) & 1) + (y & 1)) * ONE / 80;
            int32_t blue = clamp(ONE * (horizon - y) / horizon - dither, 0, ONE);
            shades->sky[x][y] = pixel_of(blend(haze, zenith, blue), display, palette);
        }
    }
    for (Tint tint = 0; tint < TINTS; tint++)
        shades->tints[tint] = pixel_of(tints[tint], display, palette);
}

void shades_ripple(Shades *shades, uint32_t ms)
{
    for (int phase = 0; phase < LIGHTS; phase++) {
        int light = scale(LIGHTS - 1, (ONE + sine(phase * TURN / LIGHTS + ms * 30)) / 2);
        for (int level = 0; level < FOG_LEVELS; level++)
            for (int cover = 0; cover < WATER_COVERS; cover++)
                shades->ground[level][cover * LIGHTS + phase] = shades->waves[level][cover][light];
    }
}
