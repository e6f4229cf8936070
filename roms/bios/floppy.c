/* INT 13h for floppies, which is also INT 40h. */
#include "bios/fdc.h"

enum { CMOS_FLOPPY_TYPES = 0x10 };

/* bda.floppy_media: the data rate in the top two bits, and IBM's code for the medium in the low. */
enum { MEDIA_KNOWN = 0x10, RATE_SHIFT = 6 };

typedef struct Format {
    uint8_t drive_types; /* a bit for each that takes it */
    uint8_t cylinders, media;
    FloppyTable table;
} Format;

#define TABLE(step, sectors, gap, format_gap)                                                      \
    {                                                                                              \
        step, 0x02, 37, 2, sectors, gap, 0xFF, format_gap, 0xF6, 15, 8                             \
    }
enum { HIGH_DENSITY_3_INCH = 1 << DRIVE_1440K | 1 << DRIVE_2880K };

/* The first that a drive takes is its own. */
static ROM_DATA Format formats[] = {
    {1 << DRIVE_2880K, 80, 0xD7, TABLE(0xAF, 36, 0x1B, 0x53)},
    {HIGH_DENSITY_3_INCH, 80, 0x17, TABLE(0xAF, 18, 0x1B, 0x6C)},
    {1 << DRIVE_1200K, 80, 0x15, TABLE(0xDF, 15, 0x1B, 0x54)},
    {HIGH_DENSITY_3_INCH | 1 << DRIVE_720K, 80, 0x97, TABLE(0xDF, 9, 0x2A, 0x50)},
    {1 << DRIVE_1200K, 40, 0x74, TABLE(0xDF, 9, 0x23, 0x50)},
    {1 << DRIVE_360K, 40, 0x93, TABLE(0xDF, 9, 0x2A, 0x50)},
};

INLINE uint8_t drive_type(void)
{
    uint8_t type = cmos_read(CMOS_FLOPPY_TYPES) >> 4;
    return type <= DRIVE_2880K ? type : DRIVE_NONE;
}

/* The next format from this one on that the drive takes, or NULL. */
INLINE ROM Format *next_format(ROM Format *format, uint8_t type)
{
    for (; format < formats + COUNT_OF(formats); format++)
        if (format->drive_types & 1 << type)
            return format;
    return NULL;
}

#define EACH_FORMAT(format)                                                                        \
    ROM Format *format = next_format(formats, drive_type());                                       \
    format;                                                                                        \
    (format) = next_format((format) + 1, drive_type())

uint8_t floppy_drive_count(void)
{
    return (drive_type() != DRIVE_NONE) + boot_image_is(MEDIA_1200K, MEDIA_2880K);
}

INLINE void select_format(ROM Format *format)
{
    bda.floppy_media[0] = format->media;
    fdc_set_rate(format->media >> RATE_SHIFT);
}

/* Reports a change once. Only an empty drive's line survives a step of the head. */
static NOINLINE DiskStatus check_for_change(void)
{
    fdc_start_motor();
    if (!fdc_change_line())
        return DISK_OK;
    bda.floppy_media[0] &= ~MEDIA_KNOWN;
    if (fdc_seek(1) != DISK_OK || fdc_recalibrate() != DISK_OK)
        return DISK_TIMEOUT;
    return fdc_change_line() ? DISK_TIMEOUT : DISK_CHANGED;
}

/* The medium is of the densest format whose last sector it has, or else of the least dense. */
static NOINLINE void identify_medium(void)
{
    for (EACH_FORMAT(format)) {
        select_format(format);
        if (fdc_has_sector(format->table.sectors))
            return;
    }
}

void floppy_init(void)
{
    enum { HAS_CHANGE_LINE_AND_RATES = 0x07 };
    uint8_t type = drive_type();
    if (type == DRIVE_NONE)
        return;
    if (type != DRIVE_1440K)
        vectors[FLOPPY_TABLE_VECTOR] = far_from_rom(&next_format(formats, type)->table);
    bda.equipment |= HAS_FLOPPY;
    bda.floppy_capabilities = HAS_CHANGE_LINE_AND_RATES;
    fdc_reset();
    check_for_change();
    fdc_release_motor();
}

/* After an error, the controller names the sector at which it stopped. */
INLINE uint8_t sectors_before_error(const Registers *regs)
{
    int sides = 2 * (uint8_t)(bda.floppy_result[RESULT_CYLINDER] - regs->ch) +
                bda.floppy_result[RESULT_HEAD] - regs->dh;
    int done = sides * FLOPPY_PARAMETER(sectors) + bda.floppy_result[RESULT_SECTOR] - regs->cl;
    return done > 0 && done < regs->al ? done : 0;
}

