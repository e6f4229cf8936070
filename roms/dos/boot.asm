; The boot sector of a FAT16 or FAT32 partition, as FAT_BITS says. It starts FreeDOS's kernel the
; way that expects: KERNEL.SYS whole at 0060:0000, and the drive in BL. The file is looked up at
; every start, so it may be replaced, moved or fragmented.

%include "bios.inc"

KERNEL_SEGMENT  equ 60h
HOME_SEGMENT    equ 7000h               ; above any kernel; its first sector buffers the FAT

; Microsoft's FAT specification 1.03: the parameter block, and a directory entry.
CLUSTER_SECTORS equ 13
RESERVED        equ 14
FAT_COPIES      equ 16
ROOT_ENTRIES    equ 17
FAT16_SECTORS   equ 22
HIDDEN          equ 28
FAT32_SECTORS   equ 36
ROOT_CLUSTER    equ 44
PARAMETERS_END  equ 90

NAME_BYTES      equ 11
CLUSTER_HIGH    equ 20
CLUSTER_LOW     equ 26
FILE_BYTES      equ 28
ENTRY_BYTES     equ 32

FIRST_CLUSTER   equ 2
%if FAT_BITS == 16
LINK_MASK       equ 0FFFFh
LINK_SHIFT      equ 8                   ; 256 links in a sector
%else
LINK_MASK       equ 0FFFFFFFh
LINK_SHIFT      equ 7
%endif
BAD_CLUSTER     equ LINK_MASK - 8

        cpu 386
        org LOAD_ADDRESS

        jmp short start
        nop
        times PARAMETERS_END - ($ - $$) db 0

start:  cli
        xor cx, cx
        mov ds, cx
        mov bp, LOAD_ADDRESS
        mov ax, HOME_SEGMENT
        mov es, ax
        mov ss, ax
        mov sp, bp
        sti
        cld
        mov si, bp
        mov di, bp
        mov ch, SECTOR_BYTES >> 8
        rep movsb
        mov ds, ax
        jmp HOME_SEGMENT:measure

measure:
        movzx eax, word [bp + RESERVED]
        add eax, [bp + HIDDEN]
        mov [fat_start], eax
        movzx ecx, byte [bp + FAT_COPIES]
%if FAT_BITS == 16
        movzx ebx, word [bp + FAT16_SECTORS]
        imul ebx, ecx
        add eax, ebx
        mov cx, [bp + ROOT_ENTRIES]
        shr cx, 4                       ; the root is a run of sectors, with no cluster after it
        xor edi, edi
        lea ebx, [eax + ecx]
%else
        imul ecx, [bp + FAT32_SECTORS]
        lea ebx, [eax + ecx]
        xor cx, cx
        mov edi, [bp + ROOT_CLUSTER]
%endif
        mov [data_start], ebx
        push KERNEL_SEGMENT
        pop es

search: call read_next
.entry: pusha
        mov si, kernel_name
        mov di, bx
        mov cx, NAME_BYTES
        repe cmpsb
        popa
        je load
        add bx, ENTRY_BYTES
        cmp bx, SECTOR_BYTES
        jb .entry
        jmp search

load:
%if FAT_BITS == 32
        mov di, [es:bx + CLUSTER_HIGH]
        shl edi, 16
%else
        xor edi, edi
%endif
        mov di, [es:bx + CLUSTER_LOW]
        mov esi, [es:bx + FILE_BYTES]
        xor cx, cx
.sector:
        call read_next
        mov bx, es
        add bx, SECTOR_BYTES / 16
        mov es, bx
        sub esi, SECTOR_BYTES
        ja .sector
        mov bl, dl
        jmp KERNEL_SEGMENT:0

; Reads on to ES:0 and clears BX. CX sectors remain from EAX, and then comes cluster EDI.
read_next:
        xor bx, bx
        test cx, cx
        jnz .sector
        lea eax, [edi - FIRST_CLUSTER]
        cmp eax, BAD_CLUSTER - FIRST_CLUSTER
        jae no_kernel
        movzx ecx, byte [bp + CLUSTER_SECTORS]
        imul eax, ecx
        add eax, [data_start]
        push eax
        push es
        push ds
        pop es
        mov eax, edi
        shr eax, LINK_SHIFT
        add eax, [fat_start]
        call read_sector
        pop es
        pop eax
        imul di, FAT_BITS / 8
        and di, SECTOR_BYTES - 1
        mov edi, [di]
        and edi, LINK_MASK
.sector:
        call read_sector
        inc eax
        dec cx
        ret

no_kernel:
        mov si, missing
        jmp stop

        bios_routines

missing:        db "No KERNEL.SYS", 0
kernel_name:    db "KERNEL  SYS"

        times SECTOR_BYTES - 2 - ($ - $$) db 0
        dw 0AA55h

fat_start       equ LOAD_ADDRESS + SECTOR_BYTES
data_start      equ fat_start + 4
