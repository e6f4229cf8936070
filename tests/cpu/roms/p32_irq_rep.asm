; p32_irq_rep: a test ROM. See README.md.
%define SEED 0xa1360a9
%include "system_harness.inc"
        jmp past
        spurious: iret
        past: mov word [fs:VECTOR+7*8], spurious
kernel0:  ; marker 2 arrive_rep_movs_0 micro
        call reset
        mov xs, BIG
        mov xt, BIG+0x800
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
        mov xc, 704
        rep movsb
        call finish
        dw kernel0
        db "arrive_rep_movs_0 "
kernel1:  ; marker 6 arrive_rep_movs_1 micro
        call reset
        mov xs, BIG
        mov xt, BIG+0x800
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
        mov xc, 704
        rep movsb
        call finish
        dw kernel1
        db "arrive_rep_movs_1 "
kernel2:  ; marker 10 arrive_rep_stos_0 micro
        call reset
        mov xt, BIG+0x4000
        call settle
        int 0x30
        mov word [fs:VECTOR], marked
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
%rep 4
        inc xp
%endrep
        mov xc, 704
        rep stosb
        call finish
        dw kernel2
        db "arrive_rep_stos_0 "
kernel3:  ; marker 14 arrive_rep_stos_1 micro
        call reset
        mov xt, BIG+0x4000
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
        mov xc, 704
        rep stosb
        call finish
        dw kernel3
        db "arrive_rep_stos_1 "
kernel4:  ; marker 18 arrive_rep_scas_0 micro
        call reset
        mov xt, BASE+0x400
        mov al, 0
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
        mov xc, 391
        repe scasb
        call finish
        dw kernel4
        db "arrive_rep_scas_0 "
kernel5:  ; marker 22 arrive_rep_scas_1 micro
        call reset
        mov xt, BASE+0x400
        mov al, 0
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
        mov xc, 391
        repe scasb
        call finish
        dw kernel5
        db "arrive_rep_scas_1 "
kernel6:  ; marker 26 arrive_rep_cmps_0 micro
        call reset
        mov xs, BIG
        mov xt, xs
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
        mov xc, 352
        repe cmpsb
        call finish
        dw kernel6
        db "arrive_rep_cmps_0 "
kernel7:  ; marker 30 arrive_rep_cmps_1 micro
        call reset
        mov xs, BIG
        mov xt, xs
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
        mov xc, 352
        repe cmpsb
        call finish
        dw kernel7
        db "arrive_rep_cmps_1 "
kernel8:  ; marker 34 quiet_rep_movs system
        call reset
        mov xs, BIG
        mov xt, BIG+0x800
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1056
        rep movsb
        out 0x80, al
        call finish
        dw kernel8
        db "quiet_rep_movs "
kernel9:  ; marker 38 timer_rep_movs system
        call reset
        mov xs, BIG
        mov xt, BIG+0x800
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1056
        rep movsb
        out 0x80, al
        call finish
        dw kernel9
        db "timer_rep_movs "
kernel10:  ; marker 42 quiet_rep_stos system
        call reset
        mov xt, BIG+0x4000
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1056
        rep stosb
        out 0x80, al
        call finish
        dw kernel10
        db "quiet_rep_stos "
kernel11:  ; marker 46 timer_rep_stos system
        call reset
        mov xt, BIG+0x4000
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 1056
        rep stosb
        out 0x80, al
        call finish
        dw kernel11
        db "timer_rep_stos "
kernel12:  ; marker 50 quiet_rep_scas system
        call reset
        mov xt, BASE+0x400
        mov al, 0
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 586
        repe scasb
        out 0x80, al
        call finish
        dw kernel12
        db "quiet_rep_scas "
kernel13:  ; marker 54 timer_rep_scas system
        call reset
        mov xt, BASE+0x400
        mov al, 0
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 586
        repe scasb
        out 0x80, al
        call finish
        dw kernel13
        db "timer_rep_scas "
kernel14:  ; marker 58 quiet_rep_cmps system
        call reset
        mov xs, BIG
        mov xt, xs
        call settle
        int 0x30
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 528
        repe cmpsb
        out 0x80, al
        call finish
        dw kernel14
        db "quiet_rep_cmps "
kernel15:  ; marker 62 timer_rep_cmps system
        call reset
        mov xs, BIG
        mov xt, xs
        call settle
        int 0x30
        sti
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 528
        repe cmpsb
        out 0x80, al
        call finish
        dw kernel15
        db "timer_rep_cmps "
        int 0x31
        align 4, db 0
        END_ROM
