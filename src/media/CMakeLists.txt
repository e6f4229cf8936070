target_sources(libz486xl PRIVATE audio_file.c cd.c cue.c disk.c disk_file.c find_file.c geometry.c
                                 image.c mp3.c overlay.c recent_writes.c undo_log.c vhd.c)
add_subdirectory(fat)
use_optional(libz486xl SNDFILE WITH decoder_sndfile.c WITHOUT decoder_none.c)
