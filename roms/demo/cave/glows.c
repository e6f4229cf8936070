#include "cave/glows.h"

#include "gfx/noise.h"

enum { FLAME_PUFFS = 7, FLAME_LIFE_MS = 768, SHAFT_BEAMS = 4, FIREFLIES = 5 };

/* One lamp as it is seen now. */
typedef struct Source {
    Glows *glows;
    Vector position;
    int name;       /* tells it from the others */
    int visibility; /* of 256 */
    uint32_t ms;
} Source;

int flame_flicker(uint32_t ms)
{
    return 128 + noise_smooth(ms * 2, 0, 256);
}

/* `brightness` is of 256. */
static void add(const Source *source, Vector offset, int32_t half_width, int32_t half_height,
                Colour colour, int brightness)
{
    Glows *glows = source->glows;
    if (glows->count == MOST_GLOWS)
        return;
    Vector at = source->position;
    brightness = brightness * source->visibility >> 8;
    glows->sprites[glows->count++] = (Sprite){
        {at.x + offset.x, at.y + offset.y, at.z + offset.z},
        half_width,
        half_height,
        {colour.r * brightness >> 8, colour.g * brightness >> 8, colour.b * brightness >> 8},
    };
}

/* Puffs rise one after another, and shrink and redden as they go. */
static void add_flame(const Source *source, Colour colour)
{
    add(source, (Vector){0, CM(15), 0}, CM(170), CM(170), colour,
        130 - flame_flicker(source->ms) / 8);
    for (int puff = 0; puff < FLAME_PUFFS; puff++) {
        uint32_t time = source->ms + source->name * 100 + puff * FLAME_LIFE_MS / FLAME_PUFFS;
        int age = time % FLAME_LIFE_MS * 256 / FLAME_LIFE_MS;
        int sway = noise_at(time / FLAME_LIFE_MS, puff) - 128;
        int32_t size = CM(40) - CM(28) * age / 256;
        add(source, (Vector){sway * (384 - age) / 320, CM(95) * age / 256 - CM(18), 0}, size,
            size * 3 / 2, (Colour){255, 190 - age / 2, 80 - age / 4}, min(8 * age, 256 - age / 2));
    }
}

static void add_shaft(const Source *source, Colour colour)
{
    for (int beam = 0; beam < SHAFT_BEAMS; beam++) {
        int shimmer = sine(source->ms * (9 + 2 * beam) + beam * DEGREES(100)) / 1024;
        Vector offset = {(beam - SHAFT_BEAMS / 2) * CM(45), CM(60), beam % 2 * CM(80)};
        add(source, offset, CM(40) + beam % 2 * CM(45), CM(560), colour, 70 + shimmer);
    }
}

static void add_fireflies(const Source *source, Colour colour)
{
    Colour pale = {128 + colour.r / 2, 128 + colour.g / 2, 128 + colour.b / 2};
    for (int fly = 0; fly < FIREFLIES; fly++) {
        uint32_t phase = source->ms * (3 + fly) + (noise_at(source->name, fly) << 8);
        Vector offset = {scale(CM(210), sine(phase)),
                         CM(70) + scale(CM(110), sine(2 * phase + fly)),
                         scale(CM(300), cosine(phase + fly * DEGREES(50)))};
        add(source, offset, CM(9), CM(9), pale, 190 + sine(7 * phase) / 256);
    }
}

void glows_gather(Glows *glows, const World *world, Vector eye, int32_t range, uint32_t ms)
{
    glows->count = 0;
    for (int i = 0; i < world->lamp_count; i++) {
        const Lamp *lamp = &world->lamps[i];
        int32_t distance = world_distance(eye.z, lamp->position.z);
        if (distance <= METRE || distance >= range)
            continue;

        /* They fade into the fog, and again just before the eye passes through them. */
        int visibility = min(384 * (range - distance) / range, (distance - METRE) / 8);
        Source source = {glows, lamp->position, i, min(visibility, 256), ms};
        source.position.z = eye.z + distance;
        switch (lamp->kind) {
        case LAMP_FIRE: add_flame(&source, lamp->colour); break;
        case LAMP_DAYLIGHT: add_shaft(&source, lamp->colour); break;
        case LAMP_CRYSTAL:
            add(&source, (Vector){0, CM(10), 0}, CM(230), CM(230), lamp->colour, 135);
            add_fireflies(&source, lamp->colour);
            break;
        }
    }
}

void glows_draw(const Glows *glows, const View *view, bool reflected)
{
    voodoo_use(STYLE_GLOW, texture_of(MATERIAL_GLOW));
    for (int i = 0; i < glows->count; i++) {
        Sprite sprite = glows->sprites[i];
        if (reflected)
            sprite.centre.y = -sprite.centre.y;
        view_sprite(view, &sprite);
    }
}
