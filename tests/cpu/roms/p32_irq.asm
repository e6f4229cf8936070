; p32_irq: a test ROM. See README.md.
%define SEED 0xf39422c8
%include "system_harness.inc"
        jmp past
        spurious: iret
        past: mov word [fs:VECTOR+7*8], spurious
kernel0:  ; marker 2 sti_cli micro
        call reset
        call settle
        int 0x30
        mov al, 0xFF
        out 0x21, al
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 8
        sti
        cli
%endrep
        out 0x80, al
        call finish
        dw kernel0
        db "sti_cli "
kernel1:  ; marker 6 sti_none micro
        call reset
        call settle
        int 0x30
        mov al, 0xFF
        out 0x21, al
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
%rep 23
        inc xd
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel1
        db "sti_none "
kernel2:  ; marker 10 pending_sti_nop micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        nop
        nop
        cli
        out 0x80, al
        call finish
        dw kernel2
        db "pending_sti_nop "
kernel3:  ; marker 14 pending_sti_inc micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
%rep 23
        inc xd
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel3
        db "pending_sti_inc "
kernel4:  ; marker 18 pending_sti_cli micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        cli
        out 0x80, al
        call finish
        dw kernel4
        db "pending_sti_cli "
kernel5:  ; marker 22 pending_sti_load micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
%rep 8
        mov xa, [xb]
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel5
        db "pending_sti_load "
kernel6:  ; marker 26 pending_sti_store micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
%rep 8
        mov [xb], xa
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel6
        db "pending_sti_store "
kernel7:  ; marker 30 pending_sti_jmp micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        jmp .on
        align 16
.on: nop
        nop
        cli
        out 0x80, al
        call finish
        dw kernel7
        db "pending_sti_jmp "
kernel8:  ; marker 34 pending_mov_ss micro
        call reset
        mov ax, ss
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        mov ss, ax
        inc xd
        nop
        cli
        out 0x80, al
        call finish
        dw kernel8
        db "pending_mov_ss "
kernel9:  ; marker 38 pending_popf micro
        call reset
        pushf
        pop xa
        or ah, 2
        push xa
        xor eax, eax
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        popf
%rep 23
        inc xd
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel9
        db "pending_popf "
kernel10:  ; marker 42 pending_unmask micro
        call reset
        call settle
        int 0x30
        mov al, 0xFF
        out 0x21, al
        call miss_one
        mov al, 0xFE
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        out 0x21, al
%rep 23
        inc xd
%endrep
        cli
        out 0x80, al
        call finish
        dw kernel10
        db "pending_unmask "
kernel11:  ; marker 46 pending_rep_movs micro
        call reset
        mov xs, BIG
        mov xt, BIG+0x800
        mov xc, 15
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        rep movsd
        cli
        out 0x80, al
        call finish
        dw kernel11
        db "pending_rep_movs "
kernel12:  ; marker 50 pending_sti_hlt micro
        call reset
        call settle
        int 0x30
        call miss_one
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        sti
        hlt
        cli
        out 0x80, al
        call finish
        dw kernel12
        db "pending_sti_hlt "
kernel13:  ; marker 54 hlt_to_handler micro
        call reset
        mov xa, marked
        call settle
        int 0x30
        mov [fs:VECTOR], ax
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        hlt
        xor eax, eax
        call finish
        dw kernel13
        db "hlt_to_handler "
kernel14:  ; marker 58 hlt_8 micro
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 8
        hlt
%endrep
        out 0x80, al
        call finish
        dw kernel14
        db "hlt_8 "
kernel15:  ; marker 62 arrive_alu_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 3
        inc xp
%endrep
        mov xc, 146
.top:
%rep 20
        inc xd
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel15
        db "arrive_alu_0 "
kernel16:  ; marker 66 arrive_alu_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 7
        inc xp
%endrep
        mov xc, 146
.top:
%rep 20
        inc xd
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel16
        db "arrive_alu_1 "
kernel17:  ; marker 70 arrive_tight_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 5
        inc xp
%endrep
        mov xc, 704
.top:
        dec xc
        jnz .top
        call finish
        dw kernel17
        db "arrive_tight_0 "
kernel18:  ; marker 74 arrive_tight_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 9
        inc xp
%endrep
        mov xc, 704
.top:
        dec xc
        jnz .top
        call finish
        dw kernel18
        db "arrive_tight_1 "
kernel19:  ; marker 78 arrive_loop_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 1
        inc xp
%endrep
        mov xc, 440
        loop $
        call finish
        dw kernel19
        db "arrive_loop_0 "
kernel20:  ; marker 82 arrive_loop_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 9
        inc xp
%endrep
        mov xc, 440
        loop $
        call finish
        dw kernel20
        db "arrive_loop_1 "
kernel21:  ; marker 86 arrive_loads_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 3
        inc xp
%endrep
        mov xc, 146
.top:
%rep 6
        mov xa, [xb]
        add xd, [xs]
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel21
        db "arrive_loads_0 "
kernel22:  ; marker 90 arrive_loads_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 8
        inc xp
%endrep
        mov xc, 146
