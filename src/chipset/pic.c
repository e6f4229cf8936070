#include "chipset/pic.h"

enum {
    SLAVE_PORT_BIT = 7,
    CASCADE_INPUT = 2,
    SPURIOUS_INPUT = 7,
    NO_INPUT = 8,

    ICW1 = 0x10,
    ICW1_NEEDS_ICW4 = 0x01,
    ICW1_SINGLE = 0x02,
    ICW1_LEVEL_TRIGGERED = 0x08,
    ICW2_VECTOR_BASE = 0xF8,
    ICW4_AUTO_EOI = 0x02,
    ICW4_SPECIAL_FULLY_NESTED = 0x10,

    OCW2_EOI = 0x20,
    OCW2_SPECIFIC = 0x40,
    OCW2_ROTATE = 0x80,

    OCW3 = 0x08,
    OCW3_ISR = 0x01,
    OCW3_SELECT_REGISTER = 0x02,
    OCW3_POLL = 0x04,
    OCW3_SPECIAL_MASK = 0x20,
    OCW3_SELECT_SPECIAL_MASK = 0x40,
    POLL_FOUND = 0x80,
};

/* The most urgent of a set of inputs. */
static unsigned most_urgent(const PicChip *chip, uint8_t inputs)
{
    for (unsigned rank = 0; inputs && rank < 8; rank++) {
        unsigned input = (chip->highest + rank) % 8;
        if (bit(inputs, input))
            return input;
    }
    return NO_INPUT;
}

static uint8_t in_service(const PicChip *chip)
{
    return chip->special_mask ? chip->isr & ~chip->imr : chip->isr;
}

/* `reentrant` inputs may interrupt their own service. */
static unsigned chosen_input(const PicChip *chip, uint8_t reentrant)
{
    uint8_t requests = chip->irr & ~chip->imr;
    uint8_t blocking = in_service(chip) & ~(reentrant & requests);
    unsigned input = most_urgent(chip, requests | blocking);
    return bit(blocking, input) ? NO_INPUT : input;
}

static uint8_t cascaded_inputs(const Pic *pic)
{
    return pic->master.icw1 & ICW1_SINGLE ? 0 : pic->master.icw3;
}

static unsigned choose(const Pic *pic, const PicChip *chip)
{
    bool nested = chip == &pic->master && chip->icw4 & ICW4_SPECIAL_FULLY_NESTED;
    return chosen_input(chip, nested ? cascaded_inputs(pic) : 0);
}

/* A request lasts only as long as its line is high, in either trigger mode. */
static void drive(PicChip *chip, unsigned input, bool level)
{
    uint8_t mask = 1 << input;
    if (!level) {
        chip->inputs &= ~mask;
        chip->irr &= ~mask;
    } else if (!(chip->inputs & mask)) {
        chip->inputs |= mask;
        chip->irr |= mask;
    }
}

static void update(Pic *pic)
{
    drive(&pic->master, CASCADE_INPUT, choose(pic, &pic->slave) != NO_INPUT);
    bool requesting = choose(pic, &pic->master) != NO_INPUT;
    if (requesting != pic->requesting) {
        pic->requesting = requesting;
        line_set(&pic->intr, requesting);
    }
}

static void set_irq(void *context, unsigned irq, bool level)
{
    Pic *pic = context;
    drive(irq < 8 ? &pic->master : &pic->slave, irq % 8, level);
    update(pic);
}

Line pic_irq(Pic *pic, unsigned irq)
{
    return (Line){set_irq, pic, irq};
}

/* Puts the chip's chosen input in service, and returns it. */
static unsigned accept(Pic *pic, PicChip *chip)
{
    unsigned input = choose(pic, chip);
    if (input == NO_INPUT)
        return input;
    if (!(chip->icw1 & ICW1_LEVEL_TRIGGERED))
        chip->irr &= ~(1 << input);
    if (!(chip->icw4 & ICW4_AUTO_EOI))
        chip->isr |= 1 << input;
    else if (chip->rotate_on_auto_eoi)
        chip->highest = (input + 1) % 8;
    /* The slave's output falls, so that its next request is a new edge. */
    if (chip == &pic->slave)
        drive(&pic->master, CASCADE_INPUT, false);
    return input;
}

uint8_t pic_acknowledge(Pic *pic)
{
    PicChip *chip = &pic->master;
    unsigned input = accept(pic, chip);
    if (input == CASCADE_INPUT && bit(cascaded_inputs(pic), input)) {
        chip = &pic->slave;
        input = accept(pic, chip);
    }
    update(pic);
    return chip->vector_base | (input == NO_INPUT ? SPURIOUS_INPUT : input);
}

