/* PCI configuration space by mechanism 1. The board's BIOS has no PCI services to ask. */
#pragma once

#include <stdint.h>

enum { PCI_ID = 0x00, PCI_COMMAND = 0x04, PCI_BAR0 = 0x10 };
enum { PCI_COMMAND_MEMORY = 1 << 1, PCI_BAR_FLAGS = 0xF };
enum { PCI_NOT_FOUND = -1 };

/* The first device on bus 0 with these IDs. */
int pci_find(uint16_t vendor_id, uint16_t device_id);
uint32_t pci_read(int device, int offset);
void pci_write(int device, int offset, uint32_t value);
