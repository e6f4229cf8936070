# For tests, here or elsewhere, that need disk images or discs.
add_library(test_media STATIC discs.c files.c)
target_link_libraries(test_media PUBLIC test_program m)
if(TARGET PkgConfig::SNDFILE)
    target_compile_definitions(test_media PRIVATE HAVE_SNDFILE)
    target_link_libraries(test_media PRIVATE PkgConfig::SNDFILE)
endif()

z486xl_test(cd)
z486xl_test(disk)
z486xl_test(dos_drives LABEL system)
foreach(name cd disk dos_drives)
    target_link_libraries(test_${name} PRIVATE test_media)
endforeach()
