; The system around the fuzzed code. This image is both the BIOS and the first 64 KiB of RAM, so
; the code can ruin its tables. Every interrupt starts the code again, a little further in.

MODE        equ 0x500           ; 0 halts; else an index into `entries`, and 80 for paging
RESUME      equ 0x504
REGISTERS   equ 0x520           ; as POPAD takes them
STACK       equ 0x7000
USER_STACK  equ 0x7C00
CODE        equ 0x10000
CODE_MASK   equ 0xFF
VOODOO      equ 0xE0000000

%macro at_address 1
    times %1 - ($ - $$) db 0
%endmacro

%macro descriptor 4             ; base, limit, access, flags
    dw (%2) & 0xFFFF, (%1) & 0xFFFF
    db (%1) >> 16 & 0xFF, %3, %4 << 4 | (%2) >> 16, (%1) >> 24
%endmacro

%macro gate 4                   ; selector, offset, access, parameters
    dw %2, %1
    db %4, %3
    dw 0
%endmacro

%macro next_place 0             ; to EAX
    mov al, 0x20
    out 0x20, al
    mov eax, [ss:RESUME]
    add dword [ss:RESUME], 13
    and eax, CODE_MASK
%endmacro

CODE32      equ 0x08
DATA        equ 0x10
CODE16      equ 0x18
USER_CODE   equ 0x23
USER_DATA   equ 0x2B
VOODOO_DATA equ 0x33
VGA_DATA    equ 0x3B
TASK        equ 0x40
OTHER_TASK  equ 0x48
TASK16      equ 0x50
CALL_GATE   equ 0x5B
TASK_GATE   equ 0x63
LDT         equ 0x68

    times 256 dw real_restart, 0

    at_address 0x600
gdt:
    dq 0
    descriptor 0, 0xFFFFF, 0x9A, 0xC
    descriptor 0, 0xFFFFF, 0x92, 0xC
    descriptor CODE, 0xFFFF, 0x9A, 0
    descriptor 0, 0xFFFFF, 0xFA, 0xC
    descriptor 0, 0xFFFFF, 0xF2, 0xC
    descriptor VOODOO, 0xFFF, 0xF2, 0xC
    descriptor 0xA0000, 0x1FFFF, 0xF2, 0
    descriptor tss - $$, 0x87, 0x89, 0
    descriptor other_tss - $$, 0x67, 0xE9, 0
    descriptor tss16 - $$, 0x2B, 0xE1, 0
    gate CODE32, far_return, 0xEC, 2
    gate OTHER_TASK, 0, 0xE5, 0
    descriptor gdt - $$, 0x7F, 0x82, 0
    descriptor 0, 0xFFFFF, 0x9E, 0xC    ; conforming
    descriptor 0, 0xFFF, 0xF6, 0        ; expands down
gdtr:
    dw $ - gdt - 1
    dd gdt
idtr:
    dw 256 * 8 - 1
    dd idt
tss:
    dd 0, STACK, DATA, 0, 0, 0, 0, directory
    times 17 dd 0
    dw 0, 0x68
    times 32 db 0
other_tss:
    dd 0, STACK, DATA, 0, 0, 0, 0, directory, task_return, 2, 0, 0, 0, 0, STACK - 0x400, 0, 0, 0
    dd DATA, CODE32, DATA, DATA, DATA, DATA, LDT, 0
tss16:
    dw 0, STACK, DATA, 0, 0, 0, 0, restart, 2, 0, 0, 0, 0, STACK, 0, 0, 0, DATA, CODE32, DATA, DATA, 0

    bits 16
start:
    cmp byte [MODE], 0
    jne .run
.halt:
    hlt
    jmp .halt
.run:
    mov al, 0x11                ; the timer interrupts every 2,000 clocks
    out 0x20, al
    mov al, 0x20
    out 0x21, al
    mov al, 4
    out 0x21, al
    mov al, 1
    out 0x21, al
    mov al, 0x14
    out 0x43, al
    mov al, 24
    out 0x40, al
    mov sp, REGISTERS
    popad
    cmp byte [MODE], 1
    je real_restart
    lgdt [gdtr]
    lidt [idtr]
    mov eax, directory
    mov cr3, eax
    mov al, [MODE]
    shl eax, 24
    and eax, 0x80000000
    or al, 0x21
    mov cr0, eax
    mov ax, TASK
    ltr ax
    jmp CODE32:restart

