#include "bench.h"

#include <stdlib.h>

#include "base/alloc.h"

void bench_init(Bench *bench)
{
    *bench = (Bench){0};
    scheduler_init(&bench->scheduler);
}

static void set_pin(void *context, unsigned pin, bool level)
{
    Bench *bench = context;
    if (level && !bench->level[pin]) {
        bench->rises[pin]++;
        bench->rose_at[pin] = bench->scheduler.now;
    }
    bench->level[pin] = level;
}

Line bench_line(Bench *bench, unsigned pin)
{
    return (Line){set_pin, bench, pin};
}

void bench_wait(Bench *bench, Clock clocks)
{
    scheduler_advance(&bench->scheduler, bench->scheduler.now + clocks);
}

void bench_next_event(Bench *bench)
{
    assert_true(bench->scheduler.deadline != CLOCK_NEVER);
    scheduler_advance(&bench->scheduler, bench->scheduler.deadline);
}

Disk *bench_open_disk(Bench *bench, DiskKind kind, uint32_t sectors)
{
    static uint16_t words[2880 * DISK_SECTOR_BYTES / 2];
    if (!words[COUNT_OF(words) - 1])
        for (size_t i = 0; i < COUNT_OF(words); i++)
            words[i] = i / (DISK_SECTOR_BYTES / 2);
    Error error;
    Disk *disk = disk_open_memory("bench", (const uint8_t *)words, sectors * DISK_SECTOR_BYTES,
                                  &(DiskOptions){.kind = kind}, &bench->log, &error);
    assert_non_null(disk);
    return disk;
}

typedef struct Rig {
    const RigKind *kind;
    Bench *bench;
} Rig;

static Rig create(const RigKind *kind)
{
    Rig rig = {kind, alloc_zeroed(kind->size)};
    kind->build(rig.bench);
    return rig;
}

static void destroy(Rig rig)
{
    if (rig.kind->destroy)
        rig.kind->destroy(rig.bench);
    free(rig.bench);
}

static void serialize(void *block, State *state)
{
    Rig *rig = block;
    rig->kind->serialize(rig->bench, state);
    state_enter(state, "bench");
    STATE_ARRAY(state, rig->bench, level);
    STATE_ARRAY(state, rig->bench, rises);
    STATE_ARRAY(state, rig->bench, rose_at);
    scheduler_serialize(&rig->bench->scheduler, state);
    state_leave(state);
}

static uint32_t step(Rig rig, Random *random)
{
    Clock longest = random_below(random, 8) ? 100 : rig.kind->longest_wait;
    bench_wait(rig.bench, random_below(random, longest));
    return rig.kind->poke(rig.bench, random);
}

static void run_with_damage(Rig rig, Random *random)
{
    State *saver = state_create_saver();
    rig.kind->serialize(rig.bench, saver);
    Bytes saved = state_bytes(saver);
    saved.data[random_below(random, saved.size)] = random_next(random);

    Rig victim = create(rig.kind);
    victim.bench->scheduler.now = rig.bench->scheduler.now;
    State *loader = state_create_loader(saved.data, saved.size);
    rig.kind->serialize(victim.bench, loader);
    Error error;
    for (int i = 0; i < 50 && state_ok(loader, &error); i++)
        step(victim, random);
    destroy(victim);
    state_destroy(loader);
    state_destroy(saver);
}

void bench_check_saving(const RigKind *kind)
{
    Rig steady = create(kind), hopping = create(kind);
    Random traffic = {1}, same_traffic = traffic, choices = {2};
    for (int hop = 0; hop < 200; hop++) {
        for (uint32_t left = random_below(&choices, 400); left; left--)
            assert_int_equal(step(steady, &traffic), step(hopping, &same_traffic));
        Rig fresh = create(kind);
        copy_through_state(serialize, &hopping, &fresh);
        destroy(hopping);
        hopping = fresh;
        assert_int_equal(crc_of_state(serialize, &steady), crc_of_state(serialize, &hopping));
        run_with_damage(steady, &choices);
    }
    destroy(steady);
    destroy(hopping);
}
