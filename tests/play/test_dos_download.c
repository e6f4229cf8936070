/* Where FreeDOS comes from. Every download is from the test's own server. */
#include "games.h"

#define NEW_DISK  "z486xl mkdisk disk.img --force "
#define ANSWER(a) "echo " a " | script -qec '" NEW_DISK "' /dev/null"

static void assert_nothing_left(void)
{
    assert_string_equal(shell("ls -d disk.* data-home").out, "");
}

static void it_is_offered_once_and_never_fetched_unasked(UNUSED void **state)
{
    need_program("script");
    start_repository();
    assert_refused(shell(NEW_DISK), "kernel.zip", "--download-dos");
    Run declined = shell(ANSWER("no"));
    assert_int_equal(declined.status, 2);
    assert_contains(declined.out, "fetch base/kernel.zip, base/freecom.zip");
    assert_int_equal(shell(ANSWER("''")).status, 2);
    assert_nothing_left();

    Run accepted = shell(ANSWER("yes"));
    assert_done(accepted);
    assert_contains(accepted.out, "Download FreeDOS?");
    assert_disk_has("DOS/UDVD2.SYS", "UDVD2.SYS");

    stop_repository(NULL);
    MUST(NEW_DISK "--with ems && mkdir game && : > game/GO.EXE && " PLAY "game");
    assert_game_has("game", "KERNEL.SYS", "KERNEL.SYS");
}

static void a_failed_download_leaves_nothing_and_says_what_to_fetch(UNUSED void **state)
{
    static const char *const responses[] = {
        "HTTP/1.0 404 Not Found\\r\\n\\r\\n",
        "HTTP/1.0 200 OK\\r\\n\\r\\n<html>Log in first",
        "HTTP/1.0 200 OK\\r\\n\\r\\nPK\\3\\4",
        "HTTP/1.0 200 OK\\r\\nContent-Length: 999\\r\\n\\r\\nPK",
        "HTTP/1.0 302 Found\\r\\nLocation: /base/ctmouse.zip\\r\\n\\r\\n",
    };
    start_repository();
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        MUST("printf '%s' > site/base/ctmouse.zip", responses[i]);
        assert_refused(shell(NEW_DISK "--download-dos"),
                       "/base/ctmouse.zip: ", "fetch base/kernel.zip");
        assert_nothing_left();
    }
}

static void only_a_trusted_server_is_believed_and_only_over_tls(UNUSED void **state)
{
    start_repository();
    assert_refused(shell("Z486XL_DOS_CA= " NEW_DISK "--download-dos"), "kernel.zip: ", "by hand");

    /* If the redirect were followed, it would deliver a sound package. */
    const char *redirect = "printf 'HTTP/1.0 302 Found\\r\\nLocation: %s\\r\\n\\r\\n'";
    MUST("mv site/base/kernel.zip site/moved.zip && zip -qj local.zip dos/KERNEL.SYS");
    MUST("%s \"file://$PWD/local.zip\" > site/base/kernel.zip", redirect);
    assert_refused(shell(NEW_DISK "--download-dos"), "kernel.zip: ", "by hand");
    MUST("%s \"http${Z486XL_DOS_URL#https}/moved.zip\" > site/base/kernel.zip", redirect);
    assert_refused(shell(NEW_DISK "--download-dos"), "kernel.zip: ", "\"http\"");
    assert_nothing_left();

    MUST("%s /moved.zip > site/base/kernel.zip && rm site/base/jemm.zip &&" NEW_DISK
         "--download-dos",
         redirect);
    assert_disk_has("KERNEL.SYS", "KERNEL.SYS");
}

static void dos_is_remembered_and_gives_the_same_disk(UNUSED void **state)
{
    MUST(MKDISK "&& mv disk.img first.img && mv dos gone && " NEW_DISK "&& cmp disk.img first.img");
    MUST("mv gone dos && mv dos/UDVD2.SYS dos/XCDROM.SYS && " MKDISK "--force && " NEW_DISK);
    assert_contains(disk_file("CONFIG.SYS").out, "XCDROM.SYS");
}

static void freedoss_cd_usb_and_floppy_images_serve(UNUSED void **state)
{
    need_zips();
    need_program("xorriso");
    need_program("mformat");
    MUST(
        "mkdir -p cd/packages/apps cd/packages/base && printf old > COMMAND.COM &&"
        "zip -q cd/packages/apps/a.zip COMMAND.COM && pack() { zip -qj cd/packages/base/$1 dos/$2; "
        "}; pack kernel KERNEL.SYS; pack freecom COMMAND.COM; pack himemx HIMEMX.EXE;"
        "pack udvd2 UDVD2.SYS; pack shsucdx SHSUCDX.COM; pack ctmouse CTMOUSE.EXE;"
        "xorriso -as mkisofs -o live.iso cd && mformat -C -T 65536 -h 16 -s 32 -i usb.img &&"
        "mcopy -s -i usb.img cd/packages :: && mformat -C -f 1440 -i floppy.img &&"
        "mcopy -i floppy.img dos/KERNEL.SYS dos/COMMAND.COM ::");
    MUST(NEW_DISK "--dos live.iso");
    assert_disk_has("COMMAND.COM", "COMMAND.COM");
    MUST(NEW_DISK "--dos usb.img");
    assert_disk_has("COMMAND.COM", "COMMAND.COM");

    Run bare =
        shell("rm -r data-home && mkdir game && : > game/GO.EXE && " PLAY "game --dos floppy.img");
    assert_done(bare);
    assert_contains(bare.err, "this DOS has no HIMEMX.EXE");
    assert_game_has("game", "KERNEL.SYS", "KERNEL.SYS");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, start_afresh, stop_repository)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_is_offered_once_and_never_fetched_unasked),
        TEST(a_failed_download_leaves_nothing_and_says_what_to_fetch),
        TEST(only_a_trusted_server_is_believed_and_only_over_tls),
        TEST(dos_is_remembered_and_gives_the_same_disk),
        TEST(freedoss_cd_usb_and_floppy_images_serve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
