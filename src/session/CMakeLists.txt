target_sources(libz486xl PRIVATE commands.c input_log.c keys.c recording.c script.c session.c
                                 statement.c target.c words.c)
