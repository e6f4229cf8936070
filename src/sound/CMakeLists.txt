target_sources(libz486xl PRIVATE adpcm.c blep.c dsp.c dsp_transfer.c limiter.c midi.c mixer.c mpu.c
                                 opl.c renderer.c roland_mpu.c sound.c)
target_link_libraries(libz486xl PRIVATE m)
use_on_demand(libz486xl ADPLUG WITH opl_synth_nuked.c WITHOUT opl_synth_none.c)
use_on_demand(libz486xl FLUIDSYNTH WITH midi_synth_fluid.c WITHOUT midi_synth_none.c)
