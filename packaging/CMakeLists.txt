# What is installed beside the library, and the Debian package.

install(DIRECTORY ../docs ../examples TYPE DOC PATTERN build EXCLUDE)
install(FILES ../LICENSE ../NOTICE TYPE DOC)
install(FILES ../README.md TYPE DOC OPTIONAL)
if(WIN32)
    include(windows/program.cmake)
    return()
endif()

install(TARGETS z486xl)

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES z486xl.bash DESTINATION ${share}/bash-completion/completions RENAME z486xl)
install(FILES z486xl.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES z486xl.zsh DESTINATION ${share}/zsh/site-functions RENAME _z486xl)
install(FILES z486xl.desktop DESTINATION ${share}/applications)
install(FILES z486xl.svg DESTINATION ${share}/icons/hicolor/scalable/apps)

set(Z486XL_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING "Where to install the Python module")
install(DIRECTORY ../bindings/python/z486xl DESTINATION ${Z486XL_PYTHON_FOLDER}
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../bindings/systemverilog DESTINATION ${share}/z486xl)

# The program writes its own commands and options into the man page.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "Without CMAKE_CROSSCOMPILING_EMULATOR: there will be no man page")
else()
    string(TIMESTAMP date %Y-%m-%d UTC)
    configure_file(z486xl.1.in z486xl.1.in @ONLY)
    add_custom_command(OUTPUT z486xl.1 DEPENDS z486xl ${CMAKE_CURRENT_BINARY_DIR}/z486xl.1.in
                       COMMAND z486xl --fill-man-page < z486xl.1.in > z486xl.1)
    add_custom_target(man_page ALL DEPENDS z486xl.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/z486xl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

include(debian/package.cmake)
