target_sources(libz486xl PRIVATE disk.c geometry.c host_file.c image.c overlay.c vhd.c)
