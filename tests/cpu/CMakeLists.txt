add_library(cpu_bench STATIC bench.c)
target_link_libraries(cpu_bench PUBLIC test_support)

foreach(name exceptions memory_path pusha shortcuts x87_timing)
    z486xl_test(${name})
    target_link_libraries(test_${name} PRIVATE cpu_bench)
endforeach()
z486xl_test(cpu_goldens LABEL system)
target_link_libraries(test_cpu_goldens PRIVATE cpu_bench)
