/* The timer's interrupt, the real-time clock's, and INT 1Ah. Times and dates are in BCD. */
#include "bios/bios.inc"

#define MOTOR_BITS 0x0F

/* Handlers of INT 1Ch count on AX, DX and DS being saved for them. */
        PUBLIC  int08
        ENTER_BDA
        push    ax
        push    dx
        inc     dword ptr [bda_ticks]
        cmp     dword ptr [bda_ticks], TICKS_PER_DAY
        jb      1f
        mov     dword ptr [bda_ticks], 0
        mov     byte ptr [bda_midnight_passed], 1
1:      cmp     byte ptr [bda_floppy_motor_ticks], 0
        je      2f
        dec     byte ptr [bda_floppy_motor_ticks]
        jnz     2f
        and     byte ptr [bda_floppy_motors], ~MOTOR_BITS
        mov     dx, FLOPPY_OUTPUT
        OUTB    dx, FLOPPY_RUN
2:      int     0x1C
        cli
        EOI_MASTER
        pop     dx
        pop     ax
        pop     ds
        iret

/* Counts down the wait that wait.c began, and rings the alarm. */
        PUBLIC  int70
        push    ax
        push    bx
        ENTER_BDA
        CMOS_READ RTC_B
        mov     ah, al
        CMOS_READ RTC_C
        and     al, ah
        push    ax
        test    al, RTC_PERIODIC
        jz      1f
        test    byte ptr [bda_wait_state], WAIT_ACTIVE
        jz      1f
        sub     dword ptr [bda_wait_us], RTC_PERIOD_US
        jnc     1f
        and     ah, ~RTC_PERIODIC
        CMOS_WRITE RTC_B, ah
        mov     byte ptr [bda_wait_state], 0
        lds     bx, [bda_wait_flag]
        or      byte ptr [bx], WAIT_ELAPSED
1:      pop     ax
        test    al, RTC_ALARM
        jz      2f
        int     0x4A
        cli
2:      EOI_BOTH
        pop     ds
        pop     bx
        pop     ax
        iret

/* Each function returns with the carry flag set if it fails. */
        PUBLIC  int1a
        cmp     ah, 0xB1
        je      pci_interrupt
        cmp     ah, (functions_end - functions) / 2
        jae     return_failure
        sti                             /* for a program that waits for a tick with interrupts off */
        push    si
        cli
        movzx   si, ah
        add     si, si
        call    cs:[functions + si]
        pop     si
        mov     ah, 0
        jmp     return_carry

functions:
        .word   get_ticks, set_ticks, get_time, set_time, get_date, set_date
        .word   set_alarm, cancel_alarm
functions_end:

get_ticks:
        ENTER_BDA
        mov     dx, [bda_ticks]
        mov     cx, [bda_ticks + 2]
        xor     al, al
        xchg    al, [bda_midnight_passed]
        pop     ds
        ret

set_ticks:
        ENTER_BDA
        mov     [bda_ticks], dx
        mov     [bda_ticks + 2], cx
        and     byte ptr [bda_midnight_passed], 0
        pop     ds
        ret

/* The clock warns of an update 244 us ahead, which is time enough for any function here. */
await_update:
        CMOS_READ RTC_A
        test    al, RTC_A_UPDATING
        jnz     await_update
        ret

.macro  GET register, index
        CMOS_READ \index
        mov     \register, al
.endm

get_time:
        call    await_update
        GET     dl, RTC_B
        GET     dh, RTC_SECONDS
        GET     cl, RTC_MINUTES
        GET     ch, RTC_HOURS
        and     dl, RTC_B_DAYLIGHT
        ret

set_time:
        call    await_update
        CMOS_WRITE RTC_SECONDS, dh
        CMOS_WRITE RTC_MINUTES, cl
        CMOS_WRITE RTC_HOURS, ch
        GET     ah, RTC_B
        and     ah, RTC_PERIODIC | RTC_ALARM
        mov     al, dl
        and     al, RTC_B_DAYLIGHT
        or      ah, al
        or      ah, RTC_B_24_HOURS
        CMOS_WRITE RTC_B, ah
        ret

get_date:
        call    await_update
        GET     dl, RTC_DAY
        GET     dh, RTC_MONTH
        GET     cl, RTC_YEAR
        GET     ch, CMOS_CENTURY
        ret

set_date:
        call    await_update
        CMOS_WRITE RTC_DAY, dl
        CMOS_WRITE RTC_MONTH, dh
        CMOS_WRITE RTC_YEAR, cl
        CMOS_WRITE CMOS_CENTURY, ch
        GET     ah, RTC_B
        and     ah, ~RTC_B_SET
        CMOS_WRITE RTC_B, ah
        ret

set_alarm:
        GET     ah, RTC_B
        test    ah, RTC_ALARM
        stc
        jnz     1f
        CMOS_WRITE RTC_ALARM_SECONDS, dh
        CMOS_WRITE RTC_ALARM_MINUTES, cl
        CMOS_WRITE RTC_ALARM_HOURS, ch
        CMOS_READ RTC_C                 /* forgets a match with the old alarm */
        and     ah, ~RTC_B_SET
        or      ah, RTC_ALARM
        CMOS_WRITE RTC_B, ah
        in      al, PIC2_DATA
        and     al, ~0x01
        out     PIC2_DATA, al
1:      ret

cancel_alarm:
        GET     ah, RTC_B
        and     ah, ~(RTC_B_SET | RTC_ALARM)
        CMOS_WRITE RTC_B, ah
        ret
