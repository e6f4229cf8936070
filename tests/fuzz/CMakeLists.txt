# One program holds every target: fuzz_NAME.c defines fuzz_NAME. See docs/limits.md.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
set(app ${PROJECT_SOURCE_DIR}/src/app)
add_executable(fuzzer cpu_fast_paths.c disc.c guest.c input.c large_blocks.c targets.c
               traffic.c ${targets}
               ${app}/mkdisk/hmi.c ${app}/mkdisk/startup.c ${app}/mkdisk/text.c
               ${app}/play_options.c ${app}/regress/baseline.c ${app}/regress/summary.c
               ${app}/regress/pairs.c ${app}/regress/stage_log.c ${app}/settings.c ${app}/words.c)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fuzzer PRIVATE test_media debug_web PkgConfig::JANSSON)
target_link_options(fuzzer PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=free)
use_optional(fuzzer INIH)

list(TRANSFORM targets REPLACE "^fuzz_(.*)[.]c$" "\\1")
list(JOIN targets ")X(" list)
set_property(SOURCE targets.c PROPERTY COMPILE_DEFINITIONS "TARGETS=X(${list})")

if(Z486XL_FUZZ)
    target_sources(fuzzer PRIVATE search_guided.c)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    # Seeing comparisons gets past keywords and magic numbers. It would only slow the hardware down.
    file(GLOB_RECURSE parsers ${app}/*.c ${PROJECT_SOURCE_DIR}/src/debug/*.c
         ${PROJECT_SOURCE_DIR}/src/session/*.c
         ${PROJECT_SOURCE_DIR}/src/media/*.c ${PROJECT_SOURCE_DIR}/src/trace/*.c)
    set_property(SOURCE ${parsers} DIRECTORY . ${PROJECT_SOURCE_DIR} APPEND
                 PROPERTY COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)
else()
    target_sources(fuzzer PRIVATE search_seeded.c)
    foreach(name ${targets})
        add_test(NAME fuzz_${name} COMMAND fuzzer ${name})
        set_tests_properties(fuzz_${name} PROPERTIES LABELS unit SKIP_RETURN_CODE 77)
    endforeach()
endif()
