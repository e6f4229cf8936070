/* Included at the end of each ROM's SECTIONS. The ROM's own script places .text and .rom_data. */
.unreachable : { *(.rodata*) *(.data*) *(.bss*) }
ASSERT(SIZEOF(.unreachable) == 0, "a global variable, or a constant without ROM_DATA: see rom.h")
/DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }

vectors = 0;
bda = 0x400;
