target_sources(libz486xl PRIVATE
    debugger.c debugger_commands.c
    gdb/packet.c gdb/server.c gdb/stub.c
    history/past.c history/past_misses.c history/snapshot.c history/timeline.c
    stepping/stop.c stepping/backwards.c stepping/breakpoints.c stepping/expression.c
    stepping/motion.c stepping/scanner.c
    views/code.c views/devices.c views/disassembly.c views/show.c views/why.c)

target_sources(libz486xl PRIVATE
    profile/frame.c profile/verdict.c profile/gauge.c profile/heat.c profile/hotspots.c
    profile/profiler.c profile/span.c profile/collector.c
    export/export.c export/konata.c export/perfetto.c export/vcd.c)

if(Z486XL_DISASSEMBLER)
    find_package(zydis 4 QUIET)
endif()
if(Z486XL_DISASSEMBLER AND zydis_FOUND)
    set_source_files_properties(views/disassembly.c TARGET_DIRECTORY libz486xl
                                PROPERTIES COMPILE_DEFINITIONS HAVE_ZYDIS)
    target_link_libraries(libz486xl PRIVATE Zydis::Zydis)
else()
    message(STATUS "Without Zydis: the debugger will show instructions as bytes")
endif()
