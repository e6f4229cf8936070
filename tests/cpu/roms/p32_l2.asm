; p32_l2: a test ROM. See README.md.
%define SEED 0x1b60f527
%include "system_harness.inc"
kernel0:  ; marker 2 load_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel0
        db "load_hit "
kernel1:  ; marker 6 load_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel1
        db "load_clean "
kernel2:  ; marker 10 load_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel2
        db "load_dirty "
kernel3:  ; marker 14 load_last_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi+60]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel3
        db "load_last_hit "
kernel4:  ; marker 18 load_last_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi+60]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel4
        db "load_last_clean "
kernel5:  ; marker 22 load_last_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi+60]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel5
        db "load_last_dirty "
kernel6:  ; marker 26 load_all_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 856
%push
%$top: add ebp, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel6
        db "load_all_hit "
kernel7:  ; marker 30 load_all_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 856
%push
%$top: add ebp, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel7
        db "load_all_clean "
kernel8:  ; marker 34 load_all_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 856
%push
%$top: add ebp, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel8
        db "load_all_dirty "
kernel9:  ; marker 38 load_work_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel9
        db "load_work_hit "
kernel10:  ; marker 42 load_work_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel10
        db "load_work_clean "
kernel11:  ; marker 46 load_work_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add ebp, [esi]
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel11
        db "load_work_dirty "
kernel12:  ; marker 50 store_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel12
        db "store_hit "
kernel13:  ; marker 54 store_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel13
        db "store_clean "
kernel14:  ; marker 58 store_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel14
        db "store_dirty "
kernel15:  ; marker 62 store_work_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel15
        db "store_work_hit "
kernel16:  ; marker 66 store_work_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel16
        db "store_work_clean "
kernel17:  ; marker 70 store_work_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel17
        db "store_work_dirty "
kernel18:  ; marker 74 store_hit_load_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add ebp, [ebx]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel18
        db "store_hit_load_hit "
kernel19:  ; marker 78 store_hit_load_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add ebp, [ebx]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel19
        db "store_hit_load_clean "
kernel20:  ; marker 82 store_hit_load_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: mov [esi], edx
        add ebp, [ebx]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel20
        db "store_hit_load_dirty "
kernel21:  ; marker 86 modify_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel21
        db "modify_hit "
kernel22:  ; marker 90 modify_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel22
        db "modify_clean "
kernel23:  ; marker 94 modify_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov ecx, 214
%push
%$top: add [esi], edx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel23
        db "modify_dirty "
kernel24:  ; marker 98 rep_stos_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov edi, 0x142540
        mov ecx, 3424
        rep stosd
        out 0x80, al
        call finish
        dw kernel24
        db "rep_stos_hit "
kernel25:  ; marker 102 rep_stos_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov edi, 0x142540
        mov ecx, 3424
        rep stosd
        out 0x80, al
        call finish
        dw kernel25
        db "rep_stos_clean "
kernel26:  ; marker 106 rep_stos_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov edi, 0x142540
        mov ecx, 3424
        rep stosd
        out 0x80, al
        call finish
        dw kernel26
        db "rep_stos_dirty "
kernel27:  ; marker 110 rep_movs_hit system
        call reset
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov edi, 0x145ac0
        mov ecx, 3424
        rep movsd
        out 0x80, al
        call finish
        dw kernel27
        db "rep_movs_hit "
kernel28:  ; marker 114 rep_movs_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        mov esi, 0x2c2540
        mov ecx, 428
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov edi, 0x145ac0
        mov ecx, 3424
        rep movsd
        out 0x80, al
        call finish
        dw kernel28
        db "rep_movs_clean "
kernel29:  ; marker 118 rep_movs_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x1c2540
        mov ecx, 428
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        xor eax, eax
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov edi, 0x145ac0
        mov ecx, 3424
        rep movsd
        out 0x80, al
        call finish
        dw kernel29
        db "rep_movs_dirty "
kernel30:  ; marker 122 copy_same_set system
        call reset
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0x142540
        mov edi, 0x1c2540
        mov ecx, 256
        rep movsd
        out 0x80, al
        call finish
        dw kernel30
        db "copy_same_set "
kernel31:  ; marker 126 rom_load system
        call reset
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xfd000
        mov ecx, 214
%push
%$top: add ebp, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel31
        db "rom_load "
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
kernel32:  ; marker 130 hole_store system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xb0000
        mov ecx, 214
