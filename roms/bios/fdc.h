/* The floppy controller and its DMA channel, with the one drive that the machine can have. */
#pragma once

#include "bios/disk.h"

/* What INT 1Eh points to. DOS and formatting programs put their own in its place. */
typedef struct FloppyTable {
    uint8_t step_and_unload, load_and_dma, motor_off_ticks;
    uint8_t size_code, sectors, gap, data_length, format_gap, filler;
    uint8_t settle_ms, motor_start_eighths;
} FloppyTable;

enum { FLOPPY_TABLE_VECTOR = 0x1E };

#define FLOPPY_PARAMETER(field) FAR_GET(vectors[FLOPPY_TABLE_VECTOR], FloppyTable, field)

/* The bytes of bda.floppy_result. */
enum { RESULT_ST0, RESULT_ST1, RESULT_ST2, RESULT_CYLINDER, RESULT_HEAD, RESULT_SECTOR };

DiskStatus fdc_reset(void);
/* The motor stays on until fdc_release_motor(), and then for as long as the table says. */
void fdc_start_motor(void);
void fdc_release_motor(void);
void fdc_set_rate(uint8_t rate);
/* The line is set from when a disk is taken out until the head steps with one in the drive. */
bool fdc_change_line(void);
DiskStatus fdc_seek(uint8_t cylinder);
DiskStatus fdc_recalibrate(void);

/* Functions 2 to 5, with the caller's arguments. The head must be at the cylinder. */
DiskStatus fdc_transfer(const Registers *regs);
DiskStatus fdc_format(const Registers *regs);
/* On the first side of the present cylinder. */
bool fdc_has_sector(uint8_t sector);
