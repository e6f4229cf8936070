target_sources(libz486xl PRIVATE adpcm.c dsp.c dsp_transfer.c mixer.c mpu.c opl.c renderer.c
                                 sound.c steps.c)
target_link_libraries(libz486xl PRIVATE m)

if(Z486XL_FM)
    pkg_check_modules(ADPLUG IMPORTED_TARGET GLOBAL adplug>=2.3)
endif()
if(Z486XL_FM AND ADPLUG_FOUND)
    target_sources(libz486xl PRIVATE synth_nuked.c)
    target_link_libraries(libz486xl PRIVATE PkgConfig::ADPLUG)
else()
    message(STATUS "Without libadplug, FM music will be silent")
    target_sources(libz486xl PRIVATE synth_none.c)
endif()
