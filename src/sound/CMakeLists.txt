target_sources(libz486xl PRIVATE adpcm.c dsp.c dsp_transfer.c limiter.c mixer.c mpu.c opl.c
                                 renderer.c sound.c steps.c)
target_link_libraries(libz486xl PRIVATE m)
use_optional(libz486xl ADPLUG WITH synth_nuked.c WITHOUT synth_none.c)
