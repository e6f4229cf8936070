#include "gfx/fixed.h"

int32_t sine(uint32_t angle)
{
    /* Fold the angle into a quarter turn either side of 0, which makes it -ONE to ONE. */
    int32_t x = (int16_t)angle;
    if (abs(x) > TURN / 4)
        x = (x < 0 ? -TURN : TURN) / 2 - x;

    /* 1.5704 x - 0.6427 x^3 + 0.0723 x^5 */
    int32_t square = scale(x, x);
    return scale(x, 25730 - scale(square, 10530 - scale(square, 1184)));
}

int32_t cosine(uint32_t angle)
{
    return sine(angle + TURN / 4);
}

/* Digit by digit, as on paper. */
int32_t square_root(uint32_t value)
{
    uint32_t root = 0;
    for (uint32_t bit = 1u << 30; bit; bit >>= 2) {
        uint32_t trial = root + bit;
        root >>= 1;
        if (value >= trial) {
            value -= trial;
            root += bit;
        }
    }
    return root;
}

Vector unit_normal(Vector a, Vector b)
{
    Vector n = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    while ((abs(n.x) | abs(n.y) | abs(n.z)) >= ONE)
        n = (Vector){n.x >> 2, n.y >> 2, n.z >> 2};
    int32_t length = max(square_root(dot(n, n)), 1);
    return (Vector){n.x * ONE / length, n.y * ONE / length, n.z * ONE / length};
}

Axes axes_from(int32_t yaw, int32_t pitch)
{
    int32_t sin_yaw = sine(yaw), cos_yaw = cosine(yaw);
    int32_t sin_pitch = sine(pitch), cos_pitch = cosine(pitch);
    Vector right = {cos_yaw, 0, -sin_yaw};
    Vector up = {-scale(sin_yaw, sin_pitch), cos_pitch, -scale(cos_yaw, sin_pitch)};
    Vector ahead = {scale(sin_yaw, cos_pitch), sin_pitch, scale(cos_yaw, cos_pitch)};
    return (Axes){right, up, ahead};
}
