; Calls a 32-bit routine from a flat segment, and returns to real mode.
; BP:SI = the routine, as a real-mode address. BX, CX, DX and DI are its arguments; DI points into the
; buffer at 2000:0000.
        cpu     486
        org     0x7C00 + 19             ; after the prologue of video_bios_run()
        bits    16
        cli
        lgdt    [cs:gdt_pointer]
        mov     eax, cr0
        or      al, 1
        mov     cr0, eax
        jmp     8:flat

        bits    32
flat:   mov     ax, 16
        mov     es, ax
        movzx   edi, di
        add     edi, 0x20000
        movzx   esi, si
        movzx   ebp, bp
        shl     ebp, 4
        add     esi, ebp
        call    esi
        jmp     24:narrow

        bits    16
narrow: mov     eax, cr0
        and     al, ~1
        mov     cr0, eax
        jmp     0:done

gdt_pointer:
        dw      31
        dd      gdt
gdt:    dq      0, 0x00CF9A000000FFFF, 0x00CF92000000FFFF, 0x00009A000000FFFF
done:
