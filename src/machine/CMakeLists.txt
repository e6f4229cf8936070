target_sources(libz486xl PRIVATE board.c config.c machine.c media_set.c option.c ports.c
                                 replay_api.c roms.c state_file.c)

set(Z486XL_ROM_FOLDER ${PROJECT_SOURCE_DIR}/roms CACHE PATH "Where to look first for BIOS images")
set_source_files_properties(roms.c TARGET_DIRECTORY libz486xl PROPERTIES
                            COMPILE_DEFINITIONS Z486XL_ROM_FOLDER="${Z486XL_ROM_FOLDER}")

set(image ${PROJECT_SOURCE_DIR}/roms/demo/demo.img)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_custom_command(OUTPUT demo_disk.c DEPENDS ${image} ${embed}
                   COMMAND ${CMAKE_COMMAND} -DINPUT=${image} -DOUTPUT=demo_disk.c -P ${embed})
add_library(demo_disk OBJECT demo_disk.c)
target_include_directories(demo_disk PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_sources(libz486xl PRIVATE $<TARGET_OBJECTS:demo_disk>)
