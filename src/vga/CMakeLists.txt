target_sources(libz486xl PRIVATE access.c beam.c mode.c picture.c ports.c row.c text.c vbe.c vga.c)
