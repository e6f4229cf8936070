z486xl_test(options)
z486xl_test(board looping_machine.c)
z486xl_test(determinism LABEL system)
