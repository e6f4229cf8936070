; ISSBPRO sets the error level to 1 if the card at port 220 is a Sound Blaster Pro, and to 0 if it
; is a Sound Blaster 16. Only the 16's mixer has a register that shows its DMA channels.

MIXER_INDEX     equ 224h
DMA_SETUP       equ 81h

        cpu 386
        org 100h

        mov dx, MIXER_INDEX
        mov al, DMA_SETUP
        out dx, al
        inc dx
        in al, dx
        test al, al
        setz al
        mov ah, 4Ch
        int 21h
