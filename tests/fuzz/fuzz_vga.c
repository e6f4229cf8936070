/* The VGA's registers and memory, and the picture that they make. */
#include "traffic.h"

/* clang-format off */
const Traffic vga_traffic = {
    .ports = {{0x3C0, 0x3CF}, {0x3D4, 0x3D5}, {0x3D8, 0x3DA}, {0x3B4, 0x3B5}, {0x3B8, 0x3BA},
              {0x3BF, 0x3BF}, {0x1CE, 0x1CF}},
    .most_clk = 20 * CLOCKS_PER_MS,
    .is_seen = true,
    .seeds = {
        /* Small screens, which are drawn quickly: text, planes, chained bytes, and VBE. */
        "3C2=67 3C4:300,1,302,204 3CE:1005,E06,FF08 3D4:11,1F00,1301,4006,7,4F09,D0A,E0B,3010,"
        "2F12,A13,A317,FF18 3DA? 3C0=10,C,13,8,20 0@141,4742 0+1000 3DA?",
        "3C2=E3 3C4:300,101,F02,604 3CE:F01,1803,205,506,FF08 3D4:11,1F00,1301,4006,7,4009,3010,"
        "2F12,A13,E317,2018 3DA? 3C0=10,21,12,F,13,3,20 1@40FF,8355 0+400 3D4:F00C 0+400",
        "3C2=63 3BF=3 3D8=A0 3C4:300,101,F02,E04 3CE:4005,506,FF08 3D4:11,1F00,1301,4006,7,4109,"
        "3010,2F12,A13,4014,A317,FF18,133 3CD=FF 3C0=10,41,20 3C8=FF 3C9=1,2,3 3C7=0 3C9? "
        "3C6? 3C6? 3C6? 3C6? 3C6=A0 2@C301 0+1000",
        "3C2=63 3C4:300,101,F02,E04 3CE:4005,506,FF08 3C0=10,41,20 1CE:1 1CF:40 1CE:2 1CF:30 "
        "1CE:3 1CF:10 1CE:4 1CF:1 1CE:5 1CF:3 1CE:6 1CF:80 1CE:9 1CF:10 1CF?1 0@8301 0+1000",
    },
};
/* clang-format on */

static void prepare(Seeds *seeds)
{
    traffic_prepare(&vga_traffic, seeds);
}

static bool run(Bytes input)
{
    return traffic_run(&vga_traffic, input);
}

const FuzzTarget fuzz_vga = {prepare, run, .max_bytes = 1024, .quick_runs = 30};