static NOINLINE void access_track(Registers *regs)
{
    bool formats_it = regs->ah == DISK_FORMAT;
    DiskStatus status =
        regs->dh > 1 || (!formats_it && regs->al == 0) ? DISK_BAD_REQUEST : check_for_change();
    if (status == DISK_OK && !(bda.floppy_media[0] & MEDIA_KNOWN) && fdc_seek(0) == DISK_OK)
        identify_medium();
    if (status == DISK_OK)
        status = fdc_seek(regs->ch);
    if (status == DISK_OK)
        status = formats_it ? fdc_format(regs) : fdc_transfer(regs);
    if (status != DISK_OK)
        regs->al = status == DISK_SECTOR_NOT_FOUND ? sectors_before_error(regs) : 0;
    fdc_release_motor();
    finish_floppy_call(regs, status);
}

static NOINLINE void detect_change(Registers *regs)
{
    DiskStatus status = check_for_change();
    fdc_release_motor();
    finish_floppy_call(regs, status == DISK_OK ? DISK_OK : DISK_CHANGED);
}

/* Functions 17h and 18h name the format that is to be written: by a code, or by its geometry. */
static NOINLINE void choose_format(Registers *regs)
{
    static ROM_DATA uint8_t media_by_code[] = {0, 0x93, 0x74, 0x15, 0x97};
    bool by_code = regs->ah == DISK_SET_TYPE;
    DiskStatus status = check_for_change();
    fdc_release_motor();
    if (status == DISK_TIMEOUT) {
        finish_floppy_call(regs, status);
        return;
    }
    for (EACH_FORMAT(format)) {
        if (by_code ? regs->al < COUNT_OF(media_by_code) && format->media == media_by_code[regs->al]
                    : regs->cx == ((format->cylinders - 1) << 8 | format->table.sectors)) {
            select_format(format);
            if (!by_code) {
                regs->es = BIOS_SEGMENT;
                regs->di = far_from_rom(&format->table).offset;
            }
            finish_floppy_call(regs, DISK_OK);
            return;
        }
    }
    finish_floppy_call(regs, by_code ? DISK_BAD_REQUEST : DISK_BAD_MEDIA_TYPE);
}

/* A drive that is not there has zeros for everything. */
NOINLINE void report_floppy_drive(Registers *regs, uint8_t type)
{
    ROM Format *format = next_format(formats, type);
    regs->ax = regs->cx = regs->dx = regs->es = regs->di = 0;
    regs->bx = type;
    if (format) {
        report_geometry(regs, format->cylinders, 2, format->table.sectors);
        regs->es = BIOS_SEGMENT;
        regs->di = far_from_rom(&format->table).offset;
    }
    regs->dl = floppy_drive_count();
    finish_floppy_call(regs, DISK_OK);
}

static NOINLINE void reset(Registers *regs)
{
    finish_floppy_call(regs, drive_type() == DRIVE_NONE ? DISK_TIMEOUT : fdc_reset());
}

/* A CD's image of a floppy is drive A, and moves the real one to B. */
ENTRY void floppy_service(Registers *regs)
{
    regs->flags |= FLAG_INTERRUPT;
    bool has_image = boot_image_is(MEDIA_1200K, MEDIA_2880K);
    if (regs->ah == EL_TORITO_STATUS)
        return el_torito_status_service(regs);
    if (has_image && regs->dl == 0)
        return boot_image_service(regs);

    uint8_t type = regs->dl == has_image ? drive_type() : DRIVE_NONE;
    switch (regs->ah) {
    case DISK_RESET: return reset(regs);
    case DISK_GET_STATUS: return finish_floppy_call(regs, regs->al = bda.floppy_status);
    case DISK_GET_PARAMETERS: return report_floppy_drive(regs, type);
    case DISK_GET_TYPE:
        bda.floppy_status = DISK_OK;
        return succeed_with(regs, type ? TYPE_FLOPPY_WITH_CHANGE_LINE : TYPE_NONE);
    case DISK_READ ... DISK_FORMAT:
        if (type)
            return access_track(regs);
        regs->al = 0;
        break;
    case DISK_DETECT_CHANGE:
        if (type)
            return detect_change(regs);
        break;
    case DISK_SET_TYPE:
    case DISK_SET_MEDIA:
        if (type)
            return choose_format(regs);
        break;
    default: return finish_floppy_call(regs, DISK_BAD_REQUEST);
    }
    finish_floppy_call(regs, regs->dl <= 1 ? DISK_TIMEOUT : DISK_BAD_REQUEST);
}
