; p32_ports: a test ROM. See README.md.
%define SEED 0xaa26bb1a
%include "system_harness.inc"
        put 0x3C2, 0x63
        put2 0x3C4, 0x0300
        put2 0x3D4, 0x0011
        mov dx, 0x3c4
        mov ax, 0x0101
        out dx, ax
        mov ax, 0x0F02
        out dx, ax
        mov ax, 0x0003
        out dx, ax
        mov ax, 0x0E04
        out dx, ax
        mov dx, 0x3d4
        mov ax, 0x5F00
        out dx, ax
        mov ax, 0x4F01
        out dx, ax
        mov ax, 0x5002
        out dx, ax
        mov ax, 0x8203
        out dx, ax
        mov ax, 0x5404
        out dx, ax
        mov ax, 0x8005
        out dx, ax
        mov ax, 0xBF06
        out dx, ax
        mov ax, 0x1F07
        out dx, ax
        mov ax, 0x0008
        out dx, ax
        mov ax, 0x4109
        out dx, ax
        mov ax, 0x000A
        out dx, ax
        mov ax, 0x000B
        out dx, ax
        mov ax, 0x000C
        out dx, ax
        mov ax, 0x000D
        out dx, ax
        mov ax, 0x000E
        out dx, ax
        mov ax, 0x000F
        out dx, ax
        mov ax, 0x9C10
        out dx, ax
        mov ax, 0x0E11
        out dx, ax
        mov ax, 0x8F12
        out dx, ax
        mov ax, 0x2813
        out dx, ax
        mov ax, 0x4014
        out dx, ax
        mov ax, 0x9615
        out dx, ax
        mov ax, 0xB916
        out dx, ax
        mov ax, 0xA317
        out dx, ax
        mov ax, 0xFF18
        out dx, ax
        mov dx, 0x3ce
        mov ax, 0x0000
        out dx, ax
        mov ax, 0x0001
        out dx, ax
        mov ax, 0x0002
        out dx, ax
        mov ax, 0x0003
        out dx, ax
        mov ax, 0x0004
        out dx, ax
        mov ax, 0x4005
        out dx, ax
        mov ax, 0x0506
        out dx, ax
        mov ax, 0x0F07
        out dx, ax
        mov ax, 0xFF08
        out dx, ax
kernel0:  ; marker 2 in_pic micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x21
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel0
        db "in_pic "
kernel1:  ; marker 6 in_pit micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x40
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel1
        db "in_pit "
kernel2:  ; marker 10 in_61 micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x61
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel2
        db "in_61 "
kernel3:  ; marker 14 in_kbc micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x64
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel3
        db "in_kbc "
kernel4:  ; marker 18 in_rtc micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x71
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel4
        db "in_rtc "
kernel5:  ; marker 22 in_dma micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, 0x8
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel5
        db "in_dma "
kernel6:  ; marker 26 in_vga_status micro
        call reset
        mov dx, 0x3da
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel6
        db "in_vga_status "
kernel7:  ; marker 30 in_opl micro
        call reset
        mov dx, 0x388
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel7
        db "in_opl "
kernel8:  ; marker 34 in_dsp micro
        call reset
        mov dx, 0x22e
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel8
        db "in_dsp "
kernel9:  ; marker 38 in_mpu micro
        call reset
        mov dx, 0x331
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel9
        db "in_mpu "
kernel10:  ; marker 42 in_game micro
        call reset
        mov dx, 0x201
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel10
        db "in_game "
kernel11:  ; marker 46 in_ide_status micro
        call reset
        mov dx, 0x1f7
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel11
        db "in_ide_status "
kernel12:  ; marker 50 in_nothing micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel12
        db "in_nothing "
kernel13:  ; marker 54 in_8_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        call finish
        dw kernel13
        db "in_8_at_0 "
kernel14:  ; marker 58 out_8_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, al
%endrep
        out 0x80, al
        call finish
        dw kernel14
        db "out_8_at_0 "
kernel15:  ; marker 62 in_8_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        call finish
        dw kernel15
        db "in_8_at_1 "
