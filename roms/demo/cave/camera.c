#include "cave/camera.h"

#include "cave/world.h"

enum { CRUISE = CM(240), TOP_SPEED = CM(800), THRUST = CM(900), DRAG = CM(400) };
enum { TURN_RATE = DEGREES(50), MOST_TURN = DEGREES(22), MOST_OFFSET = CHANNEL - CM(60) };
enum { EYE_HEIGHT = CM(145), PITCH = DEGREES(3), LOOK_AHEAD = 12 * METRE, RADIAN = 10430 };

static int32_t in_ms(int32_t per_second, int32_t ms)
{
    return per_second * ms / 1000;
}

static int32_t approach(int32_t value, int32_t goal, int32_t step)
{
    return clamp(goal, value - step, value + step);
}

static void fly(Camera *camera)
{
    uint32_t phase = camera->z * 8 / (WORLD_LENGTH / TURN);
    camera->speed = CRUISE;
    camera->offset = scale(CM(80), sine(phase));
    camera->turn = -scale(DEGREES(7), sine(phase + DEGREES(-30)));
}

static void steer(Camera *camera, Helm helm, int32_t ms)
{
    camera->speed = approach(camera->speed, helm.throttle * TOP_SPEED,
                             in_ms(helm.throttle ? THRUST : DRAG, ms));
    camera->turn = clamp(camera->turn + in_ms(helm.rudder * TURN_RATE, ms), -MOST_TURN, MOST_TURN);
    int32_t drift = in_ms(scale(camera->speed, sine(camera->turn)), ms);
    camera->offset = clamp(camera->offset + drift, -MOST_OFFSET, MOST_OFFSET);
}

void camera_move(Camera *camera, Helm helm, int32_t ms)
{
    camera->age_ms += ms;
    camera->z = (camera->z + in_ms(camera->speed, ms) + WORLD_LENGTH) % WORLD_LENGTH;
    camera->steered |= helm.throttle || helm.rudder;
    if (camera->steered)
        steer(camera, helm, ms);
    else
        fly(camera);
}

View camera_view(const Camera *camera)
{
    int32_t middle = river_middle(camera->z);
    int32_t bob = scale(CM(6), sine(camera->age_ms * 16));

    /* The bends are gentle enough for an angle to equal its tangent. */
    int32_t downstream = (river_middle(camera->z + LOOK_AHEAD) - middle) * RADIAN / LOOK_AHEAD;
    return view_from((Vector){middle + camera->offset, EYE_HEIGHT + bob, camera->z},
                     downstream + camera->turn, PITCH);
}
