/*
 * Makes the same calls, with seeded arguments, under our system BIOS and the board's. Registers,
 * the BIOS data area and buffers must agree, apart from the differences that are listed here, and
 * ours must take no more of the caller's stack.
 */
#include "bios/rig.h"

#include <stdio.h>

enum { ROUNDS = 24, BUFFER_BYTES = 0x12000, FLOPPY_SECTORS = 2880 };

/* What may differ. */
enum {
    AL = 1 << 0,
    AH = 1 << 1,
    BX = 1 << 2,
    CX = 1 << 3,
    DX = 1 << 4,
    ES_DI = 1 << 5,
    CF = 1 << 6,
    IF = 1 << 7,
    DATA = 1 << 8,
};

typedef void Arguments(Regs *regs, Random *random, Machine *machine);

typedef struct Call {
    uint8_t vector;
    uint16_t function; /* AH, or all of AX if it is larger than FF */
    Arguments *arguments;
    unsigned differences;
    const char *reason;
} Call;

static void hard_disk(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->dl = 0x80;
}

static void no_disk(Regs *regs, Random *random, UNUSED Machine *machine)
{
    regs->dl = 0x81 + random_below(random, 3);
}

static void floppy(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->dl = 0;
}

static void no_floppy(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->dl = 1;
}

static void disk_sectors_by_chs(Regs *regs, Random *random, UNUSED Machine *machine)
{
    regs->al = 1 + random_below(random, 100);
    regs->bx = random_below(random, 0x3000);
    regs->cx = (1 + random_below(random, DISK_CYLINDERS - 2)) << 8 | (1 + random_below(random, 63));
    regs->dx = random_below(random, 16) << 8 | 0x80;
}

static void sector_zero(Regs *regs, Random *random, Machine *machine)
{
    disk_sectors_by_chs(regs, random, machine);
    regs->cl = 0;
}

static void floppy_sectors(Regs *regs, Random *random, UNUSED Machine *machine)
{
    regs->cx = (1 + random_below(random, 79)) << 8 | (1 + random_below(random, 18));
    regs->al = 1 + random_below(random, 19 - regs->cl);
    regs->bx = random_below(random, 0x8000);
    regs->dx = random_below(random, 2) << 8;
}

static void across_64_kib(Regs *regs, Random *random, Machine *machine)
{
    floppy_sectors(regs, random, machine);
    regs->bx = 0xFE01 + random_below(random, 0x1FF);
}

static void edd_check(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->bx = 0x55AA;
    regs->dl = 0x80;
}

static void edd_packet(Regs *regs, Random *random, Machine *machine)
{
    regs->al = 0;
    regs->dl = 0x80;
    regs->esi &= 0xFFFF0000;
    poke(machine, BUFFER, 4, (1 + random_below(random, 100)) << 16 | 16);
    poke(machine, BUFFER + 4, 4, BUFFER_SEGMENT << 16 | (16 + random_below(random, 0x2000)));
    poke(machine, BUFFER + 8, 8, 1 + random_below(random, DISK_SECTORS - 101));
}

static void edd_parameters(Regs *regs, UNUSED Random *random, Machine *machine)
{
    regs->dl = 0x80;
    regs->esi &= 0xFFFF0000;
    poke(machine, BUFFER, 2, 26);
}

static void block_move(Regs *regs, Random *random, Machine *machine)
{
    const uint64_t segment = UINT64_C(0x93) << 40 | 0xFFFF;
    uint64_t low = BUFFER + 0x100 + random_below(random, 0x100),
             high = 0x100000 + random_below(random, 0x100);
    bool up = random_below(random, 2);
    regs->cx = random_below(random, 0x8001);
    regs->esi &= 0xFFFF0000;
    poke(machine, BUFFER + 0x10, 8, segment | (up ? low : high) << 16);
    poke(machine, BUFFER + 0x18, 8, segment | (up ? high : low) << 16);
}

static void memory_range(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->eax = 0xE820;
    regs->ebx = 0;
    regs->ecx = 20;
    regs->edx = 0x534D4150;
    regs->edi &= 0xFFFF0FFF;
}

static void set_divider(Machine *machine, bool running)
{
    rig_out(machine, 0x70, 0x0A);
    rig_out(machine, 0x71, running ? 0x26 : 0x66);
}

