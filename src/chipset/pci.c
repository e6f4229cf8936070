#include "chipset/pci.h"

enum {
    ADDRESS_PORT = 0xCF8,
    DATA_PORT = 0xCFC,
    END_PORT = 0xD00,
    VOODOO_FUNCTION = 5 << 3, /* bus 0, device 5, function 0 */

    REG_ID = 0x00,
    REG_COMMAND = 0x04,
    REG_CLASS = 0x08,
    REG_BAR0 = 0x10,
    REG_INIT_ENABLE = 0x40,

    VOODOO_ID = 0x0001121A,
    VOODOO_CLASS_AND_REVISION = 0x04000002,
    COMMAND_MEMORY = 0x02,
};

#define BAR_WRITABLE UINT32_C(0xFF000000)
#define BAR_AT_RESET UINT32_C(0xE0000000)

static bool voodoo_selected(const Pci *pci)
{
    return bit(pci->address, 31) && bits(pci->address, 23, 8) == VOODOO_FUNCTION;
}

static unsigned selected_register(const Pci *pci)
{
    return bits(pci->address, 7, 2) * 4;
}

static uint32_t read_dword(const Pci *pci, unsigned port)
{
    if (port < ADDRESS_PORT || port >= END_PORT)
        return UINT32_MAX;
    if (port < DATA_PORT)
        return pci->address;
    if (!voodoo_selected(pci))
        return UINT32_MAX;
    switch (selected_register(pci)) {
    case REG_ID: return VOODOO_ID;
    case REG_COMMAND: return pci->memory_enabled ? COMMAND_MEMORY : 0;
    case REG_CLASS: return VOODOO_CLASS_AND_REVISION;
    case REG_BAR0: return pci->bar;
    case REG_INIT_ENABLE: return pci->init_enable;
    default: return 0;
    }
}

static void map(const Pci *pci)
{
    pci->voodoo.map(pci->voodoo.context, pci->bar, pci->memory_enabled);
}

static void write_register(Pci *pci, uint32_t value)
{
    switch (selected_register(pci)) {
    case REG_COMMAND:
        pci->memory_enabled = value & COMMAND_MEMORY;
        map(pci);
        break;
    case REG_BAR0:
        pci->bar = value & BAR_WRITABLE;
        map(pci);
        break;
    case REG_INIT_ENABLE:
        pci->init_enable = value;
        pci->voodoo.init_enable(pci->voodoo.context, value);
        break;
    default: break;
    }
}

uint32_t pci_read(Pci *pci, uint16_t port, unsigned size)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= bits(read_dword(pci, port + i) >> (port + i) % 4 * 8, 7, 0) << i * 8;
    return value;
}

/* The board's bus takes every access byte by byte, the address register's too. */
void pci_write(Pci *pci, uint16_t port, unsigned size, uint32_t value)
{
    for (unsigned at = port; at < port + size; at++, value >>= 8) {
        unsigned shift = at % 4 * 8;
        uint32_t merged = (read_dword(pci, at) & ~(0xFFU << shift)) | bits(value, 7, 0) << shift;
        if (at >= ADDRESS_PORT && at < DATA_PORT)
            pci->address = merged;
        else if (at >= DATA_PORT && at < END_PORT && voodoo_selected(pci))
            write_register(pci, merged);
    }
}

void pci_init(Pci *pci, PciVoodoo voodoo)
{
    *pci = (Pci){.bar = BAR_AT_RESET, .memory_enabled = true, .voodoo = voodoo};
}

void pci_reset(Pci *pci)
{
    pci_init(pci, pci->voodoo);
    map(pci);
    pci->voodoo.init_enable(pci->voodoo.context, pci->init_enable);
}

void pci_serialize(Pci *pci, State *state)
{
    STATE_FIELD(state, pci, address);
    STATE_FIELD(state, pci, bar);
    STATE_FIELD(state, pci, init_enable);
    STATE_FIELD(state, pci, memory_enabled);
}
