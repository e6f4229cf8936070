/* The Sound Blaster with its DMA, the OPL3, the MPU and the speaker, with somebody listening. */
#include "traffic.h"

/* clang-format off */
const Traffic sound_traffic = {
    .ports = {{0x220, 0x22F}, {0x330, 0x331}, {0x388, 0x38B}, {0x02, 0x03}, {0x08, 0x0F},
              {0x83, 0x83}, {0x8B, 0x8B}, {0xC4, 0xC6}, {0xD0, 0xDE}, {0x42, 0x43}, {0x61, 0x61}},
    .most_clk = 20 * CLOCKS_PER_MS,
    .is_heard = true,
    .seeds = {
        "226=1,0 0+80 22A? D6=C0 D4=0 B=59 C=0 2=0,0 83=2 3=FF,0 A=1 22C=D1,40,D3,48,1F,0,1C "
        "0+800 22E? 22C=D0,D4 0+400",
        "D6=59 D8=0 C4=0,0 8B=2 C6=FF,0 D4=1 224:230,280 22C=41,AC,44,B6,30,3F,0 0+800 22F? "
        "224=82 225? 22C=D5,D6,D9 0+100",
        "D6=C0 D4=0 B=49 C=0 2=0,0 83=2 3=FF,0 A=1 22C=40,A0,75,8,0 0+1000 22E? 22C=80,4,0 0+400 "
        "22C=E2,1,E1,10,80,E3 22A? B=45 22C=24,10,0 0+100",
        "38A:105 388:2120,F060,2123,F063,44A0,32B0,31C0,20BD,F002,104 0+800 388? 331=FF,3F 330? "
        "330=90 43=B6 42=0,1 61=3 0+400",
    },
};
/* clang-format on */

static void prepare(Seeds *seeds)
{
    traffic_prepare(&sound_traffic, seeds);
}

static bool run(Bytes input)
{
    return traffic_run(&sound_traffic, input);
}

const FuzzTarget fuzz_sound = {prepare, run, .max_bytes = 1024, .quick_runs = 60};
