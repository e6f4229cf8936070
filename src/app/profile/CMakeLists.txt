target_sources(z486xl PRIVATE command.c json.c stacks.c text.c)
embed_in(z486xl profile_page ${CMAKE_CURRENT_SOURCE_DIR}/page.html)
