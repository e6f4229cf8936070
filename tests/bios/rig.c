#include "bios/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* As in caller.asm. */
enum { REGISTERS = 0x600, REGISTERS_BYTES = 42, TARGET = REGISTERS + 44, STATE = REGISTERS + 48 };
enum { STACK_TOP = 0x7000, STACK_BYTES = 1024, IDLE = 1, GO = 2 };
enum { STACK_FILLER = 0xA5, STEP_US = 100, PATIENCE_US = 5000000 };

static Bytes read_scratch(const char *name)
{
    Bytes bytes;
    Error error;
    if (!file_read(scratch_path(name).text, 1 << 16, &bytes, &error))
        fail_msg("%s", error.message);
    return bytes;
}

void write_image(const char *name, uint32_t sectors)
{
    need_command("nasm", "nasm");
    assert_done(shell("test -f caller.bin || nasm -Werror -o caller.bin '" SOURCE_DIR
                      "/tests/bios/caller.asm'"));
    uint32_t filled = MIN(sectors, DISK_SECTORS);
    uint8_t *image = alloc_zeroed((size_t)filled * SECTOR);
    for (size_t at = 0; at < (size_t)filled * SECTOR; at += 4)
        store_le32(image + at, at / SECTOR);
    Bytes caller = read_scratch("caller.bin");
    memcpy(image, caller.data, SECTOR);
    write_scratch(name, image, (size_t)filled * SECTOR);
    assert_int_equal(truncate(scratch_path(name).text, (off_t)sectors * SECTOR), 0);
    free(caller.data);
    free(image);
}

static void set_option(Config *config, const char *name, const char *value)
{
    bool is_medium = !strcmp(name, "disk") || !strcmp(name, "floppy") || !strcmp(name, "cd");
    Path path = scratch_path(value);
    Error error;
    if (!z486xl_config_set(config, name,
                           is_medium && strcmp(value, "none") != 0 ? path.text : value, &error))
        fail_msg("%s", error.message);
}

Machine *rig_create(const char *option, ...)
{
    Config *config = z486xl_config_create();
    set_option(config, "timing", "fast");
    set_option(config, "no-write", "yes");
    va_list options;
    va_start(options, option);
    for (; option; option = va_arg(options, const char *))
        set_option(config, option, va_arg(options, const char *));
    va_end(options);
    Error error;
    Machine *machine = z486xl_machine_create(config, &error);
    z486xl_config_destroy(config);
    if (!machine)
        fail_msg("%s", error.message);
    return machine;
}

void rig_wait(Machine *machine, unsigned microseconds)
{
    z486xl_machine_run(machine, z486xl_machine_clock(machine) + (Clock)microseconds * CLOCKS_PER_US,
                       false);
}

bool rig_is_busy(Machine *machine)
{
    return peek(machine, STATE, 1) != IDLE;
}

static void await_idle(Machine *machine)
{
    for (unsigned waited = 0; rig_is_busy(machine); waited += STEP_US) {
        if (waited > PATIENCE_US)
            fail_msg("no return from %08X, called with AX = %04X", peek(machine, TARGET, 4),
                     peek(machine, REGISTERS + offsetof(Regs, eax), 2));
        rig_wait(machine, STEP_US);
    }
}

void rig_await_boot(Machine *machine)
{
    poke(machine, STATE, 1, 0);
    await_idle(machine);
    rig_stack_used(machine);
}

Machine *rig_booted(Machine *machine)
{
    rig_await_boot(machine);
    return machine;
}

uint8_t rig_boot_drive(Machine *machine)
{
    return peek(machine, REGISTERS + offsetof(Regs, edx), 1);
}

void rig_start(Machine *machine, uint8_t vector, Regs regs)
{
    regs.esp = (regs.esp >> 16 ? regs.esp & 0xFFFF0000 : 0xDEAD0000) | STACK_TOP;
    memory_dma_write(&machine->board->memory, REGISTERS, (const uint8_t *)&regs, REGISTERS_BYTES);
    poke(machine, TARGET, 4, peek(machine, 4 * vector, 4));
    poke(machine, STATE, 1, GO);
}

Regs rig_finish(Machine *machine)
{
    await_idle(machine);
    Regs regs = {0};
    memcpy(&regs, rig_memory(machine, REGISTERS), REGISTERS_BYTES);
    assert_int_equal(regs.esp & 0xFFFF, STACK_TOP);
    return regs;
}

Regs rig_call(Machine *machine, uint8_t vector, Regs regs)
{
    rig_start(machine, vector, regs);
    return rig_finish(machine);
}

void rig_hook(Machine *machine, uint8_t vector, unsigned offset, const char *source)
{
    write_text("hook.asm", source);
    assert_done(shell("nasm -Werror --before 'org %u' -o hook.bin hook.asm", CODE + offset));
    Bytes code = read_scratch("hook.bin");
    memory_dma_write(&machine->board->memory, CODE + offset, code.data, code.size);
    free(code.data);
    poke(machine, 4 * vector, 4, CODE + offset);
}

unsigned rig_stack_used(Machine *machine)
{
    unsigned used = STACK_BYTES;
    while (used && peek(machine, STACK_TOP - used, 1) == STACK_FILLER)
        used--;
    for (unsigned i = 1; i <= used; i++)
        poke(machine, STACK_TOP - i, 1, STACK_FILLER);
    return used + used % 2;
}

void rig_press(Machine *machine, const uint8_t *usages)
{
    enum { KEY_US = 12000 };
    if (!*usages)
        return;
    z486xl_machine_key(machine, *usages, true);
    rig_wait(machine, KEY_US);
    rig_press(machine, usages + 1);
    z486xl_machine_key(machine, *usages, false);
    rig_wait(machine, KEY_US);
}

const uint8_t *rig_memory(Machine *machine, uint32_t address)
{
    return machine->board->memory.ram + address;
}

uint32_t peek(Machine *machine, uint32_t address, unsigned bytes)
{
    return bits(load_le32(rig_memory(machine, address)), 8 * bytes - 1, 0);
}

void poke(Machine *machine, uint32_t address, unsigned bytes, uint64_t value)
{
    uint8_t data[8];
    store_le32(data, value);
    store_le32(data + 4, value >> 32);
    memory_dma_write(&machine->board->memory, address, data, bytes);
}

void rig_out(Machine *machine, uint16_t port, uint8_t value)
{
    board_port_write(machine->board, port, 1, value);
}

uint8_t rig_in(Machine *machine, uint16_t port)
{
    return board_port_read(machine->board, port, 1);
}
