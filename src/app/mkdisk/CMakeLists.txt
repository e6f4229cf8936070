target_sources(z486xl PRIVATE command.c create.c dos_files.c glide.c hmi.c startup.c text.c
                              tomb_raider.c transfer.c zip.c)

foreach(name mbr fat16 fat32 sbirq cdvolume)
    embed(dos_${name} dos/${name}.bin)
endforeach()

if(Z486XL_ZIP)
    pkg_check_modules(LIBARCHIVE IMPORTED_TARGET GLOBAL libarchive)
endif()
if(Z486XL_ZIP AND LIBARCHIVE_FOUND)
    target_compile_definitions(z486xl PRIVATE HAVE_LIBARCHIVE)
    target_link_libraries(z486xl PRIVATE PkgConfig::LIBARCHIVE)
else()
    message(STATUS "Without libarchive: z486xl mkdisk will read no zips")
endif()
