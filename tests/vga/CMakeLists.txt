z486xl_test(vga_memory card.c)
z486xl_test(vga_picture card.c)
z486xl_test(vga_timing card.c)