.top:
%rep 6
        mov xa, [xb]
        add xd, [xs]
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel22
        db "arrive_loads_1 "
kernel23:  ; marker 94 arrive_stores_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 5
        inc xp
%endrep
        mov xc, 146
.top:
%rep 4
        mov [xb], xa
        mov [xs], xd
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel23
        db "arrive_stores_0 "
kernel24:  ; marker 98 arrive_stores_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 6
        inc xp
%endrep
        mov xc, 146
.top:
%rep 4
        mov [xb], xa
        mov [xs], xd
%endrep
        dec xc
        jnz .top
        call finish
        dw kernel24
        db "arrive_stores_1 "
kernel25:  ; marker 102 arrive_calls_0 micro
        call reset
        jmp .on
.sub: inc xd
        ret
.on:
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 5
        inc xp
%endrep
        mov xc, 195
.top:
        call .sub
        dec xc
        jnz .top
        call finish
        dw kernel25
        db "arrive_calls_0 "
kernel26:  ; marker 106 arrive_calls_1 micro
        call reset
        jmp .on
.sub: inc xd
        ret
.on:
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 8
        inc xp
%endrep
        mov xc, 195
.top:
        call .sub
        dec xc
        jnz .top
        call finish
        dw kernel26
        db "arrive_calls_1 "
kernel27:  ; marker 110 arrive_div_0 micro
        call reset
        xor edx, edx
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 5
        inc xp
%endrep
        mov xc, 80
.top:
        div esi
        dec xc
        jnz .top
        call finish
        dw kernel27
        db "arrive_div_0 "
kernel28:  ; marker 114 arrive_div_1 micro
        call reset
        xor edx, edx
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 8
        inc xp
%endrep
        mov xc, 80
.top:
        div esi
        dec xc
        jnz .top
        call finish
        dw kernel28
        db "arrive_div_1 "
kernel29:  ; marker 118 arrive_port_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 2
        inc xp
%endrep
        mov xc, 176
.top:
        in al, 0x21
        dec xc
        jnz .top
        call finish
        dw kernel29
        db "arrive_port_0 "
kernel30:  ; marker 122 arrive_port_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 9
        inc xp
%endrep
        mov xc, 176
.top:
        in al, 0x21
        dec xc
        jnz .top
        call finish
        dw kernel30
        db "arrive_port_1 "
kernel31:  ; marker 126 arrive_mix_0 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 5
        inc xp
%endrep
        mov xc, 35
.top:
        or xd, [xb+92]
        add xa, xd
        sub xa, xd
        test xd, 32
        jz .s3
        dec xa
.s3:
        test xa, 4
        jz .s4
        dec xd
.s4:
        inc xd
        test xa, 4
        jz .s6
        dec xd
.s6:
        push xa
        pop xd
        test xd, 1
        jz .s8
        dec xa
.s8:
        sub xd, 81
        xor xa, [xb+72]
        add [xb+68], xd
        push xa
        pop xd
        add xd, 21
        rol xd, 4
        test xa, 4
        jz .s15
        dec xd
.s15:
        mov xa, [xb+32]
        push xd
        pop xa
        add xd, 60
        add xd, xa
        rol xa, 5
        xor xa, xd
        add [xb+108], xa
        inc xd
        test xd, 32
        jz .s24
        dec xa
.s24:
        xor xa, xd
        mov [xb+88], xd
        inc xd
        add [xb+88], xd
        xor xd, 109
        inc xd
        test xa, 32
        jz .s31
        dec xd
.s31:
        push xa
        pop xd
        add [xb+64], xd
        or xd, xa
        inc xd
        inc xa
        sub xa, [xb+44]
        add xa, xd
        add [xb+84], xd
        dec xc
        jnz .top
        call finish
        dw kernel31
        db "arrive_mix_0 "
kernel32:  ; marker 130 arrive_mix_1 micro
        call reset
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 11
        inc xp
%endrep
        mov xc, 35
.top:
        or xd, [xb+92]
        add xa, xd
        sub xa, xd
        test xd, 32
        jz .s3
        dec xa
.s3:
        test xa, 4
        jz .s4
        dec xd
.s4:
        inc xd
        test xa, 4
        jz .s6
        dec xd
.s6:
        push xa
        pop xd
        test xd, 1
        jz .s8
        dec xa
.s8:
        sub xd, 81
        xor xa, [xb+72]
        add [xb+68], xd
        push xa
        pop xd
        add xd, 21
        rol xd, 4
        test xa, 4
        jz .s15
        dec xd
.s15:
        mov xa, [xb+32]
        push xd
        pop xa
        add xd, 60
        add xd, xa
        rol xa, 5
        xor xa, xd
        add [xb+108], xa
        inc xd
        test xd, 32
        jz .s24
        dec xa
.s24:
        xor xa, xd
        mov [xb+88], xd
        inc xd
        add [xb+88], xd
        xor xd, 109
        inc xd
        test xa, 32
        jz .s31
        dec xd
.s31:
        push xa
        pop xd
        add [xb+64], xd
        or xd, xa
        inc xd
        inc xa
        sub xa, [xb+44]
        add xa, xd
        add [xb+84], xd
        dec xc
        jnz .top
        call finish
        dw kernel32
        db "arrive_mix_1 "
