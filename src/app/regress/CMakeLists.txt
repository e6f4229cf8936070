target_sources(z486xl PRIVATE baseline.c command.c discover.c html.c json.c judge.c junit.c
                              summary.c verdict.c)
