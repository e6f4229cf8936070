/*
 * Saved states. Blind changes to a file would not get past zlib and the names, so an input is a
 * list of changes to the fields of a machine that was saved in the middle of some work. What loads
 * is then run, and put to that work again. Other inputs are the file itself, or its records.
 */
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "traffic.h"
#include "voodoo.h"

enum { MAX_SCENES = 32, MAX_FIELDS = 2048, WHOLE_FILE = 0xFF, RECORDS = 0xFE, RUN_CLK = 3000 };
enum { SET, ADD, SUBTRACT, SHIFTED, ONES_BUT, FILL, CHANGES };

typedef struct Field {
    size_t at, width, count;
} Field;

typedef struct Scene {
    Timing timing;
    const Traffic *traffic; /* if NULL, the work is the Voodoo's, unless code runs instead */
    Bytes work;
    Clock code_clk;
    Bytes records;
    Field fields[MAX_FIELDS]; /* those that the work concerns */
    size_t field_count;
} Scene;

/* Made once, by prepare(). */
static struct {
    Scene scenes[MAX_SCENES];
    size_t count;
    Seeds work;
} saved;

static bool is_in(const char *sections, const uint8_t *name, size_t length)
{
    const uint8_t *dot = memchr(name, '.', length);
    return dot && memmem(sections, strlen(sections), name, dot + 1 - name);
}

static void list_fields(Scene *scene, const char *sections)
{
    for (Bytes rest = scene->records; rest.size;) {
        Bytes name = take_bytes(&rest, take_number(&rest, 2));
        size_t width = take_number(&rest, 1), count = take_number(&rest, 4);
        Bytes values = take_bytes(&rest, width * count);
        assert_true(scene->field_count < MAX_FIELDS);
        if (count && is_in(sections, name.data, name.size))
            scene->fields[scene->field_count++] =
                (Field){values.data - scene->records.data, width, count};
    }
}

static Machine *machine_for(const Scene *scene, Timing timing)
{
    if (scene->traffic)
        return traffic_machine(scene->traffic, timing);
    Config config = guest_config(timing, false);
    Machine *machine = guest_create(&config);
    uint8_t *ram = machine->board->memory.ram;
    if (scene->code_clk) {
        ram[GUEST_MODE] = MODE_RING_0 | MODE_PAGING;
        memcpy(ram + GUEST_CODE, ram + GUEST_SEEDS + GUEST_SEEDS_EACH * GUEST_SEED_BYTES,
               GUEST_SEED_BYTES);
    }
    return machine;
}

static void work(const Scene *scene, Machine *machine)
{
    Board *board = machine->board;
    Clock now = board->scheduler.now;
    if (scene->traffic) {
        traffic_play(scene->traffic, machine, scene->work);
    } else if (scene->code_clk) {
        z486xl_machine_run(machine, now + scene->code_clk, false);
    } else {
        sst_set_init_enable(board->sst, now, 1);
        z486xl_machine_run(machine, voodoo_play(board->sst, now, now + RUN_CLK, scene->work),
                           false);
    }
}

static void add_scene(Scene scene, const char *sections)
{
    Machine *machine = machine_for(&scene, scene.timing);
    work(&scene, machine);
    scene.records = guest_machine_fields(machine);
    z486xl_machine_destroy(machine);
    list_fields(&scene, sections);
    assert_true(saved.count < MAX_SCENES);
    saved.scenes[saved.count++] = scene;
}

static void add_traffic(const Traffic *traffic, const char *sections)
{
    for (const char *const *words = traffic->seeds; *words; words++) {
        traffic_compile(traffic, *words, &saved.work);
        add_scene((Scene){TIMING_FAST, traffic, .work = saved.work.list[saved.work.count - 1]},
                  sections);
    }
}

static void add_voodoo(Timing timing, const char *trace)
{
    seed_begin(&saved.work);
    voodoo_put_trace(&saved.work, trace, 400);
    add_scene((Scene){timing, .work = saved.work.list[saved.work.count - 1]}, "sst.");
}

static Bytes packed(Bytes records)
{
    static const char start[] = "z486xl state\1\0\0";
    size_t head = sizeof start + 4;
    uLongf size = compressBound(records.size);
    uint8_t *file = memcpy(alloc_zeroed(head + size), start, sizeof start);
    store_le32(file + sizeof start, records.size);
    assert_int_equal(compress(file + head, &size, records.data, records.size), Z_OK);
    return (Bytes){file, head + size};
}

