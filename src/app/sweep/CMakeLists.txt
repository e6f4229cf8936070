target_sources(z486xl PRIVATE command.c grid.c measure.c plot.c rank.c table.c)