static void short_wait(Regs *regs, Random *random, Machine *machine)
{
    set_divider(machine, true);
    regs->cx = 0;
    regs->dx = random_below(random, 30000);
}

#define BH_BELOW(name, first, limit)                                                               \
    static void name(Regs *regs, Random *random, UNUSED Machine *machine)                          \
    {                                                                                              \
        regs->bh = (first) + random_below(random, (limit) - (first));                              \
    }
BH_BELOW(bh_0, 0, 1)
BH_BELOW(bh_below_3, 0, 3)
BH_BELOW(bh_3, 3, 4)
BH_BELOW(bh_below_4, 0, 4)
BH_BELOW(bh_below_7, 0, 7)

static void key_waiting(UNUSED Regs *regs, Random *random, Machine *machine)
{
    poke(machine, BDA + 0x1A, 4, 0x0020001E);
    poke(machine, BDA + 0x1E, 2,
         (1 + random_below(random, 0x53)) << 8 | random_below(random, 0x80));
}

static void no_key(UNUSED Regs *regs, UNUSED Random *random, Machine *machine)
{
    poke(machine, BDA + 0x1A, 4, 0x001E001E);
}

static void shifts_held(UNUSED Regs *regs, Random *random, Machine *machine)
{
    poke(machine, BDA + 0x17, 2, random_below(random, 0x10000) & 0x730F);
    poke(machine, BDA + 0x96, 1, 0x10 | random_below(random, 4) << 2);
}

static void some_ticks(Regs *regs, Random *random, UNUSED Machine *machine)
{
    regs->cx = random_below(random, 0x18);
}

static uint8_t bcd_below(Random *random, unsigned limit)
{
    unsigned value = random_below(random, limit);
    return value / 10 << 4 | value % 10;
}

/* Holding the divider keeps both clocks at the same second. */
static void some_time(Regs *regs, Random *random, Machine *machine)
{
    set_divider(machine, false);
    regs->ch = bcd_below(random, 24);
    regs->cl = bcd_below(random, 60);
    regs->dh = bcd_below(random, 60);
    regs->dl = random_below(random, 2);
}

static void some_date(Regs *regs, Random *random, UNUSED Machine *machine)
{
    regs->ch = 0x19;
    regs->cl = bcd_below(random, 100);
    regs->dh = 1 + bcd_below(random, 9);
    regs->dl = 0x11 + bcd_below(random, 9);
}

static void first_port(Regs *regs, UNUSED Random *random, UNUSED Machine *machine)
{
    regs->dx = 0;
}

