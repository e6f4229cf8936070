pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support/test.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC libz486xl PkgConfig::CMOCKA ZLIB::ZLIB)

# Most other tests work the program through a POSIX shell. These need nothing of the kind, so they
# get the label "portable", and are all that is built for Windows.
add_custom_target(portable_tests ALL)
function(note_if_portable name)
    get_target_property(libraries test_${name} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries test_support chipset_bench cpu_bench m)
    get_test_property(${name} LABELS label)
    if(NOT libraries AND label STREQUAL unit AND NOT name STREQUAL x87_host)
        set_property(TEST ${name} APPEND PROPERTY LABELS portable)
        add_dependencies(portable_tests test_${name})
    endif()
endfunction()
if(WIN32)
    target_sources(test_support INTERFACE $<TARGET_OBJECTS:windows_manifest>)
    add_dependencies(test_support windows_manifest)
    set(on_request EXCLUDE_FROM_ALL)
endif()

# z486xl_test(NAME [SOURCE...] [LABEL label]) builds test_NAME.c into a cmocka program.
# Tests labelled "unit", the default, are quick enough to run under the sanitizers.
function(z486xl_test name)
    cmake_parse_arguments(TEST "" LABEL "" ${ARGN})
    if(NOT TEST_LABEL)
        set(TEST_LABEL unit)
    endif()
    add_executable(test_${name} test_${name}.c ${TEST_UNPARSED_ARGUMENTS})
    target_link_libraries(test_${name} PRIVATE test_support)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND test_${name})
    # A program counts as skipped only if none of its cases ran. CTest lets a skip outrank a
    # failure, so match as far as cmocka's last line, which would list failures.
    set_tests_properties(${name} PROPERTIES LABELS ${TEST_LABEL} SKIP_REGULAR_EXPRESSION
                                            "PASSED  . 0 test.*SKIPPED TEST.S.\n$")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL note_if_portable ${name})")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder} ${on_request})
endforeach()
