target_sources(libz486xl PRIVATE audio_file.c cd.c cue.c disk.c disk_file.c find_file.c geometry.c
                                 image.c mp3.c overlay.c recent_writes.c undo_log.c vhd.c)
target_sources(libz486xl PRIVATE ccd.c cd_image.c cd_layout.c chd.c mds.c)
add_subdirectory(fat)
use_optional(libz486xl LIBCHDR WITH chd_file_libchdr.c WITHOUT chd_file_none.c)
use_on_demand(libz486xl SNDFILE WITH decoder_sndfile.c WITHOUT decoder_none.c)
