target_sources(libz486xl PRIVATE audio_file.c cd.c cue.c disk.c find_file.c geometry.c host_file.c
                                 image.c mp3.c overlay.c vhd.c)
add_subdirectory(fat)

if(Z486XL_AUDIO_FILES)
    pkg_check_modules(SNDFILE IMPORTED_TARGET GLOBAL sndfile)
endif()
if(Z486XL_AUDIO_FILES AND SNDFILE_FOUND)
    target_sources(libz486xl PRIVATE decoder_sndfile.c)
    target_link_libraries(libz486xl PRIVATE PkgConfig::SNDFILE)
else()
    message(STATUS "Without libsndfile, CD tracks in WAV, FLAC, Ogg or MP3 files cannot be played")
    target_sources(libz486xl PRIVATE decoder_none.c)
endif()
