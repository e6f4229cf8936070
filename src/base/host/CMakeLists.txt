# All that differs between hosts. The headers are the interface. The sources here serve every host,
# and build on those in posix/ or windows/.
target_sources(libz486xl PRIVATE file.c folders.c handoff.c paths.c)

set(parts file.c folders.c library.c pages.c paths.c process.c signals.c socket.c system.c text.c)
if(WIN32)
    list(TRANSFORM parts PREPEND windows/)
    target_sources(libz486xl PRIVATE ${parts} libc.c windows/errors.c windows/input.c windows/libc.c)
    target_link_libraries(libz486xl PRIVATE bcrypt iphlpapi ws2_32)
    return()
endif()

list(TRANSFORM parts PREPEND posix/)
target_sources(libz486xl PRIVATE ${parts})
target_link_libraries(libz486xl PRIVATE ${CMAKE_DL_LIBS})
if(APPLE)
    target_sources(libz486xl PRIVATE libc.c posix/peer_macos.c)
    target_link_libraries(libz486xl PRIVATE iconv)
else()
    target_sources(libz486xl PRIVATE posix/peer_linux.c)
endif()
