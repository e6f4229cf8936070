target_sources(libz486xl PRIVATE
    observer.c preload.c sst.c video.c
    frontend/dac.c frontend/frontend.c frontend/registers.c
    pixel/draw.c pixel/lfb.c pixel/shade.c pixel/surface.c pixel/texel.c pixel/texture.c
    pixel/triangle.c
    fast/render.c)
