foreach(name bios_compare bios_disks bios_system)
    z486xl_test(${name} rig.c ../dos/dos.c LABEL system)
    target_link_libraries(test_${name} PRIVATE test_program PNG::PNG)
endforeach()

z486xl_test(rom_images LABEL system)
target_link_libraries(test_rom_images PRIVATE test_program)