static PicChip *chip_at(Pic *pic, uint16_t port)
{
    return bit(port, SLAVE_PORT_BIT) ? &pic->slave : &pic->master;
}

uint8_t pic_read(Pic *pic, uint16_t port)
{
    PicChip *chip = chip_at(pic, port);
    if (chip->poll) {
        chip->poll = false;
        unsigned input = accept(pic, chip);
        update(pic);
        return input == NO_INPUT ? 0 : POLL_FOUND | input;
    }
    if (bit(port, 0))
        return chip->imr;
    return chip->read_isr ? chip->isr : chip->irr;
}

static void write_icw1(PicChip *chip, uint8_t value)
{
    *chip = (PicChip){
        .inputs = chip->inputs,
        .irr = value & ICW1_LEVEL_TRIGGERED ? chip->inputs : 0,
        .icw1 = value,
        .vector_base = chip->vector_base,
        .next_icw = 2,
    };
}

static void write_next_icw(PicChip *chip, uint8_t value)
{
    switch (chip->next_icw++) {
    case 2: chip->vector_base = value & ICW2_VECTOR_BASE; break;
    case 3: chip->icw3 = value; break;
    default: chip->icw4 = value; break;
    }
    if (chip->next_icw == 3 && chip->icw1 & ICW1_SINGLE)
        chip->next_icw++;
    if (chip->next_icw > (chip->icw1 & ICW1_NEEDS_ICW4 ? 4 : 3))
        chip->next_icw = 0;
}

static void write_ocw2(PicChip *chip, uint8_t value)
{
    if (!(value & (OCW2_EOI | OCW2_SPECIFIC))) {
        chip->rotate_on_auto_eoi = value & OCW2_ROTATE;
        return;
    }
    unsigned input =
        value & OCW2_SPECIFIC ? bits(value, 2, 0) : most_urgent(chip, in_service(chip));
    if (input == NO_INPUT)
        return;
    if (value & OCW2_EOI)
        chip->isr &= ~(1 << input);
    if (value & OCW2_ROTATE)
        chip->highest = (input + 1) % 8;
}

static void write_ocw3(PicChip *chip, uint8_t value)
{
    chip->poll = value & OCW3_POLL;
    if (value & OCW3_SELECT_REGISTER)
        chip->read_isr = value & OCW3_ISR;
    if (value & OCW3_SELECT_SPECIAL_MASK)
        chip->special_mask = value & OCW3_SPECIAL_MASK;
}

void pic_write(Pic *pic, uint16_t port, uint8_t value)
{
    PicChip *chip = chip_at(pic, port);
    if (bit(port, 0) && chip->next_icw)
        write_next_icw(chip, value);
    else if (bit(port, 0))
        chip->imr = value;
    else if (value & ICW1)
        write_icw1(chip, value);
    else if (value & OCW3)
        write_ocw3(chip, value);
    else
        write_ocw2(chip, value);
    update(pic);
}

void pic_init(Pic *pic, Line intr)
{
    *pic = (Pic){.intr = intr};
    pic_reset(pic);
}

/* Every input starts masked, as in the board's pic.v. */
void pic_reset(Pic *pic)
{
    pic->master = (PicChip){.inputs = pic->master.inputs, .imr = 0xFF};
    pic->slave = (PicChip){.inputs = pic->slave.inputs, .imr = 0xFF};
    update(pic);
}

static void serialize_chip(PicChip *chip, const char *name, State *state)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, chip, inputs);
    STATE_FIELD(state, chip, irr);
    STATE_FIELD(state, chip, isr);
    STATE_FIELD(state, chip, imr);
    STATE_FIELD(state, chip, icw1);
    STATE_FIELD(state, chip, vector_base);
    STATE_FIELD(state, chip, icw3);
    STATE_FIELD(state, chip, icw4);
    STATE_FIELD(state, chip, next_icw);
    STATE_FIELD(state, chip, highest);
    STATE_FIELD(state, chip, rotate_on_auto_eoi);
    STATE_FIELD(state, chip, special_mask);
    STATE_FIELD(state, chip, read_isr);
    STATE_FIELD(state, chip, poll);
    state_leave(state);
}

void pic_serialize(Pic *pic, State *state)
{
    serialize_chip(&pic->master, "master", state);
    serialize_chip(&pic->slave, "slave", state);
    STATE_FIELD(state, pic, requesting);
}
