pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(z486xl arguments.c main.c notes.c params.c play_options.c report.c)
target_include_directories(z486xl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(z486xl PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_link_libraries(z486xl PRIVATE libz486xl PkgConfig::JANSSON)

# `replay` links once src/sst has sources.
get_target_property(library_sources libz486xl SOURCES)
if(library_sources MATCHES "/src/sst/")
    target_sources(z486xl PRIVATE replay.c)
    target_compile_definitions(z486xl PRIVATE HAVE_SST)
endif()

# Booting links once every block has sources.
add_library(boot OBJECT boot.c settings.c)
target_include_directories(boot PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(boot PRIVATE libz486xl PkgConfig::JANSSON)
if(library_sources MATCHES "/src/sst/" AND library_sources MATCHES "/src/mem/" AND
   library_sources MATCHES "/src/chipset/" AND library_sources MATCHES "/src/media/")
    target_link_libraries(z486xl PRIVATE boot)
    target_compile_definitions(z486xl PRIVATE HAVE_BOARD)
endif()

if(Z486XL_WINDOW)
    pkg_check_modules(SDL2 IMPORTED_TARGET sdl2>=2.0.14)
endif()
if(Z486XL_WINDOW AND SDL2_FOUND)
    target_sources(boot PRIVATE display.c gamepad.c hotkeys.c overlay.c pacer.c window.c)
    target_link_libraries(boot PRIVATE PkgConfig::SDL2)
else()
    message(STATUS "Without SDL2: z486xl will have no window")
    target_sources(boot PRIVATE no_window.c)
endif()

if(Z486XL_SETTINGS)
    pkg_check_modules(INIH IMPORTED_TARGET inih)
endif()
if(Z486XL_SETTINGS AND INIH_FOUND)
    target_compile_definitions(boot PRIVATE HAVE_INIH)
    target_link_libraries(boot PRIVATE PkgConfig::INIH)
else()
    message(STATUS "Without inih: z486xl will read no settings files")
endif()
