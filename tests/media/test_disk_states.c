/* A disk with saved states: going back, what is set aside, copies, and a host disk that fills. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"
#include "media/disk.h"
#include "media/undo_log.h"
#include "mkdisk/disks.h"

enum { SECTOR = DISK_SECTOR_BYTES, SECTORS = 48, SLOTS = 3 };

static HeardLog heard;

/* Each sector is filled with one byte. */
typedef struct Contents {
    uint8_t fill[SECTORS];
} Contents;

static Disk *open_disk(const char *name, bool no_write)
{
    Error error;
    heard_log_init(&heard);
    Disk *disk = disk_open(scratch_path(name).text, &(DiskOptions){.no_write = no_write},
                           &heard.log, &error);
    if (!disk)
        fail_msg("%s", error.message);
    return disk;
}

static Disk *open_blank(void)
{
    MUST("truncate -s %d disk.img", SECTORS * SECTOR);
    return open_disk("disk.img", false);
}

static void fill(Disk *disk, uint32_t lba, uint8_t value)
{
    uint8_t data[SECTOR];
    assert_true(disk_write(disk, lba, memset(data, value, SECTOR)));
}

static void assert_guest_sees(Disk *disk, const Contents *contents)
{
    uint8_t data[SECTOR];
    for (uint32_t lba = 0; lba < SECTORS; lba++) {
        assert_true(disk_read(disk, lba, data));
        assert_int_equal(data[SECTOR - 1], contents->fill[lba]);
    }
}

static Bytes read_scratch(const char *name)
{
    Bytes file;
    assert_true(file_read(scratch_path(name).text, 16 << 20, &file, &(Error){0}));
    return file;
}

static void assert_file_holds(const char *name, const Contents *contents)
{
    Bytes file = read_scratch(name);
    assert_int_equal(file.size, SECTORS * SECTOR);
    for (uint32_t lba = 0; lba < SECTORS; lba++)
        assert_int_equal(file.data[lba * SECTOR], contents->fill[lba]);
    free(file.data);
}

typedef enum { SAVED_STATE, SNAPSHOT } Form;

static State *save(Disk *disk, Form form)
{
    State *saver = state_create_saver();
    assert_true(form == SNAPSHOT || disk_mark(disk, &(Error){0}));
    disk_serialize(disk, saver);
    state_enter(saver, "changes");
    if (form == SNAPSHOT)
        disk_serialize_changes(disk, saver);
    state_leave(saver);
    return saver;
}

static Disk *reopen_with(const Disk *disk, const State *saver)
{
    Disk *loaded = disk_reopen(disk, &heard.log);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    disk_serialize(loaded, loader);
    state_enter(loader, "changes");
    disk_serialize_changes(loaded, loader);
    state_leave(loader);
    assert_true(state_ok(loader, &(Error){0}));
    state_destroy(loader);
    return loaded;
}

static Disk *load(Disk *disk, const State *saver, Form form)
{
    Disk *loaded = reopen_with(disk, saver);
    disk_close(disk);
    (form == SNAPSHOT ? disk_go_live : disk_follow_state)(loaded);
    return loaded;
}

typedef struct Slot {
    State *saver;
    Contents contents;
} Slot;

typedef struct Model {
    Disk *disk;
    Contents now;
    Slot slots[SLOTS], snapshot;
    unsigned asides;
} Model;

static void keep(Slot *slot, State *saver, const Contents *contents)
{
    if (slot->saver)
        state_destroy(slot->saver);
    *slot = (Slot){saver, *contents};
}

static void leave_debugger(Model *model)
{
    disk_end_history(model->disk);
    keep(&model->snapshot, NULL, &model->now);
}

static void quick_load(Model *model, const Slot *slot)
{
    model->disk = load(model->disk, slot->saver, SAVED_STATE);
    leave_debugger(model);
    char *name = alloc_printf("disk.aside-%u.img", model->asides + 1);
    if (memcmp(&model->now, &slot->contents, sizeof model->now) != 0) {
        assert_contains(heard.line, name);
        assert_file_holds(name, &model->now);
        model->asides++;
    } else {
        assert_false(file_exists(scratch_path(name).text));
    }
    free(name);
    model->now = slot->contents;
}

static void look_at_the_past(Model *model)
{
    Disk *twin = reopen_with(model->disk, model->snapshot.saver);
    assert_guest_sees(twin, &model->snapshot.contents);
    fill(twin, 0, 0xEE);
    disk_close(twin);
}

