z486xl_test(vga_memory card.c)
z486xl_test(vga_picture card.c)
z486xl_test(vga_timing card.c)

foreach(name video_bios video_bios_board vbe)
    z486xl_test(${name} video_bios.c LABEL system)
    # A call names only the registers that it needs, in order.
    target_compile_options(test_${name} PRIVATE -Wno-missing-field-initializers)
endforeach()
