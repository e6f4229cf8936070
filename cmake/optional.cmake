# Libraries that z486xl can do without.

# The target PkgConfig::NAME exists if the option is on and the module is found.
function(optional_library option name module loss)
    if(${option})
        pkg_check_modules(${name} IMPORTED_TARGET GLOBAL ${module})
    endif()
    if(NOT TARGET PkgConfig::${name})
        message(STATUS "Without ${module}: ${loss}")
    endif()
endfunction()

# use_optional(TARGET NAME [WITH SOURCE...] [WITHOUT SOURCE...]) links the library if it is there.
# A target that names no sources gets HAVE_NAME defined instead.
function(use_optional target name)
    cmake_parse_arguments(sources "" "" "WITH;WITHOUT" ${ARGN})
    if(NOT TARGET PkgConfig::${name})
        target_sources(${target} PRIVATE ${sources_WITHOUT})
        return()
    endif()
    target_link_libraries(${target} PRIVATE PkgConfig::${name})
    target_sources(${target} PRIVATE ${sources_WITH})
    if(NOT sources_WITH)
        target_compile_definitions(${target} PRIVATE HAVE_${name})
    endif()
endfunction()
