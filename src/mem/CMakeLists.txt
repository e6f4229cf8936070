target_sources(libz486xl PRIVATE l2.c memory.c)
target_sources(libz486xl PRIVATE ddr.c)
