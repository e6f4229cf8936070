target_sources(z486xl PRIVATE command.c create.c dos_download.c dos_files.c dos_store.c
                              glide.c glide_overlay.c hmi.c startup.c text.c
                              tomb_raider.c transfer.c)

foreach(name mbr fat16 fat32 sbirq issbpro cdvolume ifcd fixdpb)
    embed(dos_${name} dos/${name}.bin)
endforeach()

use_on_demand(z486xl LIBARCHIVE WITH zip.c WITHOUT no_zip.c)
use_on_demand(z486xl LIBCURL WITH https.c WITHOUT no_https.c)
