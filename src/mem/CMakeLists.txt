target_sources(libz486xl PRIVATE l2.c memory.c miss.c)
target_sources(libz486xl PRIVATE ddr.c)
