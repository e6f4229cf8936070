target_sources(libz486xl PRIVATE ata.c atapi.c cd_player.c cdrom.c cdrom_disc.c cdrom_mode.c dma.c
                                 floppy.c gameport.c ide.c kbc.c keyboard.c mouse.c pci.c pic.c pit.c
                                 ps2_queue.c rtc.c)
