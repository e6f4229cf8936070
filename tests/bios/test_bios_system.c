/* The system BIOS's services other than the disks', against the specifications. */
#include "bios/rig.h"

#include <stdlib.h>

#include "base/alloc.h"

/* USB's codes. */
enum { KEY_A = 0x04, KEY_2 = 0x1F, ENTER = 0x28, ESC, BACKSPACE, TAB, CAPS_LOCK = 0x39, F1 };
enum { F12 = 0x45, PRINT_SCREEN, SCROLL_LOCK, PAUSE, INSERT, HOME, PAGE_UP, DELETE, UP = 0x52 };
enum { NUM_LOCK = 0x53, PAD_SLASH, PAD_STAR, PAD_MINUS, PAD_PLUS, PAD_ENTER, PAD_1, PAD_5 = 0x5D };
enum { PAD_6 = 0x5E, PAD_8 = 0x60, CTRL = 0xE0, SHIFT, ALT, RIGHT_CTRL = 0xE4, RIGHT_ALT = 0xE6 };

enum { NOTE = 0x500, NONE = -1, CALL_VECTOR = 0x60 };

#define COUNTER "inc byte [cs:0x500]\n iret\n"

static int take_key(Machine *machine, uint8_t function)
{
    Regs seen = CALL(machine, 0x16, .ah = function + 1);
    if (seen.flags & ZERO)
        return NONE;
    assert_int_equal(CALL(machine, 0x16, .ah = function).ax, seen.ax);
    return seen.ax;
}

static void keys_give_ibms_codes(UNUSED void **state)
{
    static const struct {
        uint8_t keys[4];
        int enhanced, old;
    } cases[] = {
        {{KEY_A}, 0x1E61, 0x1E61},
        {{SHIFT, KEY_A}, 0x1E41, 0x1E41},
        {{CTRL, KEY_A}, 0x1E01, 0x1E01},
        {{RIGHT_ALT, KEY_A}, 0x1E00, 0x1E00},
        {{CTRL, KEY_2}, 0x0300, 0x0300},
        {{ALT, KEY_2}, 0x7900, 0x7900},
        {{CTRL, KEY_2 + 1}, NONE, NONE},
        {{SHIFT, TAB}, 0x0F00, 0x0F00},
        {{CTRL, TAB}, 0x9400, NONE},
        {{ALT, TAB}, 0xA500, NONE},
        {{ALT, ESC}, 0x0100, NONE},
        {{ALT, BACKSPACE}, 0x0E00, NONE},
        {{ALT, ENTER}, 0x1C00, NONE},
        {{CTRL, F1}, 0x5E00, 0x5E00},
        {{F12}, 0x8600, NONE},
        {{ALT, F12}, 0x8C00, NONE},
        {{UP}, 0x48E0, 0x4800},
        {{SHIFT, UP}, 0x48E0, 0x4800},
        {{CTRL, UP}, 0x8DE0, NONE},
        {{ALT, UP}, 0x9800, NONE},
        {{CTRL, HOME}, 0x77E0, 0x7700},
        {{RIGHT_CTRL, PAGE_UP}, 0x84E0, 0x8400},
        {{CTRL, INSERT}, 0x92E0, NONE},
        {{INSERT}, 0x52E0, 0x5200},
        {{PAD_8}, 0x4800, 0x4800},
        {{SHIFT, PAD_8}, 0x4838, 0x4838},
        {{PAD_5}, 0x4C00, NONE},
        {{PAD_ENTER}, 0xE00D, 0x1C0D},
        {{CTRL, PAD_ENTER}, 0xE00A, 0x1C0A},
        {{PAD_SLASH}, 0xE02F, 0x352F},
        {{ALT, PAD_MINUS}, 0x4A00, NONE},
        {{CTRL, PRINT_SCREEN}, 0x7200, 0x7200},
    };
    Machine *machine = RIG_BOOT(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig_press(machine, cases[i].keys);
        assert_int_equal(take_key(machine, 0x10), cases[i].enhanced);
        rig_press(machine, cases[i].keys);
        assert_int_equal(take_key(machine, 0x00), cases[i].old);
    }

    z486xl_machine_key(machine, ALT, true);
    PRESS(machine, PAD_1 + 1);
    PRESS(machine, PAD_1 + 1);
    PRESS(machine, PAD_1 + 3);
    assert_int_equal(CALL(machine, 0x16, .ah = 0x12).ax, 0x0208);
    z486xl_machine_key(machine, ALT, false);
    assert_int_equal(CALL(machine, 0x16, .ah = 0x00).ax, 224);
    z486xl_machine_destroy(machine);
}

