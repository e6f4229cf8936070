; stale_code: stores just ahead of the running instruction. Each case prints 0 if the old bytes ran
; and 1 if the new did, once with the code L1 cold and once more. stale_code.txt is the RTL's text.
%include "harness.inc"

; The store's mnemonic and constant; whether a DIV lets the queue fill first; where in a line the
; case starts; and the bytes between the store and its target.
%macro CASE 5
        mov ecx, 2
        jmp %%again
        align 128                       ; so that no case crosses a page
%%again: mov byte [%%patched + 2], 0
        push ecx
        xor esi, esi
        jmp %%go
        times (%4-($-$$)) & 15 db 0xCC
%%go:
%if %3
        xor edx, edx
        div ecx
%endif
        %1 byte [%%patched + 2], %2
        times %5 inc edi
%%patched: or esi, byte 0
        lea eax, [esi + '0']
        out 0xE9, al
        pop ecx
        dec ecx
        jnz %%again
%endmacro

%macro ROW 4
%assign skip 0
%rep 8
        CASE %1, %2, %3, %4, skip
%assign skip skip + 4
%endrep
        mov al, 10
        out 0xE9, al
%endmacro

        call reset
%assign place 0
%rep 4
        ROW mov, 1, 0, place
        ROW mov, 1, 1, place
        ROW add, 1, 0, place
        ROW add, 1, 1, place
%assign place place + 4
%endrep
        END_ROM
