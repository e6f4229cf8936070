add_library(chipset_bench STATIC bench.c)
target_link_libraries(chipset_bench PUBLIC test_support)

foreach(device cdrom dma floppy gameport ide kbc pci pic pit rtc)
    z486xl_test(${device})
    target_link_libraries(test_${device} PRIVATE chipset_bench)
endforeach()
target_link_libraries(test_cdrom PRIVATE test_media)
