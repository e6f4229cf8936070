/*
 * Where the CPU starts. A 286 could leave protected mode only by a reset, so a program can put a
 * shutdown code in the CMOS that says where to go on.
 */
#include "bios/bios.inc"

/*
 * DOS extenders leave a code behind. It must not count after the reset button, after a warm boot,
 * or if nobody has said where to go.
 */
        PUBLIC  start
        cli
        cld
        mov     ax, BDA
        mov     ds, ax
        CMOS_READ CMOS_SHUTDOWN
        mov     ah, al
        CMOS_WRITE CMOS_SHUTDOWN, 0
        in      al, KBC_STATUS
        test    al, KBC_SYSTEM_FLAG
        jz      power_on
        cmp     word ptr [bda_reset_flag], WARM_BOOT
        je      power_on
        cmp     ah, 0x04
        je      boot_again
        cmp     dword ptr [bda_resume], 0
        je      power_on
        cmp     ah, 0x05
        je      jump_after_eoi
        cmp     ah, 0x09
        je      end_block_move
        cmp     ah, 0x0A
        je      jump
        cmp     ah, 0x0B
        je      return_by_iret
        cmp     ah, 0x0C
        je      return_by_retf

/* The other codes mark steps of IBM's own memory test. */
power_on:
        mov     bx, 0x0870
        INIT_PICS
        mov     ebx, offset post
        jmp     run_on_boot_stack

boot_again:
        xor     ax, ax
        mov     ss, ax
        mov     sp, BOOT_ADDRESS
        int     0x19

jump_after_eoi:
        in      al, KBC_DATA
        EOI_BOTH
jump:   ljmp    [bda_resume]

/* The stack is as an AT's INT 15h function 87h left it. */
end_block_move:
        lss     sp, [bda_resume]
        pop     ds
        pop     es
        popa
        mov     ah, 0
        jmp     return_success

return_by_iret:
        lss     sp, [bda_resume]
        iret

return_by_retf:
        lss     sp, [bda_resume]
        retf
