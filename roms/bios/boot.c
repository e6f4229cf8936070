/* INT 19h loads a boot sector, and INT 18h is how one says that it cannot go on. */
#include "bios/disk.h"

/* The CMOS has the boot order in three nibbles, as the board's has. */
enum { CMOS_BOOT_ORDER = 0x3D, CMOS_THIRD_DEVICE = 0x38, DEVICES = 3 };
enum { BOOT_FLOPPY = 1, BOOT_HARD_DISK, BOOT_CD };

enum { BOOT_SIGNATURE = 0xAA55, READ_TRIES = 3 };

/* Through the vector, since a program that calls INT 19h may have hooked it. */
static bool call_disk(uint16_t ax, uint8_t drive)
{
    uint32_t failed = ax;
    uint32_t dx = drive;
    __asm__ volatile("movw %2, %%bx; movw $1, %%cx; int $0x13; sbbl %%eax, %%eax;" RESTORE_C_STATE
                     : "+a"(failed), "+d"(dx)
                     : "i"(BOOT_ADDRESS)
                     : "ebx", "ecx", "esi", "edi", "ebp", "cc", "memory");
    return !failed;
}

static bool load_boot_sector(uint8_t drive)
{
    for (unsigned tries = READ_TRIES; tries; tries--)
        if (call_disk(DISK_RESET << 8, drive) && call_disk(DISK_READ << 8 | 1, drive))
            return true;
    return false;
}

static _Noreturn void start(uint16_t segment, uint8_t drive)
{
    FarPointer entry =
        segment == BOOT_ADDRESS >> 4 ? far_pointer(0, BOOT_ADDRESS) : far_pointer(segment, 0);
    __asm__ volatile(
        "pushl %%ebx; xorl %%ebx, %%ebx; xorl %%ecx, %%ecx; xorl %%esi, %%esi;"
        "xorl %%edi, %%edi; xorl %%ebp, %%ebp; movw %%bx, %%fs; movw %%bx, %%gs; sti; lretw"
        :
        : "b"(entry), "d"((uint32_t)drive), "a"(BOOT_SIGNATURE));
    __builtin_unreachable();
}

static void boot_cd(void)
{
    if (!el_torito_start())
        return;
    Transfer transfer = {0, own.boot_image.load_segment << 4, own.boot_image.load_sectors,
                         DISK_READ};
    if (boot_image_transfer(&transfer) == DISK_OK)
        start(own.boot_image.load_segment, el_torito_drive());
}

/* Returns only if it fails. Floppies that boot a game often lack the signature. */
static void try_device(uint8_t device)
{
    el_torito_stop();
    if (device == BOOT_FLOPPY && load_boot_sector(0))
        start(BOOT_ADDRESS >> 4, 0);
    if (device == BOOT_HARD_DISK && load_boot_sector(FIRST_HARD_DISK) &&
        far_read16(0, BOOT_ADDRESS + SECTOR_BYTES - 2) == BOOT_SIGNATURE)
        start(BOOT_ADDRESS >> 4, FIRST_HARD_DISK);
    if (device == BOOT_CD)
        boot_cd();
}

static void await_new_medium(void)
{
    print(ROM_TEXT("No bootable device.\r\n"));
    while (!floppy_drive_count() && !own.has_cd_drive)
        __asm__ volatile("hlt");
    print(ROM_TEXT("Insert a floppy or a CD, and press a key.\r\n"));
    run_foreign("movb $0, %%ah; int $0x16");
}

ENTRY void boot_next_device(void)
{
    for (;; own.boot_attempts = 0) {
        uint16_t order = cmos_read(CMOS_BOOT_ORDER) | cmos_read(CMOS_THIRD_DEVICE) >> 4 << 8;
        while (own.boot_attempts < DEVICES)
            try_device(order >> 4 * own.boot_attempts++ & 0x0F);
        el_torito_stop();
        await_new_medium();
    }
}

ENTRY void boot_first_device(void)
{
    own.boot_attempts = 0;
    boot_next_device();
}
