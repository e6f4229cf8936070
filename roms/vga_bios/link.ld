SECTIONS
{
    .rom 0 : { KEEP(*(.header)) *(.text*) *(.rom_data) }
    INCLUDE common/sections.ld
}
