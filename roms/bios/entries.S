/* The ways into the services that are written in C, and those services that need only a few lines. */
#include "bios/bios.inc"

/* The ends of a service that reports in the carry flag. The caller's other flags stay. */
        PUBLIC  return_success
        clc
        PUBLIC  return_carry
        push    bp
        mov     bp, sp
        rcr     byte ptr [bp + 6]
        rol     byte ptr [bp + 6]
        pop     bp
        iret
        PUBLIC  return_failure
        stc
        jmp     return_carry

        PUBLIC  int11
        ENTER_BDA
        mov     ax, [bda_equipment]
        pop     ds
        iret

        PUBLIC  int12
        ENTER_BDA
        mov     ax, [bda_memory_kib]
        pop     ds
        iret

/* Floppies go through vector 40h, which programs hook. A jump takes no stack, as a call would. */
        PUBLIC  int13
        test    dl, dl
        jns     1f
        CALL_SERVICE disk_service
        iret
1:      cli
        sub     sp, 4
        push    bp
        mov     bp, sp
        push    ds
        push    0
        pop     ds
        push    dword ptr ds:[0x40 * 4]
        pop     dword ptr [bp + 2]
        pop     ds
        pop     bp
        retf

        PUBLIC  int40
        CALL_SERVICE floppy_service
        iret

/* The machine has no serial or parallel port, so every request times out. */
        PUBLIC  int14
        mov     ah, 0x80
        jmp     return_failure

        PUBLIC  int17
        mov     ah, 0x01
        jmp     return_failure

/* The functions that are called most, some of them by interrupt handlers, are answered here. */
        PUBLIC  int15
        cmp     ah, 0x4F                /* keyboard intercept: carry keeps the key */
        je      return_failure
        cmp     ah, 0x87
        je      block_move
        cmp     ah, 0x89
        je      enter_protected_mode
        cmp     ah, 0xC0
        je      configuration
        cmp     ah, 0x90                /* device busy */
        je      hook
        cmp     ah, 0x91                /* interrupt complete */
        je      hook
        cmp     ah, 0x85                /* SysRq */
        je      hook
        cmp     ah, 0x80                /* device open and close, program end */
        jb      1f
        cmp     ah, 0x82
        jbe     hook
1:      cmp     ah, 0x24
        je      2f
        cmp     ah, 0x83
        jb      unsupported
        cmp     ah, 0x88
        jbe     2f
        cmp     ah, 0xC2
        je      2f
        cmp     ah, 0xE8
        jne     unsupported
2:      CALL_SERVICE system_service
        iret

unsupported:
        mov     ah, UNSUPPORTED
        jmp     return_failure

configuration:
        push    cs
        pop     es
        mov     bx, offset configuration_table
/* A function that exists for an operating system to take over. */
hook:   mov     ah, 0
        jmp     return_success

        PUBLIC  int16
        cmp     ah, 0x02
        je      shift_state
        cmp     ah, 0x12
        je      shift_state
        CALL_SERVICE keyboard_service
        iret

/* Function 12h adds the keys that are down: both Ctrls and Alts, the three locks, and SysRq. */
shift_state:
        ENTER_BDA
        cmp     ah, 0x12
        jne     2f
        mov     ah, [bda_held_keys]
        mov     al, [bda_keyboard_mode]
        and     ax, 0x730C
        or      ah, al
        test    byte ptr [bda_held_keys], 0x04
        jz      2f
        or      ah, 0x80
2:      mov     al, [bda_shift_flags]
        pop     ds
        iret

/* Both leave the caller's stack for good. */
        PUBLIC  int18
        mov     ebx, offset boot_next_device
        jmp     run_on_boot_stack

        PUBLIC  int19
        mov     ebx, offset boot_first_device

        PUBLIC  run_on_boot_stack
        cli
        xor     ax, ax
        mov     ss, ax
        mov     sp, BOOT_ADDRESS
        SET_UP_C
        push    eax                     /* in place of a return address */
        jmp     bx
