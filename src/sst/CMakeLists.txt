target_sources(libz486xl PRIVATE
    card.c observer.c params.c pipeline.c preload.c report.c saved_state.c scanout.c sst.c stages.c
    tick.c video.c
    frontend/dac.c frontend/frontend.c frontend/registers.c
    fbi/fbi.c fbi/serial.c
    tmu/tmu.c
    pixel/draw.c pixel/lfb.c pixel/shade.c pixel/surface.c pixel/texel.c pixel/texture.c
    pixel/triangle.c
    fast/render.c)
