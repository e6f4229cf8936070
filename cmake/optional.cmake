# Libraries that z486xl can do without.

# The target PkgConfig::NAME exists if the option is on and the module is found.
function(optional_library option name module loss)
    if(${option})
        pkg_check_modules(${name} IMPORTED_TARGET GLOBAL ${module})
    endif()
    if(TARGET PkgConfig::${name})
        return()
    elseif(${option})
        message(NOTICE "Without ${module}: ${loss}")
    else()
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

# use_on_demand(TARGET NAME WITH SOURCE... [WITHOUT SOURCE...]) does not link the library. The sources
# load it when it is first needed (base/host/library.h), by the name that LIBRARY_FILE gives.
function(use_on_demand target name)
    cmake_parse_arguments(source "" "" "WITH;WITHOUT" ${ARGN})
    if(NOT TARGET PkgConfig::${name})
        target_sources(${target} PRIVATE ${source_WITHOUT})
        return()
    endif()
    # On Windows, SDL's list begins with the compiler's start-up code.
    get_target_property(libraries PkgConfig::${name} INTERFACE_LINK_LIBRARIES)
    list(FILTER libraries EXCLUDE REGEX "mingw32|SDL2main")
    list(GET libraries 0 library)
    file(REAL_PATH ${library} library)
    if(WIN32) # the import library names the DLL
        execute_process(COMMAND ${CMAKE_DLLTOOL} --identify ${library} OUTPUT_VARIABLE library
                        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    endif()
    # A library's later releases keep the first number of its version.
    cmake_path(GET library FILENAME file)
    string(REGEX REPLACE "([.]so[.][0-9]+).*" "\\1" file ${file})
    if(APPLE) # Homebrew's folders are not searched
        list(GET libraries 0 file)
    endif()
    set_property(GLOBAL APPEND PROPERTY Z486XL_LIBRARIES_ON_DEMAND ${file})
    target_sources(${target} PRIVATE ${source_WITH})
    set_source_files_properties(${source_WITH} TARGET_DIRECTORY ${target} PROPERTIES
                                COMPILE_DEFINITIONS LIBRARY_FILE="${file}"
                                INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIRS}")
endfunction()
