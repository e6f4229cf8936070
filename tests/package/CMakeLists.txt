if(NOT TARGET man_page)
    return()
endif()

z486xl_test(install LABEL system)
target_compile_definitions(test_install PRIVATE
    BUILD_DIR="${PROJECT_BINARY_DIR}" CMAKE="${CMAKE_COMMAND}" COMPILER="${CMAKE_C_COMPILER}"
    LIBDIR="${CMAKE_INSTALL_LIBDIR}" SANITIZERS="${Z486XL_SANITIZE}" VERSION="${PROJECT_VERSION}")
add_dependencies(test_install z486xl_shared man_page)

z486xl_test(shell_help LABEL system)
target_compile_definitions(test_shell_help PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_shell_help man_page)

foreach(name install shell_help)
    target_link_libraries(test_${name} PRIVATE test_program)
endforeach()