static void take_a_step(Model *model, Random *random)
{
    Slot *slot = &model->slots[random_below(random, SLOTS)];
    uint32_t lba = 1 + random_below(random, SECTORS - 1), choice = random_below(random, 20);
    if (choice == 0) {
        keep(slot, save(model->disk, SAVED_STATE), &model->now);
    } else if (choice == 1 && slot->saver) {
        quick_load(model, slot);
    } else if (choice == 2) {
        leave_debugger(model);
        disk_close(model->disk);
        model->disk = open_disk("disk.img", false);
    } else if (choice == 3 || choice == 4) {
        disk_begin_history(model->disk);
        keep(&model->snapshot, save(model->disk, SNAPSHOT), &model->now);
    } else if (choice == 5 && model->snapshot.saver) {
        model->disk = load(model->disk, model->snapshot.saver, SNAPSHOT);
        model->now = model->snapshot.contents;
    } else if (choice == 6 && model->snapshot.saver) {
        look_at_the_past(model);
    } else if (choice == 7) {
        leave_debugger(model);
    } else {
        model->now.fill[lba] = (uint8_t)random_below(random, 4);
        fill(model->disk, lba, model->now.fill[lba]);
    }
}

static void the_file_is_always_the_disk_that_the_guest_sees(UNUSED void **state)
{
    Random random = {11};
    Model model = {.disk = open_blank()};
    for (unsigned step = 0; step < 1500; step++) {
        take_a_step(&model, &random);
        assert_guest_sees(model.disk, &model.now);
        assert_file_holds("disk.img", &model.now);
    }
    assert_in_range(model.asides, 30, 1500);
    assert_string_equal(shell("ls disk.*-*.img | wc -l").out, "5\n");
    leave_debugger(&model);
    for (unsigned i = 0; i < SLOTS; i++)
        keep(&model.slots[i], NULL, &model.now);
    disk_close(model.disk);
}

static void an_image_that_was_set_aside_stays_once_the_user_has_changed_it(UNUSED void **state)
{
    Disk *disk = open_blank();
    State *saver = save(disk, SAVED_STATE);
    for (uint8_t i = 1; i <= 7; i++) {
        fill(disk, 5, i);
        disk = load(disk, saver, SAVED_STATE);
        if (i == 1)
            MUST("printf mine | dd of=disk.aside-1.img conv=notrunc");
    }
    MUST("test -e disk.aside-1.img && test ! -e disk.aside-2.img && test -e disk.aside-3.img");
    state_destroy(saver);
    disk_close(disk);
}

/* The change is to a sector that the log holds too, so the log could put it back. */
static void a_disk_that_was_changed_by_other_means_stays_untouched(UNUSED void **state)
{
    Disk *disk = open_blank();
    State *saver = save(disk, SAVED_STATE);
    fill(disk, 1, 1);
    fill(disk, 2, 2);
    disk_close(disk);
    MUST("printf '\\7' | dd of=disk.img bs=512 seek=1 conv=notrunc");

    disk = load(open_disk("disk.img", false), saver, SAVED_STATE);
    assert_contains(heard.line, "will go to a copy");
    MUST("test ! -e disk.copy-1.img");
    fill(disk, 3, 3);
    assert_contains(heard.line, "disk.copy-1.img");
    assert_file_holds("disk.img", &(Contents){{0, 7, 2}});
    assert_file_holds("disk.copy-1.img", &(Contents){{0, 7, 2, 3}});
    state_destroy(saver);
    disk_close(disk);
}

static void a_disk_that_may_not_be_written_goes_back_in_memory(UNUSED void **state)
{
    Disk *disk = open_blank();
    fill(disk, 1, 1);
    State *saver = save(disk, SAVED_STATE);
    uint64_t fingerprint = disk_fingerprint(disk);
    fill(disk, 1, 2);
    disk_close(disk);
    MUST("mkdir before && cp disk.img* before");

    disk = load(open_disk("disk.img", true), saver, SAVED_STATE);
    assert_true(disk_fingerprint(disk) == fingerprint);
    fill(disk, 2, 2);
    assert_contains(heard.line, "will not be kept");
    assert_guest_sees(disk, &(Contents){{0, 1, 2}});
    MUST("cmp disk.img before/disk.img && cmp disk.img.undo before/disk.img.undo");
    state_destroy(saver);
    disk_close(disk);
}

static void a_states_writes_in_memory_reach_a_disk_that_may_be_written(UNUSED void **state)
{
    disk_close(open_blank());
    Disk *disk = open_disk("disk.img", true);
    fill(disk, 1, 1);
    State *saver = save(disk, SAVED_STATE);
    disk_close(disk);

    disk = load(open_disk("disk.img", false), saver, SAVED_STATE);
    fill(disk, 2, 2);
    assert_file_holds("disk.img", &(Contents){{0, 1, 2}});
    assert_file_holds("disk.aside-1.img", &(Contents){{0}});
    state_destroy(saver);
    disk_close(disk);
}

