target_sources(z486xl PRIVATE command.c game.c game_disk.c installed.c library.c manifest.c programs.c source.c)
use_on_demand(z486xl LIBARCHIVE WITH disc_files.c unzip.c WITHOUT no_archives.c)
