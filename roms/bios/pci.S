/*
 * PCI BIOS 2.1: INT 1Ah function B1h, and the same for 32-bit callers through the BIOS32 directory.
 * The code uses only registers and the stack, so it is assembled once for each. The machine has
 * one bus, and no PCI interrupts to route.
 */
#include "bios/bios.inc"

#define CONFIG_ADDRESS 0xCF8
#define CONFIG_DATA    0xCFC
#define CONFIG_ENABLE  0x80000000
#define REGISTER_ID    0x00
#define REGISTER_CLASS 0x08

#define FUNCTION_NOT_SUPPORTED 0x81
#define BAD_VENDOR_ID          0x83
#define DEVICE_NOT_FOUND       0x86
#define BAD_REGISTER_NUMBER    0x87

/* Needs interrupts off. Returns a status in AH, with the carry flag set unless it is 0. */
.macro  PCI_SERVICE name
\name:  cmp     al, 0x01
        je      \name\()_present
        cmp     al, 0x02
        je      \name\()_find_device
        cmp     al, 0x03
        je      \name\()_find_class
        cmp     al, 0x08
        jb      1f
        cmp     al, 0x0D
        jbe     \name\()_access
1:      mov     ah, FUNCTION_NOT_SUPPORTED
\name\()_return:
        cmp     ah, 1
        cmc
        ret

\name\()_present:
        mov     ax, 0x0001              /* configuration mechanism 1 */
        mov     bx, 0x0210
        mov     cl, 0                   /* the last bus */
        mov     edx, 0x20494350         /* "PCI " */
        jmp     \name\()_return

/* Selects register DI of the function in BX, and leaves its port in DX. */
\name\()_select:
        push    eax
        movzx   eax, bx
        shl     eax, 8
        or      ax, di
        or      eax, CONFIG_ENABLE
        and     al, ~3
        mov     dx, CONFIG_ADDRESS
        out     dx, eax
        mov     dx, di
        and     dx, 3
        add     dx, CONFIG_DATA
        pop     eax
        ret

\name\()_find_device:
        mov     ah, BAD_VENDOR_ID
        cmp     dx, 0xFFFF
        je      \name\()_return
        push    ecx
        push    di
        shl     ecx, 16
        mov     cx, dx
        mov     di, REGISTER_ID
        jmp     1f
\name\()_find_class:
        push    ecx
        push    di
        shl     ecx, 8
        mov     di, REGISTER_CLASS

/* Finds the function, number SI among those whose register DI equals ECX. */
1:      push    si
        push    dx
        push    eax
        push    bx
        xor     bx, bx
2:      call    \name\()_select
        in      eax, dx
        cmp     eax, -1
        je      4f
        cmp     di, REGISTER_CLASS
        jne     3f
        mov     al, 0                   /* the revision */
3:      cmp     eax, ecx
        jne     4f
        sub     si, 1
        jnc     4f
        pop     ax
        pop     eax
        mov     ah, 0
        jmp     5f
4:      inc     bl
        jnz     2b
        pop     bx
        pop     eax
        mov     ah, DEVICE_NOT_FOUND
5:      pop     dx
        pop     si
        pop     di
        pop     ecx
        jmp     \name\()_return

/* Functions 08h to 0Ah read a byte, word or dword into ECX. 0Bh to 0Dh write one. */
\name\()_access:
        push    dx
        push    eax
        mov     ah, al
        sub     ah, 0x08
        cmp     ah, 3
        jb      1f
        sub     ah, 3
1:      mov     dx, 0xFF00              /* the bits that must be clear in the register's number */
        cmp     ah, 1
        jb      2f
        mov     dl, 1
        je      2f
        mov     dl, 3
2:      test    di, dx
        mov     ah, BAD_REGISTER_NUMBER
        jnz     9f
        call    \name\()_select
        cmp     al, 0x09
        jb      3f
        je      4f
        cmp     al, 0x0B
        jb      5f
        je      6f
        cmp     al, 0x0C
        mov     eax, ecx
        je      7f
        out     dx, eax
        jmp     8f
3:      in      al, dx
        mov     cl, al
        jmp     8f
4:      in      ax, dx
        mov     cx, ax
        jmp     8f
5:      in      eax, dx
        mov     ecx, eax
        jmp     8f
6:      OUTB    dx, cl
        jmp     8f
7:      out     dx, ax
8:      mov     ah, 0
9:      mov     dl, ah
        pop     eax
        mov     ah, dl
        pop     dx
        jmp     \name\()_return
.endm

        PCI_SERVICE pci16

        PUBLIC  pci_interrupt
        cli
        call    pci16
        jmp     return_carry

        .code32
        PCI_SERVICE pci32

pci32_entry:
        pushfd
        cli
        call    pci32
        rcr     byte ptr [esp]
        rol     byte ptr [esp]
        popfd
        retf

/* The directory's checksum covers its entry's address, which the assembler must therefore know. */
#define BIOS32_ENTRY 0xDF10

        .section .bios32, "ax"
        .ascii  "_32_"
        .long   (BIOS_SEGMENT << 4) + BIOS32_ENTRY
        .byte   0, 1                    /* the revision, and the length in paragraphs */
        .byte   -('_' + '3' + '2' + '_' + 0x0F + (BIOS32_ENTRY >> 8) + (BIOS32_ENTRY & 0xFF) + 1) & 0xFF
        .org    0x10

/* Takes a service's name in EAX, and gives its base, length and entry in EBX, ECX and EDX. */
        pushfd
        test    bl, bl
        jnz     2f
        cmp     eax, 0x49435024         /* "$PCI" */
        mov     al, 0x80
        jne     1f
        mov     ebx, BIOS_SEGMENT << 4
        mov     ecx, 0x10000
        mov     edx, offset pci32_entry
        mov     al, 0
        jmp     1f
2:      mov     al, 0x81
1:      popfd
        retf
