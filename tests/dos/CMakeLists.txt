foreach(name freedos dos_games bios)
    z486xl_test(${name} dos.c LABEL system)
    target_link_libraries(test_${name} PRIVATE test_program PNG::PNG)
endforeach()
