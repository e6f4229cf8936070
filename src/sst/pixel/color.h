/* Colours inside the pipeline, and the one-channel arithmetic that several stages share. */
#pragma once

#include "base/picture.h"

/* Each channel is 0 to 255. */
typedef struct Color {
    int r, g, b, a;
} Color;

static inline Color color_from_argb(uint32_t argb)
{
    return (Color){bits(argb, 23, 16), bits(argb, 15, 8), bits(argb, 7, 0), bits(argb, 31, 24)};
}

static inline uint32_t color_to_rgb(Color color)
{
    return (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}

static inline uint32_t color_to_argb(Color color)
{
    return (uint32_t)color.a << 24 | color_to_rgb(color);
}

static inline Color color_gray(int level)
{
    return (Color){level, level, level, level};
}

static inline int clamp_to(int64_t value, int highest)
{
    value = value < 0 ? 0 : value;
    return (int)(value > highest ? highest : value);
}

static inline int clamp8(int64_t value)
{
    return clamp_to(value, 255);
}

/* Half of a combine unit, the FBI's or the TMU's. Its switches are kept as masks of 0 or 255. */
typedef struct CombineUnit {
    int keep_other, subtract_local, complement_factor, invert;
    unsigned factor; /* which source scales the difference; each chip has its own list */
    bool add_color, add_alpha;
} CombineUnit;

/* (other - local) * factor + addend */
static inline int combine_channel(const CombineUnit *unit, int other, int local, int factor,
                                  int addend)
{
    int difference = (other & unit->keep_other) - (local & unit->subtract_local);
    return clamp8((difference * ((factor ^ unit->complement_factor) + 1) >> 8) + addend) ^
           unit->invert;
}

/* Both chips lay a unit's nine control bits out alike. */
static inline CombineUnit combine_unit_decode(uint32_t field)
{
    return (CombineUnit){
        .keep_other = bit(field, 0) ? 0 : 255,
        .subtract_local = bit(field, 1) ? 255 : 0,
        .factor = bits(field, 4, 2),
        .complement_factor = bit(field, 5) ? 0 : 255,
        .add_color = bit(field, 6),
        .add_alpha = bit(field, 7),
        .invert = bit(field, 8) ? 255 : 0,
    };
}
