; p32_vga: a test ROM. See README.md.
%define SEED 0x4d749213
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
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 0x700
        rep movsd
kernel0:  ; marker 2 m13_store_8_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), al
%endrep
        out 0x80, al
        call finish
        dw kernel0
        db "m13_store_8_at_0 "
kernel1:  ; marker 6 m13_load_8_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel1
        db "m13_load_8_at_0 "
kernel2:  ; marker 10 m13_store_8_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+1), al
%endrep
        out 0x80, al
        call finish
        dw kernel2
        db "m13_store_8_at_1 "
kernel3:  ; marker 14 m13_load_8_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+1)
%endrep
        out 0x80, al
        call finish
        dw kernel3
        db "m13_load_8_at_1 "
kernel4:  ; marker 18 m13_store_8_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+2), al
%endrep
        out 0x80, al
        call finish
        dw kernel4
        db "m13_store_8_at_2 "
kernel5:  ; marker 22 m13_load_8_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+2)
%endrep
        out 0x80, al
        call finish
        dw kernel5
        db "m13_load_8_at_2 "
kernel6:  ; marker 26 m13_store_8_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+3), al
%endrep
        out 0x80, al
        call finish
        dw kernel6
        db "m13_store_8_at_3 "
kernel7:  ; marker 30 m13_load_8_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+3)
%endrep
        out 0x80, al
        call finish
        dw kernel7
        db "m13_load_8_at_3 "
kernel8:  ; marker 34 m13_store_16_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), ax
%endrep
        out 0x80, al
        call finish
        dw kernel8
        db "m13_store_16_at_0 "
kernel9:  ; marker 38 m13_load_16_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel9
        db "m13_load_16_at_0 "
kernel10:  ; marker 42 m13_store_16_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+1), ax
%endrep
        out 0x80, al
        call finish
        dw kernel10
        db "m13_store_16_at_1 "
kernel11:  ; marker 46 m13_load_16_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+1)
%endrep
        out 0x80, al
        call finish
        dw kernel11
        db "m13_load_16_at_1 "
kernel12:  ; marker 50 m13_store_16_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+2), ax
%endrep
        out 0x80, al
        call finish
        dw kernel12
        db "m13_store_16_at_2 "
kernel13:  ; marker 54 m13_load_16_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+2)
%endrep
        out 0x80, al
        call finish
        dw kernel13
        db "m13_load_16_at_2 "
kernel14:  ; marker 58 m13_store_16_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+3), ax
%endrep
        out 0x80, al
        call finish
        dw kernel14
        db "m13_store_16_at_3 "
kernel15:  ; marker 62 m13_load_16_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+3)
%endrep
        out 0x80, al
        call finish
        dw kernel15
        db "m13_load_16_at_3 "
kernel16:  ; marker 66 m13_store_32_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), eax
%endrep
        out 0x80, al
        call finish
        dw kernel16
        db "m13_store_32_at_0 "
kernel17:  ; marker 70 m13_load_32_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel17
        db "m13_load_32_at_0 "
kernel18:  ; marker 74 m13_store_32_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+1), eax
%endrep
        out 0x80, al
        call finish
        dw kernel18
        db "m13_store_32_at_1 "
kernel19:  ; marker 78 m13_load_32_at_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+1)
%endrep
        out 0x80, al
        call finish
        dw kernel19
        db "m13_load_32_at_1 "
kernel20:  ; marker 82 m13_store_32_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+2), eax
%endrep
        out 0x80, al
        call finish
        dw kernel20
        db "m13_store_32_at_2 "
kernel21:  ; marker 86 m13_load_32_at_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+2)
%endrep
        out 0x80, al
        call finish
        dw kernel21
        db "m13_load_32_at_2 "
kernel22:  ; marker 90 m13_store_32_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+3), eax
%endrep
        out 0x80, al
        call finish
        dw kernel22
        db "m13_store_32_at_3 "
kernel23:  ; marker 94 m13_load_32_at_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+3)
%endrep
        out 0x80, al
        call finish
        dw kernel23
        db "m13_load_32_at_3 "
