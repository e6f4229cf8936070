# A project of its own, which finds an installed z486xl.
cmake_minimum_required(VERSION 3.20)
project(voodoo_reference C)

find_package(z486xl 0.1 REQUIRED)

add_executable(bench bench.c stand_in.c)
target_link_libraries(bench PRIVATE z486xl::z486xl)
