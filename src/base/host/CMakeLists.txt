# All that differs between hosts. The headers are the interface; these sources are for POSIX.
target_sources(libz486xl PRIVATE file.c library.c folders.c pages.c paths.c process.c signals.c socket.c system.c)
target_link_libraries(libz486xl PRIVATE ${CMAKE_DL_LIBS})