static void another_file_of_the_logs_name_is_left_alone(UNUSED void **state)
{
    MUST("echo notes > disk.img.undo");
    Disk *disk = open_blank();
    state_destroy(save(disk, SAVED_STATE));
    assert_contains(heard.line, "is not an undo log");
    fill(disk, 1, 1);
    disk_close(disk);
    assert_string_equal(shell("cat disk.img.undo").out, "notes\n");
}

static void the_log_keeps_to_its_limit_and_to_its_newer_marks(UNUSED void **state)
{
    enum { LIMIT = 20 * SECTOR, MARKS = 60 };
    Error error;
    disk_close(open_blank());
    Image *image = image_open(scratch_path("disk.img").text, true, &error);
    UndoLog *log = undo_log_open(image, LIMIT);
    uint64_t marks[MARKS];
    for (unsigned i = 0; i < MARKS; i++) {
        uint8_t old[SECTOR], sector[SECTOR];
        marks[i] = image_fingerprint(image);
        assert_true(undo_log_mark(log, &error) && image_read(image, i % 7, old, &error) &&
                    undo_log_write(log, i % 7, old, &error) &&
                    image_overwrite(image, i % 7, old, memset(sector, (int)i + 1, SECTOR), &error));
        assert_in_range(file_size(undo_log_path(log)), 1, LIMIT);

        Overlay sectors;
        overlay_init(&sectors, SECTORS);
        assert_true(i < 25 || !undo_log_find(log, marks[i - 25], &sectors));
        assert_true(i < 7 || undo_log_find(log, marks[i - 7], &sectors));
        overlay_free(&sectors);
    }
    undo_log_close(log);
    image_close(image);
}

static void limit_file_size(rlim_t bytes)
{
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* Writes what differs from another image, the FAT and the directory first. False if any failed. */
static bool make_like(Disk *disk, Bytes wanted)
{
    bool ok = true;
    for (uint32_t lba = 0; lba < disk_sectors(disk); lba++) {
        uint8_t data[SECTOR];
        const uint8_t *sector = wanted.data + (size_t)lba * SECTOR;
        if (disk_read(disk, lba, data) && memcmp(data, sector, SECTOR) != 0)
            ok &= disk_write(disk, lba, sector);
    }
    return ok;
}

static void fill_the_hosts_disk(bool in_debugger)
{
    need_program("mcopy");
    MUST("seq 9 > SMALL && seq 200000 > LARGE && " MKDISK "--force --size 4 && cp disk.img 1.img &&"
         "mcopy -i 1.img@@32256 SMALL :: && cp 1.img 2.img && mcopy -i 2.img@@32256 LARGE :: &&"
         "mmd -i 2.img@@32256 ::FOLDER");
    Bytes small = read_scratch("1.img"), large = read_scratch("2.img");
    Disk *disk = open_disk("disk.img", false);
    if (in_debugger)
        disk_begin_history(disk);
    limit_file_size(1 << 20);
    bool small_fits = make_like(disk, small), large_fits = make_like(disk, large);
    Error error;
    bool flushed = disk_flush(disk, &error);
    limit_file_size(RLIM_INFINITY);

    assert_true(small_fits && !large_fits && !flushed);
    assert_contains(error.message, "File too large");
    assert_disk_is_sound();
    assert_disk_has("SMALL", shell("cat SMALL").out);

    assert_true(disk_flush(disk, &error));
    MUST("cmp disk.img 2.img");
    disk_close(disk);
    free(small.data);
    free(large.data);
}

static void a_full_host_disk_leaves_a_whole_file_system_until_there_is_room(UNUSED void **state)
{
    fill_the_hosts_disk(false);
    fill_the_hosts_disk(true);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, start_afresh)
    const struct CMUnitTest tests[] = {
        TEST(the_file_is_always_the_disk_that_the_guest_sees),
        TEST(an_image_that_was_set_aside_stays_once_the_user_has_changed_it),
        TEST(a_disk_that_was_changed_by_other_means_stays_untouched),
        TEST(a_disk_that_may_not_be_written_goes_back_in_memory),
        TEST(a_states_writes_in_memory_reach_a_disk_that_may_be_written),
        TEST(another_file_of_the_logs_name_is_left_alone),
        TEST(the_log_keeps_to_its_limit_and_to_its_newer_marks),
        TEST(a_full_host_disk_leaves_a_whole_file_system_until_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
