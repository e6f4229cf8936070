z486xl_test(stored)
target_link_libraries(test_stored PRIVATE test_media)
