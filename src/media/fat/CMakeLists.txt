target_sources(libz486xl PRIVATE add.c check.c drives.c format.c names.c read.c tree.c volume.c)
