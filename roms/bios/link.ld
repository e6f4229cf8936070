/* Addresses are offsets in segment F000. */
ENTRY(reset)

SECTIONS
{
    .rom 0 : { *(.text*) *(.rom_data) }
    .bios32 0xDF00 : { KEEP(*(.bios32)) }
    .fixed 0xE000 : { KEEP(*(.fixed)) }
    INCLUDE common/sections.ld
}
