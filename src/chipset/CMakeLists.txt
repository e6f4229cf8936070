target_sources(libz486xl PRIVATE ata.c dma.c floppy.c ide.c kbc.c keyboard.c mouse.c pci.c pic.c
                                 pit.c ps2_queue.c rtc.c)
