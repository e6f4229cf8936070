/*
 * The option ROM's header, and the ways into its C code.
 *
 * Some programs call INT 10h with very little stack to spare, and C needs far more than a BIOS
 * written in assembly. A service therefore runs on a stack in the card's RAM, which follows the
 * ROM. It stays on its caller's stack if an interrupted service is using ours, or if there is no
 * RAM, as when a memory manager has made a write-protected copy of the ROM.
 */
#include "common/entry.inc"
#include "vga_bios/registers.inc"

        .set    ROM_SEGMENT, 0xC000
        .set    ROM_BLOCKS, 63

/* The card's RAM, from 7E00h to 7FFFh. The stack has all that lies below these variables. */
        .set    callers_stack, 0x7FF8   /* SP and SS, after the INT */
        .set    own_sp, 0x7FFC          /* while interrupts are let in */
        .set    active_calls, 0x7FFE
        .set    STACK_TOP, callers_stack

/* As CALL_SERVICE, for the 16-bit calls and frames that assembler/as makes. */
.macro  CALL_SHORTENED function
        SAVE_REGISTERS
        xor     ebp, ebp
        call    \function
        RESTORE_REGISTERS
.endm

        .section .header, "ax"
        .byte   0x55, 0xAA, ROM_BLOCKS
        jmp     initialize

/* Programs look for "IBM" at this offset to recognise a VGA, and for the chip's maker after it. */
        .org    0x1E
        .asciz  "IBM VGA compatible. z486xl video BIOS for the Tseng ET4000"

        .text
own_stack:
        .word   STACK_TOP, ROM_SEGMENT

initialize:
        pushf
        mov     byte ptr cs:[active_calls], 0
        CALL_SHORTENED start_video
        popf
        retf

        .globl  int10_entry
int10_entry:
        cli
        inc     byte ptr cs:[active_calls]
        cmp     byte ptr cs:[active_calls], 1
        jne     1f
        mov     cs:[callers_stack], sp
        mov     cs:[callers_stack + 2], ss
        lss     sp, cs:[own_stack]
        CALL_SHORTENED video_service
        lss     sp, cs:[callers_stack]
        jmp     2f
1:      CALL_SHORTENED video_service
2:      dec     byte ptr cs:[active_calls]
        iret

/*
 * These two are for C. They run the routine at AX with interrupts on, if the caller of INT 10h had
 * them on. Our stack is too small for a program's handlers, so they go back to the caller's for it.
 */
        .globl  allow_interrupts, wait_for_retrace
allow_interrupts:
        mov     ax, offset do_nothing
        jmp     1f
wait_for_retrace:
        mov     ax, offset await_retrace
1:      mov     dx, ss
        cmp     dx, ROM_SEGMENT
        je      2f
        jmp     ax
2:      pushad
        mov     cs:[own_sp], sp
        lss     sp, cs:[callers_stack]
        mov     bp, sp
        test    byte ptr [bp + 5], 2    /* IF, in the flags that the INT pushed */
        jz      3f
        sti
3:      call    ax
        cli
        mov     ax, cs
        mov     ss, ax
        mov     sp, cs:[own_sp]
        SET_UP_C
        popad
do_nothing:
        ret

await_retrace:
        AWAIT_RETRACE
        ret

/* VBE function 05h as a far call. Programs make it very often, so setting the window avoids C. */
        .globl  vbe_window_entry
vbe_window_entry:
        test    bx, bx
        jnz     1f
        cmp     dx, BANKS
        jae     1f
        push    dx
        SELECT_BANK
        pop     dx
        mov     ax, 0x004F
        retf
1:      mov     ax, 0x4F05
        pushf
        push    cs
        call    int10_entry
        retf