static const Call calls[] = {
    {0x11, 0x00, NULL, AL, "the board claims two floppy drives"},
    {0x12, 0x00, NULL, AL, "we leave programs all 640 KiB"},
    {0x13, 0x00, hard_disk, 0, NULL},
    {0x13, 0x01, hard_disk, AL, "the status is in AL too, where some references put it"},
    {0x13, 0x02, disk_sectors_by_chs, 0, NULL},
    {0x13, 0x03, disk_sectors_by_chs, 0, NULL},
    {0x13, 0x04, disk_sectors_by_chs, 0, NULL},
    {0x13, 0x02, sector_zero, AL, "we count the sectors that were read: none"},
    {0x13, 0x02, no_disk, 0, NULL},
    {0x13, 0x08, hard_disk, 0, NULL},
    {0x13, 0x08, no_disk, 0, NULL},
    {0x13, 0x09, hard_disk, 0, NULL},
    {0x13, 0x0C, disk_sectors_by_chs, 0, NULL},
    {0x13, 0x0D, hard_disk, 0, NULL},
    {0x13, 0x10, hard_disk, 0, NULL},
    {0x13, 0x11, hard_disk, 0, NULL},
    {0x13, 0x14, hard_disk, 0, NULL},
    {0x13, 0x15, hard_disk, 0, NULL},
    {0x13, 0x15, no_disk, AH | CF, "IBM answers with type 0, not an error"},
    {0x13, 0x30, hard_disk, 0, NULL},
    {0x13, 0x41, edd_check, AH | CX, "we offer EDD 1.1, without locking and ejecting"},
    {0x13, 0x42, edd_packet, 0, NULL},
    {0x13, 0x43, edd_packet, 0, NULL},
    {0x13, 0x44, edd_packet, 0, NULL},
    {0x13, 0x47, edd_packet, 0, NULL},
    {0x13, 0x46, hard_disk, 0, NULL},
    {0x13, 0x48, edd_parameters, DATA, "we say that a buffer may cross 64 KiB"},
    {0x13, 0x49, hard_disk, 0, NULL},
    {0x13, 0x00, floppy, 0, NULL},
    {0x13, 0x02, floppy_sectors, 0, NULL},
    {0x13, 0x03, floppy_sectors, 0, NULL},
    {0x13, 0x04, floppy_sectors, 0, NULL},
    {0x13, 0x02, across_64_kib, 0, NULL},
    {0x13, 0x01, floppy, AL, "the status is in AL too"},
    {0x13, 0x08, floppy, ES_DI, "the table is elsewhere in the ROM"},
    {0x13, 0x08, no_floppy, ES_DI, "IBM gives no table for no drive"},
    {0x13, 0x15, floppy, AH, "we use the change line"},
    {0x13, 0x15, no_floppy, 0, NULL},
    {0x13, 0x16, floppy, AH | CF, "we use the change line"},
    {0x13, 0x41, floppy, 0, NULL},
    {0x14, 0x03, first_port, AH, "a missing port times out"},
    {0x15, 0x2400, NULL, 0, NULL},
    {0x15, 0x2402, NULL, 0, NULL},
    {0x15, 0x2401, NULL, 0, NULL},
    {0x15, 0x2403, NULL, 0, NULL},
    {0x15, 0x4F, NULL, 0, NULL},
    {0x15, 0x53, NULL, 0, NULL},
    {0x15, 0x86, short_wait, CF, "the board's reports a failure"},
    {0x15, 0x87, block_move, DATA, "the BIOS's own descriptors in the table"},
    {0x15, 0x88, NULL, 0, NULL},
    {0x15, 0x90, NULL, 0, NULL},
    {0x15, 0x91, NULL, 0, NULL},
    {0x15, 0xC0, NULL, 0, NULL},
    {0x15, 0xC1, NULL, AH | ES_DI | CF, "we have no extended data area"},
    {0x15, 0xC205, bh_3, 0, NULL},
    {0x15, 0xC201, NULL, 0, NULL},
    {0x15, 0xC202, bh_below_7, 0, NULL},
    {0x15, 0xC203, bh_below_4, 0, NULL},
    {0x15, 0xC204, NULL, 0, NULL},
    {0x15, 0xC206, bh_below_3, CX | DX, "the board's gives 0 for the resolution and the rate"},
    {0x15, 0xC207, NULL, 0, NULL},
    {0x15, 0xC200, bh_0, 0, NULL},
    {0x15, 0xE801, NULL, 0, NULL},
    {0x15, 0xE820, memory_range, DATA, "we leave programs all 640 KiB"},
    {0x16, 0x00, key_waiting, 0, NULL},
    {0x16, 0x01, key_waiting, IF, "IBM returns with interrupts on"},
    {0x16, 0x01, no_key, IF, "IBM returns with interrupts on"},
    {0x16, 0x02, shifts_held, 0, NULL},
    {0x16, 0x05, NULL, 0, NULL},
    {0x16, 0x09, NULL, AL, "we also set and report the repeat rate"},
    {0x16, 0x10, key_waiting, 0, NULL},
    {0x16, 0x11, key_waiting, IF, "IBM returns with interrupts on"},
    {0x16, 0x12, shifts_held, 0, NULL},
    {0x16, 0x92, NULL, 0, NULL},
    {0x17, 0x02, first_port, AH, "a missing port times out"},
    {0x1A, 0x01, some_ticks, 0, NULL},
    {0x1A, 0x00, NULL, 0, NULL},
    {0x1A, 0x03, some_time, 0, NULL},
    {0x1A, 0x02, NULL, 0, NULL},
    {0x1A, 0x05, some_date, 0, NULL},
    {0x1A, 0x04, NULL, 0, NULL},
    {0x1A, 0x06, some_time, AL, "AL is undefined"},
    {0x1A, 0x07, NULL, AL, "AL is undefined"},
    {0x08, 0x00, NULL, 0, NULL},
};

