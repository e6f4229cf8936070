target_sources(libz486xl PRIVATE
    card.c observer.c params.c pipeline.c preload.c report.c saved_state.c scanout.c sst.c stages.c
    moment.c tick.c video.c
    frontend/dac.c frontend/frontend.c frontend/registers.c
    fbi/fbi.c fbi/fill.c fbi/serial.c
    inspect/explain.c inspect/explain_memory.c inspect/explain_misses.c inspect/names.c inspect/pictures.c
    inspect/start_up.c inspect/triangles.c inspect/views.c
    tmu/tmu.c
    timetable/account.c timetable/publish.c timetable/run.c timetable/timetable.c
    pixel/draw.c pixel/lfb.c pixel/shade.c pixel/surface.c pixel/texel.c pixel/texture.c
    pixel/triangle.c pixel/batch.c
    fast/painter.c fast/render.c fast/textures.c fast/workers.c)
target_link_libraries(libz486xl PRIVATE Threads::Threads)

# Compiled for the baseline and, on x86, once more for AVX2: see pixel/vector_passes.h.
set(vector_sources pixel/vector_shade.c pixel/vector_texture.c fast/spans.c timetable/prepare.c
    timetable/forecast.c timetable/sums.c)
target_sources(libz486xl PRIVATE ${vector_sources})
# At -O3, a loop that tests the mode becomes one loop for each outcome.
set_source_files_properties(${vector_sources} DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" Z486XL_HOST_IS_X86_64)
check_symbol_exists(__i386__ "" Z486XL_HOST_IS_I386)
if(Z486XL_HOST_IS_I386)
    # The x87 would keep more bits than a double has, and the vector code rounds by losing them.
    target_compile_options(libz486xl PRIVATE -msse2 -mfpmath=sse)
endif()
if(Z486XL_HOST_IS_X86_64 OR Z486XL_HOST_IS_I386)
    add_library(sst_avx2 OBJECT ${vector_sources})
    target_include_directories(sst_avx2 PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(sst_avx2 PRIVATE -mavx2)
    target_compile_definitions(sst_avx2 PRIVATE Z486XL_HAS_AVX2_PASS Z486XL_AVX2_PASS)
    target_compile_definitions(libz486xl PRIVATE Z486XL_HAS_AVX2_PASS)
    target_sources(libz486xl PRIVATE $<TARGET_OBJECTS:sst_avx2>)
endif()
