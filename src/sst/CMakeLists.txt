# Exact timing's inner loops call all of these in every clock. They are compiled as one unit, since a
# build without link-time optimisation would otherwise replay a trace a tenth slower.
set(clocked_sources
    arbiter.c fill_beats.c pipeline.c queue.c scanout.c stages.c
    fbi/controller.c fbi/fbi.c fbi/read_cache.c fbi/stream.c fbi/walker.c fbi/write_combiner.c
    tmu/texture_cache.c tmu/tmu.c schedule/events.c schedule/line_fills.c)
set_source_files_properties(${clocked_sources} ../mem/ddr.c TARGET_DIRECTORY libz486xl
                            PROPERTIES UNITY_GROUP sst_pipeline)
set_target_properties(libz486xl PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

target_sources(libz486xl PRIVATE ${clocked_sources}
    card.c fragment.c interval.c observer.c params.c preload.c report.c retrace.c saved_state.c sst.c
    video.c
    frontend/dac.c frontend/fifo.c frontend/frontend.c frontend/registers.c
    schedule/account.c schedule/schedule.c schedule/write_back.c
    pixel/batch.c pixel/draw.c pixel/lfb.c pixel/shade.c pixel/surface.c pixel/texel.c
    pixel/texture.c pixel/triangle.c
    fast/rasterizer.c fast/render.c fast/textures.c fast/workers.c
    upscale/picture.c upscale/samples.c upscale/texturing.c upscale/triangle.c
    inspect/explain.c inspect/explain_memory.c inspect/explain_misses.c
    inspect/history.c inspect/history_properties.c inspect/register_fields.c
    inspect/names.c inspect/pictures.c inspect/start_up.c inspect/triangles.c inspect/views.c
    inspect/slots.c inspect/watch.c)
target_link_libraries(libz486xl PRIVATE Threads::Threads)

# Compiled for the baseline and, on x86-64, once more for AVX2: see pixel/vector_passes.h.
set(vector_sources pixel/vector_shade.c pixel/vector_texture.c fast/spans.c schedule/prepare.c
    schedule/recurrence.c schedule/sums.c)
target_sources(libz486xl PRIVATE ${vector_sources})
# At -O3, a loop that tests the mode becomes one loop for each outcome, and interleaving uses vectors.
set_source_files_properties(${vector_sources} upscale/samples.c
                            DIRECTORY . ${PROJECT_SOURCE_DIR} PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" Z486XL_HOST_IS_X86_64)
if(Z486XL_HOST_IS_X86_64)
    add_library(sst_avx2 OBJECT ${vector_sources})
    target_include_directories(sst_avx2 PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(sst_avx2 PRIVATE -mavx2 -mfma)
    target_compile_definitions(sst_avx2 PRIVATE Z486XL_HAS_AVX2_PASS Z486XL_AVX2_PASS)
    target_compile_definitions(libz486xl PRIVATE Z486XL_HAS_AVX2_PASS)
    target_sources(libz486xl PRIVATE $<TARGET_OBJECTS:sst_avx2>)
    # A prefetch for writing, which the hosts that lack it pass over.
    set_source_files_properties(fast/rasterizer.c TARGET_DIRECTORY libz486xl PROPERTIES
                                COMPILE_OPTIONS -mprfchw)
endif()