real_restart:
    xor ax, ax
    mov ss, ax
    mov fs, ax
    mov esp, STACK
    mov ah, CODE >> 12
    mov ds, ax
    mov ah, 0xA0
    mov es, ax
    next_place
    push 0x202
    push ds
    push ax
    iret

    bits 32
restart:
    mov ax, DATA
    mov ss, ax
    mov esp, STACK
    push 2
    popfd
    mov al, USER_DATA
    mov ds, ax
    mov es, ax
    mov al, VOODOO_DATA
    mov fs, ax
    mov al, VGA_DATA
    mov gs, ax
    next_place
    movzx ebp, byte [MODE]
    and ebp, 7
    jmp [entries + 4 * ebp]
entries:
    dd .ring0, .ring0, .ring0, .ring0_16, .ring3, .v86, .ring0, .ring0
.ring0:
    add eax, CODE
    push 0x202
    push CODE32
    jmp .go
.ring0_16:
    push 0x202
    push CODE16
    jmp .go
.ring3:
    add eax, CODE
    push USER_DATA
    push USER_STACK
    push 0x43202                ; with alignment checks
    push USER_CODE
    jmp .go
.v86:
    push 0
    push 0
    push CODE >> 4
    push 0xA000
    push 0
    push USER_STACK
    push 0x23202
    push CODE >> 4
.go:
    push eax
    iretd

far_return:
    retf 8
task_return:
    iretd
    jmp task_return

    at_address 0x1000
idt:
%rep 256
    gate CODE32, restart, 0xEE, 0
%endrep

    at_address 0x2000
directory:                      ; nearly every 4 MiB shows the first
    times VOODOO >> 22 dd low_pages + 7
    dd voodoo_pages + 7, 0
    times 1022 - (VOODOO >> 22) dd low_pages + 7
low_pages:
%assign page 0
%rep 1024
    dd page << 12 | (7 - page / 512 * (page % 4))
%assign page page + 1
%endrep
voodoo_pages:
%assign page 0
%rep 1024
    dd VOODOO + (page << 14) | 7
%assign page page + 1
%endrep

; Seeds of 256 bytes each, first for 16-bit code and then for 32-bit.
%macro seeds 2                  ; bits, and where DS sees the code
    bits %1
%%busy:
    mov ebx, 0x9000
    fld1
    fldpi
    fdiv st1, st0
    fsin
    fstp qword [ebx]
    add [ebx + 0xFFE], eax
    mov [fs:0x144], eax
    mov [gs:0x5001], eax
    mov eax, [fs:0]
    in al, 0x40
    out 0x80, al
    lea esi, [ebx + 0x101]
    lea edi, [ebx + 0x2000]
    mov ecx, 9
    a32 rep movsd
    fistp dword [ebx]
    jmp %%busy
    align 256, db 0xCC

%%patcher:
    mov byte [%2 + %%patched - %%patcher], 0x41
%%patched:
    nop
    enter 8, 3
    pushad
    imul eax, ebx, 7
    shld eax, edx, cl
    bts [esp], cx
    aam 3
    popad
    leave
    fnsave [0x9000]
    frstor [0x9000]
    fbld [0x9000]
    fyl2x
    div ecx
    align 256, db 0xCC

    call CALL_GATE:0
    call TASK_GATE:0
    mov ax, LDT
    lldt ax
    lar eax, ebx
    verw bx
    mov eax, cr3
    mov cr3, eax
    invlpg [0x9000]
    mov dr0, eax
    mov eax, 0xF0003
    mov dr7, eax
    mov al, 0
    out 0x92, al
    wbinvd
    jmp TASK16:0
    align 256, db 0xCC
%endmacro

    at_address 0x8000
    seeds 16, 0
    seeds 32, CODE

    at_address 0xFFF0
    bits 16
    jmp 0:start
    at_address 0x10000