kernel16:  ; marker 66 out_8_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, al
%endrep
        out 0x80, al
        call finish
        dw kernel16
        db "out_8_at_1 "
kernel17:  ; marker 70 in_8_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        call finish
        dw kernel17
        db "in_8_at_2 "
kernel18:  ; marker 74 out_8_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, al
%endrep
        out 0x80, al
        call finish
        dw kernel18
        db "out_8_at_2 "
kernel19:  ; marker 78 in_8_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        call finish
        dw kernel19
        db "in_8_at_3 "
kernel20:  ; marker 82 out_8_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, al
%endrep
        out 0x80, al
        call finish
        dw kernel20
        db "out_8_at_3 "
kernel21:  ; marker 86 in_ide_data_8 micro
        call reset
        mov dx, 0x1F0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in al, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel21
        db "in_ide_data_8 "
kernel22:  ; marker 90 in_16_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in ax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel22
        db "in_16_at_0 "
kernel23:  ; marker 94 out_16_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, ax
%endrep
        out 0x80, al
        call finish
        dw kernel23
        db "out_16_at_0 "
kernel24:  ; marker 98 in_16_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in ax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel24
        db "in_16_at_1 "
kernel25:  ; marker 102 out_16_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, ax
%endrep
        out 0x80, al
        call finish
        dw kernel25
        db "out_16_at_1 "
kernel26:  ; marker 106 in_16_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in ax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel26
        db "in_16_at_2 "
kernel27:  ; marker 110 out_16_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, ax
%endrep
        out 0x80, al
        call finish
        dw kernel27
        db "out_16_at_2 "
kernel28:  ; marker 114 in_16_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in ax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel28
        db "in_16_at_3 "
kernel29:  ; marker 118 out_16_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, ax
%endrep
        out 0x80, al
        call finish
        dw kernel29
        db "out_16_at_3 "
kernel30:  ; marker 122 in_ide_data_16 micro
        call reset
        mov dx, 0x1F0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in ax, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel30
        db "in_ide_data_16 "
kernel31:  ; marker 126 in_32_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in eax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel31
        db "in_32_at_0 "
kernel32:  ; marker 130 out_32_at_0 micro
        call reset
        mov dx, 0x2e0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, eax
%endrep
        out 0x80, al
        call finish
        dw kernel32
        db "out_32_at_0 "
kernel33:  ; marker 134 in_32_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in eax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel33
        db "in_32_at_1 "
kernel34:  ; marker 138 out_32_at_1 micro
        call reset
        mov dx, 0x2e1
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, eax
%endrep
        out 0x80, al
        call finish
        dw kernel34
        db "out_32_at_1 "
kernel35:  ; marker 142 in_32_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in eax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel35
        db "in_32_at_2 "
kernel36:  ; marker 146 out_32_at_2 micro
        call reset
        mov dx, 0x2e2
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, eax
%endrep
        out 0x80, al
        call finish
        dw kernel36
        db "out_32_at_2 "
kernel37:  ; marker 150 in_32_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in eax, dx
%endrep
        out 0x80, al
        call finish
        dw kernel37
        db "in_32_at_3 "
kernel38:  ; marker 154 out_32_at_3 micro
        call reset
        mov dx, 0x2e3
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, eax
%endrep
        out 0x80, al
        call finish
        dw kernel38
        db "out_32_at_3 "
kernel39:  ; marker 158 in_ide_data_32 micro
        call reset
        mov dx, 0x1F0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        in eax, dx
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel39
        db "in_ide_data_32 "
kernel40:  ; marker 162 eoi micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov al, 0x20
        out 0x20, al
%endrep
        out 0x80, al
        call finish
        dw kernel40
        db "eoi "
kernel41:  ; marker 166 pic_irr micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov al, 0x0A
        out 0x20, al
        in al, 0x20
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel41
        db "pic_irr "
kernel42:  ; marker 170 pit_latch micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov al, 0
        out 0x43, al
        in al, 0x40
        mov ah, al
        in al, 0x40
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel42
        db "pit_latch "
