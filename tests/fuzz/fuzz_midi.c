/* Roland's MPU-401 and the MIDI stream behind it. */
#include "traffic.h"

/* clang-format off */
static const Traffic midi_traffic = {
    .ports = {{0x330, 0x331}},
    .most_clk = 50 * CLOCKS_PER_MS,
    .sound = {SOUND_CARD_SBPRO, SOUND_MPU_INTELLIGENT},
    .seeds = {
        "331=3F 330? 330=B0,65,0,64,0,6,C,C0,5,90,3C,40,F0,41,10,42,12,40,1A,15,2,F,F7,E0,1,2",
        "331=EC 330? 330=3 331=8F,B8,95,A 330? 330? 330? 330? 330? 330=1,90,3C,40 330? 330=0,FC "
        "330? 330=1,E0,F0 0+2000 330? 330=F8 331=D1 330? 330=C1,5 331=DF 330? 330=F2,1,2 331=5",
    },
};
/* clang-format on */

static void prepare(Seeds *seeds)
{
    traffic_prepare(&midi_traffic, seeds);
}

static bool run(Bytes input)
{
    return traffic_run(&midi_traffic, input);
}

const FuzzTarget fuzz_midi = {prepare, run, .max_bytes = 1024, .quick_runs = 60};
