/* The way from an interrupt into C, for .S files. rom.h says what C expects. */
        .intel_syntax noprefix
        .code16

/* Needs interrupts off. Destroys AX. */
.macro  SET_UP_C
        cld
        movzx   esp, sp
        mov     ax, ss
        mov     ds, ax
        xor     ax, ax
        mov     es, ax
.endm

/* C takes its arguments in EAX, EDX and ECX, returns with a 32-bit RET, and keeps only EBP. */
.macro  CALL_C function
        .att_syntax
        calll   \function
        .intel_syntax noprefix
.endm

/* Pushes a Registers, 36 bytes, and leaves its address in EAX. */
.macro  SAVE_REGISTERS
        cli
        push    ds
        push    es
        pushad
        SET_UP_C
        mov     eax, esp
.endm

/* Changes no flag. */
.macro  RESTORE_REGISTERS
        mov     eax, [esp + 12]
        mov     ax, sp
        mov     esp, eax
        popad
        pop     es
        pop     ds
.endm

/* Calls `void function(Registers *)` on the current stack. */
.macro  CALL_SERVICE function
        SAVE_REGISTERS
        CALL_C  \function
        RESTORE_REGISTERS
.endm
