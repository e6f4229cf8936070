target_sources(libz486xl PRIVATE memory.c)
target_sources(libz486xl PRIVATE ddr.c)
