target_sources(libz486xl PRIVATE alloc.c counters.c cp437.c error.c file.c file_set.c log.c output_kind.c
                                 param.c path.c picture.c properties.c prose.c scheduler.c state.c)
use_optional(libz486xl ISAL WITH gzip_isal.c WITHOUT gzip_zlib.c)
add_subdirectory(host)