kernel24:  ; marker 98 m13_rep_stosb micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosb
        out 0x80, al
        call finish
        dw kernel24
        db "m13_rep_stosb "
kernel25:  ; marker 102 m13_rep_movsb micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsb
        out 0x80, al
        call finish
        dw kernel25
        db "m13_rep_movsb "
kernel26:  ; marker 106 m13_rep_stosw micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosw
        out 0x80, al
        call finish
        dw kernel26
        db "m13_rep_stosw "
kernel27:  ; marker 110 m13_rep_movsw micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsw
        out 0x80, al
        call finish
        dw kernel27
        db "m13_rep_movsw "
kernel28:  ; marker 114 m13_rep_stosd micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosd
        out 0x80, al
        call finish
        dw kernel28
        db "m13_rep_stosd "
kernel29:  ; marker 118 m13_rep_movsd micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsd
        out 0x80, al
        call finish
        dw kernel29
        db "m13_rep_movsd "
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
        mov ax, 0x0604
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
        mov ax, 0x0014
        out dx, ax
        mov ax, 0x9615
        out dx, ax
        mov ax, 0xB916
        out dx, ax
        mov ax, 0xE317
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
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 0x700
        rep movsd
kernel30:  ; marker 122 mx_store_8_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), al
%endrep
        out 0x80, al
        call finish
        dw kernel30
        db "mx_store_8_at_0 "
kernel31:  ; marker 126 mx_load_8_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel31
        db "mx_load_8_at_0 "
kernel32:  ; marker 130 mx_store_16_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), ax
%endrep
        out 0x80, al
        call finish
        dw kernel32
        db "mx_store_16_at_0 "
kernel33:  ; marker 134 mx_load_16_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel33
        db "mx_load_16_at_0 "
kernel34:  ; marker 138 mx_store_32_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), eax
%endrep
        out 0x80, al
        call finish
        dw kernel34
        db "mx_store_32_at_0 "
kernel35:  ; marker 142 mx_load_32_at_0 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel35
        db "mx_load_32_at_0 "
kernel36:  ; marker 146 mx_rep_stosb micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosb
        out 0x80, al
        call finish
        dw kernel36
        db "mx_rep_stosb "
kernel37:  ; marker 150 mx_rep_movsb micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsb
        out 0x80, al
        call finish
        dw kernel37
        db "mx_rep_movsb "
kernel38:  ; marker 154 mx_rep_stosw micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosw
        out 0x80, al
        call finish
        dw kernel38
        db "mx_rep_stosw "
kernel39:  ; marker 158 mx_rep_movsw micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsw
        out 0x80, al
        call finish
        dw kernel39
        db "mx_rep_movsw "
kernel40:  ; marker 162 mx_rep_stosd micro
        call reset
        mov xt, 0xa0400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosd
        out 0x80, al
        call finish
        dw kernel40
        db "mx_rep_stosd "
kernel41:  ; marker 166 mx_rep_movsd micro
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsd
        out 0x80, al
        call finish
        dw kernel41
        db "mx_rep_movsd "
        put 0x3C2, 0x67
        put2 0x3C4, 0x0300
        put2 0x3D4, 0x0011
        mov dx, 0x3c4
        mov ax, 0x0001
        out dx, ax
        mov ax, 0x0302
        out dx, ax
        mov ax, 0x0003
        out dx, ax
        mov ax, 0x0204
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
        mov ax, 0x5504
        out dx, ax
        mov ax, 0x8105
        out dx, ax
        mov ax, 0xBF06
        out dx, ax
        mov ax, 0x1F07
        out dx, ax
        mov ax, 0x0008
        out dx, ax
        mov ax, 0x4F09
        out dx, ax
        mov ax, 0x0D0A
        out dx, ax
        mov ax, 0x0E0B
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
        mov ax, 0x1F14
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
        mov ax, 0x1005
        out dx, ax
        mov ax, 0x0E06
        out dx, ax
        mov ax, 0x0007
        out dx, ax
        mov ax, 0xFF08
        out dx, ax
        mov xt, 0xb8400
        mov xs, BIG
        mov xc, 0x700
        rep movsd