kernel43:  ; marker 174 cmos micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov al, 0x15
        out 0x70, al
        in al, 0x71
%endrep
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel43
        db "cmos "
kernel44:  ; marker 178 map_mask micro
        call reset
        mov dx, 0x3C4
        mov ax, 0x0F02
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, ax
%endrep
        out 0x80, al
        call finish
        dw kernel44
        db "map_mask "
kernel45:  ; marker 182 crtc_read micro
        call reset
        mov dx, 0x3D4
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov al, 1
        out dx, al
        inc dx
        in al, dx
        dec dx
%endrep
        out 0x80, al
        call finish
        dw kernel45
        db "crtc_read "
kernel46:  ; marker 186 palette_loop micro
        call reset
        put 0x3C8, 0
        inc dx
        mov xs, BIG
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 128
.top:
        lodsb
        out dx, al
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel46
        db "palette_loop "
kernel47:  ; marker 190 palette_rep micro
        call reset
        put 0x3C8, 0
        inc dx
        mov xs, BIG
        mov xc, 768
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep outsb
        out 0x80, al
        call finish
        dw kernel47
        db "palette_rep "
kernel48:  ; marker 194 palette_read micro
        call reset
        put 0x3C7, 0
        mov dx, 0x3C9
        mov xt, D
        mov xc, 192
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep insb
        out 0x80, al
        call finish
        dw kernel48
        db "palette_read "
kernel49:  ; marker 198 ide_rep_insw micro
        call reset
        mov dx, 0x1F0
        mov xt, BIG+0x4000
        mov xc, 256
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep insw
        out 0x80, al
        call finish
        dw kernel49
        db "ide_rep_insw "
kernel50:  ; marker 202 ide_rep_insd micro
        call reset
        mov dx, 0x1F0
        mov xt, BIG+0x4000
        mov xc, 256
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep insd
        out 0x80, al
        call finish
        dw kernel50
        db "ide_rep_insd "
kernel51:  ; marker 206 ide_rep_outsw micro
        call reset
        mov dx, 0x1F0
        mov xs, BIG
        mov xc, 256
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep outsw
        out 0x80, al
        call finish
        dw kernel51
        db "ide_rep_outsw "
kernel52:  ; marker 210 store_out micro
        call reset
        mov dx, 0x2E0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov [xb], xa
        mov [xs], xa
        out dx, al
%endrep
        out 0x80, al
        call finish
        dw kernel52
        db "store_out "
kernel53:  ; marker 214 store_in micro
        call reset
        mov dx, 0x2E0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        mov [xb], xd
        mov [xs], xd
        mov [xt], xd
        in al, dx
%endrep
        out 0x80, al
        call finish
        dw kernel53
        db "store_in "
kernel54:  ; marker 218 out_load micro
        call reset
        mov dx, 0x2E0
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out dx, al
        mov xa, [xb]
%endrep
        out 0x80, al
        call finish
        dw kernel54
        db "out_load "
kernel55:  ; marker 222 io_delay micro
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 16
        out 0xEB, al
        jmp short $+2
%endrep
        out 0x80, al
        call finish
        dw kernel55
        db "io_delay "
kernel56:  ; marker 226 mix_0 system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        inc xd
        in al, 0x21
        xor xd, [xb+80]
        test xa, 1
        jz .s3
        dec xd
.s3:
        push xd
        pop xa
        rol xa, 4
        in al, 0x21
        out 0xEB, al
        mov [xb+72], xd
        mov [xb+32], xa
        add xd, xa
        rol xd, 4
        out 0xEB, al
        rol xd, 6
        push xa
        pop xd
        rol xa, 4
        out 0xEC, ax
        xor xa, [xb+116]
        sub xd, [xb+72]
        rol xd, 4
        sub xa, xd
        in al, 0x21
        out 0xEC, ax
        mov xa, [xb+20]
        xor xa, xd
        inc xd
        rol xd, 5
        push xa
        pop xd
        test xa, 32
        jz .s28
        dec xd