static void locks_light_up_and_the_buffer_holds_fifteen_keys(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    PRESS(machine, CAPS_LOCK);
    PRESS(machine, NUM_LOCK);
    assert_int_equal(machine->board->kbc.keyboard.leds, 0x06);
    PRESS(machine, PAD_6);
    for (unsigned i = 0; i < 20; i++)
        PRESS(machine, SHIFT, KEY_A);
    assert_int_equal(CALL(machine, 0x16, .ah = 0x05).al, 1);
    assert_int_equal(take_key(machine, 0), 0x4D36);
    for (unsigned i = 0; i < 14; i++)
        assert_int_equal(take_key(machine, 0), 0x1E61);
    assert_int_equal(take_key(machine, 0), NONE);

    CALL(machine, 0x16, .ax = 0x0305, .bx = 0x0211);
    assert_int_equal(machine->board->kbc.keyboard.typematic, 0x51);
    assert_int_equal(CALL(machine, 0x16, .ax = 0x0306).bx, 0x0211);
    assert_int_equal(CALL(machine, 0x16, .ah = 0x0A).bx, 0x41AB);
    z486xl_machine_destroy(machine);
}

static void special_keys_reach_their_handlers(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    rig_hook(machine, 0x05, 0, COUNTER);
    rig_hook(machine, 0x1B, 0, COUNTER);
    PRESS(machine, PRINT_SCREEN);
    PRESS(machine, KEY_A);
    PRESS(machine, CTRL, PAUSE);
    assert_int_equal(peek(machine, NOTE, 1), 2);
    assert_int_equal(peek(machine, BDA + 0x71, 1), 0x80);
    assert_int_equal(take_key(machine, 0), 0);

    PRESS(machine, PAUSE);
    rig_start(machine, 0x12, (Regs){0});
    rig_wait(machine, 200000);
    assert_true(rig_is_busy(machine));
    PRESS(machine, KEY_A);
    assert_int_equal(rig_finish(machine).ax, 640);
    assert_int_equal(take_key(machine, 0), NONE);

    /* Turns A into B, swallows 2, and notes SysRq. */
    rig_hook(machine, 0x15, 0x100,
             "cmp ah, 0x85\n jne key\n add [cs:0x501], ax\n iret\n"
             "key: cmp ax, 0x4F1E\n jne other\n mov al, 0x30\n"
             "other: cmp ax, 0x4F03\n je done\n stc\n done: retf 2\n");
    PRESS(machine, KEY_2);
    PRESS(machine, KEY_A);
    PRESS(machine, ALT, PRINT_SCREEN);
    assert_int_equal(take_key(machine, 0), 0x3062);
    assert_int_equal(take_key(machine, 0), NONE);
    assert_int_equal(peek(machine, NOTE + 1, 2), (0x8500 + 0x8501) & 0xFFFF);

    PRESS(machine, CTRL, ALT, DELETE);
    rig_await_boot(machine);
    assert_int_equal(peek(machine, 0x15 * 4, 4), 0xF000F859);
    z486xl_machine_destroy(machine);
}

static void print_screen_sends_the_text_to_the_printers_service(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    CALL(machine, 0x05, .ax = 0);
    assert_int_equal(peek(machine, BDA + 0x100, 1), 0xFF);
    rig_hook(machine, 0x17, 0,
             "push bx\n mov bx, [cs:0x502]\n mov [cs:bx + 0x2000], al\n inc word [cs:0x502]\n"
             "pop bx\n mov ah, 0x90\n iret\n");
    CALL(machine, 0x05, .ax = 0);
    assert_int_equal(peek(machine, BDA + 0x100, 1), 0);
    assert_int_equal(peek(machine, NOTE + 2, 2), 2 + 25 * 82);
    assert_memory_equal(rig_memory(machine, 0x2000), "\r\nz486xl BIOS ", 14);
    z486xl_machine_destroy(machine);
}

static unsigned time_wait_us(Machine *machine, uint32_t us)
{
    Clock start = z486xl_machine_clock(machine);
    assert_false(CALL(machine, 0x15, .ah = 0x86, .cx = us >> 16, .dx = us).flags & CARRY);
    return (z486xl_machine_clock(machine) - start) / CLOCKS_PER_US;
}

