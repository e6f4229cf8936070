add_executable(z486xl
    arguments.c completion.c main.c man_page.c settings.c
    jobs.c notes.c outputs.c page.c prompter.c report.c words.c
    audio.c boot.c console.c debug.c play_options.c run.c subject.c
    params.c pixel_report.c replay.c replay_diff.c)
target_include_directories(z486xl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(z486xl PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_link_libraries(z486xl PRIVATE libz486xl PkgConfig::JANSSON Threads::Threads)

foreach(part menu mkdisk play profile regress sweep window)
    add_subdirectory(${part})
endforeach()
target_link_libraries(z486xl PRIVATE menu debug_web)

use_on_demand(z486xl SDL2 WITH playback.c sdl.c stretcher.c)
use_on_demand(z486xl SNDFILE WITH wav.c WITHOUT no_wav.c)
use_on_demand(z486xl LIBARCHIVE WITH libarchive.c)
use_optional(z486xl LIBEDIT WITH line_editor.c WITHOUT no_line_editor.c)
use_optional(z486xl INIH)
