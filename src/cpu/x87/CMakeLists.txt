target_sources(libz486xl PRIVATE arithmetic.c control.c format.c functions.c real.c transcendental.c
                                 transfer.c x87.c)
