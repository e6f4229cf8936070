#include <stdlib.h>

#include "debug/rig.h"
#include "debug/views/show.h"

static void every_view_and_help_fits_80_columns(UNUSED void **state)
{
    write_guest_rom("flooding");
    FILE *script = fopen(scratch_path("script").text, "w");
    fputs("step 9 stall voodoo_fifo\nstep 200\nwhy\nhelp\nhelp step\nhelp break\nhelp show\n",
          script);
    for (size_t i = 0; view_names(i); i++)
        fprintf(script, "show %s %s\n", view_names(i),
                strcmp(view_names(i), "pixel") == 0 ? "5,3" : "");
    fclose(script);
    assert_done(shell("z486xl debug " GUEST_MACHINE " --headless --script script >views"));
    assert_string_equal(shell("awk 'length > 80 || /not attached/' views").out, "");
}

static void the_pipeline_marks_its_stalled_stages(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d32_texture_thrash", "");
    const char *view = say(rig, "step 300 stall join texture_miss\nshow pipeline");
    assert_contains(view, "! fifo command_full ######## 64/64 triangleCMD");
    assert_contains(view, "triangle 5 issue idle");
    assert_contains(view, "! join texture_miss #####... 37/64 pixel (93,2)");
    assert_contains(say(rig, "show rob"), "37 of 64 slots, oldest first pixel (93,2)");
    assert_contains(rig->said, "waits for line 0x2000");
    assert_contains(say(rig, "show replay"), "32 of 64 entries");
    assert_contains(say(rig, "show fills"), "texture: 2 of 8 slots");
    assert_contains(say(rig, "show ddr"), "read 0x802000 texture due at clock");
    assert_contains(say(rig, "show fifo"), "64 of 64 entries");
    rig_close(rig);
}

static void a_triangles_clocks_and_an_instructions_are_told_by_reason(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    const char *view = say(rig, "step 2 triangles\nshow triangle");
    assert_contains(view, "triangle 1 (4,2) (20,2) (4,18); sent at clock");
    assert_contains(view, "for 136 pixels");
    assert_contains(view, "retire working 136");
    view = say(rig, "break port 0x80\ncontinue\nshow insns");
    assert_contains(view, "out 0x80, al executing");
    assert_contains(view, phrase("next 0008:%08X int 0x01", guest_symbol("posted")).text);
    rig_close(rig);
}

static void registers_memory_and_devices_are_the_guests(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    say(rig, "break %u if [0x2000] == 2\ncontinue", guest_symbol("copying"));
    assert_contains(say(rig, "show cpu"), "esi 00003000 edi 00003100");
    assert_contains(rig->said, "Protected mode, ring 0, 32-bit code");
    assert_contains(say(rig, "dump ds:0x2000 3"), "00002000 02 00 00 ...");
    assert_contains(say(rig, "dump 0xE0000000 2"), "E0000000 -- --");
    assert_contains(say(rig, "print (edi - esi) / 16 + cl"), "21 (0x15)");
    assert_contains(say(rig, "disassemble"), "F3A5 rep movsd");
    assert_contains(say(rig, "u %u 1", guest_symbol("round")), "inc dword ptr [0x00002000]");
    assert_contains(say(rig, "show pic"), "imr={1,2,3,4,5,6,7}");
    assert_contains(say(rig, "show pit"), "counter0 mode=2 access=low ");
    assert_contains(say(rig, "show pci"), "bar=0xE0000000 init_enable=(init_writes)");
    assert_contains(say(rig, "show voodoo"), "color1 color=(0,0,8,0)");
    rig_close(rig);
}

static void a_pixels_history_is_the_same_in_both_timings_and_changes_nothing(UNUSED void **state)
{
    static const char *const timings[] = {"", "timing=fast"};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        Rig *rig = rig_on_trace("lightmap", timings[i]);
        Phrase before = phrase("%s", say(rig, "goto 1s\nshow state"));
        const char *view = say(rig, "show pixel 320,400");
        assert_contains(view, "The displayed buffer holds 29a7, after 3 fragments.");
        assert_contains(view, "command 369 (triangle 360)");
        assert_contains(view, "depth_test depth=15768 function=equal stored=15768 result=pass");
        assert_contains(before.text, say(rig, "show state"));
        rig_close(rig);
    }
}

static void the_registers_are_those_of_the_triangle_under_way(UNUSED void **state)
{
    Rig *rig = rig_on_trace("lightmap", "");
    const char *view = say(rig, "step 10 triangles\nstep 100\nshow voodoo");
    assert_contains(view, "The registers of triangle 10 (command 19)");
    assert_contains(view, "vertices ax=209.6875 ay=344.9375");
    assert_contains(view, "depth_test depth_function=less_equal");
    assert_contains(say(rig, "break pixel 320,400\ncontinue\nshow pixel 320,400"),
                    "The back buffer holds 0000, after 2 fragments; 6390 is on its way.");
    rig_close(rig);
}

static unsigned count_pixels(const char *name, uint16_t color)
{
    Bitmap picture;
    Error error;
    if (!bitmap_read(scratch_path(name).text, ENCODING_PLAIN, &picture, &error))
        fail_msg("%s", error.message);
    unsigned count = 0;
    for (unsigned i = 0; i < picture.width * picture.height; i++)
        count += picture.pixels[i] == color;
    free(picture.pixels);
    return count;
}

static void pictures_show_a_buffer_as_far_as_it_is_drawn(UNUSED void **state)
{
    enum { WHITE = 0xFFFF, PURE_GREEN = 0x07E0, SCREEN = 64 * 64 };
    Rig *rig = rig_on_guest("painting", "");
    say(rig, "step 60 pixels\npicture drawn \"%s\"", scratch_path("half.png").text);
    say(rig, "step triangle\npicture back \"%s\"", scratch_path("back.png").text);
    say(rig, "picture front \"%s\"", scratch_path("front.png").text);
    assert_in_range(count_pixels("half.png", PURE_GREEN), 40, 60);
    assert_int_equal(count_pixels("back.png", PURE_GREEN), 136);
    assert_int_equal(count_pixels("back.png", WHITE), SCREEN - 136);
    assert_int_equal(count_pixels("front.png", 0), SCREEN);
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_and_help_fits_80_columns),
        cmocka_unit_test(the_pipeline_marks_its_stalled_stages),
        cmocka_unit_test(a_triangles_clocks_and_an_instructions_are_told_by_reason),
        cmocka_unit_test(a_pixels_history_is_the_same_in_both_timings_and_changes_nothing),
        cmocka_unit_test(the_registers_are_those_of_the_triangle_under_way),
        cmocka_unit_test(registers_memory_and_devices_are_the_guests),
        cmocka_unit_test(pictures_show_a_buffer_as_far_as_it_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
