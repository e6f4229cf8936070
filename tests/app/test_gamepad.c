/* SDL's virtual controller stands in for a real one. What the guest got is read from a recording.
 */
#include <stdlib.h>

#include "app/window/gamepad.h"
#include "machine/looping_machine.h"

typedef struct Bench {
    SDL_Joystick *device;
    Gamepad pad;
    PlayOptions options;
    Session session;
    char *recorded;
    size_t recorded_bytes, seen_bytes;
} Bench;

static void open_bench(Bench *bench, const char *option, const char *value)
{
    *bench = (Bench){.session.machine = looping_machine(option, value)};
    bench->session.recording = open_memstream(&bench->recorded, &bench->recorded_bytes);

    assert_true(sdl_load(&(Error){0}));
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    if (SDL_NumJoysticks() > 0)
        skip_because("a real controller is plugged in");
    bench->device = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    SDL_JoystickSetVirtualAxis(bench->device, SDL_CONTROLLER_AXIS_TRIGGERLEFT, INT16_MIN);
    SDL_JoystickSetVirtualAxis(bench->device, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, INT16_MIN);
    gamepad_rescan(&bench->pad);
    assert_non_null(bench->pad.controller);
}

static void close_bench(Bench *bench)
{
    SDL_Quit();
    fclose(bench->session.recording);
    free(bench->recorded);
    z486xl_machine_destroy(bench->session.machine);
}

static void assert_gives(Bench *bench, bool active, const char *lines)
{
    SDL_JoystickUpdate();
    gamepad_poll(&bench->pad, &bench->options, &bench->session, active);
    fflush(bench->session.recording);
    assert_string_equal(bench->recorded + bench->seen_bytes, lines);
    bench->seen_bytes = bench->recorded_bytes;
}

static void buttons_and_sticks_press_keys(UNUSED void **state)
{
    Bench bench;
    open_bench(&bench, "timing", "fast");
    assert_true(
        option_set(option_find(play_options, "pad"), &bench.options, "Y=alt+x", &(Error){0}));
    assert_gives(&bench, true, "");
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_Y, SDL_PRESSED);
    assert_gives(&bench, true, "key-down ctrl\nkey-down alt\nkey-down x\n");

    SDL_JoystickSetVirtualAxis(bench.device, SDL_CONTROLLER_AXIS_LEFTY, -20000);
    assert_gives(&bench, true, "key-down up\n");
    SDL_JoystickSetVirtualAxis(bench.device, SDL_CONTROLLER_AXIS_LEFTY, -14000);
    assert_gives(&bench, true, "");
    SDL_JoystickSetVirtualAxis(bench.device, SDL_CONTROLLER_AXIS_LEFTY, -9000);
    SDL_JoystickSetVirtualAxis(bench.device, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, INT16_MAX);
    assert_gives(&bench, true, "key-up up\nkey-down pagedown\n");
    close_bench(&bench);
}

static void with_a_joystick_the_stick_and_four_buttons_work_that(UNUSED void **state)
{
    Bench bench;
    open_bench(&bench, "joystick", "yes");
    SDL_JoystickSetVirtualAxis(bench.device, SDL_CONTROLLER_AXIS_LEFTY, -20000);
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_START, SDL_PRESSED);
    assert_gives(&bench, true, "joystick 32767 -20000 4\nkey-down enter\n");
    assert_int_equal(board_port_read(bench.session.machine->board, 0x201, 1), 0xBC);
    assert_gives(&bench, false, "joystick 0 0 0\nkey-up enter\n");
    close_bench(&bench);
}

static void no_key_sticks_without_the_focus_or_the_controller(UNUSED void **state)
{
    Bench bench;
    open_bench(&bench, "timing", "fast");
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    assert_gives(&bench, true, "key-down alt\n");
    assert_gives(&bench, false, "key-up alt\n");
    assert_gives(&bench, true, "key-down alt\n");
    SDL_JoystickDetachVirtual(0);
    gamepad_rescan(&bench.pad);
    assert_gives(&bench, true, "key-up alt\n");
    close_bench(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buttons_and_sticks_press_keys),
        cmocka_unit_test(with_a_joystick_the_stick_and_four_buttons_work_that),
        cmocka_unit_test(no_key_sticks_without_the_focus_or_the_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
