add_library(debug_web STATIC
    api_code.c api_frame.c api_pipeline.c api_pixel.c api_session.c api_timeline.c
    handler.c json.c rerun.c)
target_include_directories(debug_web PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(debug_web PUBLIC libz486xl PkgConfig::JANSSON)
use_on_demand(debug_web MICROHTTPD WITH server.c WITHOUT no_server.c)

# Every file of the page is built in, and handler.c gets their list as X(name,extension).
file(GLOB files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
foreach(file ${files})
    cmake_path(GET file FILENAME name)
    string(REPLACE . _ array page_${name})
    embed_in(debug_web ${array} ${file})
    string(REPLACE . , name ${name})
    string(APPEND page_files "X(${name})")
endforeach()
set_property(SOURCE handler.c PROPERTY COMPILE_DEFINITIONS "PAGE_FILES=${page_files}")
