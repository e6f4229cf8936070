/* The PICs, the PIT, the RTC, the 8042 with its keyboard and mouse, PCI and the game port. */
#include "traffic.h"

/* clang-format off */
const Traffic chipset_traffic = {
    .ports = {{0x20, 0x21}, {0xA0, 0xA1}, {0x40, 0x43}, {0x60, 0x61}, {0x64, 0x64}, {0x70, 0x71},
              {0x92, 0x92}, {0x201, 0x201}, {0xCF8, 0xCFF}, {0x8888, 0x8889}},
    .most_clk = 1100 * CLOCKS_PER_MS,
    .seeds = {
        "20=11 21=8,4,1,0 A0=11 A1=70,2,3,0 43=36 40=0,10 43=B4 42=0,1 61=3 0+2000 20=C 20? "
        "20=20,68,C3 43=0 40? 43=E2,78 40? 41=5 61? 0+100",
        "70=B 71=72 70=A 71=2A 70=0 71=59 70=1 71=C0 5+8000 70=C 71? 70=B 71=84 70=8 71=2 70=9 "
        "71? 70=B 71=10 0+100",
        "64=60 60=47 64=AE 60=F3 0+800 60? 60=0 0+800 60? 0!4,48 0+800 60? 60=F0 0+800 60=2 "
        "4+4000 60? 64=D1 60=DD 64=AA 0+800 60? 0!46",
        "64=A8,D4 60=F4 0+800 60? 11!FF80 0+4000 60? 64=D4 60=F3 0+800 60? 64=D4 60=C8 0+800 "
        "60? 64=D4 60=EB 0+800 1!7",
        "CF8:2810 CFA:8000 CFC?1 CFE:F000 CF8=40 CFC=1 2!4000 201=0 0+20 201? 8888:A181 92=3 0+10",
    },
};
/* clang-format on */

static void prepare(Seeds *seeds)
{
    traffic_prepare(&chipset_traffic, seeds);
}

static bool run(Bytes input)
{
    return traffic_run(&chipset_traffic, input);
}

const FuzzTarget fuzz_chipset = {prepare, run, .max_bytes = 1024, .quick_runs = 100};
