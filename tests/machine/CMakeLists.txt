z486xl_test(options)
z486xl_test(board)
z486xl_test(determinism LABEL system)