static void waits_take_their_time(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    assert_in_range(time_wait_us(machine, 0), 0, 100);
    assert_in_range(time_wait_us(machine, 3000), 3000, 3100);
    assert_in_range(time_wait_us(machine, 1000000), 1000000, 1003000);

    assert_false(CALL(machine, 0x15, .ax = 0x8300, .bx = NOTE, .cx = 2).flags & CARRY);
    assert_true(CALL(machine, 0x15, .ax = 0x8300, .bx = NOTE, .cx = 2).flags & CARRY);
    assert_in_range(time_wait_us(machine, 129000), 128900, 129200);
    assert_int_equal(peek(machine, NOTE, 1), 0);
    rig_wait(machine, 3500);
    assert_int_equal(peek(machine, NOTE, 1), 0x80);

    CALL(machine, 0x15, .ax = 0x8300, .bx = NOTE + 1, .dx = 5000);
    CALL(machine, 0x15, .ax = 0x8301);
    rig_wait(machine, 10000);
    assert_int_equal(peek(machine, NOTE + 1, 1), 0);
    z486xl_machine_destroy(machine);
}

static void the_clock_starts_at_the_time_of_day_and_rings_its_alarm(UNUSED void **state)
{
    Machine *machine = RIG_BOOT("date", "2001-02-03T23:59:58", NULL);
    Regs ticks = CALL(machine, 0x1A, .ah = 0x00);
    assert_in_range(ticks.cx << 16 | ticks.dx, 0x1800B0 - 37, 0x1800B0 - 30);
    rig_hook(machine, 0x4A, 0, COUNTER);
    assert_false(CALL(machine, 0x1A, .ah = 0x06, .dh = 0x01).flags & CARRY);
    assert_true(CALL(machine, 0x1A, .ah = 0x06).flags & CARRY);
    rig_wait(machine, 2500000);
    assert_int_equal(peek(machine, NOTE, 1), 0);
    assert_int_equal(CALL(machine, 0x1A, .ah = 0x00).al, 1);
    assert_int_equal(CALL(machine, 0x1A, .ah = 0x00).al, 0);
    assert_int_equal(CALL(machine, 0x1A, .ah = 0x04).dx, 0x0204);
    rig_wait(machine, 2000000);
    assert_int_equal(peek(machine, NOTE, 1), 1);
    z486xl_machine_destroy(machine);
}

static void every_size_of_memory_is_reported(UNUSED void **state)
{
    for (unsigned megabytes = 16; megabytes <= 128; megabytes *= 2) {
        char *size = alloc_printf("%u", megabytes);
        Machine *machine = RIG_BOOT("ram-mb", size, NULL);
        free(size);
        assert_int_equal(CALL(machine, 0x15, .ah = 0x88).ax, MIN(megabytes - 1, 63) * 1024);
        Regs regs = CALL(machine, 0x15, .ax = 0xE801);
        assert_int_equal(1024 + regs.ax + 64 * regs.bx, megabytes * 1024);
        uint32_t usable = 0, next = 0;
        do {
            next = CALL(machine, 0x15, .eax = 0xE820, .ebx = next, .ecx = 24, .edx = 0x534D4150,
                        .edi = NOTE)
                       .ebx;
            usable += peek(machine, NOTE + 16, 4) == 1 ? peek(machine, NOTE + 8, 4) : 0;
        } while (next);
        assert_int_equal(usable, (megabytes << 20) - 384 * 1024);
        z486xl_machine_destroy(machine);
    }
}

static uint64_t descriptor(uint32_t base, uint8_t access)
{
    return (uint64_t)(base >> 24) << 56 | (uint64_t)access << 40 |
           (uint64_t)bits(base, 23, 0) << 16 | 0xFFFF;
}

