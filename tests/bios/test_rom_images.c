/* The ROMs and the demo disk are checked in, so that building the emulator needs no x86 compiler.
 */
#include "app/program.h"

static void assert_built_from_its_sources(const char *folder, const char *image)
{
    if (shell("'" SOURCE_DIR "/roms/%s/build' --toolchain >tools", folder).status != 0)
        skip_because("needs gcc and binutils that build for a 486");
    if (shell("cmp tools '" SOURCE_DIR "/roms/%s/toolchain.txt'", folder).status != 0)
        skip_because("needs the versions of gcc and ld in roms/%s/toolchain.txt", folder);
    assert_done(shell("'" SOURCE_DIR "/roms/%s/build' image", folder));
    if (shell("cmp image '" SOURCE_DIR "/roms/%s/%s'", folder, image).status != 0)
        fail_msg("roms/%s/%s is out of date: run roms/%s/build", folder, image, folder);
}

static void the_system_bios_is_what_its_sources_build(UNUSED void **state)
{
    assert_built_from_its_sources("bios", "bios.bin");
}

static void the_video_bios_is_what_its_sources_build(UNUSED void **state)
{
    assert_built_from_its_sources("vga_bios", "vga_bios.bin");
}

static void the_demo_disk_is_what_its_sources_build(UNUSED void **state)
{
    assert_built_from_its_sources("demo", "demo.img");
    assert_done(shell("cd '" SOURCE_DIR "/roms/demo' && ./build --symbols | cmp - demo.sym"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_system_bios_is_what_its_sources_build),
        cmocka_unit_test(the_video_bios_is_what_its_sources_build),
        cmocka_unit_test(the_demo_disk_is_what_its_sources_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
