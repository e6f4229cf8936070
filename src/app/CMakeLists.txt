pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(z486xl arguments.c boot.c main.c notes.c params.c play_options.c replay.c report.c
                      settings.c)
target_include_directories(z486xl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(z486xl PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_link_libraries(z486xl PRIVATE libz486xl PkgConfig::JANSSON)

target_sources(z486xl PRIVATE replay_diff.c words.c regress/baseline.c regress/command.c
                              regress/discover.c regress/html.c regress/json.c regress/judge.c
                              regress/junit.c regress/summary.c regress/verdict.c)
find_package(Threads REQUIRED)
target_link_libraries(z486xl PRIVATE Threads::Threads)

target_sources(z486xl PRIVATE completion.c man_page.c)

add_subdirectory(mkdisk)

target_sources(z486xl PRIVATE jobs.c page.c subject.c)
add_subdirectory(profile)
add_subdirectory(sweep)

target_sources(z486xl PRIVATE console.c debug.c run.c)
if(Z486XL_LINE_EDITOR)
    pkg_check_modules(LIBEDIT IMPORTED_TARGET libedit)
endif()
if(Z486XL_LINE_EDITOR AND LIBEDIT_FOUND)
    target_sources(z486xl PRIVATE line_editor.c)
    target_link_libraries(z486xl PRIVATE PkgConfig::LIBEDIT)
else()
    message(STATUS "Without libedit: the debugger's prompt will have no history or completion")
    target_sources(z486xl PRIVATE no_line_editor.c)
endif()

if(Z486XL_WINDOW)
    pkg_check_modules(SDL2 IMPORTED_TARGET sdl2>=2.0.14)
endif()
if(Z486XL_WINDOW AND SDL2_FOUND)
    target_sources(z486xl PRIVATE display.c gamepad.c hotkeys.c overlay.c pacer.c playback.c
                                  stretcher.c window.c)
    target_link_libraries(z486xl PRIVATE PkgConfig::SDL2)
else()
    message(STATUS "Without SDL2: z486xl will have no window")
    target_sources(z486xl PRIVATE no_window.c)
endif()

target_sources(z486xl PRIVATE audio.c)
if(TARGET PkgConfig::SNDFILE)
    target_sources(z486xl PRIVATE wav.c)
    target_link_libraries(z486xl PRIVATE PkgConfig::SNDFILE)
else()
    message(STATUS "Without libsndfile: z486xl will not record sound")
    target_sources(z486xl PRIVATE no_wav.c)
endif()

if(Z486XL_SETTINGS)
    pkg_check_modules(INIH IMPORTED_TARGET inih)
endif()
if(Z486XL_SETTINGS AND INIH_FOUND)
    target_compile_definitions(z486xl PRIVATE HAVE_INIH)
    target_link_libraries(z486xl PRIVATE PkgConfig::INIH)
else()
    message(STATUS "Without inih: z486xl will read no settings files")
endif()