%push
%$top: mov [esi], edx
        add esi, 4
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel32
        db "hole_store "
kernel33:  ; marker 134 hole_load system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xb0000
        mov ecx, 214
%push
%$top: mov eax, [esi]
        add esi, 4
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        xor eax, eax
        call finish
        dw kernel33
        db "hole_load "
kernel34:  ; marker 138 code_hit system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov byte [esi], 0xEB
        mov byte [esi+1], 62
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov byte [esi], 0xC3
        mov esi, 0x1c2540
        mov ecx, 430
%push
%$top:
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov eax, 0x142540
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        call eax
        out 0x80, al
        call finish
        dw kernel34
        db "code_hit "
kernel35:  ; marker 142 code_clean system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov byte [esi], 0xEB
        mov byte [esi+1], 62
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov byte [esi], 0xC3
        mov esi, 0x1c2540
        mov ecx, 430
%push
%$top: mov eax, [esi]
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov eax, 0x142540
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        call eax
        out 0x80, al
        call finish
        dw kernel35
        db "code_clean "
kernel36:  ; marker 146 code_dirty system
        call reset
        mov esi, 0x142540
        mov ecx, 428
%push
%$top: mov byte [esi], 0xEB
        mov byte [esi+1], 62
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov byte [esi], 0xC3
        mov esi, 0x1c2540
        mov ecx, 430
%push
%$top: mov [esi], ecx
        add esi, 64
        dec ecx
        jnz %$top
%pop
        mov eax, 0x142540
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        call eax
        out 0x80, al
        call finish
        dw kernel36
        db "code_dirty "
kernel37:  ; marker 150 random_0 system
        call reset
        mov edx, 0x45454177
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 600
.top:
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        mov eax, [esi+0x240000]
        add ebp, eax
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        mov [esi+0x240000], edx
        inc edi
        inc edi
        inc edi
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel37
        db "random_0 "
kernel38:  ; marker 154 random_1 system
        call reset
        mov edx, 0x45b30fe7
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 600
.top:
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        mov eax, [esi+0x240000]
        add ebp, eax
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        add [esi+0x240000], edx
        inc edi
        inc edi
        inc edi
        inc edi
        inc edi
        inc edi
        inc edi
        inc edi
        inc edi
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel38
        db "random_1 "
kernel39:  ; marker 158 random_2 system
        call reset
        mov edx, 0x90f115b8
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov xc, 600
.top:
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        mov eax, [esi+0x240000]
        add ebp, eax
        imul edx, edx, 69069
        inc edx
        mov esi, edx
        shr esi, 11
        and esi, 0x183FFC
        add [esi+0x240000], edx
        inc edi
        inc edi
        inc edi
        dec xc
        jnz .top
        out 0x80, al
        call finish
        dw kernel39
        db "random_2 "
        mov dx, 0x3DA
        in al, dx
        put 0x3C0, 0x10
        put 0x3C0, 0x01
        put 0x3C0, 0x36
        put 0x3C0, 0x80
kernel40:  ; marker 162 packed_store system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xa0000
        mov ecx, 214
%push
%$top: mov [esi], edx
        add esi, 4
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel40
        db "packed_store "
kernel41:  ; marker 166 packed_store_work system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xa0000
        mov ecx, 214
%push
%$top: mov [esi], edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        inc edx
        add esi, 4
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel41
        db "packed_store_work "
kernel42:  ; marker 170 packed_load system
        call reset
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, 0xa0000
        mov ecx, 214
%push
%$top: add ebp, [esi]
        add esi, 4
        dec ecx
        jnz %$top
%pop
        out 0x80, al
        call finish
        dw kernel42
        db "packed_load "
kernel43:  ; marker 174 packed_rep_movs system
        call reset
        mov esi, 0x14000
        mov ecx, 1024
%push
%$top: mov eax, [esi]
        add esi, 16
        dec ecx
        jnz %$top
%pop
        call settle
        jmp .go
        times (14-($-$$)) & 15 db 0xCC
.go: out 0x80, al
        mov esi, BIG
        mov edi, 0xA0000
        mov ecx, 856
        rep movsd
        out 0x80, al
        call finish
        dw kernel43
        db "packed_rep_movs "
        int 0x31
        align 4, db 0
        END_ROM
