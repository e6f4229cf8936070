add_library(cpu_bench STATIC bench.c)
target_link_libraries(cpu_bench PUBLIC test_support)
z486xl_test(pusha)
target_link_libraries(test_pusha PRIVATE cpu_bench)
