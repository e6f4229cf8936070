/* What the real-mode and the 32-bit assembly both do to the card. */
        .set    DAC_WRITE_INDEX, 0x3C8
        .set    DAC_DATA, 0x3C9
        .set    BANKS_HIGH, 0x3CB
        .set    MISC_READ, 0x3CC
        .set    BANKS_LOW, 0x3CD
        .set    CRTC_MONO, 0x3B4
        .set    CRTC_COLOUR, 0x3D4
        .set    STATUS_MONO, 0x3BA
        .set    STATUS_COLOUR, 0x3DA
        .set    STATUS_RETRACE, 0x08
        .set    BANKS, 64

/* Moves the window to bank DL, for reads and writes. Destroys AX and DX. */
.macro  SELECT_BANK
        mov     al, dl
        aam     16                      /* AH = the high nibble, AL = the low one */
        imul    ax, ax, 0x11
        mov     dx, BANKS_LOW
        out     dx, al
        mov     al, ah
        mov     dx, BANKS_HIGH
        out     dx, al
.endm

/* Waits until a vertical retrace begins. Destroys AL and DX. */
.macro  AWAIT_RETRACE
        mov     dx, MISC_READ
        in      al, dx
        mov     dx, STATUS_COLOUR
        test    al, 1
        jnz     8f
        mov     dx, STATUS_MONO
8:      in      al, dx
        test    al, STATUS_RETRACE
        jnz     8b
9:      in      al, dx
        test    al, STATUS_RETRACE
        jz      9b
.endm
