z486xl_test(disk files.c)