static void protected_mode_is_entered_and_left(UNUSED void **state)
{
    Machine *machine = RIG_BOOT("ram-mb", "32", NULL);
    poke(machine, NOTE, 8, 0x8877665544332211);
    poke(machine, BUFFER + 0x10, 8, descriptor(NOTE, 0x93));
    poke(machine, BUFFER + 0x18, 8, descriptor(0x1100000, 0x93));
    CALL(machine, 0x15, .ax = 0x2400);
    Regs regs = CALL(machine, 0x15, .ah = 0x87, .cx = 3, .es = BUFFER_SEGMENT);
    assert_int_equal(regs.flags & (CARRY | ZERO), ZERO);
    assert_memory_equal(rig_memory(machine, 0x1100000), "\x11\x22\x33\x44\x55\x66\0", 7);
    assert_int_equal(CALL(machine, 0x15, .ax = 0x2402).ax, 0);

    const uint32_t bases[] = {0, BUFFER, 0, 0x100000, 0, 0, 0};
    for (size_t i = 1; i < COUNT_OF(bases); i++)
        poke(machine, BUFFER + 8 * i, 8, descriptor(bases[i], i == 6 ? 0x9B : 0x93));
    rig_hook(machine, CALL_VECTOR, 0, "int 0x15\n mov [0], cs\n mov [2], ah\n hlt\n");
    rig_start(machine, CALL_VECTOR, (Regs){.ah = 0x89, .bx = 0x2028, .es = BUFFER_SEGMENT});
    rig_wait(machine, 1000);
    assert_int_equal(peek(machine, 0x100000, 3), 0x30);
    assert_int_equal(machine->board->pic.master.vector_base, 0x20);
    assert_int_equal(machine->board->pic.slave.vector_base, 0x28);
    z486xl_machine_destroy(machine);
}

static void set_shutdown_code(Machine *machine, uint8_t code)
{
    rig_out(machine, 0x70, 0x0F);
    rig_out(machine, 0x71, code);
}

static void shutdown_codes_resume_a_program_except_after_the_reset_button(UNUSED void **state)
{
    static const struct {
        uint8_t code;
        const char *preparation;
    } ways[] = {
        {0x05, "mov dword [0x467], back"},
        {0x0A, "mov dword [0x467], back"},
        {0x09, "pushf\n push cs\n push back\n pusha\n push es\n push ds\n mov [0x467], sp"},
        {0x0B, "pushf\n push cs\n push back\n mov [0x467], sp"},
        {0x0C, "push cs\n push back\n mov [0x467], sp"},
    };
    Machine *machine = RIG_BOOT(NULL);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char *source = alloc_printf("mov [0x500], sp\n %s\n mov al, 0xFE\n out 0x64, al\n hlt\n"
                                    "back: lss sp, [cs:0x500]\n mov ax, 0x1234\n iret\n",
                                    ways[i].preparation);
        rig_hook(machine, CALL_VECTOR, 0, source);
        free(source);
        set_shutdown_code(machine, ways[i].code);
        assert_int_equal(CALL(machine, CALL_VECTOR, .ax = 0).ax, 0x1234);
    }
    for (uint8_t code = 0; code < 16; code++) {
        poke(machine, CALL_VECTOR * 4, 4, 1);
        poke(machine, BDA + 0x67, 4, 0xFFFFFFFF);
        set_shutdown_code(machine, code);
        machine_input(machine, &(Input){.kind = INPUT_RESET});
        rig_await_boot(machine);
        assert_int_equal(peek(machine, CALL_VECTOR * 4, 4), 0);
    }
    z486xl_machine_destroy(machine);
}

static void the_mouse_calls_its_handler(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    assert_int_equal(CALL(machine, 0x15, .ax = 0xC205, .bh = 3).ah, 0);
    assert_int_equal(CALL(machine, 0x15, .ax = 0xC200, .bh = 1).ah, 5);
    assert_int_equal(CALL(machine, 0x15, .ax = 0xC202, .bh = 7).ah, 2);
    rig_hook(machine, CALL_VECTOR, 0,
             "mov bp, sp\n mov eax, [bp + 4]\n mov [cs:0x500], eax\n mov eax, [bp + 8]\n"
             "mov [cs:0x504], eax\n mov ds, sp\n retf\n");
    CALL(machine, 0x15, .ax = 0xC207, .bx = CODE);
    /* A key that arrives during a command is not lost. */
    z486xl_machine_key(machine, KEY_A, true);
    assert_int_equal(CALL(machine, 0x15, .ax = 0xC200, .bh = 1).ah, 0);
    z486xl_machine_mouse(machine, 5, 7, Z486XL_MOUSE_RIGHT);
    rig_wait(machine, 20000);
    assert_memory_equal(rig_memory(machine, NOTE), "\0\0\xF9\0\5\0\x2A\0", 8);
    assert_int_equal(take_key(machine, 0), 0x1E61);
    z486xl_machine_destroy(machine);
}

