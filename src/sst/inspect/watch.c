#include "sst/inspect/watch.h"

#include "sst/device.h"
#include "sst/inspect/history.h"

/* The FIFO can be long. Its later entries are looked at when they come nearer. */
enum { FIFO_LOOK_AHEAD = 256, X_BITS = 17 };

/* A swap can pass a triangle, so any buffer may be the one that it draws to. */
static bool triangle_reaches(const Triangle *triangle, const Surface *surface, uint32_t address)
{
    for (unsigned buffer = 0; buffer <= surface->color_buffers; buffer++)
        for (int y = triangle->rows.first; y <= triangle->rows.last; y++) {
            uint32_t row = buffer * surface->buffer_bytes + surface_offset(surface, 0, y);
            uint32_t column = (address - row) % FBI_ADDRESSES / 2;
            int x = (int)(column << (32 - X_BITS)) >> (32 - X_BITS);
            if (!(column >> X_BITS) && span_has(triangle->columns, x) &&
                span_has(triangle_row(triangle, y), x))
                return true;
        }
    return false;
}

static bool job_may_store(const Sst *sst, const SstAccess *access, const Registers *registers)
{
    const SstWatch *watch = sst->observers.watch;
    if (!watch->pixel_count || !access_is_triangle(access))
        return watch->pixel_count && access->offset < TEXTURE_WINDOW;
    Triangle triangle;
    triangle_setup(&triangle, registers, access->data);
    Surface surface = surface_decode(registers);
    for (unsigned i = 0; i < watch->pixel_count; i++)
        for (unsigned buffer = 0; buffer < surface.color_buffers; buffer++)
            if (triangle_reaches(&triangle, &surface,
                                 (uint32_t)sst_pixel_address(sst, buffer, watch->pixels[i].x,
                                                             watch->pixels[i].y)))
                return true;
    return false;
}

static void tell_stores(Observers *observers, bool on)
{
    observers->observer.store = on ? observers->watched_store : NULL;
    observers->front_only = !on;
}

void sst_watch_job(Sst *sst, const RenderJob *job)
{
    tell_stores(&sst->observers, job_may_store(sst, job->access, job->registers));
}

void sst_observe_watched(Sst *sst, SstObserver observer, const SstWatch *watch)
{
    const Fbi *fbi = &sst->fbi;
    sst_observe(sst, observer);
    sst->observers.watch = watch;
    sst->observers.watched_store = observer.store;
    tell_stores(&sst->observers,
                fbi->phase != FBI_IDLE && job_may_store(sst, &fbi->access, &fbi->registers));
}

/* Whether it may start a command or a job that is watched. */
static bool starts_watched(const SstWatch *watch, const SstAccess *write)
{
    if (!access_is_register(write))
        return watch->pixel_count && access_is_lfb(write);
    return watch->commands || watch->pixel_count ? register_traits[write->reg] & REG_IS_COMMAND
                                                 : watch->swaps && access_is_swap(write);
}

/* Whether the watched triangle can be among the writes that the card has, and so many more. */
static bool may_have_triangle(const Frontend *frontend, const SstWatch *watch, unsigned more)
{
    return watch->triangle > frontend->triangles &&
           watch->triangle - frontend->triangles <=
               frontend_fifo_level(frontend) + frontend->has_command + more;
}

bool sst_watch_concerns(const Sst *sst, const SstWatch *watch, uint32_t offset, unsigned earlier)
{
    const Frontend *frontend = &sst->frontend;
    /* An earlier write may still switch the registers to their other order. */
    if (earlier && watch->has_registers)
        return true;
    SstAccess write = {.offset = offset,
                       .reg = (uint8_t)registers_decode(&frontend->registers, offset)};
    return starts_watched(watch, &write) ||
           (access_is_register(&write) && watch->registers[write.reg]) ||
           (access_is_triangle(&write) && may_have_triangle(frontend, watch, earlier + 1));
}

/* At most one entry leaves the FIFO in a clock, and a job or command waits for the one before. */
static Clock earliest_start(const Sst *sst, const SstWatch *watch, bool host_may_write)
{
    const Frontend *frontend = &sst->frontend;
    uint32_t level = frontend_fifo_level(frontend), place = 0;
    if (!frontend->has_command || !starts_watched(watch, &frontend->command)) {
        while (place < MIN(level, FIFO_LOOK_AHEAD) &&
               !starts_watched(watch, fifo_entry(&frontend->fifo, place)))
            place++;
        if (place == level && !host_may_write)
            return CLOCK_NEVER;
    }
    return MAX(sst->now + place,
               sst->schedule.in_use ? sst->schedule.streams_until : sst->busy_until);
}

Clock sst_watch_earliest(const Sst *sst, const SstWatch *watch, bool host_may_write)
{
    const Frontend *frontend = &sst->frontend;
    if (sst->config.plain || (watch->has_registers && host_may_write) ||
        (sst->observers.observer.store && sst->fbi.phase != FBI_IDLE))
        return sst->now;
    Clock earliest = watch->swaps ? sst->video.swap_due : CLOCK_NEVER;
    if (watch->commands || watch->swaps || watch->pixel_count)
        earliest = MIN(earliest, earliest_start(sst, watch, host_may_write));
    /* At most one triangle begins in a clock. */
    if (may_have_triangle(frontend, watch, 0) ||
        (host_may_write && watch->triangle > frontend->triangles))
        earliest = MIN(earliest, sst->now + (watch->triangle - frontend->triangles - 1));
    return earliest;
}
