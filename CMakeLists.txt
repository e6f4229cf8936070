cmake_minimum_required(VERSION 3.20)
project(z486xl VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Cycle-accurate emulator of a 486 PC with a 3dfx Voodoo 1")

option(Z486XL_WERROR "Treat warnings as errors" OFF)
option(Z486XL_WINDOW "Use SDL2 for the window, if it is found" ON)
option(Z486XL_FM "Use libadplug for FM music, if it is found" ON)
option(Z486XL_MIDI "Use FluidSynth for General MIDI music, if it is found" ON)
option(Z486XL_AUDIO_FILES "Use libsndfile for CD tracks and recordings, if it is found" ON)
option(Z486XL_CHD "Use libchdr for CHD discs, if it is found" ON)
option(Z486XL_SETTINGS "Use inih for settings files, if it is found" ON)
option(Z486XL_ZIP "Use libarchive for zips, if it is found" ON)
option(Z486XL_DOWNLOAD "Use libcurl to download FreeDOS, if it is found" ON)
option(Z486XL_FUZZ "Build the fuzz targets for libFuzzer; needs Clang" OFF)
option(Z486XL_DISASSEMBLER "Use Zydis for the debugger's disassembly, if it is found" ON)
option(Z486XL_DWARF "Use libdw for source lines in --symbols, if it is found" ON)
option(Z486XL_LINE_EDITOR "Use libedit at the debugger's prompt, if it is found" ON)
set(Z486XL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
    message(FATAL_ERROR "z486xl needs a little-endian host")
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The same objects serve the program and the shared library, whose calls to itself stay inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
# A fused multiply-add would let the host change a result.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -ffp-contract=off)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
    # Inner loops join conditions with & on purpose, to spare the host a branch.
    add_compile_options(-Wno-unknown-warning-option -Wno-bitwise-instead-of-logical)
endif()
if(Z486XL_WERROR)
    add_compile_options(-Werror)
endif()
if(Z486XL_SANITIZE)
    add_compile_options(-fsanitize=${Z486XL_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${Z486XL_SANITIZE})
endif()
if(Z486XL_FUZZ)
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

include(cmake/optional.cmake)
optional_library(Z486XL_WINDOW SDL2 sdl2>=2.0.16 "there will be no window")
optional_library(Z486XL_FM ADPLUG adplug>=2.3 "FM music will be silent")
optional_library(Z486XL_MIDI FLUIDSYNTH fluidsynth>=2.1 "General MIDI music will be silent")
optional_library(Z486XL_AUDIO_FILES SNDFILE sndfile "no --wav, and no CD tracks from sound files")
optional_library(Z486XL_CHD LIBCHDR libchdr "no CHD discs")
optional_library(Z486XL_SETTINGS INIH inih "no settings files will be read")
optional_library(Z486XL_ZIP LIBARCHIVE libarchive "no zips can be played or read")
optional_library(Z486XL_DOWNLOAD LIBCURL libcurl "FreeDOS cannot be downloaded")
optional_library(Z486XL_DWARF LIBDW libdw>=0.174 "--symbols will give no source lines")
optional_library(Z486XL_LINE_EDITOR LIBEDIT libedit "the debugger's prompt will have no history")

# Every internal name is visible here, for the program and the tests. It is never installed.
add_library(libz486xl STATIC)
set_target_properties(libz486xl PROPERTIES OUTPUT_NAME z486xl_internal)
target_include_directories(libz486xl PUBLIC include PRIVATE src)
target_link_libraries(libz486xl PRIVATE ZLIB::ZLIB PNG::PNG)

foreach(block base mem cpu chipset vga sound sst media trace machine session debug app)
    add_subdirectory(src/${block})
endforeach()

include(GNUInstallDirs)
include(cmake/library.cmake)
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()

include(cmake/lto.cmake)