static void prepare(Seeds *seeds)
{
    guest_prepare();
    add_traffic(&chipset_traffic, "board. memory. scheduler. pic. pit. rtc. kbc. pci. gameport.");
    add_traffic(&drives_traffic, "media. scheduler. dma. ide0. ide1. floppy.");
    add_traffic(&vga_traffic, "memory. vga.");
    add_traffic(&sound_traffic, "scheduler. dma. sound.");
    add_voodoo(TIMING_EXACT, "d28_texture_mipmap");
    add_voodoo(TIMING_EXACT, "d15_blend");
    add_voodoo(TIMING_EXACT, "d21_lfb_pipeline");
    add_voodoo(TIMING_FAST, "d25_texture_tables");
    add_scene((Scene){TIMING_EXACT, .code_clk = 3100}, "cpu.");
    add_scene((Scene){TIMING_EXACT, .code_clk = 4000}, "cpu.");
    add_scene((Scene){TIMING_FAST, .code_clk = 3100}, "cpu.");
    for (size_t i = 0; i < saved.count; i++)
        seed_add(seeds, i, (uint8_t[]){0, 0, 0, 0, ADD, 0, 0, 0, 0, 0, ADD, 0}, 12);

    uint8_t record[] = "\x0e\0config.cpu-mhz\4\1\0\0\0\x64\0\0";
    Bytes file = packed((Bytes){record, sizeof record});
    seed_add(seeds, RECORDS, record, sizeof record);
    seed_add(seeds, WHOLE_FILE, file.data, file.size);
    free(file.data);
}

/* Six bytes: which field, which of its values, and what becomes of that. */
static void change(const Scene *scene, uint8_t *records, Bytes *input)
{
    const Field *field = &scene->fields[take_number(input, 2) % scene->field_count];
    size_t index = take_number(input, 2) % field->count;
    unsigned how = take_number(input, 1);
    uint64_t operand = take_number(input, 1), value = 0;
    uint8_t *first = records + field->at;
    memcpy(&value, first + index * field->width, field->width);
    switch (how % CHANGES) {
    case ADD: value += operand; break;
    case SUBTRACT: value -= operand; break;
    case SHIFTED: value = (UINT64_C(1) << operand % (8 * field->width)) - operand / 128; break;
    case ONES_BUT: value = ~operand; break;
    case FILL: value = (uint64_t)(int8_t)operand; break;
    default: value = operand;
    }
    for (size_t i = 0; i < field->count; i++)
        if (i == index || how % CHANGES == FILL)
            memcpy(first + i * field->width, &value, field->width);
}

static void ignore_counter(UNUSED void *user, UNUSED const char *name, UNUSED uint64_t value)
{
}

static bool run_changed(const Scene *scene, bool other_timing, Bytes input)
{
    Bytes records = scene->records;
    records.data = memcpy(alloc_zeroed(records.size), records.data, records.size);
    while (input.size)
        change(scene, records.data, &input);
    Machine *machine = machine_for(scene, scene->timing ^ other_timing);
    Error error;
    bool ok = guest_load(machine, records, &error);
    if (ok) {
        z486xl_machine_run(machine, z486xl_machine_clock(machine) + RUN_CLK, false);
        work(scene, machine);
        z486xl_machine_counters(machine, ignore_counter, NULL);
        if (machine_shows_voodoo(machine))
            z486xl_machine_frame(machine);
    }
    z486xl_machine_destroy(machine);
    free(records.data);
    return ok;
}

static bool load_file(Bytes file)
{
    Path path = file_of("state", file);
    Config config = guest_config(TIMING_FAST, false), from_state = config;
    Error error;
    if (!z486xl_config_from_state(&from_state, path.text, &error))
        return false;
    Machine *machine = guest_create(&config);
    bool ok = z486xl_machine_load(machine, path.text, &error);
    z486xl_machine_run(machine, z486xl_machine_clock(machine) + RUN_CLK, false);
    z486xl_machine_destroy(machine);
    return ok;
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1);
    if (choice == WHOLE_FILE)
        return load_file(input);
    if (choice != RECORDS)
        return run_changed(&saved.scenes[choice % MAX_SCENES % saved.count], bit(choice, 7), input);
    Bytes file = packed(input);
    bool ok = load_file(file);
    free(file.data);
    return ok;
}

const FuzzTarget fuzz_state = {prepare, run, .max_bytes = 97, .quick_runs = 60};
