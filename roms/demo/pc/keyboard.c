#include "pc/keyboard.h"

#include "pc/io.h"
#include "pc/irq.h"

enum { KBC_DATA = 0x60, KBC_STATUS = 0x64, OUTPUT_FULL = 0x01 };
enum { RELEASED = 0x80, QUEUE_SIZE = 16 };

static volatile bool held[RELEASED];
static volatile uint8_t queue[QUEUE_SIZE];
static volatile uint32_t queued, taken;

/* The prefix E0 reads as the release of a key that does not exist, so both sets of arrows work. */
IRQ_HANDLER static void on_scan_code(InterruptFrame *frame)
{
    (void)frame;
    if (in8(KBC_STATUS) & OUTPUT_FULL) {
        uint8_t code = in8(KBC_DATA);
        bool pressed = !(code & RELEASED);
        held[code & ~RELEASED] = pressed;
        if (pressed && queued - taken < QUEUE_SIZE)
            queue[queued++ % QUEUE_SIZE] = code;
    }
    irq_acknowledge();
}

void keyboard_init(void)
{
    /* A byte that came before now would keep the line high, and no edge would ever follow. */
    while (in8(KBC_STATUS) & OUTPUT_FULL)
        in8(KBC_DATA);
    irq_attach(IRQ_KEYBOARD, on_scan_code);
}

Key keyboard_take(void)
{
    if (taken == queued)
        return KEY_NONE;
    Key key = queue[taken % QUEUE_SIZE];
    taken++;
    return key;
}

bool keyboard_held(Key key)
{
    return held[key];
}