.s28:
        add xa, 2
        xor xd, 48
        in al, 0x21
        or xd, xa
        mov xd, [xb+72]
        test xd, 16
        jz .s34
        dec xa
.s34:
        out 0xEB, al
        push xa
        pop xd
        add xd, xa
        out 0xEC, ax
        out 0xEB, al
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel56
        db "mix_0 "
kernel57:  ; marker 230 mix_1 system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        out 0xEC, ax
        push xd
        pop xa
        mov [xb+108], xa
        inc xd
        or xa, xd
        rol xd, 3
        test xd, 16
        jz .s6
        dec xa
.s6:
        out 0xEB, al
        add xa, 33
        add xa, 2
        out 0xEB, al
        sub xd, [xb+56]
        inc xd
        add [xb+96], xd
        inc xd
        add [xb+76], xd
        rol xd, 3
        push xa
        pop xd
        or xd, 33
        xor xd, [xb+96]
        rol xd, 2
        push xa
        pop xd
        mov [xb+72], xa
        in al, 0x21
        out 0xEC, ax
        add [xb+96], xa
        add [xb+80], xa
        in al, 0x21
        xor xa, 16
        mov xd, [xb+76]
        add [xb+36], xd
        add xd, 28
        inc xd
        in al, 0x21
        out 0xEB, al
        sub xd, [xb+80]
        sub xa, xd
        out 0xEB, al
        in al, 0x21
        test xa, 2
        jz .s39
        dec xd
.s39:
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel57
        db "mix_1 "
kernel58:  ; marker 234 mix_2 system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        in al, 0x21
        add [xb+96], xa
        test xa, 4
        jz .s2
        dec xd
.s2:
        out 0xEC, ax
        xor xd, 15
        in al, 0x21
        add [xb+84], xd
        in al, 0x21
        push xd
        pop xa
        add xd, 103
        out 0xEB, al
        mov xd, [xb+88]
        push xd
        pop xa
        in al, 0x21
        mov xa, [xb+56]
        out 0xEB, al
        xor xa, 15
        inc xa
        or xd, xa
        add [xb+56], xd
        out 0xEC, ax
        add xa, 115
        add [xb+88], xa
        in al, 0x21
        add [xb+44], xd
        add [xb+60], xa
        push xa
        pop xd
        add xd, xa
        inc xd
        inc xa
        out 0xEC, ax
        test xa, 1
        jz .s31
        dec xd
.s31:
        in al, 0x21
        xor xa, 80
        inc xa
        xor xa, xd
        inc xd
        test xa, 32
        jz .s37
        dec xd
.s37:
        push xd
        pop xa
        mov xa, [xb+84]
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel58
        db "mix_2 "
        jmp past
        spurious: iret
        past: mov word [fs:VECTOR+7*8], spurious
kernel59:  ; marker 238 pit2_wait_0 micro
        call reset
        put 0x61, 1
        put 0x43, 0x90
        call settle
        int 0x30
        put 0x21, 0xFF
%rep 34
        inc xp
%endrep
        mov al, 10
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        out 0x42, al
.poll: in al, 0x61
        test al, 0x20
        jz .poll
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel59
        db "pit2_wait_0 "
kernel60:  ; marker 242 pit2_wait_1 micro
        call reset
        put 0x61, 1
        put 0x43, 0x90
        call settle
        int 0x30
        put 0x21, 0xFF
%rep 39
        inc xp
%endrep
        mov al, 43
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        out 0x42, al
.poll: in al, 0x61
        test al, 0x20
        jz .poll
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel60
        db "pit2_wait_1 "
kernel61:  ; marker 246 pit2_wait_2 micro
        call reset
        put 0x61, 1
        put 0x43, 0x90
        call settle
        int 0x30
        put 0x21, 0xFF
%rep 32
        inc xp
%endrep
        mov al, 58
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        out 0x42, al
.poll: in al, 0x61
        test al, 0x20
        jz .poll
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel61
        db "pit2_wait_2 "
        int 0x31
        align 4, db 0
        END_ROM
