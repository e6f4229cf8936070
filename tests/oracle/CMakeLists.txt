z486xl_test(oracle_host generator.c host.c LABEL system)
z486xl_test(oracle_80286 generator.c moo.c LABEL system)
z486xl_test(oracle_test386 LABEL system)

foreach(oracle host 80286 test386)
    target_link_libraries(test_oracle_${oracle} PRIVATE cpu_bench)
endforeach()
