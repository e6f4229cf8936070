target_sources(libz486xl PRIVATE config.c option.c)
