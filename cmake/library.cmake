# libz486xl.so: the functions that include/z486xl declares, and what they need of the internal
# library. Nothing else is exported, so a user's own names never clash with ours.

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/z486xl/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(public_functions)
foreach(header ${public_headers})
    file(STRINGS ${header} declarations REGEX "^[A-Za-z].*z486xl_[a-z0-9_]+\\(")
    string(REGEX MATCHALL "z486xl_[a-z0-9_]+" names "${declarations}")
    list(APPEND public_functions ${names})
endforeach()

if(WIN32)
    set(exports ${PROJECT_BINARY_DIR}/exports.def)
    list(JOIN public_functions "\n" lines)
    file(CONFIGURE OUTPUT ${exports} CONTENT "EXPORTS\n@lines@\n" @ONLY)
    set(export_options ${exports})
elseif(APPLE)
    set(exports ${PROJECT_BINARY_DIR}/exports.txt)
    list(TRANSFORM public_functions PREPEND _)
    list(JOIN public_functions "\n" lines)
    file(CONFIGURE OUTPUT ${exports} CONTENT "@lines@\n" @ONLY)
    set(export_options LINKER:-dead_strip_dylibs LINKER:-exported_symbols_list,${exports})
else()
    set(exports ${PROJECT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: @public_functions@; local: *; };\n" @ONLY)
    set(export_options LINKER:--as-needed LINKER:--version-script=${exports})
endif()
list(TRANSFORM public_functions PREPEND LINKER:-u, OUTPUT_VARIABLE wanted)

add_library(z486xl_shared SHARED src/machine/version.c)
target_compile_definitions(z486xl_shared PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_include_directories(z486xl_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(z486xl_shared PRIVATE libz486xl)
target_link_options(z486xl_shared PRIVATE ${wanted} ${export_options})
# The API only grows, so the name that programs load never changes.
set_target_properties(z486xl_shared PROPERTIES OUTPUT_NAME z486xl EXPORT_NAME z486xl SOVERSION 0
                                               VERSION ${PROJECT_VERSION} LINK_DEPENDS ${exports})
add_library(z486xl::z486xl ALIAS z486xl_shared)

install(TARGETS z486xl_shared EXPORT z486xl)
install(DIRECTORY include/z486xl TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/z486xl)
write_basic_package_version_file(z486xlConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT z486xl NAMESPACE z486xl:: FILE z486xlConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/z486xlConfigVersion.cmake DESTINATION ${package_folder})

# `cmake --install --prefix` can still change the prefix, so this file is written only then.
install(CODE "
    set(PROJECT_DESCRIPTION [[${PROJECT_DESCRIPTION}]])
    set(PROJECT_VERSION ${PROJECT_VERSION})
    set(libdir [[${CMAKE_INSTALL_LIBDIR}]])
    set(includedir [[${CMAKE_INSTALL_INCLUDEDIR}]])
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
    cmake_path(ABSOLUTE_PATH libdir BASE_DIRECTORY \"\${prefix}\")
    cmake_path(ABSOLUTE_PATH includedir BASE_DIRECTORY \"\${prefix}\")
    configure_file([[${CMAKE_CURRENT_LIST_DIR}/z486xl.pc.in]] [[${PROJECT_BINARY_DIR}/z486xl.pc]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/z486xl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
