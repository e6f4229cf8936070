#include "pc/pci.h"

#include "pc/io.h"

enum { CONFIG_ADDRESS = 0xCF8, CONFIG_DATA = 0xCFC, DEVICES = 32, DEVICE_SHIFT = 11 };
#define CONFIG_ENABLE 0x80000000u

static void select_register(int device, int offset)
{
    out32(CONFIG_ADDRESS, CONFIG_ENABLE | device << DEVICE_SHIFT | offset);
}

uint32_t pci_read(int device, int offset)
{
    select_register(device, offset);
    return in32(CONFIG_DATA);
}

void pci_write(int device, int offset, uint32_t value)
{
    select_register(device, offset);
    out32(CONFIG_DATA, value);
}

int pci_find(uint16_t vendor_id, uint16_t device_id)
{
    for (int device = 0; device < DEVICES; device++)
        if (pci_read(device, PCI_ID) == ((uint32_t)device_id << 16 | vendor_id))
            return device;
    return PCI_NOT_FOUND;
}