static const struct {
    uint16_t first, last;
    const char *reason;
} data_differences[] = {
    {0x0E, 0x0F, "we have no extended data area"},
    {0x10, 0x10, "the board claims two floppy drives, whatever it has"},
    {0x13, 0x13, "we leave programs all 640 KiB"},
    {0x3E, 0x48, "other commands go to the floppy controller, and we use the change line"},
    {0x51, 0x51, "the banner is shorter"},
    {0x67, 0x6A, "the board's block move keeps its stack pointer here"},
    {0x74, 0x74, "function 15h is no error for a missing disk"},
    {0x78, 0x7F, "we set the ports' timeouts, as IBM does"},
    {0x94, 0x94, "the board's floppy code relies on the controller to seek"},
    {0x98, 0x9F, "we count a long wait down here, as IBM does"},
    {0xC0, 0xEF, "we keep here what the board keeps in its extended data area"},
};

static unsigned differing(Regs a, Regs b, uint8_t vector)
{
    return (a.al != b.al ? AL : 0) | (a.ah != b.ah ? AH : 0) | (a.bx != b.bx ? BX : 0) |
           (a.cx != b.cx ? CX : 0) | (a.dx != b.dx ? DX : 0) |
           (a.es != b.es || (uint16_t)a.edi != (uint16_t)b.edi ? ES_DI : 0) |
           ((a.flags ^ b.flags) & (vector == 0x16 ? ZERO : CARRY) ? CF : 0) |
           ((a.flags ^ b.flags) & INTERRUPTS ? IF : 0);
}

/* The board's BIOS is no measure for this: it loses upper halves. */
static void assert_the_rest_is_kept(Regs in, Regs out)
{
    if (in.ax != 0xE820) {
        assert_int_equal(out.eax >> 16, in.eax >> 16);
        assert_int_equal(out.ebx >> 16, in.ebx >> 16);
    }
    assert_int_equal(out.ecx >> 16, in.ecx >> 16);
    assert_int_equal(out.edx >> 16, in.edx >> 16);
    assert_int_equal(out.edi >> 16, in.edi >> 16);
    assert_int_equal(out.esp >> 16, in.esp >> 16);
    assert_int_equal(out.esi, in.esi);
    assert_int_equal(out.ebp, in.ebp);
    assert_int_equal(out.ds, in.ds);
    assert_int_equal(out.fs, in.fs);
    assert_int_equal(out.gs, in.gs);
    assert_int_equal(out.flags & DIRECTION, in.flags & DIRECTION);
}

static bool is_listed(unsigned offset)
{
    for (size_t i = 0; i < COUNT_OF(data_differences); i++)
        if (offset >= data_differences[i].first && offset <= data_differences[i].last)
            return true;
    return false;
}

static unsigned compare_data_areas(Machine *ours, Machine *board, const char *after)
{
    unsigned faults = 0;
    for (unsigned at = 0; at <= 0x100; at++) {
        unsigned our_byte = peek(ours, BDA + at, 1), boards_byte = peek(board, BDA + at, 1);
        if (our_byte != boards_byte && !is_listed(at)) {
            print_error("after %s, 40:%02X is %02X, and the board's %02X\n", after, at, our_byte,
                        boards_byte);
            poke(board, BDA + at, 1, our_byte);
            faults++;
        }
    }
    return faults;
}

static Regs make_call(Machine *machine, const Call *call, Random random, uint16_t flags, Regs *in)
{
    uint32_t noise[9];
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        noise[i] = random_next(&random);
    *in = (Regs){noise[0],
                 noise[1],
                 noise[2],
                 noise[3] | 0x10000,
                 {noise[4]},
                 {noise[5]},
                 {noise[6]},
                 {noise[7]},
                 noise[8],
                 noise[8] >> 16,
                 BUFFER_SEGMENT,
                 BUFFER_SEGMENT,
                 random_next(&random) & flags};
    in->ax = call->function > 0xFF ? call->function : call->function << 8 | in->al;
    if (call->arguments)
        call->arguments(in, &random, machine);
    return rig_call(machine, call->vector, *in);
}

/* The timer is masked, so that its ticks show neither in the data area nor on the stack. */
static Machine *start(const char *bios)
{
    write_image("floppy.img", FLOPPY_SECTORS);
    Machine *machine = RIG_BOOT("floppy", "floppy.img", "bios", bios, "vga-bios",
                                software_path("board/boot1.rom").text, NULL);
    rig_out(machine, 0x21, rig_in(machine, 0x21) | 1);
    poke(machine, BDA + 0x6C, 4, 0);
    rig_stack_used(machine);
    return machine;
}