kernel33:  ; marker 134 quiet_alu system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 22
        inc xd
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel33
        db "quiet_alu "
kernel34:  ; marker 138 timer_alu system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 22
        inc xd
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel34
        db "timer_alu "
kernel35:  ; marker 142 quiet_tight system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 6336
.top:
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel35
        db "quiet_tight "
kernel36:  ; marker 146 timer_tight system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 6336
.top:
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel36
        db "timer_tight "
kernel37:  ; marker 150 quiet_loop system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 3960
        loop $
        out 0x80, al
        call finish
        dw kernel37
        db "quiet_loop "
kernel38:  ; marker 154 timer_loop system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 3960
        loop $
        out 0x80, al
        call finish
        dw kernel38
        db "timer_loop "
kernel39:  ; marker 158 quiet_loads system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 5
        mov xa, [xb]
        add xd, [xs]
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel39
        db "quiet_loads "
kernel40:  ; marker 162 timer_loads system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 5
        mov xa, [xb]
        add xd, [xs]
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel40
        db "timer_loads "
kernel41:  ; marker 166 quiet_stores system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 4
        mov [xb], xa
        mov [xs], xd
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel41
        db "quiet_stores "
kernel42:  ; marker 170 timer_stores system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1320
.top:
%rep 4
        mov [xb], xa
        mov [xs], xd
%endrep
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel42
        db "timer_stores "
kernel43:  ; marker 174 quiet_calls system
        call reset
        jmp .on
.sub: inc xd
        ret
.on:
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1760
.top:
        call .sub
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel43
        db "quiet_calls "
kernel44:  ; marker 178 timer_calls system
        call reset
        jmp .on
.sub: inc xd
        ret
.on:
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1760
.top:
        call .sub
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel44
        db "timer_calls "
kernel45:  ; marker 182 quiet_div system
        call reset
        xor edx, edx
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 720
.top:
        div esi
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel45
        db "quiet_div "
kernel46:  ; marker 186 timer_div system
        call reset
        xor edx, edx
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 720
.top:
        div esi
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel46
        db "timer_div "
kernel47:  ; marker 190 quiet_port system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1584
.top:
        in al, 0x21
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel47
        db "quiet_port "
kernel48:  ; marker 194 timer_port system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1584
.top:
        in al, 0x21
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel48
        db "timer_port "
kernel49:  ; marker 198 quiet_mix system
        call reset
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 316
.top:
        inc xd
        inc xd
        rol xd, 5
        add [xb+40], xa
        or xa, 4
        inc xa
        add xa, xd
        push xd
        pop xa
        test xa, 16
        jz .s8
        dec xd
.s8:
        test xd, 32
        jz .s9
        dec xa
.s9:
        test xd, 8
        jz .s10
        dec xa
.s10:
        mov [xb+28], xa
        sub xd, 21
        inc xa
        test xa, 16
        jz .s14
        dec xd
.s14:
        inc xa
        or xa, xd
        add [xb+104], xa
        push xa
        pop xd
        add [xb+100], xd
        or xd, xa
        mov xa, [xb+44]
        rol xa, 6
        mov xa, [xb+80]
        mov xa, [xb+16]
        test xa, 4
        jz .s25
        dec xd
.s25:
        rol xd, 3
        rol xd, 2
        inc xa
        rol xa, 3
        inc xd
        sub xa, [xb+96]
        push xd
        pop xa
        test xa, 4
        jz .s33
        dec xd
.s33:
        sub xd, xa
        add [xb+56], xa
        mov xd, [xb+28]
        mov [xb+56], xd
        mov xd, [xb+108]
        rol xd, 7
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel49
        db "quiet_mix "
kernel50:  ; marker 202 timer_mix system
        call reset
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 316
.top:
        inc xd
        inc xd
        rol xd, 5
        add [xb+40], xa
        or xa, 4
        inc xa
        add xa, xd
        push xd
        pop xa
        test xa, 16
        jz .s8
        dec xd
.s8:
        test xd, 32
        jz .s9
        dec xa
.s9:
        test xd, 8
        jz .s10
        dec xa
.s10:
        mov [xb+28], xa
        sub xd, 21
        inc xa
        test xa, 16
        jz .s14
        dec xd
.s14:
        inc xa
        or xa, xd
        add [xb+104], xa
        push xa
        pop xd
        add [xb+100], xd
        or xd, xa
        mov xa, [xb+44]
        rol xa, 6
        mov xa, [xb+80]
        mov xa, [xb+16]
        test xa, 4
        jz .s25
        dec xd
.s25:
        rol xd, 3
        rol xd, 2
        inc xa
        rol xa, 3
        inc xd
        sub xa, [xb+96]
        push xd
        pop xa
        test xa, 4
        jz .s33
        dec xd
.s33:
        sub xd, xa
        add [xb+56], xa
        mov xd, [xb+28]
        mov [xb+56], xd
        mov xd, [xb+108]
        rol xd, 7
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel50
        db "timer_mix "
        int 0x31
        align 4, db 0
        END_ROM