static void the_joystick_is_read(UNUSED void **state)
{
    Machine *machine = RIG_BOOT("joystick", "yes", NULL);
    machine_input(machine, &(Input){INPUT_JOYSTICK, .x = 16384, .y = -16384, .buttons = 2});
    assert_true(CALL(machine, 0x11, .ax = 0).ax & 0x1000);
    assert_int_equal(CALL(machine, 0x15, .ah = 0x84).ax, 0xD0);
    Regs regs = CALL(machine, 0x15, .ah = 0x84, .dx = 1);
    assert_in_range(regs.ax, 5 * regs.bx / 2, 3 * regs.bx);
    assert_int_equal(regs.cx | regs.dx, 0);
    z486xl_machine_destroy(machine);

    machine = RIG_BOOT(NULL);
    assert_int_equal(CALL(machine, 0x15, .ah = 0x84).ax, 0xF0);
    assert_int_equal(CALL(machine, 0x15, .ah = 0x84, .dx = 1).ax, 0);
    z486xl_machine_destroy(machine);
}

static void check_pci(Machine *machine, uint8_t vector)
{
    enum { VOODOO = 5 << 3 };
    Regs regs = CALL(machine, vector, .ax = 0xB101, .flags = CARRY);
    assert_int_equal(regs.edx, 0x20494350);
    assert_int_equal(regs.ax, 0x0001);
    assert_int_equal(regs.flags & CARRY, 0);
    assert_int_equal(CALL(machine, vector, .ax = 0xB102, .cx = 1, .dx = 0x121A).bx, VOODOO);
    assert_int_equal(CALL(machine, vector, .ax = 0xB103, .ecx = 0x040000).bx, VOODOO);
    regs = CALL(machine, vector, .ax = 0xB102, .cx = 1, .dx = 0x121A, .esi = 1);
    assert_int_equal(regs.ah, 0x86);
    assert_true(regs.flags & CARRY);
    assert_int_equal(CALL(machine, vector, .ax = 0xB10A, .bx = VOODOO, .edi = 0x10).ecx,
                     0xE0000000);
    assert_int_equal(CALL(machine, vector, .ax = 0xB109, .bx = VOODOO, .edi = 1).ah, 0x87);
    CALL(machine, vector, .ax = 0xB10D, .bx = VOODOO, .edi = 0x40, .ecx = 0x11223344);
    CALL(machine, vector, .ax = 0xB10C, .bx = VOODOO, .edi = 0x42, .ecx = 0x77775566);
    CALL(machine, vector, .ax = 0xB10B, .bx = VOODOO, .edi = 0x41, .ecx = 0x77777788);
    assert_int_equal(machine->board->pci.init_enable, 0x55668844);
    assert_int_equal(CALL(machine, vector, .ax = 0xB108, .bx = VOODOO, .edi = 0x43, .ch = 1).ecx,
                     0x155);
    assert_int_equal(CALL(machine, vector, .ax = 0xB109, .bx = VOODOO).ecx, 0x121A);
    assert_int_equal(CALL(machine, vector, .ax = 0xB106).ah, 0x81);
}

static void the_pci_bios_answers_in_real_and_in_32_bit_mode(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    check_pci(machine, 0x1A);

    uint32_t directory = 0xE0000, sum = 0;
    while (directory < 0x100000 && memcmp(rig_memory(machine, directory), "_32_", 4) != 0)
        directory += 16;
    for (unsigned i = 0; i < 16; i++)
        sum += peek(machine, directory + i, 1);
    assert_int_equal(sum % 256, 0);
    poke(machine, NOTE, 6, UINT64_C(8) << 32 | peek(machine, directory + 4, 4));
    rig_hook(machine, CALL_VECTOR, 0,
             "movzx esp, sp\n lgdt [gdtr]\n mov ebp, cr0\n inc bp\n mov cr0, ebp\n jmp 8:flat\n"
             "bits 32\n flat: pushad\n mov eax, '$PCI'\n xor ebx, ebx\n call far [0x500]\n"
             "add ebx, edx\n mov [entry], ebx\n popad\n call far [entry]\n jmp 16:back\n"
             "bits 16\n back: dec bp\n mov cr0, ebp\n jmp 0:done\n done: retf 2\n"
             "entry: dd 0\n dw 8\n gdtr: dw 23\n dd gdt - 8\n"
             "gdt: dq 0x00CF9B000000FFFF, 0x00009B000000FFFF\n");
    check_pci(machine, CALL_VECTOR);
    z486xl_machine_destroy(machine);
}

