# For tests, here or elsewhere, that go through the program.
add_library(test_program STATIC desktop.c program.c)
target_compile_definitions(test_program PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:z486xl>")
target_link_libraries(test_program PUBLIC test_support PkgConfig::JANSSON)
add_dependencies(test_program z486xl)

z486xl_test(command_line)
z486xl_test(scripts)
z486xl_test(settings)
z486xl_test(limits LABEL system)
target_link_libraries(test_limits PRIVATE test_media test_planted)
z486xl_test(upscale LABEL system)
z486xl_test(window LABEL system)
foreach(name command_line scripts settings upscale window)
    target_link_libraries(test_${name} PRIVATE test_program)
endforeach()

target_link_libraries(test_window PRIVATE test_media)
pkg_check_modules(X11 QUIET IMPORTED_TARGET x11)
if(X11_FOUND)
    add_executable(drop_file drop_file.c)
    target_link_libraries(drop_file PRIVATE PkgConfig::X11)
    add_dependencies(test_window drop_file)
endif()

z486xl_test(pacer ${PROJECT_SOURCE_DIR}/src/app/window/pacer.c)

if(TARGET PkgConfig::SDL2)
    z486xl_test(gamepad ../machine/looping_machine.c ${PROJECT_SOURCE_DIR}/src/app/window/gamepad.c
                        ${PROJECT_SOURCE_DIR}/src/app/play_options.c)
    use_on_demand(test_gamepad SDL2 WITH ${PROJECT_SOURCE_DIR}/src/app/sdl.c)
    target_link_libraries(test_gamepad PRIVATE PkgConfig::SDL2)
endif()

if(TARGET PkgConfig::SDL2)
    add_library(virtual_pad MODULE virtual_pad.c)
    set_target_properties(virtual_pad PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(virtual_pad PRIVATE PkgConfig::SDL2 ${CMAKE_DL_LIBS})
endif()
