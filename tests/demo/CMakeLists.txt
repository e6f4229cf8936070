z486xl_test(demo demo_machine.c LABEL system)
z486xl_test(demo_scenes demo_machine.c LABEL system)

# The scenes' geometry touches no hardware, so it also builds for the host.
set(guest ${PROJECT_SOURCE_DIR}/roms/demo)
add_library(demo_geometry STATIC
    ${guest}/gfx/fixed.c ${guest}/meshes/assemble.c ${guest}/meshes/grid.c ${guest}/voxel/render.c
    ${guest}/wireframe/pipeline.c ${guest}/wireframe/pool.c)
target_include_directories(demo_geometry PUBLIC ${guest})
target_compile_options(demo_geometry PRIVATE -ffreestanding)

foreach(scene wireframe voxel meshes)
    z486xl_test(demo_${scene})
    target_link_libraries(test_demo_${scene} PRIVATE demo_geometry m)
endforeach()