kernel42:  ; marker 170 m3_store_8_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), al
%endrep
        out 0x80, al
        call finish
        dw kernel42
        db "m3_store_8_at_0 "
kernel43:  ; marker 174 m3_load_8_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov al, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel43
        db "m3_load_8_at_0 "
kernel44:  ; marker 178 m3_store_16_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), ax
%endrep
        out 0x80, al
        call finish
        dw kernel44
        db "m3_store_16_at_0 "
kernel45:  ; marker 182 m3_load_16_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov ax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel45
        db "m3_load_16_at_0 "
kernel46:  ; marker 186 m3_store_32_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt+0), eax
%endrep
        out 0x80, al
        call finish
        dw kernel46
        db "m3_store_32_at_0 "
kernel47:  ; marker 190 m3_load_32_at_0 micro
        call reset
        mov xt, 0xb8400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov eax, V(xt+0)
%endrep
        out 0x80, al
        call finish
        dw kernel47
        db "m3_load_32_at_0 "
kernel48:  ; marker 194 m3_rep_stosb micro
        call reset
        mov xt, 0xb8400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosb
        out 0x80, al
        call finish
        dw kernel48
        db "m3_rep_stosb "
kernel49:  ; marker 198 m3_rep_movsb micro
        call reset
        mov xt, 0xb8400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsb
        out 0x80, al
        call finish
        dw kernel49
        db "m3_rep_movsb "
kernel50:  ; marker 202 m3_rep_stosw micro
        call reset
        mov xt, 0xb8400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosw
        out 0x80, al
        call finish
        dw kernel50
        db "m3_rep_stosw "
kernel51:  ; marker 206 m3_rep_movsw micro
        call reset
        mov xt, 0xb8400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsw
        out 0x80, al
        call finish
        dw kernel51
        db "m3_rep_movsw "
kernel52:  ; marker 210 m3_rep_stosd micro
        call reset
        mov xt, 0xb8400
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep stosd
        out 0x80, al
        call finish
        dw kernel52
        db "m3_rep_stosd "
kernel53:  ; marker 214 m3_rep_movsd micro
        call reset
        mov xt, 0xb8400
        mov xs, BIG
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsd
        out 0x80, al
        call finish
        dw kernel53
        db "m3_rep_movsd "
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
        mov ax, 0x0604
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
        mov ax, 0x0014
        out dx, ax
        mov ax, 0x9615
        out dx, ax
        mov ax, 0xB916
        out dx, ax
        mov ax, 0xE317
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
kernel54:  ; marker 218 latch_copy micro
        call reset
        put2 0x3CE, 0x4105
        mov xt, 0xa0400
        lea xs, [xt+0x200]
        mov xc, 104
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep movsb
        out 0x80, al
        put2 0x3CE, 0x4005
        call finish
        dw kernel54
        db "latch_copy "
kernel55:  ; marker 222 rep_lods micro
        call reset
        mov xt, 0xa0400
        mov xs, xt
        mov xc, 52
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        rep lodsd
        out 0x80, al
        call finish
        dw kernel55
        db "rep_lods "
kernel56:  ; marker 226 or_byte micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        or V(xt), al
        inc xt
%endrep
        out 0x80, al
        call finish
        dw kernel56
        db "or_byte "
kernel57:  ; marker 230 add_dword micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        add V(xt), eax
%endrep
        out 0x80, al
        call finish
        dw kernel57
        db "add_dword "
kernel58:  ; marker 234 xchg_byte micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        xchg V(xt), al
%endrep
        out 0x80, al
        call finish
        dw kernel58
        db "xchg_byte "
kernel59:  ; marker 238 cmp_byte micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        cmp V(xt), al
%endrep
        out 0x80, al
        call finish
        dw kernel59
        db "cmp_byte "
kernel60:  ; marker 242 store_8_gap_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), al
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel60
        db "store_8_gap_1 "
kernel61:  ; marker 246 store_32_gap_1 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel61
        db "store_32_gap_1 "
kernel62:  ; marker 250 store_8_gap_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), al
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel62
        db "store_8_gap_2 "
