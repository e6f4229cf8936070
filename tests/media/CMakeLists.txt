# For tests, here or elsewhere, that need disk images or discs.
add_library(test_media STATIC descriptors.c discs.c files.c)
target_link_libraries(test_media PUBLIC test_program m)
use_optional(test_media SNDFILE)

z486xl_test(cd)
z486xl_test(cd_formats)
z486xl_test(disk)
z486xl_test(disk_states ../mkdisk/disks.c)
z486xl_test(dos_drives LABEL system)
target_link_libraries(test_dos_drives PRIVATE test_tape)
foreach(name cd cd_formats disk disk_states dos_drives)
    target_link_libraries(test_${name} PRIVATE test_media)
endforeach()
