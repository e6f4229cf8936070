pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(z486xl arguments.c main.c params.c report.c)
target_include_directories(z486xl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(z486xl PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_link_libraries(z486xl PRIVATE libz486xl PkgConfig::JANSSON)

# `replay` links once src/sst has sources.
get_target_property(library_sources libz486xl SOURCES)
if(library_sources MATCHES "/src/sst/")
    target_sources(z486xl PRIVATE replay.c)
    target_compile_definitions(z486xl PRIVATE HAVE_SST)
endif()
