# What the compiler and the linker need on each host.

if(WIN32 OR APPLE)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:SHELL:-include ${PROJECT_SOURCE_DIR}/src/base/host/libc.h>")
else()
    # The same objects serve the program and the shared library, whose calls to itself stay inlined.
    add_compile_options(-fno-semantic-interposition)
endif()

if(WIN32)
    enable_language(RC)
    add_compile_definitions(_WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1 _POSIX_THREAD_SAFE_FUNCTIONS
                            SDL_MAIN_HANDLED)
    # Structs are laid out as on Linux. Formats are checked there, since GCC would check them here
    # against a printf() that we do not use.
    add_compile_options(-mno-ms-bitfields -Wno-format)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        # GCC puts AVX2's vectors on a stack that Windows aligns to only 16 bytes.
        add_compile_options(-Wa,-muse-unaligned-vector-move)
        add_link_options(-Wa,-muse-unaligned-vector-move)
    endif()
    # The stack is as large as on Linux.
    add_link_options(-static-libgcc LINKER:--stack,0x800000)
    add_library(windows_manifest OBJECT packaging/windows/z486xl.rc)
endif()
