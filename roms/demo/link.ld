/* The disk holds memory from 7C00 on, byte for byte. Variables that start at zero lie above 1 MiB. */
ENTRY(boot)

SECTIONS
{
    . = 0x7C00;
    .boot : { *(.boot) }
    .program : { *(.text*) *(.rodata*) *(.data*) }
    program_sectors = (SIZEOF(.program) + 511) / 512;
    ASSERT(. <= 0x7C00 + 16 * 63 * 512, "the program has outgrown the disk")

    . = 0x100000;
    .bss (NOLOAD) : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; }

    /DISCARD/ : { *(.comment) *(.note*) }
}
