target_sources(libz486xl PRIVATE
    debugger.c debugger_commands.c
    gdb/packet.c gdb/server.c gdb/stub.c
    history/past.c history/past_misses.c history/snapshot.c history/timeline.c
    stepping/stop.c stepping/backwards.c stepping/breakpoints.c stepping/expression.c
    stepping/expression_code.c stepping/horizon.c stepping/motion.c stepping/scanner.c
    symbols/call_stack.c symbols/placement.c symbols/program.c symbols/read_coff.c
    symbols/read_elf.c symbols/read_text.c symbols/symbols.c
    views/backtrace.c views/code.c views/cpu_stages.c views/devices.c views/disassembly.c
    views/pixel.c views/show.c views/why.c)
use_optional(libz486xl LIBDW WITH symbols/read_dwarf.c WITHOUT symbols/no_dwarf.c)
if(TARGET PkgConfig::LIBDW)
    target_link_libraries(libz486xl PRIVATE elf)
endif()
embed(demo_symbols demo/demo.sym)
add_subdirectory(web)

target_sources(libz486xl PRIVATE
    profile/frame.c profile/verdict.c profile/gauge.c profile/heat.c profile/hotspots.c
    profile/call_tree.c profile/merger.c profile/profiler.c profile/span.c profile/collector.c
    export/export.c export/konata.c export/perfetto.c export/vcd.c)

if(Z486XL_DISASSEMBLER)
    find_package(zydis 4 QUIET)
endif()
if(Z486XL_DISASSEMBLER AND zydis_FOUND)
    set_source_files_properties(views/disassembly.c TARGET_DIRECTORY libz486xl
                                PROPERTIES COMPILE_DEFINITIONS HAVE_ZYDIS)
    target_link_libraries(libz486xl PRIVATE Zydis::Zydis)
elseif(Z486XL_DISASSEMBLER)
    message(NOTICE "Without Zydis: the debugger will show instructions as bytes")
endif()