static void services_agree_with_the_boards(UNUSED void **state)
{
    Machine *board = start(software_path("board/boot0.rom").text);
    Machine *ours = start(SOURCE_DIR "/roms/bios/bios.bin");
    unsigned faults = compare_data_areas(ours, board, "POST");
    unsigned seen[COUNT_OF(calls)] = {0}, stack[COUNT_OF(calls)][2] = {0};
    Random seeds = {12};
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            const Call *call = &calls[i];
            Random random = {random_next(&seeds)};
            /* The board's BIOS can hang if the direction flag is set. */
            Regs in, expected = make_call(board, call, random, ZERO | INTERRUPTS, &in);
            Regs got = make_call(ours, call, random, ZERO | INTERRUPTS | DIRECTION, &in);
            char name[40];
            snprintf(name, sizeof name, "call %zu, INT %02X %02X", i, call->vector, call->function);
            assert_the_rest_is_kept(in, got);

            unsigned found = differing(got, expected, call->vector);
            if (memcmp(rig_memory(ours, BUFFER), rig_memory(board, BUFFER), BUFFER_BYTES) != 0) {
                found |= DATA;
                memory_dma_write(&board->board->memory, BUFFER, rig_memory(ours, BUFFER),
                                 BUFFER_BYTES);
            }
            if (found & ~call->differences & ~seen[i]) {
                print_error("%s differs in %03X: AX=%04X BX=%04X CX=%04X DX=%04X F=%04X, and the "
                            "board's %04X %04X %04X %04X %04X\n",
                            name, found, got.ax, got.bx, got.cx, got.dx, got.flags, expected.ax,
                            expected.bx, expected.cx, expected.dx, expected.flags);
                faults++;
            }
            seen[i] |= found;
            faults += compare_data_areas(ours, board, name);
            stack[i][0] = MAX(stack[i][0], rig_stack_used(ours));
            stack[i][1] = MAX(stack[i][1], rig_stack_used(board));
        }
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (stack[i][0] > stack[i][1] || calls[i].differences & ~seen[i]) {
            print_error(
                "call %zu, INT %02X %02X: %u bytes of stack against %u; listed in vain: %03X\n", i,
                calls[i].vector, calls[i].function, stack[i][0], stack[i][1],
                calls[i].differences & ~seen[i]);
            faults++;
        }
    }
    z486xl_machine_destroy(ours);
    z486xl_machine_destroy(board);
    assert_int_equal(faults, 0);
}

/* Alone, and with Shift or Caps Lock. With Ctrl and Alt, the board's BIOS has gaps. */
static void keys_agree_with_the_boards(UNUSED void **state)
{
    enum { KEY_A = 0x04, CAPS_LOCK = 0x39, F12 = 0x45, SHIFT = 0xE1 };
    Machine *machines[] = {start(SOURCE_DIR "/roms/bios/bios.bin"),
                           start(software_path("board/boot0.rom").text)};
    for (unsigned pass = 0; pass < 4; pass++) {
        for (unsigned usage = KEY_A; usage <= F12; usage++) {
            unsigned keystrokes[2], stack[2];
            for (size_t i = 0; i < COUNT_OF(machines); i++) {
                poke(machines[i], BDA + 0x17, 1, pass & 2 ? 0x40 : 0);
                poke(machines[i], BDA + 0x97, 1, pass & 2 ? 0x04 : 0);
                poke(machines[i], BDA + 0x1A, 6, 0x001E001E);
                pass & 1 ? PRESS(machines[i], SHIFT, usage) : PRESS(machines[i], usage);
                keystrokes[i] = peek(machines[i], BDA + 0x1E, 2);
                stack[i] = rig_stack_used(machines[i]);
            }
            assert_int_equal(keystrokes[0], keystrokes[1]);
            assert_in_range(stack[0], 6, stack[1]);
        }
    }
    z486xl_machine_destroy(machines[0]);
    z486xl_machine_destroy(machines[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(services_agree_with_the_boards),
        cmocka_unit_test(keys_agree_with_the_boards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
