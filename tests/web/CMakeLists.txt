z486xl_test(web_handler)
target_link_libraries(test_web_handler PRIVATE test_rig debug_web)

if(TARGET PkgConfig::MICROHTTPD)
    z486xl_test(web_hotkey LABEL system)
    target_link_libraries(test_web_hotkey PRIVATE test_program)
endif()

find_program(NODE node)
if(NODE AND TARGET PkgConfig::MICROHTTPD)
    add_test(NAME web_page COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/page.test.js)
    set_tests_properties(web_page PROPERTIES LABELS system SKIP_RETURN_CODE 77
                                             ENVIRONMENT Z486XL=$<TARGET_FILE:z486xl>)
endif()