kernel63:  ; marker 254 store_32_gap_2 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel63
        db "store_32_gap_2 "
kernel64:  ; marker 258 store_8_gap_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), al
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel64
        db "store_8_gap_3 "
kernel65:  ; marker 262 store_32_gap_3 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel65
        db "store_32_gap_3 "
kernel66:  ; marker 266 store_8_gap_5 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), al
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel66
        db "store_8_gap_5 "
kernel67:  ; marker 270 store_32_gap_5 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel67
        db "store_32_gap_5 "
kernel68:  ; marker 274 store_8_gap_8 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), al
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel68
        db "store_8_gap_8 "
kernel69:  ; marker 278 store_32_gap_8 micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
        inc xd
%endrep
        out 0x80, al
        call finish
        dw kernel69
        db "store_32_gap_8 "
kernel70:  ; marker 282 store_ram_store micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        mov [xb], xd
%endrep
        out 0x80, al
        call finish
        dw kernel70
        db "store_ram_store "
kernel71:  ; marker 286 store_ram_load micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        mov xd, [xb]
%endrep
        out 0x80, al
        call finish
        dw kernel71
        db "store_ram_load "
kernel72:  ; marker 290 ram_stores_load micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov [xb], xd
        mov [xs], xd
        mov al, V(xt)
%endrep
        out 0x80, al
        call finish
        dw kernel72
        db "ram_stores_load "
kernel73:  ; marker 294 store_load micro
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        mov V(xt), eax
        mov dl, V(xt)
%endrep
        out 0x80, al
        call finish
        dw kernel73
        db "store_load "
kernel74:  ; marker 298 plane_store micro
        call reset
        mov xt, 0xa0400
        mov dx, 0x3C4
        mov ax, 0x0F02
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 13
        out dx, ax
        mov V(xt), eax
%endrep
        out 0x80, al
        call finish
        dw kernel74
        db "plane_store "
kernel75:  ; marker 302 column system
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 20
.top:
        mov xb, xd
        shr xb, 25
        add xd, xp
        mov al, [xb+BIG]
        mov V(xt), al
        add xt, 80
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel75
        db "column "
kernel76:  ; marker 306 blit_cold system
        call reset
        mov xt, 0xa0400
        mov xs, BIG
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1536
.top:
        mov eax, [xs]
        mov V(xt), eax
        add xs, 16
        add xt, 4
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel76
        db "blit_cold "
        put 0x3C2, 0xe3
        put2 0x3C4, 0x0300
        put2 0x3D4, 0x0011
        mov dx, 0x3c4
        mov ax, 0x0101
        out dx, ax
        mov ax, 0x0F02
        out dx, ax
        mov ax, 0x0003
        out dx, ax
        mov ax, 0x0604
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
        mov ax, 0x0B06
        out dx, ax
        mov ax, 0x3E07
        out dx, ax
        mov ax, 0x0008
        out dx, ax
        mov ax, 0x4009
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
        mov ax, 0xEA10
        out dx, ax
        mov ax, 0x0C11
        out dx, ax
        mov ax, 0xDF12
        out dx, ax
        mov ax, 0x2813
        out dx, ax
        mov ax, 0x0014
        out dx, ax
        mov ax, 0xE715
        out dx, ax
        mov ax, 0x0416
        out dx, ax
        mov ax, 0xE317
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
        mov ax, 0x0005
        out dx, ax
        mov ax, 0x0506
        out dx, ax
        mov ax, 0x0F07
        out dx, ax
        mov ax, 0xFF08
        out dx, ax
