z486xl_test(x87 values.c)
z486xl_test(x87_accuracy values.c)
target_link_libraries(test_x87_accuracy PRIVATE m)
z486xl_test(x87_host values.c)
z486xl_test(x87_testfloat values.c LABEL system)

add_executable(bench_x87 EXCLUDE_FROM_ALL bench_x87.c values.c)
target_link_libraries(bench_x87 PRIVATE test_support)