static void a_stack_may_begin_at_the_very_end_of_its_segment(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    rig_hook(machine, CALL_VECTOR, 0,
             "mov [0x500], sp\n push 0x3000\n pop ss\n xor sp, sp\n"
             "%macro try 3\n mov ax, %2\n mov dx, %3\n int %1\n %endmacro\n"
             "try 0x10, 0x0003, 0\n try 0x10, 0x0E41, 0\n try 0x10, 0x4F03, 0\n"
             "try 0x13, 0x0800, 0x80\n try 0x13, 0x1500, 0\n try 0x15, 0x8800, 0\n"
             "try 0x15, 0xC204, 0\n try 0x16, 0x0100, 0\n try 0x1A, 0xB101, 0\n"
             "lss sp, [0x500]\n iret\n");
    assert_int_equal(CALL(machine, CALL_VECTOR, .ax = 0).edx, 0x20494350);
    z486xl_machine_destroy(machine);
}

static void fs_and_gs_keep_a_base_from_protected_mode(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    poke(machine, 0x200000, 4, 0x12345678);
    rig_hook(machine, CALL_VECTOR, 0,
             "lgdt [gdtr]\n mov eax, cr0\n inc ax\n mov cr0, eax\n mov bx, 8\n mov fs, bx\n"
             "mov gs, bx\n dec ax\n mov cr0, eax\n"
             "mov ax, 0x0013\n int 0x10\n mov ax, 0x0201\n mov bx, 0x2000\n mov cx, 1\n"
             "mov dx, 0x80\n int 0x13\n mov ah, 0x88\n int 0x15\n mov ah, 0\n int 0x16\n"
             "mov eax, [fs:0]\n mov ebx, [gs:0]\n iret\n"
             "gdtr: dw 15\n dd gdt - 8\n gdt: dq 0x000093200000FFFF\n");
    rig_start(machine, CALL_VECTOR, (Regs){0});
    PRESS(machine, KEY_A);
    Regs regs = rig_finish(machine);
    assert_int_equal(regs.eax, 0x12345678);
    assert_int_equal(regs.ebx, 0x12345678);
    z486xl_machine_destroy(machine);
}

static void post_is_quick_and_leaves_ibms_addresses(UNUSED void **state)
{
    static const uint16_t offsets[] = {
        [0x02] = 0xE2C3, [0x05] = 0xFF54, [0x08] = 0xFEA5, [0x09] = 0xE987, [0x0E] = 0xEF57,
        [0x11] = 0xF84D, [0x12] = 0xF841, [0x13] = 0xE3FE, [0x14] = 0xE739, [0x15] = 0xF859,
        [0x16] = 0xE82E, [0x17] = 0xEFD2, [0x19] = 0xE6F2, [0x1A] = 0xFE6E, [0x1C] = 0xFF53,
        [0x1E] = 0xEFC7, [0x40] = 0xEC59,
    };
    Machine *machine = RIG_BOOT("timing", "exact", NULL);
    assert_in_range(z486xl_machine_clock(machine), 1, 100 * CLOCKS_PER_MS);
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        if (offsets[i])
            assert_int_equal(peek(machine, 4 * i, 4), 0xF0000000 | offsets[i]);
    assert_memory_equal(rig_memory(machine, 0xFE00E), "IBM", 3);
    assert_int_equal(peek(machine, 0xFFFFE, 1), 0xFC);
    z486xl_machine_destroy(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_give_ibms_codes),
        cmocka_unit_test(locks_light_up_and_the_buffer_holds_fifteen_keys),
        cmocka_unit_test(special_keys_reach_their_handlers),
        cmocka_unit_test(print_screen_sends_the_text_to_the_printers_service),
        cmocka_unit_test(waits_take_their_time),
        cmocka_unit_test(the_clock_starts_at_the_time_of_day_and_rings_its_alarm),
        cmocka_unit_test(every_size_of_memory_is_reported),
        cmocka_unit_test(protected_mode_is_entered_and_left),
        cmocka_unit_test(shutdown_codes_resume_a_program_except_after_the_reset_button),
        cmocka_unit_test(the_mouse_calls_its_handler),
        cmocka_unit_test(the_joystick_is_read),
        cmocka_unit_test(the_pci_bios_answers_in_real_and_in_32_bit_mode),
        cmocka_unit_test(a_stack_may_begin_at_the_very_end_of_its_segment),
        cmocka_unit_test(fs_and_gs_keep_a_base_from_protected_mode),
        cmocka_unit_test(post_is_quick_and_leaves_ibms_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
