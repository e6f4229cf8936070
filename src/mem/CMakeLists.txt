target_sources(libz486xl PRIVATE memory.c)
