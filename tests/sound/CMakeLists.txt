# For tests, here or elsewhere, that measure what --wav recorded.
add_library(test_tape STATIC tape.c)
target_link_libraries(test_tape PUBLIC test_program m)

foreach(name midi sound_card)
    z486xl_test(${name})
    target_link_libraries(test_${name} PRIVATE chipset_bench)
endforeach()

z486xl_test(sound_blep)
z486xl_test(stretcher ${PROJECT_SOURCE_DIR}/src/app/stretcher.c)
z486xl_test(midi_output LABEL system)
z486xl_test(sound_output LABEL system)
z486xl_test(sound_games ../dos/dos.c LABEL system)
target_link_libraries(test_sound_games PRIVATE PNG::PNG)
foreach(name sound_blep stretcher midi_output sound_output sound_games)
    target_link_libraries(test_${name} PRIVATE test_tape test_media)
endforeach()
