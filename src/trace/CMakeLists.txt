target_sources(libz486xl PRIVATE bitmap.c bitmap_file.c capture.c capture_settings.c card_state.c
                                 event_clocks.c event_log.c event_replay.c frames.c golden.c
                                 input.c logged_pixels.c output.c pixel_history.c provenance.c
                                 reader.c replay.c suspects.c table.c untimed_log.c writer.c)
target_link_libraries(libz486xl PRIVATE m)
