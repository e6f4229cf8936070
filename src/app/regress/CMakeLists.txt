target_sources(z486xl PRIVATE baseline.c command.c diagnosis.c discover.c html.c json.c judge.c
                              junit.c pairs.c pictures.c references.c rows.c stage_log.c summary.c
                              verdict.c)
embed_in(z486xl regress_page ${CMAKE_CURRENT_SOURCE_DIR}/page.html)
