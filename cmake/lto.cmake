# Link-time optimisation, for the program and the shared library. It lets the inner loops call
# functions in other files at no cost.
#
# The internal library's objects are "fat": they hold machine code too. The test programs link
# that, so a hundred of them do not each compile the emulator again. Older versions of Clang
# cannot make fat objects, so Clang optimises at link time only when the tests are not built.

# Each link then takes about half a minute, so a developer's build (Z486XL_WERROR) leaves it off.
set(default ON)
if(Z486XL_WERROR)
    set(default OFF)
endif()
option(Z486XL_LTO "Optimise at link time, in a release build" ${default})

if(NOT Z486XL_LTO OR NOT CMAKE_BUILD_TYPE STREQUAL Release OR Z486XL_SANITIZE OR Z486XL_FUZZ)
    return()
endif()

include(CheckIPOSupported)
check_ipo_supported(RESULT has_lto)
if(has_lto AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    target_compile_options(libz486xl PRIVATE -ffat-lto-objects)
    if(BUILD_TESTING)
        target_link_options(test_support INTERFACE -fno-lto)
    endif()
elseif(NOT has_lto OR BUILD_TESTING)
    message(STATUS "Without link-time optimisation: the emulator will be a little slower")
    return()
endif()
set_target_properties(libz486xl z486xl z486xl_shared PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
