# A Windows program either has a console or has none, so it is installed twice. A double click starts
# z486xl.exe, which has none. A command line prefers z486xl.com, waits for it and gets its output.
target_sources(z486xl PRIVATE $<TARGET_OBJECTS:windows_manifest>)

set(desktop ${CMAKE_CURRENT_BINARY_DIR}/z486xl.exe)
add_custom_command(OUTPUT ${desktop} DEPENDS z486xl
                   COMMAND ${CMAKE_OBJCOPY} --subsystem windows $<TARGET_FILE:z486xl> ${desktop})
add_custom_target(desktop_program ALL DEPENDS ${desktop})
install(PROGRAMS ${desktop} TYPE BIN)
install(PROGRAMS $<TARGET_FILE:z486xl> TYPE BIN RENAME z486xl.com)

# libarchive's and libcurl's headers include windows.h, many of whose names clash with ours.
target_compile_definitions(z486xl PRIVATE NOGDI _WINUSER_ WIN32_LEAN_AND_MEAN)
