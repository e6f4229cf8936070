add_library(cpu_bench STATIC bench.c)
target_link_libraries(cpu_bench PUBLIC test_support)
