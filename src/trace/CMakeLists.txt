target_sources(libz486xl PRIVATE input.c reader.c replay.c)
