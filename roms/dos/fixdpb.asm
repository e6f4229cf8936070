; FreeDOS leaves a floppy drive's parameter block empty until the drive is first read. Meanwhile it
; takes the FAT's size of 0 to mean FAT32, and refuses FORMAT's writes. Any other size will do,
; since DOS fills the block in before it opens a file.

FREEDOS         equ 0FDh
FAT_SECTORS_AT  equ 0Fh                 ; in a drive parameter block

        cpu 8086
        org 100h

        mov ax, 3000h                   ; which DOS is this?
        int 21h
        cmp bh, FREEDOS
        jne done
        mov ah, 52h                     ; its tables begin with the address of drive A's block
        int 21h
        les bx, [es:bx]
        cmp word [es:bx + FAT_SECTORS_AT], 0
        jne done
        mov word [es:bx + FAT_SECTORS_AT], 9
done:   ret