kernel77:  ; marker 310 m12_pixels system
        call reset
        put2 0x3CE, 0x0205
        mov xt, 0xa0400
        mov dx, 0x3CE
        mov ax, 0x8008
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 104
.top:
        out dx, ax
        mov bl, V(xt)
        mov V(xt), cl
        ror ah, 1
        adc xt, 0
        dec xc
        jnz .top
        out 0x80, al
        put2 0x3CE, 0xFF08
        put2 0x3CE, 0x0005
        call finish
        dw kernel77
        db "m12_pixels "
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
kernel78:  ; marker 314 mix_0 system
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        mov V(xt+1), al
        or xd, xa
        add eax, V(xt+8)
        add [xb+84], xa
        mov V(xt+4), eax
        mov [xb+112], xd
        rol xa, 7
        add eax, V(xt+8)
        add eax, V(xt+8)
        add [xb+20], xd
        mov xd, [xb+56]
        xor xd, [xb+76]
        push xd
        pop xa
        push xd
        pop xa
        xor xd, xa
        add [xb+84], xa
        mov V(xt+4), eax
        xor xd, 57
        sub xa, xd
        mov V(xt+4), eax
        mov xd, [xb+52]
        test xa, 16
        jz .s21
        dec xd
.s21:
        xor xa, [xb+68]
        mov V(xt+1), al
        push xd
        pop xa
        mov xd, [xb+44]
        add xd, [xb+20]
        push xa
        pop xd
        mov dl, V(xt+2)
        rol xd, 6
        mov xa, [xb+60]
        add [xb+52], xa
        mov [xb+20], xa
        add xa, [xb+0]
        test xd, 64
        jz .s34
        dec xa
.s34:
        mov [xb+88], xa
        mov [xb+88], xa
        add eax, V(xt+8)
        mov [xb+12], xa
        push xa
        pop xd
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel78
        db "mix_0 "
kernel79:  ; marker 318 mix_1 system
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        add [xb+60], xa
        sub xd, [xb+32]
        mov V(xt+10), dx
        mov V(xt+4), eax
        mov V(xt+1), al
        mov [xb+76], xd
        mov dl, V(xt+2)
        inc xd
        add eax, V(xt+8)
        inc xd
        xor xd, 33
        sub xd, [xb+68]
        mov dl, V(xt+2)
        mov V(xt+1), al
        or xd, 100
        rol xa, 7
        mov dl, V(xt+2)
        add eax, V(xt+8)
        xor xa, [xb+108]
        test xd, 64
        jz .s19
        dec xa
.s19:
        rol xd, 6
        mov V(xt+1), al
        rol xd, 5
        mov V(xt+10), dx
        mov dl, V(xt+2)
        mov V(xt+4), eax
        or xa, 44
        add [xb+8], xd
        add [xb+72], xd
        mov xa, [xb+8]
        rol xd, 4
        push xd
        pop xa
        mov V(xt+1), al
        sub xd, [xb+0]
        add eax, V(xt+8)
        add [xb+100], xa
        sub xd, [xb+100]
        push xa
        pop xd
        or xd, 118
        add [xb+80], xd
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel79
        db "mix_1 "
kernel80:  ; marker 322 mix_2 system
        call reset
        mov xt, 0xa0400
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 40
.top:
        mov V(xt+10), dx
        mov V(xt+4), eax
        mov V(xt+4), eax
        mov V(xt+10), dx
        mov dl, V(xt+2)
        test xd, 64
        jz .s5
        dec xa
.s5:
        mov V(xt+1), al
        add [xb+68], xa
        add xa, [xb+60]
        mov xd, [xb+116]
        mov dl, V(xt+2)
        rol xd, 4
        mov V(xt+1), al
        push xa
        pop xd
        mov xd, [xb+24]
        add eax, V(xt+8)
        add xa, 110
        test xa, 4
        jz .s17
        dec xd
.s17:
        add xa, xd
        inc xa
        mov V(xt+4), eax
        add xa, 70
        add eax, V(xt+8)
        or xa, [xb+0]
        rol xa, 5
        add xa, [xb+72]
        add [xb+56], xd
        inc xd
        add eax, V(xt+8)
        or xd, [xb+88]
        add [xb+72], xd
        push xd
        pop xa
        or xd, 94
        inc xa
        mov xd, [xb+112]
        mov [xb+84], xa
        mov [xb+48], xa
        test xd, 8
        jz .s37
        dec xa
.s37:
        add xa, [xb+4]
        inc xa
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel80
        db "mix_2 "
        int 0x31
        align 4, db 0
        END_ROM
