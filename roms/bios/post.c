/* Sets the machine up after a reset. It tests nothing: emulated parts do not break. */
#include "bios/fdc.h"

/* In fixed.S and entries.S. */
extern ROM uint16_t initial_vectors[0x18], initial_slave_vectors[8];
extern ROM uint8_t ignore_interrupt[], int05_entry[], int02_entry[], int40_entry[];

void print(ROM char *text)
{
    for (; *text; text++) {
        uint32_t ax = 0x0E00 | (uint8_t)*text;
        __asm__ volatile("movw $7, %%bx; int $0x10;" RESTORE_C_STATE
                         : "+a"(ax)
                         :
                         : "ebx", "ecx", "edx", "esi", "edi", "ebp", "cc", "memory");
    }
}

/* Vectors 60h to 67h, and those from 78h on, are left 0 for programs to find free. */
static void init_vectors(void)
{
    for (unsigned i = 0; i < 0x78; i++)
        if (i < 0x60 || i > 0x67)
            vectors[i] = far_from_rom(ignore_interrupt);
    for (unsigned i = 0; i < COUNT_OF(initial_vectors); i++)
        vectors[0x08 + i] = far_pointer(initial_vectors[i] ? BIOS_SEGMENT : 0, initial_vectors[i]);
    for (unsigned i = 0; i < COUNT_OF(initial_slave_vectors); i++)
        vectors[0x70 + i] = far_pointer(BIOS_SEGMENT, initial_slave_vectors[i]);
    vectors[0x02] = far_from_rom(int02_entry);
    vectors[0x05] = far_from_rom(int05_entry);
    vectors[0x40] = far_from_rom(int40_entry);
    vectors[0x41] = vectors[0x46] = far_pointer(0, 0);
}

/* The second controller's channel 4 is how the first one reaches the bus. */
static void init_dma(void)
{
    enum { CLEAR_1 = 0x0D, CLEAR_2 = 0xDA, MODE_2 = 0xD6, MASK_2 = 0xD4, CASCADE = 0xC0 };
    out8(CLEAR_1, 0);
    out8(CLEAR_2, 0);
    out8(MODE_2, CASCADE);
    out8(MASK_2, 0);
}

static void init_timer(void)
{
    enum { TICK = 0x40, REFRESH = 0x41, SPEAKER = 0x42, CONTROL = 0x43 };
    enum { BEEP_DIVISOR = 1331, REFRESH_DIVISOR = 18 };
    out8(CONTROL, 0x36); /* a square wave of 65536 counts */
    out8(TICK, 0);
    out8(TICK, 0);
    out8(CONTROL, 0x54); /* a rate generator */
    out8(REFRESH, REFRESH_DIVISOR);
    out8(SYSTEM_PORT_B, 0);
    out8(CONTROL, 0xB6); /* programs give the speaker a pitch, and assume the square wave */
    out8(SPEAKER, BEEP_DIVISOR & 0xFF);
    out8(SPEAKER, BEEP_DIVISOR >> 8);
}

static unsigned read_bcd(uint8_t index)
{
    uint8_t bcd = cmos_read(index);
    return (bcd >> 4) * 10 + (bcd & 0x0F);
}

static void init_clock(void)
{
    cmos_write(RTC_A, RTC_A_1024_HZ);
    cmos_write(RTC_B, (cmos_read(RTC_B) & RTC_B_DAYLIGHT) | RTC_B_24_HOURS);
    cmos_read(RTC_C);
    while (cmos_read(RTC_A) & RTC_A_UPDATING)
        ;
    uint32_t seconds =
        (read_bcd(RTC_HOURS) * 60 + read_bcd(RTC_MINUTES)) * 60 + read_bcd(RTC_SECONDS);
    /* TICKS_PER_DAY / 86400 in its lowest terms, so that the product fits. */
    bda.ticks = seconds * (TICKS_PER_DAY / 80) / (86400 / 80) % TICKS_PER_DAY;
}

static void init_equipment(void)
{
    enum { CMOS_EQUIPMENT = 0x14, COLOUR_80_COLUMNS = 0x20 };
    bda.memory_kib = 640;
    bda.equipment = (cmos_read(CMOS_EQUIPMENT) & HAS_X87) | HAS_MOUSE | COLOUR_80_COLUMNS |
                    (joystick_is_present() ? HAS_GAME_PORT : 0);
    for (unsigned i = 0; i < COUNT_OF(bda.serial_timeouts); i++) {
        bda.parallel_timeouts[i] = 20;
        bda.serial_timeouts[i] = 1;
    }
    __asm__ volatile(".byte 0xDB, 0xE3"); /* FNINIT */
}

static void unmask_irqs(void)
{
    enum { TIMER = 0, KEYBOARD = 1, CASCADE = 2, FLOPPY = 6, MOUSE = 12, X87 = 13, DISK = 14 };
    uint16_t mask = ~(1 << TIMER | 1 << KEYBOARD | 1 << CASCADE | 1 << FLOPPY | 1 << MOUSE |
                      1 << X87 | 1 << DISK);
    out8(PIC1_DATA, mask);
    out8(PIC2_DATA, mask >> 8);
}

/* The length of the option ROM at a segment, or 0. */
static uint32_t option_rom_bytes(uint16_t segment)
{
    enum { SIGNATURE = 0xAA55, BLOCK_BYTES = 512 };
    if (far_read16(segment, 0) != SIGNATURE)
        return 0;
    uint32_t bytes = far_read8(segment, 2) * BLOCK_BYTES;
    uint8_t sum = 0;
    for (uint32_t at = 0; at < bytes; at += 4) {
        uint32_t dword = far_read32(segment + (at >> 4), at & 0x0F);
        sum += dword + (dword >> 8) + (dword >> 16) + (dword >> 24);
    }
    return sum == 0 ? bytes : 0;
}

/* Runs each from this segment on that begins before `end`. Returns where to go on. */
static uint16_t run_option_roms(uint16_t segment, uint16_t end)
{
    enum { ENTRY_OFFSET = 3, ALIGNMENT = 2048 };
    while (segment < end) {
        uint32_t bytes = option_rom_bytes(segment);
        if (bytes) {
            bda.resume = far_pointer(segment, ENTRY_OFFSET);
            run_foreign("sti; lcallw *%%es:bda_resume + 0x400");
        }
        segment += (MAX(bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * (ALIGNMENT >> 4);
    }
    bda.resume = far_pointer(0, 0);
    return segment;
}

ENTRY void post(void)
{
    enum { VIDEO_ROMS = 0xC000, OTHER_ROMS = 0xC800, END_OF_ROMS = 0xE000, LOW_BYTES = 0x600 };
    out8(SYSTEM_PORT_A, A20_ENABLED); /* as the board starts */
    far_fill16(far_pointer(0, 0), 0, LOW_BYTES / 2);
    init_vectors();
    init_dma();
    init_timer();
    init_clock();
    init_equipment();
    keyboard_init();
    unmask_irqs();

    uint16_t next_rom = run_option_roms(VIDEO_ROMS, OTHER_ROMS);
    run_foreign("movw $0x0003, %%ax; int $0x10");
    print(ROM_TEXT("z486xl BIOS\r\n\n"));

    floppy_init();
    hard_disk_init();
    own.has_cd_drive = ide_has_cd_drive();
    run_option_roms(next_rom, END_OF_ROMS);
    run_foreign("int $0x19");
}
