/*
 * The boot sector. It takes what it needs from the BIOS (the program, a text screen and fonts),
 * then leaves it for good: flat 32-bit protected mode, no paging, and main().
 */
        .intel_syntax noprefix

#define CODE_SELECTOR 0x08
#define DATA_SELECTOR 0x10

        .section .boot, "awx"
        .code16
        .globl  boot, bios_font, bios_small_font
boot:   cli
        xor     ax, ax
        mov     ds, ax
        mov     ss, ax
        mov     sp, offset boot
        sti
        cld

        /* Sectors are read by number, so the disk's geometry does not matter. DL is the drive. */
        mov     cx, offset program_sectors
read:   mov     si, offset packet
        mov     ah, 0x42
        int     0x13
        jc      failed
        add     word ptr [packet_segment], 512 / 16
        inc     word ptr [packet_sector]
        loop    read

        mov     ax, 0x0003              /* 80 x 25 text */
        int     0x10
        mov     ah, 0x01                /* no cursor */
        mov     cx, 0x2000
        int     0x10
        mov     bh, 6                   /* 8 x 16 */
        call    find_font
        mov     [bios_font], eax
        mov     bh, 3                   /* 8 x 8 */
        call    find_font
        mov     [bios_small_font], eax

        cli
        in      al, 0x92                /* open the A20 gate; bit 0 would reset the machine */
        or      al, 2
        and     al, ~1
        out     0x92, al
        lgdt    [gdt_register]
        mov     eax, cr0
        or      al, 1
        mov     cr0, eax
        ljmp    CODE_SELECTOR, offset start

/* EAX = the address of the font that BH names. */
find_font:
        mov     ax, 0x1130
        int     0x10
        mov     ax, es
        movzx   eax, ax
        shl     eax, 4
        movzx   ebp, bp
        add     eax, ebp
        ret

failed: mov     si, offset message
print:  lodsb
        test    al, al
        jz      stop
        mov     ah, 0x0E
        mov     bx, 7
        int     0x10
        jmp     print
stop:   hlt
        jmp     stop

        .code32
start:  mov     eax, DATA_SELECTOR
        mov     ds, eax
        mov     es, eax
        mov     ss, eax
        mov     esp, offset boot
        mov     edi, offset bss_start
        mov     ecx, offset bss_end
        sub     ecx, edi
        shr     ecx, 2
        xor     eax, eax
        rep stosd
        call    main

        .balign 8
gdt:    .quad   0
        .quad   0x00CF9B000000FFFF      /* code: base 0, 4 GiB, 32 bits */
        .quad   0x00CF93000000FFFF      /* data: the same */
gdt_register:
        .word   gdt_register - gdt - 1
        .long   gdt

        .balign 4
bios_font:
        .long   0
bios_small_font:
        .long   0
packet: .word   16, 1, 0                /* its size, one sector, offset 0 */
packet_segment:
        .word   0x7E00 / 16
packet_sector:
        .quad   1
message:
        .asciz  "The BIOS cannot read the demo disk.\r\n"

        .org    446                     /* an empty partition table */
        .org    510
        .word   0xAA55

        .section .note.GNU-stack, "", @progbits
