/* The hard disk, the CD drive, and the floppy with its DMA. */
#include "traffic.h"

/* clang-format off */
const Traffic drives_traffic = {
    .ports = {{0x1F0, 0x1F7}, {0x3F6, 0x3F7}, {0x170, 0x177}, {0x376, 0x376}, {0x3F2, 0x3F5},
              {0x04, 0x05}, {0x08, 0x0F}, {0x81, 0x81}, {0xD0, 0xD6}},
    .most_clk = 300 * CLOCKS_PER_MS,
    .has_drives = true,
    .seeds = {
        "1F6=A0 1F7=EC 0+400 1F0?100 1F2=4 1F7=C6 0+400 1F6=E0 1F2=6 1F3=1 1F4:0 1F7=C5 0+400 "
        "1F0*400 0+400 1F0*200 0+400 1F2=2 1F7=20 0+400 1F0?80",
        "1F6=AF 1F2=3F 1F7=91 0+400 1F6=A0 1F2=2 1F3=1 1F7=40 0+400 1F1=3 1F7=EF 0+400 3F6=4,0 "
        "0+1000 1F7=90 0+1000 1F2=2 1F7=30 0+400 1F0*80",
        "177=A1 0+400 170?100 174:800 177=A0 0+400 170:3,0,12,0,0,0 0+400 170?9 0+400 177=A0 "
        "0+400 170:243,0,0,300,24,0 0+400 170?E 0+400 174:800 177=A0 0+400 170:28,0,1000,0,2,0 "
        "0+8000 170?200",
        "174:FFFE 177=A0 0+400 170:0,0,0,0,0,0 0+400 177=A0 0+400 170:47,0,1602,200,1D,0 0+4000 "
        "177=A0 0+400 170:242,140,0,0,10,0 0+400 170?8 0+400 177=A0 0+400 170:5A,3F,0,0,FF,0 "
        "0+400 170?10",
        "174:FFFE 177=A0 0+400 170:0,0,0,0,0,0 0+400 177=A0 0+400 170:BE,0,100,0,F801,0 0+8000 "
        "170?498 0+400 177=A0 0+400 170:1055,0,0,0,18,0 0+400 170:0,0,0,0,E0E,4,0,0,FF01,FF02",
        "D6=C0 D4=0 B=46 C=0 4=0,0 81=2 5=FF,3 A=2 3F2=0,1C 0+100 3F5=8 3F5? 3F5? 3F7=2 "
        "3F5=3,DF,2,F,0,1 0+8000 3F5=8 3F5? 3F5? 3F5=E6,0,1,0,1,2,9,2A,FF 0+200",
        "D6=C0 D4=0 B=4A C=0 4=0,0 81=A 5=FF,1 A=2 3F2=1C 3F7=2 3F5=C5,0,0,0,9,2,9,2A,FF 1+8000 "
        "3F5? 3F5? 3F5? 3F5? 3F5? 3F5? 3F5? A=2 3F5=4D,0,2,9,50,F6 0+200",
    },
};
/* clang-format on */

static void prepare(Seeds *seeds)
{
    traffic_prepare(&drives_traffic, seeds);
}

static bool run(Bytes input)
{
    return traffic_run(&drives_traffic, input);
}

const FuzzTarget fuzz_drives = {prepare, run, .max_bytes = 1024, .quick_runs = 100};
