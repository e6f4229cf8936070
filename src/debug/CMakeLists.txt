target_sources(libz486xl PRIVATE commands.c keys.c script.c session.c statement.c)
