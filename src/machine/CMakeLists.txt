target_sources(libz486xl PRIVATE board.c conditions.c config.c machine.c media_set.c option.c
                                 ports.c replay_api.c roms.c snapshot.c state_file.c voodoo_api.c)

set(Z486XL_ROM_FOLDER ${PROJECT_SOURCE_DIR}/roms CACHE PATH "Where BIOS images override the built-in ones")
set_source_files_properties(roms.c TARGET_DIRECTORY libz486xl PROPERTIES
                            COMPILE_DEFINITIONS Z486XL_ROM_FOLDER="${Z486XL_ROM_FOLDER}")

function(embed_in target name image)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    add_custom_command(OUTPUT ${name}.c DEPENDS ${image} ${script}
                       COMMAND ${CMAKE_COMMAND} -DINPUT=${image} -DNAME=${name} -P ${script})
    add_library(${name} OBJECT ${name}.c)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

function(embed name file)
    embed_in(libz486xl ${name} ${PROJECT_SOURCE_DIR}/roms/${file})
endfunction()

embed(demo_disk demo/demo.img)
embed(built_in_bios bios/bios.bin)
embed(built_in_vga_bios vga_bios/vga_bios.bin)
