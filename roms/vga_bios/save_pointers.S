/* SavePointers and SecondarySavePointers of tables.h. C has no constants for far pointers. */
        .set    ROM_SEGMENT, 0xC000

        .section .rom_data, "a"
        .globl  save_pointers
save_pointers:
        .word   video_parameters, ROM_SEGMENT
        .long   0, 0, 0
        .word   secondary, ROM_SEGMENT
        .long   0, 0

secondary:
        .word   1f - secondary
        .word   display_combinations, ROM_SEGMENT
        .long   0, 0, 0, 0, 0
1:
