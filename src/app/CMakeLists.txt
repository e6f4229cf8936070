pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(z486xl arguments.c main.c params.c report.c)
target_include_directories(z486xl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(z486xl PRIVATE Z486XL_VERSION="${PROJECT_VERSION}")
target_link_libraries(z486xl PRIVATE libz486xl PkgConfig::JANSSON)
