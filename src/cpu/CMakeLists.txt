add_subdirectory(x87)
